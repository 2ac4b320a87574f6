"""An exact active-set method for piecewise-linear programs with a quadratic term.

The program is to minimise over theta

    sum_j max{y * (a_j . theta + b_j) : lower_j <= y <= upper_j} + stiffness/2 * |theta - centre|^2

A row with bounds [0, w] is a hinge, one with [0, None] an inequality, and one with
[None, None] an equation. The method works on the duals y, from any starting values.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz

from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, Real, inverse, sign
from verify.solvers.independence import independent_rows

_log = logging.getLogger(__name__)


class Row(NamedTuple):
    """Its a_j is ``vector``, or ``vector`` minus ``less``."""

    vector: Sequence[fmpq]
    offset: fmpq
    lower: fmpq | None
    upper: fmpq | None
    less: Sequence[fmpq] | None = None


class Program:
    """Many rows may be differences of few points. The same object is the same point."""

    def __init__(self, rows: Sequence[Row], width: int) -> None:
        self.rows, self.width, origin = rows, width, [ZERO] * width
        ends = [(row.vector, row.less or origin) for row in rows]
        distinct = {id(point): point for pair in ends for point in pair}
        position = {key: i for i, key in enumerate(distinct)}
        self.points = list(distinct.values())
        self.ends = [(position[id(a)], position[id(b)]) for a, b in ends]
        self.table = fmpq_mat(len(distinct), width, [x for point in self.points for x in point])

    def difference(self, a: int, b: int) -> list[fmpq]:
        return [x - y for x, y in zip(self.points[a], self.points[b], strict=True)]

    def vector(self, j: int) -> list[fmpq]:
        return self.difference(*self.ends[j])

    def matrix(self, positions: Sequence[int]) -> fmpq_mat:
        return fmpq_mat(len(positions), self.width, [x for j in positions for x in self.vector(j)])

    def independent(self, positions: Sequence[int]) -> list[int]:
        """Those of these rows that do not depend on earlier ones."""
        kept = independent_rows(list(map(self.vector, positions)), self.width)
        return [positions[i] for i in kept]

    def force(self, duals: Sequence[fmpq]) -> fmpq_mat:
        """The sum of y_j * a_j, as a column."""
        net = [ZERO] * len(self.points)
        for (a, b), y in zip(self.ends, duals, strict=True):
            if y:
                net[a] += y
                net[b] -= y
        return (fmpq_mat(1, len(net), net) * self.table).transpose()

    def speeds(self, direction: fmpq_mat) -> tuple[list[fmpz], fmpz]:
        """Each a_j . direction over a common denominator, since cancelling takes most time."""
        numerators, denominator = (self.table * direction).numer_denom()
        values = numerators.entries()
        return [values[a] - values[b] for a, b in self.ends], denominator

    def slacks(self, theta: fmpq_mat) -> tuple[list[fmpq], fmpz]:
        """Each a_j . theta + b_j, times the positive number that is given with them."""
        speeds, unit = self.speeds(theta)
        return [x + row.offset * unit for x, row in zip(speeds, self.rows, strict=True)], unit


@dataclass
class State:
    """Duals within their bounds, and independent rows that are held tight."""

    duals: list[fmpq]
    basis: list[int]
    centre: list[fmpq]


@dataclass(frozen=True)
class Solution:
    theta: list[Real]
    duals: list[Real]
    sides: list[int]  # The sign of each a_j . theta + b_j.
    stiffness: Real


def column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)


class Piece:
    """With one basis, theta = anchor + drift/stiffness and its duals are base + stiffness*rate."""

    def __init__(self, program: Program, state: State) -> None:
        self.program, self.basis, self.duals = program, list(state.basis), list(state.duals)
        for j in self.basis:
            self.duals[j] = ZERO
        force, self.tight = program.force(self.duals), program.matrix(self.basis)
        centre, offsets = column(state.centre), column([program.rows[j].offset for j in self.basis])
        self._is_vertex = len(self.basis) == program.width
        self.base = self.shares(-force)
        self.drift = -(force + self.tight.transpose() * self.base)
        if self._is_vertex:
            self.anchor = self.tight.solve(-offsets)
        else:
            self.rate = self._gram.solve(self.tight * centre + offsets)
            self.anchor = centre - self.tight.transpose() * self.rate
        self._centre = centre

    @cached_property
    def _gram(self) -> fmpq_mat:
        return self.tight * self.tight.transpose()

    @cached_property
    def rate(self) -> fmpq_mat:
        """A linear program has no use for it at a vertex, where it is costly."""
        return self.shares(self._centre - self.anchor)

    def shares(self, vector: fmpq_mat) -> fmpq_mat:
        """The combination of the tight rows that is nearest to the vector."""
        if self._is_vertex:
            return self.tight.transpose().solve(vector)
        return self._gram.solve(self.tight * vector)

    def _sides(self, softness: Real) -> list[int]:
        if isinstance(softness, fmpq):
            return list(map(sign, self.program.slacks(self.anchor + self.drift * softness)[0]))
        slacks, unit = self.program.slacks(self.anchor)
        speeds, denominator = self.program.speeds(self.drift)
        factor = softness * fmpq(unit, denominator)
        return [sign(s + factor * fmpq(x)) for s, x in zip(slacks, speeds, strict=True)]

    def solution(self, stiffness: Real) -> Solution | None:
        """The optimum at this stiffness, if it has this basis."""
        if stiffness == 0 and any(self.drift.entries()):
            return None
        softness, rows = ZERO if stiffness == 0 else inverse(stiffness), self.program.rows
        duals: list[Real] = list(self.duals)
        held = self.base.entries() if stiffness == 0 else _along(self.base, self.rate, stiffness)
        for j, y in zip(self.basis, held, strict=True):
            lower, upper = rows[j].lower, rows[j].upper
            if (lower is not None and sign(y - lower) < 0) or (
                upper is not None and sign(y - upper) > 0
            ):
                return None
            duals[j] = y
        sides = self._sides(softness)
        if any(wants_to_move(*entry) for entry in zip(rows, duals, sides, strict=True)):
            return None
        return Solution(_along(self.anchor, self.drift, softness), duals, sides, stiffness)


def _along(fixed: fmpq_mat, moving: fmpq_mat, factor: Real) -> list[Real]:
    return [a + factor * b for a, b in zip(fixed.entries(), moving.entries(), strict=True)]


def wants_to_move(row: Row, dual: Real, side: int) -> bool:
    limit = row.upper if side > 0 else row.lower
    return side != 0 and (limit is None or dual != limit)


def _advance(
    program: Program, state: State, moves: dict[int, fmpq], most: fmpq | None
) -> tuple[fmpq, int | None]:
    """Move the duals by up to ``most`` times ``moves``. Give the step, and who stopped it."""
    blocker = None
    for j, move in sorted(moves.items()):
        limit = program.rows[j].upper if move > 0 else program.rows[j].lower
        if move != 0 and limit is not None:
            room = (limit - state.duals[j]) / move
            if most is None or room < most:
                most, blocker = room, j
    if most is None:
        raise UndecidedError("a linear program turned out to be infeasible")
    for j, move in moves.items():
        state.duals[j] += most * move
    return most, blocker


def optimise(program: Program, state: State, stiffness: fmpq) -> Piece:
    """Change the state until it is optimal for this positive stiffness."""
    rows, stalled = program.rows, 0
    for count in range(1000 + 20 * (len(rows) + program.width)):
        if count % 10 == 9:
            _log.info("Exact pivot %d", count + 1)
        piece = Piece(program, state)
        targets = zip(state.basis, (piece.base + piece.rate * stiffness).entries(), strict=True)
        _, blocker = _advance(program, state, {j: y - state.duals[j] for j, y in targets}, fmpq(1))
        if blocker is not None:
            state.basis.remove(blocker)
            continue
        slacks, unit = program.slacks(piece.anchor + piece.drift / stiffness)
        waiting = [
            j for j, row in enumerate(rows) if wants_to_move(row, state.duals[j], sign(slacks[j]))
        ]
        if not waiting:
            return piece
        # After many steps of length zero, Bland's rule prevents cycling.
        entering = waiting[0] if stalled > 20 else max(waiting, key=lambda j: abs(slacks[j]))
        vector, side = column(program.vector(entering)), fmpq(sign(slacks[entering]))
        shares = piece.shares(vector)
        rest = vector - piece.tight.transpose() * shares
        novelty = (rest.transpose() * rest)[0, 0]
        moves = dict(zip(state.basis, (shares * -side).entries(), strict=True)) | {entering: side}
        best = stiffness * abs(slacks[entering]) / unit / novelty if novelty else None
        step, blocker = _advance(program, state, moves, best)
        stalled = 0 if step else stalled + 1
        if blocker != entering:
            state.basis = [j for j in state.basis if j != blocker] + [entering]
    raise UndecidedError("the exact simplex method took too many steps")
