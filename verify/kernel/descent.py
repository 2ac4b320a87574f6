"""No minimiser: a direction along which the loss always falls (Lemma 6 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from verify.kernel.objective import Objective
from verify.kernel.positivity import is_positive
from verify.kernel.witness import read, require, sized
from verify.model.errors import CertificateError
from verify.model.symbolic import ZERO, Real, sign


class Descent(NamedTuple):
    direction: Sequence[Real]
    least_slope: fmpq
    greatest_slope: fmpq | None = None


def check_descent(objective: Objective, given: object) -> None:
    """The slope of the loss lies in [least, greatest], and the direction descends at both ends."""
    direction, least, greatest = read(Descent, given)
    unconstrained = objective.ridge == 0 and objective.bound is None
    require(unconstrained, "kind", "a ridge or a norm bound always gives a minimiser")
    sized(direction, objective.features.width, "witness.direction")
    rises: Real = ZERO
    falls: Real = ZERO
    for weight, x in zip(objective.weights, objective.exact_arguments(direction), strict=True):
        if sign(x) > 0:
            rises += weight * x
        else:
            falls += weight * x

    formula = objective.loss.formula
    if formula is None:
        strictly = objective.loss.increasing and least == 0
    else:
        above = objective.convexity_proved and is_positive(formula.first - least, strictly=False)
        require(above, "witness.least_slope", "is not proved to bound the slope of the loss")
        strictly = is_positive(formula.first - least, strictly=True)
    require(formula is not None or strictly, "kind", "this loss is not strictly increasing")
    rate = least * falls
    if sign(rises) > 0:
        if greatest is None:
            raise CertificateError("witness.direction", "lowers the margin of a comparison")
        below = formula is not None and is_positive(greatest - formula.first, strictly=False)
        require(below, "witness.greatest_slope", "is not proved to bound the slope of the loss")
        rate += greatest * rises
    descends = sign(rate) < 0 or (sign(rate) == 0 and strictly and sign(falls) < 0)
    require(descends, "witness.direction", "is not proved to lower the loss everywhere")
