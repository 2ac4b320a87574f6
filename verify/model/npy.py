"""A large table in a .npy file beside an instance, pinned by its SHA-256."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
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
LARGE = 20_000  # Entries.
IN_MEMORY: WeakValueDictionary[str, Array] = WeakValueDictionary()


class Array:
    """A matrix, held as the bytes of its file."""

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
        self._file = file

    def __reduce__(self) -> tuple[object, ...]:
        """A copy works out its digest again, and so becomes known in its own process."""
        return Array, (self.data, self._file)

    @cached_property
    def sha256(self) -> str:
        IN_MEMORY[digest := sha256(self.data).hexdigest()] = self
        return digest

    @property
    def file(self) -> str:
        return self._file or f"{self.sha256[:16]}.npy"

    @property
    def is_large(self) -> bool:
        """Whether checking it in floats repays the loading of NumPy."""
        return self.code in "fd" and self.height * self.width >= LARGE

    def require_finite(self) -> None:
        size = self._row_bytes // self.width
        tops = self.data[self.start + size - 1 :: size]  # An infinity or a NaN has 0x7F or 0xFF.
        suspect = 0x7F in tops or 0xFF in tops
        if suspect and not all(map(isfinite, chain.from_iterable(self.rows()))):
            raise InputError("", "holds a number that is not finite")

    @staticmethod
    def open(keys: Mapping[str, object], place: str, folder: Path | None) -> Array:
        """Read the file that ``keys`` name. With no folder, an array in memory serves too."""
        file, pinned = (fields.text(keys[key], f"{place}.{key}") for key in ("file", "sha256"))
        if not re.fullmatch(r"[^/\\:\0]+\.npy", file):
            raise fields.expected("the name of a .npy file beside this one", file, f"{place}.file")
        if folder is None and (known := IN_MEMORY.get(pinned)) is not None:
            return known
        with within(f"{place}.file {quoted(file)}"):
            array = Array(read_bytes((folder or Path()) / file), file)
            if array.sha256 != pinned:
                raise InputError("", "has changed: its SHA-256 is not the one stated")
            array.require_finite()
            return array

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


def read_bytes(path: Path) -> bytes:
    """The contents of a regular file. A pipe or a device might never end."""
    try:
        limits.ARRAY_BYTES.enforce(path.stat().st_size)
        if not path.is_file():
            raise InputError("", "is not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise InputError("", f"cannot be read ({error.strerror})") from None
