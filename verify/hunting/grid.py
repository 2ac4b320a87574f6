"""Every instance on a grid, with one of each class of equivalent ones decided by the kernel.

A voter has weight 1 and any direction, ties included if the rule takes them.
docs/search.md argues the equivalences.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, islice, permutations, product
from math import gcd
from typing import Any

from flint import fmpq_mat

from verify.hunting.hunt import Target, first_violation
from verify.hunting.screen import MAJORITY, PARETO, direction_instance, takes_ties, unpenalised
from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import inner, negated
from verify.model.instance import Instance, Rule
from verify.model.system import Integers, primitive

Shape = tuple[Integers, ...]
Profile = tuple[Integers, ...]  # A direction for each voter.
_PROFILES_PER_TASK = 400
# These read only the counts of the pairs, and which pairs most or all of the voters hold.
_PAIRWISE_AXIOMS = (*PARETO, *MAJORITY, "po-counts", "dominance")
_PAIRWISE_RULES = ("loss", "majority-loss", "leximax-copeland", "lcpo", "kemeny", "pareto-kemeny")


def _signature(shape: Shape, rule: Rule) -> Hashable:
    """Equal for two lists of points if a map that the rule cannot see takes one to the other."""
    if unpenalised(rule) or rule.degree == "free":  # Any affine map.
        columns = [[1] * len(shape), *map(list, zip(*shape, strict=True))]
        return str(fmpq_mat(columns).rref()[0].entries())
    if rule.degree == 1:  # Any rigid motion.
        return tuple(
            sum((x - y) ** 2 for x, y in zip(a, b, strict=True)) for a, b in combinations(shape, 2)
        )
    return tuple(sorted(zip(*shape, strict=True)))  # Any order of the axes.


def new_shapes(target: Target, grid: int, seen: set[Hashable]) -> Iterator[Shape | None]:
    """One set of points for each class that first fits this grid. None is a sign of life."""
    points = sorted(product(range(grid + 1), repeat=target.dimension), key=lambda p: (sum(p), p))
    for count, shape in enumerate(combinations(points, target.candidates)):
        if max(map(max, shape)) == grid and _signature(shape, target.rule) not in seen:
            orders = {_signature(order, target.rule): order for order in permutations(shape)}
            seen.update(orders)
            yield from orders.values() if target.heeds_order else [shape]
        elif count % 1000 == 0:
            yield None


@lru_cache(maxsize=256)
def directions(shape: Shape) -> list[Integers]:
    """One direction for each weak order that any direction gives. Zero ties all candidates."""
    dimension = len(shape[0])
    cones = [Cone(dimension)]  # Each stands for its relative interior.
    for a, b in combinations(shape, 2):
        normal = tuple(x - y for x, y in zip(a, b, strict=True))
        cones = [part for cone in cones for part in _parts(cone, normal)]
    inside = (
        [sum(ray[k] for ray in cone.rays.values()) for k in range(dimension)] for cone in cones
    )
    return sorted(map(primitive, inside))


def _parts(cone: Cone, normal: Integers) -> list[Cone]:
    """The cone's parts above, on and below a hyperplane, if that passes through its interior."""
    if not {-1, 1} <= {cone.sign(inner(normal, g)) for g in cone.generators()}:
        return [cone]
    above, below = cone.copy(), cone.copy()
    above.cut(normal)
    below.cut(negated(normal))
    level = above.copy()
    level.cut(negated(normal))
    return [above, level, below]


def _essence(target: Target, counts: Sequence[int], voters: int) -> Hashable:
    """Equal for profiles that are counterexamples together or not at all.

    ``counts`` has N(a, b) for each a before b, and then N(b, a) in the same order.
    """
    half = len(counts) // 2
    opposite = [*counts[half:], *counts[:half]]
    if target.axiom in PARETO and voters not in counts:
        return "nothing is demanded"
    if target.axiom == "dominance" and list(map(bool, counts)) == list(map(bool, opposite)):
        return "nothing is demanded"
    scale_free = target.rule.ridge == 0 or target.rule.reduction == "mean"
    unit = (gcd(*counts) or 1) if scale_free else 1
    views = [counts] if target.heeds_order else [counts, opposite]
    return min(tuple((n // unit, 2 * n > voters, n == voters) for n in view) for view in views)


def new_profiles(target: Target, shape: Shape, voters: int) -> Iterator[Profile | None]:
    """One profile for each class that first has this many voters. None is a sign of life."""
    if not takes_ties(target.rule):
        yield from _ranking_profiles(target, shape, voters)
        return
    if target.axiom not in _PAIRWISE_AXIOMS or target.rule.name not in _PAIRWISE_RULES:
        yield from combinations_with_replacement(directions(shape), voters)
        return
    pairs = list(combinations(shape, 2))
    pairs += [(b, a) for a, b in pairs]
    held = {v: [inner(v, a) > inner(v, b) for a, b in pairs] for v in directions(shape)}
    seen: set[Hashable] = set()
    for size in range(1, voters + 1):
        for profile in combinations_with_replacement(held, size):
            counts = list(map(sum, zip(*(held[v] for v in profile), strict=True)))
            essence = _essence(target, counts, size)
            yield profile if size == voters and essence not in seen else None
            seen.add(essence)


def _ranking_profiles(target: Target, shape: Shape, voters: int) -> Iterator[Profile | None]:
    """For a loss that reads whole rankings, so that neither counts nor reversal settle it."""
    held = {
        v: {(a, b) for a, b in permutations(shape, 2) if inner(v, a) > inner(v, b)}
        for v in directions(shape)
        if len({inner(v, point) for point in shape}) == len(shape)
    }
    needs_unanimity = target.axiom in (*PARETO, "dominance")
    for profile in combinations_with_replacement(held, voters):
        demands = not needs_unanimity or set.intersection(*(held[v] for v in profile))
        yield profile if demands else None


def tasks(target: Target, shapes: Sequence[Shape], voters: int) -> Iterator[tuple[Any, ...]]:
    for shape in shapes:
        profiles = new_profiles(target, shape, voters)
        while some := list(islice(profiles, _PROFILES_PER_TASK)):
            yield target, shape, tuple(filter(None, some))


def decide_profiles(target: Target, shape: Shape, profiles: Sequence[Profile]) -> dict[str, Any]:
    def instance(profile: Profile) -> Instance:
        if target.relates_profiles:  # Equal voters stay apart, so that they can be split.
            return direction_instance(shape, profile, [1] * len(profile), target.rule)
        weights = Counter(profile)
        return direction_instance(shape, weights, weights.values(), target.rule)

    return first_violation(map(instance, profiles), target.question)
