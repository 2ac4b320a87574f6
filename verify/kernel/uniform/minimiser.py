"""The minimiser for uniform data, and its verdict (Lemmas 15 and 16 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.claim import Enclosed, Findings
from verify.kernel.positivity import is_positive
from verify.kernel.rank import rank
from verify.kernel.space import combines_to
from verify.kernel.uniform.directions import judge_directions
from verify.kernel.uniform.integrals import area
from verify.kernel.uniform.spread import UniformProblem, is_zero
from verify.kernel.vectors import ball_dot, dot, length
from verify.kernel.witness import (
    read,
    reading_input,
    refusing,
    require,
    require_not_negative,
    sized,
)
from verify.model import fields, limits
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import ZERO, ball, sign, total


class Uniform(NamedTuple):
    accuracy: int
    theta: Sequence[fmpq]
    multiplier: fmpq
    unanimous: Sequence[fmpq] | None = None
    cancelling: Sequence[fmpq] | None = None


def _problem(instance: Instance, question: Question) -> UniformProblem:
    with reading_input():
        problem = UniformProblem(instance, question)
    convex = problem.convexity_proved or bool(problem.assumptions)
    require(convex, "input.rule.loss", "is not proved to be convex")
    return problem


def derive_descent(instance: Instance, question: Question, given: object) -> Findings:
    problem = _problem(instance, question)
    with refusing():
        fields.record(given, "witness", [])
        reason = "needs one direction, a rising loss and no penalty"
        require(has_no_minimiser(problem), "kind", reason)
    return Findings(verdict="no-minimiser", assumptions=problem.assumptions)


def derive_uniform(instance: Instance, question: Question, given: object) -> Findings:
    """Where the axiom is violated, a direction that shows it may be set aside."""
    problem = _problem(instance, question)
    with refusing():
        witness = read(Uniform, given)
        bits = fields.integer(witness.accuracy, "witness.accuracy", 16, limits.ACCURACY)
        with ctx.workprec(working_precision(bits)):
            box = _enclose(problem, witness)
            if at_zero := all(map(is_zero, problem.pull)):
                # Then 0 is a minimiser. The multiplier alone would not make it the only one.
                curvature = least_curvature(problem, arb(1)) + problem.ridge()
                require(curvature > 0, "input.rule.loss", "is not proved to curve near 0")
                box = [arb(0)] * len(box)
            values = (Enclosed(ZERO if at_zero else t) for t in box)
            found = Findings(
                verdict="fitted", coefficients=dict(zip(problem.names, values, strict=True))
            )
            if question.axiom is None:
                found["objective"] = Enclosed(problem.value(box, bits))
            elif question.axiom == "po" and (verdict := _pareto(problem, witness, box)):
                found["verdict"] = verdict
            else:
                found["verdict"], wrong = judge_directions(problem, None if at_zero else box)
                found["aside"] = {"wrong": wrong}
    return found | Findings(assumptions=problem.assumptions)


def working_precision(accuracy: int) -> int:
    """Twice that of the integrals, because the gap to a norm bound enters under a root."""
    return 2 * accuracy + 32


def _rises_everywhere(problem: UniformProblem) -> bool:
    if (formula := problem.loss.formula) is None:
        return problem.loss.increasing
    return problem.convexity_proved and is_positive(formula.first, strictly=True)


def has_no_minimiser(problem: UniformProblem) -> bool:
    """All voters point one way, so going further that way lowers every term."""
    first = problem.directions[0]
    return (
        problem.rule.ridge == 0
        and problem.bound is None
        and _rises_everywhere(problem)
        and all(sign(dot(first, v)) > 0 for v in problem.directions)
        and rank(problem.directions, len(first)) == 1
    )


def least_curvature(problem: UniformProblem, longest: arb) -> arb:
    """A lower bound on the Hessian of the loss at every theta up to this length."""
    size, whole = len(problem.names), ball(total(problem.weights))
    if size == 1:
        pieces = (arb(longest * (2 * k - 1023) / 1024, longest / 1024) for k in range(1024))
        least = [problem.loss.curvature(x).lower() for x in pieces]
        return whole * min(least).max(0) if all(x.is_finite() for x in least) else arb(0)
    for reach in (arb(2) ** -k for k in range(2, 64, 2)):
        if (least_near_zero := problem.loss.curvature(arb(0, reach)).lower()) > 0:
            slab = (reach / longest.max(reach)).min(1 / arb(size).sqrt()).lower()
            return (
                whole
                * least_near_zero
                * area(size - 1)
                * (1 - slab**2) ** (arb(size) / 2)
                * slab**3
                / 3
            )
    return arb(0)


def _enclose(problem: UniformProblem, witness: Uniform) -> list[arb]:
    exact, multiplier = (
        sized(witness.theta, len(problem.names), "witness.theta"),
        witness.multiplier,
    )
    require_not_negative([multiplier], "witness.multiplier")
    require(multiplier == 0 or problem.bound is not None, "witness.multiplier", "must be 0")
    room = ZERO if problem.bound is None else problem.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    theta, stiffness = list(map(arb, exact)), problem.ridge() + multiplier
    if not length(theta) < limits.UNIFORM_LENGTH.most:
        raise limits.UNIFORM_LENGTH.error("witness.theta")
    radius = (length(theta) + 1) / 16
    curvature = least_curvature(problem, (length(theta) + radius).upper()) + stiffness
    require(curvature > 0, "input.rule.loss", "is not proved to curve near 0")
    gradient = problem.gradient(theta, witness.accuracy)
    pull = length([g + stiffness * t for g, t in zip(gradient, theta, strict=True)])
    distance = 2 * pull / curvature + (ball(multiplier * room) / curvature).abs_upper().sqrt()
    require(distance < radius, "witness.theta", "is not proved to be near the minimiser")
    return [t + arb(0, distance) for t in theta]


def _pareto(problem: UniformProblem, witness: Uniform, box: list[arb]) -> str | None:
    """PO's verdict, where the witness settles it without listing any rays."""
    voters = problem.directions
    if witness.cancelling is not None:
        cancel = combines_to(voters, witness.cancelling, [ZERO] * len(box))
        require(cancel, "witness.cancelling", "these voters do not cancel")
        return "vacuous"
    if witness.unanimous is None:
        return None
    x = sized(witness.unanimous, len(box), "witness.unanimous")
    require(all(sign(dot(x, v)) > 0 for v in voters), "witness.unanimous", "is not unanimous")
    odd_part_rises = problem.balanced or _rises_everywhere(problem)
    return "holds" if odd_part_rises and ball_dot(list(map(arb, x)), box) > 0 else None
