"""The command ``bound``."""

from typing import Any

import click

import verify
from verify.cli.output import print_json, progress
from verify.cli.parameters import PATH, json_flag, option
from verify.model.errors import InputError


def _require(given: dict[str, Any], *names: str) -> None:
    """Click's own error, for options that only one form of the command needs."""
    context = click.get_current_context()
    for parameter in context.command.params:
        if parameter.name in names and given[parameter.name] is None:
            raise click.MissingParameter(ctx=context, param=parameter)


def _for_voters(voters: str, given: dict[str, Any]) -> "verify.UniformSizes":
    for name, value in given.items():
        if value is not None and name not in ("delta", "epsilon"):
            raise InputError(f"the option {name.replace('_', '-')}", "does not apply with --voters")
    _require(given, "delta")
    with progress():
        return verify.bound_voters(voters, given["delta"], given["epsilon"])


def _for_learner(given: dict[str, Any]) -> "verify.SampleSizes":
    _require(given, "dimension", "epsilon", "delta")
    return verify.bound(**given)


@click.command()
@option("--dimension", "N", "The number of features.", type=int)
@option("--voters", "INSTANCE", "Instead: uniform comparisons that give these voters PO.")
@option("--epsilon", "Q", "The distance from the true unit vector, or from the limit's.")
@option("--delta", "Q", "The chance of a greater error, or of no PO. Required.")
@option("--mean", "VECTOR", "Of Gaussian differences, such as 1,0.")
@option("--covariance", "FILE", "Theirs, as CSV, JSON or .npy.", type=PATH)
@option("--levels", "D", "Features are whole numbers from 0 to D.", type=int)
@option("--mislabel-rate", "Q", "Also bound wrong predictions.")
@json_flag
def bound(as_json: bool, voters: str | None, **given: Any) -> None:
    """Say how many comparisons are enough for the cutting-plane learner, or for PO.

    Give --dimension, --epsilon and --delta for the learner, or --voters and --delta for PO.
    """
    sizes = _for_learner(given) if voters is None else _for_voters(voters, given)
    if as_json:
        print_json(sizes.to_dict())
    else:
        print(sizes)
