"""The region and the error against the sample size, on a table and on two laws fitted to it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from matplotlib.colors import ListedColormap

from verify.formats.comparisons import Samples
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.rows import Rows
from verify.studies.experiments.charts import (
    MEAN_MARK,
    TARGET_MARK,
    Disc,
    panels,
    shared_legend,
    short,
)
from verify.studies.experiments.curves import ERROR, REMAINING, SAMPLE_SIZE, Curve, sample_sizes
from verify.studies.experiments.datasets import Dataset
from verify.studies.experiments.distributions import Binomial, Gaussian, Marginal
from verify.studies.experiments.patches import labelled, patches
from verify.studies.experiments.selection import chosen_features, target_in_words, unit_target
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

Source: TypeAlias = Callable[[np.random.Generator], Array]
_PICTURED = {5: "#b5e3ae", 20: "#41ab5d"}
_PIXELS = 500


def _drawn(fits: list[list[Marginal]], count: int, random: np.random.Generator) -> Array:
    return np.stack([a.draw(random, (count,)) - b.draw(random, (count,)) for a, b in fits], axis=1)


def _sources(data: Dataset, names: Sequence[str], differences: Array) -> dict[str, Source]:
    """One run's differences: the table's in a new order, or as many drawn from a fit."""
    sides = np.array(data.selected_and_discarded)
    columns = [sides[:, :, data.features.index(name)] for name in names]
    gaussian: list[list[Marginal]] = [[Gaussian.fitted(s) for s in both] for both in columns]
    binomial: list[list[Marginal]] = [[Binomial.fitted(s, both) for s in both] for both in columns]
    return {
        "table": lambda random: random.permutation(differences),
        "Gaussian fit": partial(_drawn, gaussian, len(differences)),
        "binomial fit": partial(_drawn, binomial, len(differences)),
    }


def sectors(vectors: Array) -> Array:
    """From 0 to 7: the eighth of the circle, anticlockwise from the first axis, or the octant."""
    if vectors.shape[1] == 3:
        return np.asarray((vectors < 0) @ [1, 2, 4])
    eighths = np.arctan2(vectors[:, 1], vectors[:, 0]) * 4 / np.pi
    return np.asarray(np.floor(eighths.round(9)) % 8, dtype=int)


def _draw_regions(study: Study, data: Dataset, sources: dict[str, Source]) -> None:
    target, part, records = unit_target(data), f"{len(data.features)}d", []
    disc, count = Disc(target, _PIXELS), len(data.pairs)
    greens = {k: colour for k, colour in _PICTURED.items() if k < count} | {count: "#00361b"}
    title = f"One run's region, for v = ({', '.join(map(short, data.features))}){disc.caption}"
    draws = {name: source(study.random(f"{part} {name}")) for name, source in sources.items()}
    shares = {
        name: 100 * np.bincount(sectors(x[x.any(axis=1)]), minlength=8) / count
        for name, x in draws.items()
    }
    darkest = 1.3 * max(map(max, shares.values()))  # Keeps the region visible on the reds.
    with study.figure(f"{part}-regions", title, 12, 4.8) as figure:
        for axes, (name, x) in zip(panels(figure, 3, 3), draws.items(), strict=True):
            records += [(name, sector, share) for sector, share in enumerate(shares[name])]
            density = shares[name][sectors(disc.directions)]
            image = disc.paint(axes, density, cmap="Reds", vmin=0, vmax=darkest)
            regions = list(patches(labelled(x, target), target, list(greens)))
            for region, (k, colour) in zip(regions, greens.items(), strict=True):
                inside = np.where(region.holds(disc.directions), 1, np.nan)
                disc.paint(axes, inside, cmap=ListedColormap([colour]))
                axes.fill([], [], color=colour, label=f"region at k = {k:,}")
            disc.mark(axes, target, TARGET_MARK | {"ms": 9})
            disc.mark(axes, regions[-1].mean, MEAN_MARK | {"ms": 3.5, "label": "last mean"})
            left = ", ".join(f"{100 * region.share:.2g}%" for region in regions)
            disc.frame(axes, f"{name}\nthe regions hold {left}")
        where = "octant" if disc.is_map else "sector"
        figure.colorbar(image, ax=figure.axes, label=f"selected - discarded in the {where} (%)")
        shared_legend(figure, 5)
    study.table(f"{part}-sectors", "source sector percent", records)


def _curves(study: Study, data: Dataset, sources: dict[str, Source]) -> list[tuple[object, ...]]:
    target, sizes, n = unit_target(data), sample_sizes(len(data.pairs)), len(data.features)
    title = f"Labels from v* in {n}-D: mean and standard deviation over {study.runs:,} runs"
    records: list[tuple[object, ...]] = []
    with study.figure(f"{n}d-curves", title, 10, 4.4) as figure:
        left, right = panels(figure, 2, 2)
        for name, source in sources.items():
            runs = [
                list(patches(labelled(source(random), target), target, sizes))
                for random in study.repetitions(f"{n}d {name}")
            ]
            remaining = Curve.of(sizes, 100 * np.array([[r.share for r in run] for run in runs]).T)
            means = np.array([[region.mean for region in run] for run in runs])
            error = Curve.of(sizes, np.linalg.norm(means - target, axis=2).T)
            remaining.draw(left, name, REMAINING)
            error.draw(right, name, f"the mean's {ERROR}")
            records += [(n, name, k, *remaining.at(i), *error.at(i)) for i, k in enumerate(sizes)]
        shared_legend(figure)
    return records


def _survival(study: Study, data: Dataset) -> dict[int, float]:
    """For each k, the percentage of orders in which some v agrees with the first k human votes."""
    voted = [i for i, pair in enumerate(data.pairs) if pair.human is not None]
    alive = dict.fromkeys(sample_sizes(len(voted)), 0)
    for random in study.repetitions(f"{len(data.features)}d human votes"):
        order = random.permutation(voted).tolist()
        for k in alive:
            rows = [data.differences[i] for i in order[:k]]
            samples = Samples(data.features, rows, [data.pairs[i].human for i in order[:k]])
            if Analysis(Rows.of(samples.system(all_strict=True))).status == "empty":
                break
            alive[k] += 1
    return {k: 100 * count / study.runs for k, count in alive.items()}


def _human_votes(study: Study, views: list[Dataset]) -> None:
    """Human votes have no v*, and so no error. What can be measured is how soon they conflict."""
    curves = {len(view.features): _survival(study, view) for view in views}
    title = f"Human votes: how long the region lasts, in {study.runs:,} orders of the table"
    with study.figure("human", title, 7, 4.2) as figure:
        axes = figure.add_subplot(xscale="log", xlabel=SAMPLE_SIZE, ylim=(-3, 103))
        for n, curve in curves.items():
            axes.plot(list(curve), list(curve.values()), "o-", ms=4, label=f"{n} features")
        axes.set_ylabel("runs whose region is not empty (%)")
        axes.legend()
    rows = [(n, k, percent) for n, curve in curves.items() for k, percent in curve.items()]
    study.table("human", "n k percent_not_empty", rows)
    for n, curve in curves.items():
        k = next((k for k, percent in curve.items() if percent < 50), None)
        fate = "agree with some v" if k is None else f"leave no v by k = {k:,} in most runs"
        study.notes.append(f"In {n}-D, the real human votes {fate}.")


def _run(study: Study, data: Dataset) -> None:
    chosen = chosen_features(data)
    views = [data.restricted(chosen[:n]) for n in sorted({2, min(3, len(chosen)), len(chosen)})]
    study.notes += [
        SAMPLED,
        "On discrete features the region stops shrinking. Its last error then depends on where v* "
        "happens to lie in it, so read percent_remaining too, or try another --target.",
    ]
    curves, final = [], []
    for view in (view for view in views if len(view.features) <= 3):
        differences = np.array([[x / scale for x in row] for row, scale in view.differences])
        differences[[pair.human == 1 for pair in view.pairs]] *= -1  # Winner first, as in the fits.
        sources = _sources(data, view.features, differences)
        _draw_regions(study, view, sources)
        curves += (records := _curves(study, view, sources))
        final += [record for record in records if record[2] == len(view.pairs)]
        study.notes.append(target_in_words(view))
        if ties := int((~labelled(differences, unit_target(view)).any(axis=1)).sum()):
            study.notes.append(f"It scores {ties:,} of the table's pairs alike; they cut nothing.")
    columns = "n source k percent_remaining percent_remaining_sd error error_sd"
    study.table("curves", columns, curves)
    study.table("summary", columns, final, summary=True)
    _human_votes(study, views)


EXPERIMENT = Experiment(
    "convergence", "A table and its fits (Figures 5.6 to 5.11)", _run, 100, needs_data=True
)
