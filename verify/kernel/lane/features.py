"""Linear rewards on a large array of floats (Lemma 27 of docs/floats.md)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import arb, ctx

from verify.kernel.lane.doubles import from_balls
from verify.kernel.lane.products import SPAN, Table, around_zero
from verify.kernel.profile import Pair
from verify.kernel.stored import StoredFeatures
from verify.kernel.witness import require
from verify.model.npy import Array

SPARE_BITS = 40  # The lane aims at this many fewer than the witness's precision.
_MOST_BITS = 104


def lane_bits() -> int:
    return min(int(ctx.prec) - SPARE_BITS, _MOST_BITS)


def _lengths(matrix: Any) -> list[arb]:
    """Upper bounds on the lengths of the rows."""
    width = matrix.shape[1]
    squares = np.einsum("ij,ij->i", matrix, matrix).tolist()
    return [((1 + width * arb(2) ** -51) * x + width * arb(2) ** -1000).sqrt() for x in squares]


def _norm(lengths: list[arb]) -> arb:
    return sum((x * x for x in lengths), arb(0)).sqrt()


class FloatFeatures(StoredFeatures):
    """Whatever it does not override is inherited, and is exact."""

    def __init__(self, array: Array, axes: Sequence[str]) -> None:
        super().__init__(array, axes)
        self.table = Table(array)
        self.largest = list(map(arb, self.table.largest.tolist()))

    def combine_pairs(self, pairs: Sequence[Pair], forces: Sequence[arb]) -> list[arb]:
        require(all(abs(y) < SPAN for y in forces), "witness", "is too large for floats")
        (near, distances), (winners, losers) = from_balls(forces), np.array(pairs, int).T
        slack = 2 * around_zero(sum(distances, arb(0)))
        pulled = self.table.pulled(winners, losers, near, lane_bits())
        return [x + slack * largest for x, largest in zip(pulled, self.largest, strict=True)]

    def reach(self, pairs: Sequence[Pair]) -> list[arb]:
        """LAPACK only guesses the inverse. What the guess lacks is bounded afterwards."""
        require(len(pairs) == self.width, "witness", "has too short or long a basis for floats")
        winners, losers = np.array(pairs, int).T
        matrix = np.subtract(self.table.entries[losers], self.table.entries[winners], dtype=float)
        try:
            guess = np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            return [arb.nan()] * self.width
        lengths, excess = _lengths(guess), matrix @ guess
        excess[np.diag_indices(self.width)] -= 1
        rounding = (self.width + 2) * arb(2) ** -51
        defect = (1 + rounding) * _norm(_lengths(excess))
        defect += rounding * _norm(_lengths(matrix)) * _norm(lengths) + arb(2) ** -900
        if not 2 * defect < 1:
            return [arb.nan()] * self.width
        return [x / (1 - defect) for x in lengths]
