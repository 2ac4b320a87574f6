"""Points spread evenly over the part of a cone within a ball, by hit-and-run."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from verify.kernel.regions.centres import rows_of
from verify.model.fields import rational, sequence
from verify.prove.regions import centres
from verify.prove.regions.analysis import Analysis
from verify.solvers.whitening import dyadic, whitened

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cloud:
    """The points centre + u * axes. In u the region is round, however thin it is in v."""

    centre: fmpq_mat
    axes: fmpq_mat
    samples: Any
    average: Any  # Of many more u than are kept.

    def mean(self) -> list[fmpq]:
        return (self.centre + fmpq_mat([dyadic(self.average)]) * self.axes).entries()

    def points(self) -> Any:
        return _floats(self.centre) + self.samples @ _floats(self.axes)


def _floats(matrix: fmpq_mat) -> Any:
    return np.array([float(arb(x)) for x in matrix.entries()]).reshape(-1, matrix.ncols())


def sample(region: Analysis, seed: int, chains: int, sweeps: int) -> Cloud:
    """Each chain takes ``sweeps`` steps for each dimension, after a warm-up."""
    space, shape = region.hull.space, region.shape
    witness = centres.analytic(shape, region.inside, 1)[0]
    point = [fmpq(1), *(rational(x, "") for x in sequence(witness["point"], ""))]
    walls = [*sorted(wall for wall in shape.facets if any(wall[1:])), *sorted(shape.box)]
    slacks = [
        sum((a * z for a, z in zip(wall, point, strict=True)), start=fmpq(0)) for wall in walls
    ]
    pulls, change = whitened(
        fmpq_mat([[a / s for a in w[1:]] for w, s in zip(walls, slacks, strict=True)])
    )
    rounding = np.linalg.inv(np.linalg.qr(pulls, mode="r"))
    size = len(rounding)
    outer = rows_of(space.basis.transpose(), range(1, space.width)).transpose()
    axes = (change * fmpq_mat(size, size, dyadic(rounding))).transpose() * rows_of(
        outer, range(1, space.rank)
    )
    centre = fmpq_mat([point]) * outer
    walk = _Walk(
        (pulls @ rounding)[: len(walls) - len(shape.box)], _floats(centre)[0], _floats(axes), seed
    )

    here, spread = np.zeros((chains, size)), np.eye(size)
    for _ in range(4):
        here, _ = walk.run(here, spread, 8 * size)
        covariance = np.atleast_2d(np.cov(here.T))
        spread = np.linalg.cholesky(covariance + np.diag(covariance.diagonal()) / 20).T
    return Cloud(centre, axes, *walk.run(here, spread, sweeps * size))


class _Walk:
    """The body is 1 + pulls . u >= 0, with |centre + u * axes| within a radius."""

    def __init__(self, pulls: Any, centre: Any, axes: Any, seed: int) -> None:
        self.pulls, self.centre, self.axes = pulls, centre, axes
        self.random = np.random.default_rng(seed)
        self.radius = max(np.linalg.norm(centre) * (1 + 1 / len(axes)), 0.5)

    @np.errstate(divide="ignore", invalid="ignore")
    def run(self, here: Any, spread: Any, steps: int) -> tuple[Any, Any]:
        """The chains' last points, and the average midpoint of their chords."""
        total = np.zeros(here.shape[1])
        for step in range(steps):
            if step % 100 == 99:
                _log.info("Sampling the region: step %d of %d", step + 1, steps)
            heading = self.random.standard_normal(here.shape) @ spread
            rates = heading @ self.pulls.T / np.maximum(1 + here @ self.pulls.T, 1e-300)
            v, speed = self.centre + here @ self.axes, heading @ self.axes
            a, b = (speed * speed).sum(axis=1), (v * speed).sum(axis=1)
            root = np.sqrt(np.maximum(b * b + a * (self.radius**2 - (v * v).sum(axis=1)), 0))
            low = np.fmax((-b - root) / a, -1 / abs(rates.max(axis=1, initial=0)))
            high = np.fmin((-b + root) / a, 1 / abs(rates.min(axis=1, initial=0)))
            total += (here + heading * ((low + high) / 2)[:, None]).mean(axis=0)
            here = here + heading * (low + (high - low) * self.random.random(len(low)))[:, None]
        return here, total / steps
