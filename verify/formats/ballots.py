"""A voter's preferences as rankings, for the formats and tables that need them so."""

from collections import Counter
from itertools import groupby

from verify.kernel.profile import Profile
from verify.model.instance import Voter

Tiers = tuple[tuple[int, ...], ...]
"""Positions of candidates, best first. Those in one tier are tied."""


def rankings(profile: Profile, voter: Voter, position: int) -> list[Tiers]:
    """One ranking for each group in which a voter who scores or ranks rates two or more."""
    wins = Counter(winner for winner, _ in profile.ordered(voter, f"voters[{position}]"))
    named = {*(voter.scores or ()), *(name for tier in voter.ranking or () for name in tier)}
    found = []
    for members in profile.groups:
        rated = [c for c in members if voter.direction is not None or profile.names[c] in named]
        rated.sort(key=lambda c: (-wins[c], c))
        if len(rated) > 1:
            found.append(tuple(tuple(tier) for _, tier in groupby(rated, key=wins.__getitem__)))
    return found
