"""Losses, as functions of x = r(loser) - r(winner), with two derivatives on balls."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from flint import arb

from verify.model.errors import InputError, LimitError, quoted
from verify.model.formulas import Formula
from verify.model.functions import derivative
from verify.model.symbolic import Real, X, ball, budgeted, log_ball, numerator


@dataclass(frozen=True)
class Derivatives:
    """A formula's exact derivatives, valid wherever every condition is positive."""

    first: Real
    second: Real
    conditions: tuple[Real, ...]


@dataclass(frozen=True)
class Loss:
    """A loss. The named ones are convex; a formula carries what is needed to prove that.

    ``value`` and ``slope`` also take complex balls, and are finite only where they are analytic.
    """

    name: str
    value: Callable[[arb], arb]
    slope: Callable[[arb], arb]
    curvature: Callable[[arb], arb]
    increasing: bool = False  # Strictly, on the whole line.
    balanced: bool = False  # Wherever it is analytic, slope(x) + slope(-x) is one constant.
    formula: Derivatives | None = None


def _exp(x: arb) -> arb:
    return x.exp()


def _normal_tail(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def _hazard(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt() / _normal_tail(x)


def _probit_curvature(x: arb) -> arb:
    hazard = _hazard(x)
    return hazard * (hazard - x)


def _not_smooth(_: arb) -> arb:
    """The hinge has a kink, so it is handled exactly. No ball argument succeeds on nan."""
    return arb.nan()


BRADLEY_TERRY = Loss(
    "bradley-terry",
    lambda x: x.exp().log1p() if isinstance(x, arb) else log_ball(1 + x.exp()),
    lambda x: 1 / (1 + (-x).exp()),
    lambda x: 1 / (2 + 2 * x.cosh()),
    increasing=True,
    balanced=True,
)
EXPONENTIAL = Loss("exponential", _exp, _exp, _exp, increasing=True)
SQUARED = Loss(
    "squared", lambda x: (1 + x) * (1 + x), lambda x: 2 * (1 + x), lambda _: arb(2), balanced=True
)
PROBIT = Loss(
    "probit", lambda x: -log_ball(_normal_tail(x)), _hazard, _probit_curvature, increasing=True
)
HINGE = Loss("hinge", lambda x: (1 + x).max(0), _not_smooth, _not_smooth)
NAMED = {loss.name: loss for loss in (BRADLEY_TERRY, EXPONENTIAL, SQUARED, PROBIT, HINGE)}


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
def make_loss(text: str, parameters: Mapping[str, Real]) -> Loss:
    """The loss with this name or formula. It must rise at x = 0."""
    if text in NAMED:
        return NAMED[text]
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
