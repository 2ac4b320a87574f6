"""What each row of a pairs table counts for: from its labels and its weight, or its wins."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from verify.formats.grid import column_key
from verify.formats.labels import Label, Labels, Meaning
from verify.formats.layout import PairsLayout
from verify.formats.roster import rows_in_words
from verify.formats.tables import Table
from verify.model.errors import InputError, quoted

_log = logging.getLogger(__name__)
_WINS = re.compile(r"wins?_?([12ab])|([12ab]|first|second|left|right)_?wins?|wins?_(left|right)")
_FIRST_WORDS = ("1", "a", "first", "left")
Amount: TypeAlias = int | Fraction


class Vote(NamedTuple):
    """The wins of each side, and the ties. ``even`` are ties that are always worth half wins."""

    first: Amount = 0
    second: Amount = 0
    ties: Amount = 0
    even: Amount = 0


_BY_MEANING = {
    Meaning.FIRST: Vote(first=1),
    Meaning.SECOND: Vote(second=1),
    Meaning.TIE: Vote(ties=1),
    Meaning.SKIP: Vote(),
}


def win_columns(table: Table) -> list[str] | None:
    """Two columns such as win1 and win2, and one of ties if there is one."""
    found = [(name, _WINS.fullmatch(column_key(name))) for name in table.header]
    sides = {
        next(filter(None, match.groups())) in _FIRST_WORDS: name for name, match in found if match
    }
    if len(sides) != 2 or sum(bool(match) for _, match in found) != 2:
        return None
    return [sides[True], sides[False], *filter(table.has, ("ties", "tie", "draws", "draw"))][:3]


def with_usual_columns(table: Table, layout: PairsLayout) -> PairsLayout:
    """Fill in the columns that no option names, and say so wherever that is not the usual way."""
    if layout.labels is None and layout.wins is None and layout.chosen is None:
        if not table.has("label") and layout.ids and (wins := win_columns(table)):
            _log.warning(
                "Columns %s count the wins of the first side and the second.", _listed(wins)
            )
            layout = replace(layout, wins=wins)
        elif not table.has("label") and table.has("chosen") and table.has("rejected"):
            _log.warning("No column is called 'label', so in each row 'chosen' beats 'rejected'.")
            layout = replace(layout, chosen="chosen", rejected="rejected")
        else:
            table.find("label")
            layout = replace(layout, labels=["label"])
    if layout.weight is None:
        taken = set(map(column_key, (*layout.columns(), *(layout.features or ()))))
        usual = [name for name in ("count", "weight") if table.has(name) and name not in taken]
        usual = [name for name in usual if table.has_numbers(table.find(name))]
        if usual[1:]:
            reason = "both 'count' and 'weight' could say how much a row counts"
            raise InputError("header", f'{reason}; name one with --weight, or pass --weight ""')
        if usual:
            note = 'Each row counts as often as its %s says. To count it once, pass --weight "".'
            _log.warning(note, quoted(usual[0]))
            layout = replace(layout, weight=usual[0])
    return layout


def _listed(names: Sequence[str]) -> str:
    return " and ".join(map(quoted, names[:2])) + "".join(
        f" (ties: {quoted(x)})" for x in names[2:]
    )


def counts_in(table: Table, names: Sequence[str]) -> list[list[Fraction]]:
    columns = list(map(table.find, names))
    rows = range(len(table.row_numbers))
    counts = [list(table.decimals(column, rows).values()) for column in columns]
    for column, values in zip(columns, counts, strict=True):
        if min(values) < 0:
            raise InputError(
                table.place(values.index(min(values)), column), "the count is negative"
            )
    return counts


@lru_cache(maxsize=1024)
def _vote(label: Label) -> Vote:
    if isinstance(label, Meaning):
        return _BY_MEANING[label]
    return Vote(even=1) if 2 * label == 1 else Vote(1 - label, label)


def read_votes(table: Table, layout: PairsLayout, ids: Sequence[Sequence[str]]) -> list[list[Vote]]:
    """For each label column, or else once, what each row counts for."""
    if layout.wins is not None:
        votes = [[Vote(*row) for row in zip(*counts_in(table, layout.wins), strict=True)]]
    elif layout.labels:
        votes = [list(map(_vote, labels)) for labels in Labels(table, layout, ids).read()]
    else:
        votes = [[Vote(first=1)] * len(table.row_numbers)]
    if layout.weight:
        (weights,) = counts_in(table, [layout.weight])
        votes = [
            [Vote(*(w * x for x in vote)) for vote, w in zip(column, weights, strict=True)]
            for column in votes
        ]
    rows = list(enumerate(zip(*votes, strict=True)))
    if unplayed := [row for row, cast in rows if not any(map(any, cast))]:
        listed = rows_in_words(table.row_numbers, unplayed)
        _log.warning("No comparison comes from %s: the count is 0.", listed)
    if tied := [row for row, cast in rows if any(vote.ties for vote in cast)]:
        effect = "is half a win for each side" if layout.half_wins else "gives no comparison"
        _log.warning("A tie %s: %s.", effect, rows_in_words(table.row_numbers, tied))
    return votes
