"""Margins at every value of a parameter in a span (Lemma 14 of docs/soundness.md)."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel import witness
from verify.kernel.features import PolynomialFeatures, length, net_forces, spanning_forest
from verify.kernel.findings import Findings, judge, satisfied
from verify.kernel.outcome import Value, is_met
from verify.kernel.problem import Problem, laplacian
from verify.kernel.profile import dot
from verify.kernel.ranges.span import MOST_DERIVATIVES, Span
from verify.kernel.rank import Vector, most_rank
from verify.kernel.regions.linear import read_numbers
from verify.kernel.witness import require
from verify.model import fields, limits
from verify.model.functions import derivative, substitute
from verify.model.losses import SQUARED
from verify.model.symbolic import ZERO, Real, ball, sign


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


def _frame(hessian: arb_mat) -> arb_mat:
    """Roughly the inverse of a Cholesky factor. Any matrix would be sound."""
    size = hessian.nrows()
    frame, rest = [], [[arb(i == j) for j in range(size)] for i in range(size)]
    for _ in range(size):
        first = arb_mat([rest.pop(0)])
        pulled = (hessian * first.transpose()).mid()
        scale = 1 / abs((first * pulled)[0, 0]).sqrt()
        frame.append((first * scale).mid().entries())
        if rest:
            rest = (arb_mat(rest) - arb_mat(rest) * pulled * first * (scale * scale)).mid().tolist()
    return arb_mat(frame).transpose()


def _table(problem: Problem, columns: Sequence[int]) -> list[list[Real]]:
    """The features in these columns. The others must add nothing, at any x."""
    features, place = problem.features, "witness.columns"
    limits.MATRIX_CELLS.enforce(features.size**2)
    if len(set(columns)) < features.width:
        require(problem.ridge == 0, place, "a ridge needs all columns")
        forest = [problem.pairs[j] for j in spanning_forest(problem.pairs, features.size)[0]]
        require(most_rank(features.vectors(forest)) <= len(columns), place, "are too few")
    if isinstance(features, PolynomialFeatures):
        return [[row[i] for i in columns] for row in features.rows]
    return [[fmpq(c == i) for i in columns] for c in range(features.size)]


def check_cell(problem: Problem, span: Span, given: object) -> Findings:
    """The problem's numbers are formulas in x, and its comparisons do not change in the span."""
    keys = fields.record(given, "witness", ["columns", "theta", "multiplier"])
    if not problem.demanded and (problem.ridge != 0 or problem.bound or problem.loss is SQUARED):
        return Findings("vacuous")  # A minimiser always exists.
    columns = read_numbers(keys["columns"], "witness.columns", problem.features.width - 1)
    require(len(columns) == len(set(columns)), "witness.columns", "must be distinct")
    limits.WORK.enforce(ctx.prec * len(columns) ** 3, "witness.columns")  # That of the frame.
    listed = fields.sequence(keys["theta"], "witness.theta", len(columns))
    exact = [fields.rational(t, "witness.theta") for t in listed]
    multiplier = witness.not_negative(keys["multiplier"], "witness.multiplier")
    room = ZERO if problem.bound is None else problem.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    partial = len(columns) < problem.features.width
    require(
        multiplier == 0 or not (partial or problem.bound is None), "witness.multiplier", "must be 0"
    )

    table, theta = _table(problem, columns), arb_mat([[t] for t in exact])
    if not columns:  # Every margin is 0, whatever theta is.
        return judge(problem, None, dict.fromkeys(problem.demanded, ZERO))
    frame, distance = _enclose(problem, span, _Moving.of(table, span), theta, multiplier, room)
    if partial and problem.bound is not None:
        inside = length(theta.entries()) + length(frame.entries()) * distance < arb(problem.bound)
        require(inside, "witness.theta", "is not strictly inside the norm bound")

    def margin(row: Vector) -> arb:
        moving = _Moving.of([row], span)
        return moving.times(theta)[0, 0] + arb(0, length(moving.times(frame).entries()) * distance)

    violations: dict[int, Value] = {}
    undecided = []
    for j in problem.demanded:
        winner, loser = problem.pairs[j]
        row = [a - b for a, b in zip(table[winner], table[loser], strict=True)]
        whole = margin(row)
        tie = j in problem.may_tie
        signed = [whole] if is_met(whole, tie) is not None else map(margin, _divided(row, span))
        met = {is_met(value, tie) for value in signed}
        if False in met:
            violations[j] = whole
        elif True not in met:
            undecided.append(j)
    verdict = "violated" if violations else "undecided" if undecided else satisfied(problem)
    return Findings(verdict, None, violations, undecided)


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
    problem: Problem, span: Span, table: _Moving, theta: arb_mat, multiplier: fmpq, room: Real
) -> tuple[arb_mat, arb]:
    """A matrix T, and a bound on |u|, where theta + T*u is the minimiser at any x."""
    whole, size = span.ball(), problem.features.size
    weights, stiffness = (
        [ball(w, whole) for w in problem.weights],
        ball(problem.ridge, whole) + multiplier,
    )
    middle, slopes = (table.middle * theta).entries(), (table.slopes * theta).entries()
    arguments = [
        middle[b] - middle[a] + (slopes[b] - slopes[a]) * table.sweep for a, b in problem.pairs
    ]

    def hessian(rows: arb_mat, frame: arb_mat, curvatures: Sequence[arb], ridge: arb) -> arb_mat:
        links = laplacian(dict(zip(problem.pairs, curvatures, strict=True)), size)
        return rows.transpose() * (links * rows) + frame.transpose() * frame * ridge

    identity = arb_mat([[i == j for j in range(theta.nrows())] for i in range(theta.nrows())])
    rough = [
        (w.mid() * problem.loss.curvature(x.mid())).mid()
        for w, x in zip(weights, arguments, strict=True)
    ]
    frame = _frame(hessian(table.middle.mid(), identity, rough, stiffness.mid()).mid())
    rows = table.times(frame)
    # Only differences of rows matter, and short rows keep the balls tight.
    rows -= arb_mat([[1]] * size) * (arb_mat([[1] * size]) * rows / size).mid()

    net = net_forces(problem.pairs, problem.forces(weights, arguments), size)
    pull = length((arb_mat([net]) * rows + theta.transpose() * frame * stiffness).entries())
    slack = (ball(room) * multiplier).abs_upper()

    def distance(curvature: arb) -> arb:
        return (
            pull / curvature
            if problem.bound is None
            else 2 * pull / curvature + (slack / curvature).sqrt()
        )

    radius = (2 * distance(arb(1))).upper() + arb(2) ** -limits.PRECISION.most
    reach = [length(row) * radius for row in rows.tolist()]
    least = [
        (
            w.lower().max(0)
            * problem.loss.curvature(x + arb(0, reach[a] + reach[b])).lower().max(0)
        ).lower()
        for w, x, (a, b) in zip(weights, arguments, problem.pairs, strict=True)
    ]
    matrix = hessian(rows, frame, least, stiffness.lower()).tolist()
    discs = [row[i] - sum(map(abs, row[:i] + row[i + 1 :])) for i, row in enumerate(matrix)]
    require(
        all(disc > 0 for disc in discs), "witness.theta", "the loss is not proved to curve enough"
    )
    found = distance(min(disc.lower() for disc in discs))
    require(found < radius, "witness.theta", "is not proved to stay near the minimiser")
    return frame, found.upper()
