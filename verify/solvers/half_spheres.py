"""The minimiser for uniform data in floats, by a fixed quadrature, in three or more dimensions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb

from verify.kernel.uniform.integrals import area
from verify.kernel.uniform.spread import UniformProblem
from verify.model.symbolic import ball
from verify.solvers.floats import float_derivatives

_NODES, _MOST_STEPS = 40, 20
_NUDGE, _SETTLED = 1e-5, 1e-13
_FARTHEST = 20  # Past this length of theta, the nodes are too few.


def _gradient(problem: UniformProblem) -> Callable[[Any], Any]:
    """Each half sphere is projected onto the half disc in the plane of theta and the voter."""
    size, slope = len(problem.names), float_derivatives(problem.loss)[0]
    units = np.array([[float(ball(x)) for x in unit] for unit in problem.units])
    weights = np.array([float(ball(weight)) for weight in problem.weights])
    nodes, shares = np.polynomial.legendre.leggauss(_NODES)
    tilt, turn = (nodes + 1) * np.pi / 4, nodes * np.pi / 2
    density = shares * np.sin(tilt) * np.cos(tilt) ** (size - 3) * float(area(size - 2))
    mass = np.outer(density, shares).ravel() * np.pi**2 / 8
    x, y = (np.outer(np.sin(tilt), side(turn)).ravel() for side in (np.cos, np.sin))
    ridge = float(problem.ridge())

    def gradient(theta: Any) -> Any:
        along = units @ theta
        rest = theta - along[:, None] * units
        across = np.linalg.norm(rest, axis=1)
        forces = weights[:, None] * mass * slope(-np.outer(along, x) - np.outer(across, y))
        sideways = rest / np.maximum(across, 1e-300)[:, None]
        return ridge * theta - (forces @ x) @ units - (forces @ y) @ sideways

    return gradient


@np.errstate(all="ignore")
def rough_minimum(problem: UniformProblem) -> tuple[list[arb], list[tuple[arb, list[arb]]]] | None:
    """Theta, and the curvature along each of the Hessian's axes. None if Newton's method fails."""
    gradient, theta = _gradient(problem), np.zeros(len(problem.names))
    for _ in range(_MOST_STEPS):
        nudges = _NUDGE * np.eye(len(theta))
        hessian = np.array([gradient(theta + h) - gradient(theta - h) for h in nudges]) / _NUDGE / 2
        if not np.isfinite(hessian).all():
            break
        curvatures, axes = np.linalg.eigh(hessian)
        step = axes @ (gradient(theta) @ axes / curvatures)
        theta = theta - step
        if not (curvatures.min() > 0 and np.linalg.norm(theta) < _FARTHEST):
            break
        if np.linalg.norm(step) < _SETTLED * np.linalg.norm(theta):
            found = zip(curvatures.tolist(), axes.T.tolist(), strict=True)
            return list(map(arb, theta.tolist())), [(arb(c), list(map(arb, v))) for c, v in found]
    return None
