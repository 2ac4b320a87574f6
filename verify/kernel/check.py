"""The kernel's entry point: from a certificate to acceptance or refusal."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from flint import ctx

from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import check_claim
from verify.kernel.descent import check_descent
from verify.kernel.enclosure import check_curvature, check_strong_convexity
from verify.kernel.face import check_face
from verify.kernel.findings import Findings
from verify.kernel.origin import check_origin
from verify.kernel.problem import Problem
from verify.kernel.regions import check as regions
from verify.kernel.stationary import check_stationary
from verify.kernel.witness import refusing, require
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError, within
from verify.model.question import Question, RegionQuestion
from verify.model.system import System

KINDS: dict[str, Callable[[Problem, object], Findings]] = {
    "curvature/1": check_curvature,
    "strong-convexity/1": check_strong_convexity,
    "stationary/1": check_stationary,
    "origin/1": check_origin,
    "hinge-face/1": check_face,
    "descent/1": check_descent,
}


def check_certificate(certificate: Certificate) -> Question | RegionQuestion:
    """Raise CertificateError unless the claim follows from the input and the question."""
    if isinstance(certificate.input, System):
        fields.choice(certificate.kind, "kind", regions.KINDS)
        asked = RegionQuestion.from_dict(certificate.question, "question", regions.KEYS)
        found = regions.derive(certificate.input, asked, certificate.kind, certificate.witness)
        regions.confirm(found, certificate.claim, asked.digits)
        return asked
    fields.choice(certificate.kind, "kind", KINDS)
    question = Question.from_dict(certificate.question, "question", AXIOMS)
    try:
        with within("input"):
            problem = Problem(certificate.input, question)
    except UndecidedError as error:
        raise CertificateError("input", str(error)) from None
    findings = derive(problem, certificate.kind, certificate.witness)
    confirm(problem, findings, certificate.witness, certificate.claim)
    return question


def derive(problem: Problem, kind: str, witness: Mapping[str, object]) -> Findings:
    """What the witness proves about the problem."""
    convex = problem.convexity_proved or bool(problem.assumptions)
    require(convex, "input.rule.loss", "is not proved to be convex")
    with _examining(problem, witness):
        return KINDS[kind](problem, {k: v for k, v in witness.items() if k != "precision"})


def confirm(
    problem: Problem, findings: Findings, witness: Mapping[str, object], claim: Mapping[str, object]
) -> None:
    with _examining(problem, witness):
        check_claim(problem, findings, claim)


def size(problem: Problem) -> int:
    """About how many ball operations one check takes, apart from inverting a matrix."""
    features = problem.features
    return len(problem.pairs) + features.size * (features.width if features.names else 1)


@contextmanager
def _examining(problem: Problem, witness: Mapping[str, object]) -> Iterator[None]:
    """Work at the witness's precision."""
    with refusing():
        bits = fields.integer(witness.get("precision"), "witness.precision", 32, limits.PRECISION)
        limits.WORK.enforce(bits * size(problem), "witness.precision")
        with ctx.workprec(bits):
            yield
