"""Conjectures, read off an accurate minimiser, of the symmetries that force exact ties."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb

from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.ties import forces_ties
from verify.model.errors import LimitError, UndecidedError
from verify.solvers.hessian import mids

_MOST_SINGLE_PAIRS = 50


def tie_labellings(
    objective: Objective,
    theta: Sequence[arb],
    error: arb,
    pairs: Sequence[Pair],
    *,
    regularised: bool,
) -> list[list[int]]:
    """Labellings that pass Lemma 3, each of which settles some of the pairs that seem to tie."""
    rewards = mids(objective.features.rewards(theta))
    level = [(a, b) for a, b in pairs if abs(rewards[a] - rewards[b]) <= error]
    waiting, accepted = {pair for pair in level if not objective.features.alike(*pair)}, []
    for labels in _conjectures(objective, rewards, error, waiting) if waiting else ():
        with suppress(UndecidedError, LimitError):
            tied = {pair for pair, label in zip(objective.pairs, labels, strict=True) if not label}
            # A pair that nobody compares may follow from any tied comparisons.
            useful = tied & waiting or (tied and not waiting <= objective.position.keys())
            if (
                useful
                and labels not in accepted
                and forces_ties(objective, labels, regularised=regularised)
            ):
                accepted.append(labels)
                waiting -= tied
        if not waiting:
            break
    return accepted


def _conjectures(
    objective: Objective, rewards: Sequence[arb], error: arb, waiting: set[Pair]
) -> Iterator[list[int]]:
    """From the boldest to the most modest, as a coincidence can spoil a bold one."""
    arguments = [(rewards[loser] - rewards[winner]).mid() for winner, loser in objective.pairs]
    sizes = _clusters([arb(0), *map(abs, arguments)], error)[1:]
    yield [size if x > 0 else -size for size, x in zip(sizes, arguments, strict=True)]
    yield _merging(objective, _clusters(rewards, error))
    for a, b in sorted(waiting)[:_MOST_SINGLE_PAIRS]:
        if (a, b) in waiting:
            yield _merging(objective, [a if c == b else c for c in range(len(rewards))])


def _clusters(values: Sequence[arb], error: arb) -> list[int]:
    """Number the values from 0 upwards, giving near-equal ones the same number."""
    numbers, order = [0] * len(values), sorted(range(len(values)), key=lambda i: values[i])
    for before, i in pairwise(order):
        numbers[i] = numbers[before] + bool(values[i] - values[before] > error)
    return numbers


def _merging(objective: Objective, classes: Sequence[int]) -> list[int]:
    """The labels that say: candidates in one class have equal rewards."""
    numbers: dict[frozenset[int], int] = {}
    labels = []
    for winner, loser in objective.pairs:
        a, b = classes[winner], classes[loser]
        number = 0 if a == b else numbers.setdefault(frozenset((a, b)), len(numbers) + 1)
        labels.append(number if a < b else -number)
    return labels
