"""Losses and their slopes on arrays, with no library's exp or log (Lemma 25 of docs/floats.md)."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from verify.kernel.lane.doubles import EXP_ERROR, EXP_REACH, Doubles, add, exp, reciprocal
from verify.kernel.witness import require
from verify.model.losses import BRADLEY_TERRY, EXPONENTIAL, SQUARED

SLOPE_ERROR = 2 * EXP_ERROR  # Times the greater of 1 and the slope's size.
VALUE_ERROR = 2.0**-47  # Relative, for a value and its way into a sum.
_ONE = Doubles(1.0, 0.0)
_TERMS = 18


class ArrayLoss(NamedTuple):
    slope: Callable[[Doubles], Doubles]
    value: Callable[[Doubles, Doubles], Any]  # From the argument and the slope there.


def _within_reach(x: Doubles) -> Doubles:
    high = np.clip(x.high, -EXP_REACH, EXP_REACH)
    return Doubles(high, x.low * (high == x.high))


def _logistic(x: Doubles) -> Doubles:
    return reciprocal(add(_ONE, exp(_within_reach(x).times(-1.0))))


def _softplus(x: Doubles, slope: Doubles) -> Any:
    """With q the lesser of the slope and 1 minus it, this is max(x, 0) - log(1 - q)."""
    q = np.minimum(slope.high, add(_ONE, slope.times(-1.0)).high)
    t = q / (2 - q)
    square, series = t * t, 0.0
    for k in reversed(range(_TERMS)):
        series = series * square + 2 / (2 * k + 1)
    return np.maximum(x.high, 0) + t * series


def _exponential(x: Doubles) -> Doubles:
    require(x.high.max() <= EXP_REACH, "witness.theta", "gives a loss too large for floats")
    return exp(_within_reach(x))


LOSSES = {
    BRADLEY_TERRY.name: ArrayLoss(_logistic, _softplus),
    EXPONENTIAL.name: ArrayLoss(_exponential, lambda _, slope: slope.high),
    SQUARED.name: ArrayLoss(
        lambda x: add(_ONE, x).times(2.0), lambda _, slope: slope.high * slope.high / 4
    ),
}
