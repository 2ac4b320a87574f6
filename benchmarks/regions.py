"""Regions against PPL and cddlib, on the same seeded rows.

Needs pplpy and cddlib's ``cddexec_gmp``: see docs/performance.md.
"""

import multiprocessing
import resource
import subprocess
import time
from collections.abc import Sequence
from fractions import Fraction
from statistics import median

import numpy as np
import ppl

import verify
from timing import heading
from timing import row as print_row

WORKLOADS = {
    "small": (7, 4_200),
    "large": (7, 100_000),
    "wide": (10, 4_200),
    "facets": (20, 4_200),
}
CDDLIB_SECONDS = 30
PPL_SECONDS = 120


def comparisons(features: int, count: int, law: str, seed: int) -> np.ndarray:
    """Winner minus loser under a random v. Gaussians have 6 decimals, scaled to integers."""
    random = np.random.default_rng(seed)
    truth = random.standard_normal(features)
    if law == "binomial":
        first, second = random.binomial(3, 0.5, (2, count, features))
    else:
        first, second = np.rint(random.standard_normal((2, count, features)) * 1e6).astype(int)
    rows = first - second
    return rows * np.where(rows @ truth < 0, -1, 1)[:, None]


def with_ppl(rows: np.ndarray) -> tuple[float, set[tuple[Fraction, ...]] | None]:
    """PPL is fed row by row, which is its fastest way here, and the box comes last.

    There are no vertices if its time runs out.
    """
    started, size = time.perf_counter(), rows.shape[1]
    region = ppl.C_Polyhedron(size)
    for row in rows.tolist():
        region.add_constraint(ppl.Linear_Expression(row, 0) >= 0)
        region.is_empty()
        if time.perf_counter() - started > PPL_SECONDS:
            return PPL_SECONDS, None
    for i in range(size):
        region.add_constraint(ppl.Variable(i) <= 1)
        region.add_constraint(ppl.Variable(i) >= -1)
    region.minimized_constraints()
    points = region.minimized_generators()
    seconds = time.perf_counter() - started
    return seconds, {
        tuple(Fraction(int(x), int(p.divisor())) for x in p.coefficients()) for p in points
    }


def with_cddlib(rows: np.ndarray) -> float:
    """The time of its exact redundancy removal, or the time at which it was stopped."""
    body = "\n".join(" ".join(map(str, [0, *row])) for row in rows.tolist())
    text = f"H-representation\nbegin\n{len(rows)} {rows.shape[1] + 1} integer\n{body}\nend\n"
    started = time.perf_counter()
    try:
        command = ["cddexec_gmp", "--redcheck"]
        subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=CDDLIB_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        return CDDLIB_SECONDS
    return time.perf_counter() - started


def with_ours(
    rows: np.ndarray, wide: bool
) -> tuple[float, float, float, set[tuple[Fraction, ...]]]:
    """Seconds without the kernel and for all parts with it, peak megabytes, and the vertices."""
    warm = verify.feasible_region(rows[:12, :3])  # Imports are not timed, for either side.
    warm.certify()
    started = time.perf_counter()
    region = verify.feasible_region(rows)
    parts = (
        (region.facets, region.chebyshev, region.analytic)
        if wide
        else (region.facets, region.vertices)
    )
    alone, started = time.perf_counter() - started, time.perf_counter()
    verify.feasible_region(rows).certify()
    checked = time.perf_counter() - started
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return alone, checked, memory, set() if wide else set(parts[1])


def measure(name: str, law: str, seeds: int) -> None:
    features, count = WORKLOADS[name]
    runs = []
    for seed in range(seeds):
        rows = comparisons(features, count, law, seed)
        with multiprocessing.Pool(1) as pool:  # A process of its own, for its peak memory.
            alone, checked, memory, vertices = pool.apply(with_ours, (rows, name == "facets"))
        if name == "facets":
            peer = with_cddlib(rows)
        else:
            peer, theirs = with_ppl(rows)
            if theirs not in (None, vertices):
                raise SystemExit(f"{name}, {law}, seed {seed}: PPL has other vertices")
        runs.append((alone, peer, peer / alone, checked, memory))
    alone, peer, ratio, checked = (median(run[k] for run in runs) for k in range(4))
    over = "over " if peer in (CDDLIB_SECONDS, PPL_SECONDS) else ""
    memory = round(max(run[4] for run in runs))
    print_row(
        features,
        f"{count:,}",
        law,
        alone,
        f"{over}{peer:.3g}",
        f"{over}{ratio:.0f}",
        checked,
        memory,
    )


def report(title: str, names: Sequence[str], laws: Sequence[str], seeds: int) -> None:
    columns = ["Features", "Rows", "Law", "Ours, s", "Peer, s", "Ratio"]
    heading(title, [*columns, "All parts checked, s", "Peak MB"])
    for name in names:
        for law in laws:
            measure(name, law, seeds)
