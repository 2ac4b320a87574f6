"""The commands ``search`` and ``reduce``."""

import os
from inspect import signature
from pathlib import Path
from typing import Any

import click

import verify
from verify.api.arguments import seconds_option
from verify.api.timing import deadline
from verify.cli import options
from verify.cli.instances import instance_output
from verify.cli.learning import seed_option
from verify.cli.output import Exit, print_json, progress, require_writable
from verify.cli.parameters import flag, json_flag, list_option, option
from verify.formats.reading import STANDARD
from verify.present.report import TOP, describe
from verify.present.search_report import effort
from verify.present.terms import describe_instance

_MORE = "\nThe same command goes on from the .progress file beside the output."


@click.command()
@instance_output
@options.axiom
@option("--candidates", "M", "In each instance.", default=4)
@option("--dimension", "N", "Of the candidates.", default=2)
@option("--voters", "K", "Directions (2 to 5), or on a grid the most voters (4).", type=int)
@seed_option
@option("--time", "SECONDS", "Default: 30, or no limit on a grid.")
@flag("--exhaustive", "Cover all instances on a grid, up to --voters.")
@option("--grid", "G", "Coordinates run from 0 to G.", type=int)
@option("--workers", "N", "Local Dask workers. Default: one a core.", type=int)
@option("--scheduler", "ADDRESS", "Of a Dask scheduler.")
@options.certificate
@options.rule_group
@json_flag
def search(output: Path, certificate: Path | None, as_json: bool, **given: Any) -> int:
    """Look for a certified counterexample. The same command resumes an interrupted search."""
    require_writable(output)
    require_writable(certificate)
    own = {key: x for key, x in given.items() if key in signature(verify.search).parameters}
    if own["workers"] is None and own["scheduler"] is None:
        own["workers"] = os.cpu_count()
    saved = None if output == STANDARD else output.with_name(f"{output.name}.progress")
    with progress("verify.hunting"):
        found = verify.search(**own, progress=saved, **options.fit_options(given))
    if found.result is not None:
        _save(found.result, output, certificate)
    if as_json:
        print_json(found.to_dict())
    else:
        if found.result is not None:
            print(_shown(found.result, output))
        print(effort(found, _MORE))
    return Exit.UNDECIDED if found.outcome == "undecided" else Exit.ANSWER


def _save(result: "verify.Result", output: Path, certificate: Path | None) -> None:
    verify.save(result.instance, output)
    if certificate is not None and result.certificate is not None:
        verify.save(result.certificate, certificate)


def _shown(result: "verify.Result", output: Path, top: int | None = None) -> str:
    verdict = describe(result, TOP if top is None else top)
    return f"{describe_instance(result.instance)}\n\n{verdict}\nThe instance is in {output}."


@click.command()
@options.source
@instance_output
@options.axiom
@seed_option
@option("--time", "SECONDS", "Then the best so far is written.", default="60")
@list_option("--keep", "disagreement|pair", "Two voters who disagree, or the worst violation.")
@options.top
@options.certificate
@options.rule_group
@options.one_fit_group
@options.fit_group
@json_flag
def reduce(
    instance: str,
    output: Path,
    axiom: str,
    seed: int,
    time: str,
    keep: str | None,
    top: int | None,
    certificate: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Make a counterexample small: fewest candidates, least weight, smallest coordinates."""
    options.require_one_fit(given)
    require_writable(output, instance)
    require_writable(certificate, instance)
    with deadline(seconds_option(time)), progress("verify.hunting"):  # Loading counts too.
        result = verify.reduce(
            instance, axiom, keep=keep, time=time, seed=seed, **options.fit_options(given)
        )
    _save(result, output, certificate)
    if as_json:
        print_json(result.to_dict() | {"instance": verify.to_dict(result.instance)})
    else:
        print(_shown(result, output, top))
        if len(result.instance.voters) == 1 and result.info["voters_before"] > 1:
            print("--keep disagreement keeps two voters who disagree, if there are any.")
        if not result.info["finished"]:
            print("The time ran out, so it may shrink further.")
    return options.exit_status(given, result) if result.info["finished"] else Exit.UNDECIDED
