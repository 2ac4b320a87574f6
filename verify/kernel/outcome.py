"""What a rule gives on one profile, for the axioms that relate several."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import chain, combinations, pairwise
from typing import TypeAlias

from flint import arb

from verify.kernel.profile import Pair, Profile
from verify.model.instance import Instance, Voter
from verify.model.symbolic import Real, ball, sign

Value: TypeAlias = Real | arb
"""A number known exactly, or a ball that contains it."""


def minus(left: Value | None, right: Value | None) -> Value:
    """A value on which minimisers differ gives a ball that could be anything."""
    if left is None or right is None:
        return arb.nan()
    if isinstance(left, arb) or isinstance(right, arb):
        return as_ball(left) - as_ball(right)
    return left - right


def as_ball(value: Value) -> arb:
    return value if isinstance(value, arb) else ball(value)


def is_met(margin: Value, tie_allowed: bool) -> bool | None:
    """Whether a margin is high enough, or None if its ball does not tell."""
    order = margin if isinstance(margin, arb) else sign(margin)
    if order >= 0 if tie_allowed else order > 0:
        return True
    return False if (order < 0 if tie_allowed else order <= 0) else None


@dataclass(frozen=True)
class Outcome:
    """The candidates' rewards. A rule that ranks gives minus the place."""

    rewards: Sequence[Value | None]

    def margin(self, winner: int, loser: int) -> Value:
        return minus(self.rewards[winner], self.rewards[loser])

    def above(self, a: int, b: int) -> bool | None:
        """Whether a is ranked above b. Of two with one reward, the earlier is."""
        return is_met(self.margin(a, b), a < b)

    def ranking(self) -> list[int] | None:
        """Best first, or None if that is unresolved."""
        middles = [arb(0) if r is None else as_ball(r).mid() for r in self.rewards]
        order = sorted(range(len(middles)), key=lambda c: -middles[c])
        return order if all(self.above(a, b) for a, b in pairwise(order)) else None


@dataclass(frozen=True)
class Case:
    """Other profiles, and the margins that the axiom demands given their outcomes.

    ``margins`` gives None if it cannot tell what is demanded. Nothing is demanded unless the
    rule has an outcome on all the profiles.
    """

    words: str
    others: Sequence[Instance]
    margins: Callable[..., Mapping[Pair, Value] | None]


def with_voters(profile: Profile, voters: Sequence[Voter]) -> Instance:
    """The voters are the instance's own or the kernel's, so they are not validated again."""
    changed = copy(profile.instance)
    vars(changed)["voters"] = tuple(voters)
    return changed


def splits(profile: Profile) -> Iterator[tuple[str, list[Instance]]]:
    """Every way to part the listed voters in two. Cuts that keep their order come first."""
    voters = profile.instance.voters
    count = len(voters)
    cuts = (tuple(range(first, count)) for first in range(1, count))
    subsets = (part for size in range(1, count) for part in combinations(range(1, count), size))
    for part in chain(cuts, (part for part in subsets if part[0] + len(part) < count)):
        sides = sorted(set(range(count)).difference(part)), part
        words = " against ".join(", ".join(str(i + 1) for i in side) for side in sides)
        yield f"voters {words}", [with_voters(profile, [voters[i] for i in s]) for s in sides]
