"""Enclose the minimisers of a smooth convex loss in a box (Lemmas 1 and 2 of docs/soundness.md)."""

from collections.abc import Sequence
from operator import mul

from flint import arb

from verify.kernel import witness
from verify.kernel.features import length
from verify.kernel.findings import Findings, judge, shared_optimum
from verify.kernel.outcome import Value
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair, dot
from verify.kernel.ties import proved_ties
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import ZERO, ball, sign


def check_curvature(problem: Problem, given: object) -> Findings:
    """No ridge, and no bound that bites: a basis of comparisons supplies the curvature."""
    keys = fields.record(given, "witness", ["theta", "radius", "basis", "ties"])
    require(problem.ridge == 0, "kind", "does not apply with a ridge")
    theta = [ball(t) for t in witness.point(problem, keys["theta"], "witness.theta")]
    radius = arb(fields.positive(keys["radius"], "witness.radius"))
    listed = fields.sequence(keys["basis"], "witness.basis")
    basis = [witness.position(problem, j, "witness.basis") for j in listed]
    pairs = [problem.pairs[j] for j in basis]

    reach = problem.features.reach(pairs)
    require(all(r.is_finite() for r in reach), "witness.basis", "is not proved independent")
    spanning = all(problem.features.spanned(pairs, problem.pairs))
    require(spanning, "witness.basis", "does not span all comparisons")
    gradient, arguments = problem.loss_gradient(theta)
    pull = sum((r * abs(g) for r, g in zip(reach, gradient, strict=True)), start=arb(0))
    for j in basis:
        curvature = problem.loss.curvature(arguments[j] + arb(0, radius))
        stiff = pull < ball(problem.weights[j]) * curvature * radius
        require(stiff, "witness.theta", "is not proved to be within the radius of a minimiser")
    box = [t + arb(0, r * radius) for t, r in zip(theta, reach, strict=True)]
    if problem.bound is not None:
        inside = length(box) < arb(problem.bound)
        require(inside, "witness.theta", "is not strictly inside the norm bound")
    return _judge_box(problem, theta, box, pairs, keys["ties"])


def check_strong_convexity(problem: Problem, given: object) -> Findings:
    """A ridge, or the multiplier of a norm bound, supplies the curvature."""
    keys = fields.record(given, "witness", ["theta", "radius", "multiplier", "ties"])
    exact = witness.point(problem, keys["theta"], "witness.theta")
    radius = arb(fields.positive(keys["radius"], "witness.radius"))
    multiplier = witness.not_negative(keys["multiplier"], "witness.multiplier")
    require(sign(problem.ridge + multiplier) > 0, "witness.multiplier", "must be positive")
    if problem.bound is None:
        require(multiplier == 0, "witness.multiplier", "must be 0 without a norm bound")
    room = ZERO if problem.bound is None else problem.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")

    theta, stiffness = [ball(t) for t in exact], ball(problem.ridge + multiplier)
    gradient, _ = problem.loss_gradient(theta)
    residual = length([g + stiffness * t for g, t in zip(gradient, theta, strict=True)])
    distance = 2 * residual / stiffness + (ball(multiplier * room) / stiffness).abs_upper().sqrt()
    near = distance <= radius
    require(near, "witness.theta", "is not proved to be within the radius of a minimiser")
    return _judge_box(problem, theta, [t + arb(0, radius) for t in theta], None, keys["ties"])


def _judge_box(
    problem: Problem, theta: list[arb], box: list[arb], fixed: Sequence[Pair] | None, ties: object
) -> Findings:
    """The findings when every minimiser is in the box, up to what ``fixed`` leaves open."""
    features = problem.features
    arguments = problem.arguments(box) if problem.demanded else []
    tied = proved_ties(problem, ties, regularised=fixed is None)
    margins: dict[int, Value] = {}
    for j in problem.demanded:
        margin = -arguments[j]
        alike = margin.contains(0) and features.alike(*problem.pairs[j])
        margins[j] = ZERO if alike or j in tied else margin
    objective = _minimum(problem, theta, box) if problem.question.axiom is None else None
    rewards = features.rewards(box) if problem.needs_rewards else []
    relative = [reward - rewards[0] for reward in rewards]
    return judge(problem, shared_optimum(problem, box, relative, objective, fixed), margins)


def _minimum(problem: Problem, theta: list[arb], box: list[arb]) -> arb:
    """It is at most the value at theta, and at least that of the tangent somewhere in the box."""
    (gradient, arguments), ridge = problem.loss_gradient(theta), ball(problem.ridge)
    value = sum(map(mul, problem.weight_balls(), map(problem.loss.value, arguments)), start=arb(0))
    for t, g, around in zip(theta, gradient, box, strict=True):
        value += ridge * t * t / 2 + (g + ridge * t) * (around - t)
    return value / ball(problem.divisor)
