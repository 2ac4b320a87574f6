"""Exact subspaces, and positive dependencies among rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import mul

from flint import fmpq, fmpq_mat, fmpz_mat

from verify.kernel.witness import sized
from verify.model import limits
from verify.model.rationals import to_fraction
from verify.model.system import Integers, primitive, scaled


def inner(left: Iterable[int], right: Iterable[int]) -> int:
    total: int = sum(map(mul, left, right))
    return total


def negated(vector: Integers) -> Integers:
    return tuple([-x for x in vector])


def matrix_of(rows: Sequence[Sequence[int]], width: int) -> fmpz_mat:
    return fmpz_mat(len(rows), width, [x for row in rows for x in row])


def directions(matrix: fmpq_mat | fmpz_mat) -> list[Integers]:
    """Each row, as the shortest integer vector in its direction."""
    whole = matrix.numer_denom()[0] if isinstance(matrix, fmpq_mat) else matrix
    return [primitive(map(int, row)) for row in whole.tolist()]


def null_vectors(rows: Sequence[Integers], size: int) -> list[Integers]:
    """A basis of the vectors that are orthogonal to every row."""
    bits = max((max(map(int.bit_length, row), default=0) for row in rows), default=0)
    limits.DIGITS.enforce(min(len(rows), size) * bits * 3 // 10)  # About those of a determinant.
    columns, nullity = matrix_of(rows, size).nullspace()
    return [primitive(int(columns[i, j]) for i in range(size)) for j in range(nullity)]


def positive_dependency(rows: Sequence[Integers], width: int) -> Integers | None:
    """Positive weights under which the rows sum to zero, if these are their only dependency."""
    found = null_vectors([tuple(row[j] for row in rows) for j in range(width)], len(rows))
    if len(found) != 1:
        return None
    weights = found[0] if found[0][0] > 0 else negated(found[0])
    return weights if min(weights) > 0 else None


class Subspace:
    """A subspace, with coordinates in its reduced echelon basis."""

    def __init__(self, spanning: Sequence[Integers], width: int) -> None:
        echelon, self.rank = fmpq_mat(matrix_of(spanning, width)).rref()
        self.basis = fmpq_mat(self.rank, width, echelon.entries()[: self.rank * width])
        self.width, self._whole = width, self.basis.numer_denom()[0]

    @classmethod
    def orthogonal_to(cls, rows: Sequence[Integers], width: int) -> Subspace:
        return cls(null_vectors(rows, width), width)

    def restrict(self, rows: Sequence[Integers]) -> list[Integers]:
        """Linear forms in the subspace's coordinates, each up to a positive factor."""
        if self.rank == self.width:
            return list(map(primitive, rows))
        return directions(matrix_of(rows, self.width) * self._whole.transpose())

    def lift(self, points: Sequence[Integers]) -> list[Integers]:
        """Points in the outer coordinates, each up to a positive factor."""
        if self.rank == self.width:
            return list(points)
        return directions(matrix_of(points, self.rank) * self._whole)

    def projector(self) -> fmpq_mat:
        """The matrix of the orthogonal projection onto the subspace."""
        return self.basis.transpose() * (self.basis * self.basis.transpose()).solve(self.basis)


def whole_point(point: Sequence[fmpq], width: int, place: str) -> Integers:
    """A point of a witness, scaled to integers."""
    return scaled(list(map(to_fraction, sized(point, width, place))))[0]
