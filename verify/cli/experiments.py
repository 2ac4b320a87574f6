"""The command ``experiment``."""

from pathlib import Path
from typing import Annotated

import typer

from verify.api.text import columns
from verify.cli import tables
from verify.cli.output import Json, print_json, progress
from verify.model.errors import InputError

app = typer.Typer()

Text = str | None


@app.command()
def experiment(
    context: typer.Context,
    name: Annotated[
        Text, typer.Argument(metavar="NAME", help="Or all. Omit it for a list.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FOLDER", help="Made if need be.")
    ] = None,
    seed: Annotated[int, tables.option("S", "The same seed gives the same files.")] = 0,
    runs: Annotated[int | None, tables.option("N", "Default: 1,000, or 100 if slow.")] = None,
    figures: Annotated[str, tables.option("FORMAT", "png, svg or pdf.")] = "png",
    data: Annotated[
        Text, tables.option("PATH", "A ratings table, or a Preference Dissection folder.")
    ] = None,
    features: Annotated[Text, tables.option("COLS", "The features to choose from.")] = None,
    human: Annotated[Text, tables.option("COLS", "Their mean decides the human's vote.")] = None,
    judges: Annotated[
        Text, tables.option("COLS", "A column for each judge, or a pattern such as 'gpt_*'.")
    ] = None,
    group: tables.Group = None,
    keep: Annotated[int | None, tables.option("N", "How many features to keep (7).")] = None,
    target: Annotated[Text, tables.option("VECTOR", "v*: a weight for each feature.")] = None,
    decimal: tables.DecimalMark = None,
    encoding: tables.Encoding = "utf-8",
    exact_names: tables.ExactNames = False,
    as_json: Json = False,
) -> None:
    """Run an experiment of the CPPL thesis or the paper, and write figures and CSV files."""
    from verify.api.experimenting import list_experiments, run_experiment  # Slow to import.

    if name is None and output is None:
        listed = list_experiments().items()
        if as_json:
            print_json([{"name": key, "description": text} for key, text in listed])
        else:
            print("\n".join(columns([*listed, ("all", "Every one that the options allow")], "")))
        return
    if name is None or output is None:
        raise InputError("experiment", "needs a NAME and -o FOLDER; with neither, it lists names")
    with progress():
        result = run_experiment(
            name,
            output,
            seed=seed,
            runs=runs,
            figures=figures,
            data=data,
            features=features,
            human=human,
            judges=judges,
            group=group,
            keep=keep,
            target=target,
            table=tables.table_options(context.params),
        )
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)
