"""The commands ``search`` and ``reduce``."""

import os
from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import TOP, describe, describe_instance
from verify.cli import options
from verify.cli.instances import Output
from verify.cli.learning import Seed
from verify.cli.output import Exit, Json, print_json, progress, require_writable
from verify.cli.sharing import taking
from verify.cli.tables import option

app = typer.Typer()

_MORE = "\nThe same command goes on from the .progress file beside the output."


@app.command()
@taking(options.rule_group)
def search(
    context: typer.Context,
    output: Output,
    axiom: options.Axiom = "po",
    candidates: Annotated[int, option("M", "In each instance.")] = 4,
    dimension: Annotated[int, option("N", "Of the candidates.")] = 2,
    voters: Annotated[
        int | None, option("K", "Directions (2 to 5), or on a grid the most voters (4).")
    ] = None,
    seed: Seed = 0,
    time: Annotated[str | None, option("SECONDS", "Default: 30, or no limit on a grid.")] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Decide every instance on a grid.")
    ] = False,
    grid: Annotated[int | None, option("G", "Coordinates run from 0 to G.")] = None,
    workers: Annotated[int | None, option("N", "Local Dask workers. Default: one a core.")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Of a Dask scheduler.")] = None,
    certificate: options.Proof = None,
    as_json: Json = False,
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
            **options.fit_options(context.params),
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


@app.command()
@taking(options.rule_group, options.question_group, options.fit_group)
def reduce(
    context: typer.Context,
    instance: options.Source,
    output: Output,
    axiom: options.Axiom = "po",
    seed: Seed = 0,
    time: Annotated[str, option("SECONDS", "Then the best so far is written.")] = "60",
    top: options.Top = None,
    certificate: options.Proof = None,
    as_json: Json = False,
) -> int:
    """Make a counterexample small: fewest candidates, least weight, smallest coordinates."""
    options.require_one_fit(context.params)
    require_writable(output, instance)
    require_writable(certificate, instance)
    with progress():
        result = verify.reduce(
            instance, axiom, time=time, seed=seed, **options.fit_options(context.params)
        )
    _save(result, output, certificate)
    if as_json:
        print_json(result.to_dict() | {"instance": verify.to_dict(result.instance)})
    else:
        print(
            _shown(result, output, top)
            + "\nThe time ran out, so it may shrink further." * (not result.info["finished"])
        )
    return (
        options.exit_status(context.params, result) if result.info["finished"] else Exit.UNDECIDED
    )
