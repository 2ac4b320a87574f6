"""The audit's plots, as SVG. They show numbers only, so no user's text reaches them."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator

from verify.present.figures import drawing, rendered

_GOOD, _BAD, _GUIDE = "#7a99b8", "#b3261e", "#444444"


def margin_plot(margins: Sequence[float], noun: str) -> bytes:
    """A histogram with an edge at 0, so that no bar mixes respected and violated pairs."""
    values = np.array(margins)
    step = (max(values.max(), 0) - min(values.min(), 0)) / 40 or 1
    bins, counts = np.unique(np.ceil(values / step), return_counts=True)
    with drawing(6.6, 1.9) as figure:
        axes = figure.subplots()
        for side, colour, label in (
            (bins <= 0, _BAD, "reversed or tied"),
            (bins > 0, _GOOD, "respected"),
        ):
            if side.any():
                axes.bar(
                    (bins[side] - 0.5) * step, counts[side], 0.92 * step, color=colour, label=label
                )
        axes.axvline(0, color=_GUIDE, linewidth=0.8)
        axes.set(xlabel="margin: reward of the preferred minus the other", ylabel=f"{noun}s")
        axes.set_xlim((min(bins[0], 0) - 2) * step, (max(bins[-1], 0) + 2) * step)
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        return rendered(figure, "svg")


def coverage_plot(spectrum: Sequence[float], percentiles: Sequence[float]) -> bytes:
    with drawing(6.6, 2.3) as figure:
        left, right = figure.subplots(1, 2)
        ranks = np.arange(1, len(spectrum) + 1)
        left.bar(ranks, spectrum, 0.8 if len(spectrum) < 40 else 1, color=_GOOD, label="this data")
        left.axhline(1, color=_GUIDE, linestyle="--", linewidth=1, label="uniform data")
        left.set(xlabel="principal direction", ylabel="weight (even share = 1)")
        left.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        right.plot(range(101), percentiles, color=_GOOD, linewidth=2, label="this data")
        right.axhline(
            percentiles[50], color=_GUIDE, linestyle="--", linewidth=1, label="uniform data"
        )
        right.set(xlabel="percentile of the comparisons", ylabel="length")
        right.set_ylim(0, 1.1 * percentiles[-1])
        figure.legend(
            *left.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False
        )
        return rendered(figure, "svg")
