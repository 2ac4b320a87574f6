"""A table of floats times a vector, to more digits than a float has (Lemma 24 of docs/floats.md).

Both are cut into slices of so few bits that most of their products, and sums of those, are exact.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from flint import arb

from verify.kernel.lane.doubles import ROUNDING, Doubles, add, exact_sum
from verify.kernel.witness import require
from verify.model.npy import Array

SPAN = 2.0**100  # No entry is greater, and no scale is less than its inverse.
_BLOCK = 2**15  # Entries, which stay in the processor's cache.
_FEWEST_ROWS = 16
_MOST_LEVELS = 7
_UNDERFLOW = 2.0**-600


def blocks(length: int, step: int = _BLOCK // 4) -> Iterator[slice]:
    return (slice(first, first + step) for first in range(0, length, step))


def around_zero(error: arb) -> arb:
    return error * arb(0, 1)


def largest_size(values: Any) -> arb:
    """It is not finite if any value is not."""
    return arb(float(np.abs(values).max(initial=0)))


def scale_above(sizes: Any) -> Any:
    """The least power of 2 that is greater than each size, and than 1/SPAN."""
    return np.ldexp(1.0, np.frexp(np.maximum(sizes, 1 / SPAN))[1])


class Slicing:
    """How to cut the factors of a sum of ``count`` products, each rounded at most ``depth`` times.

    ``error`` bounds that of the sum, if all factors are less than 1. It is about 2^-bits for each.
    """

    def __init__(self, count: int, depth: int, bits: int) -> None:
        self.base = 2.0 ** ((49 - count.bit_length()) // 2)
        for self.levels in range(1, _MOST_LEVELS + 1):
            parts = self.levels + 1
            roundings = (depth + parts * parts + 1) * arb(2) ** -51
            self.error = count * (4 * parts * roundings / self.base**self.levels + _UNDERFLOW)
            if self.error * 2**bits < count:
                break

    def pieces(self, vector: Doubles) -> Any:
        """Rows that sum to the vector, but for one rounding of the last."""
        rows, unit = np.empty((self.levels + 1, len(vector.high))), 1.0
        for row in rows[:-1]:
            unit /= self.base
            row[:] = np.trunc(vector.high / unit) * unit
            vector = exact_sum(vector.high - row, vector.low)
        rows[-1] = vector.high
        return rows

    def collector(self, level: int) -> Any:
        """It takes the products of one slice with each piece to the sums of their own sizes."""
        matrix = np.zeros((self.levels + 1, self.levels + 1))
        for piece in range(self.levels + 1):
            matrix[min(level + piece, self.levels), piece] = 1
        return matrix / self.base ** min(level + 1, self.levels)


def _total(sums: Any) -> Doubles:
    return reduce(add, (Doubles(row, 0.0) for row in sums[2:]), exact_sum(sums[0], sums[1]))


def _total_error(sums: Any) -> arb:
    return len(sums) * ROUNDING * sum(map(largest_size, sums), arb(0))


class Table:
    """``largest`` bounds the size of the entries in each column."""

    def __init__(self, array: Array) -> None:
        entries = np.frombuffer(array.data, f"<{array.code}", offset=array.start)
        self.entries = entries.reshape(array.height, array.width)
        self._step = min(max(_BLOCK // array.width, _FEWEST_ROWS), array.height)
        top = np.zeros((self._step, array.width), entries.dtype)
        for rows in blocks(array.height, self._step):
            sizes = np.abs(self.entries[rows])
            np.maximum(top[: len(sizes)], sizes, out=top[: len(sizes)])
        self.largest = top.max(axis=0).astype(float)
        require((self.largest <= SPAN).all(), "input.candidates", "are too large for floats")
        self._scales = scale_above(self.largest)

    def _slices(self, slicing: Slicing) -> Iterator[tuple[slice, int, Any]]:
        """For each block of scaled rows: whole numbers at each level, and at last a fraction."""
        factors = np.tile(slicing.base / self._scales, (self._step, 1))
        rests, wholes = np.empty_like(factors), np.empty_like(factors)
        for rows in blocks(len(self.entries), self._step):
            count = len(block := self.entries[rows])
            rest, whole = np.multiply(block, factors[:count], out=rests[:count]), wholes[:count]
            for level in range(slicing.levels):
                if level:
                    rest *= slicing.base
                rest -= np.trunc(rest, out=whole)
                yield rows, level, whole
            yield rows, slicing.levels, rest

    def times(self, theta: Doubles, bits: int) -> tuple[Doubles, arb]:
        """Each row times theta, and a bound on the error of each."""
        height, width = self.entries.shape
        slicing, scaled = Slicing(width, width, bits), theta.times(self._scales)
        scale = float(scale_above(np.abs(scaled.high).max()))
        pieces = slicing.pieces(scaled.times(1 / scale))
        factors = [slicing.collector(level) @ pieces for level in range(slicing.levels + 1)]
        sums = np.zeros((len(pieces), height))
        for rows, level, part in self._slices(slicing):
            sums[level:, rows] += factors[level][level:] @ part.T
        result = Doubles(np.empty(height), np.empty(height))
        for rows in blocks(height):
            result.high[rows], result.low[rows] = _total(sums[:, rows]).times(scale)
        return result, (slicing.error + _total_error(sums)) * scale

    def pulled(self, winners: Any, losers: Any, forces: Doubles, bits: int) -> list[arb]:
        """Enclose the sum of force * (the loser's row minus the winner's)."""
        height, width = self.entries.shape
        most_meetings = int(np.bincount(winners).max() + np.bincount(losers).max())
        depth = most_meetings + self._step + height // self._step + 1
        slicing = Slicing(2 * len(winners), depth, bits)
        scale = float(scale_above(np.abs(forces.high).max()))
        parts = [slicing.pieces(forces.at(rows).times(1 / scale)) for rows in blocks(len(winners))]
        net = np.empty((slicing.levels + 1, height))
        for row, piece in zip(net, np.hstack(parts), strict=True):
            np.subtract(
                np.bincount(losers, piece, height), np.bincount(winners, piece, height), row
            )
        products = np.zeros((len(net), len(net), width))
        for rows, level, part in self._slices(slicing):
            products[level] += net[:, rows] @ part
        sums = sum(slicing.collector(k) @ products[k] for k in range(len(net)))
        total, error = _total(sums), around_zero(slicing.error + _total_error(sums))
        entries = zip(*(x.tolist() for x in (*total, self._scales * scale)), strict=True)
        return [(error + high + low) * factor for high, low, factor in entries]
