"""The one table reader: columns by name, as exact numbers or as names."""

import json
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite

from flint import fmpq

from verify.formats.cells import MARKS, readings
from verify.formats.sources import Source, column_key, read_grid
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.rationals import to_fraction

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
        self._delimiter = grid.delimiter
        self.row_numbers = [number for number, _ in grid.records]
        self._rows = [cells for _, cells in grid.records]
        for name in wanted:
            self.find(name)
        if not self._rows:
            raise InputError("", "has no rows of data")
        self._refuse_totals()

    def has(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.header)

    def has_numbers(self, column: int) -> bool:
        """Whether most of its cells are numbers."""
        return 2 * sum(bool(readings(str(row[column]))) for row in self._rows) >= len(self._rows)

    def find(self, name: str, *, exact: bool = True) -> int:
        """The column with this name in any case. Of several, ``exact`` takes the one so spelt."""
        name = unicodedata.normalize("NFC", name.strip())
        matches = [i for i, own in enumerate(self.header) if column_key(own) == column_key(name)]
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
        start, name = len(self.header), self.header[column]
        size = None
        for row, cells in enumerate(self._rows):
            cell = self._cell(row, column)
            with within(self.place(row, column)):
                listed = fields.parse_json(cell) if isinstance(cell, str) else cell
                cells.extend(entries := fields.sequence(listed, "", size))
            size = len(entries)
        self.header += [f"{name}[{i}]" for i in range(size or 0)]
        return range(start, len(self.header))

    def has_lists(self, column: int) -> bool:
        cell = self._rows[0][column]
        return isinstance(cell, list) or (isinstance(cell, str) and cell.startswith("["))

    def floats(self, columns: Sequence[int]) -> list[list[object]] | None:
        """The rows of these columns, if every cell is a finite binary float."""
        rows = [[cells[column] for column in columns] for cells in self._rows]
        binary = all(set(map(type, row)) == {float} and isfinite(sum(row)) for row in rows)  # type: ignore[arg-type]
        return rows if binary else None

    def place(self, row: int, column: int | None = None) -> str:
        where = f"row {self.row_numbers[row]}"
        return where if column is None else f"{where}, column {quoted(self.header[column])}"

    def _cell(self, row: int, column: int) -> object:
        cell = self._rows[row][column]
        cell = cell.strip() if isinstance(cell, str) else cell
        if cell is None or cell == "":
            raise InputError(self.place(row, column), "the cell is empty")
        return cell

    def texts(self, column: int) -> list[str]:
        """Each cell as text, with accents in one form."""
        result = []
        for row in range(len(self._rows)):
            cell = self._cell(row, column)
            if isinstance(cell, list | dict) or cell != cell:  # NaN differs from itself.
                raise fields.expected("a name", cell, self.place(row, column))
            text = json.dumps(cell) if isinstance(cell, bool) else str(cell)
            result.append(unicodedata.normalize("NFC", fields.text(text, self.place(row, column))))
        return result

    def names(self, columns: Sequence[int]) -> list[list[str]]:
        """Columns whose cells refer to the same things, so that a variant spelling matters."""
        result = [self.texts(column) for column in columns]
        first: dict[str, tuple[str, int]] = {}
        for row, cells in enumerate(() if self._options.exact_names else zip(*result, strict=True)):
            for column, name in zip(columns, cells, strict=True):
                other, other_row = first.setdefault(loose(name), (name, row))
                if other != name:
                    clash = f"{quoted(name)} is {quoted(other)} in {self.place(other_row)}"
                    fix = "spell them alike, or pass --exact-names if they are different"
                    raise InputError(self.place(row, column), f"{clash}; {fix}")
        return result

    def numbers(self, columns: Sequence[int]) -> list[list[Fraction]]:
        """Columns of exact numbers. Together they show which decimal mark the table uses."""
        known: dict[object, dict[str, fmpq]] = {}
        table = [
            [self._readings(row, column, known) for row in range(len(self._rows))]
            for column in columns
        ]
        shown = {next(iter(values)) for values in known.values() if len(values) == 1}
        mark = self._options.decimal or (next(iter(shown)) if len(shown) == 1 else None)
        return [
            [self._settle(row, column, values, mark, shown) for row, values in enumerate(cells)]
            for column, cells in zip(columns, table, strict=True)
        ]

    def _readings(
        self, row: int, column: int, known: dict[object, dict[str, fmpq]]
    ) -> dict[str, fmpq]:
        cell = self._cell(row, column)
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
        cell, place = str(self._rows[row][column]), self.place(row, column)
        if self._options.decimal:
            raise InputError(
                place, f"{quoted(cell)} is not a number with the decimal mark {mark!r}"
            )
        if len(values) == 1 or values["."] == values[","]:
            return to_fraction(next(iter(values.values())))
        if "." in cell and not shown and self._delimiter != ";":
            return to_fraction(values["."])
        small, large = sorted(values.values(), key=abs)
        meanings = f"{quoted(cell)} could be {float(small):g} or {large}"
        raise InputError(place, f"{meanings}; pass --decimal with the decimal mark, '.' or ','")

    def _refuse_totals(self) -> None:
        """A last row that says "total" and adds up a column would pass for data."""
        *body, last = self._rows
        words = {loose(cell).rstrip(":") for cell in last if isinstance(cell, str)}
        divisor = 1 if words & set(_SUMS) else len(body) if words & set(_MEANS) else 0
        for column in range(len(self.header) if divisor and body else 0):
            values = [readings(str(cells[column])) for cells in (*body, last)]
            for mark in MARKS:
                if all(mark in value for value in values):
                    *parts, stated = (value[mark] for value in values)
                    if abs(sum(parts, fmpq(0)) / divisor - stated) * 100 <= abs(stated):
                        raise InputError(
                            self.place(-1), "summarises the rows above; remove that row"
                        )
