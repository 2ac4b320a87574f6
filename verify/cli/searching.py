"""The commands ``search`` and ``reduce``."""

import os
from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.report import describe_instance
from verify.cli import rewards
from verify.cli.instances import Output
from verify.cli.learning import Seed
from verify.cli.output import Exit, Json, print_json, progress, require_writable
from verify.cli.tables import option

app = typer.Typer()

_MORE = "\nThe same command goes on from the .progress file beside the output."
Axiom = Annotated[str, option("po|pmc", "The axiom to violate.")]
Proof = Annotated[Path | None, option("FILE", "Save the certificate too.")]


@app.command()
def search(
    context: typer.Context,
    output: Output,
    axiom: Axiom = "po",
    rule: rewards.RuleName = None,
    loss: rewards.Loss = None,
    degree: rewards.Degree = None,
    ridge: rewards.Ridge = None,
    norm_bound: rewards.Bound = None,
    reduction: rewards.Reduction = None,
    assume_convex: rewards.AssumeConvex = False,
    candidates: Annotated[int, option("M", "In each instance.")] = 4,
    dimension: Annotated[int, option("N", "Of the candidates.")] = 2,
    voters: Annotated[
        int | None, option("K", "Directions (2), or on a grid the most voters (4).")
    ] = None,
    seed: Seed = 0,
    time: Annotated[str | None, option("SECONDS", "Default: 30, or no limit on a grid.")] = None,
    exhaustive: Annotated[
        bool, typer.Option("--exhaustive", help="Decide every instance on a grid.")
    ] = False,
    grid: Annotated[int | None, option("G", "Coordinates run from 0 to G.")] = None,
    workers: Annotated[int | None, option("N", "Local Dask workers. Default: one a core.")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Of a Dask scheduler.")] = None,
    certificate: Proof = None,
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
            **rewards.fit_options(context.params),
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


def _shown(result: "verify.Result", output: Path) -> str:
    return f"{describe_instance(result.instance)}\n\n{result}\nThe instance is in {output}."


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
def reduce(
    context: typer.Context,
    instance: rewards.Source,
    output: Output,
    axiom: Axiom = "po",
    rule: rewards.RuleName = None,
    loss: rewards.Loss = None,
    degree: rewards.Degree = None,
    ridge: rewards.Ridge = None,
    norm_bound: rewards.Bound = None,
    reduction: rewards.Reduction = None,
    settings: rewards.Settings = None,
    assume_convex: rewards.AssumeConvex = False,
    digits: rewards.Digits = 12,
    seed: Seed = 0,
    time: Annotated[str, option("SECONDS", "Then the best so far is written.")] = "60",
    certificate: Proof = None,
    as_json: Json = False,
) -> int:
    """Make a counterexample small: fewest candidates, least weight, smallest coordinates."""
    require_writable(output, instance)
    require_writable(certificate, instance)
    with progress():
        result = verify.reduce(
            instance, axiom, time=time, seed=seed, **rewards.fit_options(context.params)
        )
    _save(result, output, certificate)
    if as_json:
        print_json(result.to_dict() | {"instance": verify.to_dict(result.instance)})
    else:
        print(
            _shown(result, output)
            + "\nThe time ran out, so it may shrink further." * (not result.info["finished"])
        )
    return Exit.ANSWER if result.info["finished"] else Exit.UNDECIDED
