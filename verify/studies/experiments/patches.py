"""The region on the circle or the sphere, in floats. Thousands of exact ones would take too long.

Seen from a point inside, each row is a point of the tangent plane, and the facets are the corners
of those points' convex hull. The region does not depend on which inner point is used.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import pi

import numpy as np
from scipy.linalg import null_space
from sympy import prime

from verify.studies.experiments.study import Array

_NOISE = 1e-12
_NEWTON_STEPS = 200
# Discrete rows line up along round directions, so they are sorted along one that is not round.
_SLANT = np.array([np.cos(1), np.sin(1)])


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return scaled


def tie_free_target(dimension: int) -> Array:
    """The direction of (1, √2, √3, √5, ...), which is orthogonal to no rational row."""
    return unit(np.sqrt([1, *(int(prime(i)) for i in range(1, dimension))]))


def tangents(target: Array) -> Array:
    """Orthonormal columns that span the plane orthogonal to the target."""
    basis: Array = null_space(target[None])
    return basis


def labelled(differences: Array, target: Array) -> Array:
    """Each winner minus its loser, at length 1. A row that the target scores as a tie is 0."""
    scores, lengths = differences @ target, np.linalg.norm(differences, axis=1)
    signs = np.sign(scores) * (abs(scores) > _NOISE * lengths)
    rows: Array = differences * (signs / np.where(signs, lengths, 1))[:, None]
    return rows


def _angles(a: Array, b: Array) -> Array:
    """Between unit vectors. Unlike the arc cosine, this is accurate near 0 and pi."""
    halves: Array = np.arctan2(((a - b) ** 2).sum(-1) ** 0.5, ((a + b) ** 2).sum(-1) ** 0.5)
    return 2 * halves


@dataclass(frozen=True, slots=True)
class Patch:
    """The inward unit normals of the facets, the share of all directions left, and their mean.

    While no row has cut anything, the mean is NaN.
    """

    normals: Array
    share: float
    mean: Array

    def holds(self, directions: Array) -> Array:
        return np.asarray((self.normals @ directions.T >= 0).all(axis=0))


def _chain(rows: list[list[float]]) -> list[list[float]]:
    """Half of Andrew's convex hull, without its last point."""
    chain: list[list[float]] = []
    for row in rows:
        x, y, z = row
        while len(chain) > 1:
            (a, b, c), (d, e, f) = chain[-2:]
            if x * (b * f - c * e) + y * (c * d - a * f) + z * (a * e - b * d) > _NOISE:
                break
            chain.pop()
        chain.append(row)
    return chain[:-1]


def _facets(rows: Array, target: Array, across: Array) -> Array:
    rows = rows[np.argsort(rows @ across / (rows @ target), kind="stable")]
    if abs(rows[0] - rows[-1]).max() < _NOISE:
        return rows[:1]
    if len(target) == 2:
        return rows[[0, -1]]
    return np.array(_chain(rows.tolist()) + _chain(rows[::-1].tolist()))


def _measured(normals: Array) -> tuple[Patch, Array | None]:
    """The patch, and its corners if it is a polygon."""
    count = len(normals)
    if count < 3:
        opening = pi - float(_angles(normals[0], normals[-1]))
        return Patch(normals, opening / (2 * pi), unit(normals.sum(axis=0))), None
    previous = np.arange(count) - 1
    corners = unit(np.cross(normals[previous], normals))
    edges = _angles(corners[previous], corners)  # Edge i lies on the facet before facet i.
    area = 2 * pi - _angles(normals[previous], normals).sum()  # Gauss and Bonnet.
    return Patch(normals, area / (4 * pi), unit(edges @ normals[previous])), corners


def patches(rows: Array, target: Array, sizes: Sequence[int]) -> Iterator[Patch]:
    """The region of the first k ``labelled`` rows in 2-D or 3-D, for each k in rising order."""
    across = tangents(target) @ _SLANT[: len(target) - 1]
    patch, corners = Patch(rows[:0], 1.0, np.full(len(target), np.nan)), None
    for start, stop in zip((0, *sizes), sizes, strict=False):
        fresh = rows[start:stop]
        cutting = fresh.any(axis=1) if corners is None else (fresh @ corners.T < 0).any(axis=1)
        if cutting.any():
            candidates = np.concatenate([patch.normals, fresh[cutting]])
            patch, corners = _measured(_facets(candidates, target, across))
        yield patch


def analytic_centres(regions: Sequence[Patch]) -> Array:
    """For each region, the direction that maximises the sum of log(slack) within the box."""
    dimension = len(regions[0].mean)
    box = np.vstack([np.eye(dimension), -np.eye(dimension)])
    walls = np.zeros((len(regions), len(box) + max(len(r.normals) for r in regions), dimension))
    offsets = np.ones(walls.shape[:2])  # Spare walls are 1 + 0 . v >= 0, which pull on nothing.
    walls[:, : len(box)] = box
    for i, region in enumerate(regions):
        facets = slice(len(box), len(box) + len(region.normals))
        walls[i, facets], offsets[i, facets] = region.normals, 0
    is_cut = np.array([len(region.normals) > 0 for region in regions])
    points = np.nan_to_num([region.mean / 2 for region in regions])[..., None]
    for _ in range(_NEWTON_STEPS):
        pulls = walls / (offsets[..., None] + walls @ points)
        gradient = pulls.sum(axis=1)[..., None]
        step = np.linalg.solve(pulls.mT @ pulls, gradient)
        decrement = np.sqrt(abs(gradient.mT @ step))
        points += step / (1 + decrement)  # This damping never leaves the region.
        if decrement.max() < 1e-7:
            break
    return unit(np.where(is_cut[:, None], points[..., 0], np.nan))
