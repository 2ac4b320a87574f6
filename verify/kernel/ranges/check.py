"""From cells that cover a range to its pieces, its thresholds and its verdict."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby

from flint import arb, fmpq

from verify.kernel.claim import is_narrow, named_pair
from verify.kernel.descent import check_descent
from verify.kernel.findings import Findings
from verify.kernel.kinds import derive, examining
from verify.kernel.problem import Problem
from verify.kernel.profile import parameter_values
from verify.kernel.ranges.cell import check_cell
from verify.kernel.ranges.span import Span
from verify.kernel.statement import Bounded
from verify.kernel.witness import refusing, require
from verify.model import fields, limits
from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question, Range
from verify.model.rationals import to_fraction
from verify.model.symbolic import ZERO, X, atom, ball, signs_by

KIND = "range/1"


@dataclass(frozen=True)
class Cell:
    """What is proved for every value in a span. With equal ends, the span is that one value."""

    span: Span
    verdict: str = "undecided"
    demanded_count: int | None = None
    violations: Mapping[tuple[str, str], Bounded] = fields.FrozenDict()
    assumptions: Sequence[str] = ()
    unresolved: frozenset[tuple[str, str]] | None = None  # None: nothing is known of any pair.


@contextmanager
def varying(instance: Instance, question: Question, asked: Range, span: Span) -> Iterator[Problem]:
    """The problem with the parameter as x. In the block, a sign is one for the whole span."""
    values = {
        name: value + asked.tolerance * atom("unknown", fmpq(i))
        for i, (name, value) in enumerate(parameter_values(instance).items())
    }
    values[asked.parameter] = span.low if span.low == span.high else X
    with signs_by(span.sign):
        yield Problem(instance, question, values)


def _can_be_stated(margin: arb) -> bool:
    """As a rational, an end such as exp(-10^15) would take all memory."""
    exponents = (end.man_exp()[1] for end in (margin.lower(), margin.upper()))
    return margin.is_finite() and all(abs(n) < 4 * limits.DIGITS.most for n in exponents)


def judge_cell(problem: Problem, span: Span, kind: object, witness: Mapping[str, object]) -> Cell:
    findings: Findings
    with examining(problem, witness) as parts:
        if span.low == span.high:
            findings = derive(problem, kind, witness)
        elif fields.choice(kind, "witness.cells.kind", ["descent/1", "cell/1"]) == "cell/1":
            findings = check_cell(problem, span, parts)
        else:
            findings = check_descent(problem, parts)
        margins = {j: m if isinstance(m, arb) else ball(m) for j, m in findings.violations.items()}
        violations = {
            named_pair(problem, j): Bounded(m.lower().fmpq(), min(m.upper().fmpq(), ZERO))
            for j, m in margins.items()
            if _can_be_stated(m)
        }
    unresolved = {
        named_pair(problem, j) for j in (*findings.undecided, *margins)
    } - violations.keys()
    return Cell(
        span,
        findings.verdict,
        len(problem.demanded),
        violations,
        problem.assumptions,
        frozenset(unresolved),
    )


def unproved_cell(instance: Instance, question: Question, asked: Range, span: Span) -> Cell:
    """The demands may be known even where the verdict is not."""
    with suppress(UndecidedError), varying(instance, question, asked, span) as problem:
        return Cell(span, demanded_count=len(problem.demanded))
    return Cell(span)


def open_pairs(cells: Sequence[Cell]) -> set[tuple[str, str]]:
    """The pairs that may be violated in all of the range, though that is not proved."""
    possible = [
        {*cell.violations, *cell.unresolved} for cell in cells if cell.unresolved is not None
    ]
    suspected = set.intersection(*possible) if possible else set()
    return {pair for pair in suspected if any(pair not in cell.violations for cell in cells)}


def derive_range(
    instance: Instance, question: Question, asked: Range, witness: object
) -> dict[str, object]:
    cells, last = [], Span(asked.low, asked.low, True)
    with refusing():
        require(asked.parameter in instance.parameters, "question.for_all", "names no parameter")
        for entry in fields.sequence(
            fields.record(witness, "witness", ["cells"])["cells"], "witness"
        ):
            keys = fields.record(entry, "witness.cells", ["upper", "closed"], ["kind", "witness"])
            span = Span(
                last.high, fields.rational(keys["upper"], "witness.cells"), keys["closed"] is True
            )
            follows = span.low < span.high if last.closed else span.low == span.high and span.closed
            require(follows, "witness.cells", "do not follow one another")
            if "kind" in keys:
                with varying(instance, question, asked, span) as problem:
                    parts = fields.mapping(keys.get("witness"), "witness.cells")
                    cells.append(judge_cell(problem, span, keys["kind"], parts))
            else:
                cells.append(unproved_cell(instance, question, asked, span))
            last = span
    require(last.closed and last.high == asked.high, "witness.cells", "do not cover the range")
    return summarise(cells, question.digits)


def summarise(cells: Sequence[Cell], digits: int) -> dict[str, object]:
    """A narrow gap between two different verdicts is a threshold. Any other gap is a piece."""
    runs = [
        (verdict, [cell.span for cell in run])
        for verdict, run in groupby(cells, lambda c: c.verdict)
    ]
    pieces, thresholds = [], []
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
    verdicts = {verdict for verdict, _ in runs}
    decided = verdicts - {"undecided"}
    always = sorted(set.intersection(*(set(cell.violations) for cell in cells)))
    counts = {cell.demanded_count for cell in cells}
    return {
        "verdict": "mixed"
        if len(decided) > 1
        else verdicts.pop()
        if len(verdicts) == 1
        else "undecided",
        "pieces": pieces,
        "thresholds": thresholds,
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
