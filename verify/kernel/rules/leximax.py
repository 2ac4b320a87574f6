"""Leximax rules: each place in turn goes to the highest scorer who can feasibly take it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cmp_to_key

from flint import fmpq

from verify.kernel.profile import Profile
from verify.kernel.rules import Excludes, Method
from verify.kernel.tallies import first_places, majority_pairs, unanimous_pairs
from verify.model.symbolic import ZERO, Real, sign


def leximax(scores: Callable[[Profile], Mapping[int, Real]]) -> Method:
    def priority(profile: Profile) -> list[int]:
        score = scores(profile)

        def falling(a: int, b: int) -> int:
            return sign(score.get(b, ZERO) - score.get(a, ZERO))

        return sorted(range(len(profile.names)), key=cmp_to_key(falling))

    def rival(profile: Profile, ranking: Sequence[int], excludes: Excludes) -> list[int] | None:
        waiting = priority(profile)
        for place, taken in enumerate(ranking):
            for passed_over in waiting[: waiting.index(taken)]:
                if not excludes(beginning := [*ranking[:place], passed_over]):
                    return beginning
            waiting.remove(taken)
        return None

    return Method(rival=rival, priority=priority)


def _copeland_scores(profile: Profile) -> dict[int, Real]:
    wins = Counter(winner for winner, _ in majority_pairs(profile))
    return {c: fmpq(n) for c, n in wins.items()}


COPELAND = leximax(_copeland_scores)
LCPO = replace(COPELAND, keeps=unanimous_pairs)
PLURALITY = leximax(lambda profile: first_places(profile, of_all=False))
