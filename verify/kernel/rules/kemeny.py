"""Kemeny rules: the feasible ranking that disagrees least with the voters, by branch and bound."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, count
from math import lcm

from flint import fmpq

from verify.kernel.profile import Profile
from verify.kernel.rule import Feasibility, Method
from verify.kernel.tallies import unanimous_pairs
from verify.model import limits
from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, Real, total


def disagreement(profile: Profile, ranking: Sequence[int]) -> Real:
    return total(profile.weight.get((b, a), ZERO) for a, b in combinations(ranking, 2))


def regrets(profile: Profile) -> list[list[int]]:
    """What putting a above b costs beyond the cheaper way round, scaled to whole numbers."""
    counts = {pair: n for pair, n in profile.weight.items() if isinstance(n, fmpq)}
    if len(counts) < len(profile.weight):
        raise UndecidedError("the Kemeny rules need rational weights")
    scale, everyone = lcm(*(int(n.q) for n in counts.values())), range(len(profile.names))
    whole = Counter({pair: int((n * scale).p) for pair, n in counts.items()})
    return [[max(0, whole[b, a] - whole[a, b]) for b in everyone] for a in everyone]


def _rank(profile: Profile, feasibility: Feasibility) -> Sequence[int]:
    limits.KEMENY_CANDIDATES.enforce(len(profile.names), "candidates")
    regret, steps = regrets(profile), count(1)
    # Free rewards allow every order, so of two ways to place the same candidates one will do.
    free, cheapest = profile.instance.rule.degree == "free", dict[tuple[int, ...], int]()
    best = sum(map(sum, regret)) + 1, list[int]()
    if (guess := feasibility.guess) is not None:
        best = sum(regret[a][b] for a, b in combinations(guess, 2)), list(guess)

    def extend(cost: int, placed: list[int], waiting: tuple[int, ...]) -> None:
        nonlocal best
        best = best if waiting else (cost, placed)
        for i, c in enumerate(waiting):
            limits.KEMENY_STEPS.enforce(next(steps))
            longer = cost + sum(map(regret[c].__getitem__, waiting)), [*placed, c]
            rest = waiting[:i] + waiting[i + 1 :]
            if longer >= best or (free and cheapest.get(rest, longer[0] + 1) <= longer[0]):
                continue
            if not feasibility.excludes(longer[1]):
                cheapest[rest] = longer[0]
                extend(*longer, rest)

    extend(0, [], tuple(range(len(regret))))
    return best[1]


KEMENY = Method("kemeny", "linear Kemeny", rank=_rank, cost=disagreement)
PARETO = replace(KEMENY, name="pareto-kemeny", title="Pareto-Kemeny", keeps=unanimous_pairs)
