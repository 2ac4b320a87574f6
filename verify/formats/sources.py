"""From a file or a data frame to its cells, by the reader for its format."""

import csv
import io
import logging
import warnings
from collections.abc import Collection, Iterator, Mapping
from datetime import date, time, timedelta
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from verify.formats.grid import HEADER_SEARCH, Grid, header_merit, under_header
from verify.formats.reading import is_standard_input, read_data, read_text, stem_of, suffix_of
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within

_log = logging.getLogger(__name__)
_DELIMITERS = ",;\t|"
PARQUET, JSON_LINES, WORKBOOKS = (".parquet", ".pq"), (".jsonl", ".ndjson"), (".xlsx", ".xlsm")
BINARY_TABLES = (*PARQUET, *WORKBOOKS, ".npz")
_NO_TABLES = {
    ".npy": "an array; pass it as --chosen or --rejected",
    **dict.fromkeys(
        (".soc", ".soi", ".toc", ".toi", ".cat"), "a PrefLib file; use 'import preflib'"
    ),
    **dict.fromkeys((".ine", ".ext"), "a polyhedron; use 'axiomcert region'"),
}

Source: TypeAlias = Path | Any
"""A file, a data frame, a dict of columns, or a Grid that has been read."""


def title(source: Source) -> str | None:
    return stem_of(source) if isinstance(source, Path) else None


def read_grid(source: Source, wanted: Collection[str], encoding: str) -> Grid:
    """In a CSV file or a sheet, the ``wanted`` columns show which row is the header."""
    if isinstance(source, Grid):
        return source
    suffix = suffix_of(source) if isinstance(source, Path) else None
    if suffix is None or suffix in PARQUET:
        from verify.formats import arrow  # Slow to import.

        return arrow.frame_grid(source) if suffix is None else arrow.parquet_grid(source)
    if suffix in _NO_TABLES:
        raise InputError("", f"is not a table, but {_NO_TABLES[suffix]}")
    if suffix in WORKBOOKS:
        return _sheet(source, wanted)
    if suffix == ".npz":
        from verify.formats.matrices import npz_grid

        return npz_grid(source)
    return text_grid(source, read_text(source, encoding, ", or give its --encoding"), wanted)


def text_grid(path: Path, text: str, wanted: Collection[str]) -> Grid:
    """Standard input has no name to tell its format, so there a first bracket does."""
    suffix = suffix_of(path)
    if is_standard_input(path):
        suffix = {"[": ".json", "{": ".jsonl"}.get(text.lstrip()[:1], ".csv")
    if suffix == ".json":
        return _objects(_json_array(text))
    return _objects(_json_lines(text)) if suffix in JSON_LINES else _delimited(text, wanted)


def _json_array(text: str) -> dict[int, object]:
    advice = "if it has an object on each line, name it .jsonl"
    try:
        listed = fields.parse_json(text)
    except InputError as error:
        raise type(error)(error.place, f"{error.reason}; {advice}") from None
    if not isinstance(listed, list):
        raise InputError("", "a table in JSON is an array with an object for each row")
    return dict(enumerate(listed, start=1))


def _json_lines(text: str) -> dict[int, object]:
    rows = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if line.strip():
            with within(f"row {number}"):
                rows[number] = fields.parse_json(line)
    return rows


def _objects(rows: Mapping[int, object]) -> Grid:
    objects = {number: fields.mapping(row, f"row {number}") for number, row in rows.items()}
    header = list(dict.fromkeys(key for row in objects.values() for key in row))
    return Grid.of(header, [(n, [row.get(key) for key in header]) for n, row in objects.items()])


def _sheet(path: Path, wanted: Collection[str]) -> Grid:
    """The first sheet. A formula gives the value that was saved with it."""
    import openpyxl  # Slow to import.

    data = io.BytesIO(read_data(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            first, *others = openpyxl.load_workbook(data, data_only=True).worksheets
    except Exception as error:  # noqa: BLE001  (openpyxl passes on whatever its parsers raise)
        raise InputError(
            "", f"cannot be read as an Excel workbook ({quoted(str(error))})"
        ) from None
    if others:
        names = ", ".join(quoted(sheet.title) for sheet in others)
        _log.warning("The first sheet, %s, is read. Not used: %s.", quoted(first.title), names)
    listed = list(enumerate((list(map(_sheet_cell, row)) for row in first.values), start=1))
    rows = [(number, cells) for number, cells in listed if any(cell != "" for cell in cells)]
    if not rows:
        raise InputError("", "is empty")
    start = max(range(len(rows[:HEADER_SEARCH])), key=lambda i: header_merit(rows[i][1], wanted))
    return under_header(rows[:start], listed[rows[start][0] - 1 :], None)


def _sheet_cell(value: object) -> object:
    """A number is the decimal that was typed, as it would be in the sheet saved as CSV."""
    if isinstance(value, float):
        return fields.Numeral(repr(value))
    if isinstance(value, str | date | time | timedelta):
        return str(value).strip()
    return "" if value is None else value


def _rows(lines: list[str], delimiter: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """The rows, each with the number of its first line. A blank line is no row."""
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    first = start
    for row in reader:
        end = start + reader.line_num
        if any("\n" in cell for cell in row):
            try:  # A stray quote would swallow the rows after it.
                list(csv.reader(lines[first:end], reader.dialect, strict=True))
            except csv.Error:
                raise InputError(f"row {first + 1}", "a quotation mark is not closed") from None
        if any(cells := [cell.strip() for cell in row]) or row[1:] or '"' in lines[first]:
            yield first + 1, cells
        first = end


def _delimited(text: str, wanted: Collection[str]) -> Grid:
    if not text.strip(f"{_DELIMITERS} \n"):
        raise InputError("", "is empty")
    csv.field_size_limit(limits.FILE_BYTES.most)  # Tables of responses have very long cells.
    lines = io.StringIO(text).readlines()

    def merit(choice: tuple[int, str]) -> tuple[int, int]:
        reader = csv.reader([lines[choice[0]]], delimiter=choice[1], skipinitialspace=True)
        return header_merit(next(reader, []), wanted)

    start, delimiter = max(product(range(len(lines[:HEADER_SEARCH])), _DELIMITERS), key=merit)
    titles = _rows([line.replace('"', "") for line in lines[:start]], delimiter)
    return under_header(titles, _rows(lines, delimiter, start), delimiter)
