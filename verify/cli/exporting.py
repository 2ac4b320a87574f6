"""The command ``export``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options
from verify.cli.output import Exit, complain, print_json, progress, require_writable
from verify.cli.parameters import argument, flag, json_flag, list_option, option, output_option
from verify.present.text import shown

_SOURCES = "A certificate, an instance, a model, a pairs table or an .ine file."
_FORMATS = "latex, tikz, pdf, svg, png, preflib, ine, lp, coq or bundle."


@click.command()
@argument("file", "FILE", _SOURCES)
@option("--to", "FORMAT", _FORMATS, required=True)
@output_option("PATH", "A file, or a bundle's folder.", required=True)
@flag("--standalone", "LaTeX or TikZ that compiles by itself.")
@option("--axiom", "A", "To certify an instance for (po); none for its data alone.")
@options.demands
@options.with_demands
@list_option("--basis", "FORMULAS", "To certify an instance with, as x1,x1*x2.")
@list_option("--axes", "NAMES", "The features that a figure shows.")
@option("--digits", "N", "Significant digits of the bounds in LaTeX.", default=6)
@option("--top", "N", "List N entries of each table in LaTeX.", default=60)
@json_flag
def export(file: str, to: str, output: Path, as_json: bool, **given: Any) -> int:
    """Write tables, a figure, another tool's format, or a proof for a referee."""
    if to != "bundle":
        require_writable(output, file)
    try:
        with progress():
            done = verify.export(file, to, output, **given)
    except verify.CertificateError as error:
        complain(f"{file}: rejected, so nothing is written: {error}")
        return Exit.REJECTED
    if as_json:
        print_json({"file": str(output), "to": to, "notes": done.notes, "partial": done.partial})
    else:
        print(f"Wrote {shown(str(output))}.", *map(shown, done.notes), sep="\n")
    return Exit.UNDECIDED if done.partial else Exit.ANSWER
