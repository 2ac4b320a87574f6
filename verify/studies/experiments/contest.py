"""The exact learner and the judges' majority, scored on the same held-out pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

import numpy as np

from verify.analysis.estimators import estimate
from verify.analysis.evaluation import Evaluation, evaluation
from verify.analysis.prediction import label_of
from verify.formats.comparisons import Samples
from verify.kernel.regions.linear import inner
from verify.model.errors import InputError
from verify.model.system import Integers, scaled
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows
from verify.solvers.halfspaces import popular_direction
from verify.studies.experiments.datasets import Dataset

_TEST_ONE_IN = 5


@dataclass(frozen=True)
class Contest:
    """``scores`` are each method's for the test pairs: positive where it prefers the first side."""

    direction: Integers
    trained_on: int
    dropped: int
    labels: Sequence[int]
    scores: dict[str, list[Fraction]]
    evaluations: dict[str, Evaluation]


def splits_by_group(data: Dataset) -> bool:
    return len({pair.group for pair in data.pairs}) >= _TEST_ONE_IN


def held_out(data: Dataset, random: np.random.Generator) -> list[bool]:
    """Whether each pair is for testing. Groups stay whole, as their pairs share items."""
    units = [p.group for p in data.pairs] if splits_by_group(data) else range(len(data.pairs))
    distinct = list(dict.fromkeys(units))
    tested = {
        distinct[i] for i in random.permutation(len(distinct))[: len(distinct) // _TEST_ONE_IN]
    }
    return [unit in tested for unit in units]


def labels_from(target: Sequence[Fraction], data: Dataset) -> list[int]:
    direction = scaled(target)[0]
    return [label_of(inner(x, direction), 0) for x, _ in data.differences]


def _region(samples: Samples) -> Analysis:
    return Analysis(Rows.of(samples.system(all_strict=False)))


def _learned(samples: Samples, seed: int) -> tuple[Integers, int]:
    """The region's mean, and how many rows had to go for there to be a region.

    Only the local search of ``learn --tolerate`` chooses them. The rest of it runs against a
    clock, and so would not give the same answer twice.
    """
    region, dropped = _region(samples), 0
    if region.status == "empty":
        rows, random = region.rows.floats, np.random.default_rng(seed)
        guess = popular_direction(rows, np.ones(len(rows)), random, deadline=inf)
        point = scaled(list(map(Fraction, guess)))[0]
        fitting = [inner(row, point) > 0 for row, _ in region.rows.system.rows]
        labels = [x if fits else None for x, fits in zip(samples.labels, fitting, strict=True)]
        region = _region(Samples(samples.features, samples.differences, labels))
        dropped = fitting.count(False)
    return estimate(region, "mean", seed), dropped


def contest(
    data: Dataset, labels: Sequence[int | None], tested: Sequence[bool], seed: int
) -> Contest:
    known = {i: label for i, label in enumerate(labels) if label is not None}
    training = {i: label for i, label in known.items() if not tested[i]}
    test = {i: label for i, label in known.items() if tested[i]}
    if not training or not test:
        reason = f"no labelled pair is left for {'testing' if training else 'training'}"
        raise InputError("the option data", f"{reason}; use more rows or another --seed")
    samples = Samples(data.features, [data.differences[i] for i in training], [*training.values()])
    direction, dropped = _learned(samples, seed)
    methods = {"learner": (direction, [data.differences[i] for i in test])}
    if data.judges:  # The constant keeps a drawn vote from passing for a pair with c1 = c2.
        methods["majority"] = (1, 0), [((data.pairs[i].lead, 1), 1) for i in test]
    truth = list(test.values())
    return Contest(
        direction,
        len(training),
        dropped,
        truth,
        {name: [Fraction(inner(x, v), q) for x, q in rows] for name, (v, rows) in methods.items()},
        {name: evaluation(v, rows, truth, tie_label=0) for name, (v, rows) in methods.items()},
    )


def roc_curve(scores: Sequence[Fraction], labels: Sequence[int]) -> list[tuple[float, float]]:
    """The false and true positive rates as the threshold rises. Empty if a class is absent.

    >>> roc_curve([-2, 0, 0, 3], [1, 1, 0, 0])
    [(0.0, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 1.0)]
    """
    totals, seen, points = (labels.count(0), labels.count(1)), [0, 0], {}
    for score, label in sorted(zip(scores, labels, strict=True)) if all(totals) else ():
        seen[label] += 1
        points[score] = seen[0] / totals[0], seen[1] / totals[1]
    return [(0.0, 0.0), *points.values()] if points else []
