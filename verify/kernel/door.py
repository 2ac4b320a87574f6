"""The only way to a checked result: a certificate goes in, and is accepted or refused."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext, suppress
from contextvars import Context
from dataclasses import InitVar, dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import ctx

from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import compare
from verify.kernel.kinds import MINIMISING, WITHOUT_LOSS, findings_of, outcome_of
from verify.kernel.problem import Problem
from verify.kernel.witness import reading_input, refusing
from verify.model import fields
from verify.model.arrays import Points
from verify.model.certificate import FIRST_FORMAT, Certificate
from verify.model.errors import CertificateError, InputError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.registry import Registry

if TYPE_CHECKING:
    from verify.kernel.lane.problem import Lane
    from verify.model.network_question import NetworkQuestion
    from verify.model.region_question import RegionQuestion

    Asked: TypeAlias = Question | NetworkQuestion | RegionQuestion | None

KINDS = Registry[Callable[..., Mapping[str, Any]]](
    "verify.kernel",
    ("attainment/1", "attainment:derive_attainment"),
    ("space/1", "space:derive_space"),
    ("cases/1", "cases:derive_cases"),
    ("gap/1", "gap:derive_gap"),
    ("network/1", "network:derive_network"),
    ("lottery/1", "lottery:derive_lottery"),
    ("range/1", "ranges.cover:derive_range"),
    ("uniform/1", "uniform.minimiser:derive_uniform"),
    ("uniform-descent/1", "uniform.minimiser:derive_descent"),
    ("region/1", "regions.parts:derive_region"),
    ("empty-region/1", "regions.parts:derive_empty"),
    ("relations/1", "constants:derive_relations"),
    ("leaderboard/1", "leaderboard.board:derive_leaderboard"),
)
"""Beside those of ``kinds``, which are about the outcome on one profile."""

_KEY = object()


@dataclass(frozen=True, eq=False)
class Checked:
    """A certificate that the kernel has accepted. Nothing else can make one.

    ``claim`` is the certificate's, with any caveat that the first format could leave out.
    """

    key: InitVar[object]
    certificate: Certificate
    question: Asked
    claim: Mapping[str, Any]
    findings: Mapping[str, Any]
    aside: Mapping[str, Any]
    lane: str

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("only the kernel's check makes a checked result")


def fitting_kinds(question: Question) -> Collection[str]:
    """The kinds that can answer a question about an instance."""
    if question.axiom is not None and AXIOMS[question.axiom].cases is not None:
        if question != Question(question.axiom, question.digits, question.assume_convex):
            reason = "so it takes no given model, range, scope, price or uniform data"
            raise InputError("question", f"{question.axiom} relates several profiles, {reason}")
        return ["cases/1"]
    if question.for_all is not None:
        return ["range/1"]
    if question.price:
        return ["gap/1"]
    if question.data == "uniform":
        return ["uniform/1", "uniform-descent/1"]
    by_scope = {"class": ["attainment/1"], "space": ["space/1"]}
    return by_scope.get(question.scope, [*MINIMISING, *WITHOUT_LOSS, "lottery/1"])


class Door:
    """It keeps what it derived from the last instance, for the next certificate about that one.

    None of that is ever handed out, so no proposer can change it. Of its ``lanes``, that for
    "floats" takes only large arrays, and the "exact" one decides whatever that refuses.
    """

    def __init__(self, lanes: Collection[str] = ("floats", "exact")) -> None:
        self._lanes = lanes
        self._last: Problem | None = None
        self._floats: Lane | None = None

    def check(self, certificate: Certificate) -> Checked:
        """Raise CertificateError unless the claim follows from the input and the question."""
        points = getattr(certificate.input, "candidates", None)
        if "floats" in self._lanes and isinstance(points, Points) and points.array.is_large:
            from verify.kernel.lane.problem import Lane

            self._floats = self._floats or Lane()
            with suppress(CertificateError) if "exact" in self._lanes else nullcontext():
                return Context().run(self._check, certificate, self._floats.derive, "floats")
        # No budget of the caller's applies.
        return Context().run(self._check, certificate, self._derive, "exact")

    def _check(self, certificate: Certificate, derive: Callable[..., Any], lane: str) -> Checked:
        question = _question(certificate)
        digits = 1 if question is None else question.digits
        with ctx.workprec(4 * digits + 128):
            derived = dict(derive(certificate, question))
            aside = derived.pop("aside", {})
            found = fields.frozen(derived, "claim")
            claim = stated = fields.frozen(certificate.claim_for(found), "claim")
            with refusing():
                if certificate.format == FIRST_FORMAT:
                    from verify.kernel.first_format import reconcile

                    found, claim = reconcile(certificate.kind, found, stated)
                compare(found, claim, digits)
        parts: dict[str, Any] = vars(certificate) | {"claim": _in_order(stated, found)}
        shown = _in_order(claim, found)
        return Checked(_KEY, Certificate(**parts), question, shown, found, aside, lane)

    def _derive(self, certificate: Certificate, question: Asked) -> Mapping[str, Any]:
        subject, kind, witness = certificate.input, certificate.kind, certificate.witness
        if not isinstance(subject, Instance) or not isinstance(question, Question):
            return KINDS[kind](subject, question, witness)
        if question.for_all is not None or question.data == "uniform" or kind == "lottery/1":
            return KINDS[kind](subject, question, witness)
        with reading_input():
            if self._last is not None and self._last.profile.instance is subject:
                problem = self._last = self._last.asking(question)
            else:
                problem = self._last = Problem(subject, question)
        if kind in KINDS:
            return KINDS[kind](problem, witness)
        outcome = outcome_of(problem, (kind, witness))
        return findings_of(problem, outcome, all_rewards="rewards" in certificate.claim)


def _question(certificate: Certificate) -> Asked:
    """The question, which the kind must fit."""
    if isinstance(certificate.input, Instance) and certificate.kind == "network/1":
        from verify.model.network_question import NetworkQuestion

        return NetworkQuestion.from_dict(certificate.question, "question")
    if isinstance(certificate.input, Instance):
        question = Question.from_dict(certificate.question, "question", AXIOMS)
        fields.choice(certificate.kind, "kind", fitting_kinds(question))
        return question
    if fields.choice(certificate.kind, "kind", certificate.input.kinds) == "leaderboard/1":
        return Question.from_dict(certificate.question, "question", ())
    if certificate.kind != "relations/1":
        from verify.model.region_question import RegionQuestion

        return RegionQuestion.from_dict(certificate.question, "question")
    fields.record({**certificate.question, **certificate.witness}, "question and witness", [])
    return None


def _in_order(claim: Mapping[str, Any], found: Mapping[str, Any]) -> Mapping[str, Any]:
    """The order of a JSON object's keys means nothing, so none of the certificate's is kept."""
    return fields.FrozenDict(
        (key, _in_order(claim[key], item) if isinstance(item, Mapping) else claim[key])
        for key, item in found.items()
        if key in claim
    )
