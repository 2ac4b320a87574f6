"""Losses given by a formula in x."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial

from flint import arb

from verify.model.errors import InputError, LimitError, quoted
from verify.model.formulas import Formula
from verify.model.functions import derivative
from verify.model.losses import NAMED, Derivatives, Loss
from verify.model.symbolic import Real, X, ball, budgeted, numerator


def parse_loss(text: str, parameters: Collection[str]) -> Formula:
    """Parse a loss that is not a named one."""
    if "x" in parameters:
        raise InputError("", "x is the loss's argument, so no parameter may be called x")
    try:
        return Formula(text, ["x", *parameters])
    except LimitError:
        raise
    except InputError as error:
        names = ", ".join(NAMED)
        reason = f"{quoted(text)} is neither a named loss ({names}) nor a formula in x"
        raise InputError("", f"{reason}: {error.reason}") from None


@budgeted()
def formula_loss(text: str, parameters: Mapping[str, Real]) -> Loss:
    """It must rise at x = 0."""
    formula = parse_loss(text, parameters)
    value = formula.evaluate({**parameters, "x": X})
    first = derivative(value)
    second = derivative(first)
    slope_at_zero = ball(first, arb(0))
    if not slope_at_zero.is_finite() or not ball(value, arb(0)).is_finite():
        raise InputError("", f"{quoted(text)} has no derivative at x = 0")
    if not slope_at_zero > 0:
        mirror = re.sub(r"\bx\b", "(-x)", text).replace("((-x))", "(-x)").replace("(-(-x))", "(x)")
        reason = f"{quoted(text)} must rise at x = 0, because x is r(loser) - r(winner)"
        raise InputError("", f"{reason}; did you mean its mirror image, {quoted(mirror)}?")
    derivatives, balanced = Derivatives(first, second, tuple(formula.conditions)), False
    with suppress(LimitError):
        mirrored = derivative(derivative(formula.evaluate({**parameters, "x": -X})))
        balanced = numerator(second - mirrored) == 0
    return Loss(
        text,
        partial(ball, value),
        partial(ball, first),
        partial(ball, second),
        balanced=balanced,
        formula=derivatives,
    )
