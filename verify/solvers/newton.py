"""Damped Newton's method at any precision, with floats doing what they can."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import arb, ctx

from verify.kernel.features import PolynomialFeatures
from verify.kernel.objective import Objective
from verify.kernel.vectors import ball_dot
from verify.model.errors import UndecidedError
from verify.model.losses import PLACKETT_LUCE
from verify.solvers.hessian import Hessian, Solve, mids
from verify.solvers.line_search import DivergenceError, StallError, step_length

if TYPE_CHECKING:
    from verify.solvers.floats import FloatNewton

Gradient = Callable[[Sequence[arb]], list[arb]]
Advice = Callable[[list[arb], list[arb]], tuple[list[arb], bool]]
"""From a point and its gradient: a step, and whether that is the last."""

_log = logging.getLogger(__name__)
_SMALL = 20_000  # Ball operations in a Hessian below which importing SciPy costs more.
_WIDE = 50
_SPARE_BITS = 48
_FLOAT_GAIN = 2.0**-34  # About how much one step with a float Hessian shrinks the error.


def moved(theta: Sequence[arb], length: arb | float, step: Sequence[arb]) -> list[arb]:
    return [(t + length * s).mid() for t, s in zip(theta, step, strict=True)]


def descend(
    gradient_at: Gradient, advice: Advice, point: list[arb], most_steps: int, slack: int = 1
) -> list[arb]:
    """The one damped iteration in balls. With more ``slack``, the line search ends sooner."""
    gradient = step = gradient_at(point)
    trial, scale = point, arb(1)

    def slope(length: float) -> float:
        nonlocal trial, gradient
        gradient = gradient_at(trial := moved(point, length, step))
        value = ball_dot(gradient, step) / scale
        return float(value) if value.is_finite() else float("nan")

    for _ in range(most_steps):
        if not all(g.is_finite() for g in gradient):
            raise StallError("the loss cannot be evaluated near the optimum")
        step, is_last = advice(point, gradient)
        if is_last:
            return moved(point, 1, step)
        scale = slack * abs(ball_dot(gradient, step).mid())
        step_length(slope)
        point = trial
    raise DivergenceError("Newton's method did not settle, so there may be no minimiser")


class Newton:
    """Minimises the loss plus ridge/2 * |theta|^2 at the current precision."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.hessian = objective, Hessian(objective)
        self.floats: FloatNewton | None = None
        width = objective.features.width
        # Merging a pair with its reverse pays only where candidates meet many others.
        self._contested = (
            objective.loss.balanced and len(objective.pairs) > 2 * objective.features.size
        )
        self._large = (
            objective.loss is not PLACKETT_LUCE  # The solvers in floats take losses on pairs.
            and objective.pairs
            and (len(objective.pairs) + width * width // 20) * width > _SMALL
        )
        # With few candidates, balls work in their span, where floats would square the width.
        if self._large and width < _WIDE * objective.features.size:
            from verify.solvers import floats

            self.floats = floats.FloatNewton(objective, lambda: len(self.hessian.basis))

    def rough_start(self, theta: list[arb], ridge: arb) -> list[arb]:
        """Improve theta in floats. If they fail once, they are not used again."""
        if self.floats is not None:
            try:
                return self.floats.minimise(theta, ridge)
            except UndecidedError:
                self.floats = None
        return theta

    def whitened(self, theta: list[arb], bits: int) -> list[arb] | None:
        """A second chance for floats, without a ridge or a bound. None if it does not serve."""
        features = self.objective.features
        if self._large and isinstance(features, PolynomialFeatures):
            from verify.solvers.whitened_newton import WhitenedNewton

            _log.info("Whitening the features")
            with suppress(UndecidedError):
                floats = WhitenedNewton(self.hessian, features)
                return floats.refined(floats.minimise(theta, arb(0)), bits)
        return None

    def gradient(self, theta: Sequence[arb], ridge: arb) -> list[arb]:
        features = self.objective.features
        gradient: Sequence[arb]
        if self._contested:
            gradient = features.combine_balls(
                self.hessian.links.net_forces(features.rewards(theta))
            )
        else:
            gradient = self.objective.loss_gradient(theta)[0]
        return [g + ridge * t for g, t in zip(gradient, theta, strict=True)]

    def solver(self, theta: Sequence[arb], ridge: arb) -> Solve:
        if self.floats is not None:
            return self.floats.solver(theta, ridge)
        return self.hessian.solver(theta, ridge)

    def minimise(self, theta: list[arb], ridge: arb, bits: int | None = None) -> list[arb]:
        """Iterate until the margins are good to ``bits``, by default nearly all there are."""
        tolerance = arb(2) ** -(bits or ctx.prec - _SPARE_BITS)
        try:
            return self._iterate(theta, ridge, tolerance)
        except UndecidedError:
            if self.floats is None:
                raise
            self.floats = None
            return self._iterate(theta, ridge, tolerance)

    def _iterate(self, theta: list[arb], ridge: arb, tolerance: arb) -> list[arb]:
        changes, stay = [arb.pos_inf()], [arb(0)] * len(theta)

        def advice(theta: list[arb], gradient: list[arb]) -> tuple[list[arb], bool]:
            if all(abs(g.mid()) <= 4 * g.rad() for g in gradient):
                return stay, True
            _log.info("Newton step %d at %d bits", len(changes), ctx.prec)
            step = [-s for s in self.solver(theta, ridge)(mids(gradient))]
            descent = ball_dot(gradient, step)
            change = self._largest_margin(step) / self._largest_margin(moved(theta, 1, step)).min(1)
            if self.floats is not None and 1e-6 > change > changes[-1] / 100:
                raise StallError("the float Hessian is too rough")
            gain = change if self.floats is None else change.max(_FLOAT_GAIN)
            if change * gain < tolerance:
                return step, True
            if descent > 0 or not descent.is_finite():
                raise StallError("the Hessian is too ill-conditioned for this precision")
            changes.append(change)
            return (step, False) if abs(descent.mid()) > 16 * descent.rad() else (stay, True)

        return descend(lambda x: self.gradient(x, ridge), advice, theta, 150 + ctx.prec // 20)

    def _largest_margin(self, theta: Sequence[arb]) -> arb:
        if self.floats is not None:
            return self.floats.largest_margin(theta)
        rewards = mids(self.objective.features.rewards(theta))
        if self.hessian.connected:
            return (max(rewards) - min(rewards)).mid()
        return max(
            (abs(rewards[a] - rewards[b]).mid() for a, b in self.objective.pairs), default=arb(0)
        )
