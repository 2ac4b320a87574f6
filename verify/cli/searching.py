"""The commands ``search`` and ``reduce``."""

import os
from collections.abc import Mapping
from inspect import signature
from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options
from verify.cli.instances import instance_output
from verify.cli.learning import seed_option
from verify.cli.output import Exit, print_json, progress, require_writable
from verify.cli.parameters import flag, json_flag, option
from verify.formats.reading import STANDARD
from verify.present.report import TOP, describe
from verify.present.terms import describe_instance, rule_in_words

_MORE = "\nThe same command goes on from the .progress file beside the output."
_NOT_COUNTEREXAMPLES = {
    "ambiguous": "some minimisers violate the axiom and some do not",
    "no-minimiser": "the loss has no minimiser",
}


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
        print(_grid_effort(found) if own["exhaustive"] else _random_effort(found))
    return Exit.UNDECIDED if found.outcome == "undecided" else Exit.ANSWER


def _save(result: "verify.Result", output: Path, certificate: Path | None) -> None:
    verify.save(result.instance, output)
    if certificate is not None and result.certificate is not None:
        verify.save(result.certificate, certificate)


def _shown(result: "verify.Result", output: Path, top: int | None = None) -> str:
    verdict = describe(result, TOP if top is None else top)
    return f"{describe_instance(result.instance)}\n\n{verdict}\nThe instance is in {output}."


def _random_effort(found: "verify.SearchResult") -> str:
    tried = f"Of {found.tried:,} instances, the kernel saw {found.decided + found.undecided:,}"
    if found.result is not None:
        return f"{tried}. 'axiomcert reduce' makes this one smaller."
    left = f"{found.undecided:,} stayed undecided"
    return f"No counterexample was found, which proves nothing. {tried}, and {left}.{_MORE}"


def _grid_effort(found: "verify.SearchResult") -> str:
    """What was covered without a find, and how the instances came out."""
    lines = [] if found.info["complete"] else ["The time ran out."]
    if found.info["covered"]["grids"]:
        lines += _coverage(found.info["covered"])
    lines.append(
        f"Counting equivalent instances once, {found.decided:,} were decided, "
        f"and {found.undecided:,} stayed undecided."
    )
    for verdict, words in _NOT_COUNTEREXAMPLES.items():
        if count := found.info.get(verdict):
            lines.append(f"In {count:,}, {words}. That does not count as a counterexample.")
    return "\n".join(lines) + ("" if found.info["complete"] else _MORE)


def _coverage(covered: Mapping[str, Any]) -> list[str]:
    which = "No decided instance" if covered["undecided"] else "No instance"
    reach = ", or ".join(
        f"on the grid 0..{entry['grid']} with {_up_to(entry['most_voters'])}"
        for entry in covered["grids"]
    )
    ties = "may tie some candidates or all" if covered["ties"] else "ties no two candidates"
    rule = rule_in_words(verify.Instance({}, [{"ranking": []}], rule=covered["rule"]))
    return [
        f"{which} of {covered['distinct_candidates']} distinct candidates in dimension "
        f"{covered['dimension']} is a counterexample to {covered['axiom']} {reach}.",
        f"Each voter has weight 1 and ranks by a direction, which {ties}.",
        f"Rule: {rule}.",
        *(f"Assumed, not proved: {assumption}." for assumption in covered["assumptions"]),
        "This has no certificate. It rests on a written argument that equivalent instances "
        "stand or fall together, and on the kernel's verdict for one of each class.",
    ]


def _up_to(voters: int) -> str:
    return "1 voter" if voters == 1 else f"up to {voters} voters"


@click.command()
@options.source
@instance_output
@options.axiom
@seed_option
@option("--time", "SECONDS", "Then the best so far is written.", default="60")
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
    top: int | None,
    certificate: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Make a counterexample small: fewest candidates, least weight, smallest coordinates."""
    options.require_one_fit(given)
    require_writable(output, instance)
    require_writable(certificate, instance)
    with progress("verify.hunting"):
        result = verify.reduce(instance, axiom, time=time, seed=seed, **options.fit_options(given))
    _save(result, output, certificate)
    if as_json:
        print_json(result.to_dict() | {"instance": verify.to_dict(result.instance)})
    else:
        print(_shown(result, output, top))
        if not result.info["finished"]:
            print("The time ran out, so it may shrink further.")
    return options.exit_status(given, result) if result.info["finished"] else Exit.UNDECIDED
