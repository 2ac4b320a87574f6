"""Losses, as functions of x = r(loser) - r(winner), with two derivatives on balls."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from verify.model.errors import InputError
from verify.model.registry import by_name
from verify.model.symbolic import Real, log_ball

_ONE = arb(1)  # Quicker than converting 1 for each comparison.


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


def _not_smooth(_: arb) -> arb:
    """The hinge has a kink, so it is handled exactly. No ball argument succeeds on nan."""
    return arb.nan()


def _not_on_pairs(_: arb) -> arb:
    raise InputError("rule.loss", "this needs a loss on pairs, and plackett-luce is on rankings")


def _normal_tail(x: arb) -> arb:
    return (x / arb(2).sqrt()).erfc() / 2


def _hazard(x: arb) -> arb:
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt() / _normal_tail(x)


def _probit_curvature(x: arb) -> arb:
    hazard = _hazard(x)
    return hazard * (hazard - x)


BRADLEY_TERRY = Loss(
    "bradley-terry",
    lambda x: x.exp().log1p() if isinstance(x, arb) else log_ball(1 + x.exp()),
    lambda x: _ONE / ((-x).exp() + _ONE),
    lambda x: 1 / (2 + 2 * x.cosh()),
    increasing=True,
    balanced=True,
)
EXPONENTIAL = Loss("exponential", _exp, _exp, _exp, increasing=True)
HINGE = Loss("hinge", lambda x: (1 + x).max(0), _not_smooth, _not_smooth)
PROBIT = Loss(
    "probit", lambda x: -log_ball(_normal_tail(x)), _hazard, _probit_curvature, increasing=True
)
SQUARED = Loss(
    "squared", lambda x: (1 + x) * (1 + x), lambda x: 2 * (1 + x), lambda _: arb(2), balanced=True
)
PLACKETT_LUCE = Loss("plackett-luce", _not_on_pairs, _not_on_pairs, _not_on_pairs, increasing=True)
_ALL = BRADLEY_TERRY, EXPONENTIAL, HINGE, PLACKETT_LUCE, PROBIT, SQUARED
NAMED = by_name((loss.name, loss) for loss in _ALL)
