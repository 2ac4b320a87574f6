"""The time to a first certified violation, against plain Hypothesis with the same checker."""

import time
from contextlib import suppress
from statistics import median

import hypothesis

import verify
from timing import heading, row, timed
from verify.strategies import instances

PEER_SECONDS = 60


class _DoneError(BaseException):
    """Hypothesis lets this through, and so does not shrink."""


def _with_hypothesis(seed: int) -> None:
    deadline = time.process_time() + PEER_SECONDS

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(instances(candidates=4, structured=False))
    def hunt(instance: verify.Instance) -> None:
        result = verify.certify(instance)
        if result.verdict == "violated" or time.process_time() > deadline:
            raise _DoneError

    with suppress(_DoneError):
        hunt()


def _with_ours(seed: int) -> None:
    if verify.search("po", candidates=4, seed=seed, time=600).outcome != "found":
        raise SystemExit(f"nothing was found with seed {seed}")


def search(seeds: int) -> None:
    heading("search", ["Ours, s", "Plain Hypothesis, s", "Ratio"])
    _with_ours(seeds)  # Imports are not timed.
    ours, theirs = (
        median(timed(work, seed).seconds for seed in range(seeds))
        for work in (_with_ours, _with_hypothesis)
    )
    row(ours, f"over {PEER_SECONDS}" if theirs >= PEER_SECONDS else theirs, theirs / ours)
