"""A line search for convex functions that needs slopes only."""

from collections.abc import Callable
from math import inf, sqrt

from verify.model.errors import UndecidedError

_FLAT_ENOUGH = 0.2
_FARTHEST = 2.0**500


class DivergenceError(UndecidedError):
    """Newton's method keeps going downhill without settling."""


class StallError(UndecidedError):
    """Newton's method makes no progress at this precision."""


def step_length(slope: Callable[[float], float]) -> float:
    """A step at which ``slope``, scaled to be -1 at the start, is nearly flat.

    The last call of ``slope`` is at the step returned. A slope of nan counts as too far.
    """
    low, high, step, stride = 0.0, inf, 1.0, 2.0
    for _ in range(100):
        value = slope(step)
        if abs(value) <= _FLAT_ENOUGH:
            return step
        low, high = (step, high) if value < 0 else (low, step)
        if low > _FARTHEST:
            raise DivergenceError("the loss keeps falling, so it may have no minimiser")
        if high < 1 / _FARTHEST:
            break
        if high == inf or low == 0:
            step = low * stride if high == inf else high / stride
            stride *= stride
        else:
            step = sqrt(low) * sqrt(high)
    if low == 0:
        raise StallError("Newton's method found no step that lowers the loss")
    slope(low)
    return low
