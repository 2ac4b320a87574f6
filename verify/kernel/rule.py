"""What a rule is. Each one is defined in a module of ``rules``."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from verify.kernel.profile import Pair, Profile
from verify.model.symbolic import Real


class Feasibility(Protocol):
    """Knows of beginnings of rankings that no reward of the class can complete."""

    guess: Sequence[int] | None  # A feasible ranking that keeps the rule's pairs, if one is known.

    def excludes(self, beginning: Sequence[int]) -> bool:
        """True only if no feasible ranking that keeps the rule's pairs begins so."""


@dataclass(frozen=True)
class Method:
    """A rule either gives ``weights`` to the pairs in a loss, or it ranks.

    ``rank`` must give the first in some fixed order of the rankings that are not excluded.
    It may return the guess without asking about it.
    """

    name: str
    title: str
    weights: Callable[[Profile], Mapping[Pair, Real]] = lambda profile: profile.weight
    rank: Callable[[Profile, Feasibility], Sequence[int]] | None = None
    keeps: Callable[[Profile], Collection[Pair]] = lambda _: ()  # In every ranking.
    cost: Callable[[Profile, Sequence[int]], Real] | None = None
