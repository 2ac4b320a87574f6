"""The one table reader: columns by name, as exact numbers or as names."""

import json
import logging
import re
import unicodedata
from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite
from typing import Any

from flint import fmpq

from verify.formats.cells import MARKS, readings
from verify.formats.grid import column_key
from verify.formats.sources import Source, read_grid
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.rationals import to_fraction

_log = logging.getLogger(__name__)
_NAMED_COLUMNS, _LONG_TEXT, _MANY_CELLS = 40, 1_000, 10_000
_WHOLE = re.compile(r"^(-?[0-9]+)\.0+$")  # A column of ids with a gap turns 1 into 1.0 in pandas.
_LIST_OF_NUMBERS = re.compile(r"""\[\s*(?:\]|["']?[-+.0-9][-+.0-9eE/]*["']?\s*[,\]\s])""")
_SUMS, _MEANS = ("total", "totals", "grand total", "sum"), ("average", "mean", "avg")


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """Settles what a table itself leaves open.

    ``decimal`` is "." or ",". ``exact_names`` keeps names apart that differ only in case,
    spacing or a final period; without it they are an error.
    """

    decimal: str | None = None
    encoding: str = "utf-8"
    exact_names: bool = False


def loose(name: str) -> str:
    """What stays the same when a name is retyped carelessly."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


class Table:
    """A table with at least one row. Columns are given by position, from ``find``."""

    def __init__(
        self,
        path: Source,
        wanted: Collection[str],
        options: TableOptions | None,
        likely: Collection[str] = (),
    ) -> None:
        """The ``wanted`` columns must be there. The ``likely`` ones help to find the header."""
        self._options = options or TableOptions()
        if self._options.decimal is not None:
            fields.choice(self._options.decimal, "the option decimal", MARKS)
        grid = read_grid(path, [*wanted, *likely], self._options.encoding)
        self.header = [unicodedata.normalize("NFC", name.strip()) for name in grid.header]
        self._grid, self.index = grid, grid.index
        self.row_numbers = list(grid.row_numbers)
        self._kept: Sequence[int] | None = None  # The positions of the rows, if some are skipped.
        self._columns: dict[int, list[object]] = {}
        self._used: set[int] = set()
        self._by_key: dict[str, list[int]] = {}
        self._list_names(0)
        for name in wanted:
            self.find(name)
        if not self.row_numbers:
            raise InputError("", "has no rows of data")
        if not grid.lazy:
            self.load(range(len(self.header)))

    def _list_names(self, start: int) -> None:
        for column, name in enumerate(self.header[start:], start):
            self._by_key.setdefault(column_key(name), []).append(column)

    def data_rows(self) -> tuple[Sequence[int], int]:
        """The position that a data frame would give each row, and that frame's length.

        A row of empty cells is left out here, but pandas and ``csv`` keep it.
        """
        numbers, empty = self._grid.row_numbers, self._grid.empty
        shifted = [i + bisect(empty, number) for i, number in enumerate(numbers)]
        return shifted, len(numbers) + len(empty)

    def has(self, name: str) -> bool:
        return column_key(name) in self._by_key

    def load(self, columns: Iterable[int]) -> None:
        """Read these columns from the file in one go."""
        fresh = [column for column in dict.fromkeys(columns) if column not in self._columns]
        for column, cells in zip(fresh, self._grid.read(fresh) if fresh else (), strict=True):
            self._columns[column] = cells if self._kept is None else [cells[i] for i in self._kept]
        if self._kept is None:
            self._refuse_totals([self._columns[column][-1] for column in fresh])

    def _peek(self, column: int) -> list[object]:
        if column not in self._columns:
            self.load([column])
        return self._columns[column]

    def cells(self, column: int) -> list[object]:
        """The column counts as used from now on."""
        self._used.add(column)
        return self._peek(column)

    def keep(self, rows: Sequence[int]) -> None:
        """Skip all other rows from now on."""
        self._kept = rows if self._kept is None else [self._kept[i] for i in rows]
        self.row_numbers = [self.row_numbers[i] for i in rows]
        self._columns = {k: [cells[i] for i in rows] for k, cells in self._columns.items()}

    def note_unused(self) -> None:
        named = [(i, name) for i, name in enumerate(self._grid.header) if name]
        if unused := [quoted(name) for i, name in named if i not in self._used]:
            rest = f" and {len(unused) - _NAMED_COLUMNS:,} more" if unused[_NAMED_COLUMNS:] else ""
            _log.warning("Columns not used: %s%s.", ", ".join(unused[:_NAMED_COLUMNS]), rest)

    def has_numbers(self, column: int) -> bool:
        """Whether most of its cells are numbers."""
        cells = self._peek(column)
        short = (text for text in map(str, cells) if len(text) < _LONG_TEXT)
        return 2 * sum(bool(readings(text.strip())) for text in short) >= len(cells)

    def find(self, name: str, *, exact: bool = True) -> int:
        """The column with this name in any case. Of several, ``exact`` takes the one so spelt."""
        name = unicodedata.normalize("NFC", name.strip())
        matches = self._by_key.get(column_key(name), [])
        matches = [i for i in matches if exact and self.header[i] == name] or matches
        if len(matches) > 1:
            places = " and ".join(str(i + 1) for i in matches)
            raise InputError("header", f"columns {places} are both called {quoted(name)}")
        if not matches:
            shown = ", ".join(map(quoted, self.header[:12])) + (", ..." if self.header[12:] else "")
            hint = fields.suggestion(name, self.header)
            raise InputError("header", f"no column {quoted(name)} among {shown}{hint}")
        return matches[0]

    def spread(self, column: int) -> range:
        """Give each entry of a column of lists a column of its own."""
        start, name, rows = len(self.header), self.header[column], list[list[object]]()
        for row, cell in enumerate(self._filled(column)):
            with within(self.place(row, column)):
                listed = fields.parse_json(cell) if isinstance(cell, str) else cell
                rows.append(fields.sequence(listed, "", len(rows[0]) if rows else None))
        self.header += [f"{name}[{i}]" for i in range(len(rows[0]))]
        self._list_names(start)
        self._columns |= dict(enumerate(map(list, zip(*rows, strict=True)), start))
        return range(start, len(self.header))

    def has_lists(self, column: int) -> bool:
        """Of numbers, and not of messages, say."""
        cell = self._peek(column)[0]
        if isinstance(cell, str):
            return bool(_LIST_OF_NUMBERS.match(cell))
        return isinstance(cell, list) and not any(
            isinstance(x, dict | str) and not readings(str(x)) for x in cell
        )

    def float_matrix(self, columns: Sequence[int]) -> Any:
        """These columns in NumPy, if they hold many cells, all finite binary floats. Else None."""
        if len(self.row_numbers) * len(columns) <= _MANY_CELLS:
            return None
        self.load(columns)
        table = list(map(self.cells, columns))
        if not all(set(map(type, x)) == {float} and isfinite(sum(x)) for x in table):  # type: ignore[arg-type]
            return None
        import numpy as np

        return np.array(table).T

    def place(self, row: int, column: int | None = None) -> str:
        where = f"row {self.row_numbers[row]}"
        return where if column is None else f"{where}, column {quoted(self.header[column])}"

    def _filled(self, column: int) -> list[object]:
        cells = [cell.strip() if isinstance(cell, str) else cell for cell in self.cells(column)]
        for row, cell in enumerate(cells):
            if cell is None or cell == "":
                raise InputError(self.place(row, column), "the cell is empty")
        return cells

    def texts(self, column: int, *, any_cell: bool = False) -> list[str]:
        """Each cell as text, with accents in one form.

        With ``any_cell``, an empty cell is "", and a list or an object is its JSON.
        """
        result = []
        for row, cell in enumerate(self.cells(column) if any_cell else self._filled(column)):
            missing = cell is None or cell != cell  # NaN differs from itself.
            if not any_cell and (missing or isinstance(cell, list | dict)):
                raise fields.expected("a name", cell, self.place(row, column))
            if isinstance(cell, bool | list | dict):
                text = json.dumps(cell, ensure_ascii=False, default=str)
            else:
                text = "" if missing else str(cell).strip()
            if not text.isascii():
                text = unicodedata.normalize("NFC", fields.text(text, self.place(row, column)))
            result.append(text)
        return result

    def names(self, columns: Sequence[int]) -> list[list[str]]:
        """Columns whose cells refer to the same things, so that a variant spelling matters."""
        result = [self.texts(column) for column in columns]
        first: dict[str, tuple[str, int]] = {}
        for row, cells in enumerate(() if self._options.exact_names else zip(*result, strict=True)):
            for column, name in zip(columns, cells, strict=True):
                other, other_row = first.setdefault(_WHOLE.sub(r"\1", loose(name)), (name, row))
                if other != name:
                    clash = f"{quoted(name)} is {quoted(other)} in {self.place(other_row)}"
                    fix = "spell them alike, or pass --exact-names if they are different"
                    raise InputError(self.place(row, column), f"{clash}; {fix}")
        return result

    def numbers(self, columns: Sequence[int]) -> list[list[Fraction]]:
        """Columns of exact numbers. Together they show which decimal mark the table uses."""
        known: dict[object, dict[str, fmpq]] = {}
        self.load(columns)
        table = [
            [
                self._readings(row, column, cell, known)
                for row, cell in enumerate(self._filled(column))
            ]
            for column in columns
        ]
        shown = {next(iter(values)) for values in known.values() if len(values) == 1}
        mark = self._options.decimal or (next(iter(shown)) if len(shown) == 1 else None)
        return [
            [self._settle(row, column, values, mark, shown) for row, values in enumerate(cells)]
            for column, cells in zip(columns, table, strict=True)
        ]

    def decimals(self, column: int, rows: Sequence[int]) -> dict[int, Fraction]:
        """The numbers in some rows of a column. A binary float stands for its shortest decimal."""
        part = copy(self)
        part.keep(rows)
        cells = part.cells(column)
        cells[:] = [fields.Numeral(repr(x)) if isinstance(x, float) else x for x in cells]
        return dict(zip(rows, part.numbers([column])[0], strict=True))

    def _readings(
        self, row: int, column: int, cell: object, known: dict[object, dict[str, fmpq]]
    ) -> dict[str, fmpq]:
        if not isinstance(cell, str):
            cell = int(cell) if isinstance(cell, bool) else cell
            return dict.fromkeys(MARKS, fields.rational(cell, self.place(row, column)))
        if cell not in known:
            try:
                known[cell] = readings(cell)
            except InputError as error:
                raise type(error)(self.place(row, column), error.reason) from None
        if not known[cell]:
            raise InputError(self.place(row, column), f"{quoted(cell)} is not a number")
        return known[cell]

    def _settle(
        self, row: int, column: int, values: dict[str, fmpq], mark: str | None, shown: set[str]
    ) -> Fraction:
        if mark is not None and mark in values:
            return to_fraction(values[mark])
        cell, place = str(self._columns[column][row]), self.place(row, column)
        if self._options.decimal:
            raise InputError(
                place, f"{quoted(cell)} is not a number with the decimal mark {mark!r}"
            )
        if len(values) == 1 or values["."] == values[","]:
            return to_fraction(next(iter(values.values())))
        if "." in cell and not shown and self._grid.delimiter != ";":
            return to_fraction(values["."])
        small, large = sorted(values.values(), key=abs)
        meanings = f"{quoted(cell)} could be {float(small):g} or {large}"
        raise InputError(place, f"{meanings}; pass --decimal with the decimal mark, '.' or ','")

    def _refuse_totals(self, last: Sequence[object]) -> None:
        """A last row that says "total" and adds up a column would pass for data."""
        words = {loose(cell).rstrip(":") for cell in last if isinstance(cell, str)}
        above = len(self.row_numbers) - 1
        divisor = 1 if words & set(_SUMS) else above if words & set(_MEANS) else 0
        for cells in self._grid.read(range(len(self._grid.header))) if divisor and above else ():
            values = [readings(str(cell)[:_LONG_TEXT]) for cell in cells]
            for mark in MARKS:
                if all(mark in value for value in values):
                    *parts, stated = (value[mark] for value in values)
                    if abs(sum(parts, fmpq(0)) / divisor - stated) * 100 <= abs(stated):
                        raise InputError(
                            self.place(-1), "summarises the rows above; remove that row"
                        )
