"""Certified rewards against cvxpy with Clarabel, and against scikit-learn."""

import resource
import subprocess
import sys
import warnings
from collections.abc import Sequence
from itertools import product
from statistics import median

import numpy as np

import verify
from timing import Timed, apart, heading, row, timed
from verify.testing import training_data

FEATURES = 16
MOST_FOR_CVXPY = 100_000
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


def noisy_pairs(count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian features, and winners drawn by Bradley-Terry."""
    random = np.random.default_rng(seed)
    chosen, rejected = random.normal(size=(2, count, FEATURES))
    lost = (chosen - rejected) @ random.normal(size=FEATURES) / 3 < random.logistic(size=count)
    chosen[lost], rejected[lost] = rejected[lost], chosen[lost]
    return chosen, rejected


def _certified(chosen: np.ndarray, rejected: np.ndarray) -> list[float]:
    result = verify.fit(verify.import_pairs(chosen=chosen, rejected=rejected))
    return [float(x) for x in result.coefficients.values()]


def _with_sklearn(chosen: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    signs = np.resize([1, -1], len(chosen))
    model = LogisticRegression(C=np.inf, fit_intercept=False)
    return model.fit((chosen - rejected) * signs[:, None], signs).coef_[0]


def _one_fit(who: str, count: int, seed: int) -> Timed:
    work = {
        "ours": _certified,
        "sklearn": _with_sklearn,
        "cvxpy": lambda chosen, rejected: _with_cvxpy(rejected - chosen, np.ones(len(chosen))),
    }[who]
    with warnings.catch_warnings(action="ignore"):
        work(*noisy_pairs(2_000, seed))  # Imports are not timed.
        return timed(work, *noisy_pairs(count, seed))


def fit(seeds: int, counts: Sequence[int]) -> None:
    columns = ["Comparisons", "Ours, s", "Peak MB", "scikit-learn, s", "Ours / that"]
    heading("fit", [*columns, "cvxpy, s", "That / ours"])
    measured: dict[int, list[list[Timed]]] = {count: [] for count in counts}
    for seed, count in product(range(seeds), counts):  # In turn, as a machine's speed drifts.
        peers = ["sklearn", "cvxpy"] if count <= MOST_FOR_CVXPY else ["sklearn"]
        measured[count].append([apart(_one_fit, who, count, seed) for who in ("ours", *peers)])
    for count, runs in measured.items():
        for ours, *others in runs:
            if any(
                x.value is not None and np.abs(x.value - ours.value).max() > 0.01 for x in others
            ):
                raise SystemExit(f"a peer disagrees at {count} comparisons")
        ours, learn, *convex = (
            median(run.seconds for run in side) for side in zip(*runs, strict=True)
        )
        memory = round(max(run[0].megabytes for run in runs))
        row(
            f"{count:,}",
            ours,
            f"{memory:,}",
            learn,
            ours / learn,
            *([*convex, convex[0] / ours] if convex else ["", ""]),
        )
