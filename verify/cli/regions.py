"""The command ``region``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options, table_input
from verify.cli.output import Exit, complain, print_json, progress, require_writable
from verify.cli.parameters import COUNT, argument, json_flag, list_option, option
from verify.present.region_report import describe_region, omissions
from verify.present.report import TOP

_PARTS = "facets, vertices, volume, centroid, chebyshev, analytic; or status alone."


@click.command()
@argument("data", "[DATA]", "A pairs table, an instance or an .ine file.", required=False)
@table_input.strict
@list_option("--only", "PARTS", f"Some of {_PARTS}")
@options.digits
@option("--max-vertices", "N", "Leave out the vertices past this.", default=20000)
@option("--top", "N", "List N entries in text.", type=COUNT, default=TOP)
@options.certificate_output
@table_input.pairs_group
@json_flag
def region(
    data: str | None, only: str | None, top: int, output: Path | None, as_json: bool, **given: Any
) -> int:
    """Describe the preference vectors that agree with every comparison."""
    require_writable(output, *table_input.inputs(given, data))
    with progress():
        result = verify.load_region(data, **table_input.with_table(given)).certify(only)
    if output is not None:
        verify.save(result.certificate, output)
    if as_json:
        print_json(result.to_dict())
        for sentence in omissions(result):
            complain(sentence)
    else:
        print(describe_region(result, top))
        if output is not None:
            print(f"The certificate is in {output}.")
    return Exit.UNDECIDED if result.info["left_out"] else Exit.ANSWER
