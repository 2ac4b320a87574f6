"""Exact minimisers of the squared and the hinge loss (Lemma 4 of docs/soundness.md)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flint import fmpq

from verify.kernel import witness
from verify.kernel.findings import Findings, Optimum, judge, shared_optimum
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair, dot
from verify.kernel.witness import require
from verify.model import fields
from verify.model.losses import HINGE, SQUARED
from verify.model.symbolic import ONE, ZERO, Real, inverse, sign


@dataclass(frozen=True)
class Minimiser:
    """A point that is proved to minimise, with a_j . theta and the slope for each comparison."""

    theta: list[Real]
    arguments: list[Real]
    slopes: list[Real]
    inside: bool  # Strictly inside the norm bound.

    def optimum(self, problem: Problem, fixed: Sequence[Pair] | None) -> Optimum:
        rewards = problem.features.exact_rewards(self.theta)
        objective = None
        if problem.question.axiom is None:
            # Both losses are (1 + x) times their slope, halved for the square.
            loss = dot(problem.weights, map(_times_gap, self.slopes, self.arguments))
            loss *= fmpq(1, 2) if problem.loss is SQUARED else ONE
            penalty = problem.ridge * dot(self.theta, self.theta) * fmpq(1, 2)
            objective = (loss + penalty) * inverse(problem.divisor)
        relative = [reward - rewards[0] for reward in rewards]
        return shared_optimum(problem, self.theta, relative, objective, fixed)


def _times_gap(slope: Real, x: Real) -> Real:
    return slope * (1 + x)


def exact_minimiser(problem: Problem, keys: Mapping[str, object], multiplier: Real) -> Minimiser:
    """Check the Karush-Kuhn-Tucker conditions at the witness's theta, exactly."""
    require(problem.loss in (HINGE, SQUARED), "kind", "needs the hinge or the squared loss")
    theta = witness.point(problem, keys["theta"], "witness.theta")
    room = ONE if problem.bound is None else problem.bound**2 - dot(theta, theta)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    require(sign(multiplier) >= 0, "witness.multiplier", "must not be negative")
    require(sign(multiplier * room) == 0, "witness.multiplier", "must be 0 off the norm bound")

    arguments = problem.exact_arguments(theta)
    kinks = witness.sparse(problem, keys["kinks"], "witness.kinks")
    slopes: list[Real] = [
        2 * (1 + x) if problem.loss is SQUARED else fmpq(sign(1 + x) > 0) for x in arguments
    ]
    for j, slope in kinks.items():
        at_kink = problem.loss is HINGE and sign(1 + arguments[j]) == 0
        require(at_kink, "witness.kinks", f"comparison {j} is not at the kink")
        require(sign(slope * (1 - slope)) >= 0, "witness.kinks", "a slope is outside [0, 1]")
        slopes[j] = slope
    forces = enumerate(w * slope for w, slope in zip(problem.weights, slopes, strict=True))
    gradient = problem.features.combine(problem.combination(forces))
    stiffness = problem.ridge + multiplier
    balanced = all(sign(g + stiffness * t) == 0 for g, t in zip(gradient, theta, strict=True))
    require(balanced, "witness.theta", "is not a stationary point")
    return Minimiser(theta, arguments, slopes, sign(room) > 0)


def check_stationary(problem: Problem, given: object) -> Findings:
    """An exact minimiser, where all minimisers agree on every comparison."""
    keys = fields.record(given, "witness", ["theta", "multiplier", "kinks"])
    multiplier = witness.real(keys["multiplier"], "witness.multiplier")
    found = exact_minimiser(problem, keys, multiplier)
    unique = sign(problem.ridge + multiplier) > 0
    require(unique or problem.loss is SQUARED, "kind", "the hinge may have other minimisers")
    optimum = found.optimum(problem, None if unique else problem.pairs)
    if not unique and not found.inside:
        pinned = all(c is not None for c in optimum.coefficients or ())
        require(pinned, "witness.theta", "is not strictly inside the norm bound")
    return judge(problem, optimum, {j: ZERO - found.arguments[j] for j in problem.demanded})
