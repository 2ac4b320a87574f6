"""Large arrays against scikit-learn, from the arrays to a checked result, on one thread."""

import hashlib
from collections.abc import Sequence
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

import verify
from timing import Timed, apart, heading, row, timed

PAIRS = 20_000
_MOST_FOR_CHOLESKY = 1_000  # With more features, lbfgs is by far the faster.


def noisy_pairs(count: int, width: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Gaussian features, and winners drawn by Bradley-Terry. Embeddings are in single precision."""
    random, kind = np.random.default_rng(seed), np.float32 if _ridge(width) else np.float64
    chosen, rejected = random.standard_normal((2, count, width), kind)
    theta = (random.normal(size=width) / (0.75 * width**0.5)).astype(kind)
    lost = np.flatnonzero(chosen @ theta - rejected @ theta < random.logistic(size=count))
    for rows in np.array_split(lost, 100):  # So that the data do not set the peak of memory.
        chosen[rows], rejected[rows] = rejected[rows], chosen[rows]
    return chosen, rejected


def _ridge(width: int) -> int:
    return int(width > 100)


def _work(job: str, chosen: np.ndarray, rejected: np.ndarray) -> Sequence[float]:
    """The coefficients, if the job finds some."""
    width = chosen.shape[1]
    given = np.random.default_rng(0).standard_normal(width, chosen.dtype)
    if job in ("lbfgs", "newton-cholesky"):
        from sklearn.linear_model import LogisticRegression

        signs, inverse_ridge = np.resize([1, -1], len(chosen)), _ridge(width) or np.inf
        model = LogisticRegression(
            C=inverse_ridge, fit_intercept=False, tol=1e-8, solver=job, max_iter=5_000
        )
        return model.fit(np.subtract(chosen, rejected, dtype=float) * signs[:, None], signs).coef_[
            0
        ]
    if job == "product and hash":
        for side in (chosen, rejected):
            side @ given
            hashlib.sha256(side).digest()
        return ()
    instance = verify.import_pairs(chosen=chosen, rejected=rejected)
    if job == "audit":
        verify.audit(instance, ridge=_ridge(width))
        return ()
    if job == "given":
        result = verify.certify(instance, coefficients=given)
    else:
        call = verify.certify if job == "certify" else verify.fit
        result = call(instance, ridge=_ridge(width), digits=6 if job == "fit 6" else 12)
    if result.info.get("lane") != "floats":
        raise SystemExit(f"{job} at {width} features was not checked in floats")
    return () if job == "given" else [float(x) for x in result.coefficients.values()]


def _one(job: str, count: int, width: int, seed: int) -> Timed:
    _work(job, *noisy_pairs(4_000, 16, seed))  # The loading of modules is not timed.
    with threadpool_limits(1):
        return timed(_work, job, *noisy_pairs(count, width, seed))


def _measured(jobs: Sequence[str], count: int, width: int, seeds: int) -> dict[str, Timed]:
    """The median time and the greatest peak. Jobs take turns, as a machine's speed drifts."""
    runs = [{job: apart(_one, job, count, width, seed) for job in jobs} for seed in range(seeds)]
    for run in runs:
        first, *others = (np.array(x.value) for x in run.values() if len(x.value))
        if any(np.abs(other - first).max() > 0.01 for other in others):
            raise SystemExit(f"a peer disagrees at {count} pairs of {width} features")
    return {
        job: Timed(median(r[job].seconds for r in runs), None, max(r[job].megabytes for r in runs))
        for job in jobs
    }


def fit(seeds: int, shapes: Sequence[tuple[int, int]]) -> None:
    ours = ["fit 6", "fit", "certify"]
    ratios = ["6 digits / peer", "12 digits / peer", "certify / fit"]
    heading(
        "fit", ["Pairs", "Features", "scikit-learn, s", *(f"{x}, s" for x in ours), *ratios, "MB"]
    )
    for count, width in shapes:
        peers = ["lbfgs", *["newton-cholesky"] * (width <= _MOST_FOR_CHOLESKY)]
        found = _measured([*ours, *peers], count, width, seeds)
        peer, (rough, fine, judged) = (
            min(found[x].seconds for x in peers),
            (found[x].seconds for x in ours),
        )
        times = peer, rough, fine, judged, rough / peer, fine / peer, judged / fine
        row(f"{count:,}", f"{width:,}", *times, f"{found['fit'].megabytes:,.0f}")


def embeddings(seeds: int, widths: Sequence[int]) -> None:
    jobs = ["product and hash", "given", "fit", "audit"]
    ratios = ["given / product and hash", "audit / fit", "Peak of fit / arrays", "Of audit"]
    heading("embeddings", ["Features", *(f"{job}, s" for job in jobs), *ratios])
    for width in widths:
        found, size = _measured(jobs, PAIRS, width, seeds), 2 * PAIRS * width * 4 / 2**20
        floor, given, fitted, audited = (found[job].seconds for job in jobs)
        peaks = (found[job].megabytes / size for job in ("fit", "audit"))
        row(f"{width:,}", floor, given, fitted, audited, given / floor, audited / fitted, *peaks)
