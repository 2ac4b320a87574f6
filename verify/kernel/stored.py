"""Linear rewards on coordinates in an array, which are never all turned into rationals."""

from collections.abc import Iterable, Iterator, Sequence
from math import lcm
from weakref import WeakValueDictionary

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.features import PolynomialFeatures
from verify.kernel.profile import Pair
from verify.kernel.vectors import Vector
from verify.model import limits
from verify.model.npy import Array, Rows
from verify.model.symbolic import Real

_BLOCK = 2**12  # Entries. So few stay in the processor's cache while they are converted.
_FLOAT_SPAN = 2_200  # Bits from the least binary float to the greatest, with room for a sum.


class _Balls:
    """An array's rows, or the vectors of some pairs of them, as exact balls. It never changes.

    Past the limit on a matrix, they are made afresh for each use, a block at a time.
    """

    def __init__(self, array: Array, pairs: Sequence[Pair] | None) -> None:
        self._array, self._pairs, self._width = array, pairs, array.width
        fits = array.height * array.width <= limits.MATRIX_CELLS.most
        self._kept = tuple(self._made()) if fits else ()

    def _made(self) -> Iterator[arb_mat]:
        pairs, step = self._pairs, _BLOCK // self._width + 1

        def matrix(rows: Iterable[int]) -> arb_mat:
            return arb_mat(list(map(self._array.row, rows)))

        rows = range(self._array.height if pairs is None else len(pairs))
        for first in rows[::step]:
            with ctx.workprec(_FLOAT_SPAN):
                if pairs is None:
                    block = matrix(rows[first : first + step])
                else:
                    winners, losers = zip(*pairs[first : first + step], strict=True)
                    block = matrix(losers) - matrix(winners)
            yield block

    def times(self, theta: Sequence[arb]) -> list[arb]:
        column = arb_mat(self._width, 1, theta)
        return [
            entry for block in self._kept or self._made() for entry in (block * column).entries()
        ]

    def weighted(self, coefficients: Sequence[arb]) -> list[arb]:
        result, first = arb_mat(1, self._width), 0
        for block in self._kept or self._made():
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
