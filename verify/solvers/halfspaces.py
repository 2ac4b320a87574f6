"""A direction that lies in as many half-spaces as a local search can find."""

import time
from typing import Any

import numpy as np
from scipy.special import expit

from verify.solvers.nearest import normalised

_STEPS_PER_FEATURE = 150


def popular_direction(rows: Any, weights: Any, random: np.random.Generator, deadline: float) -> Any:
    """A v of length 1 with a large total weight of rows where row . v > 0."""
    _, values, rotation = np.linalg.svd(rows, full_matrices=False)
    kept = values > values[0] * 1e-14
    change = rotation[kept].T / values[kept]
    even = normalised(rows @ change)
    v, spread = _smooth_fit(even, weights)
    best, most = v, weights @ (even @ v > 0)
    for _ in range(_STEPS_PER_FEATURE * len(v)):
        if time.monotonic() > deadline:
            break
        v = _best_on_circle(even, weights, v, spread @ random.standard_normal(len(v)))
        if (count := weights @ (even @ v > 0)) > most:
            best, most = v, count
    direction = change @ best
    return direction / np.linalg.norm(direction)


def _smooth_fit(rows: Any, weights: Any) -> tuple[Any, Any]:
    """Minimise a sigmoid count of errors by reweighted logistic fits. Also give its error bars."""
    v, ridge = np.zeros(rows.shape[1]), 1e-4 * np.eye(rows.shape[1])
    for step in range(40):
        right = expit(rows @ v)
        trusted = weights * (right if step > 10 else 1)
        hessian = rows.T @ (rows * (trusted * right * (1 - right))[:, None]) + ridge
        change = np.linalg.solve(hessian, rows.T @ (trusted * (1 - right)) - ridge @ v)
        v = v + change / max(1, np.linalg.norm(change) / (1 + np.linalg.norm(v) / 2))
    start = v if v.any() else np.ones(len(v))
    return start / np.linalg.norm(start), np.linalg.cholesky(np.linalg.inv(hessian))


def _best_on_circle(rows: Any, weights: Any, v: Any, heading: Any) -> Any:
    """Each row holds on half of the great circle. Take the middle of the most popular arc."""
    heading = heading - (heading @ v) * v
    if not (length := np.linalg.norm(heading)) > 1e-12:
        return -v
    middles = np.arctan2(rows @ heading / length, rows @ v)
    ends = np.concatenate([middles - np.pi / 2, middles + np.pi / 2]) % (2 * np.pi)
    order = np.argsort(ends)
    ends, counts = ends[order], np.concatenate([weights, -weights])[order].cumsum()
    widths = np.diff(ends, append=ends[0] + 2 * np.pi)
    k = np.where(widths > 1e-9, counts, -np.inf).argmax()
    angle = ends[k] + widths[k] / 2
    return v * np.cos(angle) + heading / length * np.sin(angle)
