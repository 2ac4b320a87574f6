"""Smaller instances that no single step leads to, found by breeding within a small grid."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from verify.hunting import families
from verify.hunting.hunt import SUSPECT, batch_size
from verify.hunting.screen import Batch, can_screen, margins
from verify.model.basis import names_in
from verify.model.instance import Instance
from verify.solvers.threads import one_thread

_GRIDS = (2, 3, 4, 5, 6, 8, 12, 20, 50, 200)
_GENERATIONS, _TRIES = 6, 3
_MOST_CANDIDATES, _MOST_VOTERS, _MOST_WEIGHT = 30, 4, 5


def whole_weight(instance: Instance) -> int:
    """The voters' weight, once it is scaled so that each has a whole number."""
    weights = [v.weight for v in instance.voters if isinstance(v.weight, Fraction)]
    return int(sum(weights) * lcm(*(w.denominator for w in weights)))


class _Plan(NamedTuple):
    size: int
    weight: int
    grid: int


def _plans(instance: Instance) -> Iterator[tuple[_Plan, int]]:
    """One candidate fewer, then a smaller grid, then less weight, and how often to try each."""
    size, weight = len(instance.candidates), whole_weight(instance)
    coordinates = [Fraction(x) for point in instance.candidates.values() for x in point]
    whole, reach = all(x.denominator == 1 for x in coordinates), max(map(abs, coordinates))
    if size > 2:
        yield from ((_Plan(size - 1, _MOST_WEIGHT, grid), 2) for grid in (_GRIDS[4], _GRIDS[-1]))
    if weight <= _MOST_WEIGHT:
        grids = (grid for grid in _GRIDS if grid < reach or not whole)
        yield from ((_Plan(size, weight, grid), _TRIES) for grid in grids)
    for lighter in reversed(range(1, min(weight, _MOST_WEIGHT + 1))):
        yield from ((_Plan(size, lighter, grid), 1) for grid in _GRIDS)


def used_parameters(instance: Instance) -> set[str]:
    """Those in the rule's formulas."""
    formulas = " ".join([instance.rule.loss, *(instance.rule.basis or ())])
    return instance.parameters.keys() & names_in(formulas)


def _is_portable(instance: Instance) -> bool:
    """Whether the rule means the same on a bred instance, which has no names of its own."""
    plain = tuple(f"x{i + 1}" for i in range(len(instance.features)))
    return not used_parameters(instance) and (not instance.rule.basis or instance.features == plain)


class Breeder:
    """It remembers what it has tried, since most plans ask for what does not exist."""

    def __init__(self, axiom: str, seed: int, goes_on: Callable[[], bool]) -> None:
        self._axiom, self._goes_on = axiom, goes_on
        self._random, self._tried = np.random.default_rng(seed), Counter[_Plan]()

    def _serves(self, instance: Instance) -> bool:
        return (
            len(instance.groups or ()) < 2
            and not instance.strengths
            and len(instance.features) > 0
            and len(instance.candidates) <= _MOST_CANDIDATES
            and len(instance.voters) <= _MOST_VOTERS
            and all(voter.direction for voter in instance.voters)
            and can_screen(instance.rule, self._axiom)
            and _is_portable(instance)
        )

    def reshaped(self, instance: Instance) -> Iterator[dict[str, object]]:
        """The candidates and voters of likely violations that are smaller."""
        if not self._serves(instance):
            return
        points = np.array(list(instance.candidates.values()), dtype=object)
        shape = ((points - points.min(axis=0)) / (np.ptp(points, axis=0).max() or 1)).astype(float)
        for plan, tries in _plans(instance):
            while self._tried[plan] < tries and self._goes_on():
                self._tried[plan] += 1
                with one_thread():
                    batch = _bred(instance, self._axiom, shape, plan, self._random)
                for k in range(min(3, len(batch.points))):
                    found = batch.instance(k, instance.rule)
                    named = dict(zip(instance.candidates, found.candidates.values(), strict=False))
                    yield {"candidates": named, "voters": found.voters, "groups": None}


def _bred(
    instance: Instance,
    axiom: str,
    shape: Any,
    plan: _Plan,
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
