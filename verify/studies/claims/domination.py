"""How much of an isotropic Gaussian lies under another Gaussian (docs/bounds.md)."""

from collections.abc import Sequence

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from scipy.optimize import minimize_scalar

from verify.model.errors import InputError, UndecidedError

_SHARE_BITS = 64


def isotropic_share(mean: Sequence[fmpq], covariance: Sequence[Sequence[fmpq]]) -> fmpq:
    """A c for which the density of N(mean, covariance) is at least c times an isotropic one."""
    n = len(mean)
    for i in range(n):
        for j in range(i):
            gap = covariance[i][j] - covariance[j][i]  # Floats often leave one in the last digit.
            if gap**2 * 10**24 > abs(covariance[i][i] * covariance[j][j]):
                reason = f"is not symmetric: row {i + 1}, column {j + 1} differs from its mirror"
                raise InputError("", reason)
    covariance = [[covariance[max(i, j)][min(i, j)] for j in range(n)] for i in range(n)]
    least = min(covariance[i][i] for i in range(n))
    diagonal = not any(covariance[i][j] for i in range(n) for j in range(i))
    with ctx.workprec(256):
        if least <= 0 or not _is_positive_definite(arb_mat(fmpq_mat(covariance) / least)):
            raise InputError("", "is not positive definite, or too nearly singular")
        scaled = arb_mat(fmpq_mat(covariance) / least)
        centre = arb_mat(n, 1, [arb(x) / arb(least).sqrt() for x in mean])
        variance = arb(1) if diagonal and not any(mean) else _best_variance(scaled, centre)
        rest = scaled - arb_mat(n, n, [variance * (i == j) for i in range(n) for j in range(n)])
        if (any(mean) or not diagonal) and not _is_positive_definite(rest):
            raise UndecidedError("the covariance is too nearly singular to bound")
        share = (variance**n / scaled.det()).sqrt()
        if any(mean):
            share *= (-(centre.transpose() * rest.solve(centre, nonstop=True))[0, 0] / 2).exp()
        if not share > arb(10) ** -300:
            raise UndecidedError("less than 1e-300 of this law is isotropic, so no bound is of use")
    with ctx.workprec(_SHARE_BITS):
        return share.lower().fmpq()


def _floats(matrix: arb_mat) -> np.ndarray:
    return np.array([[float(x) for x in row] for row in matrix.tolist()])


def _best_variance(covariance: arb_mat, mean: arb_mat) -> arb:
    """Any variance below the least eigenvalue gives a valid c, so floats may choose it."""
    values, axes = np.linalg.eigh(_floats(covariance))
    squares = np.minimum(abs(axes.T @ _floats(mean)).ravel(), 1e100) ** 2

    def cost(part: float) -> float:
        return float(np.sum(squares / (values - part * values[0])) - len(values) * np.log(part))

    ends = 1e-9, 1 - max(1e-9, min(0.5, 1e-13 * values[-1] / values[0]))
    found = minimize_scalar(cost, bounds=ends, method="bounded", options={"xatol": 1e-10})
    return arb(float(min((found.x, ends[1]), key=cost) * values[0]))


def _is_positive_definite(matrix: arb_mat) -> bool:
    """True only if a congruent matrix has a dominant positive diagonal."""
    try:
        whitening = np.linalg.inv(np.linalg.cholesky(_floats(matrix)))
    except np.linalg.LinAlgError:
        return False
    change = arb_mat(whitening.tolist())
    rows = (change * matrix * change.transpose()).tolist()
    return all(2 * row[i] > sum(map(abs, row)) for i, row in enumerate(rows))
