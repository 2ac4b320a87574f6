"""An instance from a pairs table: a row for each comparison, with both sides' features."""

import logging
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from verify.formats.labels import winners
from verify.formats.layout import PairsLayout
from verify.formats.roster import group_lists, groups_of_rows, name_members, rows_in_words
from verify.formats.sides import Sides, read_sides
from verify.formats.sources import Source, title
from verify.formats.tables import TableOptions
from verify.model.arrays import Listed, Points
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance

_log = logging.getLogger(__name__)
_MANY_COMPARISONS = 1_000


@dataclass
class _Ballot:
    wins: Counter[tuple[int, int]] = field(default_factory=Counter)
    ties: dict[tuple[int, int], None] = field(default_factory=dict)


def _column(sides: Sides, name: str | None) -> Sequence[str | None]:
    return groups_of_rows(sides.table, name) if sides.table else [None] * len(sides.row_numbers)


def _first_mentions(sides: Sides, ids: list[str] | None, groups: Sequence[str | None]) -> list[int]:
    """For each side of each row, the first place where its candidate appears."""
    points, numbers = sides.keys(), sides.row_numbers
    keys: Sequence[Hashable] = ids or points
    if groups[0] is not None:
        keys = [(groups[place // 2], key) for place, key in enumerate(keys)]
    seen: dict[Hashable, int] = {}
    firsts = [seen.setdefault(key, place) for place, key in enumerate(keys)]
    for place, name in enumerate(ids or ()):
        row, first = f"row {numbers[place // 2]}", firsts[place]
        if points[first] != points[place]:
            raise InputError(row, f"{quoted(name)} has other features in row {numbers[first // 2]}")
        if place % 2 and firsts[place - 1] == first:
            raise InputError(row, f"{quoted(name)} is compared with itself")
    return firsts


def _ballots(sides: Sides, layout: PairsLayout, members: list[int]) -> dict[str | None, _Ballot]:
    rows = list(zip(members[0::2], members[1::2], strict=True))
    if equal := [row for row, (a, b) in enumerate(rows) if a == b]:
        listed = rows_in_words(sides.row_numbers, equal)
        _log.warning("Equal features on both sides give no comparison: %s.", listed)
    if sides.table is None or not (layout.labels or layout.voter):
        return {None: _Ballot(Counter(row for row in rows if row[0] != row[1]))}
    people = _column(sides, layout.voter)
    columns: Sequence[Sequence[int | None]] = [[0] * len(rows)]
    columns = winners(sides.table, layout) if layout.labels else columns
    ballots: dict[str | None, _Ballot] = {}
    for label, column in zip(layout.labels or [""], columns, strict=True):
        for person, side, (a, b) in zip(people, column, rows, strict=True):
            name = label if person is None else f"{person}/{label}" if columns[1:] else person
            ballot = ballots.get(name) or ballots.setdefault(name, _Ballot())
            if a != b and side is None:
                ballot.ties[min(a, b), max(a, b)] = None
            elif a != b:
                ballot.wins[(b, a) if side else (a, b)] += 1
    return ballots


def _voter(ballot: _Ballot, names: tuple[str, ...], stored: bool) -> dict[str, object]:
    ties = {"ties": [(names[a], names[b]) for a, b in ballot.ties]} if ballot.ties else {}
    if stored and len(ballot.wins) > _MANY_COMPARISONS:
        from verify.formats.sidecars import to_array

        rows = to_array([(a, b, count) for (a, b), count in ballot.wins.items()])
        return {"comparisons": Listed(rows, names, "comparisons"), **ties}
    return {"comparisons": [(names[a], names[b], n) for (a, b), n in ballot.wins.items()], **ties}


def _own_names(layout: PairsLayout, places: Collection[int]) -> list[str]:
    """For candidates without ids, by the places where they first appear."""
    if layout.chosen is None:
        return [f"c{i}" for i in range(1, len(places) + 1)]
    return [("rejected" if place % 2 else "chosen") + str(place // 2 + 1) for place in places]


def _separate_pairs(sides: Sides, layout: PairsLayout) -> tuple[Points, list[object]] | None:
    """The quick way for many plain rows that share no candidate, as embeddings usually do."""
    if isinstance(sides.points, list) or layout.columns():
        return None
    import numpy as np

    from verify.formats.sidecars import all_differ, to_array

    size = len(sides.points)
    if size <= 2 * _MANY_COMPARISONS or not all_differ(sides.points):
        return None
    names = tuple(_own_names(layout, range(size)))
    rows = np.column_stack([np.arange(size).reshape(-1, 2), np.ones(size // 2, int)])
    voter = {"comparisons": Listed(to_array(rows), names, "comparisons")}
    return Points(to_array(sides.points), names), [voter]


def read_pairs(
    source: Source | None, layout: PairsLayout, options: TableOptions | None
) -> Instance:
    if layout.ids is not None and len(layout.ids) != 2:
        raise InputError("the option ids", "needs two columns, one for each side")
    sides = read_sides(source, layout, options)
    if not sides.features and not layout.ids:
        form = "NAME_1 and NAME_2" if layout.chosen is None else "chosen and rejected numbers"
        raise InputError("header", f"no columns pair up as {form}, and --ids is not given")
    if quick := _separate_pairs(sides, layout):
        return Instance(*quick, features=list(sides.features), name=title(source))
    ids, groups = None, _column(sides, layout.group)
    if layout.ids and sides.table:
        columns = sides.table.names(list(map(sides.table.find, layout.ids)))
        ids = [name for row in zip(*columns, strict=True) for name in row]
    firsts = _first_mentions(sides, ids, groups)
    serial = {place: i for i, place in enumerate(dict.fromkeys(firsts))}
    own = [ids[place] for place in serial] if ids else _own_names(layout, serial)
    names, grouped = tuple(own), None
    if layout.group is not None:
        named = name_members(zip((groups[place // 2] for place in serial), own, strict=True))
        names, grouped = tuple(named.values()), group_lists(named)

    candidates: Mapping[str, object]
    if stored := not isinstance(sides.points, list):
        from verify.formats.sidecars import to_array  # NumPy is slow to import.

        distinct = len(serial) == len(firsts)
        candidates = Points(
            to_array(sides.points if distinct else sides.points[list(serial)]), names
        )
    else:
        candidates = {name: sides.points[place] for name, place in zip(names, serial, strict=True)}
    ballots = _ballots(sides, layout, [serial[first] for first in firsts])
    return Instance(
        candidates,
        [
            ({} if name is None else {"name": name}) | _voter(ballot, names, stored)
            for name, ballot in ballots.items()
        ],
        rule={"degree": 1 if sides.features else "free"},
        groups=grouped,
        features=list(sides.features),
        name=title(source),
    )
