"""Linear rewards on coordinates in an array, which are never all turned into rationals."""

from collections.abc import Sequence
from math import lcm

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.features import PolynomialFeatures
from verify.kernel.profile import Rows
from verify.kernel.rank import Vector
from verify.model.symbolic import Real

_FLOAT_SPAN = 2_200  # Bits from the least binary float to the greatest, with room for a sum.


class StoredFeatures(PolynomialFeatures):
    """The entries become balls of radius 0, which serve at every precision."""

    def __init__(self, points: Rows, axes: Sequence[str]) -> None:
        super().__init__(points, axes, 1)
        self.array = points.array
        self._blocks = [
            arb_mat(len(entries) // self.width, self.width, entries)
            for entries in self.array.blocks()
        ]

    def rewards(self, theta: Sequence[arb]) -> list[arb]:
        column = arb_mat(self.width, 1, theta)
        return [reward for block in self._blocks for reward in (block * column).entries()]

    def exact_rewards(self, theta: Vector) -> list[Real]:
        rational = [t for t in theta if isinstance(t, fmpq)]
        if len(rational) == len(theta):
            scale = lcm(*(int(t.q) for t in rational))
            whole = [(t * scale).p for t in rational]
            with ctx.workprec(max(t.bit_length() for t in whole) + _FLOAT_SPAN):
                scaled = self.rewards([arb(t) for t in whole])
                if all(reward.is_exact() for reward in scaled):
                    return [reward.fmpq() / scale for reward in scaled]
        return super().exact_rewards(theta)

    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        result, first = arb_mat(1, self.width), 0
        for block in self._blocks:
            count = block.nrows()
            result += arb_mat(1, count, coefficients[first : first + count]) * block
            first += count
        return result.entries()
