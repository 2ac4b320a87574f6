"""Majority consistency: a candidate that most voters put first is first."""

from verify.kernel.axioms import Axiom
from verify.kernel.features import Features
from verify.kernel.profile import Pair, Profile
from verify.kernel.tallies import first_places
from verify.model.symbolic import sign


def _demands(profile: Profile, _: Features) -> list[Pair]:
    return [
        (first, other)
        for first, weight in first_places(profile, of_all=True).items()
        if sign(2 * weight - profile.voter_weight) > 0
        for other in profile.groups[profile.group_of[first]]
        if other != first
    ]


AXIOM = Axiom(_demands, ties="priority")
