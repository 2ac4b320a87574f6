"""The cells of a table, before any is interpreted."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from verify.formats.cells import readings
from verify.model.errors import InputError

_log = logging.getLogger(__name__)
HEADER_SEARCH = 100

Record = tuple[int, Sequence[object]]
"""A row's number, as the user's editor shows it, and its cells."""


@dataclass(frozen=True)
class Grid:
    """``read`` gives the cells of the columns at these positions.

    ``delimiter`` is None where the format has its own numbers. ``index`` lists the columns that
    pandas keeps as an index. A ``lazy`` grid reads from its file only what it is asked for.
    ``empty`` numbers the rows that were left out because all their cells are empty.
    """

    header: Sequence[str]
    row_numbers: Sequence[int]
    read: Callable[[Sequence[int]], list[list[object]]]
    delimiter: str | None = None
    index: Sequence[int] = ()
    lazy: bool = False
    empty: Sequence[int] = ()

    @classmethod
    def of(
        cls, header: Sequence[str], records: Sequence[Record], delimiter: str | None = None
    ) -> "Grid":
        def read(columns: Sequence[int]) -> list[list[object]]:
            return [[cells[column] for _, cells in records] for column in columns]

        return cls(header, [number for number, _ in records], read, delimiter)


def column_key(name: str) -> str:
    """What stays the same when a column's name is retyped."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def header_merit(cells: Sequence[object], wanted: Collection[str]) -> tuple[int, int]:
    """Best for the row with most wanted columns, or else for any with two cells."""
    texts = [str(cell) for cell in cells]
    found = len(set(map(column_key, wanted)) & set(map(column_key, texts)))
    filled = sum(bool(text.strip()) for text in texts)
    filled += texts == ["", "0"]  # The header that pandas gives to a series.
    return found, filled if found else min(filled, 2)


def under_header(titles: Iterable[Record], rows: Iterable[Record], delimiter: str | None) -> Grid:
    """The first of the rows that is not empty is the header. An empty cell is ""."""
    listed = list(rows)
    (start, named), *body = [row for row in listed if _length(row[1])] or [(0, [""])]
    empty = [number for number, cells in listed if number > start and not _length(cells)]
    header = [str(cell) for cell in named[: _length(named)]]
    for number, cells in titles:
        if not (filled := [str(cell) for cell in cells if cell != ""]):
            continue
        if len(filled) >= len(header) and any(map(readings, filled)):
            raise InputError(f"row {number}", f"looks like data, but the header is in row {start}")
        _log.warning("Row %d is above the header, so it is taken for a title.", number)
    keys = list(map(column_key, header))
    for number, cells in body:
        if len(cells) < len(header) or _length(cells) > len(header):
            count = len(cells) if len(cells) < len(header) else _length(cells)
            reason = f"has {count} cells, but the header (row {start}) has {len(header)}"
            if count > len(header) and delimiter == ",":
                reason += "; is a decimal comma not in quotes?"
            raise InputError(f"row {number}", reason)
        if all(column_key(str(cell)) == key for cell, key in zip(cells, keys, strict=False)):
            raise InputError(f"row {number}", "repeats the header; remove that row")
    return replace(Grid.of(header, body, delimiter), empty=empty)


def _length(cells: Sequence[object]) -> int:
    """Without the empty cells at the end."""
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i] != ""), 0)
