"""Leximax rules: each place in turn goes to the highest scorer who can feasibly take it."""

from collections import Counter
from collections.abc import Mapping
from functools import cmp_to_key

from flint import fmpq

from verify.kernel.profile import Profile
from verify.kernel.rule import Feasibility, Method
from verify.kernel.tallies import first_places, majority_pairs, unanimous_pairs
from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, Real, sign


def leximax(profile: Profile, scores: Mapping[int, Real], feasibility: Feasibility) -> list[int]:
    def falling(a: int, b: int) -> int:
        return sign(scores.get(b, ZERO) - scores.get(a, ZERO))

    waiting, ranking = sorted(range(len(profile.names)), key=cmp_to_key(falling)), list[int]()
    while waiting:
        taken = next((c for c in waiting if not feasibility.excludes([*ranking, c])), None)
        if taken is None:
            raise UndecidedError("no feasible ranking was found")
        ranking.append(taken)
        waiting.remove(taken)
    return ranking


def _by_copeland(profile: Profile, feasibility: Feasibility) -> list[int]:
    wins = Counter(winner for winner, _ in majority_pairs(profile))
    return leximax(profile, {c: fmpq(n) for c, n in wins.items()}, feasibility)


def _by_plurality(profile: Profile, feasibility: Feasibility) -> list[int]:
    return leximax(profile, first_places(profile, of_all=False), feasibility)


COPELAND = Method("leximax-copeland", "leximax Copeland", rank=_by_copeland)
LCPO = Method("lcpo", "leximax Copeland subject to PO", rank=_by_copeland, keeps=unanimous_pairs)
PLURALITY = Method("leximax-plurality", "leximax plurality", rank=_by_plurality)
