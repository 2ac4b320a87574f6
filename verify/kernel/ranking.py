"""The output of a rule that ranks (Lemma 19 of docs/soundness.md)."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from flint import fmpq

from verify.kernel.given import Scores
from verify.kernel.objective import combination
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import read, require, require_positions, sized
from verify.model.symbolic import Real, sign

Conflict: TypeAlias = Sequence[tuple[int, int, fmpq]]
"""Winners, losers and positive multipliers, under which the pairs' vectors sum to zero."""


class Ranking(NamedTuple):
    ranking: Sequence[int]
    theta: Sequence[Real]
    conflicts: Sequence[Conflict]


class Places(Scores):
    """A margin is the number of places by which the winner is ahead."""

    def __init__(self, ranking: Sequence[int]) -> None:
        super().__init__([-fmpq(ranking.index(c)) for c in range(len(ranking))])
        self.ranking = ranking

    def rewards(self) -> None:
        return None


class Conflicts:
    """Sets of pairs that no reward of the class respects together."""

    def __init__(self, problem: Problem) -> None:
        self.kept = set(problem.rule.keeps(problem.profile))
        self._by_winner: dict[int, list[Collection[Pair]]] = {}
        self._above: dict[int, set[int]] = {}
        for winner, loser in self.kept:
            self._above.setdefault(loser, set()).add(winner)

    def add(self, pairs: Collection[Pair]) -> None:
        for winner in {winner for winner, _ in pairs}:
            self._by_winner.setdefault(winner, []).append(pairs)

    def excludes(self, beginning: Sequence[int]) -> bool:
        place, end = {c: i for i, c in enumerate(beginning)}, len(beginning)
        return not place.keys() >= self._above.get(beginning[-1], set()) or any(
            all(place.get(a, end) < place.get(b, end) or (a, b) in self.kept for a, b in pairs)
            for pairs in self._by_winner.get(beginning[-1], ())
        )


def conflict_pairs(problem: Problem, conflict: Conflict) -> list[Pair]:
    place, pairs = "witness.conflicts", [(winner, loser) for winner, loser, _ in conflict]
    require_positions([c for pair in pairs for c in pair], len(problem.names), place)
    require(all(y > 0 for _, _, y in conflict), place, "a multiplier is not positive")
    return pairs


def cancelling_pairs(problem: Problem, conflict: Conflict) -> list[Pair]:
    pairs, net = conflict_pairs(problem, conflict), combination(((a, b), y) for a, b, y in conflict)
    cancel = not net or all(sign(x) == 0 for x in problem.features.combine(net))
    require(bool(pairs) and cancel, "witness.conflicts", "the pairs do not cancel")
    return pairs


def check_ranking(problem: Problem, given: object) -> Places:
    """The ranking is feasible, and every one that the rule would prefer is excluded."""
    ranking, theta, listed = read(Ranking, given)
    size, features, place = len(problem.names), problem.features, "witness.ranking"
    require_positions(sized(ranking, size, place), size, place)
    rewards = features.exact_rewards(sized(theta, features.width, "witness.theta"))
    conflicts, rival = Conflicts(problem), problem.rule.rival
    steps = (*pairwise(ranking), *conflicts.kept)
    feasible = all(sign(rewards[a] - rewards[b]) > 0 for a, b in steps)
    require(feasible, "witness.theta", "does not give the ranking and keep the rule's pairs")
    for conflict in listed:
        conflicts.add(cancelling_pairs(problem, conflict))
    first = rival is not None and rival(problem.profile, ranking, conflicts.excludes) is None
    require(first, place, "is not proved to be what the rule gives")
    return Places(ranking)
