"""Whole commands on small inputs, for which somebody is waiting."""

import json
from collections.abc import Iterator

import numpy as np

import verify
from capped import run_capped
from timing import heading, row


def _polynomial(degree: int, delta: str | None = None) -> object:
    return verify.to_dict(verify.generate_polynomial(degree, delta=delta))


def _wide(features: int) -> str:
    header = [*(f"e{i}_{side}" for side in (1, 2) for i in range(features)), "label"]
    rows = np.random.default_rng(0).integers(0, 2, (3, len(header))).tolist()
    return "\n".join(",".join(map(str, cells)) for cells in (header, *rows))


def _few_candidates() -> object:
    return {
        "format": "axiomcert-instance/1",
        "candidates": {"a": [2, 1], "b": [1, 1.5], "c": [0, 0], "d": [3, 1200.5]},
        "voters": [{"direction": [1, 1], "weight": 2}, {"ranking": ["c", "d", "b", "a"]}],
    }


def _jobs() -> Iterator[tuple[str, str, object]]:
    """What the input is, the command, and the content of its file."""
    yield "The whole scope", "claims axioms", ""
    for degree in (8, 10, 12):
        yield f"Degree {degree}", "certify in.json --loss hinge", _polynomial(degree)
    for option in ("--ridge 1", "--norm-bound 10"):
        yield "Degree 8", f"certify in.json --loss hinge {option}", _polynomial(8)
    for features in (768, 7_680):
        yield f"3 rows, {features:,} features", "import pairs in.csv -o out.json", _wide(features)
    for count in (100_000, 999_999):
        ballots = f"# NUMBER ALTERNATIVES: {count}\n1: 1,2\n"
        yield f"1 ballot, {count:,} alternatives", "certify in.soi", ballots
    yield "4 candidates", "certify in.json --degree 100", _few_candidates()


def report() -> None:
    heading("small", ["Command", "Input", "Status", "Seconds", "Peak MB"])
    for delta in ("1/1000", "1e-9"):
        run = run_capped("reduce in.json -o out.json --json", _polynomial(1, delta))
        points = json.loads(run.output[run.output.index("{") :])["instance"]["candidates"]
        reach = max(x for point in points.values() for x in point)
        row("`reduce`", f"Delta {delta}, to 0..{reach}", run.status, run.seconds, run.megabytes)
    for given, command, content in _jobs():
        run = run_capped(command, content)
        words = (word for word in command.partition(" -o")[0].split() if not word.startswith("in."))
        row(f"`{' '.join(words)}`", given, run.status, run.seconds, run.megabytes)
