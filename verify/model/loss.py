"""A loss, as a function of x = r(loser) - r(winner), with two derivatives on balls."""

from collections.abc import Callable
from dataclasses import dataclass

from flint import arb

from verify.model.symbolic import Real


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
