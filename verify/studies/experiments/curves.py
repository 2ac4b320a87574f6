"""A quantity against the sample size: its mean and standard deviation over the runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from verify.studies.experiments.study import Array

SAMPLE_SIZE = "comparisons k"
REMAINING = "directions remaining (%)"
ERROR = "distance from v*"
_ROUNDING = 1e-9  # Runs that agree this far differ only by the order of their sums.


def sample_sizes(most: int) -> list[int]:
    """Round numbers that are evenly spread on a log axis.

    >>> sample_sizes(60)
    [1, 2, 3, 5, 10, 20, 30, 50, 60]
    """
    steps = (digit * 10**power for power in range(len(str(most))) for digit in (1, 2, 3, 5))
    return [*(size for size in steps if size < most), most]


@dataclass(frozen=True)
class Curve:
    sizes: Sequence[int]
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, sizes: Sequence[int], values: Array) -> "Curve":
        """``values`` has a row for each size. A run with no value, shown by NaN, is left out."""
        known = np.ma.masked_invalid(values)
        mean, deviation = known.mean(axis=1).filled(np.nan), known.std(axis=1).filled(np.nan)
        return cls(sizes, mean, np.where(deviation < _ROUNDING * mean, 0, deviation))

    def at(self, index: int) -> tuple[float, float]:
        return self.mean[index], self.deviation[index]

    def draw(self, axes: Axes, label: str, quantity: str, style: str = "-") -> None:
        """The mean as a line in a band of one standard deviation, on log axes."""
        (line,) = axes.plot(self.sizes, self.mean, style, label=label)
        # A log axis cannot show a band that reaches 0.
        lower = np.maximum(self.mean - self.deviation, self.mean / 5)
        upper = self.mean + self.deviation
        axes.fill_between(self.sizes, lower, upper, color=line.get_color(), alpha=0.12, lw=0)
        axes.set(xscale="log", xlabel=SAMPLE_SIZE, ylabel=quantity)
        if (self.mean > 0).any():
            axes.set_yscale("log")
