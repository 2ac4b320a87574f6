"""Winner monotonicity: the winner stays first when one voter moves it up."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.kernel.axioms import Axiom
from verify.kernel.demands import Demands
from verify.kernel.feasibility import is_feasible
from verify.kernel.features import Features
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.kernel.tallies import total_orders
from verify.kernel.values import YES
from verify.kernel.variants import Case, Conclusion, with_voters
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.instance import Voter


def _winner(size: int, outcome: Outcome) -> tuple[int, list[Pair]]:
    """The candidate whom every optimum puts first, and its pairs with the others."""
    for first in range(size):
        pairs = [(first, other) for other in range(size) if other != first]
        if all(truth is YES for truth in outcome.always(Demands(pairs, "priority"))):
            return first, pairs
    raise UndecidedError("no candidate could be proved to be first")


def _cases(profile: Profile, features: Features, before: Outcome) -> Iterator[Case]:
    voters, size = profile.instance.voters, len(profile.names)
    if profile.instance.groups is not None and len(profile.groups[0]) < size:
        raise InputError("groups", "winner monotonicity needs all candidates in one group")
    first, pairs = _winner(size, before)
    for i, voter in enumerate(voters):
        if not isinstance(voter.weight, Fraction):
            raise UndecidedError("winner monotonicity needs weights that are plain numbers")
        rest = [replace(voter, weight=voter.weight - 1)] if voter.weight > 1 else []
        held = profile.held(voter, f"voters[{i}]")
        if set(held.values()) != {1} or voter.tie_wins:
            continue  # Counts are no ballot: a ranking would drop them.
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
                        partial(Conclusion, pairs=pairs),
                    )


AXIOM = Axiom(ties="priority", cases=_cases)
