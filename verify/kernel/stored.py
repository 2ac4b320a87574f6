"""Linear rewards on coordinates in an array, which are never all turned into rationals."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import lcm
from operator import sub

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.features import PolynomialFeatures
from verify.kernel.profile import Pair
from verify.kernel.vectors import Vector
from verify.model.arrays import Array, Rows
from verify.model.symbolic import Real

_BLOCK = 2**12  # Entries. So few stay in the processor's cache while they are converted.
_FLOAT_SPAN = 2_200  # Bits from the least binary float to the greatest, with room for a sum.


class StoredFeatures(PolynomialFeatures):
    """The entries become balls of radius 0, which serve at every precision."""

    def __init__(self, array: Array, axes: Sequence[str]) -> None:
        super().__init__(Rows(array), axes, 1)
        self.array = array
        self._differences: tuple[list[Pair], list[arb_mat]] = [], []

    def _matrices(self, rows: Sequence[int]) -> Iterator[arb_mat]:
        step = _BLOCK // self.width + 1
        for first in range(0, len(rows), step):
            yield arb_mat(list(map(self.array.row, rows[first : first + step])))

    @cached_property
    def _blocks(self) -> list[arb_mat]:
        return list(self._matrices(range(self.size)))

    def _pair_blocks(self, pairs: Sequence[Pair]) -> list[arb_mat] | None:
        """The pairs' vectors, where they make a smaller table than the candidates do."""
        if 3 * len(pairs) > 2 * self.size:
            return None
        if self._differences[0] != pairs:
            winners, losers = (self._matrices([pair[side] for pair in pairs]) for side in (0, 1))
            with ctx.workprec(_FLOAT_SPAN):
                self._differences = list(pairs), list(map(sub, losers, winners))
        return self._differences[1]

    def _times(self, blocks: list[arb_mat], theta: Sequence[arb]) -> list[arb]:
        column = arb_mat(self.width, 1, theta)
        return [entry for block in blocks for entry in (block * column).entries()]

    def _weighted(self, blocks: list[arb_mat], coefficients: Sequence[arb]) -> list[arb]:
        result, first = arb_mat(1, self.width), 0
        for block in blocks:
            count = block.nrows()
            result += arb_mat(1, count, coefficients[first : first + count]) * block
            first += count
        return result.entries()

    def rewards(self, theta: Sequence[arb]) -> list[arb]:
        return self._times(self._blocks, theta)

    def arguments(self, pairs: Sequence[Pair], theta: Sequence[arb]) -> list[arb]:
        blocks = self._pair_blocks(pairs)
        return super().arguments(pairs, theta) if blocks is None else self._times(blocks, theta)

    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        return self._weighted(self._blocks, coefficients)

    def combine_pairs(self, pairs: Sequence[Pair], forces: Sequence[arb]) -> list[arb]:
        blocks = self._pair_blocks(pairs)
        return (
            super().combine_pairs(pairs, forces)
            if blocks is None
            else self._weighted(blocks, forces)
        )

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
