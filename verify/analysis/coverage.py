"""The directions and lengths of the comparisons, beside the uniform data of Theorem 5.1."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.linalg import eigvalsh

from verify.kernel.objective import Objective
from verify.model.losses import PLACKETT_LUCE
from verify.solvers.floats import Array, FloatProblem
from verify.solvers.large import LargeNewton

_CENTRES, _BLOCK = 2_000, 2_000
_CONCENTRATION = 8  # Directions about 20 degrees apart still count as neighbours.


@dataclass(frozen=True)
class Coverage:
    """How evenly the comparisons cover the directions of space.

    In floats. Uniform data has every entry of ``spectrum`` 1, and all lengths equal.

    ``spectrum`` holds the eigenvalues of the weighted mean of u u^T over the comparisons' unit
    directions u, times the dimension. ``lengths`` holds the percentiles 0 to 100.
    """

    spectrum: tuple[float, ...]
    lengths: tuple[float, ...]

    @property
    def effective_dimension(self) -> float:
        """How many directions are in use: the dimension for uniform data, and 1 on a line."""
        return sum(self.spectrum) ** 2 / sum(x * x for x in self.spectrum)


@np.errstate(all="ignore")
def unit_directions(objective: Objective) -> tuple[Array, Array, Array]:
    """Each comparison's unit vector, length and weight. A zero vector stays zero."""
    floats = FloatProblem(objective)
    rows = floats.incidence @ floats.table
    rows = np.nan_to_num(rows.toarray() if sparse.issparse(rows) else rows)
    largest = np.maximum(np.abs(rows).max(axis=1), 1e-300)
    rows /= largest[:, None]
    lengths = np.linalg.norm(rows, axis=1)
    rows /= np.maximum(lengths, 1)[:, None]
    return rows, np.nan_to_num(lengths * largest), np.nan_to_num(floats.weights)


@np.errstate(all="ignore")
def coverage(objective: Objective, large: LargeNewton | None) -> Coverage | None:
    """None where rewards are free, no comparison has a direction, or the loss is not on pairs."""
    if objective.features.names is None or not objective.pairs or objective.loss is PLACKETT_LUCE:
        return None
    if large is None:
        units, lengths, weights = unit_directions(objective)
    else:  # Its table of differences is used as it is, since a copy would be large.
        lengths, weights = np.sqrt(np.einsum("ij,ij->i", large.rows, large.rows)), large.weights
    if not (weights := weights / max(weights.max(), 1e-300) * (lengths > 0)).any():
        return None
    shares = weights / weights.sum()
    if large is None:
        moments = units.T @ (units * shares[:, None])
    else:
        moments = large.weighted_gram(np.nan_to_num(shares / lengths.astype(float) ** 2))
    spectrum = eigvalsh(moments, lower=False, overwrite_a=True)[::-1].clip(0) * len(moments)
    spread = np.percentile(lengths, range(101), weights=weights, method="inverted_cdf")
    return Coverage(tuple(spectrum.tolist()), tuple(spread.tolist()))


def inverse_lengths(objective: Objective) -> Array:
    """Factors that give every comparison the same pull at the zero reward."""
    _, lengths, weights = unit_directions(objective)
    return _same_total(1 / np.where(lengths > 0, lengths, np.median(lengths) or 1), weights)


def inverse_densities(objective: Objective) -> Array:
    """Factors that even out the weight over lines through 0. Opposite votes get the same one."""
    units, lengths, weights = unit_directions(objective)
    centres = np.random.default_rng(0).permutation(len(units))[:_CENTRES]
    densities = np.concatenate(
        [
            np.exp(_CONCENTRATION * ((block @ units[centres].T) ** 2 - 1)) @ weights[centres]
            for block in np.split(units, range(_BLOCK, len(units), _BLOCK))
        ]
    )
    return _same_total(1 / np.where(lengths > 0, densities, np.median(densities)), weights)


def _same_total(factors: Array, weights: Array) -> Array:
    """So that a ridge keeps its strength."""
    return factors * float(weights.sum() / (factors @ weights))
