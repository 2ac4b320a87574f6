"""Separability: what two parts of the voters agree on holds for all of them together."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, combinations, pairwise, permutations
from math import comb

from verify.kernel.axioms import Axiom
from verify.kernel.demands import Demands
from verify.kernel.features import Features
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.kernel.values import NO, YES
from verify.kernel.variants import Case, Conclusion, with_voters
from verify.model import limits
from verify.model.instance import Instance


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


def _agreed(demands: Demands, left: Outcome, right: Outcome) -> tuple[list[Pair], list[Pair]]:
    """The demands that every optimum of both parts meets, and those for which that is not known."""
    certain, perhaps = [], []
    for pair, *truths in zip(
        demands.pairs, left.always(demands), right.always(demands), strict=True
    ):
        if truths == [YES, YES]:
            certain.append(pair)
        elif NO not in truths:
            perhaps.append(pair)
    return certain, perhaps


def _same_ranking(size: int, whole: Outcome, left: Outcome, right: Outcome) -> Conclusion:
    """All optima of both parts give one ranking if they agree on the order of each pair."""
    certain, perhaps = _agreed(Demands(list(permutations(range(size), 2)), "priority"), left, right)
    if len({frozenset(pair) for pair in (*certain, *perhaps)}) < comb(size, 2):
        return Conclusion(whole)
    if len(certain) < comb(size, 2):
        return Conclusion(whole, perhaps=[*certain, *perhaps])
    losses = Counter(loser for _, loser in certain)
    return Conclusion(whole, list(pairwise(sorted(range(size), key=losses.__getitem__))))


def _same_pairs(profile: Profile, whole: Outcome, left: Outcome, right: Outcome) -> Conclusion:
    pairs = [pair for members in profile.groups for pair in permutations(members, 2)]
    return Conclusion(whole, *_agreed(Demands(pairs), left, right))


def _cases(profile: Profile, pairs: int, conclude: Callable[..., Conclusion]) -> Iterator[Case]:
    for number, split in enumerate(splits(profile), start=1):
        limits.COMPARISONS.enforce(number * pairs, "candidates")  # Each case compares all pairs.
        yield Case(*split, conclude)


def _ranking_cases(profile: Profile, _: Features, whole: Outcome) -> Iterator[Case]:
    size = len(profile.names)
    return _cases(profile, comb(size, 2), partial(_same_ranking, size, whole))


def _pair_cases(profile: Profile, _: Features, whole: Outcome) -> Iterator[Case]:
    pairs = sum(comb(len(members), 2) for members in profile.groups)
    return _cases(profile, pairs, partial(_same_pairs, profile, whole))


RANKING = Axiom(ties="priority", cases=_ranking_cases)
PAIR = Axiom(cases=_pair_cases)
