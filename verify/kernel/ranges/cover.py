"""From cells that cover a range to its pieces, its thresholds and its verdict."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from typing import Generic, NamedTuple, TypeVar

from flint import arb, fmpq

from verify.kernel.claim import Bounded, Findings, is_narrow
from verify.kernel.descent import check_descent
from verify.kernel.kinds import examining, outcome_of
from verify.kernel.outcome import Judgement
from verify.kernel.problem import Problem
from verify.kernel.ranges.box import Box
from verify.kernel.ranges.cell import check_cell
from verify.kernel.ranges.family import (
    Family,
    Varying,
    is_in_rule,
    loosened,
    require_compared,
    require_ranges,
)
from verify.kernel.ranges.patch import check_patch
from verify.kernel.ranges.span import Span
from verify.kernel.values import as_ball
from verify.kernel.witness import Proof, Unread, read, refusing, require
from verify.model import fields, limits
from verify.model.errors import AxiomcertError, CertificateError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question, Range
from verify.model.rationals import to_fraction
from verify.model.symbolic import ZERO, variable

_Place = TypeVar("_Place", bound=Span | Box)


class Stretch(NamedTuple):
    """A cell, from where the one before it ends. Without a kind, it is undecided."""

    upper: fmpq
    closed: bool
    kind: str | None = None
    witness: Unread = fields.FrozenDict()


class Cover(NamedTuple):
    cells: Sequence[Stretch]


@dataclass(frozen=True)
class Cell(Generic[_Place]):
    """What is proved in all of a span or a box. With equal ends, a span is that one value."""

    span: _Place
    verdict: str = "undecided"
    demanded_count: int | None = None
    violations: Mapping[tuple[str, str], Bounded] = fields.FrozenDict()
    assumptions: Sequence[str] = ()
    unresolved: frozenset[tuple[str, str]] | None = None  # None: nothing is known of any pair.


def varying(instance: Instance, question: Question, asked: Range, span: Span) -> Problem:
    """The problem with the parameter as x, in which every sign is one for the whole span."""
    values = loosened(instance, asked.tolerance)
    values[asked.parameter] = span.low if span.low == span.high else variable(span.sign)
    require_compared(problem := Problem(instance, question, values))
    return problem


class Spans:
    """The problem for each span of a range. Signs that hold in all of it are derived only once."""

    def __init__(self, instance: Instance, question: Question, asked: Range) -> None:
        self.apart: Callable[[Span], Problem] = partial(varying, instance, question, asked)
        if is_in_rule(instance, asked.parameter):
            family = Family(instance, question, [asked])
            self.apart = family.over_span
        self._range = Span(asked.low, asked.high, True)

    @cached_property
    def _throughout(self) -> Problem | None:
        with suppress(AxiomcertError):
            return self.apart(self._range)
        return None

    def problem(self, span: Span, kind: str) -> Problem:
        """The span must lie in the range. A descent asks for further signs in it."""
        shares = kind in ("cell/1", "patch/1") and span.low != span.high
        return (self._throughout if shares else None) or self.apart(span)


def _can_be_stated(margin: arb) -> bool:
    """As a rational, an end such as exp(-10^15) would take all memory."""
    exponents = (end.man_exp()[1] for end in (margin.lower(), margin.upper()))
    return margin.is_finite() and all(abs(n) < 4 * limits.DIGITS.most for n in exponents)


def judge_cell(problem: Problem, span: Span, proof: Proof) -> Cell[Span]:
    (kind, witness), demands, judged = proof, problem.demands, Judgement("no-minimiser")
    with examining(problem, witness) as parts:
        if span.low == span.high:
            outcome = outcome_of(problem, proof)
            judged = judged if outcome is None else outcome.judge(demands)
        elif isinstance(problem, Varying):
            judged = _judge_varying(problem, (span,), kind, parts)
        elif fields.choice(kind, "witness.cells.kind", ["descent/1", "cell/1"]) == "cell/1":
            judged = check_cell(problem.objective, demands, span, parts)
        else:
            check_descent(problem.objective, parts)
        return _cell(problem, span, judged)


def judge_box(problem: Varying, box: Box, proof: Proof) -> Cell[Box]:
    with examining(problem, proof[1]) as parts:
        return _cell(problem, box, _judge_varying(problem, box, proof[0], parts))


def _judge_varying(problem: Varying, box: Box, kind: str, parts: Unread) -> Judgement:
    if fields.choice(kind, "the kind of a cell", ["descent/1", "patch/1"]) == "patch/1":
        return check_patch(problem, box, parts)
    problem.check_descent(parts)
    return Judgement("no-minimiser")


def _cell(problem: Problem, place: _Place, judged: Judgement) -> Cell[_Place]:
    margins = {problem.named(pair): as_ball(x) for pair, x in judged.violations.items()}
    violations = {
        pair: Bounded(x.lower().fmpq(), min(x.upper().fmpq(), ZERO))
        for pair, x in margins.items()
        if _can_be_stated(x)
    }
    unresolved = frozenset({*map(problem.named, judged.undecided), *margins} - violations.keys())
    count = len(problem.demands.pairs)
    return Cell(place, judged.verdict, count, violations, problem.assumptions, unresolved)


def unproved_cell(spans: Spans, span: Span) -> Cell[Span]:
    """The demands may be known even where the verdict is not."""
    with suppress(UndecidedError):
        return Cell(span, demanded_count=len(spans.apart(span).demands.pairs))
    return Cell(span)


def open_pairs(cells: Sequence[Cell[_Place]]) -> set[tuple[str, str]]:
    """The pairs that may be violated in all of the range, though that is not proved."""
    possible = [
        {*cell.violations, *cell.unresolved} for cell in cells if cell.unresolved is not None
    ]
    suspected = set.intersection(*possible) if possible else set()
    return {pair for pair in suspected if any(pair not in cell.violations for cell in cells)}


@refusing()
def derive_range(instance: Instance, question: Question, given: object) -> Findings:
    if (asked := question.for_all) is None:
        raise CertificateError("question.for_all", "names no parameter")
    require_ranges(instance, [asked], "question.for_all")
    cells, last = [], Span(asked.low, asked.low, True)
    spans = Spans(instance, question, asked)
    for upper, closed, kind, witness in read(Cover, given).cells:
        span = Span(last.high, upper, closed)
        follows = span.low < span.high if last.closed else span.low == span.high and span.closed
        require(follows, "witness.cells", "do not follow one another")
        if kind is None:
            cells.append(unproved_cell(spans, span))
        else:
            cells.append(judge_cell(spans.problem(span, kind), span, (kind, witness)))
        last = span
    require(last.closed and last.high == asked.high, "witness.cells", "do not cover the range")
    return summarise(cells, question.digits)


def summarise(cells: Sequence[Cell[Span]], digits: int) -> Findings:
    """A narrow gap between two different verdicts is a threshold. Any other gap is a piece."""
    runs = [
        (verdict, [cell.span for cell in run])
        for verdict, run in groupby(cells, lambda c: c.verdict)
    ]
    pieces: list[Mapping[str, object]] = []
    thresholds = []
    for k, (verdict, spans) in enumerate(runs):
        lower, upper = to_fraction(spans[0].low), to_fraction(spans[-1].high)
        between = 0 < k < len(runs) - 1 and runs[k - 1][0] != runs[k + 1][0]
        if verdict == "undecided" and between and is_narrow(spans[0].low, spans[-1].high, digits):
            thresholds.append({"lower": lower, "upper": upper})
            continue
        exact = {"lower": lower, "upper": lower}
        if k and "undecided" not in (verdict, runs[k - 1][0]) and exact not in thresholds[-1:]:
            thresholds.append(exact)
        ends = {"includes_lower": spans[0].low == spans[0].high, "includes_upper": spans[-1].closed}
        pieces.append({"lower": lower, "upper": upper, **ends, "verdict": verdict})
    found = in_all_cells(cells)
    return Findings(verdict=found["verdict"], pieces=pieces, thresholds=thresholds) | found


def in_all_cells(cells: Sequence[Cell[_Place]]) -> Findings:
    verdicts = {cell.verdict for cell in cells}
    if len(verdicts) > 1:
        verdicts = {"mixed" if len(verdicts - {"undecided"}) > 1 else "undecided"}
    always = sorted(set.intersection(*(set(cell.violations) for cell in cells)))
    counts = {cell.demanded_count for cell in cells}
    return {
        "verdict": verdicts.pop(),
        "demanded_count": counts.pop() if len(counts) == 1 else None,
        "violation_count": len(always),
        "violations": [
            {
                "winner": pair[0],
                "loser": pair[1],
                "margin": _hull([c.violations[pair] for c in cells]),
            }
            for pair in always
        ],
        "undecided_pairs": [{"winner": a, "loser": b} for a, b in sorted(open_pairs(cells))],
        "assumptions": sorted({text for cell in cells for text in cell.assumptions}),
    }


def _hull(ranges: Sequence[Bounded]) -> Bounded:
    return Bounded(min(r.lower for r in ranges), max(r.upper for r in ranges))
