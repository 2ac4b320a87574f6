"""Ratings tables: a row for each candidate, and a column for each voter."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, filterfalse

from verify.formats.roster import Member, group_lists, groups_of_rows, name_members
from verify.formats.sources import Source, title
from verify.formats.tables import Table, TableOptions
from verify.model.arrays import Points
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance


def read_candidates(
    path: Source,
    features: Sequence[str] | None,
    id_column: str | None,
    options: TableOptions | None,
) -> tuple[list[str], dict[str, tuple[Fraction, ...]]]:
    """The names of the features, and each candidate's values.

    Unless named, the ids are in a column called id or name, or else in the first one without
    numbers, and the features are the other columns that hold numbers.
    """
    table = Table(path, [*(features or ()), *filter(None, [id_column])], options)
    columns = [i for i, name in enumerate(table.header) if name and i not in table.index]
    named = id_column or next(filter(table.has, ("id", "name")), None)
    table.load(columns if features is None or not named else ())

    def numeric(column: int) -> bool:
        return table.has_numbers(column) or table.has_lists(column)

    labelled = [i for i in table.index if table.header[i] or not table.has_numbers(i)]
    own = table.find(named) if named else next(chain(labelled, filterfalse(numeric, columns)), None)
    if features is None:
        features = [table.header[i] for i in columns if i != own and numeric(i)]
    if not features:
        raise InputError("header", "no column holds numbers")
    ids = [str(i + 1) for i in range(len(table.row_numbers))] if own is None else table.texts(own)
    rows = _rows_of(table, [(None, name) for name in ids], "")
    names, used = _feature_columns(table, features)
    values = list(zip(*table.numbers(used), strict=True))
    table.note_unused()
    return names, {name: values[row] for (_, name), row in rows.items()}


def _feature_columns(table: Table, features: Sequence[str]) -> tuple[list[str], list[int]]:
    """A column of lists gives a feature for each entry: NAME1, NAME2 and so on."""
    names, columns = [], list[int]()
    for name, column in zip(features, map(table.find, features), strict=True):
        entries = table.spread(column) if table.has_lists(column) else None
        names += [name] if entries is None else [f"{name}{k + 1}" for k in range(len(entries))]
        columns += [column] if entries is None else entries
    return names, columns


def _rows_of(table: Table, members: Iterable[Member], hint: str) -> dict[Member, int]:
    rows: dict[Member, int] = {}
    for row, member in enumerate(members):
        if (first := rows.setdefault(member, row)) != row:
            reason = f"the id {quoted(member[1])} is also in {table.place(first)}{hint}"
            raise InputError(table.place(row), reason)
    return rows


def read_ratings(
    path: Source,
    *,
    voters: Sequence[str],
    features: Sequence[str] | None,
    id_column: str | None,
    group: str | None,
    lower_is_better: Sequence[str],
    options: TableOptions | None,
) -> Instance:
    features = voters if features is None else features
    wanted = [*voters, *features, *lower_is_better, *filter(None, (id_column, group))]
    table = Table(path, wanted, options)
    voter_columns = list(map(table.find, voters))
    has_lists = any(table.has_lists(table.find(name)) for name in features)
    features, feature_columns = _feature_columns(table, features)
    if len(set(voter_columns)) < len(voters):
        raise InputError("the option voters", "names a column twice")
    for name in lower_is_better:
        if table.find(name) not in voter_columns:
            raise InputError("the option lower-is-better", f"{quoted(name)} is not a voter")
    reversed_columns = set(map(table.find, lower_is_better))
    # Embeddings stay in an array. Other numbers are read together, to show their decimal mark.
    embedded = table.float_matrix(feature_columns) if has_lists else None
    used = list(dict.fromkeys(voter_columns + (feature_columns if embedded is None else [])))
    values = dict(zip(used, table.numbers(used), strict=True))

    count = len(table.row_numbers)
    ids = table.texts(table.find(id_column)) if id_column else [str(i + 1) for i in range(count)]
    hint = "" if group else "; if ids repeat across groups, pass --group"
    rows = _rows_of(table, zip(groups_of_rows(table, group), ids, strict=True), hint)
    names = name_members(rows)
    table.note_unused()
    candidates: Mapping[str, object]
    if embedded is not None:
        from verify.formats.sidecars import to_array

        candidates = Points(to_array(embedded), list(names.values()))
    else:
        candidates = {
            names[m]: [values[c][row] for c in feature_columns] for m, row in rows.items()
        }
    return Instance(
        candidates,
        [
            {
                "name": name,
                "scores": {
                    names[member]: -values[c][row] if c in reversed_columns else values[c][row]
                    for member, row in rows.items()
                },
            }
            for name, c in zip(voters, voter_columns, strict=True)
        ],
        rule={"degree": 1 if features else "free"},
        groups=group_lists(names),
        features=list(features),
        name=title(path),
    )
