"""Exact binomial laws, and how far they are from their Gaussian fits."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import comb, isqrt

from flint import arb, fmpq


def binomial(d: int, m: fmpq) -> dict[int, fmpq]:
    return {i: comb(d, i) * m**i * (1 - m) ** (d - i) for i in range(d + 1)}


def difference(law: Mapping[int, fmpq]) -> dict[int, fmpq]:
    """The law of X1 - X2, for two independent draws."""
    result: dict[int, fmpq] = {}
    for a, p in law.items():
        for b, q in law.items():
            result[a - b] = result.get(a - b, fmpq(0)) + p * q
    return result


def gap_to_normal(law: Mapping[int, fmpq]) -> arb:
    """The Kolmogorov distance to the Gaussian of equal mean and variance. It is met at a jump."""
    mean = sum((x * p for x, p in law.items()), fmpq(0))
    scale = arb(2 * sum(((x - mean) ** 2 * p for x, p in law.items()), fmpq(0))).sqrt()
    gap, below = arb(0), fmpq(0)
    for x in sorted(law):
        normal = (arb(mean - x) / scale).erfc() / 2
        gap = gap.max(abs(normal - below)).max(abs(normal - below - law[x]))
        below += law[x]
    return gap


def fair_difference(d: int) -> list[arb]:
    """P(X1 - X2 = i) at m = 1/2, from i = 0 to about six standard deviations."""
    chances = [arb.bin_uiui(2 * d, d) / arb(4) ** d]  # X1 - X2 + d is Bin(2d, 1/2).
    for i in range(min(d, 4 * isqrt(d) + 4)):
        chances.append(chances[-1] * (d - i) / (d + i + 1))
    return chances


def least_hit(chances: Sequence[arb], slope: fmpq | None) -> arb:
    """A lower bound on P(b != 0 and 0 <= a/b <= slope), for independent a and b.

    ``chances`` begin their common law at 0, about which it is symmetric. None is no limit.
    """
    up_to, last = list(accumulate(chances)), len(chances) - 1
    hit = arb(0)
    for b, chance in enumerate(chances[1:], start=1):
        most = last if slope is None else min(last, int((slope * b).floor()))
        hit += 2 * chance * up_to[most]
    return hit
