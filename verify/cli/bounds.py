"""The command ``bound``."""

from typing import Any

import click

import verify
from verify.cli.output import print_json
from verify.cli.parameters import PATH, json_flag, option


@click.command()
@option("--dimension", "N", "The number of features.", type=int, required=True)
@option("--epsilon", "Q", "The distance from the true unit vector.", required=True)
@option("--delta", "Q", "The chance of a greater error.", required=True)
@option("--mean", "VECTOR", "Of Gaussian differences, such as 1,0.")
@option("--covariance", "FILE", "Theirs, as CSV, JSON or .npy.", type=PATH)
@option("--levels", "D", "Features are whole numbers from 0 to D.", type=int)
@option("--mislabel-rate", "Q", "Also bound wrong predictions.")
@json_flag
def bound(as_json: bool, **given: Any) -> None:
    """Say how many comparisons are enough for the cutting-plane learner."""
    sizes = verify.bound(**given)
    if as_json:
        print_json(sizes.to_dict())
    else:
        print(sizes)
