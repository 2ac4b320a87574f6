"""cvxpy's proposals for problems with a norm bound, and for the hinge with a ridge."""

import logging
import warnings
from dataclasses import dataclass
from typing import Any

import cvxpy as cp
import numpy as np

from verify.kernel.objective import Objective
from verify.solvers.floats import FloatProblem, to_floats

_log = logging.getLogger(__name__)
# Any other loss is replaced by its tangent at 0, which still points the right way.
_LOSSES: dict[str, Any] = {
    "bradley-terry": cp.logistic,
    "exponential": cp.exp,
    "squared": lambda x: cp.square(1 + x),
}


@dataclass(frozen=True)
class Guess:
    """An approximate minimiser. The last two fields are filled for the hinge only."""

    theta: list[float]
    multiplier: float
    gaps: list[float]  # 1 + a_j . theta
    slopes: list[float]


def guess_minimiser(objective: Objective) -> Guess | None:
    """What Clarabel finds, or None if it fails."""
    _log.info("Asking cvxpy for a starting point")
    data, theta = FloatProblem(objective), cp.Variable(objective.features.width)
    ridge, bound = to_floats([objective.ridge, objective.bound or objective.ridge])
    rows = data.incidence @ data.table
    if not np.isfinite([abs(rows).max(), data.weights.sum(), ridge, bound]).all():
        return None
    x, above = rows @ theta, cp.Variable(len(objective.pairs), nonneg=True)
    kinks = [above >= 1 + x] if objective.loss.name == "hinge" else []
    losses = above if kinks else _LOSSES.get(objective.loss.name, lambda x: x)(x)
    ball = [] if objective.bound is None else [cp.norm(theta) <= bound]
    value = data.weights @ losses + ridge / 2 * cp.sum_squares(theta)
    try:
        with warnings.catch_warnings(action="ignore"):
            cp.Problem(cp.Minimize(value), kinks + ball).solve(solver=cp.CLARABEL)
    except cp.SolverError:
        return None
    if theta.value is None or not np.isfinite(theta.value).all():
        return None
    with np.errstate(all="ignore"):
        return Guess(
            theta.value.tolist(),
            float(np.nan_to_num(ball[0].dual_value / bound)) if ball else 0.0,
            (1 + x.value).tolist() if kinks else [],
            np.nan_to_num(kinks[0].dual_value / data.weights).tolist() if kinks else [],
        )
