"""Bradley-Terry on an arena, in floats. Arrays run over its matchups, or over its batches."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from verify.model.arena import Arena
from verify.model.errors import InputError

Floats: TypeAlias = NDArray[Any]

_NEWTON_STEPS = 60
_CONVERGED = 1e-9  # The step after one of this size would be lost in rounding.
_LEAST_PIVOT = 1e-12
_LARGEST = 10**100


class Design:
    """Theta has a strength for each id, and then a coefficient for each covariate."""

    def __init__(self, arena: Arena) -> None:
        self.size, self.width = len(arena.ids), len(arena.ids) + len(arena.covariates)
        numbers = [x for matchup in arena.matchups for x in matchup.differences if x]
        numbers += [batch.weight for batch in arena.batches]
        if not all(1 < abs(x) * _LARGEST < _LARGEST**2 for x in numbers):
            raise InputError("", "has a covariate or a weight beyond 1e-100 to 1e100; rescale it")
        self._columns = np.array(
            [[a, b, *range(self.size, self.width)] for a, b, _ in arena.matchups]
        )
        self._values = np.array([[1.0, -1.0, *map(float, x)] for _, _, x in arena.matchups])
        self._cells = self._columns[:, :, None] * self.width + self._columns[:, None, :]
        self._products = self._values[:, :, None] * self._values[:, None, :]
        self.matchup = np.array([batch.matchup for batch in arena.batches])
        self.score = np.array([float(batch.score) for batch in arena.batches])
        self.weight = np.array([float(batch.weight) for batch in arena.batches])
        self.counts = np.array(arena.counts)
        self.sides = self._columns[self.matchup, :2]

    def margins(self, theta: Floats) -> Floats:
        return np.asarray((self._values * theta[self._columns]).sum(axis=1))

    def totals(self, per_batch: Floats) -> Floats:
        return np.bincount(self.matchup, per_batch, len(self._columns))

    def combination(self, per_batch: Floats) -> Floats:
        terms = self.totals(per_batch)[:, None] * self._values
        return np.bincount(self._columns.ravel(), terms.ravel(), self.width)

    def gram(self, per_batch: Floats) -> Floats:
        terms = self.totals(per_batch)[:, None, None] * self._products
        flat = np.bincount(self._cells.ravel(), terms.ravel(), self.width**2)
        return flat.reshape(self.width, self.width)

    def inverse(self, per_batch: Floats, pinned: Sequence[int] = (0,)) -> Floats | None:
        """Of the Gram matrix, with zeros for the pinned entries. None unless that is definite."""
        matrix, fixed = self.gram(per_batch), list(pinned)
        matrix[fixed], matrix[:, fixed], matrix[fixed, fixed] = 0, 0, 1
        if not (np.isfinite(matrix).all() and matrix.diagonal().min() > 0):
            return None
        scale = np.outer(*[matrix.diagonal() ** -0.5] * 2)
        try:
            pivots = np.linalg.cholesky(matrix * scale).diagonal() ** 2
        except np.linalg.LinAlgError:
            return None
        if pivots.min() < _LEAST_PIVOT:
            return None
        inverse: Floats = np.linalg.inv(matrix * scale) * scale
        inverse[fixed, fixed] = 0
        return inverse

    def squares(self, inverse: Floats) -> Floats:
        """The squared length of each matchup's vector."""
        return np.asarray(np.abs((inverse.ravel()[self._cells] * self._products).sum(axis=(1, 2))))

    def derivatives(self, theta: Floats) -> tuple[Floats, Floats]:
        """The first and the second, of the loss of one vote from each batch in its margin."""
        margins = self.margins(theta)[self.matchup]
        win, lose = expit(margins), expit(-margins)
        return self.weight * (win * (1 - self.score) - lose * self.score), self.weight * win * lose

    def fit(self, counts: Floats, start: Floats, pinned: Sequence[int] = (0,)) -> Floats | None:
        """The minimiser with the pinned entries as at the start, or None if none is found."""
        theta = start
        for _ in range(_NEWTON_STEPS):
            slopes, curvatures = self.derivatives(theta)
            if (inverse := self.inverse(counts * curvatures, pinned)) is None:
                return None
            step = inverse @ self.combination(counts * slopes)
            if (move := np.abs(self.margins(step)).max()) < _CONVERGED:
                return np.asarray(theta - step)
            theta = theta - step * np.log1p(move) / move  # This much of it cannot overshoot.
        return None

    def lead_vector(self, ahead: int, behind: int) -> Floats:
        vector = np.zeros(self.width)
        vector[[ahead, behind]] = 1, -1
        return vector

    def influence(self, theta: Floats, inverse: Floats, ahead: int, behind: int) -> Floats:
        """To first order, how far the lead falls if a vote from each batch is dropped."""
        moves = self.margins(inverse[ahead] - inverse[behind])
        return np.asarray(-self.derivatives(theta)[0] * moves[self.matchup])


def largest(values: Floats, caps: Floats, most: int) -> Floats:
    """How many of each to take, up to its cap and ``most`` in all, for the greatest sum."""
    order = np.argsort(-values, kind="stable")
    taken = np.zeros_like(caps)
    reached = np.minimum(np.cumsum(caps[order] * (values[order] > 0)), most)
    taken[order] = np.diff(reached, prepend=0)
    return taken
