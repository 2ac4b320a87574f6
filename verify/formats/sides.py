"""The features of both sides of each comparison, from columns or from arrays."""

import logging
import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from verify.formats.grid import column_key
from verify.formats.layout import SUFFIXES, PairsLayout
from verify.formats.matrices import float_matrix, read_array
from verify.formats.reading import suffix_of
from verify.formats.tables import Table
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.npy import Array
from verify.model.rationals import to_fraction

_log = logging.getLogger(__name__)

Point: TypeAlias = tuple[Fraction, ...]
Columns: TypeAlias = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Sides:
    """``points`` holds the first side of each row and then its second, as a list or an array."""

    features: Sequence[str]
    points: Any
    stored: Array | None = None  # The same points, if they already are an array for a file.

    def exact(self) -> list[Point]:
        if isinstance(self.points, list):
            return self.points
        return [tuple(map(Fraction, point)) for point in self.points.tolist()]

    def keys(self) -> Sequence[Hashable]:
        """Equal for equal points."""
        if isinstance(self.points, list):
            return self.points
        from verify.formats.sidecars import first_equal_rows

        return list(first_equal_rows(self.points).tolist())


def is_prefix(side: object) -> bool:
    return isinstance(side, str) and suffix_of(Path(side)) not in (".npy", ".npz")


def from_columns(table: Table, layout: PairsLayout) -> Sides:
    columns = (_prefixed_columns if layout.chosen is not None else _suffixed_columns)(table, layout)
    flat, width = [pair[side] for side in (0, 1) for pair in columns.values()], len(columns)
    if (matrix := table.float_matrix(flat)) is not None:
        return Sides(list(columns), matrix.reshape(-1, width))
    rows = zip(*table.numbers(flat), strict=True) if flat else [()] * len(table.row_numbers)
    return Sides(list(columns), [p for row in rows for p in (row[:width], row[width:])])


def paired_columns(
    header: Sequence[str], names: Sequence[str] | None
) -> dict[str, tuple[str, str]]:
    """Each feature's name, and its columns for the first and the second side."""
    keys = {column_key(name): name for name in header}

    def sides(stem: str) -> list[tuple[str, str]]:
        both = ((stem + a, stem + b) for a, b in SUFFIXES)
        return [(keys[a], keys[b]) for a, b in both if a in keys and b in keys]

    if names is None:
        stems = (match[1] for key in keys if (match := re.fullmatch(r"(.+?)(?:_?1|_a)", key)))
        names = list(dict.fromkeys(stem for stem in stems if sides(stem)))
    for name in names:
        if len(sides(column_key(name))) != 1:
            usual = f"{quoted(name + '_1')} and {quoted(name + '_2')}"
            reason = f"the feature {quoted(name)} needs one pair of columns, such as {usual}"
            raise InputError("header", reason)
    return {name: sides(column_key(name))[0] for name in names}


def _suffixed_columns(table: Table, layout: PairsLayout) -> Columns:
    taken = set(map(table.find, layout.columns()))
    free = [name for i, name in enumerate(table.header) if i not in taken]
    pairs = paired_columns(free, layout.features)
    used = {column_key(name) for pair in pairs.values() for name in pair}
    for name in free if layout.features is None else ():
        if column_key(name) not in used and re.search(r"_[12ab]$", column_key(name)):
            _log.warning("Column %s has no partner, so it is not a feature.", quoted(name))
    columns = {
        name: (table.find(a, exact=False), table.find(b, exact=False))
        for name, (a, b) in pairs.items()
    }
    if layout.features is not None:
        return columns
    table.load(chain(*columns.values()))
    return {name: pair for name, pair in columns.items() if any(map(table.has_numbers, pair))}


def _prefixed_columns(table: Table, layout: PairsLayout) -> Columns:
    """A column of lists with just the prefix as its name, or else all that start with it."""
    prefixes = [str(layout.chosen), str(layout.rejected)]
    keys = list(map(column_key, prefixes))
    if keys[0] == keys[1]:
        raise InputError("the options chosen and rejected", "are the same")
    taken = set(map(table.find, layout.columns()))
    found: list[dict[str, int]] = [{}, {}]
    for column, key in enumerate(map(column_key, table.header)):
        matches = [side for side in (0, 1) if key.startswith(keys[side]) and column not in taken]
        if matches:
            side = max(matches, key=lambda side: len(keys[side]))
            name = key.removeprefix(keys[side]).lstrip("_.")
            if found[side].setdefault(name, column) != column:
                reason = f"columns {found[side][name] + 1} and {column + 1} name the same feature"
                raise InputError("header", reason)
    for prefix, columns in zip(prefixes, found, strict=True):
        if not columns and not table.has(prefix):
            hint = fields.suggestion(prefix, table.header)
            raise InputError("header", f"no column starts with {quoted(prefix)}{hint}")
    table.load(chain(*(columns.values() for columns in found)))
    lists = [name for name, column in found[0].items() if table.has_lists(column)]
    if lists and (lists == [""] or len(found[0]) == 1) and lists[0] in found[1]:
        first, second = (table.spread(columns[lists[0]]) for columns in found)
        if len(first) != len(second):
            reason = f"the chosen side has {len(first)} entries, and the rejected {len(second)}"
            raise InputError(table.place(0), reason)
        names = _feature_names(layout, len(first))
        return dict(zip(names, zip(first, second, strict=True), strict=True))
    return _matched(table, found, layout.features)


def _matched(table: Table, found: list[dict[str, int]], wanted: Sequence[str] | None) -> Columns:
    def shown(name: str) -> str:
        return f"x{name or 1}" if name.isdigit() or not name else name

    columns: Columns = {}
    asked = None if wanted is None else set(map(column_key, wanted))
    for name in found[0] | found[1]:
        own = [side[name] for side in found if name in side]
        title = quoted(table.header[own[0]])
        if asked is not None and not asked & {name, shown(name)}:
            continue
        if asked is None and not any(map(table.has_numbers, own)):
            continue
        if len(own) < 2:
            raise InputError("header", f"column {title} has no partner on the other side")
        if columns.setdefault(shown(name), (own[0], own[1])) != (own[0], own[1]):
            raise InputError("header", f"two features would be called {quoted(shown(name))}")
    if wanted is None:
        return columns
    for name in wanted:
        if shown(column_key(name)) not in columns:
            raise InputError("header", f"no column for the feature {quoted(name)}")
    return {name: columns[shown(column_key(name))] for name in wanted}


def _feature_names(layout: PairsLayout, size: int) -> Sequence[str]:
    if (
        layout.features is not None
        and not len(layout.features) == len(set(layout.features)) == size
    ):
        raise InputError(
            "the option features", f"needs a different name for each of {size} entries"
        )
    return layout.features or [f"x{i + 1}" for i in range(size)]


def from_arrays(layout: PairsLayout) -> Sides:
    first, second = _side(layout.chosen, "chosen"), _side(layout.rejected, "rejected")
    shapes = [f"{len(side):,} rows of {len(side[0]):,}" for side in (first, second)]
    if shapes[0] != shapes[1]:
        raise InputError("", f"the chosen side has {shapes[0]}, but the rejected has {shapes[1]}")
    names = _feature_names(layout, len(first[0]))
    if isinstance(first, list) or isinstance(second, list) or first.dtype.kind != second.dtype.kind:
        both = zip(_exact(first, "chosen"), _exact(second, "rejected"), strict=True)
        return Sides(names, [point for row in both for point in row])
    from verify.formats.sidecars import to_array, to_numpy

    return Sides(names, to_numpy(stored := to_array(first, second)), stored)


def _side(given: object, option: str) -> Any:
    if isinstance(given, str | os.PathLike):
        with within(os.fspath(given)):
            return _side(read_array(Path(given), option), "")
    with within(option):
        matrix = float_matrix(given) if hasattr(given, "__array__") else None
        return _exact(given, "") if matrix is None else matrix


def _exact(rows: object, place: str) -> list[Point]:
    points: list[Point] = []
    for i, row in enumerate(fields.sequence(rows, place), start=1):
        where = f"{place} row {i}".strip()
        entries = fields.sequence(row, where, len(points[0]) if points else None)
        points.append(tuple(to_fraction(fields.rational(x, where)) for x in entries))
    if not points or not points[0]:
        raise InputError(place, "has no rows or no features")
    return points
