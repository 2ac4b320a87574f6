"""Instances from tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from verify.api.arguments import require_known
from verify.api.files import FilePath, origin
from verify.formats.layout import PairsLayout
from verify.formats.pairs import read_pairs
from verify.formats.ratings import read_ratings
from verify.formats.sources import Source
from verify.formats.tables import TableOptions
from verify.formats.wins import read_wins
from verify.model.errors import InputError, within
from verify.model.instance import Instance

Columns: TypeAlias = str | Sequence[str]
"""Names of columns, as a list or separated by commas."""


TableLike: TypeAlias = FilePath | Any
"""The path of a table, a data frame, or a dict of columns."""


def table_source(table: TableLike) -> Source:
    return Path(table) if origin(table) else table


def column_list(columns: Columns) -> list[str]:
    names = columns.split(",") if isinstance(columns, str) else columns
    return [name.strip() for name in names if name.strip()]


def optional_list(columns: Columns | None) -> list[str] | None:
    return None if columns is None else column_list(columns)


def _required(columns: Columns, option: str) -> list[str]:
    if not (names := column_list(columns)):
        raise InputError(f"the option {option}", "names no column")
    return names


class PairsOptions(TypedDict, total=False):
    """How a pairs table is read: the keyword arguments of ``import_pairs``."""

    label: Columns | None
    first: str | int | None
    tie: str | int | None
    features: Columns | None
    voter: str | None
    ids: Columns | None
    group: str | None
    chosen: object
    rejected: object
    table: TableOptions | None


def pairs_layout(**options: Unpack[PairsOptions]) -> PairsLayout:
    require_known(options, PairsOptions.__optional_keys__)
    first, tie = options.get("first"), options.get("tie")
    label, chosen, rejected = options.get("label"), options.get("chosen"), options.get("rejected")
    if label is None and chosen is None and rejected is None:
        label = "label"
    if label is None and (first is not None or tie is not None):
        raise InputError("the options first and tie", "need --label beside --chosen")
    return PairsLayout(
        labels=[] if label is None else _required(label, "label"),
        chosen=chosen,
        rejected=rejected,
        first=None if first is None else str(first),
        tie=None if tie is None else str(tie),
        features=optional_list(options.get("features")),
        voter=options.get("voter"),
        ids=optional_list(options.get("ids")),
        group=options.get("group"),
    )


def import_ratings(
    path: TableLike,
    *,
    voters: Columns,
    features: Columns | None = None,
    id: str | None = None,  # noqa: A002  (as the command's --id)
    group: str | None = None,
    lower_is_better: Columns | None = (),
    table: TableOptions | None = None,
) -> Instance:
    """Read a table with a row for each candidate. Each of the ``voters`` ranks by its column.

    The features are the voters' columns unless named. Without ``id``, rows are numbered from 1.
    """
    with within(origin(path)):
        return read_ratings(
            table_source(path),
            voters=_required(voters, "voters"),
            features=optional_list(features),
            id_column=id,
            group=group,
            lower_is_better=column_list(lower_is_better or ()),
            options=table,
        )


def import_pairs(path: TableLike | None = None, **options: Unpack[PairsOptions]) -> Instance:
    """Read a table with a row for each comparison, and NAME_1 and NAME_2 for each feature.

    The label ``first``, 0 unless given, means that the first side won. Each label column is
    a voter, and so is each value in the column ``voter``.

    ``chosen`` and ``rejected`` give the two sides as prefixes of columns, as .npy files or as
    arrays. They need no label, and arrays need no table.

    >>> list(import_pairs(chosen=[[1, 0], [2, 2]], rejected=[[0, 1], [1, 0]]).candidates)
    ['chosen1', 'rejected1', 'chosen2']
    """
    layout = pairs_layout(**options)
    with within(origin(path)):
        return read_pairs(table_source(path), layout, options.get("table"))


def import_wins(path: TableLike, *, table: TableOptions | None = None) -> Instance:
    """Read a table of ``winner``, ``loser`` and perhaps ``count``, for free rewards."""
    with within(origin(path)):
        return read_wins(table_source(path), table)
