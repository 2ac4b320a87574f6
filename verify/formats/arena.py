"""An arena from a battles table. Votes that are alike go into one batch, and keep their rows."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import sub

from verify.formats.battles import Battles, read_battles
from verify.formats.grid import column_key
from verify.formats.layout import PairsLayout
from verify.formats.roster import rows_in_words
from verify.formats.sources import Source, read_grid
from verify.formats.tables import TableOptions
from verify.formats.votes import Amount, Vote
from verify.model.arena import MOST_COUNT, Arena, Batch, Matchup
from verify.model.errors import InputError, quoted
from verify.model.rationals import to_fmpq

_log = logging.getLogger(__name__)
_HALF = Fraction(1, 2)
_WINS = ("winner", "loser")
_Sides = tuple[int, int, tuple[Fraction, ...]]


def read_arena(source: Source, layout: PairsLayout, options: TableOptions | None) -> Arena:
    battles = read_battles(*_as_wins(source, layout, options), options)
    if battles.ids is None:
        raise InputError("the option ids", "is needed, to name the two columns of contestants")
    ids = {name: i for i, name in enumerate(dict.fromkeys(battles.ids))}
    covariates = tuple(battles.sides.features)
    cast = list(_cast(battles, [ids[name] for name in battles.ids]))
    if not cast or len(ids) < 2:
        raise InputError("", "has no vote between two different ids")
    _notes(layout, covariates)
    if not (are_counts := all(amount.denominator == 1 for *_, amount in cast)):
        _log.warning("Not all counts are whole, so each is taken as the weight of one vote.")
    matchups: dict[_Sides, int] = {}
    batches: dict[tuple[int, Amount, Amount], dict[int, int]] = {}
    for row, sides, score, amount in cast:
        weight, count = (1, int(amount)) if are_counts else (amount, 1)
        rows = batches.setdefault((matchups.setdefault(sides, len(matchups)), score, weight), {})
        rows[row] = rows.get(row, 0) + count
    if sum(count for rows in batches.values() for count in rows.values()) > MOST_COUNT:
        raise InputError("", f"has more than {MOST_COUNT:,} votes; divide the counts")
    return Arena(
        tuple(ids),
        covariates,
        tuple(Matchup(a, b, tuple(map(to_fmpq, rest))) for a, b, rest in matchups),
        tuple(
            Batch(e, to_fmpq(Fraction(y)), to_fmpq(Fraction(w)), tuple(rows), tuple(rows.values()))
            for (e, y, w), rows in batches.items()
        ),
    )


def _as_wins(
    source: Source, layout: PairsLayout, options: TableOptions | None
) -> tuple[Source, PairsLayout]:
    """The columns winner and loser need no option."""
    unnamed = layout.labels is None and layout.wins is None and layout.chosen is None
    if not unnamed or tuple(map(column_key, layout.ids or _WINS)) != _WINS:
        return source, layout
    grid = read_grid(source, [*_WINS, "label"], (options or TableOptions()).encoding)
    if not set(_WINS) <= set(map(column_key, grid.header)):
        return grid, layout
    _log.warning("In each row, 'winner' beats 'loser'.")
    return grid, replace(layout, ids=_WINS, labels=())


def _notes(layout: PairsLayout, covariates: Sequence[str]) -> None:
    if covariates and layout.features is None:
        listed = ", ".join(map(quoted, covariates))
        _log.warning('The covariates are %s. For none, pass --features "".', listed)
    if layout.group or layout.voter:
        _log.warning("An id has one strength, so --group and --voter change nothing here.")


def _cast(battles: Battles, members: Sequence[int]) -> Iterator[tuple[int, _Sides, Amount, Amount]]:
    """The data row, the matchup with the earlier id first, that id's score, and the count."""
    points, alone = battles.sides.exact(), []
    for place, row in enumerate(battles.data_rows[k] for k in battles.kept):
        a, b = 2 * place, 2 * place + 1
        if swapped := members[a] > members[b]:
            a, b = b, a
        sides = members[a], members[b], tuple(map(sub, points[a], points[b]))
        scores = [x for votes in battles.votes for x in _scores(votes[place], battles.layout)]
        if members[a] != members[b] or any(sides[2]):
            yield from ((row + 1, sides, 1 - y if swapped else y, n) for y, n in scores)
        elif battles.layout.skipped:
            alone.append(place)
        elif scores:
            name = quoted((battles.ids or ())[a])
            reason = f"{name} is compared with itself; to skip such rows, pass --skip self"
            raise InputError(f"row {battles.row_numbers[place]}", reason)
    if alone:
        listed = rows_in_words(battles.row_numbers, alone)
        _log.warning("Skipped %s, with one candidate on both sides.", listed)


def _scores(vote: Vote, layout: PairsLayout) -> list[tuple[Amount, Amount]]:
    """A probability is the score of a vote, and not a win and a loss."""
    ties = vote.even + (vote.ties if layout.half_wins else 0)
    scores: list[tuple[Amount, Amount]] = [(1, vote.first), (0, vote.second)]
    if layout.reading == "probability" and (total := vote.first + vote.second):
        scores = [(Fraction(vote.first, total), total)]
    return [(score, count) for score, count in (*scores, (_HALF, ties)) if count]
