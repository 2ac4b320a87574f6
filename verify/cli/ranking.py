"""The command ``rank``."""

import os
from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import table_input
from verify.cli.output import Exit, complain, print_json, progress, require_writable
from verify.cli.parameters import COUNT, PATH, argument, flag, json_flag, option, output_option
from verify.formats.reading import STANDARD
from verify.formats.writing import write_whole
from verify.model.errors import InputError
from verify.present.exports import figure_file
from verify.present.leaderboard_report import describe_leaderboard
from verify.present.text import shown

_FIGURES = {".svg": "svg", ".png": "png", ".pdf": "pdf", ".tex": "tikz", ".tikz": "tikz"}


@click.command()
@argument("data", "DATA", "A table with a row for each battle.", type=PATH)
@flag("--fragility", "Certify how few dropped votes change the leader.")
@output_option("CERTIFICATE", "Save the certificate.")
@output_option("FILE", "Save the leaderboard as CSV.", names="--csv")
@option("--figure", "FILE", "Draw it, as .svg, .png, .pdf or .tex.", type=PATH)
@option("--top", "N", "Print only the first N ids.", type=COUNT)
@table_input.pairs_group
@json_flag
def rank(
    data: Path,
    output: Path | None,
    csv: Path | None,
    figure: Path | None,
    top: int | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Make a leaderboard from a table of battles, and say how firm its leader is."""
    targets = [path for path in (output, csv, figure) if path is not None]
    for target in targets:
        require_writable(target, *table_input.inputs(given, data))
    if len(set(map(os.path.realpath, targets))) < len(targets):
        raise InputError("the options output, csv and figure", "must name different files")
    if figure is not None and figure.suffix.lower() not in _FIGURES:
        raise InputError("the option figure", f"needs a name that ends in {', '.join(_FIGURES)}")
    with progress():
        board = verify.rank(data, **table_input.with_table(given))
    if output is not None:
        verify.save(board.certificate, output)
    if csv is not None:
        write_whole(csv, board.to_csv())
    if figure is not None:
        content, notes = figure_file(board, _FIGURES[figure.suffix.lower()], "", None, False)
        write_whole(figure, content)
        for note in notes:
            complain(f"note: {note}")
    if as_json:
        print_json(board.to_dict())
    else:
        print(describe_leaderboard(board, top))
        for target in targets:
            if target != STANDARD:
                print(f"Wrote {shown(str(target))}.")
    one_sided = board.fragility is not None and board.fragility.enough is None
    return Exit.UNDECIDED if one_sided or "left_out" in board.info else Exit.ANSWER
