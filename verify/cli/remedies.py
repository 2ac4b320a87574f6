"""The commands ``audit`` and ``repair``."""

from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import TOP
from verify.cli import options
from verify.cli.instances import Output
from verify.cli.options import fit_group, fit_options, question_group, rule_group
from verify.cli.output import Exit, Json, first_violations, print_json, progress, require_writable
from verify.cli.sharing import taking
from verify.cli.tables import option
from verify.formats.documents import write_whole
from verify.model.errors import InputError

app = typer.Typer()


@app.command()
@taking(rule_group, question_group, fit_group)
def audit(
    context: typer.Context,
    instance: options.Source,
    axiom: Annotated[str, option("NAMES", "Separated by commas.")] = "po,dominance,pmc",
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="REPORT.html", help="Write a page.")
    ] = None,
    certificates: Annotated[Path | None, option("FOLDER", "Save the certificates here.")] = None,
    top: options.Top = None,
    as_json: Json = False,
) -> int:
    """Decide PO, dominance and PMC, and give the cause of each violation."""
    from verify.api.audit_report import describe_audit  # It loads NumPy.

    asked, inputs = options.question_options(context.params), options.inputs(context.params)
    require_writable(output, *inputs)
    with progress():
        report = verify.audit(instance, axiom, **asked, **fit_options(context.params))
    if output is not None:
        write_whole(output, report.to_html(TOP if top is None else top))
    if certificates is not None:
        _make_folder(certificates)
        for name, certificate in report.certificates().items():
            require_writable(path := certificates / f"{name}.certificate.json", *inputs)
            verify.save(certificate, path)
    if as_json:
        shown = report.to_dict()
        axioms = {name: first_violations(part, top) for name, part in shown["axioms"].items()}
        print_json(shown | {"axioms": axioms})
    else:
        print(describe_audit(report, TOP if top is None else top))
        if output is not None:
            print(f"The report is in {output}.")
    results = [report.extra, *(part.result for part in report.axioms.values())]
    return options.exit_status(context.params, *filter(None, results))


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(str(path), f"cannot be made a folder ({error.strerror})") from None


@app.command()
@taking(rule_group, question_group, fit_group)
def repair(
    context: typer.Context,
    instance: options.Source,
    output: Output,
    axiom: options.Axiom = "po",
    method: Annotated[
        str, option("minimal|length|direction", "How weights are chosen.")
    ] = "minimal",
    time: Annotated[str, option("SECONDS", "For the minimal method.")] = "120",
    weights: Annotated[Path | None, option("FILE", "Default: OUTPUT.weights.csv.")] = None,
    certificate: Annotated[Path | None, option("FILE", "Default: OUTPUT.certificate.json.")] = None,
    top: options.Top = None,
    as_json: Json = False,
) -> int:
    """Reweight the comparisons so that the loss meets an axiom, or prove that nothing can."""
    options.require_one_fit(context.params)
    require_writable(output, instance)
    weights = weights or output.with_suffix(".weights.csv")
    certificate = certificate or output.with_suffix(".certificate.json")
    if len({path.resolve() for path in (output, weights, certificate)}) < 3:
        raise InputError(
            "the options output, weights and certificate", "need three different files"
        )
    require_writable(weights, instance)
    require_writable(certificate, instance)
    with progress():
        found = verify.repair(
            instance, axiom, method=method, time=time, **fit_options(context.params)
        )
    files: dict[str, str] = {}
    if found.instance is not None:
        verify.save(found.instance, output)
        write_whole(weights, found.to_csv())
        files |= {"instance": str(output), "weights": str(weights)}
    if found.result.certificate is not None and found.outcome != "undecided":
        verify.save(found.result.certificate, certificate)
        files["certificate"] = str(certificate)
    if as_json:
        print_json(first_violations(found.to_dict() | {"files": files}, top))
    else:
        print(found.describe(TOP if top is None else top))
        print(*(f"Wrote the {what} to {path}." for what, path in files.items()), sep="\n")
    if found.outcome == "undecided":
        return Exit.UNDECIDED
    return options.exit_status(context.params, found.result)
