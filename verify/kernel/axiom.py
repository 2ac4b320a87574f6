"""What an axiom is. Each one is defined in a module of ``axioms``."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from verify.kernel.features import Features
from verify.kernel.outcome import Case, Outcome
from verify.kernel.profile import Pair, Profile


@dataclass(frozen=True)
class Axiom:
    """An axiom ``demands`` that some winners are above their losers.

    One that relates several profiles has ``cases`` instead, made from this profile's outcome.
    """

    name: str
    title: str
    noun: str  # What a demanded pair is called.
    unmet: str  # Why nothing is demanded, when that is so.
    demands: Callable[[Profile, Features], Iterable[Pair]] | None = None
    ties: Literal["fail", "pass", "priority"] = "fail"  # Priority puts the earlier candidate first.
    cases: Callable[[Profile, Features, Outcome], Iterator[Case]] | None = None

    def allows_tie(self, pair: Pair) -> bool:
        return self.ties == "pass" or (self.ties == "priority" and pair[0] < pair[1])
