"""Processor time, which other jobs on the machine disturb less than the clock does."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Timed(NamedTuple):
    seconds: float
    value: Any
    megabytes: float  # The peak of the whole process.


def timed(work: Callable[..., Any], *arguments: Any) -> Timed:
    started = time.process_time()
    value = work(*arguments)
    seconds = time.process_time() - started
    return Timed(seconds, value, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """Run in a fresh process, so that its peak memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, arguments)


def row(*cells: object) -> None:
    texts = (f"{float(f'{x:.3g}'):,g}" if isinstance(x, float) else str(x) for x in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(title: str, columns: Iterable[str]) -> None:
    print(f"\n## {title}\n")
    row(*(columns := list(columns)))
    print("|---" * len(columns) + "|")
