"""From cuts that divide two ranges into cells to a phase diagram."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from verify.kernel.claim import Findings
from verify.kernel.ranges.box import Box, halves
from verify.kernel.ranges.cover import Cell, in_all_cells, judge_box
from verify.kernel.ranges.family import Family, Varying, ranges_of, require_ranges
from verify.kernel.ranges.span import Span
from verify.kernel.witness import Unread, read, refusing, require, require_positions
from verify.model import fields
from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.rationals import to_fraction


class Step(NamedTuple):
    """A box is cut along an axis at a value, or else it is a cell: undecided, if it has no kind."""

    cut: tuple[int, fmpq] | None = None
    kind: str | None = None
    witness: Unread = fields.FrozenDict()


class Tree(NamedTuple):
    steps: Sequence[Step]


class Diagram(Findings):
    cells: Sequence[Mapping[str, object]]


def whole_box(family: Family) -> Box:
    return tuple(Span(asked.low, asked.high, True) for asked in family.ranges)


def steady(family: Family, box: Box, inherited: Varying | None) -> Varying | None:
    """The problem in the box, if its signs are proved. Those of a larger box hold in it too."""
    with suppress(UndecidedError):
        return inherited or family.over(box)
    return None


@refusing()
def derive_phases(instance: Instance, question: Question, given: object) -> Diagram:
    require_ranges(instance, ranges_of(question), "question.for_all")
    family, place = Family(instance, question, ranges_of(question)), "witness.steps"
    waiting: list[tuple[Box, Varying | None]] = [(whole_box(family), None)]
    cells: list[Cell[Box]] = []
    for cut, kind, witness in read(Tree, given).steps:
        require(bool(waiting), place, "go on after the box is covered")
        box, inherited = waiting.pop()
        problem = steady(family, box, inherited)
        if cut is not None:
            axis, at = cut
            require(kind is None and not witness, place, "a cut takes no proof")
            require_positions([axis], len(box), place)
            require(box[axis].low < at < box[axis].high, place, "a cut must lie inside its box")
            waiting += [(half, problem) for half in reversed(halves(box, axis, at))]
        elif kind is None:
            cells.append(Cell(box, demanded_count=len(problem.demands.pairs) if problem else None))
        else:
            # A descent asks for more signs, which only have to hold in the cell itself.
            own = problem if problem and kind == "patch/1" else family.over(box)
            cells.append(judge_box(own, box, (kind, witness)))
    require(not waiting, place, "do not cover the box")
    return Diagram(**in_all_cells(cells), cells=[_stated(family, cell) for cell in cells])


def _stated(family: Family, cell: Cell[Box]) -> Mapping[str, object]:
    ranges = {
        name: {"lower": to_fraction(span.low), "upper": to_fraction(span.high)}
        for name, span in zip(family.names, cell.span, strict=True)
    }
    return {"verdict": cell.verdict, "ranges": ranges}
