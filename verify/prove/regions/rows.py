"""A region's rows as the user gave them. An array is made exact only where that is needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from verify.formats.frames import frame_columns, frame_rows, is_frame
from verify.model import fields
from verify.model.errors import InputError
from verify.model.system import Integers, System, exact_row, primitive, scaled
from verify.prove.regions.forms import Forms
from verify.prove.regions.hull import Constraints
from verify.solvers.nearest import normalised, unit_rows


@dataclass(frozen=True)
class Rows:
    """``header`` is the system without its rows, and ``row`` gives one of them, from 0."""

    header: System
    row: Callable[[int], tuple[Integers, int]]
    floats: Any  # Each row scaled to length 1.
    longest: float = inf  # Of the integer rows, where that is known.

    @classmethod
    def of(cls, system: System) -> Rows:
        width = len(system.features) + (not system.comparisons)
        floats = unit_rows([row for row, _ in system.rows], width)
        return cls(replace(system, rows=()), system.rows.__getitem__, floats)

    @cached_property
    def system(self) -> System:
        return replace(self.header, rows=tuple(map(self.row, range(len(self.floats)))))

    @cached_property
    def constraints(self) -> Constraints:
        header, count = self.header, len(self.floats)
        floats = np.zeros((count + 1, len(header.features) + 1))
        floats[0, 0], floats[1:, int(header.comparisons) :] = 1, self.floats
        lead, row = (0,) * header.comparisons, self.row
        forms = Forms(
            floats,
            lambda i: primitive(lead + row(i - 1)[0]) if i else header.homogeneous(0),
            self.longest,
        )
        strict = np.zeros(count + 1, dtype=bool)
        strict[[0, *header.strict]] = True
        strict[strict] = floats[strict].any(axis=1)
        return Constraints(forms, strict, header.equations, header.comparisons)


def numeric_rows(
    value: Any, place: str, width: int | None
) -> tuple[Callable[[int], tuple[Integers, int]], Any, float]:
    """The last three fields of Rows, from nested lists or an array."""
    if np.ma.is_masked(value):
        raise InputError(place, "has masked entries")
    if hasattr(value, "__array__"):
        value = np.asarray(value)
    if (
        isinstance(value, np.ndarray)
        and value.ndim == 2
        and value.dtype.kind in "iuf"
        and value.itemsize <= 8
    ):
        if width not in (None, value.shape[1]):
            raise InputError(place, f"expected {width} columns, found {value.shape[1]}")
        array, floats = value.copy(), value.astype(float)
        if not np.isfinite(floats).all():
            i, j = np.argwhere(~np.isfinite(floats))[0].tolist()
            raise fields.expected("a finite number", floats[i, j].item(), f"{place}[{i}][{j}]")
        if value.dtype.kind == "f":
            largest = abs(floats).max(axis=1, initial=0, keepdims=True)
            unit = normalised(floats / np.where(largest > 0, largest, 1))
            return lambda i: scaled(list(map(Fraction, array[i].tolist()))), unit, inf
        longest = max(floats.max(initial=1), -floats.min(initial=0)) * value.shape[1]
        return lambda i: (tuple(array[i].tolist()), 1), normalised(floats), float(longest)
    listed = fields.sequence(value, place)
    if width is None:
        width = len(fields.sequence(listed[0], f"{place}[0]")) if listed else 0
    if _small_integers(listed, width):
        return numeric_rows(np.array(listed, dtype=np.int64), place, width)
    rows = [scaled(exact_row(row, f"{place}[{i}]", width)) for i, row in enumerate(listed)]
    return rows.__getitem__, unit_rows([row for row, _ in rows], width), inf


def _small_integers(listed: Sequence[Any], width: int) -> bool:
    if not all(type(row) in (list, tuple) and len(row) == width for row in listed):
        return False
    entries = [x for row in listed for x in row]
    return set(map(type, entries)) == {int} and -(2**63) <= min(entries) <= max(entries) < 2**63


def given_rows(
    value: object,
    place: str,
    features: Sequence[str] | None,
    *,
    comparisons: bool,
    marked: Callable[[int], Collection[int]],
) -> Rows:
    """``marked`` gives, for a number of rows, those that are strict or else equations."""
    if is_frame(value):
        columns = frame_columns(value, place)
        offsets, named = list(columns)[: not comparisons], list(columns)[not comparisons :]
        features = [fields.choice(name, "features", named) for name in features or named]
        value = frame_rows(columns, [*offsets, *features])
    row, floats, longest = numeric_rows(
        value, place, None if features is None else len(features) + (not comparisons)
    )
    count, size = len(floats), floats.shape[1] - (not comparisons)
    if size < 1:
        raise InputError(place, "has no coordinates; with no rows, pass the names of the features")
    names = [f"x{i + 1}" for i in range(size)] if features is None else features
    marks = {"strict" if comparisons else "equations": frozenset(marked(count))}
    header = System(comparisons, tuple(fields.text(n, "features") for n in names), (), **marks)
    return Rows(header, row, floats, longest)
