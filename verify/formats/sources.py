"""The cells of a CSV, JSON Lines or Parquet file or a data frame, before any is interpreted."""

import csv
import io
import logging
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from verify.formats.cells import readings
from verify.formats.reading import read_text
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within

_log = logging.getLogger(__name__)
_DELIMITERS = ",;\t|"
_HEADER_SEARCH = 100

Source: TypeAlias = Path | Any
"""A file, a data frame, or a dict of columns."""

Record = tuple[int, list[object]]
"""A row's number, as the user's editor shows it, and its cells."""


@dataclass(frozen=True)
class Grid:
    """Column names and rows. ``delimiter`` is None where the format has its own numbers."""

    header: list[str]
    records: list[Record]
    delimiter: str | None = None


def column_key(name: str) -> str:
    """What stays the same when a column's name is retyped."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def title(source: Source) -> str | None:
    return source.stem if isinstance(source, Path) else None


def read_grid(path: Source, wanted: Collection[str], encoding: str) -> Grid:
    """Read a table. In a CSV file, the ``wanted`` columns show which line is the header."""
    if not isinstance(path, Path):
        return _frame(path)
    suffix = path.suffix.lower()
    if suffix == ".npy":
        raise InputError("", "is an array, not a table; pass it as --chosen or --rejected")
    if suffix in (".parquet", ".pq"):
        return _parquet(path)
    if suffix in (".xlsx", ".xls", ".ods", ".json"):
        raise InputError("", "tables are read as CSV, JSON Lines (.jsonl) or Parquet; save it so")
    text = read_text(path, encoding, ", or give its --encoding").removeprefix("\ufeff")
    return _json_lines(text) if suffix in (".jsonl", ".ndjson") else _delimited(text, wanted)


def _parquet(path: Path) -> Grid:
    import pyarrow.parquet  # Slow to import.

    try:
        table = pyarrow.parquet.read_table(path)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError("", f"cannot be read as Parquet ({quoted(str(error))})") from None
    return _columns(table)


def _frame(frame: object) -> Grid:
    import pyarrow

    try:
        return _columns(pyarrow.table(frame))
    except (TypeError, ValueError, OverflowError, pyarrow.ArrowException) as error:
        reason = f"expected a path, a data frame or a dict of columns ({quoted(str(error))})"
        raise InputError("", reason) from None


def _columns(table: Any) -> Grid:
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return Grid(table.column_names, list(enumerate(map(list, rows), start=1)))


def _json_lines(text: str) -> Grid:
    objects = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            with within(f"row {number}"):
                objects[number] = fields.mapping(fields.parse_json(line), "")
    header = list(dict.fromkeys(key for row in objects.values() for key in row))
    return Grid(header, [(n, [row.get(key) for key in header]) for n, row in objects.items()])


def _rows(lines: list[str], delimiter: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its first line."""
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    first = start
    for row in reader:
        end = start + reader.line_num
        if any("\n" in cell for cell in row):
            try:  # A stray quote would swallow the rows after it.
                list(csv.reader(lines[first:end], reader.dialect, strict=True))
            except csv.Error:
                raise InputError(f"row {first + 1}", "a quotation mark is not closed") from None
        if any(cells := [cell.strip() for cell in row]):
            yield first + 1, cells
        first = end


def _find_header(lines: list[str], wanted: Collection[str]) -> tuple[str, int]:
    """The delimiter and line that show most wanted columns, or else the first with two cells."""
    keys = set(map(column_key, wanted))

    def merit(choice: tuple[str, int]) -> tuple[int, int, int]:
        delimiter, index = choice
        cells = next(csv.reader([lines[index]], delimiter=delimiter, skipinitialspace=True), [])
        found = len(keys & set(map(column_key, cells)))
        filled = sum(bool(cell.strip()) for cell in cells)
        filled += cells == ["", "0"]  # The header that pandas gives to a series.
        return found, filled if found else min(filled, 2), -index

    head = range(min(len(lines), _HEADER_SEARCH))
    return max(((delimiter, index) for index in head for delimiter in _DELIMITERS), key=merit)


def _delimited(text: str, wanted: Collection[str]) -> Grid:
    if not text.strip(f"{_DELIMITERS} \n"):
        raise InputError("", "is empty")
    csv.field_size_limit(limits.FILE_BYTES.most)  # Tables of responses have very long cells.
    lines = io.StringIO(text).readlines()
    delimiter, index = _find_header(lines, wanted)
    rows = _rows(lines, delimiter, index)
    _, header = next(rows, (0, [""]))
    while header and not header[-1]:
        header.pop()
    for number, cells in _rows([line.replace('"', "") for line in lines[:index]], delimiter):
        if sum(map(bool, cells)) >= len(header) and any(map(readings, cells)):
            raise InputError(
                f"row {number}", f"looks like data, but the header is in row {index + 1}"
            )
        _log.warning("Row %d is above the header, so it is taken for a title.", number)
    records: list[Record] = []
    keys = list(map(column_key, header))
    for number, cells in rows:
        if len(cells) < len(header) or any(cells[len(header) :]):
            count = len(cells) if len(cells) < len(header) else len(cells) - _trailing_blanks(cells)
            hint = (
                "; is a decimal comma not in quotes?"
                if count > len(header) and delimiter == ","
                else ""
            )
            reason = f"has {count} cells, but the header (row {index + 1}) has {len(header)}{hint}"
            raise InputError(f"row {number}", reason)
        if all(column_key(cell) == key for cell, key in zip(cells, keys, strict=False)):
            raise InputError(f"row {number}", "repeats the header; remove that row")
        records.append((number, list(cells[: len(header)])))
    return Grid(header, records, delimiter)


def _trailing_blanks(cells: list[str]) -> int:
    return next(i for i, cell in enumerate(reversed(cells)) if cell)
