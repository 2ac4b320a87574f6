"""An exact change of variables after which floats can handle an ill-conditioned matrix."""

from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.solvers.independence import independent_rows

_WELL_CONDITIONED = 1e-5


def dyadic(values: Any) -> list[fmpq]:
    return [fmpq(*value.as_integer_ratio()) for value in np.nan_to_num(np.ravel(values)).tolist()]


def _unit_columns(matrix: fmpq_mat) -> tuple[Any, list[fmpq]]:
    """The matrix in floats with each column scaled to about 1, and the powers of two used."""
    with ctx.workprec(64):
        columns = arb_mat(matrix.transpose()).mid().tolist()
        largest = [max(map(abs, entries)) for entries in columns]
        powers = [
            int((x.log() / arb(2).log()).mid().floor().fmpz()) if x > 0 else 0 for x in largest
        ]
        factors = [arb(2) ** -power for power in powers]
        scaled = [[float(x * f) for x in xs] for xs, f in zip(columns, factors, strict=True)]
    return np.array(scaled).T, [fmpq(2) ** -power for power in powers]


def whitened(matrix: fmpq_mat) -> tuple[Any, fmpq_mat]:
    """A change of variables that makes the columns well conditioned, and the rows after it.

    The change is exact, and each round of floating-point QR gains about fifteen digits.
    """
    width = matrix.ncols()
    kept = independent_rows(matrix.transpose().tolist(), matrix.nrows())
    change = fmpq_mat(width, len(kept), [i == j for i in range(width) for j in kept])
    for _ in range(40):
        floats, factors = _unit_columns(matrix * change)
        scaled = [x * f for row in change.tolist() for x, f in zip(row, factors, strict=True)]
        change = fmpq_mat(width, len(kept), scaled)
        _, values, rotation = np.linalg.svd(np.linalg.qr(floats, mode="r"))
        if values[-1] > _WELL_CONDITIONED * values[0]:
            return floats, change
        change *= fmpq_mat(len(kept), len(kept), dyadic(rotation.T))
    return _unit_columns(matrix * change)[0], change
