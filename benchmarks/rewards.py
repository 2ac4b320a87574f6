"""Small certified rewards against cvxpy with Clarabel."""

import resource
import subprocess
import sys
import warnings
from collections.abc import Sequence
from statistics import median

import numpy as np

import verify
from timing import heading, row, timed
from verify.testing import training_data

_SCRIPT = """
import cvxpy as cp, numpy as np
x = np.array([[0, 0], [0, 1], [1, 3], [4, 0]])
voters = (2, (-4, 1)), (1, (2, 1))
votes = [(w, b - a) for w, v in voters for a in x for b in x if (a - b) @ v > 0]
weights, rows = map(np.array, zip(*votes))
theta = cp.Variable(2)
cp.Problem(cp.Minimize(weights @ cp.logistic(rows @ theta))).solve(solver="CLARABEL")
print(theta.value[1] > 0)
"""


def _process_seconds(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def start(seeds: int) -> None:
    heading("start", ["Ours, s", "cvxpy script, s", "Ours / cvxpy"])
    commands = ("-m", "verify", "certify", "four-candidates"), ("-c", _SCRIPT)
    runs = [[_process_seconds(*command) for command in commands] for _ in range(seeds + 1)]
    ours, theirs = map(median, zip(*runs[1:], strict=True))  # The first run fills the caches.
    row(ours, theirs, ours / theirs)


def _with_cvxpy(rows: np.ndarray, weights: np.ndarray) -> np.ndarray | None:
    """The rows are losers minus winners."""
    import cvxpy as cp

    theta = cp.Variable(rows.shape[1])
    problem = cp.Problem(cp.Minimize(weights @ cp.logistic(rows @ theta)))
    try:
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver="CLARABEL")
    except cp.SolverError:
        return None
    return theta.value if problem.status == cp.OPTIMAL else None


def polynomial(seeds: int, degrees: Sequence[int]) -> None:
    heading("polynomial", ["Degree", "Candidates", "Ours, s", "cvxpy, s", "cvxpy's answer"])
    _with_cvxpy(np.array([[1.0], [-1.0]]), np.ones(2))  # Imports are not timed, for either side.
    verify.certify("polynomial-6")
    for degree in degrees:
        places = max(degree // 2 + 2, degree * 3 // 5)  # Enough for PO to be violated.
        instance = verify.generate_polynomial(degree, delta=f"1e-{places}")
        runs = [timed(verify.certify, instance) for _ in range(seeds if degree <= 10 else 1)]
        if runs[0].value.verdict != "violated":
            raise SystemExit(f"degree {degree} is {runs[0].value.verdict}")
        peer: list[object] = ["", "not tried"]
        if degree <= 10:
            rows, weights, worst = _polynomial_rows(instance, runs[0].value.violations[0])
            theirs = [timed(_with_cvxpy, rows, weights) for _ in range(seeds)]
            theta = theirs[0].value
            answer = (
                "none" if theta is None else "right sign" if worst @ theta > 0 else "wrong sign"
            )
            peer = [median(run.seconds for run in theirs), answer]
        row(degree, len(instance.candidates), median(run.seconds for run in runs), *peer)


def _polynomial_rows(instance: verify.Instance, worst: verify.Violation) -> tuple[np.ndarray, ...]:
    data = training_data(instance)
    names = list(instance.candidates)
    table = np.asarray(data.features)
    violated = table[names.index(worst.loser)] - table[names.index(worst.winner)]
    return -data.differences, data.weights, violated
