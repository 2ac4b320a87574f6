"""Pairs tables: a row for each comparison, with both sides' features and a label."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

from verify.formats.cells import readings
from verify.formats.roster import Member, group_lists, groups_of_rows, name_members, rows_in_words
from verify.formats.sources import column_key
from verify.formats.tables import Table, TableOptions, loose
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance

_log = logging.getLogger(__name__)
_SUFFIXES = (("_1", "_2"), ("_a", "_b"), ("1", "2"))

Point: TypeAlias = tuple[Fraction, ...]


@dataclass(frozen=True, kw_only=True)
class PairsLayout:
    """Which columns and labels mean what. None leaves the usual layout."""

    labels: Sequence[str] = ("label",)
    first: str | None = None
    tie: str | None = None
    features: Sequence[str] | None = None
    voter: str | None = None
    ids: Sequence[str] | None = None
    group: str | None = None

    def columns(self) -> list[str]:
        return [*self.labels, *(self.ids or ()), *filter(None, (self.voter, self.group))]

    def feature_names(self) -> list[str]:
        """The columns that the named features may have."""
        return [name + end for name in self.features or () for ends in _SUFFIXES for end in ends]


def paired_columns(
    header: Sequence[str], names: Sequence[str] | None
) -> dict[str, tuple[str, str]]:
    """Each feature's name, and its columns for the first and the second side."""
    keys = {column_key(name): name for name in header}

    def sides(stem: str) -> list[tuple[str, str]]:
        both = ((stem + a, stem + b) for a, b in _SUFFIXES)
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


def feature_columns(table: Table, layout: PairsLayout) -> dict[str, tuple[int, int]]:
    taken = set(map(table.find, layout.columns()))
    free = [name for i, name in enumerate(table.header) if i not in taken]
    pairs = paired_columns(free, layout.features)
    used = {column_key(name) for pair in pairs.values() for name in pair}
    for name in free if layout.features is None else ():
        if column_key(name) not in used and re.search(r"_[12ab]$", column_key(name)):
            _log.warning("Column %s has no partner, so it is not a feature.", quoted(name))
    return {
        name: (table.find(a, exact=False), table.find(b, exact=False))
        for name, (a, b) in pairs.items()
    }


def _same_label(cell: str, value: str) -> bool:
    ours, theirs = readings(cell).values(), readings(value).values()
    return loose(cell) == loose(value) or any(a == b for a in ours for b in theirs)


def winners(table: Table, layout: PairsLayout) -> list[list[int | None]]:
    """For each label column and row: 0 if the first side won, 1 if the second, None for a tie."""
    first = "0" if layout.first is None else layout.first
    if layout.tie is not None and _same_label(layout.tie, first):
        raise InputError("the option tie", "is the label that means that the first won")
    columns = list(map(table.find, layout.labels))
    cells = [table.texts(column) for column in columns]
    meaning: dict[str, int | None] = {}
    second = None
    # The commonest other label means "second", so that a rare slip is what gets reported.
    for cell, _ in Counter(cell for column in cells for cell in column).most_common():
        if _same_label(cell, first):
            meaning[cell] = 0
        elif layout.tie is not None and _same_label(cell, layout.tie):
            meaning[cell] = None
        elif _same_label(cell, second := second or cell):
            meaning[cell] = 1
    unseen = 0 not in meaning.values()
    for column, labels in zip(columns, cells, strict=True):
        for row, cell in enumerate(labels):
            guessed = unseen and layout.first is None and not _same_label(cell, "1")
            if cell not in meaning or (guessed and meaning[cell] == 1):
                reason = (
                    f"the label is {quoted(cell)}, and no row has {quoted(first)}; "
                    "pass --first with the label that means that the first won"
                    if unseen
                    else f"{quoted(cell)} is a third label beside {quoted(first)} and "
                    f"{quoted(second)}; if it marks a tie, pass --tie"
                )
                raise InputError(table.place(row, column), reason)
    if second is not None and unseen and layout.first is not None:
        _log.warning("No row has the label %s, so the second side always wins.", quoted(first))
    elif second is not None and layout.first is None and not _same_label(second, "1"):
        _log.warning(
            "The label %s is taken to mean that the second won. If it marks a tie, pass --tie.",
            quoted(second),
        )
    return [[meaning[cell] for cell in column] for column in cells]


def note_ties(table: Table, columns: list[list[int | None]]) -> None:
    if tied := [row for row, labels in enumerate(zip(*columns, strict=True)) if None in labels]:
        _log.warning("A tie gives no comparison: %s.", rows_in_words(table, tied))


def points(table: Table, features: Collection[tuple[int, int]]) -> list[tuple[Point, Point]]:
    """Each row's features, for the first and the second side."""
    values = table.numbers([column for pair in features for column in pair])
    rows = zip(*values, strict=True) if values else [()] * len(table.row_numbers)
    return [(row[0::2], row[1::2]) for row in rows]


def _members(
    table: Table, layout: PairsLayout, sides: list[tuple[Point, Point]]
) -> tuple[list[list[Member]], dict[Member, Point]]:
    """The two candidates of each row, and every candidate's features."""
    ids = table.names(list(map(table.find, layout.ids))) if layout.ids else None
    serials: dict[tuple[str | None, Point], str] = {}
    first_seen: dict[Member, tuple[Point, int]] = {}
    rows: list[list[Member]] = []
    for row, group in enumerate(groups_of_rows(table, layout.group)):
        rows.append([])
        for side, point in enumerate(sides[row]):
            own = (
                ids[side][row]
                if ids
                else serials.setdefault((group, point), f"c{len(serials) + 1}")
            )
            known, origin = first_seen.setdefault((group, own), (point, row))
            if known != point:
                reason = f"{quoted(own)} has other features in {table.place(origin)}"
                raise InputError(table.place(row), reason)
            rows[row].append((group, own))
        if ids and ids[0][row] == ids[1][row]:
            raise InputError(table.place(row), f"{quoted(ids[0][row])} is compared with itself")
    return rows, {member: point for member, (point, _) in first_seen.items()}


def read_pairs(path: Path, layout: PairsLayout, options: TableOptions | None) -> Instance:
    if layout.ids is not None and len(layout.ids) != 2:
        raise InputError("the option ids", "needs two columns, one for each side")
    table = Table(path, layout.columns(), options)
    if len(set(map(table.find, layout.labels))) < len(layout.labels):
        raise InputError("the option label", "names a column twice")
    features = feature_columns(table, layout)
    if not features and not layout.ids:
        raise InputError(
            "header", "no columns pair up as NAME_1 and NAME_2, and --ids is not given"
        )
    rows, candidates = _members(table, layout, points(table, features.values()))
    names = name_members(candidates)
    people = groups_of_rows(table, layout.voter)

    ballots: dict[tuple[str | None, str], Counter[tuple[str, str]]] = {}
    columns = winners(table, layout)
    note_ties(table, columns)
    for label, sides in zip(layout.labels, columns, strict=True):
        for row, (side, members) in enumerate(zip(sides, rows, strict=True)):
            ballot = ballots.setdefault((people[row], label), Counter())
            if side is not None and members[0] != members[1]:
                ballot[names[members[side]], names[members[1 - side]]] += 1
    if equal := [row for row, members in enumerate(rows) if members[0] == members[1]]:
        _log.warning(
            "Equal features on both sides give no comparison: %s.", rows_in_words(table, equal)
        )
    several = len(layout.labels) > 1
    return Instance(
        {names[member]: point for member, point in candidates.items()},
        [
            {
                "name": label if person is None else f"{person}/{label}" if several else person,
                "comparisons": [(*pair, count) for pair, count in ballot.items()],
            }
            for (person, label), ballot in ballots.items()
        ],
        rule={"degree": 1 if features else "free"},
        groups=group_lists(names),
        features=list(features),
        name=path.stem,
    )
