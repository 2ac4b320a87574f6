"""Proposals for the rules that rank: a ranking is improved until it has no rival."""

import logging
from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq

from verify.formats.titles import RULE_TITLES
from verify.kernel.features import PolynomialFeatures
from verify.kernel.free import FreeFeatures
from verify.kernel.kinds import findings_of
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.ranking import Conflicts, Places, Ranking
from verify.kernel.rules.kemeny import regrets
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.errors import InputError, LimitError, UndecidedError, quoted
from verify.prove.feasible import Conflict, Respecter
from verify.prove.proposal import SolverOnlyError, proof

_log = logging.getLogger(__name__)
_FEW_CANDIDATES = 7
_SOLVER_SECONDS = 120
_PROGRAMS = limits.Limit(30_000, "linear programs")


class _Explorer(Conflicts):
    """Settles by a linear program what the known conflicts leave open."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._problem, self._respecter = problem, Respecter(problem.features)
        self.found: list[Conflict] = []
        self._programs, self._open = 0, set[tuple[int, ...]]()

    def solve(self, beginning: Sequence[int]) -> list[fmpq] | Conflict:
        rest = sorted(set(range(len(self._problem.names))).difference(beginning))
        below = [(last, c) for last in beginning[-1:] for c in rest]
        return self._respecter.solve([*pairwise(beginning), *below, *sorted(self.kept)])

    def excludes(self, beginning: Sequence[int]) -> bool:
        if super().excludes(beginning):
            return True
        if isinstance(self._problem.features, FreeFeatures) or tuple(beginning) in self._open:
            return False
        self._programs += 1
        _PROGRAMS.enforce(self._programs)
        _log.info("Testing place %d of %d", len(beginning), len(self._problem.names))
        if isinstance(found := self.solve(beginning), Conflict):
            self.found.append(found)
            self.add(found.pairs)
            return True
        self._open.add(tuple(beginning))
        return False

    def completed(self, beginning: Sequence[int]) -> list[int]:
        """Each further place goes to the first in the rule's priority who can take it."""
        ranking, problem = list(beginning), self._problem
        waiting = [c for c in problem.rule.priority(problem.profile) if c not in ranking]
        while waiting:
            taken = next((c for c in waiting if not self.excludes([*ranking, c])), None)
            if taken is None:
                raise UndecidedError("no feasible ranking was found")
            ranking.append(taken)
            waiting.remove(taken)
        return ranking

    def objections(self, order: list[int]) -> list[list[Pair]]:
        """Conflicts among the pairs of a ranking, if it has any."""
        if not isinstance(self.solve(order), Conflict):
            return []
        trials = (self.solve(order[:size]) for size in range(1, len(order) + 1))
        found = {tuple(trial.pairs): None for trial in trials if isinstance(trial, Conflict)}
        return list(map(list, found))


def _require_rankable(problem: Problem, explorer: _Explorer) -> None:
    names, features, title = (
        problem.names,
        problem.features,
        RULE_TITLES[problem.profile.instance.rule.name],
    )
    if len(problem.profile.groups[0]) < len(names):
        raise InputError("groups", f"{title} gives one ranking, so it needs all in one group")
    seen: dict[object, int] = {}
    for c, row in enumerate(features.rows if isinstance(features, PolynomialFeatures) else ()):
        if (twin := seen.setdefault(tuple(row), c)) != c:
            both = f"{quoted(names[twin])} and {quoted(names[c])}"
            raise InputError("candidates", f"{both} have equal features, so no ranking is feasible")
    if isinstance(found := explorer.solve([]), Conflict):
        listed = (" over ".join(quoted(names[c]) for c in pair) for pair in found.pairs[:8])
        reason = f"no reward of this class respects the unanimous pairs {', '.join(listed)}"
        raise InputError(
            "voters", f"{title} has no output: {reason}{', ...' * (len(found.pairs) > 8)}"
        )


def ranking_proof(problem: Problem) -> Proof:
    explorer, rule, size = _Explorer(problem), problem.rule, len(problem.names)
    _require_rankable(problem, explorer)
    ordering = guess = None
    if rule.cost is not None:
        limits.KEMENY_CANDIDATES.enforce(size, "candidates")
    if rule.cost is not None and size > _FEW_CANDIDATES:
        from verify.solvers.ordering import Ordering  # Pyomo is slow to import.

        _log.info("Solving for the cheapest ranking")
        costs = regrets(problem.profile)
        ordering = Ordering(costs, sorted(explorer.kept), explorer.objections, _SOLVER_SECONDS)
        guess = ordering.cheapest()
    try:
        ranking = explorer.completed(guess or [])
        while rule.rival and (better := rule.rival(problem.profile, ranking, explorer.excludes)):
            ranking = explorer.completed(better)
    except LimitError as error:
        if ordering is None or guess is None:
            raise
        found = findings_of(problem, Places(ordering.earliest(list(guess))), all_rewards=False)
        del found["aside"]
        raise SolverOnlyError(f"a proof of optimality is {error.reason}", found) from None
    if isinstance(theta := explorer.solve(ranking), Conflict):
        raise UndecidedError("no feasible ranking was found")
    conflicts = [conflict.rows() for conflict in explorer.found]
    return proof("ranking/1", 128, Ranking(ranking, theta, conflicts))
