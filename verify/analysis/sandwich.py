"""How far a leaderboard would move with other votes. These are estimates, and not certified."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import log
from statistics import NormalDist
from typing import NamedTuple

from verify.model.arena import Arena
from verify.model.errors import UndecidedError
from verify.model.fields import FrozenDict

LEVEL = 0.95
ELO_SCALE, ELO_MEAN = 400 / log(10), 1000
_QUANTILE = NormalDist().inv_cdf((1 + LEVEL) / 2)


class Estimate(NamedTuple):
    """A value, its standard error, and its 95% interval by the normal approximation."""

    value: float
    standard_error: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Statistics:
    """By the sandwich formula, which takes the votes to be independent."""

    strengths: Mapping[str, Estimate]  # Relative to the first id.
    elo: Mapping[str, Estimate]  # Relative to the mean of all ids, which is 1000.
    coefficients: Mapping[str, Estimate]
    leads: Mapping[str, Estimate]  # Of the first in the ranking, over each other id.


def sandwich(arena: Arena, point: Sequence[float], leader: str) -> Statistics:
    import numpy as np  # Checking a certificate needs none of this.

    from verify.solvers.arena import Design, Floats

    design, theta = Design(arena), np.array(point)
    slopes, curvatures = design.derivatives(theta)
    if (bread := design.inverse(design.counts * curvatures)) is None:
        raise UndecidedError("floats are too coarse for the intervals of this table")
    covariance = bread @ design.gram(design.counts * slopes**2) @ bread

    def estimates(names: Sequence[str], forms: Floats, offset: float = 0) -> dict[str, Estimate]:
        values = (forms @ theta + offset).tolist()
        errors = np.sqrt(np.abs((forms @ covariance * forms).sum(axis=1))).tolist()
        return {
            name: Estimate(x, error, x - _QUANTILE * error, x + _QUANTILE * error)
            for name, x, error in zip(names, values, errors, strict=True)
        }

    own, rest = np.vsplit(np.eye(design.width), [design.size])
    leads = estimates(arena.ids, own[arena.ids.index(leader)] - own)
    del leads[leader]
    return Statistics(
        FrozenDict(estimates(arena.ids, own - own[0])),
        FrozenDict(estimates(arena.ids, ELO_SCALE * (own - own.mean(axis=0)), ELO_MEAN)),
        FrozenDict(estimates(arena.covariates, rest)),
        FrozenDict(leads),
    )
