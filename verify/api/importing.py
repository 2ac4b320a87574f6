"""Instances from tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

from verify.api.arguments import require_known
from verify.api.files import FilePath, origin
from verify.formats.pairs import PairsLayout, read_pairs
from verify.formats.ratings import read_ratings
from verify.formats.tables import TableOptions
from verify.formats.wins import read_wins
from verify.model.errors import InputError, within
from verify.model.instance import Instance

Columns: TypeAlias = str | Sequence[str]
"""Names of columns, as a list or separated by commas."""


def column_list(columns: Columns) -> list[str]:
    names = columns.split(",") if isinstance(columns, str) else columns
    return [name.strip() for name in names if name.strip()]


def _required(columns: Columns, option: str) -> list[str]:
    if not (names := column_list(columns)):
        raise InputError(f"the option {option}", "names no column")
    return names


class PairsOptions(TypedDict, total=False):
    """How a pairs table is read: the keyword arguments of ``import_pairs``."""

    label: Columns
    first: str | int | None
    tie: str | int | None
    features: Columns | None
    voter: str | None
    ids: Columns | None
    group: str | None
    table: TableOptions | None


def pairs_layout(**options: Unpack[PairsOptions]) -> PairsLayout:
    require_known(options, PairsOptions.__optional_keys__)
    first, tie = options.get("first"), options.get("tie")
    features, ids = options.get("features"), options.get("ids")
    return PairsLayout(
        labels=_required(options.get("label", "label"), "label"),
        first=None if first is None else str(first),
        tie=None if tie is None else str(tie),
        features=None if features is None else column_list(features),
        voter=options.get("voter"),
        ids=None if ids is None else column_list(ids),
        group=options.get("group"),
    )


def import_ratings(
    path: FilePath,
    *,
    voters: Columns,
    features: Columns | None = None,
    id: str | None = None,  # noqa: A002  (as the command's --id)
    group: str | None = None,
    lower_is_better: Columns = (),
    table: TableOptions | None = None,
) -> Instance:
    """Read a table with a row for each candidate. Each of the ``voters`` ranks by its column.

    The features are the voters' columns unless named. Without ``id``, rows are numbered from 1.
    """
    with within(origin(path)):
        return read_ratings(
            Path(path),
            voters=_required(voters, "voters"),
            features=None if features is None else column_list(features),
            id_column=id,
            group=group,
            lower_is_better=column_list(lower_is_better),
            options=table,
        )


def import_pairs(
    path: FilePath,
    *,
    label: Columns = "label",
    first: str | int | None = None,
    tie: str | int | None = None,
    features: Columns | None = None,
    voter: str | None = None,
    ids: Columns | None = None,
    group: str | None = None,
    table: TableOptions | None = None,
) -> Instance:
    """Read a table with a row for each comparison, and NAME_1 and NAME_2 for each feature.

    The label ``first``, 0 unless given, means that the first side won. Each label column is
    a voter, and so is each value in the column ``voter``.
    """
    layout = pairs_layout(
        label=label, first=first, tie=tie, features=features, voter=voter, ids=ids, group=group
    )
    with within(origin(path)):
        return read_pairs(Path(path), layout, table)


def import_wins(path: FilePath, *, table: TableOptions | None = None) -> Instance:
    """Read a table of ``winner``, ``loser`` and perhaps ``count``, for free rewards."""
    with within(origin(path)):
        return read_wins(Path(path), table)
