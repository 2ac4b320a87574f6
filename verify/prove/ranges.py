"""Covering a range of a parameter with cells that the kernel accepts."""

import heapq
import logging
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from flint import arb, ctx, fmpq

from verify.kernel.claim import is_narrow
from verify.kernel.objective import Objective
from verify.kernel.ranges.cover import (
    Cell,
    Cover,
    Spans,
    Stretch,
    judge_cell,
    open_pairs,
    unproved_cell,
)
from verify.kernel.ranges.family import Family, Varying, is_in_rule
from verify.kernel.ranges.span import Span
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, LimitError, UndecidedError, within
from verify.model.instance import Instance
from verify.model.losses import HINGE
from verify.model.question import Question, Range
from verify.model.symbolic import ZERO
from verify.prove.optimum import outcome_proofs, rehearsed, require_convexity
from verify.prove.patches import Tangent
from verify.prove.probes import Probes, simplest_between
from verify.prove.proposal import written
from verify.prove.smooth import Effort

_log = logging.getLogger(__name__)
_MOST_ATTEMPTS = 3_000
_SHARPENINGS, _MOST_VAGUE = 10, 40
_NEAR_THE_LOW_END = fmpq(1, 10**6)  # A rule may degenerate there, and each decade takes many cells.
_WIDEST_RATIO = 24  # Of the distances of a cell's ends from a threshold.
_NARROWEST_RATIO = 1_000  # Of that distance to the cell's width.


def range_proof(
    instance: Instance, question: Question, asked: Range, info: dict[str, object]
) -> Proof:
    cover = _Cover(instance, question, asked)
    cover.run()
    cells = sorted(cover.cells, key=lambda entry: (entry[0].span.low, entry[0].span.high))
    info["cells"] = len(cells)
    stretches = [Stretch(cell.span.high, cell.span.closed, *(proof or ())) for cell, proof in cells]
    return "range/1", written(Cover(stretches))


def require_smooth(family: Family, objective: Objective) -> None:
    """``objective`` is that at some values in the ranges."""
    proved = family.is_convex if family.in_loss else objective.convexity_proved
    require_convexity(objective.loss, proved=proved, assumed=family.question.assume_convex)
    if objective.loss is HINGE:
        raise UndecidedError("--for-all needs a smooth loss, and the hinge has a kink")


class _Cover:
    """Splits the range, widest part first, and closes in on each threshold that it meets."""

    def __init__(self, instance: Instance, question: Question, asked: Range) -> None:
        self.instance, self.question, self.asked = instance, question, asked
        self.probes = Probes(instance, question)
        self.spans = Spans(instance, question, asked)
        self.cells: list[tuple[Cell[Span], Proof | None]] = []
        self.thresholds: list[fmpq] = []
        self.provable: list[fmpq] = []

    def run(self) -> None:
        whole = Span(self.asked.low, self.asked.high, True)
        with within(f"for {self.asked.parameter} = {whole.high}"):
            objective = self.probes.problem(whole.high).objective
        require_smooth(Family(self.instance, self.question, [self.asked]), objective)
        self._cover([whole])
        for _ in range(_SHARPENINGS):  # One violation settles a cell, but not the count of them.
            pairs = open_pairs([cell for cell, _ in self.cells])
            vague = [
                c.span
                for c, _ in self.cells
                if pairs & (c.unresolved or set()) and c.span.low < c.span.high
            ]
            if len(vague) > _MOST_VAGUE:
                break
            self.cells = [entry for entry in self.cells if entry[0].span not in vague]
            self._cover(
                [part for span in vague for part in _halves(span, (span.low + span.high) / 2)]
            )

    def _unproved(self, span: Span) -> tuple[Cell[Span], Proof | None]:
        return unproved_cell(self.spans, span), None

    def _cover(self, spans: list[Span]) -> None:
        serial = count()
        waiting = [(ZERO, next(serial), span) for span in spans]
        for attempt in count():
            if not waiting:
                return
            span = heapq.heappop(waiting)[2]
            _log.info(
                "%d parts of the range are settled, and %d are waiting",
                len(self.cells),
                len(waiting) + 1,
            )
            if attempt > _MOST_ATTEMPTS:
                self.cells.append(self._unproved(span))
                continue
            with within(f"for {self.asked.parameter} near {float(span.high):.6g}"):
                for part in self._settle(span):
                    heapq.heappush(waiting, (part.low - part.high, next(serial), part))

    def _settle(self, span: Span) -> Iterator[Span]:
        """Prove the span's verdict, or give the parts that remain of it."""
        if span.low == span.high:
            self.cells.append(self._single(span))
            return
        if (split := self._towards_threshold(span)) is not None:
            yield from _halves(span, split)
            return
        try:
            if (proved := self._proof(span)) is not None:
                self.cells.append(proved)
                return
            steady = True
        except UndecidedError:
            steady = False
            with suppress(UndecidedError):  # This refuses a value at which a formula is undefined.
                self.probes.problem(span.high if span.closed else (span.low + span.high) / 2)
        third = (span.high - span.low) / 3
        tiny = is_narrow(span.low, span.high + 9 * third, max(12, self.question.digits))
        tiny = tiny and not (steady and self._is_wide_beside_threshold(span))
        if span.low == self.asked.low and is_in_rule(self.instance, self.asked.parameter):
            tiny = tiny or 3 * third <= (self.asked.high - span.low) * _NEAR_THE_LOW_END
        if span.closed and (tiny or self._ends_badly(span, steady)):
            yield from (replace(span, closed=False), Span(span.high, span.high, True))
        elif tiny or (steady and self._is_hopeless(span)):
            self.cells.append(self._unproved(span))
        elif steady and (gap := self.probes.threshold(span)) is not None:
            self.thresholds.append((gap.low + gap.high) / 2)
            self.cells.append(self._unproved(gap))
            yield from (Span(span.low, gap.low, True), Span(gap.high, span.high, span.closed))
        else:
            yield from _halves(span, simplest_between(span.low + third / 2, span.high - third / 2))

    def _is_wide_beside_threshold(self, span: Span) -> bool:
        """Where the margin moves slowly, a cell must be far narrower than its distance from one."""
        reach = _NARROWEST_RATIO * (span.high - span.low)
        return any(abs(span.low - threshold) < reach for threshold in self.thresholds)

    def _ends_badly(self, span: Span, steady: bool) -> bool:
        """Whether a margin vanishes, or the comparisons change, exactly at the upper end."""
        if steady:
            return self.probes.least_margin(span.high) == 0
        with suppress(UndecidedError):
            self.spans.apart(replace(span, closed=False))
            return True
        return False

    def _is_hopeless(self, span: Span) -> bool:
        """Whether even a very narrow cell fails in several places, so that no split would help."""
        if any(span.low < place < span.high for place in self.provable):
            return False
        for share in (fmpq(1, 2), fmpq(1, 7), fmpq(6, 7)):
            place, half = span.low + (span.high - span.low) * share, (span.high - span.low) / 10**12
            narrow = Span(place - half, place + half, True)
            with suppress(UndecidedError):
                if self._proof(narrow) is not None:
                    self.provable.append(place)
                    return False
        return True

    def _towards_threshold(self, span: Span) -> fmpq | None:
        """A cell can be only a few times as wide as its distance from a threshold."""
        for threshold in self.thresholds:
            near, far = sorted(abs(end - threshold) for end in (span.low, span.high))
            if far > _WIDEST_RATIO * near:
                with ctx.workprec(64):
                    step = arb(near * far).sqrt().mid().fmpq() * (1 if span.low > threshold else -1)
                return simplest_between(
                    *sorted((threshold + step * 9 / 10, threshold + step * 11 / 10))
                )
        return None

    def _proof(self, span: Span) -> tuple[Cell[Span], Proof] | None:
        """Raises UndecidedError if the comparisons may change within the span."""
        problem = self.spans.problem(span, "cell/1")
        probe = self.probes.at(((span.low + span.high) / 2,))
        proof = probe.proposal
        if isinstance(problem, Varying):
            proof = Tangent(problem, (span,), probe).proof((span,))
        if proof is not None:
            problem = self.spans.apart(span) if proof[0] == "descent/1" else problem
            with suppress(CertificateError):
                if (cell := judge_cell(problem, span, proof)).verdict != "undecided":
                    return cell, proof
        return None

    def _single(self, span: Span) -> tuple[Cell[Span], Proof | None]:
        with suppress(UndecidedError, CertificateError, LimitError):
            problem = self.spans.apart(span)
            proof, _ = rehearsed(problem, outcome_proofs(problem, Effort()))
            return judge_cell(problem, span, proof), proof
        return self._unproved(span)


def _halves(span: Span, split: fmpq) -> tuple[Span, Span]:
    return Span(span.low, split, True), Span(split, span.high, span.closed)
