"""Winner monotonicity: the winner stays first when one voter moves it up."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from verify.kernel.axiom import Axiom
from verify.kernel.features import Features
from verify.kernel.outcome import Case, Outcome, Value, with_voters
from verify.kernel.profile import Pair, Profile
from verify.kernel.tallies import is_feasible, total_orders
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.instance import Voter


def _still_first(winner: int, members: list[int], after: Outcome) -> dict[Pair, Value]:
    return {(winner, other): after.margin(winner, other) for other in members if other != winner}


def _cases(profile: Profile, features: Features, before: Outcome) -> Iterator[Case]:
    voters, everyone = profile.instance.voters, list(range(len(profile.names)))
    first = reduce(lambda best, c: c if before.above(c, best) else best, everyone)
    if profile.instance.groups is not None and len(profile.groups[0]) < len(everyone):
        raise InputError("groups", "winner monotonicity needs all candidates in one group")
    if not all(before.above(first, x) for x in everyone if x != first):
        raise UndecidedError("no candidate could be proved to be first")
    for i, voter in enumerate(voters):
        if not isinstance(voter.weight, Fraction):
            raise UndecidedError("winner monotonicity needs weights that are plain numbers")
        rest = [replace(voter, weight=voter.weight - 1)] if voter.weight > 1 else []
        held = profile.held(voter, f"voters[{i}]")
        if set(held.values()) != {1}:  # Counts are no ballot: a ranking would drop them.
            continue
        for ballot in filter(None, total_orders(profile, held)):
            others = [c for c in ballot if c != first]
            for place in range(ballot.index(first)):
                moved = [*others[:place], first, *others[place:]]
                if is_feasible(features, moved):
                    tiers = tuple((profile.names[c],) for c in moved)
                    mover = Voter(weight=min(voter.weight, Fraction(1)), ranking=tiers)
                    yield Case(
                        f"voter {i + 1} moves {quoted(tiers[place][0])} up to place {place + 1}",
                        [with_voters(profile, [*voters[:i], mover, *rest, *voters[i + 1 :]])],
                        partial(_still_first, first, everyone),
                    )


AXIOM = Axiom(
    "winner-monotonicity",
    "Winner monotonicity",
    "winner's pair",
    "no voter with a full ballot can move the winner up and keep it feasible",
    ties="priority",
    cases=_cases,
)
