"""Violations in the user's own terms: the texts of a pair, and counts by a column."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify.formats.details import Column, Details
from verify.kernel.profile import Pair


class Excerpt(NamedTuple):
    """The texts of a pair, by column. ``rows`` are the table's rows of data, from 1."""

    rows: tuple[int, ...]
    shared: Mapping[str, str]
    winner: Mapping[str, str]
    loser: Mapping[str, str]


class Share(NamedTuple):
    value: str
    violation_count: int
    demanded_count: int


class Breakdown(NamedTuple):
    title: str
    shares: tuple[Share, ...]


def excerpt(details: Details, pair: Pair) -> Excerpt:
    """From the first row in which the two meet."""
    places = details.places(pair)
    shared, winner, loser = dict[str, str](), dict[str, str](), dict[str, str]()
    for column in details.texts if places else ():
        first, second = (str(column.at(place)) for place in places[0])
        if first == second and not column.is_paired:
            shared[column.title] = first
        else:
            winner[column.title], loser[column.title] = first, second
    rows = dict.fromkeys(details.data_rows[row] + 1 for both in places for row, _ in both)
    return Excerpt(tuple(rows), shared, winner, loser)


def breakdowns(
    details: Details, demanded: Sequence[Pair], violated: Collection[Pair]
) -> Iterator[Breakdown]:
    """A pair that is in several rows counts once for each value that it has."""
    for column in details.categories if demanded else ():
        cells = [
            (pair, column.at(winner), column.at(loser))
            for pair in demanded
            for winner, loser in details.places(pair)
        ]
        yield from _by_column(column, cells, violated)


def _by_column(
    column: Column,
    cells: Sequence[tuple[Pair, str | Fraction, str | Fraction]],
    violated: Collection[Pair],
) -> Iterator[Breakdown]:
    title, by_side = column.title, column.is_paired or any(a != b for _, a, b in cells)
    if isinstance(column.at((0, 0)), Fraction):
        numbers = [(pair, Fraction(a) - (Fraction(b) if by_side else 0)) for pair, a, b in cells]
        ranges = _ranges([number for _, number in numbers], by_sign=by_side)
        numbers.sort(key=lambda entry: entry[1])
        shares = _shares([(pair, ranges[x]) for pair, x in numbers], violated)
        yield Breakdown(f"{title}, preferred minus other" if by_side else title, tuple(shares))
        return
    titles = [f"{title} of the preferred", f"{title} of the other"] if by_side else [title]
    for side, heading in enumerate(titles):
        shares = _shares([(pair, str(both[side])) for pair, *both in cells], violated)
        shares.sort(key=lambda share: (-share.violation_count, share.value))
        yield Breakdown(heading, tuple(shares))


def _shares(values: Sequence[tuple[Pair, str]], violated: Collection[Pair]) -> list[Share]:
    distinct = dict.fromkeys(values)
    failing = Counter(value for pair, value in distinct if pair in violated)
    totals = Counter(value for _, value in distinct)
    return [Share(value, failing[value], total) for value, total in totals.items()]


def _ranges(numbers: Sequence[Fraction], *, by_sign: bool) -> dict[Fraction, str]:
    """The name of each number's quarter. By sign, they are 0 and the halves on either side."""
    ordered, names = sorted(numbers), dict[Fraction, str]()
    parts = [[x for x in ordered if (x > 0) - (x < 0) == sign] for sign in (-1, 0, 1)]
    for part, count in [(part, 2) for part in parts] if by_sign else [(ordered, 4)]:
        groups: dict[int, list[Fraction]] = {}
        group_of: dict[Fraction, int] = {}
        for k, x in enumerate(part):
            groups.setdefault(group_of.setdefault(x, k * count // len(part)), []).append(x)
        for group in groups.values():
            ends = dict.fromkeys(f"{float(x):.10g}" for x in (group[0], group[-1]))
            names |= dict.fromkeys(group, " to ".join(ends))
    return names
