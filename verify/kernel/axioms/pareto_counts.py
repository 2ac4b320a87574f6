"""Pareto optimality on counts: a beats b, and does better than b against everyone else."""

from collections.abc import Iterator

from verify.kernel.axioms import Axiom
from verify.kernel.features import Features
from verify.kernel.profile import Pair, Profile
from verify.kernel.tallies import outnumbers


def _demands(profile: Profile, _: Features) -> Iterator[Pair]:
    for a, b in profile.weight:
        others = (x for x in profile.groups[profile.group_of[a]] if x not in (a, b))
        if outnumbers(profile, (a, b), (b, a)) and all(
            outnumbers(profile, (a, x), (b, x)) and outnumbers(profile, (x, b), (x, a))
            for x in others
        ):
            yield a, b


AXIOM = Axiom(_demands, ties="pass")
