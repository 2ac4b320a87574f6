"""Smaller instances that no single step leads to, found by breeding within a small grid."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from verify.hunting import families
from verify.hunting.hunt import SUSPECT, batch_size
from verify.hunting.screen import Batch, can_screen, margins
from verify.model.instance import Instance
from verify.solvers.threads import one_thread

_GRIDS = (2, 3, 4, 5, 6, 8, 12, 20, 50, 200)
_GENERATIONS = 6
_MOST_CANDIDATES, _MOST_VOTERS, _MOST_WEIGHT = 30, 4, 5


def reshaped(instance: Instance, axiom: str, seed: int, deadline: float) -> Iterator[Instance]:
    """Likely violations with one candidate fewer, then less weight, then a smaller grid."""
    size, voters = len(instance.candidates), instance.voters
    simple = instance.groups is None and instance.features and all(v.direction for v in voters)
    if not simple or instance.strengths or not can_screen(instance.rule, axiom):
        return
    if size > _MOST_CANDIDATES or len(voters) > _MOST_VOTERS:
        return
    points = np.array(list(instance.candidates.values()), dtype=object)
    whole, reach = all(x.denominator == 1 for x in points.flat), abs(points).max()
    points = ((points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)).astype(float)
    weight = sum(v.weight for v in voters if not isinstance(v.weight, str))
    plans = [(size - 1, _MOST_WEIGHT, grid) for grid in (_GRIDS[4], _GRIDS[-1]) if size > 2]
    for total in range(1, _MOST_WEIGHT + 1):
        plans += [
            (size, total, grid)
            for grid in _GRIDS
            if total < weight or (total == weight and (grid < reach or not whole))
        ]
    random = np.random.default_rng(seed)
    for count, total, grid in plans:
        if time.monotonic() > deadline:
            return
        with one_thread():
            batch = _bred(instance, axiom, points, (count, total, grid), random)
        for k in range(min(3, len(batch.points))):
            found = batch.instance(k, instance.rule)
            named = dict(zip(instance.candidates, found.candidates.values(), strict=False))
            yield replace(instance, candidates=named, voters=found.voters)


def _bred(
    instance: Instance,
    axiom: str,
    shape: Any,
    plan: tuple[int, int, int],
    random: np.random.Generator,
) -> Batch:
    """Half start from the instance's own shape, and half at random. The smallest come first."""
    (size, total, grid), dimension = plan, shape.shape[1]
    count = 2 * batch_size(size, dimension, instance.rule)
    voters = min(total, max(2, len(instance.voters)))
    splits = np.array([w for w in product(range(1, total + 1), repeat=voters) if sum(w) == total])
    points = random.integers(0, grid + 1, (count, size, dimension))
    near = points[::2, 0] + random.integers(-1, 2, (count // 2, dimension))
    points[::2, 1] = np.clip(near, 0, grid)
    own = shape[random.permuted(np.tile(np.arange(len(shape)), (count // 2, 1)), axis=1)[:, :size]]
    points[: count // 2] = np.floor(own * grid + random.random(own.shape))
    directions = families.opposed_voters(points, voters, 2 * grid, random)
    batch = Batch(points, np.ones(count, dtype=int), directions, random.choice(splits, count))
    scores = margins(batch, instance.rule, axiom)
    for _ in range(_GENERATIONS):
        if scores.min() < SUSPECT or scores.min() == np.inf:
            break
        best = np.argsort(scores, kind="stable")[: count // 8]
        children = families.nudged(batch.take(np.resize(best, count)), random)
        np.clip(children.points, 0, grid, out=children.points)
        batch = batch.take(best).joined(children)
        scores = np.concatenate([scores[best], margins(children, instance.rule, axiom)])
    batch = batch.take(scores < SUSPECT)
    return batch.take(np.argsort(batch.points.sum(axis=(1, 2)), kind="stable"))
