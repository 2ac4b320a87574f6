"""Histograms of the angle of x = c1 - c2, which is uniform only for an isotropic law."""

import numpy as np
from scipy.stats import kstest

from verify.studies.experiments.charts import shared_legend
from verify.studies.experiments.distributions import BINOMIAL_LAWS, GAUSSIAN_LAWS, PAIRS_PER_RUN
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_BINS = 35  # Odd, so that the angles of a discrete law do not fall between two bins.
_CASES = (  # The name, the law, and the factor on the first coordinate.
    ("isotropic", GAUSSIAN_LAWS[1], 1),
    ("unequal-variances", GAUSSIAN_LAWS[1], 3),
    ("unequal-means", GAUSSIAN_LAWS[3], 1),
    ("binomial", BINOMIAL_LAWS[0], 1),
)


def _readings(x: Array, y: Array) -> list[tuple[str, float, Array]]:
    """Each reading of the angle, its largest value, and its values where it is defined."""
    return [
        ("arctan(X/Y)", np.pi / 2, np.arctan(x[y != 0] / y[y != 0])),
        ("atan2(X, Y)", np.pi, np.arctan2(x, y)[(x != 0) | (y != 0)]),
    ]


def _run(study: Study) -> None:
    draws, bins, gaps = study.runs * PAIRS_PER_RUN, [], []
    title = f"The angle of (X, Y) = c1 - c2 in {draws:,} draws"
    with study.figure("histograms", title, 12, 6) as figure:
        grid = figure.subplots(2, len(_CASES))
        for column, (name, law, factor) in zip(grid.T, _CASES, strict=True):
            x, y = law.differences(study.random(name), 2, draws)
            column[0].set_title(f"{name}\n{law}" + f", X times {factor}" * (factor != 1))
            for axes, (reading, most, angles) in zip(column, _readings(factor * x, y), strict=True):
                counts, edges = np.histogram(angles, _BINS, (-most, most))
                axes.stairs(counts, edges, fill=True, label="drawn")
                axes.axhline(len(angles) / _BINS, color="black", ls="--", label="uniform law")
                axes.set(xlabel=f"{reading} in radians", ylabel="draws")
                bins += [(name, reading, *b) for b in zip(edges, edges[1:], counts, strict=False)]
                gap = kstest(angles, "uniform", (-most, 2 * most)).statistic
                gaps.append((name, reading, len(angles), gap))
        shared_legend(figure)
    study.table("histograms", "case angle from to count", bins)
    study.table("summary", "case angle defined_draws kolmogorov_distance", gaps, summary=True)
    study.notes += [
        SAMPLED,
        "The thesis gives no parameters for these histograms. Each distance is from the uniform "
        "law on the angle's own range, which for arctan is only half of the circle.",
    ]


EXPERIMENT = Experiment("angles", "Histograms of the cuts' angles (Figure 5.5)", _run)
