"""The rules. Each is a row here, and is defined in a module of this folder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from verify.kernel.profile import Pair, Profile
from verify.model.registry import Registry
from verify.model.symbolic import Real

Excludes: TypeAlias = Callable[[Sequence[int]], bool]
"""True only if no feasible ranking that keeps the rule's pairs begins so."""


@dataclass(frozen=True)
class Method:
    """A rule either gives ``weights`` to the pairs in a loss, or it ranks.

    Then it takes the first, in some fixed order, of the feasible rankings that keep its pairs.
    ``rival`` gives a beginning, not excluded, of rankings that come before the given one. It may
    give None only if every earlier ranking has a beginning that is excluded.
    """

    weights: Callable[[Profile], Mapping[Pair, Real]] = lambda profile: profile.weight
    rival: Callable[[Profile, Sequence[int], Excludes], Sequence[int] | None] | None = None
    keeps: Callable[[Profile], Collection[Pair]] = lambda _: ()  # In every ranking.
    priority: Callable[[Profile], Sequence[int]] = lambda profile: range(len(profile.names))
    cost: Callable[[Profile, Sequence[int]], Fraction] | None = None

    @property
    def ranks(self) -> bool:
        return self.rival is not None


RULES = Registry[Method](
    __name__,
    ("kemeny", "kemeny:KEMENY"),
    ("pareto-kemeny", "kemeny:PARETO"),
    ("leximax-copeland", "leximax:COPELAND"),
    ("lcpo", "leximax:LCPO"),
    ("leximax-plurality", "leximax:PLURALITY"),
    ("loss", "loss:STANDARD"),
    ("majority-loss", "loss:MAJORITY"),
    ("maximal-lottery", "lottery:RULE"),
)
