"""HiGHS's proposal for a piecewise-linear program: a basis for the exact method to start from."""

import highspy
import numpy as np
from flint import arb, fmpq

from verify.model.symbolic import ZERO
from verify.solvers.active_set import Program, State, column
from verify.solvers.independence import independent_rows
from verify.solvers.whitening import dyadic, whitened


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
    floats, change = whitened(program.whole)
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
    values = dyadic(solution.col_value)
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
    state.centre = (change * column(dyadic(solution.row_dual))).entries()
    return state
