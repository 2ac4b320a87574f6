"""The options of every command that reads a table."""

from collections.abc import Mapping
from typing import Any

import verify
from verify.cli.parameters import flag, list_option, option, repeatable, together

group = option("--group", "COL", "Only rows of one group are compared.")
decimal = option("--decimal", "MARK", "'.' or ',', where the table leaves it open.")
encoding = option(
    "--encoding", "NAME", "Of a text file, such as cp1252 or utf-16.", default="utf-8"
)
exact_names = flag("--exact-names", "Names that differ only in case or spacing differ.")
chosen = option("--chosen", "PREFIX|FILE.npy", "The first side; it needs no label.")
rejected = option("--rejected", "PREFIX|FILE.npy", "The second side.")
strict = flag("--strict", "'The first won' is strict too.")

ties = option("--ties", "drop|half", "Half: half a win for each side (drop; in rank, half).")
skip = repeatable("--skip", "VALUE", "Skip this label ('' if empty), and an id against itself.")
weight = option("--weight", "COL", "Each row's count. Default: count or weight.")
pairs_group = together(
    list_option("--label", "COLS", "Who won (label). Each column is a voter."),
    chosen,
    rejected,
    option("--first", "VALUE", "The label that means the first won (0)."),
    option("--second", "VALUE", "The label that means the second won."),
    repeatable("--tie", "VALUE", "A label that means a tie. Repeat it for more."),
    ties,
    skip,
    option("--labels", "sides|ids|probability", "What a label is (sides)."),
    weight,
    list_option("--wins", "COL,COL", "In place of a label: how often each side won."),
    list_option("--features", "NAMES", "Default: all NAME_1, NAME_2 pairs."),
    option("--voter", "COL", "Who gave the label."),
    list_option("--ids", "COL,COL", "The two candidates' names."),
    flag("--strengths", "A free strength for each id, beside the features."),
    group,
    decimal,
    encoding,
    exact_names,
)


_READING = ("decimal", "encoding", "exact_names")


def table_options(given: Mapping[str, Any]) -> "verify.TableOptions":
    return verify.TableOptions(**{name: given[name] for name in _READING if name in given})


def with_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """The command's parameters as the Python function takes them, under the same names."""
    own = {name: value for name, value in given.items() if name not in _READING}
    return own | {"table": table_options(given)}


def inputs(given: Mapping[str, Any], source: object) -> list[str]:
    """The files that an output must not replace."""
    return [str(path) for path in (source, given.get("chosen"), given.get("rejected")) if path]
