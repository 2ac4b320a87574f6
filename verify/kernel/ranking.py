"""The output of a rule that ranks (Lemma 19 of docs/soundness.md)."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from flint import fmpq

from verify.kernel import witness
from verify.kernel.findings import Findings, judge
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import ZERO, Real, sign


class Conflicts:
    """Sets of pairs that no reward of the class respects together."""

    def __init__(self, problem: Problem, guess: Sequence[int] | None) -> None:
        self.guess, self.kept = guess, set(problem.rule.keeps(problem.profile))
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


def cancelling_pairs(problem: Problem, given: object, place: str) -> list[Pair]:
    """Read rows of a winner, a loser and a positive multiplier, whose sum must be zero."""
    pairs, net = [], dict[int, Real]()
    for entry in fields.sequence(given, place):
        *ends, multiplier = fields.sequence(entry, place, 3)
        winner, loser = (fields.integer(c, place, 0, len(problem.names) - 1) for c in ends)
        factor = fields.positive(multiplier, place)
        net[winner] = net.get(winner, ZERO) + factor
        net[loser] = net.get(loser, ZERO) - factor
        pairs.append((winner, loser))
    cancel = bool(pairs) and all(sign(x) == 0 for x in problem.features.combine(net))
    require(cancel, place, "the pairs do not cancel")
    return pairs


def check_ranking(problem: Problem, given: object) -> Findings:
    """The ranking is feasible, and every one that the rule would prefer is excluded."""
    keys = fields.record(given, "witness", ["ranking", "theta", "conflicts"])
    size, place = len(problem.names), "witness.ranking"
    listed = fields.sequence(keys["ranking"], place, size)
    ranking = [fields.integer(c, place, 0, size - 1) for c in listed]
    rewards = problem.features.exact_rewards(witness.point(problem, keys["theta"], "witness.theta"))
    conflicts = Conflicts(problem, ranking)
    steps: Iterable[Pair] = (*pairwise(ranking), *conflicts.kept)
    feasible = all(sign(rewards[a] - rewards[b]) > 0 for a, b in steps)
    require(feasible, "witness.theta", "does not give the ranking and keep the rule's pairs")
    for conflict in fields.sequence(keys["conflicts"], "witness.conflicts"):
        conflicts.add(cancelling_pairs(problem, conflict, "witness.conflicts"))
    output = problem.rule.rank and problem.rule.rank(problem.profile, conflicts)
    require(output == ranking, place, "is not proved to be what the rule gives")
    return judge_ranking(problem, ranking)


def judge_ranking(problem: Problem, ranking: Sequence[int]) -> Findings:
    """A margin is the number of places by which the winner is ahead."""
    place = {c: fmpq(i) for i, c in enumerate(ranking)}
    margins = {j: place[problem.pairs[j][1]] - place[problem.pairs[j][0]] for j in problem.demanded}
    cost = problem.rule.cost and problem.rule.cost(problem.profile, ranking)
    return replace(judge(problem, None, margins), ranking=ranking, cost=cost)
