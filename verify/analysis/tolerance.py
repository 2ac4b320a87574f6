"""Dropping as few comparisons as possible, so that the rest agree.

Every conflict must lose a row. HiGHS finds the cheapest rows that meet the conflicts known so
far, which is a lower bound, and the exact method finds the conflicts that those rows miss.
"""

import logging
import time
from collections.abc import Collection, Sequence
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from verify.kernel.regions.linear import negated
from verify.model.system import Integers, primitive, scaled
from verify.prove.regions.hull import Constraints, find_hull, minimal_conflict
from verify.solvers.covering import Covering
from verify.solvers.halfspaces import popular_direction

_log = logging.getLogger(__name__)
_MOST_COST = 10**6


def _costs(weights: Sequence[Fraction]) -> list[int]:
    """Whole numbers in the weights' proportions, rounded if those need large ones."""
    costs = primitive(scaled(weights)[0])
    if (most := max(costs)) <= _MOST_COST:
        return list(costs)
    return [-(-cost * _MOST_COST // most) for cost in costs]


def fewest_to_drop(
    constraints: Constraints, seconds: float, seed: int, weights: Sequence[Fraction] | None = None
) -> tuple[list[int], int]:
    """The rows to drop, and a number of rows below which the solver says that none will do."""
    copies: dict[tuple[Integers, bool], list[int]] = {}
    for i in constraints.forms.nonzero[1:].tolist():
        copies.setdefault((constraints.forms.exact(i), bool(constraints.strict[i])), []).append(i)
    groups = [[], *copies.values()]
    distinct = constraints.pick([group[0] for group in groups[1:]])
    costs = [0, *(_costs(weights) if weights else [1] * len(constraints.strict))]
    totals = [sum(costs[i] for i in group) for group in groups]
    search = _Search(distinct, totals, time.monotonic() + seconds, seed)
    numbers = {key: k for k, key in enumerate(copies, start=1)}
    for (row, strict), k in numbers.items():
        for other in (negated(row), True), (negated(row), False):
            if strict and other in numbers:
                search.covering.require([k, numbers[other]])
    search.run()
    return sorted(i for k in search.best for i in groups[k]), -(-search.bound // max(costs))


class _Search:
    def __init__(
        self, constraints: Constraints, costs: list[int], deadline: float, seed: int
    ) -> None:
        self.constraints, self.costs, self.deadline = constraints, costs, deadline
        self.covering, self.bound = Covering(costs), 1
        self.random = np.random.default_rng(seed)
        forms, rows = constraints.forms, np.arange(1, len(costs))
        until = (time.monotonic() * 2 + deadline) / 3
        guess: Any = popular_direction(
            forms.floats[1:, 1:], np.array(costs[1:]), self.random, until
        )
        point = primitive([0, *(int(x * 2**60) for x in guess)])
        self.best: set[int] = set(rows[forms.least_signs(rows, [point]) <= 0].tolist())

    def _cost(self, rows: Collection[int]) -> int:
        return sum(self.costs[i] for i in rows)

    def _conflict(self, dropped: Collection[int]) -> list[int]:
        """A conflict among the other rows, which is also passed to the solver. Empty if none."""
        kept = [i for i in range(1, len(self.costs)) if i not in dropped]
        rest = self.constraints.pick(kept)
        if (hull := find_hull(rest)).point is not None:
            return []
        conflict = [kept[k - 1] for k in minimal_conflict(rest, hull)]
        self.covering.require(conflict)
        return conflict

    def _offer(self, dropped: set[int]) -> None:
        """Take back every row that still fits, and keep the result if it is the best so far."""
        for i in sorted(dropped, key=lambda i: (-self.costs[i], i)):
            if time.monotonic() < self.deadline and not self._conflict(dropped - {i}):
                dropped = dropped - {i}
        self.best = min(self.best, dropped, key=self._cost)

    def run(self) -> None:
        self._offer(self.best)
        while self.bound < self._cost(self.best) and (left := self.deadline - time.monotonic()) > 0:
            _log.info("Dropping %d rows; at least %d must go", self._cost(self.best), self.bound)
            dropped, bound = self.covering.solve(left)
            self.bound = max(self.bound, ceil(bound - 1e-6))
            while self.bound < self._cost(self.best) and time.monotonic() < self.deadline:
                if not (conflict := self._conflict(dropped)):
                    if self._cost(dropped) <= self._cost(self.best) * 5 // 4:
                        self._offer(dropped)
                    break
                dropped.add(int(self.random.choice(conflict)))
