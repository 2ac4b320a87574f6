"""Monotonicity: one more win of a over b lowers no lead of a, and raises no lead of b."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations

from verify.kernel.axioms import Axiom
from verify.kernel.features import Features
from verify.kernel.outcome import Minimisers, Outcome
from verify.kernel.profile import Pair, Profile
from verify.kernel.values import Value, as_ball, minus
from verify.kernel.variants import Case, Conclusion, with_voters
from verify.model.errors import quoted
from verify.model.instance import Voter


class _Change(Outcome):
    """Its margins are those after the extra win, less those before."""

    def __init__(self, before: Outcome, after: Outcome) -> None:
        super().__init__()
        self._before, self._after = before, after

    def margins(self, pairs: Sequence[Pair]) -> list[Value | None]:
        both = zip(self._after.margins(pairs), self._before.margins(pairs), strict=True)
        return [None if new is None or old is None else minus(new, old) for new, old in both]


def _has_one_minimiser(outcome: Minimisers) -> bool:
    """Where the gradient is not 0, minimisers lie on the sphere, and they form a convex set."""
    gradient, _ = outcome.objective.loss_gradient(list(map(as_ball, outcome.theta)))
    return any(not g.contains(0) for g in gradient)


def _gains(size: int, pairs: list[Pair], before: Outcome, after: Outcome) -> Conclusion:
    """The axiom speaks of unique outcomes only."""
    change, pairs = _Change(before, after), list(dict.fromkeys(pairs))
    if any(x is None for x in change.margins([(c, 0) for c in range(size)])):
        return Conclusion(change)
    doubtful = [x for x in (before, after) if isinstance(x, Minimisers) and x.may_be_several]
    if all(map(_has_one_minimiser, doubtful)):
        return Conclusion(change, pairs)
    return Conclusion(change, perhaps=pairs)


def _cases(profile: Profile, _: Features, before: Outcome) -> Iterator[Case]:
    for members in profile.groups:
        for a, b in permutations(members, 2):
            winner, loser = profile.names[a], profile.names[b]
            extra = Voter(ranking=((winner,), (loser,)))
            pairs = [(a, x) for x in members if x != a] + [(x, b) for x in members if x != b]
            yield Case(
                f"one more win of {quoted(winner)} over {quoted(loser)}",
                [with_voters(profile, [*profile.instance.voters, extra])],
                partial(_gains, len(profile.names), pairs, before),
            )


AXIOM = Axiom(ties="pass", cases=_cases)
