"""What ``certify``, ``fit`` and ``check`` return."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

from verify.formats.documents import plain
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.model.rationals import to_fraction
from verify.prove.decision import Decision

_MOST_AT_ONCE = 1_000


class Verdict(StrEnum):
    """The answer in a word. Each member equals its text."""

    HOLDS = "holds"
    VIOLATED = "violated"
    AMBIGUOUS = "ambiguous"
    VACUOUS = "vacuous"
    NO_MINIMISER = "no-minimiser"
    MIXED = "mixed"
    FITTED = "fitted"
    ATTAINABLE = "attainable"
    UNATTAINABLE = "unattainable"
    UNDECIDED = "undecided"

    def __repr__(self) -> str:
        return repr(self.value)


@dataclass(frozen=True, slots=True)
class Enclosure:
    """Exact bounds on a real number.

    >>> third = Enclosure(Fraction("0.333"), Fraction("0.334"))
    >>> Fraction(1, 3) in third, float(third)
    (True, 0.3335)
    """

    lower: Fraction
    upper: Fraction

    @property
    def midpoint(self) -> Fraction:
        return (self.lower + self.upper) / 2

    def __float__(self) -> float:
        return float(self.midpoint)

    def __contains__(self, value: Fraction | float) -> bool:
        return self.lower <= value <= self.upper


@dataclass(frozen=True, slots=True)
class Violation:
    """A demanded pair that every minimiser fails, with the greatest r(winner) - r(loser)."""

    winner: str
    loser: str
    margin: Enclosure


@dataclass(frozen=True, slots=True)
class Piece:
    """A range of a parameter, in all of which the verdict is the same."""

    lower: Fraction
    upper: Fraction
    includes_lower: bool
    includes_upper: bool
    verdict: Verdict


@dataclass(frozen=True)
class Result:
    """A verdict with its evidence. All but ``info`` is what ``certificate`` proves.

    A None in ``rewards`` or ``coefficients`` marks a value on which minimisers differ.
    There is no certificate if nothing could be proved, or if ``checked_by`` is "solver".
    """

    verdict: Verdict
    demanded_count: int | None
    violation_count: int | None
    violations: Sequence[Violation]  # A tuple, unless very many are made as they are read.
    undecided_pairs: tuple[tuple[str, str], ...]
    rewards: Mapping[str, Enclosure | None] | None = field(repr=False)
    coefficients: Mapping[str, Enclosure | None] | None = field(repr=False)
    objective: Enclosure | None
    assumptions: tuple[str, ...]
    question: Mapping[str, Any]
    checked_by: str | None
    info: Mapping[str, Any] = field(compare=False, repr=False)
    instance: Instance = field(repr=False)
    certificate: Certificate | None = field(repr=False)
    pieces: tuple[Piece, ...] = ()
    thresholds: tuple[Enclosure, ...] = ()
    ranking: tuple[str, ...] | None = None  # From a rule that ranks, best first.
    cost: Fraction | None = None  # Of a Kemeny ranking.
    conflicts: tuple[tuple[tuple[str, str], ...], ...] = ()  # No reward respects all of one.
    direction: tuple[Fraction, ...] | None = None  # Unanimous, and the reward does not rise in it.
    case: str | None = None  # The other profiles on which an axiom that relates several fails.
    _claim: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    tied_pairs: tuple[tuple[str, str], ...] = ()  # Not proved to be strictly ahead.
    no_minimiser_cases: int = 0  # Cases that demand nothing, as a profile in them has no minimiser.
    strengths: Mapping[str, Enclosure | None] | None = field(default=None, repr=False)
    components: tuple[tuple[str, ...], ...] = ()  # Of free rewards, if comparisons leave several.
    # Each relative to the first member of its component.
    component_rewards: Mapping[str, Enclosure | None] | None = field(default=None, repr=False)
    price: Enclosure | None = None  # The least loss under the demands, minus the least loss.
    lottery: Mapping[str, Fraction] | None = None  # A maximal one, with the largest support.
    unique: bool | None = None  # Whether that is the only maximal lottery.

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        claim = self._claim or (
            self.certificate.claim if self.certificate else _unproved(self.question)
        )
        extras = {"question": self.question, "checked_by": self.checked_by, "info": self.info}
        return dict(plain({**claim, **extras}))

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")


def _unproved(question: Mapping[str, Any]) -> dict[str, Any]:
    pairs = {"demanded_count": None, "violation_count": 0, "violations": (), "undecided_pairs": ()}
    return {"verdict": "undecided", **(pairs if question["axiom"] else {}), "assumptions": ()}


def enclosure_from(stated: Mapping[str, object]) -> Enclosure:
    return Enclosure(
        *(to_fraction(fields.rational(stated[end], end)) for end in ("lower", "upper"))
    )


def _pairs(stated: Iterable[Mapping[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple((pair["winner"], pair["loser"]) for pair in stated)


def _violations(stated: Sequence[Mapping[str, Any]]) -> Sequence[Violation]:
    def violation(place: int) -> Violation:
        entry = stated[place]
        return Violation(entry["winner"], entry["loser"], enclosure_from(entry["margin"]))

    if isinstance(stated, tuple) or len(stated) <= _MOST_AT_ONCE:
        return tuple(map(violation, range(len(stated))))
    from verify.model.lazy import Lazy

    return Lazy(len(stated), violation)


def piece_from(stated: Mapping[str, Any]) -> Piece:
    ends = enclosure_from(stated)
    included = stated["includes_lower"], stated["includes_upper"]
    return Piece(ends.lower, ends.upper, *included, Verdict(stated["verdict"]))


def result_from(decision: Decision) -> Result:
    """Only what the kernel has checked, about this very input and question, is certified."""
    instance, question, checked = decision.instance, decision.question, decision.checked
    info, solver_claim = decision.info, decision.solver_claim
    if checked is None:
        claim = fields.frozen(solver_claim or _unproved(question.to_dict()), "")
    elif checked.certificate.input is instance and checked.question == question:
        claim, info = checked.claim, {**info, "lane": checked.lane}
    else:
        raise UndecidedError("the certificate answers another question")

    def table(key: str) -> Mapping[str, Enclosure | None] | None:
        if key not in claim:
            return None
        return fields.FrozenDict((name, x and enclosure_from(x)) for name, x in claim[key].items())

    return Result(
        verdict=Verdict(claim["verdict"]),
        demanded_count=claim.get("demanded_count"),
        violation_count=claim.get("violation_count"),
        violations=_violations(claim.get("violations", ())),
        undecided_pairs=_pairs(claim.get("undecided_pairs", ())),
        rewards=table("rewards"),
        coefficients=table("coefficients"),
        objective=enclosure_from(claim["objective"]) if "objective" in claim else None,
        assumptions=claim["assumptions"],
        question=fields.frozen(question.to_dict(), "question"),
        checked_by="kernel" if checked else "solver" if solver_claim else None,
        info=fields.frozen(info, "info"),
        instance=instance,
        certificate=decision.certificate,
        pieces=tuple(map(piece_from, claim.get("pieces", ()))),
        thresholds=tuple(map(enclosure_from, claim.get("thresholds", ()))),
        ranking=claim.get("ranking"),
        cost=to_fraction(fields.rational(claim["cost"], "")) if "cost" in claim else None,
        conflicts=tuple(map(_pairs, claim.get("conflicts", ()))),
        direction=tuple(to_fraction(fields.rational(x, "")) for x in claim["direction"])
        if "direction" in claim
        else None,
        case=claim.get("case"),
        _claim=claim,
        price=enclosure_from(claim["price"]) if "price" in claim else None,
        lottery=fields.FrozenDict(
            (name, to_fraction(fields.rational(x, ""))) for name, x in claim["lottery"].items()
        )
        if "lottery" in claim
        else None,
        unique=claim.get("unique"),
        strengths=table("strengths"),
        components=claim.get("components", ()),
        component_rewards=table("component_rewards"),
        tied_pairs=_pairs(claim.get("tied_pairs", ())),
        no_minimiser_cases=claim.get("no_minimiser_cases", 0),
    )
