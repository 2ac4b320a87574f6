"""Separability: what two parts of the voters agree on holds for all of them together."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, pairwise, permutations
from math import comb
from typing import Any

from verify.kernel.axiom import Axiom
from verify.kernel.features import Features
from verify.kernel.outcome import Case, Outcome, Value, is_met, minus, splits
from verify.kernel.profile import Pair, Profile
from verify.model import limits


def _same_ranking(whole: Outcome, left: Outcome, right: Outcome) -> dict[Pair, Value] | None:
    pairs = combinations(range(len(whole.rewards)), 2)
    if any({left.above(*pair), right.above(*pair)} == {True, False} for pair in pairs):
        return {}
    ranking = left.ranking()
    if ranking is None or ranking != right.ranking():
        return None
    return {pair: whole.margin(*pair) for pair in pairwise(ranking)}


def _same_pairs(profile: Profile, whole: Outcome, *parts: Outcome) -> dict[Pair, Value]:
    margins = {}
    for pair in (pair for members in profile.groups for pair in permutations(members, 2)):
        agreed = {is_met(part.margin(*pair), tie_allowed=False) for part in parts}
        if agreed == {True}:
            margins[pair] = whole.margin(*pair)
        elif False not in agreed and not is_met(whole.margin(*pair), tie_allowed=False):
            margins[pair] = minus(None, None)  # It may be demanded, and it may fail.
    return margins


def _cases(profile: Profile, pairs: int, margins: partial[Any]) -> Iterator[Case]:
    for number, split in enumerate(splits(profile), start=1):
        limits.COMPARISONS.enforce(number * pairs, "candidates")  # Each case compares all pairs.
        yield Case(*split, margins)


def _ranking_cases(profile: Profile, _: Features, whole: Outcome) -> Iterator[Case]:
    return _cases(profile, comb(len(profile.names), 2), partial(_same_ranking, whole))


def _pair_cases(profile: Profile, _: Features, whole: Outcome) -> Iterator[Case]:
    pairs = sum(comb(len(members), 2) for members in profile.groups)
    return _cases(profile, pairs, partial(_same_pairs, profile, whole))


RANKING = Axiom(
    "separability-ranking",
    "Separability of rankings",
    "agreed pair",
    "no two parts of the voters get the same ranking",
    ties="priority",
    cases=_ranking_cases,
)
PAIR = Axiom(
    "separability-pair",
    "Separability of pairs",
    "agreed pair",
    "no two parts of the voters get outcomes that agree on a pair",
    cases=_pair_cases,
)
