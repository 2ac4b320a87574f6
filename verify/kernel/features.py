"""Reward classes: the map phi from a candidate to the vector that theta multiplies."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from math import comb
from operator import sub
from typing import TypeAlias

from flint import arb, arb_mat, ctx

from verify.kernel.profile import Pair
from verify.kernel.vectors import Vector, ball_inverse, ball_matrix, dot, length
from verify.model import limits
from verify.model.errors import InputError
from verify.model.symbolic import ONE, ZERO, Real

Combination: TypeAlias = Mapping[int, Real]
"""Candidate to coefficient. It stands for the sum of coefficient * phi(candidate)."""


def net_forces(pairs: Iterable[Pair], forces: Iterable[arb], size: int) -> list[arb]:
    """For each candidate, the forces of the pairs that it loses, less those that it wins."""
    net = [arb(0)] * size
    for (winner, loser), force in zip(pairs, forces, strict=True):
        net[loser] += force
        net[winner] -= force
    return net


class Features(ABC):
    """A reward class with ``width`` coefficients on ``size`` candidates.

    A pair stands for its vector phi(loser) - phi(winner).
    """

    size: int
    width: int
    names: list[str] | None  # Of the coefficients.

    @abstractmethod
    def rewards(self, theta: Sequence[arb]) -> list[arb]: ...

    @abstractmethod
    def exact_rewards(self, theta: Vector) -> list[Real]: ...

    @abstractmethod
    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        """The sum over all candidates of coefficient * phi(candidate)."""

    @abstractmethod
    def combine(self, combination: Combination) -> list[Real]: ...

    @abstractmethod
    def alike(self, a: int, b: int) -> bool:
        """True only if the two candidates have the same features."""

    @abstractmethod
    def spanned(self, pairs: Sequence[Pair], queries: Sequence[Pair]) -> list[bool]:
        """For each query, whether it lies in the span of the pairs."""

    @abstractmethod
    def spanned_axes(self, pairs: Sequence[Pair]) -> list[bool]:
        """For each coefficient, whether its unit vector lies in the span of the pairs."""

    @abstractmethod
    def reach(self, pairs: Sequence[Pair]) -> list[arb]:
        """Bounds on the lengths of the rows of a right inverse of the pairs' matrix.

        They are finite only if the pairs are independent.
        """

    @abstractmethod
    def orthogonal(self, left: Sequence[Combination], right: Sequence[Combination]) -> bool:
        """True only if every vector on the left is orthogonal to every one on the right."""

    def arguments(self, pairs: Sequence[Pair], theta: Sequence[arb]) -> list[arb]:
        """Each pair's vector times theta."""
        rewards = self.rewards(theta)
        return [rewards[loser] - rewards[winner] for winner, loser in pairs]

    def combine_pairs(self, pairs: Sequence[Pair], forces: Sequence[arb]) -> list[arb]:
        """The sum of force * the pair's vector."""
        return self.combine_balls(net_forces(pairs, forces, self.size))

    def vectors(self, pairs: Sequence[Pair]) -> list[list[Real]]:
        limits.MATRIX_CELLS.enforce(len(pairs) * self.width)
        return [
            [ZERO] * self.width if winner == loser else self.combine({winner: -ONE, loser: ONE})
            for winner, loser in pairs
        ]


class PolynomialFeatures(Features):
    """The monomials of degree 1 to ``degree`` in the coordinates."""

    def __init__(self, points: Sequence[Vector], axes: Sequence[str], degree: int) -> None:
        if not axes:
            raise InputError("rule.degree", "the candidates have no coordinates; use degree 'free'")
        self.size, self.width = len(points), comb(len(axes) + degree, degree) - 1
        limits.MONOMIALS.enforce(self.width, "rule.degree")
        if degree > 1:  # Otherwise the table is the input itself.
            limits.MATRIX_CELLS.enforce(self.size * self.width, "rule.degree")
        monomials = [
            factors
            for power in range(1, degree + 1)
            for factors in combinations_with_replacement(range(len(axes)), power)
        ]
        self.names = [
            "*".join(axes[i] + (f"^{n}" if n > 1 else "") for i, n in Counter(factors).items())
            for factors in monomials
        ]
        if len(set(self.names)) < self.width:
            raise InputError("features", "two monomials would share a name; avoid * and ^ in names")
        self.rows = points
        if degree > 1:
            from verify.kernel.monomials import monomial_table

            self.rows = monomial_table(points, monomials)
        self._balls = 0, arb_mat(0, 0)

    def balls(self) -> arb_mat:
        """The table of features at the current precision."""
        if self._balls[0] != ctx.prec:
            limits.MATRIX_CELLS.enforce(self.size * self.width, "candidates")
            self._balls = ctx.prec, ball_matrix(self.rows, self.width)
        return self._balls[1]

    def rewards(self, theta: Sequence[arb]) -> list[arb]:
        return (self.balls() * arb_mat(self.width, 1, theta)).entries()

    def exact_rewards(self, theta: Vector) -> list[Real]:
        return [dot(row, theta) for row in self.rows]

    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        return (arb_mat(1, self.size, coefficients) * self.balls()).entries()

    def combine(self, combination: Combination) -> list[Real]:
        result: list[Real] = [ZERO] * self.width
        for c, factor in combination.items():
            result = [a + factor * b for a, b in zip(result, self.rows[c], strict=True)]
        return result

    def vectors(self, pairs: Sequence[Pair]) -> list[list[Real]]:
        limits.MATRIX_CELLS.enforce(len(pairs) * self.width)
        return [list(map(sub, self.rows[loser], self.rows[winner])) for winner, loser in pairs]

    def alike(self, a: int, b: int) -> bool:
        return self.rows[a] == self.rows[b]

    def spanned(self, pairs: Sequence[Pair], queries: Sequence[Pair]) -> list[bool]:
        from verify.kernel.spans import pairs_in_span

        return pairs_in_span(self, pairs, queries)

    def spanned_axes(self, pairs: Sequence[Pair]) -> list[bool]:
        from verify.kernel.spans import spanned_axes

        return spanned_axes(self, pairs)

    def reach(self, pairs: Sequence[Pair]) -> list[arb]:
        if len(pairs) > self.width:
            return [arb.nan()] * self.width
        matrix = ball_matrix(self.vectors(pairs), self.width)
        if len(pairs) == self.width:
            right_inverse = ball_inverse(matrix)
        else:
            right_inverse = matrix.transpose() * ball_inverse(matrix * matrix.transpose())
        return [length(row) for row in right_inverse.tolist()]

    def orthogonal(self, left: Sequence[Combination], right: Sequence[Combination]) -> bool:
        columns = [self.combine(v) for v in right]
        return all(dot(row, column) == 0 for row in map(self.combine, left) for column in columns)
