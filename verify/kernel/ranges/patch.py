"""Margins in all of a box, from a point that follows the minimiser (Lemma 32 of soundness.md)."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import sub
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from verify.kernel.outcome import Judgement, judge
from verify.kernel.ranges.bowl import Bowl, TightBowl
from verify.kernel.ranges.box import Box
from verify.kernel.ranges.cell import always_has_minimiser, judge_rows, kept_columns
from verify.kernel.ranges.family import Varying
from verify.kernel.ranges.span import MOST_DERIVATIVES
from verify.kernel.vectors import Vector, dot, length
from verify.kernel.witness import read, require, sized
from verify.model import limits
from verify.model.symbolic import ONE, ZERO, Real, ball, sign


class PatchWitness(NamedTuple):
    """Each number is its value in the middle of the box, and then its slope in each parameter.

    With a norm bound, a last slope is for t in [-1, 1], along which the multiplier rises.
    """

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

    def at_end(self, t: int) -> "Jet":
        """With the last variable held at 1 or -1."""
        middle, *slopes, last = self.parts
        return Jet([middle + last * t, *slopes, last * 0])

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
        self._halves += [] if problem.bound is None else [arb(1)]
        self._anywhere = problem.variables.balls(box)
        middles = (arb((span.low + span.high) / 2) for span in box)
        self._middle = dict(zip(problem.variables.atoms, middles, strict=True))

    def ball(self, value: Real) -> arb:
        return ball(value, None, self._anywhere)

    def _padded(self, partials: Sequence[Real]) -> list[Real]:
        return [*partials, ZERO][: len(self._halves)]  # Nothing depends on t.

    def jet(self, rows: Sequence[Vector]) -> Jet:
        partials = [[self._padded(self.problem.partials(x)) for x in row] for row in rows]
        slopes = (
            arb_mat([[self.ball(each[i]) for each in row] for row in partials]) * half
            for i, half in enumerate(self._halves)
        )
        return Jet([arb_mat([[ball(x, None, self._middle) for x in row] for row in rows]), *slopes])

    def vectors(self, table: Sequence[Vector]) -> Jet:
        """Each comparison's vector, from the candidates' features."""
        pairs, width = self.problem.objective.pairs, len(table[0])
        limits.MATRIX_CELLS.enforce(len(pairs) * width, "witness.columns")

        def differences(part: arb_mat) -> arb_mat:
            rows = part.tolist()
            entries = [x for winner, loser in pairs for x in map(sub, rows[loser], rows[winner])]
            return arb_mat(len(pairs), width, entries)

        return self.jet(table).mapped(differences)

    def affine(self, numbers: Sequence[Sequence[fmpq | arb]]) -> Jet:
        """A column of the witness's numbers."""
        scales = enumerate([arb(1), *self._halves])
        return Jet([arb_mat([[number[i]] for number in numbers]) * scale for i, scale in scales])

    def room(self, theta: Jet, frame: arb_mat, distance: arb, bound: Real) -> arb:
        """The square of the bound less that of |theta + T*u|, for all |u| up to the distance."""
        row = theta.mapped(lambda part: -part.transpose())
        across = length((row.whole * frame).entries()) * distance
        step = length(frame.entries()) * distance
        at_theta = (self.jet([[bound * bound]]) + row @ theta).whole[0, 0]
        return at_theta + arb(0, 2 * across + step * step)

    def enclose(self, vectors: Jet, theta: Jet, multiplier: Jet) -> tuple[arb_mat, arb]:
        """A matrix T, and a bound on |u|, where theta + T*u minimises G without the norm bound."""
        bowl, frame, rows, gradient = self.gradient(vectors, theta, multiplier)
        return frame, bowl.distance(rows.whole, frame, length(gradient.whole.entries()), None)

    def gradient(self, vectors: Jet, theta: Jet, multiplier: Jet) -> tuple[Bowl, arb_mat, Jet, Jet]:
        """The function G near theta, a frame T, the vectors times T, and G's gradient in u."""
        problem = self.problem
        weights = self.jet([problem.objective.weights])
        stiffness = self.jet([[problem.ridge]]) + multiplier
        arguments = vectors @ theta
        balls = weights.whole.entries(), arguments.whole.entries(), stiffness.whole[0, 0]
        bowl = TightBowl(problem.objective.pairs, problem.loss_at(self._anywhere), *balls)
        frame = bowl.frame(vectors.parts[0])
        rows = vectors.mapped(lambda part: part * frame)
        forces = Jet([arb_mat([part]) for part in self._forces(bowl, weights, arguments)])
        restoring = stiffness @ theta.mapped(lambda part: part.transpose() * frame)
        return bowl, frame, rows, forces @ rows + restoring

    def _forces(self, bowl: Bowl, weights: Jet, arguments: Jet) -> Iterator[list[arb]]:
        """The parts of the jet of weight * loss'(argument), for each comparison."""
        slope = self.problem.loss_at(self._middle).slope
        in_middle = zip(weights.parts[0].entries(), arguments.parts[0].entries(), strict=True)
        yield [w * slope(x) for w, x in in_middle]
        slopes = list(map(bowl.loss.slope, bowl.arguments))
        curvatures = list(map(bowl.loss.curvature, bowl.arguments))
        drifts = self._padded(self.problem.drifts)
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
    size = 1 + len(box) + (problem.bound is not None)
    for number in sized(numbers, len(columns), "witness.theta"):
        sized(number, size, "witness.theta")
    value, *slopes = sized(factor, size, "witness.multiplier")
    free = problem.bound is None or len(columns) < objective.features.width
    require(not (free and any(factor)), "witness.multiplier", "must be 0")
    halves = [*((span.high - span.low) / 2 for span in box), ONE]
    least = value - dot(map(abs, slopes), halves[: len(slopes)])
    require(sign(least) >= 0, "witness.multiplier", "must not be negative")
    if not columns:  # Every margin is 0, whatever theta is.
        return judge(demands, [ZERO] * len(demands.pairs))

    theta = patch.affine(numbers)
    frame, distance = patch.enclose(patch.vectors(table), theta, patch.affine([factor]))
    if problem.bound is not None:
        inside = patch.room(theta.at_end(1), frame, distance, problem.bound) > 0
        require(inside, "witness.theta", "is not proved to end inside the norm bound")
        from_zero = value == slopes[-1] and not any(slopes[:-1])
        outside = from_zero or patch.room(theta.at_end(-1), frame, distance, problem.bound) < 0
        require(outside, "witness.theta", "is not proved to begin outside the norm bound")

    def margin(row: Jet) -> arb:
        reach = length(row.mapped(lambda part: part * frame).whole.entries())
        return (row @ theta).whole[0, 0] + arb(0, reach * distance)

    def anywhere(row: Vector) -> Jet:
        """Taylor's theorem takes the row at other values of the parameters than theta."""
        fixed = patch.jet([row]).whole
        return Jet([fixed, *(arb_mat(1, len(row)) for _ in theta.parts[1:])])

    return judge_rows(
        demands,
        table,
        lambda row: margin(patch.jet([row])),
        lambda row: [margin(anywhere(derived)) for derived in patch.divided(row)],
    )
