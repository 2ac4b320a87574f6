"""The nearest point of a cone, exactly: Lawson and Hanson's method, started from floats."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from scipy.optimize import nnls

from verify.kernel.regions.linear import directions, inner, matrix_of
from verify.model.system import Integers


@dataclass(frozen=True)
class Nearest:
    """Independent rows, a positive combination of which is nearest to the target.

    ``residual`` points from there to the target. It is zero if the target is in the cone, and
    otherwise no row has a positive inner product with it.
    """

    support: list[int]
    residual: Integers
    weights: list[fmpq]


def unit_rows(rows: Sequence[Integers], width: int) -> Any:
    """Floats for the rows, scaled to length 1. Integers of any size are divided correctly."""
    scales = [max(map(abs, row), default=0) or 1 for row in rows]
    floats = [[x / scale for x in row] for row, scale in zip(rows, scales, strict=True)]
    return normalised(np.array(floats, dtype=float).reshape(len(rows), width))


def normalised(floats: Any) -> Any:
    """Scale, in place, rows whose entries cannot overflow or all underflow when squared."""
    lengths = np.sqrt(np.einsum("ij,ij->i", floats, floats))
    floats /= np.where(lengths > 0, lengths, 1)[:, None]
    return floats


def float_weights(floats: Any, target: Any) -> Any:
    """Non-negative least squares in floats, or zeros if that fails."""
    try:
        return nnls(floats.T, target)[0] if floats.size else np.zeros(len(floats))
    except RuntimeError:
        return np.zeros(len(floats))


def nearest(rows: Sequence[Integers], target: Integers, floats: Any = None) -> Nearest:
    """``floats`` may hold ``unit_rows(rows)``."""
    width = len(target)
    floats = unit_rows(rows, width) if floats is None else floats
    goal = matrix_of([target], width).transpose()

    def fitted(support: Sequence[int]) -> dict[int, fmpq]:
        matrix = matrix_of([rows[i] for i in support], width)
        solved = (matrix * matrix.transpose()).solve(matrix * goal)
        return dict(zip(support, solved.entries(), strict=True))

    guess = np.flatnonzero(float_weights(floats, unit_rows([target], width)[0]) > 1e-13).tolist()
    try:
        weights = fitted(guess)
    except ZeroDivisionError:
        weights = {}
    while any(y <= 0 for y in weights.values()):
        weights = fitted([i for i, y in weights.items() if y > 0])
    while True:
        chosen = matrix_of([rows[i] for i in weights], width)
        reached = fmpq_mat(1, len(weights), list(weights.values())) * chosen
        (residual,) = directions(fmpq_mat(goal.transpose()) - reached)
        order = np.argsort(-(floats @ unit_rows([residual], width)[0])) if any(residual) else ()
        entering = next((int(i) for i in order if inner(rows[i], residual) > 0), None)
        if entering is None:
            return Nearest(list(weights), residual, list(weights.values()))
        weights[entering] = fmpq(0)
        while min((wanted := fitted(list(weights))).values()) <= 0:
            step = min(y / (y - wanted[i]) for i, y in weights.items() if wanted[i] <= 0)
            moved = {i: y + step * (wanted[i] - y) for i, y in weights.items()}
            weights = {i: y for i, y in moved.items() if y > 0}
        weights = wanted


def least_point(rows: Sequence[Integers], width: int) -> Nearest:
    """For rows (h, a), the shortest w with a . w >= h. The residual is (s, -s*w), with s > 0.

    If there is no such w the residual is zero, and the support shows why.
    """
    return nearest(rows, (1, *[0] * width))
