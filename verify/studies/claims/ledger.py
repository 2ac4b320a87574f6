"""The ledger: every statement, checked afresh on the usual cases or on the user's."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from verify.formats.documents import plain, to_dict
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError, quoted, within
from verify.studies.claims import (
    models,
    networks,
    rules,
    sampling,
    section3,
    section4,
    section5,
    thesis_discrete,
    thesis_gaussian,
)
from verify.studies.claims.hypotheses import kinds_of
from verify.studies.claims.statement import Cases, Outcome, Run, Statement, insist

_log = logging.getLogger(__name__)
_PAPER = section3, section4, section5, networks, sampling
_PARTS = *_PAPER, thesis_gaussian, thesis_discrete, rules, models
STATEMENTS = tuple(statement for part in _PARTS for statement in part.STATEMENTS)
DEGREES = (1, 2, 3, 4, 5, 6)
ALPHAS = (Fraction(2, 3), Fraction(3, 5), Fraction(9, 10))
LOSSES: dict[str, tuple[str, ...]] = {
    "strictly convex": ("bradley-terry", "exponential", "squared"),
    "increasing": ("bradley-terry", "exponential", "probit"),
}


@dataclass(frozen=True)
class LedgerEntry:
    """A statement and how it came out. One whose check did not pass is open, with a failure."""

    id: str
    status: str
    evidence: str | None
    scope: str
    checked_by: str | None
    says: str
    hypotheses: str
    correction: str | None
    failure: str | None
    info: Mapping[str, Any] = field(repr=False)
    certificate: Certificate | None = field(repr=False)
    argument: str | None = None
    corrected_certificate: Certificate | None = field(default=None, repr=False)

    def certificates(self) -> dict[str, Certificate]:
        """By the names under which they are saved and bundled."""
        named = {self.id: self.certificate, f"{self.id}-corrected": self.corrected_certificate}
        return {name: proof for name, proof in named.items() if proof is not None}

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        proofs = {key: to_dict(x) for key, x in vars(self).items() if isinstance(x, Certificate)}
        return dict(plain(vars(self) | proofs))


def selected(ids: Sequence[str]) -> list[Statement]:
    """The statements with one of these ids or prefixes, or all if none is given."""
    for prefix in ids:
        if not any(statement.id.startswith(prefix) for statement in STATEMENTS):
            hint = fields.suggestion(prefix, [statement.id for statement in STATEMENTS])
            raise InputError("", f"no statement's id starts with {quoted(prefix)}{hint}")
    return [s for s in STATEMENTS if not ids or s.id.startswith(tuple(ids))]


def run_ledger(
    ids: Sequence[str], degree: int | None, alpha: Fraction | None, loss: str | None
) -> tuple[LedgerEntry, ...]:
    statements = selected(ids)
    with within("the option loss"):
        kinds = set() if loss is None else kinds_of(loss)
    if alpha is not None and not Fraction(1, 2) < alpha < 1:
        raise InputError("the option alpha", "must lie strictly between 1/2 and 1")
    wanted = {statement.losses for statement in statements if statement.losses}
    if loss is not None and wanted and not wanted & kinds:
        reason = f"{quoted(loss)} is not proved to meet the hypotheses"
        raise InputError(
            "the option loss", f"{reason}: smooth, bounded below, {' or '.join(sorted(wanted))}"
        )
    usual = Cases((degree,) if degree else DEGREES, (alpha,) if alpha else ALPHAS, ())
    entries, run = [], Run(len(statements))
    for statement in statements:
        losses = LOSSES.get(statement.losses or "", ())
        if loss is not None and statement.losses in kinds:
            losses = (loss,)
        elif loss is not None and statement.losses:
            _log.warning(
                "%s is outside the hypotheses of %s, so the usual losses are used.",
                quoted(loss),
                statement.id,
            )
        entries.append(entry_of(statement, replace(usual, losses=losses), run))
    return tuple(entries)


def entry_of(statement: Statement, cases: Cases, run: Run | None = None) -> LedgerEntry:
    """The statement shares its steps with the others of the ``run``, if one is given."""
    cases = replace(cases, run=run or Run())
    cases.run.begin(statement.id)
    started, failure = time.perf_counter(), None
    try:
        for loss in cases.losses if statement.losses else ():
            insist(statement.losses in kinds_of(loss), f"the loss {loss} meets the hypotheses")
        outcome = statement.check(cases)
    except UndecidedError as error:
        outcome, failure = Outcome("the check did not pass"), str(error)
        statement = replace(
            statement, status="open", evidence=None, checked_by=None, correction=None, argument=None
        )
    info = {**outcome.figures, "seconds": round(time.perf_counter() - started, 3)}
    return LedgerEntry(
        **{key: x for key, x in vars(statement).items() if key not in ("check", "losses")},
        scope=outcome.scope,
        failure=failure,
        info=fields.frozen(info, "info"),
        certificate=outcome.certificate,
        corrected_certificate=outcome.corrected,
    )
