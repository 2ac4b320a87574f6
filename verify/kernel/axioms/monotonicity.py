"""Monotonicity: one more win of a over b lowers no lead of a, and raises no lead of b."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

from verify.kernel.axiom import Axiom
from verify.kernel.features import Features
from verify.kernel.outcome import Case, Outcome, Value, minus, with_voters
from verify.kernel.profile import Pair, Profile
from verify.model.errors import quoted
from verify.model.instance import Voter


def _gains(pairs: list[Pair], before: Outcome, after: Outcome) -> dict[Pair, Value]:
    if any(reward is None for reward in (*before.rewards, *after.rewards)):
        return {}  # The axiom speaks of unique outcomes only.
    return {pair: minus(after.margin(*pair), before.margin(*pair)) for pair in pairs}


def _cases(profile: Profile, _: Features, before: Outcome) -> Iterator[Case]:
    for members in profile.groups:
        for a, b in permutations(members, 2):
            winner, loser = profile.names[a], profile.names[b]
            extra = Voter(comparisons=((winner, loser, Fraction(1)),))
            pairs = [(a, x) for x in members if x != a] + [(x, b) for x in members if x != b]
            yield Case(
                f"one more win of {quoted(winner)} over {quoted(loser)}",
                [with_voters(profile, [*profile.instance.voters, extra])],
                partial(_gains, pairs, before),
            )


AXIOM = Axiom(
    "monotonicity",
    "Monotonicity",
    "lead",
    "the outcomes are not unique",
    ties="pass",
    cases=_cases,
)
