"""Wins tables: a winner, a loser and perhaps how often, or two players and the wins of each."""

from dataclasses import replace

from verify.formats.grid import column_key
from verify.formats.layout import PairsLayout
from verify.formats.pairs import read_pairs
from verify.formats.sides import paired_columns
from verify.formats.sources import Source, read_grid, title
from verify.formats.tables import Table, TableOptions
from verify.formats.votes import win_columns
from verify.model.errors import InputError
from verify.model.instance import Instance

_LIKELY = ("winner", "loser", "count", "win1", "win2", "wins_a", "wins_b")


def read_wins(source: Source, layout: PairsLayout, options: TableOptions | None) -> Instance:
    """It is a pairs table whose columns have usual names."""
    grid = read_grid(source, _LIKELY, (options or TableOptions()).encoding)
    table, layout = Table(grid, [], options), replace(layout, features=())
    if table.has("winner") or not (wins := win_columns(table)):
        layout = replace(layout, ids=("winner", "loser"), labels=())
        if layout.weight is None and table.has("count"):
            layout = replace(layout, weight="count")
    else:
        counted = set(map(column_key, wins))
        rest = [name for name in table.header if name and column_key(name) not in counted]
        paired = list(map(list, paired_columns(rest, None).values())) or [rest]
        if len(paired) > 1 or len(paired[0]) != 2:
            reason = "it is not clear which columns name the two sides; use 'import pairs --ids'"
            raise InputError("header", reason)
        layout = replace(layout, ids=paired[0])
    return replace(read_pairs(grid, layout, options), name=title(source))
