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

from flint import fmpq, fmpq_mat

from verify.model.errors import UndecidedError
from verify.model.symbolic import ZERO, Real, inverse, sign

_log = logging.getLogger(__name__)


class Row(NamedTuple):
    vector: Sequence[fmpq]
    offset: fmpq
    lower: fmpq | None
    upper: fmpq | None


@dataclass(frozen=True)
class Program:
    rows: Sequence[Row]
    width: int

    def matrix(self, positions: Sequence[int]) -> fmpq_mat:
        entries = [entry for j in positions for entry in self.rows[j].vector]
        return fmpq_mat(len(positions), self.width, entries)

    @cached_property
    def whole(self) -> fmpq_mat:
        return self.matrix(range(len(self.rows)))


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
    slacks: list[Real]
    stiffness: Real


def column(entries: Sequence[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)


class Piece:
    """With one basis, theta = anchor + drift/stiffness and its duals are base + stiffness*rate."""

    def __init__(self, program: Program, state: State) -> None:
        self.program, self.basis, self.duals = program, list(state.basis), list(state.duals)
        for j in self.basis:
            self.duals[j] = ZERO
        force = (fmpq_mat(1, len(self.duals), self.duals) * program.whole).transpose()
        self.tight = program.matrix(self.basis)
        self.gram = self.tight * self.tight.transpose()
        centre, offsets = column(state.centre), column([program.rows[j].offset for j in self.basis])
        self.rate = self.gram.solve(self.tight * centre + offsets)
        self.base = self.gram.solve(-(self.tight * force))
        self.anchor = centre - self.tight.transpose() * self.rate
        self.drift = -(force + self.tight.transpose() * self.base)

    def _along(self, fixed: fmpq_mat, moving: fmpq_mat, factor: Real) -> list[Real]:
        return [a + factor * b for a, b in zip(fixed.entries(), moving.entries(), strict=True)]

    def solution(self, stiffness: Real) -> Solution | None:
        """The optimum at this stiffness, if it has this basis."""
        if stiffness == 0 and any(self.drift.entries()):
            return None
        softness, rows = ZERO if stiffness == 0 else inverse(stiffness), self.program.rows
        duals: list[Real] = list(self.duals)
        for j, y in zip(self.basis, self._along(self.base, self.rate, stiffness), strict=True):
            lower, upper = rows[j].lower, rows[j].upper
            if (lower is not None and sign(y - lower) < 0) or (
                upper is not None and sign(y - upper) > 0
            ):
                return None
            duals[j] = y
        whole, offsets = self.program.whole, column([row.offset for row in rows])
        slacks = self._along(whole * self.anchor + offsets, whole * self.drift, softness)
        if any(_wants_to_move(*entry) for entry in zip(rows, duals, slacks, strict=True)):
            return None
        return Solution(self._along(self.anchor, self.drift, softness), duals, slacks, stiffness)


def _wants_to_move(row: Row, dual: Real, slack: Real) -> bool:
    side = sign(slack)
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
    offsets = column([row.offset for row in rows])
    for count in range(1000 + 20 * (len(rows) + program.width)):
        if count % 10 == 9:
            _log.info("Exact pivot %d", count + 1)
        piece = Piece(program, state)
        targets = zip(state.basis, (piece.base + piece.rate * stiffness).entries(), strict=True)
        _, blocker = _advance(program, state, {j: y - state.duals[j] for j, y in targets}, fmpq(1))
        if blocker is not None:
            state.basis.remove(blocker)
            continue
        slacks = (program.whole * (piece.anchor + piece.drift / stiffness) + offsets).entries()
        waiting = [
            j for j, row in enumerate(rows) if _wants_to_move(row, state.duals[j], slacks[j])
        ]
        if not waiting:
            return piece
        # After many steps of length zero, Bland's rule prevents cycling.
        entering = waiting[0] if stalled > 20 else max(waiting, key=lambda j: abs(slacks[j]))
        vector, side = column(rows[entering].vector), fmpq(sign(slacks[entering]))
        shares = piece.gram.solve(piece.tight * vector)
        rest = vector - piece.tight.transpose() * shares
        novelty = (rest.transpose() * rest)[0, 0]
        moves = dict(zip(state.basis, (shares * -side).entries(), strict=True)) | {entering: side}
        best = stiffness * abs(slacks[entering]) / novelty if novelty else None
        step, blocker = _advance(program, state, moves, best)
        stalled = 0 if step else stalled + 1
        if blocker != entering:
            state.basis = [j for j in state.basis if j != blocker] + [entering]
    raise UndecidedError("the exact simplex method took too many steps")
