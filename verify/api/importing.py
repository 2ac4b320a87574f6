"""Instances from tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from verify.api.arguments import require_known
from verify.api.files import FilePath, origin
from verify.formats.layout import READINGS, PairsLayout
from verify.formats.pairs import read_pairs
from verify.formats.ratings import read_ratings
from verify.formats.sources import Source
from verify.formats.tables import TableOptions
from verify.formats.wins import read_wins
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.instance import Instance

Columns: TypeAlias = str | Sequence[str]
"""Names of columns, as a list or separated by commas."""

Values: TypeAlias = str | int | Sequence[str | int]
"""One label, or a list of them."""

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
    second: str | int | None
    tie: Values | None
    skip: Values | None
    ties: str | None  # "drop" or "half".
    labels: str | None  # "sides", "ids" or "probability".
    weight: str | None  # "" takes no column, even one called count or weight.
    wins: Columns | None
    strengths: bool
    features: Columns | None
    voter: str | None
    ids: Columns | None
    group: str | None
    chosen: object
    rejected: object
    table: TableOptions | None


def _label(value: object) -> str:
    return "" if value is None else str(value).strip()


def _labels(values: Values | None) -> tuple[str, ...]:
    listed = (
        values if isinstance(values, list | tuple | set) else [] if values is None else [values]
    )
    return tuple(map(_label, listed))


def pairs_layout(**options: Unpack[PairsOptions]) -> PairsLayout:
    require_known(options, PairsOptions.__optional_keys__)
    label, reading, ties = options.get("label"), options.get("labels"), options.get("ties")
    first, second = options.get("first"), options.get("second")
    layout = PairsLayout(
        labels=None if label is None else _required(label, "label"),
        reading=None if reading is None else fields.choice(reading, "the option labels", READINGS),
        first=None if first is None else _label(first),
        second=None if second is None else _label(second),
        ties=_labels(options.get("tie")),
        skipped=_labels(options.get("skip")),
        half_wins=fields.choice(ties or "drop", "the option ties", ("drop", "half")) == "half",
        weight=options.get("weight"),
        wins=optional_list(options.get("wins")),
        strengths=bool(options.get("strengths")),
        features=optional_list(options.get("features")),
        voter=options.get("voter"),
        ids=optional_list(options.get("ids")),
        group=options.get("group"),
        chosen=options.get("chosen"),
        rejected=options.get("rejected"),
    )
    return layout.checked()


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
            lower_is_better=optional_list(lower_is_better) or [],
            options=table,
        )


def import_pairs(path: TableLike | None = None, **options: Unpack[PairsOptions]) -> Instance:
    """Read a table with a row for each comparison, and NAME_1 and NAME_2 for each feature.

    The label ``first``, 0 unless given, means that the first side won. Each label column is
    a voter, and so is each value in the column ``voter``. How each label was read is logged as a
    warning. docs/tables.md has the options for ties, counts, probabilities and strengths.

    ``chosen`` and ``rejected`` give the two sides as prefixes of columns, as .npy files or as
    arrays. They need no label, and arrays need no table.

    >>> list(import_pairs(chosen=[[1, 0], [2, 2]], rejected=[[0, 1], [1, 0]]).candidates)
    ['chosen1', 'rejected1', 'chosen2']
    """
    layout = pairs_layout(**options)
    with within(origin(path)):
        return read_pairs(table_source(path), layout, options.get("table"))


def import_wins(
    path: TableLike,
    *,
    weight: str | None = None,
    ties: str | None = None,
    skip: Values | None = None,
    table: TableOptions | None = None,
) -> Instance:
    """Read a table of ``winner``, ``loser`` and perhaps ``count``, for free rewards.

    Or it has two players, and the wins of each, as in ``player1, player2, win1, win2``.
    """
    layout = pairs_layout(weight=weight, ties=ties, skip=skip)
    with within(origin(path)):
        return read_wins(table_source(path), layout, table)
