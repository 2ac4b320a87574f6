"""The axioms. Each is a row here, and is defined in a module of this folder."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verify.kernel.demands import Ties
from verify.kernel.features import Features
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.model.registry import Registry


@dataclass(frozen=True)
class Axiom:
    """A function from a profile to the pairs that it ``demands``.

    One that relates several profiles makes ``cases`` from this profile's outcome instead.
    """

    demands: Callable[[Profile, Features], Iterable[Pair]] | None = None
    ties: Ties = "fail"
    cases: Callable[[Profile, Features, Outcome], Iterator[Any]] | None = None


AXIOMS = Registry[Axiom](
    __name__,
    ("clones", "clones:AXIOM"),
    ("dominance", "dominance:AXIOM"),
    ("majority-consistency", "majority_consistency:AXIOM"),
    ("monotonicity", "monotonicity:AXIOM"),
    ("pmc", "majority_order:STRICT"),
    ("pmc-counts", "majority_order:COUNTS"),
    ("pmc-feasible", "majority_order:FEASIBLE"),
    ("pmc-strict", "majority_order:STRICT"),
    ("po", "pareto:STRICT"),
    ("po-counts", "pareto_counts:AXIOM"),
    ("po-ranking", "pareto:RANKING"),
    ("po-strict", "pareto:STRICT"),
    ("separability-pair", "separability:PAIR"),
    ("separability-ranking", "separability:RANKING"),
    ("winner-monotonicity", "winner_monotonicity:AXIOM"),
)
