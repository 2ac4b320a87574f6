"""The double description of a cone, one row at a time (Lemma 9 of docs/soundness.md)."""

from collections.abc import Iterator
from copy import copy
from typing import Any, Self

from verify.kernel.regions.linear import inner, negated
from verify.model import limits
from verify.model.system import Integers, primitive


def members(bits: int) -> Iterator[int]:
    """The positions of the ones in a set that is held as an integer."""
    while bits:
        yield (position := bits.bit_length() - 1)
        bits ^= 1 << position


class Cone:
    """The y with row . y >= 0 for all rows so far: a basis of its lines, and its extreme rays.

    Rays have serial numbers. ``tight`` lists the rows that are 0 on a ray, and ``on`` holds,
    as the bits of an integer, the rays on which a row is 0.
    """

    sign: Any = staticmethod(lambda value: (value > 0) - (value < 0))
    length: Any = staticmethod(lambda *numbers: max(map(int.bit_length, numbers)))
    shortened: Any = staticmethod(primitive)

    def __init__(self, width: int, most: limits.Limit = limits.VERTICES) -> None:
        self.width, self.most = width, most
        self.lines = [tuple(int(i == j) for j in range(width)) for i in range(width)]
        self.rays: dict[int, Integers] = {}
        self.tight: dict[int, frozenset[int]] = {}
        self.on: list[int] = []
        self._serial = self._work = 0

    def copy(self) -> Self:
        twin = copy(self)
        vars(twin).update({key: copy(part) for key, part in vars(self).items()})
        return twin

    def generators(self) -> list[Integers]:
        """The rays, and both ways along each line."""
        return [*self.rays.values(), *self.lines, *map(negated, self.lines)]

    def _crossing(self, inside: Integers, height: int, other: Integers, value: int) -> Integers:
        """The combination on which a row is 0, given its values on the two vectors."""
        if value == 0:
            return other
        found: Integers = self.shortened(
            [height * b - value * a for a, b in zip(inside, other, strict=True)]
        )
        self._spend(self.width * (1 + self.length(height, value, *found) // 500) ** 2)
        return found

    def cut(self, row: Integers) -> None:
        number = len(self.on)
        values = {i: inner(row, ray) for i, ray in self.rays.items()}
        self._spend(len(values) * (1 + self.width * self.length(1, *row) // 2000))
        pivot = next((line for line in self.lines if self.sign(inner(row, line))), None)
        if pivot is not None:
            self.lines.remove(pivot)
            pivot = pivot if self.sign(inner(row, pivot)) > 0 else negated(pivot)
            height = inner(row, pivot)
            self.lines = [self._crossing(pivot, height, u, inner(row, u)) for u in self.lines]
            self.rays = {
                i: self._crossing(pivot, height, self.rays[i], x) for i, x in values.items()
            }
            signs = dict.fromkeys(values, 0)
            fresh = [(pivot, frozenset(range(number)))]
        else:
            signs = dict(zip(values, map(self.sign, values.values()), strict=True))
            fresh = self._edges_cut(values, signs, number)
        level = [i for i, x in signs.items() if x == 0]
        for i in level:
            self.tight[i] |= {number}
        self.on.append(sum(1 << i for i in level))
        for ray, tight in fresh:
            self.rays[self._serial], self.tight[self._serial] = ray, tight
            for k in tight:
                self.on[k] |= 1 << self._serial
            self._serial += 1

    def _edges_cut(
        self, values: dict[int, int], signs: dict[int, int], number: int
    ) -> list[tuple[Integers, frozenset[int]]]:
        """Remove the rays with a negative value, and give the points where edges meet the row."""
        below = [i for i, x in signs.items() if x < 0]
        if not below:
            return []
        fresh, above = [], sum(1 << i for i, x in signs.items() if x > 0)
        everyone = sum(1 << i for i in values)
        for i in below:
            for j in members(self._may_share_an_edge(i, above)):
                self._spend(1)
                shared, face = self.tight[i] & self.tight[j], everyone
                for k in shared:
                    face &= self.on[k]
                if face.bit_count() == 2:
                    ray = self._crossing(self.rays[j], values[j], self.rays[i], values[i])
                    fresh.append((ray, shared | {number}))
            self.most.enforce(len(values) - len(below) + len(fresh))
        for i in below:
            del self.rays[i], self.tight[i]
        gone = sum(1 << i for i in below)
        self.on = [rays & ~gone for rays in self.on]
        return fresh

    def _may_share_an_edge(self, i: int, among: int) -> int:
        """The rays that share enough rows with ray i to cut out a plane beside the lines."""
        spare = len(self.tight[i]) - (self.width - len(self.lines) - 2)
        self._spend(len(self.tight[i]) * spare // 8)
        missing_at_most = [among] * (spare + 1)
        for k in self.tight[i]:
            for n in range(spare, 0, -1):
                missing_at_most[n] = missing_at_most[n] & self.on[k] | missing_at_most[n - 1]
            missing_at_most[0] &= self.on[k]
        return missing_at_most[spare]

    def _spend(self, steps: int) -> None:
        self._work += steps
        limits.VERTEX_WORK.enforce(self._work)
