"""The two searches. Each takes its results in a fixed order, so workers cannot change them."""

import logging
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import count
from typing import Any

from verify.formats.documents import to_dict
from verify.hunting import grid
from verify.hunting.hunt import Target, hunt
from verify.hunting.reduction import plainest_voters, size_of
from verify.hunting.workers import OutOfTimeError, Workers
from verify.model import fields
from verify.model.instance import Instance

_log = logging.getLogger(__name__)


def _tally(counts: Counter[str], result: Mapping[str, Any]) -> list[Instance]:
    counts.update(
        {key: fields.integer(n, key, 0, 2**62) for key, n in result.items() if key != "found"}
    )
    return [Instance.from_dict(result["found"])] if "found" in result else []


def at_random(target: Target, seed: int, workers: Workers, counts: Counter[str]) -> Instance | None:
    """The counterexample of the first round that has one. It runs until the time is up."""
    for result in workers.results(hunt, ((target, seed, k) for k in count())):
        if found := _tally(counts, result):
            return found[0]
        _log.info("Screened %s instances", f"{counts['tried']:,}")
    return None


def exhaustively(
    target: Target, largest: int, workers: Workers, counts: Counter[str], cleared: dict[int, int]
) -> Instance | None:
    """A counterexample on the smallest grid that has one, and with the fewest voters there.

    ``cleared`` is given, for each grid, the most voters with which it was searched without a find.
    """
    seen: set[Hashable] = set()
    for size in range(1, largest + 1):
        shapes = [
            shape
            for shape in grid.new_shapes(target, size, seen)
            if workers.seconds_left() and shape
        ]
        for voters in range(1, target.voters + 1):
            found = []
            try:
                tasks = grid.tasks(target, shapes, voters)
                for result in workers.results(grid.decide_profiles, tasks):
                    found += _tally(counts, result)
                    tried = f"{counts['tried']:,}"
                    _log.info("Grid %d, %d voters: %s instances so far", size, voters, tried)
            except OutOfTimeError:
                if not found:  # The rest could only give a find with smaller coordinates.
                    raise
            if found:
                best = min(found, key=size_of)
                return Instance(**(vars(best) | {"voters": plainest_voters(best)}))
            cleared[size] = voters
        counts["cleared_grid"] = size
    return None


def coverage(
    target: Target, cleared: Mapping[int, int], assumptions: Sequence[str]
) -> Mapping[str, object]:
    """The instances that an exhaustive search went through without a find."""
    # A grid includes the smaller ones, so the largest for each number of voters says it all.
    largest = {voters: size for size, voters in cleared.items()}
    grids = (fields.FrozenDict(grid=size, most_voters=voters) for voters, size in largest.items())
    rule = to_dict(Instance({}, [{"ranking": []}], rule=target.rule))["rule"]
    return fields.FrozenDict(
        axiom=target.axiom,
        rule=fields.FrozenDict(rule),
        assumptions=tuple(assumptions),
        distinct_candidates=target.candidates,
        dimension=target.dimension,
        grids=tuple(grids),
        voter_weight=1,
        ties=True,
    )
