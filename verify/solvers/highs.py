"""HiGHS's proposal for a piecewise-linear program: a basis for the exact method to start from."""

from typing import Any

import highspy
import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.model.symbolic import ZERO
from verify.solvers.active_set import Program, State, column
from verify.solvers.independence import independent_rows

_WELL_CONDITIONED = 1e-5


def _dyadic(values: Any) -> list[fmpq]:
    return [fmpq(*value.as_integer_ratio()) for value in np.nan_to_num(np.ravel(values)).tolist()]


def _unit_columns(matrix: fmpq_mat) -> tuple[Any, list[fmpq]]:
    """The matrix in floats with each column scaled to about 1, and the powers of two used."""
    with ctx.workprec(64):
        columns = arb_mat(matrix.transpose()).mid().tolist()
        largest = [max(map(abs, entries)) for entries in columns]
        powers = [
            int((x.log() / arb(2).log()).mid().floor().fmpz()) if x > 0 else 0 for x in largest
        ]
        factors = [arb(2) ** -power for power in powers]
        scaled = [[float(x * f) for x in xs] for xs, f in zip(columns, factors, strict=True)]
    return np.array(scaled).T, [fmpq(2) ** -power for power in powers]


def _whitened(program: Program) -> tuple[Any, fmpq_mat]:
    """A change of variables that makes the columns well conditioned, and the rows after it.

    The change is exact, and each round of floating-point QR gains about fifteen digits.
    """
    kept = independent_rows(program.whole.transpose().tolist(), len(program.rows))
    change = fmpq_mat(
        program.width, len(kept), [i == j for i in range(program.width) for j in kept]
    )
    for _ in range(40):
        floats, factors = _unit_columns(program.whole * change)
        scaled = [x * f for row in change.tolist() for x, f in zip(row, factors, strict=True)]
        change = fmpq_mat(program.width, len(kept), scaled)
        _, values, rotation = np.linalg.svd(np.linalg.qr(floats, mode="r"))
        if values[-1] > _WELL_CONDITIONED * values[0]:
            return floats, change
        change *= fmpq_mat(len(kept), len(kept), _dyadic(rotation.T))
    return _unit_columns(program.whole * change)[0], change


def starting_state(program: Program) -> State:
    """Solve the dual in floats. If HiGHS fails, the state is valid all the same."""
    rows = program.rows
    nearest_zero = [max(min(ZERO, row.upper or ZERO), row.lower or ZERO) for row in rows]
    state = State(nearest_zero, [], [ZERO] * program.width)
    if not any(program.whole.entries()):
        state.duals = [
            row.upper if row.offset > 0 and row.upper else row.lower or ZERO for row in rows
        ]
        return state
    floats, change = _whitened(program)
    scale = max((abs(y) for row in rows for y in (row.lower, row.upper) if y), default=fmpq(1))
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = floats.shape
    model.col_cost_ = [-float(arb(row.offset)) for row in rows]
    model.col_lower_ = [-np.inf if r.lower is None else float(r.lower / scale) for r in rows]
    model.col_upper_ = [np.inf if r.upper is None else float(r.upper / scale) for r in rows]
    model.row_lower_ = model.row_upper_ = [0.0] * floats.shape[1]
    model.a_matrix_.start_ = [0, *np.count_nonzero(floats, axis=1).cumsum().tolist()]
    model.a_matrix_.index_ = np.nonzero(floats)[1].tolist()
    model.a_matrix_.value_ = floats[floats != 0].tolist()
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.passModel(model)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return state

    solution, basic = solver.getSolution(), []
    values = _dyadic(solution.col_value)
    for j, (row, status) in enumerate(zip(rows, solver.getBasis().col_status, strict=True)):
        if status == highspy.HighsBasisStatus.kBasic:
            basic.append(j)
            value = values[j] * scale
            value = value if row.lower is None else max(value, row.lower)
            state.duals[j] = value if row.upper is None else min(value, row.upper)
        else:
            at_upper = status == highspy.HighsBasisStatus.kUpper
            state.duals[j] = (row.upper if at_upper else row.lower) or ZERO
    state.basis = [
        basic[i] for i in independent_rows([rows[j].vector for j in basic], program.width)
    ]
    state.centre = (change * column(_dyadic(solution.row_dual))).entries()
    return state
