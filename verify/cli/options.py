"""The options that ``certify`` shares with other commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import verify
from verify.cli import tables
from verify.cli.output import Exit, complain
from verify.cli.tables import option
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.model import fields
from verify.model.errors import InputError, quoted
from verify.model.losses import NAMED

if TYPE_CHECKING:
    from verify.api.fitting import FitOptions

Source = Annotated[
    str, typer.Argument(metavar="INSTANCE", help="A JSON or PrefLib file, or a bundled name.")
]
Axiom = Annotated[str, option("NAME", f"One of {', '.join(sorted(AXIOMS))}.")]
Digits = Annotated[int, option("N", "Digits in each enclosure.")]
Top = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="List N entries (text: 10, JSON: all).")
]
Proof = Annotated[Path | None, option("FILE", "Where to save the certificate.")]


def rule_group(
    rule: Annotated[str | None, option("NAME", f"One of {', '.join(sorted(RULES))}.")] = None,
    loss: Annotated[str | None, option("L", f"{', '.join(NAMED)}, or a formula in x.")] = None,
    degree: Annotated[str | None, option("D", "Of the polynomial reward, or 'free'.")] = None,
    ridge: Annotated[str | None, option("Q", "Add Q/2 * |theta|^2 to the loss.")] = None,
    norm_bound: Annotated[str | None, option("Q", "Require |theta| <= Q, or 'none'.")] = None,
    reduction: Annotated[str | None, option("sum|mean", "Of the comparisons' losses.")] = None,
    assume_convex: Annotated[
        bool,
        typer.Option("--assume-convex", help="Take a formula's convexity on trust, and say so."),
    ] = False,
) -> None:
    """How the reward is chosen."""


def fit_group(
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=Q", help="Set a parameter. Repeatable."),
    ] = None,
    data: Annotated[
        str | None, option("finite|uniform", "Uniform: every direction of space.")
    ] = None,
    digits: Digits = 12,
    all_rewards: Annotated[
        bool, typer.Option("--all-rewards", help="List the rewards even of over 5,000 candidates.")
    ] = False,
    max_precision: Annotated[int | None, option("BITS", "Where to give up.")] = None,
) -> None:
    """The terms of one fit."""


def question_group(
    for_all: Annotated[
        str | None, option("NAME=LOW..HIGH", "Cover a range of a parameter.")
    ] = None,
    tolerance: Annotated[str, option("Q", "With it, let the others vary by Q.")] = "0",
    rewards: Annotated[str | None, option("FILE", "Judge these: columns id and reward.")] = None,
    coefficients: Annotated[
        str | None, option("FILE", "Judge these: feature and coefficient, or .npy.")
    ] = None,
    decimal: tables.DecimalMark = None,
    encoding: tables.Encoding = "utf-8",
    expect: Annotated[str | None, option("VERDICT", "Exit 1 on any other.")] = None,
) -> None:
    """What is asked, beside the axiom."""


def fit_options(given: dict[str, Any]) -> "FitOptions":
    """The command's parameters that the Python functions take under the same names."""
    from verify.api.fitting import FitOptions

    parameters: dict[str, str] = {}
    for setting in given.get("settings") or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or name in parameters:
            reason = (
                f"{quoted(name)} is set twice" if equals else f"{quoted(setting)} is not NAME=VALUE"
            )
            raise InputError("the option set", reason)
        parameters[name] = value
    shared: Any = {key: given[key] for key in FitOptions.__optional_keys__ & given.keys()}
    options: FitOptions = shared | {"parameters": parameters}
    return options


def question_options(given: dict[str, Any]) -> dict[str, Any]:
    if given["expect"] is not None:
        known = [verdict.value for verdict in verify.Verdict if verdict != "fitted"]
        fields.choice(given["expect"], "the option expect", known)
    asked = {key: given[key] for key in ("for_all", "tolerance", "rewards", "coefficients")}
    return asked | {"table": tables.table_options(given)}


def require_one_fit(given: dict[str, Any]) -> None:
    """For the commands that change an instance and fit it again."""
    for key, value in question_options(given).items():
        if key != "table" and value not in (None, "0"):
            reason = "does not apply here, because the instance is changed and fitted again"
            raise InputError(f"the option {key.replace('_', '-')}", reason)


def inputs(given: dict[str, Any]) -> list[str]:
    """The files that an output must not replace."""
    return [given[key] for key in ("instance", "rewards", "coefficients") if given.get(key)]


def exit_status(given: dict[str, Any], *results: "verify.Result") -> Exit:
    """``--expect`` is compared with the first result."""
    if any("undecided" in (r.verdict, *(piece.verdict for piece in r.pieces)) for r in results):
        return Exit.UNDECIDED
    if given.get("expect") not in (None, results[0].verdict):
        complain(f"expected {given['expect']!r}, but the verdict is {results[0].verdict!r}")
        return Exit.REJECTED
    return Exit.ANSWER
