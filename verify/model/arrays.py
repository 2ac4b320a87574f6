"""Large tables in .npy files beside an instance, each pinned by its SHA-256."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from flint import fmpq

from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within

_HEADER = re.compile(
    rb"\x93NUMPY\x01\x00(..)\{'descr': '<(f4|f8|i4|i8)', 'fortran_order': False, "
    rb"'shape': \(([0-9]{1,12}), ([1-9][0-9]{0,11})\), \} *\n",
    re.DOTALL,
)
_CODES = {b"f4": "f", b"f8": "d", b"i4": "i", b"i8": "q"}
_IN_MEMORY: WeakValueDictionary[str, Array] = WeakValueDictionary()


class Array:
    """A matrix of finite numbers, held as the bytes of its file."""

    def __init__(self, data: bytes, file: str | None = None) -> None:
        header = _HEADER.match(data)
        if header is None or int.from_bytes(header[1], "little") + 10 != header.end():
            raise InputError("", "is not a matrix of 32-bit or 64-bit numbers, saved row by row")
        self.data, self.start, self.code = data, header.end(), _CODES[header[2]]
        self.height, self.width = int(header[3]), int(header[4])
        size = struct.calcsize(f"<{self.code}")
        self._layout, self._row_bytes = f"<{self.width}{self.code}", self.width * size
        if len(data) != self.start + self.height * self._row_bytes:
            raise InputError("", "is not as long as its header says")
        tops = data[self.start + size - 1 :: size]  # An infinity or a NaN has 0x7F or 0xFF here.
        suspect = 0x7F in tops or 0xFF in tops
        if suspect and not all(map(isfinite, chain.from_iterable(self.rows()))):
            raise InputError("", "holds a number that is not finite")
        self.sha256 = sha256(data).hexdigest()
        self.file = file or f"{self.sha256[:16]}.npy"
        _IN_MEMORY[self.sha256] = self

    @staticmethod
    def open(keys: Mapping[str, object], place: str, folder: Path | None) -> Array:
        """Read the file that ``keys`` name. With no folder, an array in memory serves too."""
        file, pinned = (fields.text(keys[key], f"{place}.{key}") for key in ("file", "sha256"))
        if not re.fullmatch(r"[^/\\:\0]+\.npy", file):
            raise fields.expected("the name of a .npy file beside this one", file, f"{place}.file")
        if folder is None and (known := _IN_MEMORY.get(pinned)) is not None:
            return known
        with within(f"{place}.file {quoted(file)}"):
            data = fields.read_bytes((folder or Path()) / file)
            if sha256(data).hexdigest() != pinned:
                raise InputError("", "has changed: its SHA-256 is not the one stated")
            return Array(data, file)

    def row(self, number: int) -> tuple[Any, ...]:
        return struct.unpack_from(self._layout, self.data, self.start + number * self._row_bytes)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return struct.iter_unpack(self._layout, memoryview(self.data)[self.start :])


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
