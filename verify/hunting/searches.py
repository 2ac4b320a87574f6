"""The two searches. Each takes its results in a fixed order, so workers cannot change them."""

import logging
from collections import Counter
from collections.abc import Hashable, Mapping
from itertools import count
from typing import Any

from verify.hunting import grid
from verify.hunting.hunt import Target, hunt
from verify.hunting.reduction import plainest_voters, size_of
from verify.hunting.workers import Workers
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
    target: Target, largest: int, workers: Workers, counts: Counter[str]
) -> Instance | None:
    """A counterexample on the smallest grid that has one, and with the fewest voters there."""
    seen: set[Hashable] = set()
    for size in range(1, largest + 1):
        shapes = [
            shape
            for shape in grid.new_shapes(target, size, seen)
            if workers.seconds_left() and shape
        ]
        for voters in range(1, target.voters + 1):
            found = []
            for result in workers.results(grid.decide_profiles, grid.tasks(target, shapes, voters)):
                found += _tally(counts, result)
                _log.info(
                    "Grid %d, %d voters: %s instances so far", size, voters, f"{counts['tried']:,}"
                )
            if found:
                best = min(found, key=size_of)
                return Instance(**(vars(best) | {"voters": plainest_voters(best)}))
        counts["cleared_grid"] = size
    return None
