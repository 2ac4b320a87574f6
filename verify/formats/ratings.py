"""Ratings tables: a row for each candidate, and a column for each voter."""

from collections.abc import Sequence
from pathlib import Path

from verify.formats.roster import Member, group_lists, groups_of_rows, name_members
from verify.formats.tables import Table, TableOptions
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance


def read_ratings(
    path: Path,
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
    voter_columns, feature_columns = list(map(table.find, voters)), list(map(table.find, features))
    if len(set(voter_columns)) < len(voters):
        raise InputError("the option voters", "names a column twice")
    for name in lower_is_better:
        if table.find(name) not in voter_columns:
            raise InputError("the option lower-is-better", f"{quoted(name)} is not a voter")
    reversed_columns = set(map(table.find, lower_is_better))
    used = list(dict.fromkeys(voter_columns + feature_columns))
    values = dict(zip(used, table.numbers(used), strict=True))

    count = len(table.row_numbers)
    ids = table.texts(table.find(id_column)) if id_column else [str(i + 1) for i in range(count)]
    rows: dict[Member, int] = {}
    for row, member in enumerate(zip(groups_of_rows(table, group), ids, strict=True)):
        if (first := rows.setdefault(member, row)) != row:
            hint = "" if group else "; if ids repeat across groups, pass --group"
            reason = f"the id {quoted(member[1])} is also in {table.place(first)}{hint}"
            raise InputError(table.place(row), reason)
    names = name_members(rows)
    return Instance(
        {names[member]: [values[c][row] for c in feature_columns] for member, row in rows.items()},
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
        name=path.stem,
    )
