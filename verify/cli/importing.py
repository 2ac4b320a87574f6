"""The command ``import``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import table_input
from verify.cli.instances import instance_output, write_instance
from verify.cli.output import print_json, progress, require_writable
from verify.cli.parameters import (
    PATH,
    argument,
    flag,
    json_flag,
    list_option,
    option,
    output_option,
)
from verify.formats.preflib import read_preflib
from verify.formats.writing import write_whole
from verify.model.errors import within

import_group = click.Group(
    "import", help="Make an instance from a table or a PrefLib file.", no_args_is_help=False
)
_table = argument("file", "FILE", "CSV, JSON, Parquet, .xlsx or .npz.", type=PATH)


@import_group.command()
@_table
@list_option("--voters", "COLS", "Each column ranks the candidates.", required=True)
@instance_output
@list_option("--features", "COLS", "Default: the voters' columns.")
@option("--id", "COL", "Names.")
@table_input.group
@list_option("--lower-is-better", "COLS", "Voters who prefer less.")
@table_input.decimal
@table_input.encoding
@table_input.exact_names
@json_flag
def ratings(file: Path, output: Path, as_json: bool, **given: Any) -> None:
    """A row for each candidate, and a column for each voter."""
    require_writable(output, file)
    with progress():
        instance = verify.import_ratings(file, **table_input.with_table(given))
    write_instance(instance, output, as_json)


@import_group.command()
@instance_output
@argument(
    "file",
    "[FILE]",
    "CSV, JSON, Parquet, .xlsx or .npz. Arrays need none.",
    type=PATH,
    required=False,
)
@table_input.pairs_group
@json_flag
def pairs(output: Path, file: Path | None, as_json: bool, **given: Any) -> None:
    """A row for each comparison, with both sides' features and a label."""
    require_writable(output, *table_input.inputs(given, file))
    with progress():
        instance = verify.import_pairs(file, **table_input.with_table(given))
    write_instance(instance, output, as_json)


@import_group.command()
@_table
@instance_output
@table_input.weight
@table_input.ties
@table_input.skip
@table_input.decimal
@table_input.encoding
@table_input.exact_names
@json_flag
def wins(file: Path, output: Path, as_json: bool, **given: Any) -> None:
    """The columns winner, loser and perhaps count, or two players and the wins of each."""
    require_writable(output, file)
    with progress():
        instance = verify.import_wins(file, **table_input.with_table(given))
    write_instance(instance, output, as_json)


@import_group.command()
@argument("file", "FILE", ".soc, .soi, .toc, .toi or .cat", type=PATH)
@instance_output
@table_input.encoding
@json_flag
def preflib(file: Path, output: Path, encoding: str, as_json: bool) -> None:
    """A PrefLib file of rankings. Other commands also read these directly."""
    require_writable(output, file)
    with within(str(file)):
        instance = read_preflib(file, encoding)
    write_instance(instance, output, as_json)


@import_group.command()
@argument("folder", "FOLDER", "Its visualization/data.", type=PATH)
@output_option("FILE", "An instance, or a .csv pairs table.", required=True)
@list_option("--features", "NAMES", "Or all. Default: the 20 basic.")
@list_option("--judges", "NAMES", "Default: every NAME_labels.json.")
@option("--subset", "NAME", "Of query_aware_idxs.json.")
@flag("--signs", "The authors' comparisons, instead of the ratings.")
@json_flag
def dissection(folder: Path, output: Path, as_json: bool, **given: Any) -> None:
    """The data folder of Preference Dissection."""
    require_writable(output, *folder.glob("*"))
    if output.suffix.lower() != ".csv":
        with progress():
            instance = verify.import_dissection(folder, **given)
        write_instance(instance, output, as_json)
        return
    with progress():
        write_whole(output, verify.dissection_table(folder, **given))
    if as_json:
        print_json({"file": str(output)})
    else:
        print(f"Wrote {output}: a pairs table, whose column 'label' has the human votes.")
