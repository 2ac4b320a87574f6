"""Proposals for the kernel's lane for floats: a point in floats, refined only as far as needed."""

from collections.abc import Sequence
from functools import cached_property
from math import log2

import numpy as np
from flint import arb, ctx

from verify.kernel.enclosure import Curvature, StrongConvexity
from verify.kernel.lane.comparisons import Comparisons
from verify.kernel.lane.features import SPARE_BITS
from verify.kernel.lane.objective import FloatObjective
from verify.kernel.witness import Proof
from verify.model.arrays import Points
from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import ZERO, ball
from verify.prove.proposal import Proofs, decimal, proof
from verify.solvers.floats import to_floats
from verify.solvers.large import LargeNewton, SeparatedError

_MOST_CELLS = 100_000_000  # In the table of differences, unless the input is as large.
_REFINEMENTS = 4
_CANCELLED = 1e-7
_NARROWER = 50  # The box must be so much narrower than the digits asked, for the claim's padding.


class LargeFit:
    """The best point so far, which serves the next question too."""

    def __init__(self, instance: Instance, points: Points) -> None:
        self.objective = FloatObjective(points.array, Comparisons(instance))
        self._theta: list[arb] = []
        self._gradient = np.inf  # About its length.
        self._basis: list[int] = []
        self._spread = 0.0  # The box's radius, for a gradient of length 1.
        self.last: Proof | None = None

    @cached_property
    def newton(self) -> LargeNewton:
        features = self.objective.features
        if len(self.objective.pairs) * features.width > max(
            _MOST_CELLS, features.size * features.width
        ):
            raise UndecidedError("there are too many comparisons for a table of differences")
        return LargeNewton(self.objective)

    @np.errstate(all="ignore")
    def _prepare(self, radius: float) -> None:
        newton = self.newton
        self._spread = 4 / newton.ridge if newton.ridge else 100.0
        theta, self._gradient = newton.minimise(radius / self._spread)
        self._theta = list(map(arb, theta.tolist()))
        if not newton.ridge:
            self._choose_basis()

    def _choose_basis(self) -> None:
        chosen, curvatures = self.newton.basis()
        try:
            reach = np.linalg.norm(np.linalg.inv(self.newton.rows[chosen]), axis=1)
        except np.linalg.LinAlgError:
            raise UndecidedError("the comparisons leave some coefficients open") from None
        self._basis = chosen.tolist()
        self._spread = float(2 * reach.max() * np.linalg.norm(reach) / curvatures.min())

    def _bits(self, radius: float) -> int:
        """Enough that the lane's own errors add little to the gradient."""
        largest, theta = self.objective.table.largest, np.abs(to_floats(self._theta))
        slopes = 32 * max(1, len(theta) * (largest * theta).max())
        noise = self.newton.weights.sum() * np.linalg.norm(largest) * slopes * self._spread
        if not 0 < noise < radius * 2.0**150:
            raise UndecidedError("the problem is too ill-conditioned for floats")
        return SPARE_BITS + max(int(log2(noise / radius)) + 3, 56)

    @np.errstate(all="ignore")
    def _refine(self, tolerance: float) -> None:
        """One Newton step on the kernel's own gradient."""
        ridge, theta = ball(self.objective.ridge), self._theta
        exact = self.objective.loss_gradient(theta)[0]
        gradient = to_floats([g + ridge * t for g, t in zip(exact, theta, strict=True)])
        size = float(np.linalg.norm(gradient))
        gain = min(max(tolerance / size / 4, 1e-5), 0.01) if size else 0
        step = self.newton.solve(gradient, gain).tolist()
        self._theta = [(t - s).mid() for t, s in zip(theta, step, strict=True)]
        self._gradient = size * (gain if self.newton.is_wide else 1e-4)

    def proofs(self, question: Question, *, lists_rewards: bool) -> Proofs:
        if question.coefficients is not None:
            yield proof("given/1", SPARE_BITS + 32 + 4 * question.digits)
            yield proof("given/1", 4 * question.digits + 128)
            return
        radius = 10.0**-question.digits / _NARROWER
        if question.axiom is not None or lists_rewards:
            radius /= max(1, self.objective.table.largest.sum() / (1 if lists_rewards else 3))
        if not self._theta:
            self._prepare(radius)
        if self.last is not None:
            yield self.last
        for _ in range(_REFINEMENTS):
            with ctx.workprec(bits := self._bits(radius)):
                if self._gradient * self._spread > radius:
                    self._refine(radius / self._spread)
                if self._gradient * self._spread > radius:
                    continue
                theta = [decimal(t, bits * 3 // 10) for t in self._theta]
            if self._basis:
                self.last = proof("curvature/1", bits, Curvature(theta, self._basis, []))
            else:
                self.last = proof("strong-convexity/1", bits, StrongConvexity(theta, ZERO, []))
            yield self.last
            self._gradient, radius = np.inf, radius / 1000  # It was refused.

    @np.errstate(all="ignore")
    def conflict(self, positions: Sequence[int]) -> Proof | None:
        """That the comparisons at these positions conflict. None if floats find that they do not.

        At the least Bradley-Terry loss on them alone, the slopes are multipliers that cancel.
        """
        weights = np.zeros(len(self.objective.pairs))
        weights[positions] = 1
        newton = self.newton.restricted(weights)
        try:
            newton.minimise(_CANCELLED)
        except SeparatedError:
            return None
        slopes = np.maximum(newton.slope(newton.arguments[positions]), 1e-15).tolist()
        rows = [
            (*self.objective.pairs[j], f"{y:.12g}") for j, y in zip(positions, slopes, strict=True)
        ]
        place = {j: k for k, j in enumerate(positions)}
        solved = [place[j] for j in newton.basis()[0].tolist()]
        return "attainment/1", {"conflicts": [rows], "solved": solved}
