"""The command ``import``."""

from pathlib import Path
from typing import Annotated, Any

import typer

import verify
from verify.cli.instances import Output, write_instance
from verify.cli.output import Json, progress, require_writable

app = typer.Typer(help="Make an instance from a table or a PrefLib file.")


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, JSON Lines or Parquet.")]
Group = Annotated[str | None, _option("COL", "Only rows of one group are compared.")]
DecimalMark = Annotated[str | None, _option("MARK", "'.' or ',', where the table leaves it open.")]
Encoding = Annotated[str, _option("NAME", "Of a text file, such as cp1252 or utf-16.")]
ExactNames = Annotated[
    bool, typer.Option("--exact-names", help="Names that differ only in case or spacing differ.")
]
Label = Annotated[str, _option("COLS", "Who won. Each column is a voter.")]
First = Annotated[str | None, _option("VALUE", "The label that means the first won (0).")]
Tie = Annotated[str | None, _option("VALUE", "The label that means a tie.")]
PairFeatures = Annotated[str | None, _option("NAMES", "Default: all NAME_1, NAME_2 pairs.")]


@app.command()
def ratings(
    file: File,
    voters: Annotated[str, _option("COLS", "Each column ranks the candidates.")],
    output: Output,
    features: Annotated[str | None, _option("COLS", "Default: the voters' columns.")] = None,
    id_column: Annotated[str | None, typer.Option("--id", metavar="COL", help="Names.")] = None,
    group: Group = None,
    lower_is_better: Annotated[str, _option("COLS", "Voters who prefer less.")] = "",
    decimal: DecimalMark = None,
    encoding: Encoding = "utf-8",
    exact_names: ExactNames = False,
    as_json: Json = False,
) -> None:
    """A row for each candidate, and a column for each voter."""
    require_writable(output, file)
    with progress():
        instance = verify.import_ratings(
            file,
            voters=voters,
            features=features,
            id=id_column,
            group=group,
            lower_is_better=lower_is_better,
            table=verify.TableOptions(decimal=decimal, encoding=encoding, exact_names=exact_names),
        )
    write_instance(instance, output, as_json)


@app.command()
def pairs(
    file: File,
    output: Output,
    label: Label = "label",
    first: First = None,
    tie: Tie = None,
    features: PairFeatures = None,
    voter: Annotated[str | None, _option("COL", "Who gave the label.")] = None,
    ids: Annotated[str | None, _option("COL,COL", "The two candidates' names.")] = None,
    group: Group = None,
    decimal: DecimalMark = None,
    encoding: Encoding = "utf-8",
    exact_names: ExactNames = False,
    as_json: Json = False,
) -> None:
    """A row for each comparison, with both sides' features and a label."""
    require_writable(output, file)
    with progress():
        instance = verify.import_pairs(
            file,
            label=label,
            first=first,
            tie=tie,
            features=features,
            voter=voter,
            ids=ids,
            group=group,
            table=verify.TableOptions(decimal=decimal, encoding=encoding, exact_names=exact_names),
        )
    write_instance(instance, output, as_json)


@app.command()
def wins(
    file: File,
    output: Output,
    decimal: DecimalMark = None,
    encoding: Encoding = "utf-8",
    exact_names: ExactNames = False,
    as_json: Json = False,
) -> None:
    """The columns winner, loser and perhaps count."""
    require_writable(output, file)
    options = verify.TableOptions(decimal=decimal, encoding=encoding, exact_names=exact_names)
    with progress():
        instance = verify.import_wins(file, table=options)
    write_instance(instance, output, as_json)


@app.command()
def preflib(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=".soc, .soi, .toc or .toi")],
    output: Output,
    as_json: Json = False,
) -> None:
    """A PrefLib file of rankings. Other commands also read these directly."""
    require_writable(output, file)
    write_instance(verify.load(file), output, as_json)
