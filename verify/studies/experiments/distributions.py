"""The laws of a coordinate, their fits to data, and the six pairs of laws in the thesis."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy.stats import binom, norm

from verify.studies.experiments.study import Array

_MOST_TRIALS = 20  # With many more, the fit to a continuous feature would have no spread.


@dataclass(frozen=True)
class Gaussian:
    mean: float
    variance: float

    @classmethod
    def fitted(cls, values: Array) -> Gaussian:
        return cls(values.mean(), values.var())

    def draw(self, random: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return random.normal(self.mean, self.variance**0.5, shape)

    def curve(self) -> tuple[Array, Array]:
        """Values and their densities. There are none if the law is a single point."""
        steps, deviation = np.linspace(-3.5, 3.5, 141 if self.variance else 0), self.variance**0.5
        return self.mean + deviation * steps, norm.pdf(steps) / deviation

    def __str__(self) -> str:
        return f"N({self.mean:g}, {self.variance:g})"


@dataclass(frozen=True)
class Binomial:
    """The law of lowest + step * Bin(trials, success)."""

    trials: int
    success: float
    lowest: float = 0
    step: float = 1

    @classmethod
    def fitted(cls, values: Array, scale: Array) -> Binomial:
        """The trials are the steps between the values in ``scale``, of which two must differ."""
        levels = np.unique(scale)
        span = levels[-1] - levels[0]
        trials = round(span / max(np.diff(levels).min(), span / _MOST_TRIALS))
        success = np.clip((values.mean() - levels[0]) / span, 0, 1)
        return cls(trials, success, levels[0], span / trials)

    def draw(self, random: np.random.Generator, shape: tuple[int, ...]) -> Array:
        return self.lowest + self.step * random.binomial(self.trials, self.success, shape)

    def curve(self) -> tuple[Array, Array]:
        """Values and their probabilities, divided by the step so as to be densities."""
        counts = np.arange(self.trials + 1)
        chances = binom.pmf(counts, self.trials, self.success)
        return self.lowest + self.step * counts, chances / self.step

    def __str__(self) -> str:
        return f"Bin({self.trials}, {self.success:g})"


Marginal: TypeAlias = Gaussian | Binomial


@dataclass(frozen=True)
class Law:
    """Every coordinate of c1 has the law ``first``, and every one of c2 the law ``second``."""

    name: str
    first: Marginal
    second: Marginal

    def differences(self, random: np.random.Generator, *shape: int) -> Array:
        return self.first.draw(random, shape) - self.second.draw(random, shape)

    def __str__(self) -> str:
        if self.first == self.second:
            return f"both {self.first}"
        return f"{self.first} and {self.second}"


GAUSSIAN_LAWS = (
    Law("gaussian-same-narrow", Gaussian(1.5, 0.1), Gaussian(1.5, 0.1)),
    Law("gaussian-same-wide", Gaussian(1.5, 3), Gaussian(1.5, 3)),
    Law("gaussian-apart-narrow", Gaussian(3, 0.1), Gaussian(0, 0.1)),
    Law("gaussian-apart-wide", Gaussian(3, 3), Gaussian(0, 3)),
)
BINOMIAL_LAWS = (
    Law("binomial-same", Binomial(3, 0.5), Binomial(3, 0.5)),
    Law("binomial-apart", Binomial(3, 0.8), Binomial(3, 0.2)),
)
LAWS = GAUSSIAN_LAWS + BINOMIAL_LAWS
PAIRS_PER_RUN = 10  # For histograms: 1,000 runs make the thesis's 10,000 draws.
