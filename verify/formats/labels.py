"""Who won in each row of a pairs table."""

import logging
from collections import Counter

from verify.formats.cells import readings
from verify.formats.layout import PairsLayout
from verify.formats.roster import rows_in_words
from verify.formats.tables import Table, loose
from verify.model.errors import InputError, quoted

_log = logging.getLogger(__name__)


def _same_label(cell: str, value: str) -> bool:
    ours, theirs = readings(cell).values(), readings(value).values()
    return loose(cell) == loose(value) or any(a == b for a in ours for b in theirs)


def winners(table: Table, layout: PairsLayout) -> list[list[int | None]]:
    """For each label column and row: 0 if the first side won, 1 if the second, None for a tie."""
    first = "0" if layout.first is None else layout.first
    if layout.tie is not None and _same_label(layout.tie, first):
        raise InputError("the option tie", "is the label that means that the first won")
    columns = list(map(table.find, layout.labels))
    if len(set(columns)) < len(columns):
        raise InputError("the option label", "names a column twice")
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
    found = [[meaning[cell] for cell in column] for column in cells]
    if tied := [row for row, labels in enumerate(zip(*found, strict=True)) if None in labels]:
        _log.warning("A tie gives no comparison: %s.", rows_in_words(table.row_numbers, tied))
    return found
