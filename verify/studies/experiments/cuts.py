"""Where the cuts fall in 2-D: one run for each Gaussian law, and a heat map for each binomial."""

from collections import Counter
from math import gcd

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.patches import Wedge

from verify.studies.experiments.charts import TARGET_MARK, Disc, panels, shared_legend
from verify.studies.experiments.distributions import BINOMIAL_LAWS, GAUSSIAN_LAWS
from verify.studies.experiments.patches import labelled, patches, unit
from verify.studies.experiments.study import SAMPLED, Array, Experiment, Study

_TARGET = unit(np.ones(2))
_CUTS = 20
_BLUES = LinearSegmentedColormap.from_list("cuts", ["#d5e6f5", "#4a98c9", "#041c45"])


def _diameters(rows: Array) -> list[Array]:
    """The two ends of each line x . v = 0."""
    return [np.array([end, -end]) for end in unit(rows[:, ::-1] * [-1, 1])]


def _single_runs(study: Study) -> None:
    disc, records = Disc(_TARGET, 2), []
    with study.figure("gaussian", f"One run of {_CUTS} cuts for each law", 8, 8) as figure:
        for axes, law in zip(panels(figure, 4, 2), GAUSSIAN_LAWS, strict=True):
            differences = law.differences(study.random(law.name), _CUTS, 2)
            rows = labelled(differences, _TARGET)
            regions = list(patches(rows, _TARGET, range(1, _CUTS + 1)))
            records += [
                (law.name, k, *x, int(x @ _TARGET < 0), 100 * region.share)
                for k, (x, region) in enumerate(zip(differences, regions, strict=True), start=1)
            ]
            middle, half = np.degrees(np.arctan2(*regions[-1].mean[::-1])), 180 * regions[-1].share
            axes.add_patch(
                Wedge((0, 0), 1, middle - half, middle + half, color="gold", label="region V")
            )
            axes.add_collection(LineCollection(_diameters(rows), lw=0.7, label="cut x·v = 0"))
            disc.mark(axes, _TARGET, TARGET_MARK)
            disc.frame(axes, str(law))
        shared_legend(figure)
    study.table("gaussian", "law k x1 x2 label percent_remaining", records)


def _line_of(x1: int, x2: int) -> tuple[int, int]:
    """One name for all the differences that cut along the same line."""
    divisor = gcd(x1, x2) * (1 if (x1, x2) > (0, 0) else -1)
    return x1 // divisor, x2 // divisor


def _heat_maps(study: Study) -> None:
    disc, records, totals = Disc(_TARGET, 2), [], []
    draws = study.runs * _CUTS
    title = f"How often each cut occurs in {study.runs:,} runs of {_CUTS} pairs"
    with study.figure("binomial", title, 9, 4.4) as figure:
        scale = LogNorm(min(0.1, 100 / draws), 100)
        for axes, law in zip(panels(figure, 2, 2), BINOMIAL_LAWS, strict=True):
            differences = law.differences(study.random(law.name), draws, 2).tolist()
            counts = Counter(_line_of(*x) for x in differences if any(x))
            percent = {line: 100 * count / draws for line, count in counts.most_common()}
            records += [(law.name, *line, counts[line], percent[line]) for line in percent]
            totals.append((law.name, draws, draws - counts.total(), len(counts)))
            lines = LineCollection(_diameters(np.array(list(percent))), cmap=_BLUES, norm=scale)
            lines.set(array=list(percent.values()), linewidth=2.5)
            axes.add_collection(lines)
            disc.frame(axes, str(law))
        figure.colorbar(lines, ax=figure.axes, label="pairs that cut along the line (%)")
    study.table("binomial", "law x1 x2 count percent", records)
    study.table("summary", "law pairs equal_pairs distinct_cuts", totals, summary=True)


def _run(study: Study) -> None:
    _single_runs(study)
    _heat_maps(study)
    study.notes.append(SAMPLED)


EXPERIMENT = Experiment("cuts", "Cut plots and heat maps (Figures 5.1 and 5.2)", _run)
