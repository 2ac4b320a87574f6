"""One step towards the least reweighting: a linear program, for cvxpy."""

import warnings
from typing import Any

import cvxpy as cp
import numpy as np

from verify.model.errors import UndecidedError
from verify.solvers.floats import Array

_SHORTFALL_PRICE = 1e4
_SPARSITY = 1e-3


def least_change(rows: Array, needed: Array, current: Array, reach: float, seconds: float) -> Array:
    """Log factors u near ``current``, with rows @ (u - current) >= needed and max |u| least."""
    logs, shortfall = cp.Variable(len(current)), cp.Variable(len(needed), nonneg=True)
    cost: Any = cp.norm_inf(logs) + _SPARSITY * cp.norm1(logs) / len(current)
    program = cp.Problem(
        cp.Minimize(cost + _SHORTFALL_PRICE * cp.sum(shortfall)),
        [rows @ logs + shortfall >= needed + rows @ current, cp.abs(logs - current) <= reach],
    )
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            program.solve(solver=cp.HIGHS, time_limit=max(seconds, 1.0))
    except (cp.SolverError, ValueError):  # The second is for a status that cvxpy cannot unpack.
        pass
    if program.status != cp.OPTIMAL:
        raise UndecidedError("the linear program for the weights was not solved")
    return np.array(logs.value)
