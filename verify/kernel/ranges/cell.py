"""Margins at every value of a parameter in a span (Lemma 14 of docs/soundness.md)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.demands import Demands
from verify.kernel.features import PolynomialFeatures, net_forces
from verify.kernel.objective import Objective
from verify.kernel.outcome import Judgement, judge, judgement
from verify.kernel.profile import Pair
from verify.kernel.ranges.bowl import Bowl
from verify.kernel.ranges.span import MOST_DERIVATIVES, Span
from verify.kernel.rank import most_rank
from verify.kernel.spans import spanning_forest
from verify.kernel.values import NO, UNKNOWN, YES, Value, is_met
from verify.kernel.vectors import Vector, dot, length
from verify.kernel.witness import read, require, require_not_negative, require_positions, sized
from verify.model import limits
from verify.model.functions import derivative, substitute
from verify.model.losses import SQUARED
from verify.model.symbolic import ZERO, Real, ball, sign


class CellWitness(NamedTuple):
    columns: Sequence[int]
    theta: Sequence[fmpq]
    multiplier: fmpq


@dataclass(frozen=True)
class _Moving:
    """Rows that depend on x: their values in the middle, and their slopes anywhere in the span."""

    middle: arb_mat
    slopes: arb_mat
    sweep: arb

    @classmethod
    def of(cls, rows: Sequence[Vector], span: Span) -> "_Moving":
        middle, whole = arb((span.low + span.high) / 2), span.ball()
        return cls(
            arb_mat([[ball(x, middle) for x in row] for row in rows]),
            arb_mat([[ball(derivative(x), whole) for x in row] for row in rows]),
            arb(0, (span.high - span.low) / 2),
        )

    def times(self, matrix: arb_mat) -> arb_mat:
        """The mean value theorem comes after the product, so that cancellation is kept."""
        return self.middle * matrix + self.slopes * matrix * self.sweep


def always_has_minimiser(objective: Objective) -> bool:
    return objective.ridge != 0 or objective.bound is not None or objective.loss is SQUARED


def kept_columns(objective: Objective, columns: Sequence[int]) -> list[list[Real]]:
    """The features in these columns. The others must add nothing, at any x."""
    features, place = objective.features, "witness.columns"
    require_positions(columns, features.width, place)
    require(len(columns) == len(set(columns)), place, "must be distinct")
    limits.WORK.enforce(ctx.prec * len(columns) ** 3, place)  # That of the frame.
    limits.MATRIX_CELLS.enforce(features.size**2)
    if len(columns) < features.width:
        require(objective.ridge == 0, place, "a ridge needs all columns")
        forest = [objective.pairs[j] for j in spanning_forest(objective.pairs, features.size)[0]]
        require(most_rank(features.vectors(forest)) <= len(columns), place, "are too few")
    if isinstance(features, PolynomialFeatures):
        return [[row[i] for i in columns] for row in features.rows]
    return [[fmpq(c == i) for i in columns] for c in range(features.size)]


def check_cell(objective: Objective, demands: Demands, span: Span, given: object) -> Judgement:
    """The numbers are formulas in x. The comparisons are fixed, and hold all demanded pairs."""
    columns, exact, multiplier = read(CellWitness, given)
    if not demands.pairs and always_has_minimiser(objective):
        return Judgement("vacuous")
    table = kept_columns(objective, columns)
    sized(exact, len(columns), "witness.theta")
    require_not_negative([multiplier], "witness.multiplier")
    room = ZERO if objective.bound is None else objective.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    partial = len(columns) < objective.features.width
    require(
        multiplier == 0 or not (partial or objective.bound is None),
        "witness.multiplier",
        "must be 0",
    )

    theta = arb_mat([[t] for t in exact])
    if not columns:  # Every margin is 0, whatever theta is.
        return judge(demands, [ZERO] * len(demands.pairs))
    frame, distance = _enclose(objective, span, _Moving.of(table, span), theta, multiplier, room)
    if partial and objective.bound is not None:
        inside = length(theta.entries()) + length(frame.entries()) * distance < arb(objective.bound)
        require(inside, "witness.theta", "is not strictly inside the norm bound")

    def margin(row: Vector) -> arb:
        moving = _Moving.of([row], span)
        return moving.times(theta)[0, 0] + arb(0, length(moving.times(frame).entries()) * distance)

    return judge_rows(demands, table, margin, lambda row: map(margin, _divided(row, span)))


def judge_rows(
    demands: Demands,
    table: Sequence[Vector],
    margin: Callable[[Vector], arb],
    signs: Callable[[Vector], Iterable[arb]],
) -> Judgement:
    """``margin`` encloses a row's margin, and ``signs`` other numbers that have its sign."""
    violations: dict[Pair, Value] = {}
    undecided = []
    for pair in demands.pairs:
        row = [a - b for a, b in zip(table[pair[0]], table[pair[1]], strict=True)]
        whole, tie = margin(row), demands.may_tie(pair)
        signed = signs(row) if is_met(whole, tie) is UNKNOWN else [whole]
        met = {is_met(value, tie) for value in signed}
        if NO in met:
            violations[pair] = whole
        elif YES not in met:
            undecided.append(pair)
    return judgement(demands, violations, undecided)


def _divided(row: Vector, span: Span) -> list[Vector]:
    """For each open end at which the row vanishes, the first derivative that does not."""
    found, whole = [], span.ball()
    for end, side in [(span.low, 1)] + [(span.high, -1)] * (not span.closed):
        current = row
        for _ in range(MOST_DERIVATIVES):
            if not all(ball(x, whole).is_finite() and substitute(x, end) == 0 for x in current):
                break
            current = [side * derivative(x) for x in current]
        found += [] if current is row else [current]
    return found


def _enclose(
    objective: Objective, span: Span, table: _Moving, theta: arb_mat, multiplier: fmpq, room: Real
) -> tuple[arb_mat, arb]:
    """A matrix T, and a bound on |u|, where theta + T*u is the minimiser at any x."""
    whole, size = span.ball(), objective.features.size
    weights, stiffness = (
        [ball(w, whole) for w in objective.weights],
        ball(objective.ridge, whole) + multiplier,
    )
    middle, slopes = (table.middle * theta).entries(), (table.slopes * theta).entries()
    arguments = [
        middle[b] - middle[a] + (slopes[b] - slopes[a]) * table.sweep for a, b in objective.pairs
    ]
    bowl = Bowl(objective.pairs, objective.loss, weights, arguments, stiffness)
    frame = bowl.frame(table.middle)
    rows = table.times(frame)
    # Only differences of rows matter, and short rows keep the balls tight.
    rows -= arb_mat([[1]] * size) * (arb_mat([[1] * size]) * rows / size).mid()

    net = net_forces(objective.pairs, objective.forces(weights, arguments), size)
    pull = length((arb_mat([net]) * rows + theta.transpose() * frame * stiffness).entries())
    slack = None if objective.bound is None else (ball(room) * multiplier).abs_upper()
    return frame, bowl.distance(rows, frame, pull, slack)
