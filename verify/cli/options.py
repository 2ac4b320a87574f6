"""The options that ``certify`` shares with other commands."""

from functools import partial
from typing import TYPE_CHECKING, Any

import verify
from verify.cli import table_input
from verify.cli.output import Exit, complain
from verify.cli.parameters import (
    COUNT,
    PATH,
    Declaration,
    argument,
    flag,
    option,
    output_option,
    repeatable,
    together,
)
from verify.formats.heads import file_and_tensor
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.model import fields
from verify.model.errors import InputError, quoted
from verify.model.losses import NAMED

if TYPE_CHECKING:
    from verify.api.fitting import FitOptions

source = argument("instance", "INSTANCE", "A JSON or PrefLib file, or a bundled name.")
axiom = option("--axiom", "NAME", f"One of {', '.join(sorted(AXIOMS))}.", default="po")
digits = option("--digits", "N", "Digits in each enclosure.", default=12)
top = option("--top", "N", "List N entries (text: 10, JSON: all).", type=COUNT)
certificate = option("--certificate", "FILE", "Where to save the certificate.", type=PATH)
certificate_output = output_option("CERTIFICATE", "Save the certificate.")

rule_group = together(
    option("--rule", "NAME", f"One of {', '.join(sorted(RULES))}."),
    option("--loss", "L", f"{', '.join(NAMED)}, or a formula in x."),
    option("--degree", "D", "Of the polynomial reward, or 'free'."),
    option("--ridge", "Q", "Add Q/2 * |theta|^2 to the loss."),
    option("--norm-bound", "Q", "Require |theta| <= Q, or 'none'."),
    option("--reduction", "sum|mean", "Of the comparisons' losses."),
    flag("--assume-convex", "Take a formula's convexity on trust, and say so."),
)
fit_group = together(
    repeatable("--set settings", "NAME=Q", "Set a parameter. Repeatable."),
    option("--data", "finite|uniform", "Uniform: every direction of space."),
    digits,
    flag("--all-rewards", "List the rewards even of over 5,000 candidates."),
    option("--max-precision", "BITS", "Where to give up.", type=int),
)


def _question_group(hidden: bool) -> Declaration:
    listed = partial(option, hidden=hidden)
    return together(
        listed("--for-all", "NAME=LOW..HIGH", "Cover a range of a parameter."),
        listed("--tolerance", "Q", "With it, let the others vary by Q.", default="0"),
        listed("--rewards", "FILE", "Judge any model's scores: columns id and reward."),
        listed("--coefficients", "FILE", "Judge a head: table, .npy or .safetensors[:NAME]."),
        listed("--decimal", "MARK", "'.' or ',', where such a file leaves it open."),
        listed("--encoding", "NAME", "Of such a file, as cp1252 or utf-16.", default="utf-8"),
        option("--expect", "VERDICT", "Exit 1 if another is decided."),
    )


question_group = _question_group(hidden=False)
gate_group = together(
    option("--trained-on", "INSTANCE", "Fit the optimum on this, and judge it on INSTANCE."),
    option("--max-violations", "N|P%", "Exit 1 if more pairs fail."),
)
one_fit_group = _question_group(hidden=True)  # require_one_fit says why they do not apply.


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
    return asked | {"table": table_input.table_options(given)}


def require_one_fit(given: dict[str, Any]) -> None:
    """For the commands that change an instance and fit it again."""
    for key, value in question_options(given).items():
        if key != "table" and value not in (None, "0"):
            reason = "does not apply here, because the instance is changed and fitted again"
            raise InputError(f"the option {key.replace('_', '-')}", reason)


def inputs(given: dict[str, Any], instance: str) -> list[str]:
    """The files that an output must not replace."""
    models = (given.get(key) for key in ("rewards", "coefficients", "old", "new"))
    others = (instance, given.get("trained_on"), given.get("details"))
    return [*(str(file_and_tensor(x)[0]) for x in models if x), *(str(x) for x in others if x)]


def exit_status(given: dict[str, Any], *results: "verify.Result") -> Exit:
    """``--expect`` is compared with the first result."""
    if any("undecided" in (r.verdict, *(piece.verdict for piece in r.pieces)) for r in results):
        return Exit.UNDECIDED
    if given.get("expect") not in (None, results[0].verdict):
        complain(f"expected {given['expect']!r}, but the verdict is {results[0].verdict!r}")
        return Exit.REJECTED
    return Exit.UNDECIDED if "left_out" in results[0].info else Exit.ANSWER
