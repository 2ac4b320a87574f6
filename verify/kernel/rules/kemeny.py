"""Kemeny rules: the feasible ranking that disagrees least with the voters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count
from math import lcm

from flint import fmpq

from verify.kernel.profile import Pair, Profile
from verify.kernel.rules import Excludes, Method
from verify.kernel.tallies import unanimous_pairs
from verify.model import limits
from verify.model.errors import UndecidedError
from verify.model.rationals import to_fraction
from verify.model.symbolic import ZERO


def disagreement(profile: Profile, ranking: Sequence[int]) -> Fraction:
    counts = _counts(profile)
    return to_fraction(sum((counts.get((b, a), ZERO) for a, b in combinations(ranking, 2)), ZERO))


def _counts(profile: Profile) -> dict[Pair, fmpq]:
    counts = {pair: n for pair, n in profile.weight.items() if isinstance(n, fmpq)}
    if len(counts) < len(profile.weight):
        raise UndecidedError("the Kemeny rules need rational weights")
    return counts


def regrets(profile: Profile) -> list[list[int]]:
    """What putting a above b costs beyond the cheaper way round, scaled to whole numbers."""
    counts = _counts(profile)
    scale, everyone = lcm(*(int(n.q) for n in counts.values())), range(len(profile.names))
    whole = Counter({pair: int((n * scale).p) for pair, n in counts.items()})
    return [[max(0, whole[b, a] - whole[a, b]) for b in everyone] for a in everyone]


def _rival(profile: Profile, ranking: Sequence[int], excludes: Excludes) -> Sequence[int] | None:
    """Go through the beginnings that cost less than the ranking, or as much and come first."""
    limits.KEMENY_CANDIDATES.enforce(len(profile.names), "candidates")
    regret, steps = regrets(profile), count(1)
    own = sum(regret[a][b] for a, b in combinations(ranking, 2)), list(ranking)
    # Free rewards allow every order, so of two ways to place the same candidates one will do.
    free, cheapest = profile.instance.rule.degree == "free", dict[tuple[int, ...], int]()

    def extend(cost: int, placed: list[int], waiting: tuple[int, ...]) -> list[int] | None:
        for i, c in enumerate(waiting):
            limits.KEMENY_STEPS.enforce(next(steps))
            longer = cost + sum(map(regret[c].__getitem__, waiting)), [*placed, c]
            rest = waiting[:i] + waiting[i + 1 :]
            if longer >= own or (free and cheapest.get(rest, longer[0] + 1) <= longer[0]):
                continue
            if not excludes(longer[1]):
                cheapest[rest] = longer[0]
                if (found := extend(*longer, rest)) is not None:
                    return found
        return None if waiting else placed

    return extend(0, [], tuple(range(len(regret))))


KEMENY = Method(rival=_rival, cost=disagreement)
PARETO = replace(KEMENY, keeps=unanimous_pairs)
