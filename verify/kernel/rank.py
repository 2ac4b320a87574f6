"""Exact rank, and membership of a span."""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpq_mat

from verify.kernel.vectors import Vector, ball_matrix
from verify.model import limits
from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, terms


def rational_matrix(rows: Sequence[Vector], width: int) -> fmpq_mat | None:
    """The rows as a matrix, or None if an entry is irrational."""
    entries = [entry for row in rows for entry in row if isinstance(entry, fmpq)]
    return fmpq_mat(len(rows), width, entries) if len(entries) == len(rows) * width else None


def _rank_over_rationals(rows: Iterable[Vector]) -> int:
    """An upper bound on the rank: it sees only dependencies with rational coefficients."""
    expanded = [
        {(i, monomial): c for i, entry in enumerate(row) for monomial, c in terms(entry).items()}
        for row in rows
    ]
    columns = list(dict.fromkeys(key for row in expanded for key in row))
    return fmpq_mat([[row.get(key, ZERO) for key in columns] for row in expanded]).rank()


def most_rank(rows: Sequence[Vector]) -> int:
    """An upper bound on the rank, whatever the values of the atoms."""
    return min(_rank_over_rationals(rows), _rank_over_rationals(zip(*rows, strict=True)))


def rank(rows: Sequence[Vector], width: int) -> int:
    """The rank. With irrational entries, an upper and a lower bound have to meet."""
    if (matrix := rational_matrix(rows, width)) is not None:
        return matrix.rank()
    most = most_rank(rows)
    independent: list[Vector] = []
    for row in rows:
        trial = ball_matrix([*independent, row], width)
        if (trial * trial.transpose()).det() > 0:
            independent.append(row)
        if len(independent) == most:
            return most
    raise UndecidedError("the rank of a matrix with irrational entries could not be proved")


def _echelon(matrix: fmpq_mat) -> dict[int, list[fmpq]]:
    """The rows of the reduced echelon form, by their leading columns."""
    reduced, size = matrix.rref()
    rows = [[reduced[i, j] for j in range(matrix.ncols())] for i in range(size)]
    return {next(j for j, entry in enumerate(row) if entry != 0): row for row in rows}


def in_span(rows: Sequence[Vector], queries: Sequence[Vector], width: int) -> list[bool]:
    """For each query, whether it is a linear combination of the rows."""
    matrix, asked = rational_matrix(rows, width), rational_matrix(queries, width)
    if matrix is None or asked is None:
        known = rank(rows, width)
        return [rank([*rows, query], width) == known for query in queries]
    basis, count = _echelon(matrix), len(queries)
    leading = fmpq_mat(count, len(basis), [asked[i, j] for i in range(count) for j in basis])
    rebuilt = leading * fmpq_mat(len(basis), width, [c for row in basis.values() for c in row])
    return [not any(residual) for residual in (asked - rebuilt).tolist()]


def axes_in_span(rows: Sequence[Vector], width: int) -> list[bool]:
    """For each unit vector, whether it is a linear combination of the rows."""
    if (matrix := rational_matrix(rows, width)) is None:
        limits.MATRIX_CELLS.enforce(width**2)
        return in_span(rows, [[fmpq(i == j) for j in range(width)] for i in range(width)], width)
    basis = _echelon(matrix)
    return [j in basis and sum(map(bool, basis[j])) == 1 for j in range(width)]
