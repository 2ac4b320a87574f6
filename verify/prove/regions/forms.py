"""Many linear forms at once. Floats settle the signs that are clear, and integers the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from math import inf
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.regions.linear import Subspace, inner, matrix_of
from verify.model.system import Integers
from verify.solvers.nearest import unit_rows

_CELLS = 2**17  # In one product, which then stays in the cache.


class Forms:
    """Integer rows, made only when asked for, and the same rows as floats of length 1 or 0."""

    def __init__(self, floats: Any, exact: Callable[[int], Integers], longest: float = inf) -> None:
        self.floats, self.exact = floats, cache(exact)
        self.longest = longest  # No integer row is longer.
        self.count, self.width = floats.shape
        # Twice the worst rounding error of an inner product of two such rows.
        self.tolerance = (self.width + 8) * 2.0**-52

    @classmethod
    def of(cls, rows: Sequence[Integers], width: int) -> Forms:
        return cls(unit_rows(rows, width), rows.__getitem__)

    def pick(self, numbers: Sequence[int]) -> Forms:
        return Forms(self.floats[list(numbers)], lambda i: self.exact(numbers[i]))

    def joined(self, other: Forms) -> Forms:
        exact, count = self.exact, self.count
        floats = np.vstack([self.floats, other.floats])
        return Forms(floats, lambda i: exact(i) if i < count else other.exact(i - count))

    def restricted(self, space: Subspace) -> Forms:
        if space.rank == space.width:
            return self
        return Forms.of(space.restrict(list(map(self.exact, range(self.count)))), space.rank)

    @cached_property
    def nonzero(self) -> Any:
        return np.flatnonzero(np.einsum("ij,ij->i", self.floats, self.floats))

    def products(self, numbers: Any, points: Any) -> Iterator[tuple[Any, Any]]:
        """Some of the numbers at a time, with their forms' values at the points, in floats."""
        step = max(1, _CELLS // max(1, len(points)))
        for start in range(0, len(numbers), step):
            some = numbers[start : start + step]
            yield some, points @ self.floats.take(some, axis=0).T

    def least_signs(self, numbers: Any, points: Sequence[Integers]) -> Any:
        """For each of these forms, the exact sign of its least value at the points."""
        signs, floats = [np.ones(0, dtype=int)], unit_rows(points, self.width)
        # A product of integers is 0 or at least 1, so with short ones nothing lies in between.
        reach = max((sum(map(abs, point)) for point in points), default=0)
        coarse = reach < 1 / (4 * self.tolerance * self.longest)
        for some, values in self.products(numbers, floats):
            least = values.min(axis=0, initial=1)
            signs.append(np.sign(least).astype(int))
            unclear = np.flatnonzero(abs(least) <= self.tolerance)
            if coarse:
                signs[-1][unclear] = 0
                continue
            exact: dict[int, int] = {}
            for i, j in np.argwhere(self.tolerance >= values[:, unclear].T).tolist():
                value = inner(self.exact(int(some[unclear[i]])), points[j])
                exact[i] = min(exact.get(i, 1), (value > 0) - (value < 0))
            signs[-1][unclear] = list(exact.values())
        return np.concatenate(signs)

    def first_crossed(
        self, numbers: Any, inside: Integers, points: Sequence[Integers]
    ) -> list[int]:
        """Forms that segments from an inner point to these points cross first: mostly facets.

        Each of ``numbers`` must be negative at one of the points.
        """
        heights = self.floats[numbers] @ unit_rows([inside], self.width)[0]
        if heights.min() > 1e4 * self.tolerance:
            least, chosen = (
                np.full(len(points), -8 * self.tolerance / heights.min()),
                np.full(len(points), -1),
            )
            scaled = Forms(self.floats[numbers] / heights[:, None], self.exact)
            for some, values in scaled.products(
                np.arange(len(numbers)), unit_rows(points, self.width)
            ):
                lowest = values.min(axis=1)
                chosen = np.where(lowest < least, some[values.argmin(axis=1)], chosen)
                least = np.minimum(least, lowest)
            found = [int(numbers[k]) for k in chosen[np.argsort(least)].tolist() if k >= 0]
            if found:
                return list(dict.fromkeys(found))
        point = min(points, key=lambda p: inner(self.exact(int(numbers[0])), p))
        rows = matrix_of([self.exact(i) for i in numbers.tolist()], self.width)
        ends = (rows * matrix_of([point, inside], self.width).transpose()).tolist()
        return [int(numbers[min(range(len(ends)), key=lambda k: fmpq(*ends[k]))])]

    def lowest_alike(self, number: int) -> int:
        """The first form that is a positive multiple of this one."""
        close = self.floats[: number + 1] @ self.floats[number] > 1 - self.tolerance
        return next(
            i for i in np.flatnonzero(close).tolist() if self.exact(i) == self.exact(number)
        )
