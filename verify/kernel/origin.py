"""Comparisons that cancel, so that the zero reward is optimal (Lemma 4 of docs/soundness.md)."""

from flint import arb

from verify.kernel.findings import Findings, judge, shared_optimum
from verify.kernel.problem import Problem
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import ZERO, ball, sign, total


def check_origin(problem: Problem, given: object) -> Findings:
    """The loss may have no curvature at 0. One that is analytic needs it only somewhere."""
    keys = fields.record(given, "witness", ["curved_at"])
    curvature = problem.loss.curvature(arb(fields.rational(keys["curved_at"], "witness.curved_at")))
    require(problem.convexity_proved and curvature > 0, "kind", "needs a strictly convex loss")
    features = problem.features
    force = features.combine(problem.combination(enumerate(problem.weights)))
    require(all(sign(x) == 0 for x in force), "kind", "the comparisons do not cancel")
    least = ball(total(problem.weights)) * problem.loss.value(arb(0)) / ball(problem.divisor)
    optimum = shared_optimum(
        problem,
        [ZERO] * features.width,
        [ZERO] * features.size,
        None if problem.question.axiom else least,
        problem.pairs if problem.ridge == 0 else None,
    )
    return judge(problem, optimum, dict.fromkeys(problem.demanded, ZERO))
