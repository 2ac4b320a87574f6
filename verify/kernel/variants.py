"""What an axiom that relates several profiles is made of."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass

from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.model.instance import Instance, Voter


@dataclass(frozen=True)
class Conclusion:
    """The ``pairs`` that an outcome must respect, and others of which that is not known."""

    outcome: Outcome
    pairs: Sequence[Pair] = ()
    perhaps: Sequence[Pair] = ()
    level: frozenset[Pair] = frozenset()  # These pairs may tie, whatever the axiom's tie rule.


@dataclass(frozen=True)
class Case:
    """Other profiles, and what the axiom concludes from their outcomes."""

    words: str
    others: Sequence[Instance]
    conclude: Callable[..., Conclusion]


def with_voters(profile: Profile, voters: Sequence[Voter]) -> Instance:
    """The voters are the instance's own or the kernel's, so they are not validated again."""
    changed = copy(profile.instance)
    vars(changed)["voters"] = tuple(voters)
    return changed
