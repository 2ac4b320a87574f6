"""An instance from a pairs table: a row for each comparison, with both sides' features."""

import logging
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from verify.formats.battles import Battles, read_battles
from verify.formats.layout import PairsLayout
from verify.formats.origins import source_text
from verify.formats.roster import group_lists, name_members, rows_in_words
from verify.formats.sides import Sides
from verify.formats.sources import Source, title
from verify.formats.tables import TableOptions
from verify.formats.votes import Amount, Vote
from verify.model.arrays import Listed, Points
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance
from verify.model.lazy import SideNames, side_name

_log = logging.getLogger(__name__)
_MANY_COMPARISONS = 1_000
_Amounts = dict[tuple[int, int], Amount]


@dataclass
class _Ballot:
    """A tie is listed with the wins that it is worth to each side, which may be none."""

    position: int
    wins: _Amounts = field(default_factory=dict)
    ties: _Amounts = field(default_factory=dict)

    def add(self, a: int, b: int, vote: Vote, half_wins: bool) -> Amount:
        """Gives the wins that the vote's ties are worth to each side."""
        if vote.first:
            self.wins[a, b] = self.wins.get((a, b), 0) + vote.first
        if vote.second:
            self.wins[b, a] = self.wins.get((b, a), 0) + vote.second
        if not (vote.ties or vote.even):
            return 0
        pair = min(a, b), max(a, b)
        half = Fraction(vote.even + (vote.ties if half_wins else 0), 2)
        self.ties[pair] = self.ties.get(pair, 0) + half
        return half

    def voter(self, names: tuple[str, ...], stored: bool) -> dict[str, object]:
        keys: dict[str, object] = {}
        whole = all(count.denominator == 1 and count < 2**62 for count in self.wins.values())
        if stored and len(self.wins) > _MANY_COMPARISONS and whole:
            from verify.formats.sidecars import to_array

            rows = to_array([(a, b, int(count)) for (a, b), count in self.wins.items()])
            keys["comparisons"] = Listed(rows, names, "comparisons")
        else:
            keys["comparisons"] = [(names[a], names[b], n) for (a, b), n in self.wins.items()]
        if self.ties:
            keys["ties"] = [(names[a], names[b]) for a, b in self.ties]
            both_ways = ((ends, n) for pair, n in self.ties.items() for ends in (pair, pair[::-1]))
            keys["tie_wins"] = [(names[a], names[b], n) for (a, b), n in both_ways if n]
        return keys


def _first_mentions(battles: Battles) -> list[int]:
    """For each side of each row, the first place where its candidate appears."""
    points, numbers, ids = battles.sides.keys(), battles.row_numbers, battles.ids
    keys: Sequence[Hashable] = ids or points
    if ids and battles.layout.strengths:
        keys = list(zip(ids, points, strict=True))
    if battles.groups is not None:
        keys = [(battles.groups[place // 2], key) for place, key in enumerate(keys)]
    seen: dict[Hashable, int] = {}
    firsts = [seen.setdefault(key, place) for place, key in enumerate(keys)]
    for place, name in enumerate(ids or ()):
        row, first = f"row {numbers[place // 2]}", firsts[place]
        if points[first] != points[place]:
            raise InputError(
                row,
                f"{quoted(name)} has other features in row {numbers[first // 2]}; for a strength "
                'for each id beside the features, pass --strengths, and for none, --features ""',
            )
        alone = place % 2 and firsts[place - 1] == first and not battles.layout.skipped
        if alone and any(any(votes[place // 2]) for votes in battles.votes):
            reason = "is compared with itself; to skip such rows, pass --skip self"
            raise InputError(row, f"{quoted(name)} {reason}")
    return firsts


def _ballots(battles: Battles, members: list[int]) -> tuple[dict[str | None, _Ballot], str]:
    """Each voter's ballot, and the record of the rows that they came from."""
    layout, rows = battles.layout, list(zip(members[0::2], members[1::2], strict=True))
    if equal := [row for row, (a, b) in enumerate(rows) if a == b]:
        listed = rows_in_words(battles.row_numbers, equal)
        if battles.ids:
            _log.warning("Skipped %s, with one candidate on both sides.", listed)
        else:
            _log.warning("Equal features on both sides give no comparison: %s.", listed)
    ballots: dict[str | None, _Ballot] = {}
    record: list[tuple[Amount, ...]] = []
    people = battles.voters or [None] * len(rows)
    labels: Sequence[str | None] = [None] if not layout.labels else layout.labels
    for label, votes in zip(labels, battles.votes, strict=True):
        for row, person, vote, (a, b) in zip(battles.kept, people, votes, rows, strict=True):
            name = label if person is None else f"{person}/{label}" if battles.votes[1:] else person
            ballot = ballots.get(name) or ballots.setdefault(name, _Ballot(len(ballots)))
            if a != b:
                half = ballot.add(a, b, vote, layout.half_wins)
                wins = vote.first + half, vote.second + half
                record.append((battles.data_rows[row] + 1, ballot.position, a, b, *wins))
    return ballots, source_text(battles.data_rows[-1] + 1, record)


def _numbered(ids: Sequence[str], groups: Sequence[str | None]) -> list[str]:
    """An id that comes with several sets of features becomes ID#1, ID#2 and so on."""
    members = list(zip(groups, ids, strict=True))
    total, seen = Counter(members), Counter[object]()
    names = []
    for member in members:
        seen[member] += 1
        names.append(f"{member[1]}#{seen[member]}" if total[member] > 1 else member[1])
    if len(set(zip(groups, names, strict=True))) < len(names):
        raise InputError(
            "the option strengths", "two candidates would share a name; avoid # in ids"
        )
    return names


def _own_names(layout: PairsLayout, places: Collection[int]) -> list[str]:
    """For candidates without ids, by the places where they first appear."""
    if layout.chosen is None:
        return [f"c{i}" for i in range(1, len(places) + 1)]
    return list(map(side_name, places))


def _separate_pairs(sides: Sides, layout: PairsLayout) -> tuple[Points, list[object]] | None:
    """The quick way for many plain rows that share no candidate, as embeddings usually do."""
    if isinstance(sides.points, list) or layout.columns():
        return None
    import numpy as np

    from verify.formats.sidecars import first_equal_rows, to_array

    size = len(sides.points)
    if size <= 2 * _MANY_COMPARISONS or (first_equal_rows(sides.points) != np.arange(size)).any():
        return None
    names = tuple(_own_names(layout, range(size))) if layout.chosen is None else SideNames(size)
    rows = np.column_stack([np.arange(size).reshape(-1, 2), np.ones(size // 2, int)])
    voter = {"comparisons": Listed(to_array(rows), names, "comparisons")}
    return Points(sides.stored or to_array(sides.points), names), [voter]


def read_pairs(
    source: Source | None, layout: PairsLayout, options: TableOptions | None
) -> Instance:
    battles = read_battles(source, layout, options)
    layout, sides, ids = battles.layout, battles.sides, battles.ids
    if not sides.features and not ids:
        form = "NAME_1 and NAME_2" if layout.chosen is None else "chosen and rejected numbers"
        raise InputError("header", f"no columns pair up as {form}, and --ids is not given")
    in_order = battles.data_rows[-1] + 1 == battles.row_count
    if in_order and (quick := _separate_pairs(sides, layout)):
        record = source_text(battles.row_count)
        return Instance(*quick, features=list(sides.features), name=title(source), source=record)
    firsts = _first_mentions(battles)
    serial = {place: i for i, place in enumerate(dict.fromkeys(firsts))}
    groups = [battles.groups[place // 2] if battles.groups else None for place in serial]
    own = (
        [ids[place] for place in serial]
        if ids
        else _own_names(layout, [2 * battles.kept[place // 2] + place % 2 for place in serial])
    )
    named = name_members(
        zip(groups, _numbered(own, groups) if layout.strengths else own, strict=True)
    )
    names = tuple(named.values())

    candidates: Mapping[str, object]
    if stored := not isinstance(sides.points, list):
        from verify.formats.sidecars import to_array  # NumPy is slow to import.

        if len(serial) == len(firsts):
            candidates = Points(sides.stored or to_array(sides.points), names)
        else:
            candidates = Points(to_array(sides.points[list(serial)]), names)
    else:
        candidates = {name: sides.points[place] for name, place in zip(names, serial, strict=True)}
    ballots, record = _ballots(battles, [serial[first] for first in firsts])
    return Instance(
        candidates,
        [
            ({} if name is None else {"name": name}) | ballot.voter(names, stored)
            for name, ballot in ballots.items()
        ],
        rule={"degree": 1 if sides.features or layout.strengths else "free"},
        groups=group_lists(named),
        features=list(sides.features),
        name=title(source),
        strengths=dict(zip(names, own, strict=True)) if layout.strengths else None,
        source=record,
    )
