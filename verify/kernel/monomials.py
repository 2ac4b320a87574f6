"""The values of the monomials, for a reward of a degree above 1."""

from collections.abc import Sequence

from verify.kernel.vectors import Vector
from verify.model import limits
from verify.model.rationals import digit_count
from verify.model.symbolic import ONE, Real, terms


def monomial_table(points: Sequence[Vector], monomials: list[tuple[int, ...]]) -> list[Vector]:
    degree = len(monomials[-1])
    longest = (max(digit_count(c) + 1 for x in p for c in terms(x).values()) for p in points)
    limits.MATRIX_DIGITS.enforce(sum(longest) * degree * len(monomials), "rule.degree")
    table: list[Vector] = []
    for point in points:
        values: dict[tuple[int, ...], Real] = {(): ONE}
        for factors in monomials:
            values[factors] = values[factors[:-1]] * point[factors[-1]]
        table.append(list(values.values())[1:])
    return table
