"""Margins in all of a box, from a point that follows the minimiser (Lemma 32 of soundness.md)."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from verify.kernel.features import net_forces
from verify.kernel.outcome import Judgement, judge
from verify.kernel.ranges.bowl import Bowl, centred
from verify.kernel.ranges.box import Box
from verify.kernel.ranges.cell import always_has_minimiser, judge_rows, kept_columns
from verify.kernel.ranges.family import Varying
from verify.kernel.ranges.span import MOST_DERIVATIVES
from verify.kernel.vectors import Vector, length
from verify.kernel.witness import read, require, sized
from verify.model.symbolic import ZERO, Real, ball


class PatchWitness(NamedTuple):
    """Each number is its value in the middle of the box, and then its slope in each parameter."""

    columns: Sequence[int]
    theta: Sequence[Sequence[fmpq]]
    multiplier: Sequence[fmpq]


class Jet:
    """A matrix that depends on the parameters: its value in the middle, and its slopes anywhere.

    A slope is taken per half of the box's side.
    """

    def __init__(self, parts: Sequence[arb_mat]) -> None:
        self.parts = parts

    @cached_property
    def whole(self) -> arb_mat:
        """All its values, by the mean value theorem."""
        return sum((slope * arb(0, 1) for slope in self.parts[1:]), start=self.parts[0])

    def mapped(self, linear: Callable[[arb_mat], arb_mat]) -> "Jet":
        return Jet(list(map(linear, self.parts)))

    def __add__(self, other: "Jet") -> "Jet":
        return Jet([a + b for a, b in zip(self.parts, other.parts, strict=True)])

    def __matmul__(self, other: "Jet") -> "Jet":
        both = zip(self.parts[1:], other.parts[1:], strict=True)
        slopes = [mine * other.whole + self.whole * theirs for mine, theirs in both]
        return Jet([self.parts[0] * other.parts[0], *slopes])


class Patch:
    """A problem's numbers as jets, in a box that lies within the problem's own."""

    def __init__(self, problem: Varying, box: Box) -> None:
        self.problem, self.box = problem, box
        self._halves = [arb((span.high - span.low) / 2) for span in box]
        self._anywhere = problem.variables.balls(box)
        middles = (arb((span.low + span.high) / 2) for span in box)
        self._middle = dict(zip(problem.variables.atoms, middles, strict=True))

    def ball(self, value: Real) -> arb:
        return ball(value, None, self._anywhere)

    def jet(self, rows: Sequence[Vector]) -> Jet:
        partials = [[self.problem.partials(x) for x in row] for row in rows]
        slopes = (
            arb_mat([[self.ball(each[i]) for each in row] for row in partials]) * half
            for i, half in enumerate(self._halves)
        )
        return Jet([arb_mat([[ball(x, None, self._middle) for x in row] for row in rows]), *slopes])

    def affine(self, numbers: Sequence[Sequence[fmpq | arb]]) -> Jet:
        """A column of the witness's numbers."""
        scales = enumerate([arb(1), *self._halves])
        return Jet([arb_mat([[number[i]] for number in numbers]) * scale for i, scale in scales])

    def room(self, theta: Jet, bound: Real) -> arb:
        """The square of the bound, less that of theta's length."""
        square = theta.mapped(lambda part: -part.transpose()) @ theta
        return (self.jet([[bound * bound]]) + square).whole[0, 0]

    def gradient(self, table: Jet, theta: Jet, multiplier: Jet) -> tuple[Bowl, arb_mat, Jet, Jet]:
        """The function G near theta, a frame T, the features times T, and G's gradient in u."""
        problem, pairs = self.problem, self.problem.objective.pairs
        weights = self.jet([problem.objective.weights])
        stiffness = self.jet([[problem.ridge]]) + multiplier

        def differences(rewards: arb_mat) -> arb_mat:
            values = rewards.entries()
            return arb_mat([[values[loser] - values[winner] for winner, loser in pairs]])

        arguments = (table @ theta).mapped(differences)
        balls = weights.whole.entries(), arguments.whole.entries(), stiffness.whole[0, 0]
        bowl = Bowl(pairs, problem.loss_at(self._anywhere), *balls)
        frame = bowl.frame(table.parts[0])
        rows = table.mapped(lambda part: centred(part * frame))
        forces = self._forces(bowl, weights, arguments)
        net = Jet([arb_mat([net_forces(pairs, part, problem.features.size)]) for part in forces])
        restoring = stiffness @ theta.mapped(lambda part: part.transpose() * frame)
        return bowl, frame, rows, net @ rows + restoring

    def _forces(self, bowl: Bowl, weights: Jet, arguments: Jet) -> Iterator[list[arb]]:
        """The parts of the jet of weight * loss'(argument), for each comparison."""
        slope = self.problem.loss_at(self._middle).slope
        in_middle = zip(weights.parts[0].entries(), arguments.parts[0].entries(), strict=True)
        yield [w * slope(x) for w, x in in_middle]
        slopes = list(map(bowl.loss.slope, bowl.arguments))
        curvatures = list(map(bowl.loss.curvature, bowl.arguments))
        formula = self.problem.formula
        drifts = self.problem.partials(ZERO if formula is None else formula.first)
        for i, (drift, half) in enumerate(zip(drifts, self._halves, strict=True), start=1):
            dw, dx = weights.parts[i].entries(), arguments.parts[i].entries()
            yield [
                dw[j] * slopes[j]
                + w * (curvatures[j] * dx[j] + ball(drift, x, dict(self._anywhere)) * half)
                for j, (w, x) in enumerate(zip(bowl.weights, bowl.arguments, strict=True))
            ]

    def divided(self, row: Vector) -> list[Vector]:
        """For open ends at which the row vanishes, the first derivatives that do not."""
        found = [row]
        for axis, span in zip(self.problem.variables.axes, self.box, strict=True):
            for end, side in [(span.low, 1)] + [(span.high, -1)] * (not span.closed):
                current = found[-1]
                for _ in range(MOST_DERIVATIVES):
                    if not all(self.ball(x).is_finite() and axis.at(x, end) == 0 for x in current):
                        break
                    current = [side * axis.derivative(x) for x in current]
                found += [] if current is found[-1] else [current]
        return found[1:]


def check_patch(problem: Varying, box: Box, given: object) -> Judgement:
    """The box must lie within the problem's own."""
    columns, numbers, factor = read(PatchWitness, given)
    objective, demands, patch = problem.objective, problem.demands, Patch(problem, box)
    if not demands.pairs and always_has_minimiser(objective):
        return Judgement("vacuous")
    table = kept_columns(objective, columns)
    for number in sized(numbers, len(columns), "witness.theta"):
        sized(number, 1 + len(box), "witness.theta")
    multiplier = patch.affine([sized(factor, 1 + len(box), "witness.multiplier")])
    partial = len(columns) < objective.features.width
    free = partial or problem.bound is None
    require(not (free and any(factor)), "witness.multiplier", "must be 0")
    require(multiplier.whole[0, 0] >= 0, "witness.multiplier", "must not be negative")
    if not columns:  # Every margin is 0, whatever theta is.
        return judge(demands, [ZERO] * len(demands.pairs))

    theta, slack = patch.affine(numbers), None
    if problem.bound is not None:
        room = patch.room(theta, problem.bound)
        require(room >= 0, "witness.theta", "is outside the norm bound")
        slack = (room * multiplier.whole[0, 0]).abs_upper()
    bowl, frame, rows, gradient = patch.gradient(patch.jet(table), theta, multiplier)
    distance = bowl.distance(rows.whole, frame, length(gradient.whole.entries()), slack)
    if partial and problem.bound is not None:
        longest = length(theta.whole.entries()) + length(frame.entries()) * distance
        inside = longest < patch.ball(problem.bound)
        require(inside, "witness.theta", "is not strictly inside the norm bound")

    def margin(row: Jet) -> arb:
        reach = length(row.mapped(lambda part: part * frame).whole.entries())
        return (row @ theta).whole[0, 0] + arb(0, reach * distance)

    def anywhere(row: Vector) -> Jet:
        """Taylor's theorem takes the row at other values of the parameters than theta."""
        fixed = patch.jet([row]).whole
        return Jet([fixed, *(arb_mat(1, len(row)) for _ in box)])

    return judge_rows(
        demands,
        table,
        lambda row: margin(patch.jet([row])),
        lambda row: [margin(anywhere(derived)) for derived in patch.divided(row)],
    )
