"""Conjectures, read off an accurate minimiser, of the symmetries that force exact ties."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb

from verify.kernel.problem import Problem
from verify.kernel.ties import forces_ties
from verify.model.errors import LimitError, UndecidedError

_MOST_SINGLE_PAIRS = 50


def tie_labellings(
    problem: Problem,
    theta: Sequence[arb],
    error: arb,
    undecided: Sequence[int],
    *,
    regularised: bool,
) -> list[list[int]]:
    """Labellings that the kernel accepts, each of which settles some undecided comparison."""
    waiting, accepted = set(undecided), []
    for labels in _conjectures(problem, theta, error, waiting):
        with suppress(UndecidedError, LimitError):
            useful = any(labels[j] == 0 for j in waiting)
            if useful and forces_ties(problem, labels, regularised=regularised):
                accepted.append(labels)
                waiting -= {j for j in waiting if labels[j] == 0}
        if not waiting:
            break
    return accepted


def _conjectures(
    problem: Problem, theta: Sequence[arb], error: arb, waiting: set[int]
) -> Iterator[list[int]]:
    """From the boldest to the most modest, as a coincidence can spoil a bold one."""
    arguments = [x.mid() for x in problem.arguments(theta)]
    sizes = _clusters([arb(0), *map(abs, arguments)], error)[1:]
    yield [size if x > 0 else -size for size, x in zip(sizes, arguments, strict=True)]
    yield _merging(problem, _clusters([r.mid() for r in problem.features.rewards(theta)], error))
    for j in sorted(waiting)[:_MOST_SINGLE_PAIRS]:
        if j in waiting:
            a, b = problem.pairs[j]
            yield _merging(problem, [a if c == b else c for c in range(problem.features.size)])


def _clusters(values: Sequence[arb], error: arb) -> list[int]:
    """Number the values from 0 upwards, giving near-equal ones the same number."""
    numbers, order = [0] * len(values), sorted(range(len(values)), key=lambda i: values[i])
    for before, i in pairwise(order):
        numbers[i] = numbers[before] + bool(values[i] - values[before] > error)
    return numbers


def _merging(problem: Problem, classes: Sequence[int]) -> list[int]:
    """The labels that say: candidates in one class have equal rewards."""
    numbers: dict[frozenset[int], int] = {}
    labels = []
    for winner, loser in problem.pairs:
        a, b = classes[winner], classes[loser]
        number = 0 if a == b else numbers.setdefault(frozenset((a, b)), len(numbers) + 1)
        labels.append(number if a < b else -number)
    return labels
