"""A user's own demands: pairs of a winner and a loser, from a table or from Python."""

import os
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from verify.formats.frames import is_frame
from verify.formats.tables import Table, TableOptions
from verify.model import fields
from verify.model.errors import InputError, quoted, within

_SIDES = ("winner", "loser")


class Demand(NamedTuple):
    winner: str
    loser: str
    place: str
    group: str | None = None


@dataclass(frozen=True)
class DemandList:
    """The pairs as they were given. ``source`` is what an error names."""

    entries: tuple[Demand, ...]
    source: str = field(repr=False)

    def among(self, candidates: Collection[str]) -> tuple[tuple[str, str], ...]:
        """Each pair once, in the order of the candidates. Every name must be one of theirs."""
        position = {name: i for i, name in enumerate(candidates)}
        known = {unicodedata.normalize("NFC", name): name for name in position}
        known |= {name: name for name in position}

        def candidate(name: str, entry: Demand) -> str:
            grouped = [f"{entry.group}/{name}"] if entry.group else []
            if (found := next((known[x] for x in (*grouped, name) if x in known), None)) is None:
                hint = fields.suggestion(name, position)
                raise InputError(entry.place, f"unknown candidate {quoted(name)}{hint}")
            return found

        pairs = set()
        with within(self.source):
            for entry in self.entries:
                winner, loser = candidate(entry.winner, entry), candidate(entry.loser, entry)
                if winner == loser:
                    raise InputError(entry.place, f"{quoted(winner)} cannot be above itself")
                pairs.add((winner, loser))
        return tuple(sorted(pairs, key=lambda pair: (position[pair[0]], position[pair[1]])))


def read_demands(given: Any, source: str, options: TableOptions | None = None) -> DemandList:
    """``given`` is a path, a data frame, or any collection of pairs."""
    is_file = isinstance(given, os.PathLike)
    source = os.fspath(given) if is_file else source
    with within(source):
        if is_file or is_frame(given):
            return DemandList(_from_table(Path(given) if is_file else given, options), source)
        if isinstance(given, str | bytes) or not isinstance(given, Iterable):
            raise fields.expected("a list of pairs (winner, loser)", given, "")
        entries = (_demand(pair, f"pair {k}") for k, pair in enumerate(given, 1))
        return DemandList(tuple(entries), source)


def _from_table(path: Any, options: TableOptions | None) -> tuple[Demand, ...]:
    table = Table(path, _SIDES, options)
    winners, losers = (table.texts(table.find(side)) for side in _SIDES)
    groups = table.texts(table.find("group"), any_cell=True) if table.has("group") else None
    table.note_unused()
    return tuple(
        Demand(winner, loser, table.place(row), groups[row] if groups else None)
        for row, (winner, loser) in enumerate(zip(winners, losers, strict=True))
    )


def _demand(pair: Any, place: str) -> Demand:
    if isinstance(pair, Mapping):
        pair = list(map(fields.record(pair, place, _SIDES, ["margin"]).get, _SIDES))
    elif all(hasattr(pair, side) for side in _SIDES):  # A result's violation.
        pair = pair.winner, pair.loser
    elif isinstance(pair, str):
        reason = "expected (winner, loser), found one name; put even a single pair in a list"
        raise InputError(place, reason)
    winner, loser = fields.sequence(pair, place, 2)
    for name in (winner, loser):
        if not isinstance(name, str):
            raise fields.expected("the name of a candidate", name, place)
    return Demand(fields.text(winner, place), fields.text(loser, place), place)
