"""Which pair to ask about next, and when the region is small enough to stop."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
from flint import arb, ctx, fmpq

from verify.analysis.prediction import implied
from verify.analysis.sampling import sample
from verify.formats.comparisons import difference
from verify.kernel.regions.linear import inner, negated
from verify.model.errors import LimitError
from verify.model.rationals import to_fmpq
from verify.model.system import Integers
from verify.prove.regions.analysis import Analysis
from verify.solvers.nearest import unit_rows

_MOST_PAIRS = 20_000
_SHORTLIST = 20

Pair = tuple[int, int]


def best_pair(
    region: Analysis, points: Sequence[Sequence[Fraction]], skipped: Collection[Pair], seed: int
) -> Pair | None:
    """The pair that splits a sample of the region most evenly, among those that split it at all."""
    for batch in _by_balance(region, points, seed):
        pairs = [pair for pair in batch if pair not in skipped]
        rows = [difference(points[a], points[b])[0] for a, b in pairs]
        weak = [False] * len(rows)
        sides = implied(region, rows, weak), implied(region, list(map(negated, rows)), weak)
        for pair, first_wins, second_wins in zip(pairs, *sides, strict=True):
            if not (first_wins or second_wins):
                return pair
    return None


def _by_balance(
    region: Analysis, points: Sequence[Sequence[Fraction]], seed: int
) -> Iterator[list[Pair]]:
    count, random = len(points), np.random.default_rng(seed)
    shifted = [[x - base for x, base in zip(point, points[0], strict=True)] for point in points]
    largest = max(abs(x) for point in shifted for x in point) or 1
    floats = np.array([[float(x / largest) for x in point] for point in shifted])
    scores = floats @ sample(region, seed, chains=512, sweeps=5).points().T
    if count * (count - 1) // 2 <= _MOST_PAIRS:
        pairs = np.array(list(combinations(range(count), 2)))
    else:  # Candidates with close scores are the ones that the region may disagree on.
        order, starts = (
            np.argsort(scores.mean(axis=1)),
            random.integers(count - 1, size=_MOST_PAIRS),
        )
        ends = np.minimum(starts + random.geometric(0.05, _MOST_PAIRS), count - 1)
        pairs = np.unique(np.sort(np.column_stack([order[starts], order[ends]])), axis=0)
    shares = (
        np.array([np.count_nonzero(scores[a] > scores[b]) for a, b in pairs.tolist()])
        / scores.shape[1]
    )
    ranked = np.argsort(abs(shares - 0.5), kind="stable")
    split = [(a, b) for a, b in pairs[ranked[(shares[ranked] % 1) > 0]].tolist()]
    yield from (split[k : k + _SHORTLIST] for k in range(0, len(split), _SHORTLIST))
    # If the region agrees on all neighbours in one of its rankings, it agrees on every pair.
    (inside,) = region.hull.space.lift([region.inside])
    exact = sorted(
        range(count), key=lambda i: sum(x * v for x, v in zip(points[i], inside[1:], strict=True))
    )
    yield [(min(pair), max(pair)) for pair in pairwise(exact)]


def is_within(region: Analysis, direction: Integers, epsilon: Fraction) -> bool:
    """Whether every unit vector of the region is proved to be within epsilon of the direction's."""
    with suppress(LimitError), ctx.workprec(256):
        if region.outline.cone is None and _has_far_sample(region, direction, float(epsilon)):
            return False  # Listing the rays would be slow, and in vain.
        cone = region.open_cone
        rays = [ray[1:] for ray in region.hull.space.lift(list(cone.rays.values())) if any(ray[1:])]
        least = arb(1 - to_fmpq(epsilon) ** 2 / fmpq(2)) * arb(inner(direction, direction)).sqrt()
        return not cone.lines and all(
            inner(r, direction) > least * arb(inner(r, r)).sqrt() for r in rays
        )
    return False


def _has_far_sample(region: Analysis, direction: Integers, epsilon: float) -> bool:
    points = sample(region, 0, chains=256, sweeps=2).points()
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    return bool(
        np.linalg.norm(units - unit_rows([direction], len(direction)), axis=1).max() > epsilon
    )
