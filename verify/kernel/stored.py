"""Linear rewards on coordinates in an array, which are never all turned into rationals."""

from collections.abc import Iterator, Sequence
from math import lcm
from operator import sub
from weakref import WeakValueDictionary

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.features import PolynomialFeatures
from verify.kernel.profile import Pair
from verify.kernel.vectors import Vector
from verify.model.arrays import Rows
from verify.model.npy import Array
from verify.model.symbolic import Real

_BLOCK = 2**12  # Entries. So few stay in the processor's cache while they are converted.
_FLOAT_SPAN = 2_200  # Bits from the least binary float to the greatest, with room for a sum.


class _Balls:
    """An array's rows, or the vectors of some pairs of them, as exact balls. It never changes."""

    def __init__(self, array: Array, pairs: Sequence[Pair] | None) -> None:
        self._width, step = array.width, _BLOCK // array.width + 1

        def matrices(rows: Sequence[int]) -> Iterator[arb_mat]:
            for first in range(0, len(rows), step):
                yield arb_mat(list(map(array.row, rows[first : first + step])))

        blocks = matrices(range(array.height))
        if pairs is not None:
            blocks = map(sub, matrices([b for _, b in pairs]), matrices([a for a, _ in pairs]))
        with ctx.workprec(_FLOAT_SPAN):
            self._blocks = tuple(blocks)

    def times(self, theta: Sequence[arb]) -> list[arb]:
        column = arb_mat(self._width, 1, theta)
        return [entry for block in self._blocks for entry in (block * column).entries()]

    def weighted(self, coefficients: Sequence[arb]) -> list[arb]:
        result, first = arb_mat(1, self._width), 0
        for block in self._blocks:
            count = block.nrows()
            result += arb_mat(1, count, coefficients[first : first + count]) * block
            first += count
        return result.entries()


_CONVERTED: WeakValueDictionary[object, _Balls] = WeakValueDictionary()
"""Converting takes longer than all the arithmetic, so equal arrays in use share the result."""


class StoredFeatures(PolynomialFeatures):
    """The entries become balls of radius 0, which serve at every precision."""

    def __init__(self, array: Array, axes: Sequence[str]) -> None:
        super().__init__(Rows(array), axes, 1)
        self.array, self._in_use = array, set[_Balls]()

    def _converted(self, pairs: Sequence[Pair] | None = None) -> _Balls:
        key = self.array.sha256, None if pairs is None else tuple(pairs)
        found = _CONVERTED[key] = _CONVERTED.get(key) or _Balls(self.array, pairs)
        self._in_use.add(found)
        return found

    def _are_few(self, pairs: Sequence[Pair]) -> bool:
        """Whether the pairs' vectors make a smaller table than the candidates do."""
        return 3 * len(pairs) <= 2 * self.size

    def rewards(self, theta: Sequence[arb]) -> list[arb]:
        return self._converted().times(theta)

    def arguments(self, pairs: Sequence[Pair], theta: Sequence[arb]) -> list[arb]:
        if self._are_few(pairs):
            return self._converted(pairs).times(theta)
        return super().arguments(pairs, theta)

    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        return self._converted().weighted(coefficients)

    def combine_pairs(self, pairs: Sequence[Pair], forces: Sequence[arb]) -> list[arb]:
        if self._are_few(pairs):
            return self._converted(pairs).weighted(forces)
        return super().combine_pairs(pairs, forces)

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
