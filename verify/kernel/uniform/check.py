"""The minimiser for uniform data, and its verdict (Lemmas 15 and 16 of docs/soundness.md)."""

from collections.abc import Mapping

from flint import arb, ctx

from verify.kernel import witness
from verify.kernel.features import length
from verify.kernel.outcome import Value
from verify.kernel.positivity import is_positive
from verify.kernel.profile import dot
from verify.kernel.rank import rank
from verify.kernel.statement import Enclosed
from verify.kernel.uniform.demands import judge_directions
from verify.kernel.uniform.integrals import area
from verify.kernel.uniform.problem import UniformProblem, ball_dot, is_zero
from verify.kernel.witness import refusing, require
from verify.model import fields, limits
from verify.model.symbolic import ZERO, ball, sign, total

KINDS = ("uniform/1", "uniform-descent/1")


def derive_uniform(
    problem: UniformProblem, kind: str, given: object
) -> tuple[dict[str, object], list[arb] | None]:
    """The claim that the witness proves, and for a violation a direction that shows it."""
    require(
        problem.convexity_proved or bool(problem.assumptions),
        "input.rule.loss",
        "is not proved to be convex",
    )
    closing = {"assumptions": problem.assumptions}
    with refusing():
        if kind == "uniform-descent/1":
            fields.record(given, "witness", [])
            require(
                has_no_minimiser(problem),
                "kind",
                "needs one direction, a rising loss and no penalty",
            )
            return {"verdict": "no-minimiser", **closing}, None
        keys = fields.record(
            given, "witness", ["accuracy", "theta", "multiplier"], ["unanimous", "cancelling"]
        )
        bits = fields.integer(keys["accuracy"], "witness.accuracy", 16, limits.ACCURACY)
        with ctx.workprec(working_precision(bits)):
            at_zero = all(map(is_zero, problem.pull))
            box = _enclose(problem, keys, bits)  # This also shows that the minimiser is unique.
            box = [arb(0)] * len(box) if at_zero else box
            values: list[Value] = [ZERO] * len(box) if at_zero else list(box)
            found: dict[str, object] = {
                "coefficients": dict(zip(problem.names, map(Enclosed, values), strict=True))
            }
            verdict, wrong = "fitted", None
            if problem.question.axiom is None:
                found["objective"] = Enclosed(problem.value(box, bits))
            elif not (verdict := _pareto(problem, keys, box)):
                verdict, wrong = judge_directions(problem, None if at_zero else box)
    return {"verdict": verdict, **found, **closing}, wrong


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


def _enclose(problem: UniformProblem, keys: Mapping[str, object], bits: int) -> list[arb]:
    listed = fields.sequence(keys["theta"], "witness.theta", len(problem.names))
    exact = [fields.rational(t, "witness.theta") for t in listed]
    multiplier = witness.not_negative(keys["multiplier"], "witness.multiplier")
    require(multiplier == 0 or problem.bound is not None, "witness.multiplier", "must be 0")
    room = ZERO if problem.bound is None else problem.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    theta, stiffness = list(map(arb, exact)), problem.ridge() + multiplier
    limits.UNIFORM_LENGTH.enforce(
        0 if length(theta) < limits.UNIFORM_LENGTH.most else 10**99, "witness.theta"
    )
    radius = (length(theta) + 1) / 16
    curvature = least_curvature(problem, (length(theta) + radius).upper()) + stiffness
    require(curvature > 0, "input.rule.loss", "is not proved to curve near 0")
    gradient = problem.gradient(theta, bits)
    pull = length([g + stiffness * t for g, t in zip(gradient, theta, strict=True)])
    distance = 2 * pull / curvature + (ball(multiplier * room) / curvature).abs_upper().sqrt()
    require(distance < radius, "witness.theta", "is not proved to be near the minimiser")
    return [t + arb(0, distance) for t in theta]


def _pareto(problem: UniformProblem, keys: Mapping[str, object], box: list[arb]) -> str:
    """PO's verdict where the witness settles it without listing any rays, or else nothing."""
    voters, place = problem.directions, "witness"
    if problem.question.axiom == "po" and "cancelling" in keys:
        shares = [
            witness.not_negative(y, place)
            for y in fields.sequence(keys["cancelling"], place, len(voters))
        ]
        cancel = any(shares) and all(
            sign(dot(shares, column)) == 0 for column in zip(*voters, strict=True)
        )
        require(cancel, "witness.cancelling", "these voters do not cancel")
        return "vacuous"
    if problem.question.axiom == "po" and "unanimous" in keys:
        x = [
            fields.rational(entry, place)
            for entry in fields.sequence(keys["unanimous"], place, len(box))
        ]
        require(all(sign(dot(x, v)) > 0 for v in voters), "witness.unanimous", "is not unanimous")
        odd_part_rises = problem.balanced or _rises_everywhere(problem)
        return "holds" if odd_part_rises and ball_dot(list(map(arb, x)), box) > 0 else ""
    return ""
