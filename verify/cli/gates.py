"""The command ``compare``, and the exit status that a budget of violations gives."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import verify
from verify.cli import options, table_input
from verify.cli.output import Exit, complain, print_json, progress, require_writable
from verify.cli.parameters import COUNT, PATH, argument, json_flag, list_option, option, repeatable
from verify.formats.writing import make_folder
from verify.present.report import TOP
from verify.present.text import counted

if TYPE_CHECKING:
    from verify.results.budgets import Budget, Spending


def violation_budget(
    given: Mapping[str, Any], axioms: object, scope: str = "pairs"
) -> "Budget | None":
    """It is checked before the work starts."""
    if given["max_violations"] is None:
        return None
    from verify.api.fitting import axiom_option
    from verify.api.importing import column_list
    from verify.api.own import STRICT
    from verify.results.budgets import Budget, require_countable

    others = bool(given["for_all"]) or given["data"] == "uniform" or scope != "pairs"
    for name in column_list(axioms if isinstance(axioms, str) else STRICT):
        require_countable(axiom_option(name), has_other_terms=others)
    return Budget.read(given["max_violations"], "the option max-violations")


def gated(status: Exit, spendings: Iterable["Spending"], noun: str = "violation") -> Exit:
    """Standard error gets a line for each axiom. A budget that is exceeded settles the status."""
    answers = set()
    for spent in spendings:
        count = counted(spent.least, noun)
        if spent.most is None:
            count = "no reward was judged"
        elif spent.most != spent.least:
            count = f"from {spent.least:,} to {counted(spent.most, noun)}"
        words = {True: "within", False: "over", None: "so it is undecided whether it is within"}
        complain(
            f"{spent.axiom}: {count}, {words[spent.is_within]} the budget of {spent.allowed:,}"
        )
        answers.add(spent.is_within)
    if False in answers or status is Exit.REJECTED:
        return Exit.REJECTED
    return Exit.UNDECIDED if None in answers else status


@click.command()
@options.source
@argument("old", "OLD", "A file of rewards or of coefficients.")
@argument("new", "NEW", "Another.")
@options.axiom
@option("--max-new", "N|P%", "Exit 1 if the new model adds more violations.")
@option("--kind", "rewards|coefficients", "What OLD and NEW hold, if it could be either.")
@option("--degree", "D", "Of the polynomial that coefficients define.")
@list_option("--basis", "FORMULAS", "In place of the degree, as x1,x1*x2.")
@repeatable("--set settings", "NAME=Q", "Set a parameter. Repeatable.")
@option("--certificates", "FOLDER", "Save the certificates here.", type=PATH)
@option("--top", "N", "List N pairs of each kind (10). JSON has all.", type=COUNT)
@table_input.decimal
@table_input.encoding
@json_flag
def compare(
    instance: str,
    axiom: str,
    max_new: str | None,
    kind: str | None,
    certificates: Path | None,
    top: int | None,
    as_json: bool,
    **given: Any,
) -> int:
    """List the violations that a new model adds, and those that it mends."""
    from verify.results.budgets import Budget

    budget = None if max_new is None else Budget.read(max_new, "the option max-new")
    terms: Any = {"table": table_input.table_options(given), **options.fit_options(given)}
    with progress():
        found = verify.compare(instance, given["old"], given["new"], axiom, kind=kind, **terms)
    if certificates is not None:
        make_folder(certificates)
        for name, certificate in found.certificates().items():
            path = certificates / f"{name}.certificate.json"
            require_writable(path, *options.inputs(given, instance))
            verify.save(certificate, path)
    if as_json:
        print_json(found.to_dict())
    else:
        print(found.describe(TOP if top is None else top))
    status = Exit.UNDECIDED if found.undecided else Exit.ANSWER
    return gated(status, budget.spendings(found) if budget else (), "new violation")
