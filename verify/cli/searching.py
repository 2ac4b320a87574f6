"""The commands ``search`` and ``reduce``."""

import os
from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import options
from verify.cli.instances import instance_output
from verify.cli.learning import seed_option
from verify.cli.output import Exit, print_json, progress, require_writable
from verify.cli.parameters import flag, json_flag, option
from verify.present.report import TOP, describe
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
@flag("--exhaustive", "Decide every instance on a grid.")
@option("--grid", "G", "Coordinates run from 0 to G.", type=int)
@option("--workers", "N", "Local Dask workers. Default: one a core.", type=int)
@option("--scheduler", "ADDRESS", "Of a Dask scheduler.")
@options.certificate
@options.rule_group
@json_flag
def search(
    output: Path,
    axiom: str,
    candidates: int,
    dimension: int,
    voters: int | None,
    seed: int,
    time: str | None,
    exhaustive: bool,
    grid: int | None,
    workers: int | None,
    scheduler: str | None,
    certificate: Path | None,
    as_json: bool,
    **given: Any,
) -> int:
    """Look for a certified counterexample. The same command resumes an interrupted search."""
    require_writable(output)
    require_writable(certificate)
    with progress():
        found = verify.search(
            axiom,
            candidates=candidates,
            dimension=dimension,
            voters=voters,
            seed=seed,
            time=time,
            exhaustive=exhaustive,
            grid=grid,
            workers=os.cpu_count() if workers is None and scheduler is None else workers,
            scheduler=scheduler,
            progress=output.with_name(f"{output.name}.progress"),
            **options.fit_options(given),
        )
    if found.result is not None:
        _save(found.result, output, certificate)
    if as_json:
        print_json(found.to_dict())
    else:
        print(
            _shown(found.result, output) if found.result else "",
            _effort(found, grid),
            sep="\n" if found.result else "",
        )
    return Exit.UNDECIDED if found.outcome == "undecided" else Exit.ANSWER


def _save(result: "verify.Result", output: Path, certificate: Path | None) -> None:
    verify.save(result.instance, output)
    if certificate is not None and result.certificate is not None:
        verify.save(result.certificate, certificate)


def _shown(result: "verify.Result", output: Path, top: int | None = None) -> str:
    verdict = describe(result, TOP if top is None else top)
    return f"{describe_instance(result.instance)}\n\n{verdict}\nThe instance is in {output}."


def _effort(found: "verify.SearchResult", grid: int | None) -> str:
    left = f"{found.undecided:,} stayed undecided"
    if grid is None:
        tried = f"Of {found.tried:,} instances, the kernel saw {found.decided + found.undecided:,}"
        if found.result is not None:
            return f"{tried}. 'axiomcert reduce' makes this one smaller."
        return f"No counterexample was found, which proves nothing. {tried}, and {left}.{_MORE}"
    tried = f"Up to symmetry, {found.decided:,} instances were decided, and {left}."
    if ambiguous := found.info.get("ambiguous"):
        tried += f" In {ambiguous:,}, some minimisers violate the axiom and some do not."
    if found.result is not None:
        return f"None that was decided has a smaller grid, or fewer voters on this one.\n{tried}"
    if not found.info["complete"]:
        cleared = found.info.get("cleared_grid", 0)
        return f"The time ran out, with grids up to {cleared} done. {tried}{_MORE}"
    which = "No decided instance" if found.undecided else "No instance"
    return f"{which} on the grid 0..{grid} is a counterexample. {tried}"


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
    with progress():
        result = verify.reduce(instance, axiom, time=time, seed=seed, **options.fit_options(given))
    _save(result, output, certificate)
    if as_json:
        print_json(result.to_dict() | {"instance": verify.to_dict(result.instance)})
    else:
        print(
            _shown(result, output, top)
            + "\nThe time ran out, so it may shrink further." * (not result.info["finished"])
        )
    return options.exit_status(given, result) if result.info["finished"] else Exit.UNDECIDED
