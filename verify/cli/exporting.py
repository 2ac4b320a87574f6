"""The command ``export``."""

from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.text import shown
from verify.cli.output import Exit, Json, complain, print_json, progress, require_writable
from verify.cli.tables import option

app = typer.Typer()

_SOURCES = "A certificate, an instance, a model, a pairs table or an .ine file."
_FORMATS = "latex, tikz, pdf, svg, png, preflib, ine, lp or bundle."


@app.command()
def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help=_SOURCES)],
    to: Annotated[str, option("FORMAT", _FORMATS)],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PATH", help="A file, or a bundle's folder.")
    ],
    standalone: Annotated[
        bool, typer.Option("--standalone", help="LaTeX or TikZ that compiles by itself.")
    ] = False,
    axiom: Annotated[
        str | None, option("A", "To certify an instance for (po); none for its data alone.")
    ] = None,
    axes: Annotated[str | None, option("NAMES", "The features that a figure shows.")] = None,
    digits: Annotated[int, option("N", "Significant digits of the bounds in LaTeX.")] = 6,
    top: Annotated[int, option("N", "List N entries of each table in LaTeX.")] = 60,
    as_json: Json = False,
) -> int:
    """Write tables, a figure, another tool's format, or a bundle for a referee."""
    if to != "bundle":
        require_writable(output, file)
    try:
        with progress():
            done = verify.export(
                file,
                to,
                output,
                standalone=standalone,
                axiom=axiom,
                axes=axes,
                digits=digits,
                top=top,
            )
    except verify.CertificateError as error:
        complain(f"{file}: rejected, so nothing is written: {error}")
        return Exit.REJECTED
    if as_json:
        print_json({"file": str(output), "to": to, "notes": done.notes, "partial": done.partial})
    else:
        print(f"Wrote {shown(str(output))}.", *map(shown, done.notes), sep="\n")
    return Exit.UNDECIDED if done.partial else Exit.ANSWER
