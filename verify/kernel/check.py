"""The kernel's entry point: from a certificate to acceptance or refusal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from verify.kernel import attainment, cases, kinds, relations, space
from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import lists_rewards
from verify.kernel.problem import Problem
from verify.kernel.ranges import check as ranges
from verify.kernel.regions import check as regions
from verify.kernel.statement import confirm_found
from verify.kernel.uniform import check as uniform
from verify.kernel.uniform.problem import UniformProblem
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError, UndecidedError, within
from verify.model.question import Question, RegionQuestion
from verify.model.relations import Relations
from verify.model.system import System

SPECIAL: dict[str, Callable[[Problem, object], dict[str, object]]] = {
    attainment.KIND: attainment.derive_attainment,
    space.KIND: space.derive_space,
    cases.KIND: cases.derive_cases,
}


def special_kind(question: Question) -> str | None:
    """The one kind that answers the question, if it is not about the pairs of one outcome."""
    if question.axiom is None or AXIOMS[question.axiom].cases is None:
        return {"class": attainment.KIND, "space": space.KIND}.get(question.scope)
    if question != Question(question.axiom, question.digits, question.assume_convex):
        reason = (
            "relates several profiles, so it takes no given model, range, scope or uniform data"
        )
        raise InputError("question", f"{question.axiom} {reason}")
    return cases.KIND


def check_certificate(certificate: Certificate) -> Question | RegionQuestion | None:
    """Raise CertificateError unless the claim follows from the input and the question."""
    subject, kind, witness = certificate.input, certificate.kind, certificate.witness
    if isinstance(subject, Relations):
        fields.choice(kind, "kind", [relations.KIND])
        fields.record({**certificate.question, **witness}, "question and witness", [])
        confirm_found(relations.derive_relations(subject), certificate.claim, 1)
        return None
    if isinstance(subject, System):
        fields.choice(kind, "kind", regions.KINDS)
        asked = RegionQuestion.from_dict(certificate.question, "question", regions.KEYS)
        confirm_found(
            regions.derive(subject, asked, kind, witness), certificate.claim, asked.digits
        )
        return asked
    question = Question.from_dict(certificate.question, "question", AXIOMS)
    special = special_kind(question)
    if question.for_all is not None:
        fields.choice(kind, "kind", [ranges.KIND])
        found = ranges.derive_range(subject, question, question.for_all, witness)
        confirm_found(found, certificate.claim, question.digits)
    elif question.data == "uniform":
        fields.choice(kind, "kind", uniform.KINDS)
        with _reading_input():
            spread = UniformProblem(subject, question)
        found, _ = uniform.derive_uniform(spread, kind, witness)
        confirm_found(found, certificate.claim, question.digits)
    else:
        fields.choice(kind, "kind", [special] if special else kinds.KINDS)
        with _reading_input():
            problem = Problem(subject, question)
        if special:
            confirm_found(SPECIAL[special](problem, witness), certificate.claim, question.digits)
        else:
            problem.needs_rewards = lists_rewards(problem, "rewards" in certificate.claim)
            kinds.confirm(problem, kinds.derive(problem, kind, witness), witness, certificate.claim)
    return question


@contextmanager
def _reading_input() -> Iterator[None]:
    try:
        with within("input"):
            yield
    except UndecidedError as error:
        raise CertificateError("input", str(error)) from None
