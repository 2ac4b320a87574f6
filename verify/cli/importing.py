"""The command ``import``."""

from pathlib import Path
from typing import Annotated, Any

import typer

import verify
from verify.cli import tables
from verify.cli.instances import Output, write_instance
from verify.cli.output import Json, print_json, progress, require_writable
from verify.cli.sharing import taking
from verify.formats.documents import write_whole

app = typer.Typer(help="Make an instance from a table or a PrefLib file.")


File = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, JSON Lines or Parquet.")]


@app.command()
def ratings(
    context: typer.Context,
    file: File,
    voters: Annotated[str, tables.option("COLS", "Each column ranks the candidates.")],
    output: Output,
    features: Annotated[str | None, tables.option("COLS", "Default: the voters' columns.")] = None,
    id_column: Annotated[str | None, typer.Option("--id", metavar="COL", help="Names.")] = None,
    group: tables.Group = None,
    lower_is_better: Annotated[str, tables.option("COLS", "Voters who prefer less.")] = "",
    decimal: tables.DecimalMark = None,
    encoding: tables.Encoding = "utf-8",
    exact_names: tables.ExactNames = False,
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
            table=tables.table_options(context.params),
        )
    write_instance(instance, output, as_json)


@app.command()
@taking(tables.pairs_group)
def pairs(
    context: typer.Context,
    output: Output,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="CSV, JSON Lines or Parquet. Arrays need none."),
    ] = None,
    as_json: Json = False,
) -> None:
    """A row for each comparison, with both sides' features and a label."""
    require_writable(output, *tables.inputs(context.params, file))
    with progress():
        instance = verify.import_pairs(file, **tables.pairs_options(context.params))
    write_instance(instance, output, as_json)


@app.command()
def wins(
    context: typer.Context,
    file: File,
    output: Output,
    decimal: tables.DecimalMark = None,
    encoding: tables.Encoding = "utf-8",
    exact_names: tables.ExactNames = False,
    as_json: Json = False,
) -> None:
    """The columns winner, loser and perhaps count."""
    require_writable(output, file)
    with progress():
        instance = verify.import_wins(file, table=tables.table_options(context.params))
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


@app.command()
def dissection(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Its visualization/data.")],
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="FILE", help="An instance, or a .csv pairs table."),
    ],
    features: Annotated[
        str | None, tables.option("NAMES", "Or all. Default: the 20 basic.")
    ] = None,
    judges: Annotated[
        str | None, tables.option("NAMES", "Default: every NAME_labels.json.")
    ] = None,
    subset: Annotated[str | None, tables.option("NAME", "Of query_aware_idxs.json.")] = None,
    signs: Annotated[
        bool, typer.Option("--signs", help="The authors' comparisons, instead of the ratings.")
    ] = False,
    as_json: Json = False,
) -> None:
    """The data folder of Preference Dissection."""
    require_writable(output, *folder.glob("*"))
    options: dict[str, Any] = {"features": features, "judges": judges, "subset": subset}
    if output.suffix.lower() != ".csv":
        with progress():
            instance = verify.import_dissection(folder, signs=signs, **options)
        write_instance(instance, output, as_json)
        return
    with progress():
        write_whole(output, verify.dissection_table(folder, signs=signs, **options))
    if as_json:
        print_json({"file": str(output)})
    else:
        print(f"Wrote {output}: a pairs table, whose column 'label' has the human votes.")
