"""What a statement of the ledger is, and the tools that its check uses."""

import logging
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar

from verify.kernel.witness import Proof
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question, Range
from verify.model.rationals import to_fmpq
from verify.model.relations import Relations
from verify.prove.answer import answer, submit

_log = logging.getLogger(__name__)
_T = TypeVar("_T")
Relation: TypeAlias = tuple[str, str, str]
ARGUED = "all cases, by the written argument. The kernel checks"  # How such a scope begins.


class Run:
    """One pass over some statements. They share steps, and each step is done once."""

    def __init__(self, count: int = 1) -> None:
        self._count, self._begun, self._stage = count, 0, ""
        self._done: dict[Hashable, Any] = {}

    def begin(self, name: str) -> None:
        self._begun += 1
        self._stage = f"Checking {name} ({self._begun} of {self._count})"
        _log.info("%s", self._stage)

    def report(self, case: str) -> None:
        _log.info("%s: %s", self._stage, case)

    def once(self, step: Callable[..., _T], *arguments: Hashable) -> _T:
        """What the step gives. One that fails is not kept, so it fails for every statement."""
        if (key := (step, *arguments)) not in self._done:
            self._done[key] = step(*arguments)
        result: _T = self._done[key]
        return result


@dataclass(frozen=True)
class Cases:
    """What a statement about all degrees, majorities or losses is checked on."""

    degrees: tuple[int, ...]
    alphas: tuple[Fraction, ...]
    losses: tuple[str, ...]
    run: Run = field(default_factory=Run, compare=False)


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


def certified(
    instance: Instance, question: Question, verdict: str, guess: Proof | None = None
) -> Certificate:
    """The kernel's certificate, which must have this verdict and assume nothing.

    A proof is searched for only if the kernel does not reach that verdict from the ``guess``.
    """
    if guess is not None:
        with suppress(CertificateError, UndecidedError):
            checked = submit(instance, question.to_dict(), guess, all_rewards=True)
            if checked.claim["verdict"] == verdict:
                return checked.certificate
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
