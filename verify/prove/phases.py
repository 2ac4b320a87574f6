"""Cutting two ranges into cells that the kernel accepts, the largest open box first."""

import heapq
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from math import prod

from flint import fmpq

from verify.kernel.ranges.box import Box, halves, with_span
from verify.kernel.ranges.cover import Cell, judge_box
from verify.kernel.ranges.family import Family, Varying, ranges_of
from verify.kernel.ranges.phases import Step, Tree, steady, whole_box
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, UndecidedError, within
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import ONE, ZERO
from verify.prove.patches import Tangent, shrunk
from verify.prove.probes import Point, Probe, Probes, simplest_between
from verify.prove.proposal import written
from verify.prove.ranges import require_smooth

_log = logging.getLogger(__name__)
_LEFT_OPEN = fmpq(1, 25)  # The share of the box that may stay undecided where verdicts meet.
_MOST_ATTEMPTS = 4_000
_ATTEMPTS_TO_FINISH = 200  # With one verdict so far, these more may prove it for all of the box.
_THIN = fmpq(1, 2**14)
_GIVEN_UP = fmpq(1, 200)  # No larger share is left for what happens at a few points in it.


def phases_proof(instance: Instance, question: Question, info: dict[str, object]) -> Proof:
    steps = _Cutter(Family(instance, question, ranges_of(question))).run().steps()
    info["cells"] = sum(step.cut is None for step in steps)
    return "phases/1", written(Tree(steps))


@dataclass
class _Node:
    """A box. ``problem`` and ``probe`` are at first those of the box that it was cut from."""

    box: Box
    problem: Varying | None = None
    probe: Probe = field(default_factory=Probe)
    step: Step = field(default_factory=Step)
    halves: list["_Node"] = field(default_factory=list)

    def steps(self) -> list[Step]:
        """A cut that gained nothing is left out."""
        below = [step for half in self.halves for step in half.steps()]
        return [Step()] if below == [Step(), Step()] else [self.step, *below]


def _middle(box: Box) -> Point:
    return tuple((span.low + span.high) / 2 for span in box)


class _Cutter:
    def __init__(self, family: Family) -> None:
        self.family, self.whole = family, whole_box(family)
        self.probes = Probes(family.instance, family.question)
        self.verdicts: set[str] = set()

    def run(self) -> _Node:
        with within(self._place(self.whole)):
            require_smooth(self.family, self.probes.problem(*_middle(self.whole)).objective)
        root, serial, last = _Node(self.whole), count(1), _MOST_ATTEMPTS
        waiting, unsettled, given_up = [(-ONE, 0, root)], ONE, ZERO
        for attempt in count():
            if unsettled <= max(_LEFT_OPEN - given_up, _LEFT_OPEN / 4):
                last = min(last, attempt + _ATTEMPTS_TO_FINISH * (len(self.verdicts) == 1))
            if not waiting or attempt >= last:
                break
            _log.info("%.1f%% of the box is settled", 100 * float(1 - unsettled))
            node = heapq.heappop(waiting)[2]
            with within(self._place(node.box)):
                self._settle(node)
            if not node.halves:
                unsettled -= (share := self._share(node.box))
                given_up += share if node.step.kind is None else 0
            for half in node.halves:
                heapq.heappush(waiting, (-self._share(half.box), next(serial), half))
        return root

    def _place(self, box: Box) -> str:
        named = zip(self.family.names, _middle(box), strict=True)
        return "for " + " and ".join(f"{name} near {float(x):.6g}" for name, x in named)

    def _sides(self, box: Box) -> list[fmpq]:
        """As shares of the ranges."""
        return [(s.high - s.low) / (w.high - w.low) for s, w in zip(box, self.whole, strict=True)]

    def _share(self, box: Box) -> fmpq:
        return prod(self._sides(box), start=ONE)

    def _settle(self, node: _Node) -> None:
        """Prove the box's verdict, cut it in two, or give it up."""
        box, sides = node.box, self._sides(node.box)
        node.problem = steady(self.family, box, node.problem)
        node.probe = self.probes.at(_middle(box), node.probe)
        tangent = Tangent(node.problem, box, node.probe) if node.problem else None
        if tangent and (proved := self._proof(tangent, box)):
            self.verdicts.add(proved[0].verdict)
            node.step = Step(None, *proved[1])
            return
        # Where only one of the two thin slices can be proved, its thin side is the one to cut.
        slices = [with_span(box, k, shrunk(span, _THIN)) for k, span in enumerate(box)]
        if tangent:
            helpful = [k for k, thin in enumerate(slices) if self._proof(tangent, thin)]
        else:
            helpful = [k for k, thin in enumerate(slices) if steady(self.family, thin, None)]
        if not helpful and self._share(box) <= _GIVEN_UP and self._is_hopeless(node, tangent):
            return
        axis = max(helpful or range(len(box)), key=lambda k: sides[k])
        inner = shrunk(box[axis], fmpq(1, 3))
        node.step = Step((axis, at := simplest_between(inner.low, inner.high)))
        node.halves = [_Node(half, node.problem, node.probe) for half in halves(box, axis, at)]

    def _is_hopeless(self, node: _Node, tangent: Tangent | None) -> bool:
        """Whether even a tiny cell fails in several places, so that no cut would help."""
        speck = tuple(shrunk(span, _THIN) for span in node.box)
        if tangent and self._proof(tangent, speck):
            return False
        for shifts in ((fmpq(-2, 7), fmpq(1, 5)), (fmpq(3, 11), fmpq(-1, 3))):
            moves = [k * (span.high - span.low) for k, span in zip(shifts, node.box, strict=True)]
            box = tuple(
                replace(span, low=span.low + move, high=span.high + move)
                for span, move in zip(speck, moves, strict=True)
            )
            if problem := steady(self.family, box, node.problem):
                probe = self.probes.at(_middle(box), node.probe)
                if self._proof(Tangent(problem, box, probe), box):
                    return False
        return True

    def _proof(self, tangent: Tangent, box: Box) -> tuple[Cell[Box], Proof] | None:
        if (proof := tangent.proof(box)) is not None:
            with suppress(CertificateError, UndecidedError):
                problem = tangent.problem if proof[0] == "patch/1" else self.family.over(box)
                if (cell := judge_box(problem, box, proof)).verdict != "undecided":
                    return cell, proof
        return None
