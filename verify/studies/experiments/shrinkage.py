"""How the region shrinks under each of the six laws, with its mean and its analytic centre."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from verify.studies.experiments.charts import MEAN_MARK, TARGET_MARK, Disc, shared_legend
from verify.studies.experiments.curves import ERROR, REMAINING, Curve, sample_sizes
from verify.studies.experiments.distributions import LAWS, Law
from verify.studies.experiments.patches import (
    analytic_centres,
    labelled,
    patches,
    tie_free_target,
    unit,
)
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_SIZES = sample_sizes(1000)
_PICTURED = (2, 5, 10, 30)
_SUMMARISED = (10, 100, 1000)
_PIXELS = 140
_CENTRE_MARKS: dict[str, dict[str, Any]] = {
    "mean": MEAN_MARK,
    "analytic": {"marker": "D", "ms": 3.5, "color": "limegreen", "label": "analytic centre"},
}


@dataclass(frozen=True)
class _Averages:
    """Over the runs of one law. ``coverage`` is how often each direction of the disc is left."""

    remaining: Curve
    errors: dict[str, Curve]
    centres: dict[str, Array]
    coverage: dict[int, Array]


def _averages(study: Study, law: Law, disc: Disc) -> _Averages:
    target, runs = disc.target, []
    for random in study.repetitions(law.name):
        rows = labelled(law.differences(random, _SIZES[-1], len(target)), target)
        runs.append(list(patches(rows, target, _SIZES)))
    by_size = dict(zip(_SIZES, zip(*runs, strict=True), strict=True))
    estimates = {
        "mean": np.array([[region.mean for region in regions] for regions in by_size.values()]),
        "analytic": np.array([analytic_centres(regions) for regions in by_size.values()]),
    }
    return _Averages(
        Curve.of(_SIZES, 100 * np.array([[region.share for region in run] for run in runs]).T),
        {key: Curve.of(_SIZES, np.linalg.norm(v - target, axis=2)) for key, v in estimates.items()},
        {
            key: unit(np.ma.masked_invalid(v).mean(axis=1).filled(np.nan))
            for key, v in estimates.items()
        },
        {
            k: np.divide(sum(region.holds(disc.directions) for region in by_size[k]), study.runs)
            for k in _PICTURED
        },
    )


def _draw_regions(study: Study, results: dict[Law, _Averages], disc: Disc) -> None:
    title = f"The average region and its average centres over {study.runs:,} runs{disc.caption}"
    with study.figure("regions", title, 14, 9.6) as figure:
        grid = figure.subplots(len(_PICTURED), len(LAWS), sharex=True, sharey=True)
        for column, (law, result) in zip(grid.T, results.items(), strict=True):
            for axes, k in zip(column, _PICTURED, strict=True):
                image = disc.paint(axes, 100 * result.coverage[k], cmap="Blues", vmin=0, vmax=100)
                disc.mark(axes, disc.target, TARGET_MARK)
                for key, style in _CENTRE_MARKS.items():
                    disc.mark(axes, result.centres[key][_SIZES.index(k)], style)
                disc.frame(axes, f"{law}\n" * (k == _PICTURED[0]) + f"k = {k}")
                axes.label_outer()
        figure.colorbar(image, ax=grid, shrink=0.5, label="runs that keep the direction (%)")
        shared_legend(figure)


def _draw_curves(study: Study, results: dict[Law, _Averages], dimension: int) -> None:
    title = f"Shrinkage in {dimension}-D: mean and standard deviation over {study.runs:,} runs"
    with study.figure("curves", title, 12, 4.6) as figure:
        size, mean, analytic = figure.subplots(1, 3)
        for i, (law, result) in enumerate(results.items()):
            style = "--" if i % 2 else "-"  # The first two laws give the same directions.
            result.remaining.draw(size, str(law), REMAINING, style)
            result.errors["mean"].draw(mean, str(law), f"the mean's {ERROR}", style)
            result.errors["analytic"].draw(
                analytic, str(law), f"the analytic centre's {ERROR}", style
            )
        analytic.sharey(mean)
        shared_legend(figure, 3)


def _run(dimension: int, study: Study) -> None:
    disc = Disc(tie_free_target(dimension), _PIXELS)
    results = {law: _averages(study, law, disc) for law in LAWS}
    _draw_regions(study, results, disc)
    _draw_curves(study, results, dimension)
    curves, centres, summary = [], [], []
    for law, result in results.items():
        measures = result.remaining, *result.errors.values()
        for i, k in enumerate(_SIZES):
            curves.append((law.name, k, *(x for curve in measures for x in curve.at(i))))
            centres += [(law.name, k, key, *average[i]) for key, average in result.centres.items()]
            if k in _SUMMARISED:
                summary.append((law.name, k, *(curve.mean[i] for curve in measures)))
    names = ("percent_remaining", "error_of_mean", "error_of_analytic")
    study.table("curves", "law k " + " ".join(f"{name} {name}_sd" for name in names), curves)
    coordinates = " ".join(f"v{i + 1}" for i in range(dimension))
    study.table("centres", f"law k centre {coordinates}", centres)
    study.table("summary", "law k " + " ".join(names), summary, summary=True)
    study.notes += [
        SAMPLED,
        f"In {dimension}-D, v* = ({', '.join(f'{x:.4f}' for x in disc.target)}), which scores no "
        "two different items alike. A pair with c1 = c2 counts towards k and cuts nothing.",
    ]


IN_THE_PLANE = Experiment("shrinkage-2d", "The region in 2-D (Figure 5.3)", partial(_run, 2))
IN_SPACE = Experiment("shrinkage-3d", "The region in 3-D (Figure 5.4)", partial(_run, 3))
