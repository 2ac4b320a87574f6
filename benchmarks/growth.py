"""Time and memory of whole commands, at a usual size and at ten times that."""

from collections.abc import Callable

import numpy as np

from capped import run_capped
from timing import heading, row


def _table(header: str, rows: np.ndarray) -> str:
    return "\n".join([header, *(",".join(map(str, cells)) for cells in rows.tolist())])


def _pairs(count: int) -> str:
    sides = np.random.default_rng(0).binomial(9, 0.5, (count, 10))
    label = (sides[:, :5] - sides[:, 5:]) @ np.sqrt([2, 3, 5, 7, 11]) < 0
    header = ",".join(f"f{i}_{side}" for side in (1, 2) for i in range(5))
    return _table(f"{header},label", np.column_stack([sides, label]))


def _ratings(count: int) -> str:
    scores = np.random.default_rng(0).integers(1, 6, (count, 3))
    return _table("prompt,a,b,c", np.column_stack([np.arange(count) // 5, scores]))


def _ballots(count: int) -> str:
    random = np.random.default_rng(0)
    orders = {",".join(map(str, random.permutation(12) + 1)): None for _ in range(count)}
    return "\n".join(["# NUMBER ALTERNATIVES: 12", *(f"1: {order}" for order in orders)])


def _instance(count: int) -> dict[str, object]:
    """Groups of five, with three judges who see the features through noise."""
    random, names = np.random.default_rng(0), [f"c{i}" for i in range(count)]
    points = random.integers(0, 100, (count, 4))
    scores = points.sum(axis=1) + random.integers(0, 150, (3, count))
    return {
        "format": "axiomcert-instance/1",
        "candidates": dict(zip(names, points.tolist(), strict=True)),
        "groups": [names[i : i + 5] for i in range(0, count, 5)],
        "voters": [{"scores": dict(zip(names, own, strict=True))} for own in scores.tolist()],
    }


_JOBS: list[tuple[str, str, Callable[[int], object], int]] = [
    ("import pairs in.csv -o out.json", "rows", _pairs, 5_000),
    ("import ratings in.csv --voters a,b,c --group prompt -o out.json", "rows", _ratings, 5_000),
    ("region in.csv", "rows", _pairs, 5_000),
    ("learn in.csv -o out.json", "rows", _pairs, 5_000),
    ("certify in.soc --axiom pmc", "ballots", _ballots, 2_000),
    ("certify in.json -o out.json", "candidates", _instance, 2_000),
    ("audit in.json -o out.html", "candidates", _instance, 2_000),
    ("repair in.json --method direction -o out.json", "candidates", _instance, 2_000),
]


def report() -> None:
    heading("growth", ["Command", "Usual size", "Seconds", "At 10 times", "Peak MB", "At 10 times"])
    for command, unit, make, size in _JOBS:
        small, large = (run_capped(command, make(count)) for count in (size, 10 * size))
        ended = large.seconds if large.status == small.status == 0 else f"status {large.status}"
        name = f"`{command.partition(' in.')[0]}`"
        row(name, f"{size:,} {unit}", small.seconds, ended, small.megabytes, large.megabytes)
