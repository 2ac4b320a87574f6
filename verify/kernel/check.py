"""The kernel's entry point: from a certificate to acceptance or refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from verify.kernel import kinds, relations
from verify.kernel.axioms import AXIOMS
from verify.kernel.problem import Problem
from verify.kernel.ranges import check as ranges
from verify.kernel.regions import check as regions
from verify.kernel.statement import confirm_found
from verify.kernel.uniform import check as uniform
from verify.kernel.uniform.problem import UniformProblem
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError, within
from verify.model.question import Question, RegionQuestion
from verify.model.relations import Relations
from verify.model.system import System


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
        fields.choice(kind, "kind", kinds.KINDS)
        with _reading_input():
            problem = Problem(subject, question)
        kinds.confirm(problem, kinds.derive(problem, kind, witness), witness, certificate.claim)
    return question


@contextmanager
def _reading_input() -> Iterator[None]:
    try:
        with within("input"):
            yield
    except UndecidedError as error:
        raise CertificateError("input", str(error)) from None
