"""Candidates and comparisons that are the rows of an array."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from verify.model.errors import InputError

if TYPE_CHECKING:
    from verify.model.npy import Array


class Points(Mapping[str, tuple[Fraction, ...]]):
    """Candidates whose coordinates are the rows of an array."""

    def __init__(self, array: Array, names: Sequence[str]) -> None:
        from verify.model.lazy import SideNames

        self.array, self.names = array, names if type(names) is SideNames else tuple(names)
        distinct = type(names) is SideNames or len(set(self.names)) == len(self.names)
        if not distinct or len(self.names) != array.height:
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

    def __init__(self, array: Array, names: Sequence[str], place: str) -> None:
        if array.width != 3 or array.code not in "iq":
            raise InputError(place, "needs three columns of whole numbers")
        self.array, self.names, self._place = array, names, place

    def rows(self) -> Iterator[tuple[int, int, int]]:
        """Each is checked as it is read."""
        size = len(self.names)
        for row, (winner, loser, count) in enumerate(self.array.rows()):
            if not (0 <= winner < size and 0 <= loser < size and winner != loser and count > 0):
                reason = "needs two candidates and a positive count"
                raise InputError(f"{self._place}[{row}]", reason)
            yield winner, loser, count

    @cached_property
    def _entries(self) -> tuple[tuple[str, str, Fraction], ...]:
        return tuple((self.names[a], self.names[b], Fraction(n)) for a, b, n in self.rows())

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
