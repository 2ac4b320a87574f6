"""The commands ``certify`` and ``fit``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options
from verify.cli.gates import gated, violation_budget
from verify.cli.options import fit_group, fit_options, question_group, rule_group
from verify.cli.output import complain, first_violations, print_json, progress, require_writable
from verify.cli.parameters import flag, json_flag, option
from verify.present.report import TOP, describe

_SCOPES = "Class: can any reward comply? Space: PO in every direction."


@click.command()
@options.source
@options.axiom
@option("--scope", "pairs|class|space", _SCOPES, default="pairs")
@flag("--price", "Also enclose what the axiom costs in loss.")
@options.top
@options.certificate_output
@rule_group
@question_group
@options.gate_group
@fit_group
@json_flag
def certify(
    instance: str,
    axiom: str,
    scope: str,
    price: bool,
    top: int | None,
    output: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Decide whether the optimal reward satisfies an axiom."""
    asked = options.question_options(given) | {"trained_on": given["trained_on"]}
    budget = violation_budget(given, axiom, scope)
    require_writable(output, *options.inputs(given, instance))
    with progress():
        result = verify.certify(
            instance, axiom, scope=scope, price=price, **asked, **fit_options(given)
        )
    _present(result, top, output, as_json)
    return gated(options.exit_status(given, result), budget.spendings(result) if budget else ())


@click.command()
@options.source
@options.top
@options.certificate_output
@rule_group
@fit_group
@json_flag
def fit(instance: str, top: int | None, output: Path | None, as_json: bool, **given: Any) -> int:
    """Enclose the optimal reward, with no axiom."""
    require_writable(output, instance)
    with progress():
        result = verify.fit(instance, **fit_options(given))
    _present(result, top, output, as_json)
    return options.exit_status(given, result)


def _present(result: verify.Result, top: int | None, output: Path | None, as_json: bool) -> None:
    saved = output is not None and result.certificate is not None
    if output is not None and result.certificate is not None:
        verify.save(result.certificate, output)
    elif output is not None:
        complain(f"{output} was not written, because the kernel certified nothing")
    if as_json:
        print_json(first_violations(result.to_dict(), top))
    else:
        print(describe(result, TOP if top is None else top))
        if saved:
            print(f"The certificate is in {output}.")
