"""How often the error reaches epsilon on isotropic data, beside the bounds on that rate."""

from collections import Counter

import numpy as np
from flint import fmpq
from matplotlib.axes import Axes
from scipy.optimize import nnls
from scipy.spatial import ConvexHull
from scipy.stats import binomtest

from verify.studies.claims import sample_sizes
from verify.studies.experiments.charts import panels, shared_legend
from verify.studies.experiments.curves import SAMPLE_SIZE
from verify.studies.experiments.patches import unit
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_DIMENSIONS = (2, 3, 7)
_EPSILON, _DELTA = fmpq(1, 10), fmpq(1, 20)
_SIGNIFICANCE = 1e-5  # For each of about 50 rows, so that a false alarm is rare in any of them.
_BOUNDS = {  # For each estimate: the bound's name, its colour, and its value.
    "any_consistent": ("A", "C0", sample_sizes.any_consistent_failure),
    "max_margin": ("B", "C1", sample_sizes.max_margin_failure),
}
_SIZES = {
    "thesis": sample_sizes.thesis_size,
    "any_consistent": sample_sizes.any_consistent_size,
    "max_margin": sample_sizes.max_margin_size,
}


def worst_error(rows: Array) -> float:
    """The largest distance from v* = (1, 0, ...) to a unit vector of the region, up to √2.

    With v = (1, u), a row is 1 + p . u >= 0. So the region is the polar of the hull of the p, and
    its farthest corner belongs to the hull's nearest facet.
    """
    points = rows[:, 1:] / rows[:, :1]
    if points.shape[1] == 1:
        nearest = min(points.max(), -points.min())
    else:
        nearest = -ConvexHull(points).equations[:, -1].max()
    return float(2 * np.sin(np.arctan2(1, max(nearest, 0)) / 2))


def max_margin(rows: Array) -> Array:
    """The direction of the shortest w with row . w >= 1, by Lawson and Hanson's reduction."""
    system = np.vstack([np.ones(len(rows)), rows.T])
    weights, _ = nnls(system, np.eye(len(system))[0], maxiter=30 * len(rows))
    return unit(weights @ rows)


def _failures(study: Study, dimension: int, sizes: list[int]) -> Counter[tuple[str, int]]:
    failures: Counter[tuple[str, int]] = Counter()
    target = np.eye(dimension)[0]  # The law is isotropic, so any v* does as well as another.
    for random in study.repetitions(f"{dimension} dimensions"):
        rows = random.standard_normal((sizes[-1], dimension))
        rows *= np.sign(rows[:, :1])
        for k in sizes:
            if worst_error(rows[:k]) < float(_EPSILON):
                break  # The region only shrinks, and it holds every estimate.
            failures["any_consistent", k] += 1
            if np.linalg.norm(max_margin(rows[:k]) - target) >= float(_EPSILON):
                failures["max_margin", k] += 1
    return failures


def _bound(estimate: str, dimension: int, k: int) -> float:
    return min(1.0, float(_BOUNDS[estimate][2](dimension, k, _EPSILON).upper()))


def against_bound(failures: int, runs: int, bound: float) -> tuple[float, float, float, str]:
    """The rate, its 95% interval, and whether it is above the bound beyond sampling error."""
    lower, upper = binomtest(failures, runs).proportion_ci()
    is_above = binomtest(failures, runs, bound, alternative="greater").pvalue < _SIGNIFICANCE
    return failures / runs, lower, upper, "yes" if is_above else "no"


def _study_dimension(study: Study, dimension: int, axes: Axes) -> list[tuple[object, ...]]:
    named = {size(dimension, _EPSILON, _DELTA): name for name, size in _SIZES.items()}
    sizes = sorted({*named, *(min(named) * eighths // 8 for eighths in (1, 2, 3, 4, 6))})
    failures, records = _failures(study, dimension, sizes), list[tuple[object, ...]]()
    floor, grid = 0.2 / study.runs, np.linspace(sizes[0], sizes[-1], 80).astype(int).tolist()
    for estimate, (letter, colour, _) in _BOUNDS.items():
        line = [_bound(estimate, dimension, k) for k in grid]
        axes.plot(grid, line, color=colour, label=f"bound {letter}")
        for k in sizes:
            count, bound = failures[estimate, k], _bound(estimate, dimension, k)
            rate, lower, upper, verdict = against_bound(count, study.runs, bound)
            records.append(
                (dimension, k, named.get(k), estimate, count, rate, lower, upper, bound, verdict)
            )
            # The first mark is the larger, so that the second does not hide it.
            who, size = ("the region's worst point", 7) if letter == "A" else ("max-margin", 4)
            axes.vlines(k, max(lower, floor), upper, color=colour, lw=0.8)
            label = f"{who}: " + ("measured" if count else "none seen, upper limit")
            axes.plot(k, rate or upper, "o" if count else "v", color=colour, ms=size, label=label)
    thesis = sample_sizes.thesis_size(dimension, _EPSILON, _DELTA)
    axes.axvline(thesis, color="grey", ls=":", label="the thesis's sample size")
    axes.axhline(float(_DELTA), color="black", ls="--", lw=0.8, label=f"δ = {_DELTA}")
    axes.set(yscale="log", ylim=(floor, 1.5), title=f"n = {dimension}", xlabel=SAMPLE_SIZE)
    axes.set_ylabel(f"chance that the error is at least {_EPSILON}")
    return records


def _run(study: Study) -> None:
    title = f"Failure rates in {study.runs:,} runs on isotropic Gaussians, with 95% intervals"
    with study.figure("curves", title, 12, 5) as figure:
        records = [
            record
            for dimension, axes in zip(_DIMENSIONS, panels(figure, 3, 3), strict=True)
            for record in _study_dimension(study, dimension, axes)
        ]
        shared_legend(figure, 3)
    columns = "n k size_from estimate failures rate lower upper bound contradicts"
    study.table("curves", columns, records)
    promised = [record for record in records if record[2] in ("thesis", record[3])]
    study.table("summary", columns, promised, summary=True)
    contradictions = sum(record[-1] == "yes" for record in records)
    study.notes += [
        SAMPLED,
        f"A failure is an error of at least {_EPSILON}. For any_consistent it is that of the worst "
        f"point of the region, so it covers the mean. {contradictions} of {len(records)} measured "
        "rates are above their bound beyond sampling error.",
    ]


EXPERIMENT = Experiment("failure-rates", "Measured failure rates beside bounds A and B", _run)
