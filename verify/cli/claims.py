"""The command ``claims``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli.output import Exit, print_json, progress
from verify.cli.parameters import argument, json_flag, option, output_option
from verify.formats.writing import make_folder
from verify.formats.written import wrapped
from verify.present.numerals import approximately
from verify.present.text import columns, shown
from verify.results.verdicts import enclosure_from

_LEGEND = """Evidence: a proof covers all cases; instances, the scope; a witness, an example.
Checked by: the weakest link, of the kernel, SymPy and a written argument.
Each loss is first checked against the hypotheses.
SymPy checks only the identities that are listed. A certificate covers only its own case."""
_FIGURES = {
    "thresholds": "The violation ends at delta*, by degree",
    "half_sphere_losses": "The loss at |theta| = 2 and 60 degrees, by dimension",
}


@click.command()
@argument("ids", "[ID...]", "Ids, or prefixes such as axioms.", nargs=-1)
@option("--degree", "D", "Instead of the degrees 1 to 6.", type=int)
@option("--alpha", "Q", "Instead of three shares for the majority.")
@option("--loss", "L", "Instead of three losses.")
@output_option("FOLDER", "Save the certificates.")
@json_flag
def claims(ids: tuple[str, ...], output: Path | None, as_json: bool, **given: Any) -> int:
    """Check the published statements afresh, and say what is proved and what only tried."""
    if output is not None:
        make_folder(output)
    with progress("verify.studies"):
        entries = verify.check_claims(*ids, **given)
    if output is not None:
        for entry in entries:
            for name, certificate in entry.certificates().items():
                verify.save(certificate, output / f"{name}.json")
    if as_json:
        print_json([entry.to_dict() for entry in entries])
    else:
        rows = [(e.id, e.status, e.evidence or "-", e.checked_by or "-") for e in entries]
        table = columns([("id", "status", "evidence", "checked by"), *rows], indent="")
        print(*map(_details, entries), "\n".join(table), _LEGEND, sep="\n\n")
    return Exit.UNDECIDED if any(entry.failure for entry in entries) else Exit.ANSWER


def _details(entry: "verify.LedgerEntry") -> str:
    parts = {
        "Hypotheses": entry.hypotheses,
        "Correction": entry.correction,
        "Scope": f"{entry.scope}.",
        "The written argument, which no program checks": entry.argument,
        "Failure": entry.failure,
    }
    for key, title in _FIGURES.items():
        values = {name: enclosure_from(ends) for name, ends in entry.info.get(key, {}).items()}
        parts[title] = "; ".join(
            f"{n}: {approximately(x.lower, x.upper, 12)}" for n, x in values.items()
        )
    lines = [
        f"{entry.id}: {entry.says}",
        *(f"  {title}: {shown(text)}" for title, text in parts.items() if text),
    ]
    rows = [part for line in lines for part in wrapped(line, 4)]
    if identities := entry.info.get("identities"):
        rows.append("  By SymPy:")
        rows += [part for name in identities for part in wrapped(f"    {name}", 6)]
    return "\n".join(rows)
