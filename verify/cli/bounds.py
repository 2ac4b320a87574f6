"""The command ``bound``."""

from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.cli.output import Json, print_json
from verify.cli.tables import option

app = typer.Typer()


@app.command()
def bound(
    dimension: Annotated[int, option("N", "The number of features.")],
    epsilon: Annotated[str, option("Q", "The distance from the true unit vector.")],
    delta: Annotated[str, option("Q", "The chance of a greater error.")],
    mean: Annotated[str | None, option("VECTOR", "Of Gaussian differences, such as 1,0.")] = None,
    covariance: Annotated[Path | None, option("FILE", "Theirs, as CSV, JSON or .npy.")] = None,
    levels: Annotated[int | None, option("D", "Features are whole numbers from 0 to D.")] = None,
    mislabel_rate: Annotated[str | None, option("Q", "Also bound wrong predictions.")] = None,
    as_json: Json = False,
) -> None:
    """Say how many comparisons are enough for the cutting-plane learner."""
    sizes = verify.bound(
        dimension,
        epsilon,
        delta,
        mean=mean,
        covariance=covariance,
        levels=levels,
        mislabel_rate=mislabel_rate,
    )
    if as_json:
        print_json(sizes.to_dict())
    else:
        print(sizes)
