"""Candidates and comparisons that are the rows of an array."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify.model import limits
from verify.model.errors import InputError

if TYPE_CHECKING:
    from verify.model.npy import Array


class Rows(Sequence[Sequence[fmpq]]):
    """The rows of an array as exact numbers, each made when it is asked for."""

    def __init__(self, array: Array) -> None:
        self.array = array

    def __len__(self) -> int:
        return self.array.height

    def __getitem__(self, row: Any) -> Any:
        entries = self.array.row(range(len(self))[row])
        return [fmpq(*entry.as_integer_ratio()) for entry in entries]


class Points(Mapping[str, tuple[Fraction, ...]]):
    """Candidates whose coordinates are the rows of an array."""

    def __init__(self, array: Array, names: Sequence[str]) -> None:
        limits.MATRIX_CELLS.enforce(array.height * array.width, "candidates")
        self.array, self.names = array, tuple(names)
        if not len(set(self.names)) == len(self.names) == array.height:
            raise InputError("candidates.names", f"needs {array.height} different names")

    @cached_property
    def _row(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def __getitem__(self, name: str) -> tuple[Fraction, ...]:
        return tuple(map(Fraction, self.array.row(self._row[name])))

    def __contains__(self, name: object) -> bool:
        return name in self._row

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"<{len(self)} candidates in {self.array.file}>"


class Listed(Sequence[tuple[str, str, Fraction]]):
    """Comparisons as rows of a winner, a loser and a count. Candidates are numbered from 0."""

    def __init__(self, array: Array, names: tuple[str, ...], place: str) -> None:
        if array.width != 3 or array.code not in "iq":
            raise InputError(place, "needs three columns of whole numbers")
        self.array, self.names, size = array, names, len(names)
        for row, (winner, loser, count) in enumerate(array.rows()):
            if not (0 <= winner < size and 0 <= loser < size and winner != loser and count > 0):
                raise InputError(f"{place}[{row}]", "needs two candidates and a positive count")

    @cached_property
    def _entries(self) -> tuple[tuple[str, str, Fraction], ...]:
        return tuple((self.names[a], self.names[b], Fraction(n)) for a, b, n in self.array.rows())

    def __getitem__(self, index: Any) -> Any:
        return self._entries[index]

    def __len__(self) -> int:
        return self.array.height

    def __eq__(self, other: object) -> bool:
        return self._entries == (other._entries if isinstance(other, Listed) else other)

    def __hash__(self) -> int:
        return hash(self._entries)

    def __repr__(self) -> str:
        return f"<{len(self)} comparisons in {self.array.file}>"

    def tolist(self) -> list[tuple[str, str, Fraction]]:
        return list(self._entries)
