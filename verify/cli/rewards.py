"""The commands ``certify`` and ``fit``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import verify
from verify.api.report import TOP, describe
from verify.cli.output import Exit, Json, complain, print_json, progress, require_writable
from verify.model import fields
from verify.model.errors import InputError, quoted

if TYPE_CHECKING:
    from verify.api.fitting import FitOptions

app = typer.Typer()


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


Source = Annotated[
    str, typer.Argument(metavar="INSTANCE", help="A JSON or PrefLib file, or a bundled name.")
]
RuleName = Annotated[str | None, _option("--rule", "RULE", "How rewards are chosen: loss.")]
Loss = Annotated[
    str | None,
    _option(
        "--loss", "L", "bradley-terry, exponential, squared, probit, hinge, or a formula in x."
    ),
]
Degree = Annotated[str | None, _option("--degree", "D", "Of the polynomial reward, or 'free'.")]
Ridge = Annotated[str | None, _option("--ridge", "Q", "Add Q/2 * |theta|^2 to the loss.")]
Bound = Annotated[str | None, _option("--norm-bound", "Q", "Require |theta| <= Q, or 'none'.")]
Reduction = Annotated[str | None, _option("--reduction", "sum|mean", "Of the comparisons' losses.")]
Settings = Annotated[list[str] | None, _option("--set", "NAME=Q", "Set a parameter. Repeatable.")]
AssumeConvex = Annotated[
    bool, typer.Option("--assume-convex", help="Take a formula's convexity on trust, and say so.")
]
Data = Annotated[
    str | None, _option("--data", "finite|uniform", "Uniform: every direction of space.")
]
Digits = Annotated[int, typer.Option(metavar="N", help="Digits in each enclosure.")]
AllRewards = Annotated[
    bool, typer.Option("--all-rewards", help="List the rewards even of over 5,000 candidates.")
]
Precision = Annotated[int | None, _option("--max-precision", "BITS", "Where to give up.")]
Top = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="List N entries (text: 10, JSON: all).")
]
Output = Annotated[
    Path | None, typer.Option("-o", "--output", metavar="CERTIFICATE", help="Save the certificate.")
]


@app.command()
def certify(
    context: typer.Context,
    instance: Source,
    axiom: Annotated[str, typer.Option(metavar="po|pmc", help="The axiom to decide.")] = "po",
    rule: RuleName = None,
    loss: Loss = None,
    degree: Degree = None,
    ridge: Ridge = None,
    norm_bound: Bound = None,
    reduction: Reduction = None,
    settings: Settings = None,
    assume_convex: AssumeConvex = False,
    data: Data = None,
    for_all: Annotated[
        str | None, _option("--for-all", "NAME=LOW..HIGH", "Cover a range of a parameter.")
    ] = None,
    tolerance: Annotated[
        str, _option("--tolerance", "Q", "With it, let the others vary by Q.")
    ] = "0",
    expect: Annotated[str | None, _option("--expect", "VERDICT", "Exit 1 on any other.")] = None,
    digits: Digits = 12,
    all_rewards: AllRewards = False,
    max_precision: Precision = None,
    top: Top = None,
    output: Output = None,
    as_json: Json = False,
) -> int:
    """Decide whether the optimal reward satisfies an axiom."""
    if expect is not None:
        fields.choice(
            expect, "the option expect", [v.value for v in verify.Verdict if v != "fitted"]
        )
    require_writable(output, instance)
    with progress():
        result = verify.certify(
            instance, axiom, for_all=for_all, tolerance=tolerance, **fit_options(context.params)
        )
    status = _present(result, top, output, as_json)
    if status is Exit.ANSWER and expect not in (None, result.verdict):
        complain(f"expected {expect!r}, but the verdict is {result.verdict!r}")
        return Exit.REJECTED
    return status


@app.command()
def fit(
    context: typer.Context,
    instance: Source,
    rule: RuleName = None,
    loss: Loss = None,
    degree: Degree = None,
    ridge: Ridge = None,
    norm_bound: Bound = None,
    reduction: Reduction = None,
    settings: Settings = None,
    assume_convex: AssumeConvex = False,
    data: Data = None,
    digits: Digits = 12,
    all_rewards: AllRewards = False,
    max_precision: Precision = None,
    top: Top = None,
    output: Output = None,
    as_json: Json = False,
) -> int:
    """Enclose the optimal reward, with no axiom."""
    require_writable(output, instance)
    with progress():
        result = verify.fit(instance, **fit_options(context.params))
    return _present(result, top, output, as_json)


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


def _present(result: verify.Result, top: int | None, output: Path | None, as_json: bool) -> Exit:
    saved = output is not None and result.certificate is not None
    if output is not None and result.certificate is not None:
        verify.save(result.certificate, output)
    elif output is not None:
        complain(f"{output} was not written, because nothing could be certified")
    if as_json:
        shown = result.to_dict()
        print_json(
            shown | {"violations": shown["violations"][:top]} if "violations" in shown else shown
        )
    else:
        print(describe(result, TOP if top is None else top))
        if saved:
            print(f"The certificate is in {output}.")
    verdicts = [result.verdict, *(piece.verdict for piece in result.pieces)]
    return Exit.UNDECIDED if "undecided" in verdicts else Exit.ANSWER
