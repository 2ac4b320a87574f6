"""Arrays of numbers that are each the sum of two floats (Lemma 23 of docs/floats.md)."""

from collections.abc import Iterable
from functools import cache, reduce
from typing import Any, NamedTuple

import numpy as np
from flint import arb, ctx

from verify.kernel.witness import require

ROUNDING = 2.0**-101  # Bounds the error of one sum, product or reciprocal, relative to its parts.
EXP_REACH = 64
EXP_ERROR = 2.0**-88  # Relative.
_STEPS = 512  # Each table of exp is this much finer than the one before.
_SPLITTER = 2.0**27 + 1


class Doubles(NamedTuple):
    """Each number is high + low, where low is at most half a unit in the last place of high."""

    high: Any
    low: Any

    def at(self, index: Any) -> "Doubles":
        return Doubles(self.high[index], self.low[index])

    def times(self, factor: Any) -> "Doubles":
        """Exact for a power of 2, or minus one."""
        return Doubles(self.high * factor, self.low * factor)


def is_standard() -> bool:
    """Whether floats round to nearest here, and keep their subnormal numbers."""
    ones, least = np.ones(64), np.ones(64, np.int32).view(np.float32)
    nearest = (ones + 2.0**-54 == 1).all() and (ones - 2.0**-55 == 1).all()
    return bool(nearest and (least.astype(float) * 2.0**-900 * 2.0**900 == 2.0**-149).all())


def from_balls(values: Iterable[arb]) -> tuple[Doubles, list[arb]]:
    """Near each ball, with a bound on its distance from any number in the ball."""
    highs, lows, errors = [], [], []
    for value in values:
        highs.append(float(value))
        lows.append(float(value.mid() - highs[-1]))
        errors.append((value - highs[-1] - lows[-1]).abs_upper())
    return exact_sum(np.array(highs), np.array(lows)), errors


def exact_sum(a: Any, b: Any) -> Doubles:
    """Knuth's."""
    high = a + b
    share = high - a
    return Doubles(high, (a - (high - share)) + (b - share))


def _halves(a: Any) -> tuple[Any, Any]:
    wide = _SPLITTER * a
    upper = wide - (wide - a)
    return upper, a - upper


def exact_product(a: Any, b: Any) -> Doubles:
    """Dekker's."""
    high, (a1, a2), (b1, b2) = a * b, _halves(a), _halves(b)
    return Doubles(high, ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2)


def add(a: Doubles, b: Doubles) -> Doubles:
    high, low = exact_sum(a.high, b.high)
    return exact_sum(high, low + (a.low + b.low))


def multiply(a: Doubles, b: Doubles) -> Doubles:
    high, low = exact_product(a.high, b.high)
    return exact_sum(high, low + (a.high * b.low + a.low * b.high))


def reciprocal(a: Doubles) -> Doubles:
    guess = 1 / a.high
    high, low = exact_product(guess, a.high)
    return exact_sum(guess, ((1 - high) - low - guess * a.low) * guess)


@cache
def _exp_table(step: float, reach: int) -> Doubles:
    """Entry k is exp(k * step). A negative k counts from the end."""
    with ctx.workprec(160):
        values = [arb(k * step).exp() for k in (*range(reach + 1), *range(-reach, 0))]
        table, errors = from_balls(values)
        close = all(error < ROUNDING * x for error, x in zip(errors, values, strict=True))
    require(close, "witness", "cannot be checked in this machine's floats")
    return table


def exp(x: Doubles) -> Doubles:
    """For |x.high| <= EXP_REACH, within EXP_ERROR of the true value, relatively."""
    rest, factors = x.high, []
    for step, reach in ((1.0, EXP_REACH), (1 / _STEPS, _STEPS // 2), (_STEPS**-2, _STEPS // 2)):
        count = np.rint(rest / step)
        rest = rest - count * step
        factors.append(_exp_table(step, reach).at(count.astype(int)))
    small = exact_sum(rest, x.low)
    curve = small.high * small.high * (1 / 2 + small.high * (1 / 6 + small.high / 24))
    high, low = exact_sum(1.0, small.high)
    return reduce(multiply, factors, exact_sum(high, low + (small.low + curve)))
