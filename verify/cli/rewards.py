"""The commands ``certify`` and ``fit``."""

from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import TOP, describe
from verify.cli import options
from verify.cli.options import fit_group, fit_options, question_group, rule_group
from verify.cli.output import (
    Json,
    complain,
    first_violations,
    print_json,
    progress,
    require_writable,
)
from verify.cli.sharing import taking
from verify.cli.tables import option

app = typer.Typer()

Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="CERTIFICATE", help="Save the certificate.")
]
_SCOPES = "Class: can any reward comply? Space: PO in every direction."


@app.command()
@taking(rule_group, question_group, fit_group)
def certify(
    context: typer.Context,
    instance: options.Source,
    axiom: options.Axiom = "po",
    scope: Annotated[str, option("pairs|class|space", _SCOPES)] = "pairs",
    top: options.Top = None,
    output: Output = None,
    as_json: Json = False,
) -> int:
    """Decide whether the optimal reward satisfies an axiom."""
    asked = options.question_options(context.params)
    require_writable(output, *options.inputs(context.params))
    with progress():
        result = verify.certify(
            instance, axiom, scope=scope, **asked, **fit_options(context.params)
        )
    _present(result, top, output, as_json)
    return options.exit_status(context.params, result)


@app.command()
@taking(rule_group, fit_group)
def fit(
    context: typer.Context,
    instance: options.Source,
    top: options.Top = None,
    output: Output = None,
    as_json: Json = False,
) -> int:
    """Enclose the optimal reward, with no axiom."""
    require_writable(output, instance)
    with progress():
        result = verify.fit(instance, **fit_options(context.params))
    _present(result, top, output, as_json)
    return options.exit_status(context.params, result)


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
