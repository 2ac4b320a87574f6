"""The rows of a pairs table: who meets whom, with which features, and what each row counts for."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.formats.labels import is_skipped, require_distinct
from verify.formats.layout import PairsLayout
from verify.formats.roster import groups_of_rows, rows_in_words
from verify.formats.sides import Sides, from_arrays, from_columns, is_prefix
from verify.formats.sources import Source
from verify.formats.tables import Table, TableOptions
from verify.formats.votes import Vote, read_votes, with_usual_columns
from verify.model.errors import InputError, quoted

_log = logging.getLogger(__name__)
_NO_TEXT = "(empty)"
_LONGEST_ID = 100


@dataclass(frozen=True)
class Battles:
    """The rows that count. ``kept`` has their positions among all ``row_count``.

    ``data_rows`` has the position of each of those in the user's own data frame or arrays.
    """

    layout: PairsLayout
    sides: Sides
    votes: Sequence[Sequence[Vote]]  # For each label column.
    row_numbers: Sequence[int]
    kept: Sequence[int]
    row_count: int
    data_rows: Sequence[int]
    ids: Sequence[str] | None = None  # Of each row's first side, and then its second.
    voters: Sequence[str | None] | None = None
    groups: Sequence[str | None] | None = None


def read_battles(
    source: Source | None, layout: PairsLayout, options: TableOptions | None
) -> Battles:
    """With arrays for the sides, a table is needed only for the other columns."""
    named = [is_prefix(side) for side in (layout.chosen, layout.rejected) if side is not None]
    if len(named) == 1 or len(set(named)) > 1:
        reason = "give both, as two prefixes of columns or as two arrays"
        raise InputError("the options chosen and rejected", reason)
    in_arrays = named == [False, False]
    if source is None:
        if layout.columns() or not in_arrays:
            raise InputError("", "a file is needed, unless --chosen and --rejected are arrays")
        sides = from_arrays(layout)
        count = len(sides.points) // 2
        votes = [[Vote(first=1)] * count]
        rows = range(count)
        return Battles(layout, sides, votes, range(1, count + 1), rows, count, rows)

    table = Table(source, layout.columns(), options, likely=layout.likely_columns())
    layout, count = with_usual_columns(table, layout), len(table.row_numbers)
    if len(set(map(table.find, layout.labels or ()))) < len(layout.labels or ()):
        raise InputError("the option label", "names a column twice")
    require_distinct(layout)
    kept = _with_a_label(table, layout)
    data_rows, length = table.data_rows()
    sides = from_arrays(layout) if in_arrays else from_columns(table, layout)
    if in_arrays:
        if (height := len(sides.points) // 2) not in (count, length):
            raise InputError("", f"has {count:,} rows, but the arrays {height:,}")
        data_rows = data_rows if height == length else range(count)
        sides = _rows_of(sides, [data_rows[row] for row in kept])
    ids = _ids(table, layout, has_features=bool(sides.features))
    battles = Battles(
        layout,
        sides,
        read_votes(table, layout, ids),
        table.row_numbers,
        kept,
        count,
        data_rows,
        [name for row in zip(*ids, strict=True) for name in row] or None,
        groups_of_rows(table, layout.voter) if layout.voter else None,
        groups_of_rows(table, layout.group) if layout.group else None,
    )
    table.note_unused()
    return battles


def _with_a_label(table: Table, layout: PairsLayout) -> Sequence[int]:
    """A row whose labels are all skipped goes first, since its other cells may be unfit too."""
    everything = range(len(table.row_numbers))
    if not (layout.skipped and layout.labels):
        return everything
    columns = [table.texts(table.find(name), any_cell=True) for name in layout.labels]
    gone = [row for row in everything if all(is_skipped(cells[row], layout) for cells in columns)]
    if len(gone) == len(everything):
        raise InputError("the option skip", "leaves no row")
    if gone:
        labels = Counter(cells[row] for cells in columns for row in gone)
        counted = ", ".join(f"{quoted(label)} ({count:,})" for label, count in labels.items())
        _log.warning(
            "Skipped %s, with the labels %s.", rows_in_words(table.row_numbers, gone), counted
        )
        table.keep(kept := sorted(set(everything).difference(gone)))
        return kept
    return everything


def _rows_of(sides: Sides, kept: Sequence[int]) -> Sides:
    if 2 * len(kept) == len(sides.points):
        return sides
    places = [2 * row + side for row in kept for side in (0, 1)]
    listed = isinstance(sides.points, list)
    return replace(
        sides,
        points=[sides.points[k] for k in places] if listed else sides.points[places],
        stored=None,
    )


def _ids(table: Table, layout: PairsLayout, *, has_features: bool) -> list[list[str]]:
    """Each side's ids, if any. A text is its own id, exactly as it is, and may be empty."""
    both = [side for side in (layout.chosen, layout.rejected) if isinstance(side, str)]
    texts = list(map(table.find, both)) if both and all(map(table.has, both)) else []
    if layout.ids is None and (has_features or not texts):
        return []
    columns = texts if layout.ids is None else list(map(table.find, layout.ids))
    cells = [table.texts(column, any_cell=True) for column in columns]
    if columns != texts and all(len(cell) <= _LONGEST_ID for side in cells for cell in side):
        return table.names(columns)
    empty = sum(side.count("") for side in cells)
    note = f", and the {empty:,} that are empty are called {_NO_TEXT}" if empty else ""
    names = " and ".join(quoted(table.header[column]) for column in columns)
    _log.warning("Each different text in %s is a candidate%s.", names, note)
    return [[cell or _NO_TEXT for cell in side] for side in cells]
