"""Wins tables: a winner, a loser, and perhaps how often."""

import logging
from fractions import Fraction

from verify.formats.roster import rows_in_words
from verify.formats.sources import Source, title
from verify.formats.tables import Table, TableOptions
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance

_log = logging.getLogger(__name__)


def read_wins(path: Source, options: TableOptions | None) -> Instance:
    table = Table(path, ["winner", "loser"], options)
    sides = [table.find("winner"), table.find("loser")]
    winners, losers = table.names(sides)
    counts = [Fraction(1)] * len(winners)
    if table.has("count"):
        (counts,) = table.numbers([table.find("count")])
    elif others := [name for i, name in enumerate(table.header) if name and i not in sides]:
        unused = ", ".join(map(quoted, others))
        _log.warning("No column is called 'count', so each row counts once. Unused: %s.", unused)
    rows = list(zip(winners, losers, counts, strict=True))
    for row, (winner, loser, count) in enumerate(rows):
        if count < 0:
            raise InputError(table.place(row, table.find("count")), "the count is negative")
        if winner == loser and count:
            raise InputError(table.place(row), f"{quoted(winner)} is both winner and loser")
    if unplayed := [row for row, count in enumerate(counts) if count == 0]:
        _log.warning(
            "No comparison comes from %s: the count is 0.",
            rows_in_words(table.row_numbers, unplayed),
        )
    return Instance(
        {name: [] for row in rows for name in row[:2]},
        [{"comparisons": [row for row in rows if row[2]]}],
        rule={"degree": "free"},
        name=title(path),
    )
