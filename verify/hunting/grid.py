"""Every instance on a grid, up to symmetry, each decided by the kernel.

The voters are directions that tie no two candidates, and each has weight 1; equal ones add up.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, islice, permutations, product
from math import comb, gcd
from typing import Any

from flint import fmpq_mat

from verify.formats.documents import to_dict
from verify.hunting.hunt import Target, verdict_of
from verify.hunting.screen import direction_instance
from verify.kernel.problem import Problem
from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import inner
from verify.model.errors import UndecidedError
from verify.model.instance import Instance, Rule
from verify.model.system import Integers, primitive
from verify.prove.answer import answer

Shape = tuple[Integers, ...]
_PROFILES_PER_TASK = 200
_MOST_BITS = 512


def _unpenalised(rule: Rule) -> bool:
    return rule.ridge == 0 and rule.norm_bound is None


def _signature(shape: Shape, rule: Rule) -> Hashable:
    """Equal for two lists of points if a map that the rule cannot see takes one to the other."""
    if _unpenalised(rule) or rule.degree == "free":  # Any affine map.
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
def rankings(shape: Shape) -> list[Integers]:
    """One direction for each strict ranking that any direction gives."""
    cones = [Cone(len(shape[0]))]
    for a, b in combinations(shape, 2):
        normal, split = tuple(x - y for x, y in zip(a, b, strict=True)), []
        for cone in cones:
            for side in sorted({cone.sign(inner(normal, g)) for g in cone.generators()} - {0}):
                split.append(cone.copy())
                split[-1].cut(tuple(side * x for x in normal))
        cones = split
    return sorted(primitive(map(sum, zip(*cone.rays.values(), strict=True))) for cone in cones)


def tasks(target: Target, shapes: Sequence[Shape], voters: int) -> Iterator[tuple[Any, ...]]:
    for shape in shapes:
        count = comb(len(rankings(shape)) + voters - 1, voters)
        yield from ((target, shape, voters, start) for start in range(0, count, _PROFILES_PER_TASK))


def _verdict(instance: Instance, target: Target) -> str:
    try:
        problem = Problem(instance, target.question)
        return answer(problem.profile.instance, problem.question, most_bits=_MOST_BITS).verdict
    except UndecidedError:
        return "undecided"


def decide_profiles(target: Target, shape: Shape, voters: int, start: int) -> dict[str, Any]:
    """The counts of verdicts for some profiles of this many voters, and the first violation."""
    counts = Counter[str]()
    found: dict[str, Any] = {}
    profiles = combinations_with_replacement(rankings(shape), voters)
    for weights in map(Counter, islice(profiles, start, start + _PROFILES_PER_TASK)):
        if target.relates_profiles:  # Equal voters stay apart, so that they can be split.
            listed = list(weights.elements())
            instance = direction_instance(shape, listed, [1] * voters, target.rule)
            verdict = verdict_of(instance, target.question)
        elif gcd(*weights.values()) > 1 and target.rule.ridge == 0:
            continue  # A multiple of a smaller profile has the same minimisers.
        else:
            instance = direction_instance(shape, list(weights), list(weights.values()), target.rule)
            verdict = _verdict(instance, target)
        counts.update(["tried", "undecided" if verdict == "undecided" else "decided"])
        if verdict == "ambiguous":
            counts["ambiguous"] += 1
        if verdict == "violated" and not found:
            found = {"found": to_dict(instance)}
    return {**counts, **found}
