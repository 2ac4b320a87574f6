"""The commands ``audit`` and ``repair``."""

from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options
from verify.cli.gates import gated, violation_budget
from verify.cli.instances import instance_output
from verify.cli.options import fit_group, fit_options, question_group, rule_group
from verify.cli.output import Exit, first_violations, print_json, progress, require_writable
from verify.cli.parameters import PATH, json_flag, list_option, option, output_option
from verify.formats.writing import make_folder, require_file, write_whole
from verify.present.report import TOP


@click.command()
@options.source
@list_option("--axiom", "NAMES", "Separated by commas.", default="po,dominance,pmc")
@output_option("REPORT.html", "Write a page.")
@option("--certificates", "FOLDER", "Save the certificates here.", type=PATH)
@options.top
@rule_group
@question_group
@options.gate_group
@option("--details", "TABLE", "The imported table, or one with a row for each id.")
@list_option("--text", "COLS", "Its columns to show with each violation.")
@list_option("--by", "COLS", "Its columns to count the violations by.")
@fit_group
@json_flag
def audit(
    instance: str,
    axiom: str,
    output: Path | None,
    certificates: Path | None,
    top: int | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Decide PO, dominance and PMC, and give the cause of each violation."""
    from verify.present.audit_report import describe_audit  # It loads NumPy.

    asked, inputs = options.question_options(given), options.inputs(given, instance)
    asked |= {key: given[key] for key in ("trained_on", "details", "text", "by")}
    budget = violation_budget(given, axiom)
    require_writable(output, *inputs)
    with progress():
        report = verify.audit(instance, axiom, **asked, **fit_options(given))
    if output is not None:
        write_whole(output, report.to_html(TOP if top is None else top))
    if certificates is not None:
        make_folder(certificates)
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
    status = options.exit_status(given, *filter(None, results))
    return gated(status, budget.spendings(report) if budget else ())


@click.command()
@options.source
@instance_output
@options.axiom
@option("--method", "minimal|length|direction", "How weights are chosen.", default="minimal")
@option("--margin", "Q", "The least margin of each demanded pair.", default="0")
@option("--time", "SECONDS", "For the minimal method.", default="120")
@option("--weights", "FILE", "Default: OUTPUT.weights.csv.", type=PATH)
@option("--certificate", "FILE", "Default: OUTPUT.certificate.json.", type=PATH)
@options.top
@rule_group
@options.one_fit_group
@fit_group
@json_flag
def repair(
    instance: str,
    output: Path,
    axiom: str,
    method: str,
    margin: str,
    time: str,
    weights: Path | None,
    certificate: Path | None,
    top: int | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Reweight the comparisons so that the loss meets an axiom, or prove that nothing can."""
    options.require_one_fit(given)
    require_writable(output, instance)
    if not (weights and certificate):
        require_file(output, "three files, unless --weights and --certificate name the others")
    weights = weights or output.with_suffix(".weights.csv")
    certificate = certificate or output.with_suffix(".certificate.json")
    require_writable(weights, instance)
    require_writable(certificate, instance)
    with progress():
        found = verify.repair(
            instance, axiom, method=method, margin=margin, time=time, **fit_options(given)
        )
    files: dict[str, str] = {}
    if found.instance is not None:
        verify.save(found.instance, output)
        with progress():
            write_whole(weights, found.to_csv())
        files |= {"instance": str(output), "weights": str(weights)}
    if found.result.certificate is not None and (files or found.outcome != "undecided"):
        verify.save(found.result.certificate, certificate)
        files["certificate"] = str(certificate)
    if as_json:
        print_json(first_violations(found.to_dict() | {"files": files}, top))
    else:
        print(found.describe(TOP if top is None else top))
        print(*(f"Wrote the {what} to {path}." for what, path in files.items()), sep="\n")
    if found.outcome == "undecided":
        return Exit.UNDECIDED
    return options.exit_status(given, found.result)
