"""Feature selection by correlation, with the appendix's matrices and fitted histograms."""

from math import ceil

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from verify.studies.experiments.charts import panels, shared_legend, short
from verify.studies.experiments.datasets import Dataset
from verify.studies.experiments.distributions import Binomial, Gaussian, Marginal
from verify.studies.experiments.selection import MATRICES, chosen_features, correlations, ranking
from verify.studies.experiments.study import Array, Experiment, Study

_MOST_ANNOTATED = 8
_COLOURS = {"selected": "C0", "discarded": "C3", "difference": "C2"}
_HISTOGRAMS = (  # The figure, its title, the series in it, and whether the fit is Gaussian.
    ("difference", "Gaussian fits of selected minus discarded", ("difference",), True),
    ("gaussian", "Gaussian fits of each side", ("selected", "discarded"), True),
    ("binomial", "Binomial fits of each side", ("selected", "discarded"), False),
)


def _draw_matrices(study: Study, part: str, names: list[str], matrices: Array) -> None:
    count, labels = len(names), list(map(short, names))
    side = max(3.6, 0.2 * count)
    title = f"Correlations of {part} features, in the items that the human selected or discarded"
    with study.figure(f"correlations-{part}", title, 3 * side + 2.8, side + 1.9) as figure:
        grid, colours = figure.subplots(1, 3, sharey=True), colormaps["RdBu_r"]
        for axes, matrix, name in zip(grid, matrices, MATRICES, strict=True):
            image = axes.imshow(matrix, cmap=colours.with_extremes(bad="grey"), vmin=-1, vmax=1)
            axes.set_xticks(range(count), labels, rotation=60, ha="right", rotation_mode="anchor")
            axes.set_yticks(range(count), labels)
            sides = name.split(" vs ")
            axes.set(title=name, xlabel=f"{sides[-1]} item", ylabel=f"{sides[0]} item")
            for (i, j), r in np.ndenumerate(matrix if count <= _MOST_ANNOTATED else []):
                text, ink = "n/a" if np.isnan(r) else f"{r:z.2f}", "w" if abs(r) > 0.6 else "k"
                axes.text(j, i, text, ha="center", va="center", color=ink, fontsize=8)
        grey = " (grey: a constant feature)" if np.isnan(matrices).any() else ""
        figure.colorbar(image, ax=grid, shrink=0.8, label=f"Pearson correlation{grey}")


def _series(selected: Array, discarded: Array) -> dict[str, tuple[Array, Array, Binomial | None]]:
    """For one feature: each series, the edges of its bins, and its binomial fit."""
    scale = np.concatenate([selected, discarded])
    first, second = (Binomial.fitted(side, scale) for side in (selected, discarded))
    edges = first.lowest + first.step * (np.arange(first.trials + 2) - 0.5)
    gaps = first.step * (np.arange(-first.trials, first.trials + 2) - 0.5)
    return {
        "selected": (selected, edges, first),
        "discarded": (discarded, edges, second),
        "difference": (selected - discarded, gaps, None),
    }


def _draw_fit(axes: Axes, series: str, values: Array, edges: Array, fit: Marginal) -> None:
    colour, style = _COLOURS[series], "o--" if isinstance(fit, Binomial) else "-"
    axes.hist(values, edges.tolist(), density=True, color=colour, alpha=0.3, label=series)
    axes.plot(*fit.curve(), style, color=colour, ms=4, label=f"fit of {series}")


def _fits(study: Study, data: Dataset, names: list[str]) -> None:
    selected, discarded = (side.T for side in data.selected_and_discarded)
    features = {
        n: _series(*(s[data.features.index(n)] for s in (selected, discarded))) for n in names
    }
    columns = 3 if len(names) in (3, 5, 6, 9) else min(4, len(names))
    size = 3.2 * columns + 0.5, 2.5 * ceil(len(names) / columns) + 0.9
    for part, title, shown, is_gaussian in _HISTOGRAMS:
        with study.figure(part, title, *size) as figure:
            for axes, name in zip(panels(figure, len(names), columns), names, strict=True):
                for series in shown:
                    values, edges, binomial = features[name][series]
                    fit = Gaussian.fitted(values) if is_gaussian or not binomial else binomial
                    _draw_fit(axes, series, values, edges, fit)
                axes.set(xlabel=short(name), ylabel="density")
            shared_legend(figure)
    fits, bins = [], []
    for name, all_series in features.items():
        for series, (values, edges, binomial) in all_series.items():
            parameters = vars(binomial).values() if binomial else [None] * 4
            fits.append((name, series, values.mean(), values.var(), *parameters))
            counts = np.histogram(values, edges)[0]
            bins += [(name, series, *row) for row in zip(edges, edges[1:], counts, strict=False)]
    study.table("fits", "feature series mean variance trials success lowest step", fits)
    study.table("histograms", "feature series from to count", bins)


def _run(study: Study, data: Dataset) -> None:
    ranked, chosen, matrices = ranking(data), chosen_features(data), correlations(data)
    rows = [
        (name, rank, ranked[name] if rank > 1 else None, "yes" if name in chosen else "no")
        for rank, name in enumerate(ranked, start=1)
    ]
    constant = [(name, None, None, "no") for name in data.features if name not in ranked]
    study.table("ranking", "feature rank correlation used", [*rows, *constant], summary=True)
    cells = (
        (MATRICES[m], data.features[i], data.features[j], r)
        for (m, i, j), r in np.ndenumerate(matrices)
    )
    study.table("correlations", "matrix row column correlation", cells)
    columns = list(map(data.features.index, chosen))
    _draw_matrices(study, "chosen", chosen, matrices[:, columns][:, :, columns])
    _draw_matrices(study, "all", list(data.features), matrices)
    _fits(study, data, chosen)
    study.notes.append(
        "A feature's correlation is its largest with one of a better rank. These statistics are "
        "computed in floating point, and are not certified."
    )
    if data.preferred:
        study.notes.append("The features used are the thesis's; --keep uses the ranking instead.")


EXPERIMENT = Experiment(
    "features", "Feature selection and fitted histograms (Appendix A)", _run, 1, needs_data=True
)
