"""Exact binomial laws, and how far they are from their Gaussian fits."""

from collections.abc import Mapping
from math import comb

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
