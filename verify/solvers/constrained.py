"""The least loss among rewards that keep some margins from being negative.

This is the proximal method of multipliers. Each round is one smooth problem, with a stiffer
penalty and a weaker pull towards the last point than the round before.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress

from flint import arb, arb_mat, ctx

from verify.kernel.features import PolynomialFeatures
from verify.kernel.free import laplacian
from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.vectors import ball_dot, length
from verify.model.symbolic import ball
from verify.solvers.hessian import Hessian, approximate_solve, mids
from verify.solvers.line_search import DivergenceError
from verify.solvers.newton import descend

_log = logging.getLogger(__name__)
_GROWTH = 2**8
_MOST_STEPS = 60


class Constrained:
    """``theta`` and ``forces``, one for each demand, are the best so far."""

    def __init__(self, objective: Objective, demands: Sequence[Pair]) -> None:
        self.objective, self.demands, self._hessian = objective, demands, Hessian(objective)
        self.theta = [arb(0)] * objective.features.width
        self.forces = [arb(0)] * len(demands)
        self._wall_force = arb(0)  # That of the norm bound.
        self._scale = sum(objective.weight_balls(), arb(0)).mid() or arb(1)
        self.stiffness = arb(1)

    def improve(self) -> None:
        """One more round, at the current precision."""
        self.stiffness *= _GROWTH
        _log.info("Pricing the demands at %d bits", ctx.prec)
        with suppress(DivergenceError):  # The next round starts from the same point, but stiffer.
            theta = descend(self._gradient, self._advice, self.theta, _MOST_STEPS)
            self.forces, self._wall_force = self._forces_at(theta)
            self.theta = theta

    def _forces_at(self, theta: Sequence[arb]) -> tuple[list[arb], arb]:
        penalty, bound = self._scale * self.stiffness, self.objective.bound
        shortfalls = self.objective.features.arguments(self.demands, theta)
        forces = [y + penalty * x for y, x in zip(self.forces, shortfalls, strict=True)]
        wall = arb(0) if bound is None else self._wall_force + penalty * (length(theta) - bound)
        return [y.mid().max(0) for y in forces], wall.mid().max(0)

    def _ridge(self, theta: Sequence[arb], wall: arb) -> arb:
        return ball(self.objective.ridge) + (wall / length(theta) if wall > 0 else 0)

    def _gradient(self, theta: Sequence[arb]) -> list[arb]:
        forces, wall = self._forces_at(theta)
        pushes = self.objective.features.combine_pairs(self.demands, forces)
        ridge, pull = self._ridge(theta, wall), self._scale / self.stiffness
        parts = zip(self.objective.loss_gradient(theta)[0], pushes, theta, self.theta, strict=True)
        return [g + push + ridge * t + pull * (t - last) for g, push, t, last in parts]

    def _advice(self, theta: list[arb], gradient: list[arb]) -> tuple[list[arb], bool]:
        right = arb_mat(len(theta), 1, mids(gradient))
        step = (-approximate_solve(self._matrix(theta), right)).entries()
        gain = -ball_dot(gradient, step).mid() / self._scale
        return step, not gain * self.stiffness**3 > 1

    def _matrix(self, theta: Sequence[arb]) -> arb_mat:
        features, penalty = self.objective.features, self._scale * self.stiffness
        forces, wall = self._forces_at(theta)
        curvatures = self._hessian.links.curvatures(theta)
        for pair, force in zip(self.demands, forces, strict=True):
            if force > 0:
                curvatures[pair] = curvatures.get(pair, arb(0)) + penalty
        if isinstance(features, PolynomialFeatures):
            matrix = self._hessian.weighted_gram(features.balls().mid(), curvatures)
        else:
            matrix = laplacian(curvatures, features.size)
        diagonal = self._ridge(theta, wall) + self._scale / self.stiffness
        for i in range(features.width):
            matrix[i, i] += diagonal
        if wall > 0:
            unit = arb_mat(len(theta), 1, theta) / length(theta)
            matrix += unit * unit.transpose() * (penalty - wall / length(theta))
        return matrix.mid()
