"""The options of every command that reads a table."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

import verify


def option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


Group = Annotated[str | None, option("COL", "Only rows of one group are compared.")]
DecimalMark = Annotated[str | None, option("MARK", "'.' or ',', where the table leaves it open.")]
Encoding = Annotated[str, option("NAME", "Of a text file, such as cp1252 or utf-16.")]
ExactNames = Annotated[
    bool, typer.Option("--exact-names", help="Names that differ only in case or spacing differ.")
]
Label = Annotated[str | None, option("COLS", "Who won (label). Each column is a voter.")]
Chosen = Annotated[str | None, option("PREFIX|FILE.npy", "The first side; it needs no label.")]
Rejected = Annotated[str | None, option("PREFIX|FILE.npy", "The second side.")]
First = Annotated[str | None, option("VALUE", "The label that means the first won (0).")]
Tie = Annotated[str | None, option("VALUE", "The label that means a tie.")]
PairFeatures = Annotated[str | None, option("NAMES", "Default: all NAME_1, NAME_2 pairs.")]
Voter = Annotated[str | None, option("COL", "Who gave the label.")]
Ids = Annotated[str | None, option("COL,COL", "The two candidates' names.")]


def pairs_group(
    label: Label = None,
    chosen: Chosen = None,
    rejected: Rejected = None,
    first: First = None,
    tie: Tie = None,
    features: PairFeatures = None,
    voter: Voter = None,
    ids: Ids = None,
    group: Group = None,
    decimal: DecimalMark = None,
    encoding: Encoding = "utf-8",
    exact_names: ExactNames = False,
) -> None:
    """How a pairs table is read."""


def table_options(given: Mapping[str, Any]) -> "verify.TableOptions":
    names = ("decimal", "encoding", "exact_names")
    return verify.TableOptions(**{name: given[name] for name in names if name in given})


def pairs_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """The command's parameters that describe a pairs table, as the Python functions take them."""
    names = ("label", "first", "tie", "features", "voter", "ids", "group", "chosen", "rejected")
    return {name: given[name] for name in names if name in given} | {"table": table_options(given)}


def inputs(given: Mapping[str, Any], source: object) -> list[str]:
    """The files that an output must not replace."""
    return [str(path) for path in (source, given.get("chosen"), given.get("rejected")) if path]
