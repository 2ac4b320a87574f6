"""The command ``region``."""

from typing import Annotated

import typer

import verify
from verify.api.region_report import describe_region, omissions
from verify.api.report import TOP
from verify.cli import tables
from verify.cli.options import Digits
from verify.cli.output import Exit, Json, complain, print_json, progress, require_writable
from verify.cli.rewards import Output
from verify.cli.sharing import taking

app = typer.Typer()

Data = Annotated[
    str | None, typer.Argument(metavar="DATA", help="A pairs table, an instance or an .ine file.")
]
Strict = Annotated[bool, typer.Option("--strict", help="'The first won' is strict too.")]
_PARTS = "facets, vertices, volume, centroid, chebyshev, analytic; or status alone."


@app.command()
@taking(tables.pairs_group)
def region(
    context: typer.Context,
    data: Data = None,
    strict: Strict = False,
    only: Annotated[str | None, tables.option("PARTS", f"Some of {_PARTS}")] = None,
    digits: Digits = 12,
    max_vertices: Annotated[int, tables.option("N", "Leave out the vertices past this.")] = 20_000,
    top: Annotated[int, typer.Option(metavar="N", min=0, help="List N entries in text.")] = TOP,
    output: Output = None,
    as_json: Json = False,
) -> int:
    """Describe the preference vectors that agree with every comparison."""
    require_writable(output, *tables.inputs(context.params, data))
    with progress():
        options = tables.pairs_options(context.params)
        found = verify.load_region(
            data, strict=strict, digits=digits, max_vertices=max_vertices, **options
        )
        result = found.certify(only)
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
