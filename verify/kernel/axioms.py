"""The axioms. Each lists the pairs for which it demands r(winner) > r(loser)."""

from collections import Counter
from collections.abc import Callable

from verify.kernel.profile import Pair, Profile
from verify.model.symbolic import sign


def pareto_optimality(profile: Profile) -> list[Pair]:
    """The pairs that every voter holds, and whose reverse no voter holds."""
    return [
        (winner, loser)
        for (winner, loser), support in profile.support.items()
        if (loser, winner) not in profile.support and sign(profile.voter_weight - support) == 0
    ]


def majority_consistency(profile: Profile) -> list[Pair]:
    """The majority pairs of each group in which they form a strict total order."""
    majority = {
        pair
        for pair, support in profile.support.items()
        if sign(2 * support - profile.voter_weight) > 0
    }
    wins = Counter(winner for winner, _ in majority)
    contradicted = {profile.group_of[a] for a, b in majority if (b, a) in majority}
    ordered = {
        group
        for group, members in enumerate(profile.groups)
        if group not in contradicted
        and sorted(wins[c] for c in members) == list(range(len(members)))
    }
    return [pair for pair in majority if profile.group_of[pair[0]] in ordered]


AXIOMS: dict[str, Callable[[Profile], list[Pair]]] = {
    "po": pareto_optimality,
    "pmc": majority_consistency,
}
