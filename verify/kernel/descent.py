"""No minimiser: a direction along which the loss always falls (Lemma 6 of docs/soundness.md)."""

from verify.kernel import witness
from verify.kernel.findings import Findings
from verify.kernel.positivity import is_positive
from verify.kernel.problem import Problem
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import ZERO, Real, sign


def check_descent(problem: Problem, given: object) -> Findings:
    """The slope of the loss lies in [least, greatest], and the direction descends at both ends."""
    keys = fields.record(given, "witness", ["direction", "least_slope"], ["greatest_slope"])
    unconstrained = problem.ridge == 0 and problem.bound is None
    require(unconstrained, "kind", "a ridge or a norm bound always gives a minimiser")
    direction = witness.point(problem, keys["direction"], "witness.direction")
    least = fields.rational(keys["least_slope"], "witness.least_slope")
    rises: Real = ZERO
    falls: Real = ZERO
    for weight, x in zip(problem.weights, problem.exact_arguments(direction), strict=True):
        if sign(x) > 0:
            rises += weight * x
        else:
            falls += weight * x

    formula = problem.loss.formula
    if formula is None:
        strictly = problem.loss.increasing and least == 0
    else:
        above = problem.convexity_proved and is_positive(formula.first - least, strictly=False)
        require(above, "witness.least_slope", "is not proved to bound the slope of the loss")
        strictly = is_positive(formula.first - least, strictly=True)
    require(formula is not None or strictly, "kind", "this loss is not strictly increasing")
    rate = least * falls
    if sign(rises) > 0:
        require("greatest_slope" in keys, "witness.direction", "lowers the margin of a comparison")
        greatest = fields.rational(keys["greatest_slope"], "witness.greatest_slope")
        below = formula is not None and is_positive(greatest - formula.first, strictly=False)
        require(below, "witness.greatest_slope", "is not proved to bound the slope of the loss")
        rate += greatest * rises
    descends = sign(rate) < 0 or (sign(rate) == 0 and strictly and sign(falls) < 0)
    require(descends, "witness.direction", "is not proved to lower the loss everywhere")
    return Findings("no-minimiser")
