"""What a statement of the ledger is, and the tools that its check uses."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question, Range
from verify.model.rationals import to_fmpq
from verify.model.relations import Relations
from verify.prove.answer import answer, submit

Relation: TypeAlias = tuple[str, str, str]
ARGUED = "all cases, by the written argument. The kernel checks"  # How such a scope begins.


@dataclass(frozen=True)
class Cases:
    """What a statement about all degrees, majorities or losses is checked on."""

    degrees: tuple[int, ...]
    alphas: tuple[Fraction, ...]
    losses: tuple[str, ...]


@dataclass(frozen=True)
class Outcome:
    """What a check covered, one of its certificates, and the figures that it found.

    Where ``certificate`` refutes the printed form, ``corrected`` may be a case of the true one.
    """

    scope: str
    certificate: Certificate | None = None
    figures: Mapping[str, Any] = field(default_factory=dict)
    corrected: Certificate | None = None


@dataclass(frozen=True)
class Statement:
    """``status`` is reported only if ``check`` returns.

    ``losses`` says which losses meet the hypotheses, "strictly convex" or "increasing", if the
    check depends on the loss at all. ``argument`` is where the docs give a written argument.
    """

    id: str
    says: str
    hypotheses: str
    status: str
    evidence: str | None
    checked_by: str | None
    check: Callable[[Cases], Outcome]
    losses: str | None = None
    correction: str | None = None
    argument: str | None = None


def insist(holds: object, what: str) -> None:
    if not holds:
        raise UndecidedError(f"it was not confirmed that {what}")


def certified(instance: Instance, question: Question, verdict: str) -> Certificate:
    """The kernel's certificate, which must have this verdict and assume nothing."""
    decision = answer(instance, question, all_rewards=True)
    found = decision.verdict if decision.checked else decision.info["reason"]
    if decision.certificate is None or found != verdict:
        where = f"{instance.name or 'a case'} with the loss {instance.rule.loss}"
        raise UndecidedError(f"expected '{verdict}' for {where}, but found: {found}")
    return decision.certificate


def proved(listed: Iterable[Relation]) -> Certificate:
    """The kernel's certificate for relations between constants."""
    try:
        return submit(Relations(tuple(listed)), {}, ("relations/1", {})).certificate
    except CertificateError as error:
        raise UndecidedError(f"the kernel refused the arithmetic: {error}") from None


def for_all(parameter: str, high: Fraction, tolerance: Fraction = Fraction(0)) -> Question:
    """PO, for every value in (0, high]."""
    return Question(
        "po", for_all=Range(parameter, to_fmpq(Fraction(0)), to_fmpq(high), to_fmpq(tolerance))
    )


def violated_pairs(certificate: Certificate) -> list[tuple[str, str]]:
    return [(entry["winner"], entry["loser"]) for entry in certificate.claim["violations"]]


def changed(
    instance: Instance, parameters: Mapping[str, object] | None = None, **rule: object
) -> Instance:
    """The instance with other values for some parameters or parts of the rule."""
    values = {**instance.parameters, **(parameters or {})}
    return Instance(**(vars(instance) | {"parameters": values, "rule": vars(instance.rule) | rule}))


def listed(values: tuple[object, ...]) -> str:
    return ", ".join(map(str, values))
