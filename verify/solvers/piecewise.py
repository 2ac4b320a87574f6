"""Exact optima of piecewise-linear programs, plain, with a ridge, or inside a ball."""

import logging
from collections.abc import Callable, Sequence

from flint import ctx, fmpq

from verify.kernel.vectors import dot
from verify.model.errors import UndecidedError
from verify.model.functions import sqrt
from verify.model.symbolic import ONE, ZERO, Real, ball, sign
from verify.solvers.active_set import Piece, Program, Row, Solution, State, optimise

WarmStart = Callable[[], tuple[State, fmpq] | None]
"""Gives a state near the optimum and the multiplier of the bound, when one is needed."""

_log = logging.getLogger(__name__)
_SOFT = fmpq(1, 2**24)
_REFINEMENTS = 12


def minimise(
    program: Program, ridge: fmpq = ZERO, bound: fmpq | None = None, warm: WarmStart | None = None
) -> Solution:
    """An exact minimiser. Its stiffness is 0 only if it lies strictly inside the bound."""
    from verify.solvers.highs import FloatDual  # HiGHS and NumPy are slow to import.

    state, multiplier = None, ZERO
    if ridge == 0:
        floats = FloatDual(program)
        state, solution = floats.state, _linear(program, floats.state, floats.refine)
        if bound is None or _room(solution, bound) > 0:
            return solution
    if warm and (guess := warm()) and (ridge > 0 or guess[1] > 0):
        state, multiplier = guess
    state = state or FloatDual(program).state
    state.centre = [ZERO] * program.width
    if bound is None:
        return _optimum(optimise(program, state, ridge), ridge)
    return _in_ball(program, state, ridge, bound, ridge + multiplier or _SOFT)


def _optimum(piece: Piece, stiffness: fmpq) -> Solution:
    solution = piece.solution(stiffness)
    if solution is None:
        raise UndecidedError("the exact simplex method stopped short of an optimum")
    return solution


def _room(solution: Solution, bound: fmpq) -> int:
    return sign(bound**2 - dot(solution.theta, solution.theta))


def _linear(program: Program, state: State, refine: Callable[[Piece], bool]) -> Solution:
    """``refine`` improves the state in floats, and exact pivots finish what that cannot.

    They need a quadratic term, but a small enough one leaves a linear program's optimum optimal.
    """
    piece, stiffness = Piece(program, state), _SOFT
    for count in range(_REFINEMENTS):
        if (solution := piece.solution(ZERO)) is not None:
            return solution
        _log.info("Refining the basis, round %d", count + 1)
        if not refine(piece):
            break
        piece = Piece(program, state)
    for _ in range(14):
        if (solution := piece.solution(ZERO)) is not None:
            return solution
        piece, stiffness = optimise(program, state, stiffness), stiffness**2
    raise UndecidedError("a linear program could not be solved exactly")


def _nearby(value: Real) -> fmpq:
    with ctx.workprec(64):
        return ball(value).mid().fmpq()


def _in_ball(program: Program, state: State, ridge: fmpq, bound: fmpq, stiffness: fmpq) -> Solution:
    """Search for the stiffness at which |theta| meets the bound: a square root on each piece."""
    low, high, stride = ridge, None, fmpq(4)
    for _ in range(500):
        piece = optimise(program, state, stiffness)
        room = _room(here := _optimum(piece, stiffness), bound)
        if room == 0:
            return here
        slack = piece.solution(ridge)
        if slack is not None and _room(slack, bound) >= (ridge == 0):
            return slack
        low, high = (low, stiffness) if room > 0 else (stiffness, high)
        anchor, drift = piece.anchor.entries(), piece.drift.entries()
        spare, speed = bound**2 - dot(anchor, anchor), dot(drift, drift)
        if isinstance(spare, fmpq) and spare > 0 and speed != 0:
            root = sqrt(speed * (1 / spare))
            if sign(root - ridge) > 0 and (solution := piece.solution(root)) is not None:
                return solution
            stiffness = _nearby(root)
        if stiffness <= low or (high is not None and stiffness >= high):
            if high is None or low == ridge:
                stiffness = low * stride if high is None else ridge + (high - ridge) / stride
                stride = min(stride**2, fmpq(2) ** 256)
            else:
                stiffness = _nearby(sqrt(low * high)) if high > 2 * low else (low + high) / 2
    raise UndecidedError("the multiplier of the norm bound was not found")


def widest_descent(
    inequalities: Sequence[Sequence[fmpq]], equations: Sequence[Sequence[fmpq]], width: int
) -> tuple[list[Real], list[Real]]:
    """Tucker's alternative for a . u <= 0 on the inequalities and a . u = 0 on the equations.

    Gives a u that is strict on as many rows as any, and multipliers that sum the rows to
    zero and are positive on each inequality that stays tight.
    """
    rows = [
        *(Row(a, ZERO, ZERO, None) for a in inequalities),
        *(Row(a, ZERO, None, None) for a in equations),
        *(Row(a, ONE, ZERO, ONE) for a in inequalities),
    ]
    solution = minimise(Program(rows, width))
    count = len(inequalities) + len(equations)
    multipliers = solution.duals[:count]
    for j, extra in enumerate(solution.duals[count:]):
        multipliers[j] += extra
    return solution.theta, multipliers


def box(width: int, radius: fmpq) -> list[Row]:
    """Rows that keep every coordinate within the radius."""
    return [
        Row([side if i == j else ZERO for j in range(width)], -radius, ZERO, None)
        for i in range(width)
        for side in (ONE, -ONE)
    ]
