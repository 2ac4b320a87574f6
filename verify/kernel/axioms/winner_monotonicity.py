"""Winner monotonicity: the winner stays first when one voter moves it up."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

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
    firsts = [c for c in everyone if all(before.above(c, x) for x in everyone if x != c)]
    if profile.instance.groups is not None and len(profile.groups[0]) < len(everyone):
        raise InputError("groups", "winner monotonicity needs all candidates in one group")
    if not firsts:
        raise UndecidedError("no candidate could be proved to be first")
    for i, voter in enumerate(voters):
        if not isinstance(voter.weight, Fraction):
            raise UndecidedError("winner monotonicity needs weights that are plain numbers")
        rest = [replace(voter, weight=voter.weight - 1)] if voter.weight > 1 else []
        for ballot in total_orders(profile, profile.held(voter, f"voters[{i}]")):
            others = [c for c in ballot if c != firsts[0]]
            for place in range(ballot.index(firsts[0])):
                moved = [*others[:place], firsts[0], *others[place:]]
                if is_feasible(features, moved):
                    tiers = tuple((profile.names[c],) for c in moved)
                    mover = Voter(weight=min(voter.weight, Fraction(1)), ranking=tiers)
                    yield Case(
                        f"voter {i + 1} moves {quoted(tiers[place][0])} up to place {place + 1}",
                        [with_voters(profile, [*voters[:i], mover, *rest, *voters[i + 1 :]])],
                        partial(_still_first, firsts[0], everyone),
                    )


AXIOM = Axiom(
    "winner-monotonicity",
    "Winner monotonicity",
    "winner's pair",
    "no voter with a full ballot can move the winner up and keep it feasible",
    ties="priority",
    cases=_cases,
)
