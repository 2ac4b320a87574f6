"""Random instances of the kinds that tend to violate an axiom, and small changes to them."""

from typing import Any

import numpy as np

from verify.hunting.screen import Batch


def _across(step: Any, other: Any) -> Any:
    """The part of ``other`` at right angles to ``step``, scaled to the least integers."""
    along = (step * other).sum(axis=2, keepdims=True)
    across = other * (step * step).sum(axis=2, keepdims=True) - step * along
    return across // np.maximum(np.gcd.reduce(across, axis=2, keepdims=True), 1)


def opposed_voters(points: Any, count: int, tilt: int, random: np.random.Generator) -> Any:
    """Voters who all prefer the second candidate to the first, and disagree on most else."""
    step = (points[:, 1] - points[:, 0])[:, None, :]
    step = step // np.maximum(np.gcd.reduce(step, axis=2, keepdims=True), 1)
    across = _across(step, random.integers(-3, 4, step.shape))
    sizes = np.rint(tilt ** random.random((len(points), count, 1))).astype(int)
    return step + across * sizes * np.resize([1, -1], count)[:, None]


def varied(
    count: int, size: int, dimension: int, voters: int, random: np.random.Generator
) -> Batch:
    """A mixture: small grids, near-copies, and near-copies on a parabola.

    On a parabola, polynomials have few degrees of freedom, so few candidates pin them down.
    """
    reach = random.choice([4, 8, 30, 300, 3000], (count, 1, 1)) * max(1, size // 4)
    points = random.integers(0, reach + 1, (count, size, dimension))
    copied = random.random(count) < 0.8
    points[copied, 1] = points[copied, 0] + random.integers(-2, 3, (copied.sum(), dimension))
    if dimension > 1:
        curved = (random.random(count) < 0.3) & (reach[:, 0, 0] < 3000)
        along = points[curved, :, 0] - reach[curved, 0] // 2
        along[:, 1] = along[:, 0] + 1
        points[curved] = 0
        points[curved, :, 0], points[curved, :, 1] = along * reach[curved, 0], along * along
    directions = opposed_voters(points, voters, 300, random)
    plain = random.random(count) < 0.2
    directions[plain] = random.integers(-5, 6, (plain.sum(), voters, dimension))
    return Batch(
        points, np.ones(count, dtype=int), directions, random.integers(1, 5, (count, voters))
    )


def scattered(
    count: int, size: int, dimension: int, voters: int, random: np.random.Generator
) -> Batch:
    """Points on a small grid, and voters who lean the same way by varying amounts."""
    points = random.integers(
        0, random.choice([4, 9, 30], (count, 1, 1)) * max(1, size // 4), (count, size, dimension)
    )
    lean = random.integers(-9, 10, (count, 1, dimension)) * random.integers(0, 3, (count, 1, 1))
    directions = lean + random.integers(-19, 20, (count, voters, dimension))
    weights = random.integers(1, random.choice([2, 4, 30], (count, 1)), (count, voters))
    return Batch(points, np.ones(count, dtype=int), directions, weights)


def strict(batch: Batch) -> Any:
    """The positions of the instances in which no voter ties, so that all candidates differ."""
    scores = np.sort(batch.directions.astype(float) @ batch.points.transpose(0, 2, 1))
    return np.flatnonzero((np.diff(scores) > 0).all(axis=(1, 2)))


def with_ties(batch: Batch, random: np.random.Generator) -> Batch:
    """About a third of the voters are turned, so that they tie the first two candidates."""
    step = (batch.points[:, 1] - batch.points[:, 0])[:, None, :]
    level = _across(step, random.integers(-3, 4, batch.directions.shape))
    turned = random.random((*batch.weights.shape, 1)) < 1 / 3
    return Batch(batch.points, batch.unit, np.where(turned, level, batch.directions), batch.weights)


def rescaled(batch: Batch, random: np.random.Generator) -> Batch:
    """The same shapes at sizes near 1, where a ridge or a norm bound matters."""
    largest = np.maximum(abs(batch.points).max(axis=(1, 2)), 1)
    unit = 10 ** np.maximum(np.log10(largest).astype(int) + random.integers(-1, 2, len(largest)), 0)
    return Batch(batch.points, unit, batch.directions, batch.weights)


def nudged(batch: Batch, random: np.random.Generator) -> Batch:
    """Each instance with a few of its coordinates and directions moved a little."""

    def moved(array: Any) -> Any:
        steps = random.integers(-1, 2, array.shape) * (random.random(array.shape) < 0.4)
        sizes = abs(array).max(axis=(1, 2), keepdims=True) ** random.random((len(array), 1, 1)) / 3
        return array + steps * np.ceil(sizes).astype(int)

    return Batch(moved(batch.points), batch.unit, moved(batch.directions), batch.weights)
