"""Names and groups for the candidates that a table's rows mention."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from verify.formats.tables import Table
from verify.model.errors import InputError, quoted

Member: TypeAlias = tuple[str | None, str]
"""A group, if the table has groups, and an id."""


def groups_of_rows(table: Table, column: str | None) -> list[str | None]:
    if column is None:
        return [None] * len(table.row_numbers)
    return list(table.names([table.find(column)])[0])


def name_members(members: Iterable[Member]) -> dict[Member, str]:
    """Ids serve as names, unless one repeats across groups: then all become GROUP/ID."""
    names = {member: member[1] for member in members}
    if len(set(names.values())) < len(names):
        names = {(group, own): f"{group}/{own}" for group, own in names}
    seen: set[str] = set()
    for name in names.values():
        if name in seen:
            raise InputError("", f"two candidates would be called {quoted(name)}; avoid / in ids")
        seen.add(name)
    return names


def group_lists(names: dict[Member, str]) -> list[list[str]] | None:
    groups: dict[str | None, list[str]] = {}
    for (group, _), name in names.items():
        groups.setdefault(group, []).append(name)
    return None if None in groups else list(groups.values())


def rows_in_words(numbers: Sequence[int], rows: list[int]) -> str:
    """Such as "3 rows (4, 9, 12)", for a note."""
    shown = ", ".join(str(numbers[row]) for row in rows[:5]) + (", ..." if rows[5:] else "")
    return f"{len(rows):,} {'row' if len(rows) == 1 else 'rows'} ({shown})"
