"""The command ``experiment``."""

from pathlib import Path
from typing import Any

import click

from verify.cli import table_input
from verify.cli.output import print_json, progress
from verify.cli.parameters import argument, json_flag, list_option, option, output_option
from verify.model.errors import InputError
from verify.present.text import columns


@click.command()
@argument("name", "[NAME]", "Or all. Omit it for a list.", required=False)
@output_option("FOLDER", "Made if need be.")
@option("--seed", "S", "The same seed gives the same files.", default=0)
@option("--runs", "N", "Default: 1,000, or 100 if slow.", type=int)
@option("--figures", "FORMAT", "png, svg or pdf.", default="png")
@option("--data", "PATH", "A ratings table, or a Preference Dissection folder.")
@list_option("--features", "COLS", "The features to choose from.")
@list_option("--human", "COLS", "Their mean decides the human's vote.")
@list_option("--judges", "COLS", "A column for each judge, or a pattern such as 'gpt_*'.")
@table_input.group
@option("--keep", "N", "How many features to keep (7).", type=int)
@option("--target", "VECTOR", "v*: a weight for each feature.")
@table_input.decimal
@table_input.encoding
@table_input.exact_names
@json_flag
def experiment(name: str | None, output: Path | None, as_json: bool, **given: Any) -> None:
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
        result = run_experiment(name, output, **table_input.with_table(given))
    if as_json:
        print_json(result.to_dict())
    else:
        print(result)
