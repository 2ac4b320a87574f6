"""The two searches. Each takes its results in a fixed order, so workers cannot change them."""

import logging
import time
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from verify.formats.documents import to_dict
from verify.hunting import grid
from verify.hunting.hunt import Target, hunt
from verify.hunting.reduction import with_plainest_voters
from verify.hunting.screen import takes_ties
from verify.hunting.workers import OutOfTimeError, Workers
from verify.model import fields
from verify.model.instance import Instance
from verify.results.runs import SearchResult
from verify.results.verdicts import Result

_log = logging.getLogger(__name__)


class Search:
    """An exhaustive search of the grids up to ``largest``, or with None a random one."""

    def __init__(self, target: Target, largest: int | None, seed: int) -> None:
        self.target, self.largest, self.seed = target, largest, seed
        self.complete = False
        self._started = time.perf_counter()
        self._counts = Counter[str]()
        self._covered: dict[int, int] = {}  # For each grid, the most voters that gave no find.
        self._covered_undecided = 0

    @property
    def job(self) -> tuple[object, ...]:
        """What a progress file must match. One that was made without ties does not."""
        job = self.target, self.largest, self.seed
        return (*job, "ties") if self.largest or self.target.draws_ties else job

    def run(self, workers: Workers) -> Instance | None:
        """The first counterexample. It is ``complete`` unless the time ran out."""
        found = None
        with suppress(OutOfTimeError):
            if self.largest:
                found = self._exhaustively(self.largest, workers)
            else:
                rounds = ((self.target, self.seed, k) for k in count())
                found = self._first_find(workers.results(hunt, rounds), "Random search")
            self.complete = True
        return found

    def _first_find(self, results: Iterable[Mapping[str, Any]], stage: str) -> Instance | None:
        for result in results:
            for key in result.keys() - {"found"}:
                self._counts[key] += fields.integer(result[key], key, 0, 2**62)
            if "found" in result:
                return Instance.from_dict(result["found"])
            _log.info("%s: %s instances so far", stage, f"{self._counts['tried']:,}")
        return None

    def _exhaustively(self, largest: int, workers: Workers) -> Instance | None:
        """Smaller grids come first, and on each grid fewer voters."""
        seen: set[Hashable] = set()
        for size in range(1, largest + 1):
            new = grid.new_shapes(self.target, size, seen)
            shapes = [shape for shape in new if workers.seconds_left() and shape]
            for voters in range(1, self.target.voters + 1):
                tasks = grid.tasks(self.target, shapes, voters)
                results = workers.results(grid.decide_profiles, tasks)
                if found := self._first_find(results, f"Grid {size}, {voters} voters"):
                    return with_plainest_voters(found)
                self._covered[size], self._covered_undecided = voters, self._counts["undecided"]
            if not self._covered_undecided:
                self._counts["cleared_grid"] = size
        return None

    def report(self, result: Result | None, assumptions: Sequence[str]) -> SearchResult:
        """``result`` certifies the counterexample, if one was found."""
        counts = dict(sorted(self._counts.items()))
        tried, decided, undecided = (counts.pop(k, 0) for k in ("tried", "decided", "undecided"))
        seconds = round(time.perf_counter() - self._started, 3)
        info: dict[str, object] = {"complete": self.complete, "seconds": seconds}
        if self.largest:
            info |= {**counts, "covered": self._coverage(assumptions)}
        cleared = self._counts["cleared_grid"] == self.largest
        outcome = "found" if result else "none" if cleared else "undecided"
        found = result.instance if result else None
        return SearchResult(
            outcome, found, result, tried, decided, undecided, fields.frozen(info, "info")
        )

    def _coverage(self, assumptions: Sequence[str]) -> dict[str, object]:
        """The instances that an exhaustive search went through without a find."""
        # A grid includes the smaller ones, so the largest for each number of voters says it all.
        largest = {voters: size for size, voters in self._covered.items()}
        return {
            "axiom": self.target.axiom,
            "rule": to_dict(Instance({}, [{"ranking": []}], rule=self.target.rule))["rule"],
            "assumptions": assumptions,
            "distinct_candidates": self.target.candidates,
            "dimension": self.target.dimension,
            "grids": [{"grid": size, "most_voters": voters} for voters, size in largest.items()],
            "voter_weight": 1,
            "ties": takes_ties(self.target.rule),
            "undecided": self._covered_undecided,
        }
