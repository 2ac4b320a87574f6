"""Newton's method on a large array of floats. It forms a Hessian only where that is cheaper."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

import numpy as np
from scipy.linalg import LinAlgError, blas, cho_factor, cho_solve, get_lapack_funcs

from verify.formats.sidecars import to_numpy
from verify.kernel.lane.objective import FloatObjective
from verify.kernel.lane.products import blocks
from verify.model.errors import UndecidedError
from verify.model.losses import BRADLEY_TERRY
from verify.model.npy import Array as Stored
from verify.model.symbolic import ball
from verify.solvers.floats import Array, float_derivatives
from verify.solvers.line_search import StallError, step_length

_log = logging.getLogger(__name__)
_BLOCK = 2**17  # Entries, which stay in the processor's cache between two products.
_NARROW = 100  # With more features, the Hessian's products run in single precision.
_FEATURES_PER_PRODUCT = 15  # A Hessian costs about one product for each so many features.
_ROWS_PER_FEATURE = 1_000  # With many more, a sample gives the start.
_MOST_STEPS = 40
_COUPLINGS_AT_ONCE = 100
_NEAR = 0.3  # Where no margin moves by more, a whole step is safe.
_ROUGH = 0.01  # Until no margin moves by more, single precision serves the gradient.
_STALE = 0.02  # Once a margin has moved by more, a Hessian is formed again.


def float_rewards(array: Stored, theta: Array) -> Any:
    """A block at a time, so that single precision is never copied whole."""
    table = to_numpy(array)
    return np.concatenate([table[j] @ theta for j in blocks(len(table), _BLOCK // len(theta) + 1)])


class SeparatedError(UndecidedError):
    """The loss has no minimiser, as far as floats can tell."""


class LargeNewton:
    """``every`` takes only each so many comparisons, with their weights raised to match."""

    def __init__(self, objective: FloatObjective, every: int = 1) -> None:
        comparisons, self._table = objective.comparisons, objective.table.entries
        self.objective, self.ridge = objective, float(ball(objective.ridge))
        self._winners, self._losers = comparisons.winners[::every], comparisons.losers[::every]
        self.weights = comparisons.counts[::every] * (every / comparisons.denominator)
        self.loss = objective.loss
        self.slope, self.curvature = float_derivatives(self.loss)
        self.width = self._table.shape[1]
        self._blocks = list(blocks(len(self.weights), max(_BLOCK // self.width, 16)))
        self.is_wide = self.width > _NARROW
        self.rows = np.empty((len(self.weights), self.width), "f4" if self.is_wide else "f8")
        for j in self._blocks:
            self._differences(j, self.rows[j])
        self.arguments = np.zeros(len(self.weights))
        self._factor: Any = None
        self._samples = len(self.weights) > 4 * _ROWS_PER_FEATURE * self.width
        self._drift = 0.0  # How far a margin has moved since the Hessian was formed.

    def _differences(self, j: slice, out: Any) -> Any:
        losers, winners = (self._table.take(ends[j], 0) for ends in (self._losers, self._winners))
        return np.subtract(losers, winners, out=out, dtype=np.result_type(out, self._table))

    def _gradient(self, theta: Array, *, accurate: bool) -> Array:
        """It also renews ``arguments``."""
        afresh = accurate and self.is_wide
        point = theta if afresh else theta.astype(self.rows.dtype)
        total, room = self.ridge * theta, np.empty(self.rows[self._blocks[0]].shape)
        for j in self._blocks:
            rows = self._differences(j, room[: len(self.rows[j])]) if afresh else self.rows[j]
            self.arguments[j] = rows @ point
            total += (self.weights[j] * self.slope(self.arguments[j])).astype(rows.dtype) @ rows
        return total

    def _curvatures_at(self, positions: Any) -> Any:
        return self.weights[positions] * self.curvature(self.arguments[positions])

    def _hessian_times(self, curvatures: Any, vector: Array) -> Array:
        point, total = vector.astype(self.rows.dtype), self.ridge * vector
        for j in self._blocks:
            total += (curvatures[j] * (self.rows[j] @ point)) @ self.rows[j]
        return total

    def weighted_gram(self, weights: Any) -> Any:
        """The upper triangle of the sum of weight * a_j a_j^T."""
        syrk, roots = blas.get_blas_funcs("syrk", [self.rows]), np.sqrt(weights)
        gram = np.zeros((self.width, self.width), self.rows.dtype, order="F")
        for j in blocks(len(roots), max(_BLOCK // self.width, 512)):
            scaled = self.rows[j] * roots[j, None].astype(self.rows.dtype)
            gram = syrk(1.0, scaled.T, 1.0, gram, overwrite_c=True)
        return gram

    def _factorise(self, curvatures: Any) -> None:
        hessian, self._drift = self.weighted_gram(curvatures), 0.0
        rounding = 8 * np.finfo(hessian.dtype).eps * np.sqrt(self.width)
        hessian[np.diag_indices(self.width)] = hessian.diagonal() * (1 + rounding) + self.ridge
        try:
            self._factor = cho_factor(hessian, overwrite_a=True)
        except (LinAlgError, ValueError):
            raise StallError("the Hessian is singular in floating point") from None

    def _preconditioned(self, vector: Array) -> Array:
        if self._factor is None:
            return vector
        return np.asarray(
            cho_solve(self._factor, vector.astype(self.rows.dtype), check_finite=False), float
        )

    def solve(self, gradient: Array, gain: float) -> Array:
        """The inverse Hessian times the gradient, with a residual smaller by about ``gain``."""
        if not (size := np.linalg.norm(gradient)):
            return gradient
        unit = gradient / size
        if not self.is_wide:
            if self._factor is None or self._drift > _STALE:
                self._factorise(self._curvatures_at(slice(None)))
            return size * self._preconditioned(unit)
        curvatures = (self._curvatures_at(slice(None))).astype(self.rows.dtype)
        solution, is_good = self._conjugate_gradients(curvatures, unit, gain)
        if not is_good:
            self._factorise(curvatures)
            solution, _ = self._conjugate_gradients(curvatures, unit, gain)
        return size * solution

    def _conjugate_gradients(
        self, curvatures: Any, target: Array, gain: float
    ) -> tuple[Array, bool]:
        solution, residual, direction = np.zeros(self.width), target, np.zeros(self.width)
        energy: Any = 1.0
        for _ in range(self.width // _FEATURES_PER_PRODUCT):
            advice = self._preconditioned(residual)
            energy, before = residual @ advice, energy
            direction = advice + energy / before * direction
            image = self._hessian_times(curvatures, direction)
            length = energy / (direction @ image)
            solution, residual = solution + length * direction, residual - length * image
            if np.linalg.norm(residual) < gain:
                return solution, True
        return solution, False

    def minimise(self, tolerance: float) -> tuple[Array, float]:
        """A point with about so short a gradient, or the best that floats give, and that length."""
        theta, count = np.zeros(self.width), len(self.weights)
        if self._samples:
            with suppress(UndecidedError):
                sample = LargeNewton(self.objective, count // (_ROWS_PER_FEATURE * self.width))
                theta = sample.minimise(np.inf)[0]
                self._factor = sample._factor
        first, size, is_accurate = None, np.inf, False
        for step_number in range(_MOST_STEPS):
            _log.info("Newton step %d in floats", step_number + 1)
            gradient = self._gradient(theta, accurate=is_accurate)
            size, before = float(np.linalg.norm(gradient)), size
            if not np.isfinite(size):
                break
            if self._is_separated():
                raise SeparatedError("one direction raises every margin")
            first = first or size
            if not size or (is_accurate and (size <= tolerance or size > before / 2)):
                return theta, size
            gain = min(max(np.sqrt(size / first), tolerance / size / 4, 1e-5), 0.3)
            step = -self.solve(gradient, gain)
            change = self.rows @ step.astype(self.rows.dtype)
            self._drift += (farthest := float(np.abs(change).max()))
            theta = theta + step * (1 if farthest < _NEAR else self._length(theta, step, change))
            is_accurate = farthest < (_ROUGH if self.is_wide else _NEAR)
        raise StallError("Newton's method did not settle in floating point")

    def _is_separated(self) -> bool:
        falls = not self.ridge and self.loss.increasing
        return falls and bool((self.arguments[self.weights > 0] < 0).all())

    def restricted(self, weights: Array) -> "LargeNewton":
        """The Bradley-Terry loss on the same rows, with other weights and no ridge."""
        other = copy(self)
        other.weights, other.ridge, other._factor = weights, 0.0, None
        other.loss, other._samples = BRADLEY_TERRY, False
        other.slope, other.curvature = float_derivatives(other.loss)
        other.arguments = np.zeros(len(weights))
        return other

    def basis(self) -> tuple[Any, Array]:
        """Comparisons that are well curved and far from dependent, with their curvatures."""
        count = (self.width // 10 if self.is_wide else 9 * self.width) + self.width + 100
        weighted = np.flatnonzero(self.weights)
        drawn = np.random.default_rng(0).choice(
            weighted, min(2 * count, len(weighted)), replace=False
        )
        sample = drawn[np.argsort(-self._curvatures_at(drawn))[:count]]
        if len(sample) < self.width:
            raise StallError("the comparisons leave some coefficients open")
        scaled = self.rows[sample] * self._curvatures_at(sample)[:, None].astype(self.rows.dtype)
        swaps = get_lapack_funcs("getrf", [scaled])(scaled, overwrite_a=True)[1]
        for place, other in enumerate(swaps):
            sample[[place, other]] = sample[[other, place]]
        return sample[: self.width], self._curvatures_at(sample[: self.width])

    def couplings(self, positions: Sequence[int]) -> Iterator[Array]:
        """For each p at these positions, a_p . H^-1 a_j for every j."""
        self._factorise(self._curvatures_at(slice(None)))
        for j in blocks(len(positions), _COUPLINGS_AT_ONCE):
            yield from (
                self._preconditioned(self.rows[positions[j]].T).T.astype(self.rows.dtype)
                @ self.rows.T
            )

    def _length(self, theta: Array, step: Array, change: Array) -> float:
        weighted = self.weights * change

        def slope(t: float) -> Any:
            losses = weighted @ self.slope(self.arguments + t * change)
            return losses + self.ridge * (theta + t * step) @ step

        scale = abs(slope(0))
        return step_length(lambda t: float(slope(t) / scale))
