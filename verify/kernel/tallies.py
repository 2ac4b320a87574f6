"""What rules and axioms read off a profile: unanimity, majorities and first places."""

from collections import Counter
from collections.abc import Collection

from verify.kernel.profile import Pair, Profile
from verify.model.symbolic import ZERO, Real, sign


def unanimous_pairs(profile: Profile) -> list[Pair]:
    """The pairs that every voter holds, and whose reverse no voter holds."""
    return [
        (winner, loser)
        for (winner, loser), support in profile.support.items()
        if (loser, winner) not in profile.support and sign(profile.voter_weight - support) == 0
    ]


def held_by_most(profile: Profile) -> set[Pair]:
    """The pairs that more than half of all voters hold. Some may hold a pair both ways."""
    whole = profile.voter_weight
    return {pair for pair, support in profile.support.items() if sign(2 * support - whole) > 0}


def outnumbers(profile: Profile, pair: Pair, other: Pair) -> bool:
    """Whether one pair has the greater count, repeats included."""
    return sign(profile.weight.get(pair, ZERO) - profile.weight.get(other, ZERO)) > 0


def majority_pairs(profile: Profile) -> list[Pair]:
    """Where most voters hold a pair both ways, the counts decide."""
    held = held_by_most(profile)
    return [p for p in held if p[::-1] not in held or outnumbers(profile, p, p[::-1])]


def total_orders(profile: Profile, pairs: Collection[Pair]) -> list[list[int]]:
    """The members, best first, of each group in which the pairs form a strict total order."""
    wins, known = Counter(winner for winner, _ in pairs), set(pairs)
    contradicted = {profile.group_of[a] for a, b in pairs if (b, a) in known}
    return [
        sorted(members, key=lambda c: -wins[c])
        for group, members in enumerate(profile.groups)
        if group not in contradicted
        and sorted(wins[c] for c in members) == list(range(len(members)))
    ]


def first_places(profile: Profile, *, of_all: bool) -> dict[int, Real]:
    """The weight of the voters who put each candidate above the rest of its group.

    Without ``of_all``, the rest are those that the voter compares.
    """
    places: dict[int, Real] = {}
    for (i, voter), weight in zip(enumerate(profile.instance.voters), profile.weights, strict=True):
        held = profile.held(voter, f"voters[{i}]")
        wins, losers = Counter(a for a, _ in held), {b for _, b in held}
        seen = Counter(profile.group_of[c] for c in losers | wins.keys())
        for c in wins.keys() - losers:
            group = profile.group_of[c]
            if wins[c] + 1 == (len(profile.groups[group]) if of_all else seen[group]):
                places[c] = places.get(c, ZERO) + weight
    return places
