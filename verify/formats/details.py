"""A user's own columns about the candidates of an instance, such as texts, systems or lengths."""

import logging
from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from verify.formats.grid import column_key
from verify.formats.origins import read_origins
from verify.formats.sources import Source
from verify.formats.tables import Table, TableOptions
from verify.kernel.profile import Pair, Profile
from verify.model.errors import InputError

Place: TypeAlias = tuple[int, int]
"""A row, from 0, and a side, 0 or 1."""

_log = logging.getLogger(__name__)
_SIDES = (("1", "2"), ("a", "b"), ("chosen", "rejected"), ("left", "right"), ("first", "second"))
_FORMS = ("{stem}_{end}", "{end}_{stem}", "{stem}{end}")
_FEW_VALUES = 8  # A column with no more numbers than this holds categories.


class Column(NamedTuple):
    """The cells for the first side and for the second. Unless ``is_paired``, they are the same."""

    title: str
    cells: Sequence[Sequence[str]] | Sequence[Sequence[Fraction]]
    is_paired: bool

    def at(self, place: Place) -> str | Fraction:
        return self.cells[place[1]][place[0]]


class Details:
    """The table has a row for each candidate, or is the pairs table that was imported."""

    def __init__(
        self,
        source: Source,
        profile: Profile,
        text: Sequence[str],
        by: Sequence[str],
        options: TableOptions | None,
    ) -> None:
        self._table = Table(source, [], options, likely=[*text, *by, "id"])
        self._meetings: dict[Pair, dict[tuple[Place, Place], None]] = {}
        self.data_rows = self._table.data_rows()[0]
        self._homes = self._by_id(profile) or self._by_position(profile)
        self.texts = [self._text(*found) for found in dict.fromkeys(map(self._find, text))]
        categories = map(self._category, by)
        self.categories = list({column.title: column for column in categories}.values())

    def places(self, pair: Pair) -> list[tuple[Place, Place]]:
        """Where the winner and the loser are, for each row in which they meet."""
        if pair in self._meetings:
            return list(self._meetings[pair])
        winner, loser = map(self._homes.get, pair)
        return [(winner, loser)] if winner and loser else []

    def _by_id(self, profile: Profile) -> dict[int, Place] | None:
        table, key = self._table, next(filter(self._table.has, ("id", "name")), None)
        if key is None:
            return None
        ids = table.texts(table.find(key), any_cell=True)
        if table.has("group") and profile.index.keys().isdisjoint(ids):
            groups = table.texts(table.find("group"), any_cell=True)
            ids = [f"{group}/{name}" for group, name in zip(groups, ids, strict=True)]
        rows = {name: row for row, name in reversed(list(enumerate(ids)))}
        if not profile.index.keys() <= rows.keys():
            return None
        return {candidate: (rows[name], 0) for name, candidate in profile.index.items()}

    def _by_position(self, profile: Profile) -> dict[int, Place]:
        origins, count = read_origins(profile), len(self._table.row_numbers)
        _log.warning("The details are matched by row, so they must be in the imported order.")
        if origins is None and count == len(profile.names):
            return {candidate: (candidate, 0) for candidate in range(count)}
        if origins is not None and count == origins.row_count:
            self.data_rows = range(count)
        position = {row + 1: i for i, row in enumerate(self.data_rows)}
        fits = origins is not None and self.data_rows[-1] + 1 == origins.row_count
        if origins is None or not fits or any(vote.row not in position for vote in origins.votes):
            wanted = f"one for each of the {len(profile.names):,} candidates"
            wanted = wanted if origins is None else f"the {origins.row_count:,} that were imported"
            reason = f"has {count:,} rows, and needs {wanted}"
            raise InputError("", f"{reason}, or else a column 'id' that names every candidate")
        homes: dict[int, Place] = {}
        for vote in origins.votes:
            first, second = (position[vote.row], 0), (position[vote.row], 1)
            self._meetings.setdefault((vote.first, vote.second), {})[first, second] = None
            self._meetings.setdefault((vote.second, vote.first), {})[second, first] = None
            homes.setdefault(vote.first, first)
            homes.setdefault(vote.second, second)
        return homes

    def _find(self, name: str) -> tuple[str, tuple[int, ...]]:
        """A title, and one column or a column for each side. One of those two stands for both."""
        table, key = self._table, column_key(name)
        for ends in _SIDES if self._meetings else ():
            cut = [
                x.strip("_") for end in ends for x in (key.removesuffix(end), key.removeprefix(end))
            ]
            for stem, form in product(cut if table.has(name) else [key], _FORMS):
                both = [form.format(stem=stem, end=end).strip("_") for end in ends]
                if all(map(table.has, both)) and (key in both or not table.has(name)):
                    return stem or "text", tuple(map(table.find, both))
        return table.header[table.find(name)], (table.find(name),)

    def _text(self, title: str, columns: Sequence[int]) -> Column:
        cells = [self._table.texts(column, any_cell=True) for column in columns]
        return Column(title, [cells[0], cells[-1]], len(columns) == 2)

    def _category(self, name: str) -> Column:
        """Without a column of that name, "length" is that of the last text that differs by side."""
        try:
            title, columns = self._find(name)
        except InputError:
            texts = [column for column in self.texts if column.is_paired or not self._meetings]
            if column_key(name) != "length" or not texts:
                raise
            lengths = [[Fraction(len(str(cell))) for cell in side] for side in texts[-1].cells]
            return Column(f"characters of {texts[-1].title}", lengths, True)
        column, table = self._text(title, columns), self._table
        if len({*column.cells[0], *column.cells[1]}) <= _FEW_VALUES:
            return column
        if not all(map(table.has_numbers, columns)):
            return column
        numbers = table.numbers(columns)
        return column._replace(cells=[numbers[0], numbers[-1]])
