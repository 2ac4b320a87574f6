"""The cheapest order of candidates: an integer program for HiGHS, with constraints added lazily."""

import time
from collections.abc import Callable, Collection, Sequence
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pyomo.environ as pyo
from pyomo.contrib.appsi.base import TerminationCondition
from pyomo.contrib.appsi.solvers import Highs

from verify.kernel.profile import Pair
from verify.model.errors import UndecidedError
from verify.solvers.interrupts import interruptible


class Ordering:
    """``costs[a][b]`` is paid if a is above b. ``objections`` gives sets of pairs to break."""

    def __init__(
        self,
        costs: Sequence[Sequence[int]],
        kept: Collection[Pair],
        objections: Callable[[list[int]], list[list[Pair]]],
        seconds: float,
    ) -> None:
        self._size, self._objections = len(costs), objections
        self._deadline = time.monotonic() + seconds
        self._model = model = pyo.ConcreteModel()
        model.above = pyo.Var(list(combinations(range(self._size), 2)), domain=pyo.Binary)
        model.rules = pyo.ConstraintList()
        pairs = list(permutations(range(self._size), 2))
        self._unit = max(1, max(map(max, costs)) // 10**6)
        self._cost = sum(costs[a][b] / self._unit * self._above(a, b) for a, b in pairs)
        model.cost = pyo.Objective(expr=self._cost)
        for pair in kept:
            model.rules.add(self._above(*pair) == 1)
        for first in range(self._size - 2):  # Then every solve has a constraint and a variable.
            self._forbid([(first, first + 1), (first + 1, first + 2), (first + 2, first)])
        self._solver = Highs()
        self._solver.config.mip_gap, self._solver.config.load_solution = 0, False

    def _above(self, a: int, b: int) -> Any:
        return self._model.above[a, b] if a < b else 1 - self._model.above[b, a]

    def _forbid(self, pairs: Sequence[Pair]) -> None:
        self._model.rules.add(sum(self._above(*pair) for pair in pairs) <= len(pairs) - 1)

    def cheapest(self) -> list[int]:
        while (seconds := self._deadline - time.monotonic()) > 0:
            self._solver.config.time_limit = seconds
            with interruptible():
                result = self._solver.solve(self._model)
            if result.termination_condition != TerminationCondition.optimal:
                break
            self._solver.load_vars()
            above = np.zeros((self._size, self._size), dtype=bool)
            for (a, b), chosen in self._model.above.items():
                above[(b, a) if chosen.value is not None and chosen.value < 0.5 else (a, b)] = True
            cycles = np.argwhere(above[:, :, None] & above[None] & above.T[:, None]).tolist()
            broken = [[(a, b), (b, c), (c, a)] for a, b, c in cycles if a < min(b, c)]
            order: list[int] = np.argsort(-above.sum(axis=1)).tolist()
            if not (broken := broken or self._objections(order)):
                return order
            for pairs in broken:
                self._forbid(pairs)
        raise UndecidedError("the solver did not find the cheapest ranking in its time")

    def earliest(self, order: list[int]) -> list[int]:
        """Of the orders that cost no more than this cheapest one, the lexicographically first."""
        model = self._model
        for a, b in combinations(order, 2):
            model.above[min(a, b), max(a, b)].value = int(a < b)
        model.rules.add(self._cost <= pyo.value(self._cost) + 0.5 / self._unit)
        model.next = pyo.Var(range(self._size), range(self._size), domain=pyo.Binary)
        for place in range(self._size - 1):
            waiting = order[place:]
            if rivals := [c for c in waiting if c < order[place]]:
                rivals.append(order[place])
                model.rules.add(sum(model.next[place, c] for c in rivals) == 1)
                for c, other in ((c, other) for c in rivals for other in waiting if other != c):
                    model.rules.add(model.next[place, c] <= self._above(c, other))
                model.cost.expr = sum(c * model.next[place, c] for c in rivals)
                order = self.cheapest()
            for other in order[place + 1 :]:
                model.rules.add(self._above(order[place], other) == 1)
        return order
