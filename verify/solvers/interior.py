"""An interior-point method in floats for hinges with a quadratic term, to start the exact one."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq, fmpq_mat

from verify.model.symbolic import ZERO
from verify.solvers.active_set import Program, State
from verify.solvers.float_rows import float_rows, ratios, spread
from verify.solvers.threads import one_thread
from verify.solvers.whitening import dyadic, whitened

_log = logging.getLogger(__name__)
_MOST_STEPS, _MOST_TRIALS = 80, 40
_CLOSED = 1e-15  # The mean product of a dual's room and its slack at which floats can do no more.
_FAINT = 1e-8  # A gap or a quadratic term that is small, but safe to square.
_FARTHEST = 200  # In the logarithm of the stiffness.
_NEAR = 1e-5  # The length of theta is not known much better.
_OCTAVES = 16  # One change of variables serves stiffnesses within this many powers of two.


class _Point(NamedTuple):
    """Each dual is a share of its row's weight. Slacks are 1 + a_j . theta = above - below."""

    z: Any
    share: Any
    rest: Any  # 1 - share, kept apart so that it has digits when it is small.
    above: Any
    below: Any

    def gap(self) -> Any:
        return np.mean(self.share * self.below + self.rest * self.above)

    def moved(self, step: "_Point", fraction: float) -> "_Point":
        """By this fraction of the way to the boundary, or by the whole step."""
        fastest = max((-dx / x).max() for x, dx in zip(self[1:], step[1:], strict=True))
        length = fraction / max(fastest, fraction)
        return _Point(*(x + length * dx for x, dx in zip(self, step, strict=True)))


def _improved(rows: Any, weights: Any, springs: Any, here: _Point) -> _Point:
    """One step of Mehrotra's predictor and corrector."""
    z, share, rest, above, below = here
    give = 1 / (above / rest + below / share)
    stack = np.vstack([np.sqrt(weights * give)[:, None] * rows, springs])
    if here.gap() > _FAINT:  # This is quicker, but squares the condition.
        triangle: Any = np.linalg.cholesky(stack.T @ stack).T
    else:
        triangle = np.linalg.qr(stack, mode="r")

    def step(low: Any, high: Any) -> _Point:
        """Towards share * below = low, and rest * above = high."""
        wanted = 1 + rows @ z + low / share - high / rest
        pull = (weights * (share + give * wanted)) @ rows + springs.T @ (springs @ z)
        dz = -np.linalg.solve(triangle, np.linalg.solve(triangle.T, pull))
        dy = give * (wanted + rows @ dz)
        return _Point(
            dz, dy, -dy, (high + above * dy) / rest - above, (low - below * dy) / share - below
        )

    plain = step(0, 0)
    target = here.moved(plain, 1).gap() ** 3 / here.gap() ** 2 / 2
    corrected = step(target - plain.share * plain.below, target - plain.rest * plain.above)
    return here.moved(corrected, 0.995)


@np.errstate(all="ignore")
def _minimum(rows: Any, weights: Any, springs: Any, closed: float = _CLOSED) -> _Point:
    """Of the weighted hinges plus |springs z|^2 / 2, or the last point before floats fail."""
    ones = np.ones(len(rows))
    here = _Point(np.zeros(rows.shape[1]), ones / 2, ones / 2, 2 * ones, ones)
    with one_thread(), suppress(np.linalg.LinAlgError):
        for _ in range(_MOST_STEPS):
            if here.gap() < closed:
                break
            if not np.isfinite((there := _improved(rows, weights, springs, here)).gap()):
                break
            here = there
    return here


def near_minimiser(rows: Any, weights: Any) -> Any:
    """Of hinges alone, whose rows must have well-conditioned columns."""
    return _minimum(rows, weights, _FAINT * np.eye(rows.shape[1]), closed=_FAINT).z


class _Hinges:
    """Every row must be a hinge with the offset 1."""

    def __init__(self, program: Program) -> None:
        self.program, self._frames = program, dict[int, tuple[Any, Any]]()
        weights = [row.upper or ZERO for row in program.rows]
        self._unit = max(weights)
        self._weights = ratios(weights, self._unit)

    def _frame(self, octave: int) -> tuple[Any, Any]:
        """Variables in which the rows, with a quadratic term of 4^octave, are well conditioned."""
        if octave not in self._frames:
            width, root = self.program.width, fmpq(2) ** octave
            springs = [[root * (i == j) for j in range(width)] for i in range(width)]
            points = spread(self.program)
            change = whitened(fmpq_mat([*points.tolist(), *springs]))[1]
            floats = ratios(change.entries(), 1 / root).reshape(width, -1)
            self._frames[octave] = float_rows(self.program, points * change), floats
        return self._frames[octave]

    def solve(self, stiffness: fmpq) -> tuple[_Point, arb]:
        """The optimum as far as floats reach it, and the length of its theta."""
        _log.info("Approaching the hinge's minimiser from inside")
        root = arb(stiffness / self._unit).sqrt()
        octave = _OCTAVES * round(float(root.log_base(2)) / _OCTAVES)
        rows, springs = self._frame(octave)
        springs = springs * float(root / arb(2) ** octave)
        here = _minimum(rows, self._weights, springs)
        return here, arb(float(np.linalg.norm(springs @ here.z))) / root

    @np.errstate(all="ignore")
    def state(self, point: _Point) -> State:
        """A row is at its kink if its dual is farther from both bounds than its slack is from 0."""
        inside = np.minimum(point.share / point.below, point.rest / point.above)
        shares = np.where(inside > 1, point.share.clip(0, 1), point.share > point.rest)
        kinks = np.argsort(-inside, kind="stable")[: (inside > 1).sum()].tolist()
        pairs = zip(self.program.rows, dyadic(shares), strict=True)
        duals = [(row.upper or ZERO) * share for row, share in pairs]
        return State(duals, self.program.independent(kinks), [])


def interior_start(program: Program, ridge: fmpq, bound: fmpq | None) -> tuple[State, fmpq]:
    """A state near the optimum, and the multiplier of the bound, if there is one."""
    hinges = _Hinges(program)
    if ridge > 0:
        point, length = hinges.solve(ridge)
        if bound is None or length < arb(bound):
            return hinges.state(point), ZERO
    # The length falls as the stiffness rises. Bracket the bound, and close in, all in logarithms.
    start, points = ridge or max(row.upper or ZERO for row in program.rows), {}

    def excess(power: float) -> float:
        points[power], length = hinges.solve(start * arb(power).exp().mid().fmpq())
        return float((length / arb(bound or ZERO)).log())

    power = _root(excess)
    return hinges.state(points[power]), max(start * arb(power).exp().mid().fmpq() - ridge, ZERO)


def _root(falling: Callable[[float], float]) -> float:
    """The last place tried in the search for a zero, by strides and then the Illinois method."""
    a = b = 0.0
    at_a = at_b = falling(b)
    for _ in range(_MOST_TRIALS):
        if not _NEAR < abs(at_b) < np.inf or abs(b) > _FARTHEST:
            break
        bracketed = at_a * at_b < 0
        place = (a * at_b - b * at_a) / (at_b - at_a) if bracketed else 2 * b + np.sign(at_b) * 4
        value = falling(float(place))
        a, at_a = (a, at_a / 2) if bracketed and value * at_b > 0 else (b, at_b)
        b, at_b = float(place), value
    return b
