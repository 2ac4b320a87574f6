"""Vectors and matrices, exact or in balls."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from flint import arb, arb_mat

from verify.model.symbolic import ZERO, Real, ball

Vector: TypeAlias = Sequence[Real]


def dot(left: Iterable[Real], right: Iterable[Real]) -> Real:
    return sum((a * b for a, b in zip(left, right, strict=True)), start=ZERO)


def ball_dot(left: Sequence[arb], right: Sequence[arb]) -> arb:
    return sum((a * b for a, b in zip(left, right, strict=True)), start=arb(0))


def length(vector: Sequence[arb]) -> arb:
    """An upper bound on the Euclidean length."""
    return ball_dot(vector, vector).abs_upper().sqrt()


def ball_matrix(rows: Sequence[Vector], width: int) -> arb_mat:
    return arb_mat(len(rows), width, [ball(entry) for row in rows for entry in row])


def ball_inverse(matrix: arb_mat) -> arb_mat:
    """Enclose the inverse. The entries are finite only if the matrix is invertible."""
    size = matrix.nrows()
    identity = arb_mat(size, size, [i == j for i in range(size) for j in range(size)])
    # Plain elimination, which FLINT picks at high precision, loses digits in every row.
    return matrix.solve(identity, nonstop=True, algorithm="precond")
