"""A free strength for each id, plus a polynomial in the coordinates."""

from collections.abc import Sequence

from flint import arb_mat

from verify.kernel.features import PolynomialFeatures
from verify.kernel.outcome import Minimisers, Outcome
from verify.kernel.rank import in_span
from verify.kernel.spans import spanning_forest
from verify.kernel.values import Value, minus
from verify.kernel.vectors import Vector
from verify.model import limits
from verify.model.symbolic import ONE, ZERO


class StrengthFeatures(PolynomialFeatures):
    """After the monomials comes a column for each id, in the order in which they first appear."""

    def __init__(
        self, points: Sequence[Vector], axes: Sequence[str], degree: int, ids: Sequence[str]
    ) -> None:
        self.ids, monomials = list(dict.fromkeys(ids)), list[str]()
        rows: Sequence[Vector] = [[]] * len(points)
        if axes:
            plain = PolynomialFeatures(points, axes, degree)
            monomials, rows = plain.names or [], plain.rows
        self.monomials, self.names = monomials, [*monomials, *(f"[{name}]" for name in self.ids)]
        self.size, self.width = len(points), len(self.names)
        limits.MATRIX_CELLS.enforce(self.size * self.width, "strengths")
        self.rows = [
            [*row, *(ONE if own == name else ZERO for name in self.ids)]
            for row, own in zip(rows, ids, strict=True)
        ]
        self._balls = 0, arb_mat(0, 0)

    def strengths(self, outcome: Outcome) -> list[Value | None]:
        """Each id's, relative to the first. None marks one on which minimisers differ."""
        first, known = len(self.monomials), [True] * len(self.ids)
        theta = outcome.theta if isinstance(outcome, Minimisers) else outcome.coefficients() or ()
        if isinstance(outcome, Minimisers) and outcome.fixed is not None:
            forest = [outcome.fixed[j] for j in spanning_forest(outcome.fixed, self.size)[0]]
            differences = [
                [ONE * ((j == k) - (j == first)) for j in range(self.width)]
                for k in range(first, self.width)
            ]
            known = in_span(self.vectors(forest), differences, self.width)
        own = [t for t in theta[first:] if t is not None]
        relative = [ZERO, *(minus(t, own[0]) for t in own[1:])]
        return [x if shared else None for x, shared in zip(relative, known, strict=True)]
