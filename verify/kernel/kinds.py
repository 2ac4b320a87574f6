"""The kinds of witness for one instance with finite data."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from flint import ctx

from verify.kernel.claim import check_claim
from verify.kernel.descent import check_descent
from verify.kernel.enclosure import check_curvature, check_strong_convexity
from verify.kernel.face import check_face
from verify.kernel.findings import Findings
from verify.kernel.given import check_given
from verify.kernel.origin import check_origin
from verify.kernel.problem import Problem
from verify.kernel.ranking import check_ranking
from verify.kernel.stationary import check_stationary
from verify.kernel.witness import refusing, require
from verify.model import fields, limits

KINDS: dict[str, Callable[[Problem, object], Findings]] = {
    "curvature/1": check_curvature,
    "strong-convexity/1": check_strong_convexity,
    "stationary/1": check_stationary,
    "origin/1": check_origin,
    "hinge-face/1": check_face,
    "descent/1": check_descent,
    "given/1": check_given,
    "ranking/1": check_ranking,
}


def derive(problem: Problem, kind: object, witness: Mapping[str, object]) -> Findings:
    """What the witness proves about the problem."""
    given = problem.question.gives_model
    fitting = problem.minimises if kind not in ("given/1", "ranking/1") else not problem.minimises
    require(fitting and given == (kind == "given/1"), "kind", "does not fit the question")
    with examining(problem, witness) as parts:
        return KINDS[fields.choice(kind, "kind", KINDS)](problem, parts)


def confirm(
    problem: Problem, findings: Findings, witness: Mapping[str, object], claim: Mapping[str, object]
) -> None:
    with examining(problem, witness):
        check_claim(problem, findings, claim)


def size(problem: Problem) -> int:
    """About how many ball operations one check takes, apart from inverting a matrix."""
    features = problem.features
    return len(problem.pairs) + features.size * (features.width if features.names else 1)


@contextmanager
def examining(problem: Problem, witness: Mapping[str, object]) -> Iterator[dict[str, object]]:
    """Work at the witness's precision, on its other parts."""
    convex = problem.convexity_proved or bool(problem.assumptions)
    require(convex or not problem.minimises, "input.rule.loss", "is not proved to be convex")
    with refusing():
        bits = fields.integer(witness.get("precision"), "witness.precision", 32, limits.PRECISION)
        limits.WORK.enforce(bits * size(problem), "witness.precision")
        with ctx.workprec(bits):
            yield {key: part for key, part in witness.items() if key != "precision"}
