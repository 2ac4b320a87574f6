"""HiGHS's proposal for a piecewise-linear program: a basis for the exact method to start from."""

from collections.abc import Sequence
from typing import Any

import highspy
import numpy as np
from flint import fmpq

from verify.model.symbolic import ONE, ZERO, sign
from verify.solvers.active_set import Piece, Program, Row, State, column, wants_to_move
from verify.solvers.float_rows import float_rows, ratios, spread
from verify.solvers.interior import near_minimiser
from verify.solvers.whitening import dyadic, whitened

_LARGEST = 1e9  # Beside errors near 1, greater costs and bounds would only hurt the floats.
_MANY = 2_000
_SHORTEST_ROW = 2.0**-200


class FloatDual:
    """The dual program in floats, with well-conditioned columns and rows of length near 1.

    ``state`` is valid even if HiGHS fails.
    """

    def __init__(self, program: Program) -> None:
        self.program, rows = program, program.rows
        nearest_zero = [max(min(ZERO, row.upper or ZERO), row.lower or ZERO) for row in rows]
        self.state = State(nearest_zero, [], [ZERO] * program.width)
        self._solver, self._solved = highspy.Highs(), False
        points = spread(program)
        if not any(points.entries()):
            self.state.duals = [
                row.upper if row.offset > 0 and row.upper else row.lower or ZERO for row in rows
            ]
            return
        self._change = whitened(points)[1]
        floats = float_rows(program, points * self._change)
        lengths = abs(floats).max(axis=1)
        self._lengths = np.exp2(np.rint(np.log2(np.where(lengths > _SHORTEST_ROW, lengths, 1))))
        _load(self._solver, floats / self._lengths[:, None])
        self._scale = max((abs(y) for r in rows for y in (r.lower, r.upper) if y), default=ONE)
        if len(rows) > _MANY and all(r.offset == 1 and r.lower == 0 and r.upper for r in rows):
            weights = ratios((row.upper or ZERO for row in rows), self._scale)
            centre = self._change * column(dyadic(near_minimiser(floats, weights)))
            self.state.centre = centre.entries()  # HiGHS starts there, and needs far fewer steps.
        slacks, unit = program.slacks(column(self.state.centre))
        self._set_costs(slacks, fmpq(unit))
        self._solve([ZERO] * len(rows), ONE)

    def refine(self, piece: Piece) -> bool:
        """Solve again for what the piece gets wrong, magnified. Say whether that gave a state.

        This is iterative refinement: each round gains about as many digits as HiGHS has.
        """
        if not self._solved:
            return False
        rows, duals, lengths = self.program.rows, list(piece.duals), dyadic(self._lengths)
        imbalance = (self._change.transpose() * piece.drift).entries()
        errors = list(map(abs, imbalance))
        for j, y in zip(piece.basis, piece.base.entries(), strict=True):
            duals[j] = y
            errors.append(abs(y - _within_bounds(rows[j], y)) * lengths[j])
        self._scale = max(errors) or self._scale
        for i, x in enumerate(ratios(imbalance, self._scale)):
            self._solver.changeRowBounds(i, x, x)
        slacks, unit = self.program.slacks(piece.anchor)
        wrong = (
            abs(slack) / length
            for row, y, slack, length in zip(rows, duals, slacks, lengths, strict=True)
            if wants_to_move(row, y, sign(slack))
        )
        worst = max(wrong, default=fmpq(unit))
        self._set_costs(slacks, worst)
        self.state.centre = piece.anchor.entries()
        return self._solve(duals, worst / unit)

    def _set_costs(self, slacks: Sequence[fmpq], unit: fmpq) -> None:
        costs = np.clip(-ratios(slacks, unit) / self._lengths, -_LARGEST, _LARGEST)
        self._solver.changeColsCost(len(costs), np.arange(len(costs)), costs)

    def _solve(self, duals: Sequence[fmpq], step: fmpq) -> bool:
        """Find the change of these duals in units of the scale, and of the centre in steps."""
        solver, rows, state = self._solver, self.program.rows, self.state
        lower = self._room([row.lower for row in rows], duals, -np.inf)
        upper = self._room([row.upper for row in rows], duals, np.inf)
        solver.changeColsBounds(len(rows), np.arange(len(rows)), lower, upper)
        solver.run()
        self._solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
        if not self._solved:
            return False
        solution, basic = solver.getSolution(), []
        changes = dyadic(solution.col_value / self._lengths)
        for j, (row, status) in enumerate(zip(rows, solver.getBasis().col_status, strict=True)):
            if status == highspy.HighsBasisStatus.kBasic:
                basic.append(j)
                state.duals[j] = _within_bounds(row, duals[j] + changes[j] * self._scale)
            else:
                at_upper = status == highspy.HighsBasisStatus.kUpper
                state.duals[j] = (row.upper if at_upper else row.lower) or ZERO
        state.basis = self.program.independent(basic)
        move = self._change * column(dyadic(solution.row_dual)) * step
        state.centre = (column(state.centre) + move).entries()
        return True

    def _room(self, limits: Sequence[fmpq | None], duals: Sequence[fmpq], endless: float) -> Any:
        gaps = (ZERO if x is None else x - y for x, y in zip(limits, duals, strict=True))
        room = np.clip(ratios(gaps, self._scale) * self._lengths, -_LARGEST, _LARGEST)
        return np.where([x is None for x in limits], endless, room)


def _within_bounds(row: Row, dual: fmpq) -> fmpq:
    dual = dual if row.lower is None else max(dual, row.lower)
    return dual if row.upper is None else min(dual, row.upper)


def _load(solver: highspy.Highs, floats: Any) -> None:
    """A variable for each row of the floats, and an equation for each column."""
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = floats.shape
    model.col_cost_ = model.col_lower_ = model.col_upper_ = [0.0] * floats.shape[0]
    model.row_lower_ = model.row_upper_ = [0.0] * floats.shape[1]
    model.a_matrix_.start_ = [0, *np.count_nonzero(floats, axis=1).cumsum().tolist()]
    model.a_matrix_.index_ = np.nonzero(floats)[1].tolist()
    model.a_matrix_.value_ = floats[floats != 0].tolist()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("presolve", "off")  # It finds nothing in a dense matrix.
    solver.passModel(model)
