"""X, y and sample_weight as scikit-learn takes them. Its checks look for some of these words."""

import sys
import warnings
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import issparse

from verify.api.arguments import ArgumentError
from verify.formats.frames import is_frame
from verify.model import fields
from verify.model.errors import InputError, quoted
from verify.model.rationals import to_fraction

_SIDES = {"0": 0, "0.0": 0, "False": 0, "1": 1, "1.0": 1, "True": 1}


def _from_sklearn(name: str, otherwise: type) -> Any:
    """Whoever names one of its exceptions has imported it, so it need not be installed."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


@cache
def _not_fitted_type(base: type) -> type[InputError]:
    return type("NotFittedError", (InputError, base), {"__reduce__": lambda _: (not_fitted, ())})


def not_fitted() -> InputError:
    kind = _not_fitted_type(_from_sklearn("NotFittedError", AttributeError))
    return kind("", "the learner is not fitted yet; call fit first")


def _dense(data: Any) -> Any:
    """A list is left as it is, since NumPy would round its fractions and large integers."""
    return np.asanyarray(data) if hasattr(data, "__array__") else data


def rows_of(data: Any, width: int | None) -> Any:
    """X, after the checks on an array as a whole."""
    if issparse(data):
        raise ArgumentError("X", "sparse input is not supported; pass X.toarray()")
    if is_frame(data) or not isinstance(data := _dense(data), np.ndarray):
        return data
    if data.dtype.kind == "c":
        raise InputError("X", "Complex data not supported")
    if data.ndim < 2 and data.dtype != object:
        raise InputError("X", "needs rows. Reshape your data, as with X.reshape(1, -1) for one row")
    if data.ndim > 1 and not data.shape[-1]:
        reason = f"has 0 feature(s) (shape={data.shape}) while a minimum of 1 is required."
        raise InputError("X", reason)
    if data.ndim > 1 and width not in (None, found := data.shape[-1]):
        expecting = f"CuttingPlaneLearner is expecting {width} features as input"
        raise InputError("", f"X has {found} features, but {expecting}")
    if data.dtype.kind == "f" and len(places := np.argwhere(~np.isfinite(data))):
        place = "".join(f"[{i}]" for i in places[0])
        raise InputError(f"X{place}", "expected a finite number, found NaN or infinity")
    if data.dtype == object and any(isinstance(x, dict) for x in data.flat):
        raise ArgumentError("X", "each entry of this argument must be a string or a number")
    return data


def _labels(given: object) -> list[Any]:
    if given is None:
        raise InputError("y", "the learner requires y to be passed, but the target y is None")
    if getattr(given := _dense(given), "shape", ())[1:] == (1,):
        advice = "A column-vector y was passed when a 1d array was expected; pass y.ravel()"
        warnings.warn(advice, _from_sklearn("DataConversionWarning", UserWarning), stacklevel=2)
        given = given.ravel()
    return fields.sequence(given, "y")


def classes_of(given: object) -> tuple[Any, list[int]]:
    """The two classes, and each row's. Labels other than 0 and 1 must both occur."""
    labels = _labels(given)
    if all(str(label) in _SIDES for label in labels):
        return np.array([0, 1]), [_SIDES[str(label)] for label in labels]
    kind = str if isinstance(labels[0], str) else Real
    for i, label in enumerate(labels):
        if not isinstance(label, kind) or (isinstance(label, Real) and label % 1 != 0):
            raise InputError(f"y[{i}]", f"Unknown label type: {quoted(label)} names no class")
    classes, sides = np.unique(labels, return_inverse=True)
    if len(classes) > 2:
        reason = f"has {len(classes)} classes. Only binary classification is supported."
        raise InputError("y", reason)
    if len(classes) < 2:
        raise InputError("y", "has one class, which names no side; use 0 (the first won) or 1")
    return classes, sides.tolist()


def sides_of(given: object, classes: Any) -> list[int]:
    known = classes.tolist()
    sides = []
    for i, label in enumerate(_labels(given)):
        read = _SIDES.get(str(label)) if known == [0, 1] else label
        if read not in known:
            raise fields.expected(f"{known[0]!r} (the first won) or {known[1]!r}", label, f"y[{i}]")
        sides.append(known.index(read))
    return sides


def weights_of(given: object, count: int) -> Sequence[Fraction]:
    if given is None:
        return [Fraction(1)] * count
    listed = enumerate(fields.sequence(_dense(given), "sample_weight", count))
    weights = [to_fraction(fields.rational(x, f"sample_weight[{i}]")) for i, x in listed]
    if min(weights) < 0 or not any(weights):
        raise InputError("sample_weight", "no weight may be negative, and not all may be zero")
    return weights
