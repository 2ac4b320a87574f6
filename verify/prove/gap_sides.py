"""From an approximate optimum under some demands to one exact side of a gap certificate."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from operator import mul

from flint import arb, ctx, fmpq, fmpq_mat

from verify.kernel.gap import Side, solve_slopes
from verify.kernel.objective import Objective, combination
from verify.kernel.profile import Pair
from verify.kernel.values import Value, as_ball
from verify.kernel.vectors import dot, length
from verify.model.errors import UndecidedError
from verify.model.losses import BRADLEY_TERRY, EXPONENTIAL, HINGE, PLACKETT_LUCE, SQUARED
from verify.model.rationals import to_fmpq, to_fraction
from verify.model.symbolic import ONE, ZERO, Real, ball, sign
from verify.model.system import scaled
from verify.prove.proposal import decimal, rationals
from verify.solvers.independence import independent_rows, spanning_comparisons

_WITHOUT_BRACKETS = (BRADLEY_TERRY, EXPONENTIAL, HINGE, PLACKETT_LUCE, SQUARED)


@dataclass(frozen=True)
class Estimate:
    """A rational is right as it is. Any other number is to be rounded."""

    demands: Sequence[Pair]
    theta: Sequence[Value]
    slopes: Sequence[Value]
    forces: Sequence[Value]


def side_of(objective: Objective, estimate: Estimate, digits: int) -> Side:
    """Under demands, the error in theta shows in the loss at once, and not only as its square."""
    theta = _rounded_together(estimate.theta, 2 * digits + 2 if estimate.demands else digits)
    theta = _within_bound(objective, _meeting(objective, estimate.demands, theta, digits), digits)
    slopes = [_rounded_slope(objective, s, digits) for s in estimate.slopes]
    rounded = zip(estimate.demands, _rounded_together(estimate.forces, digits), strict=True)
    forces = {pair: force for pair, force in rounded if force > 0}
    pulls = [w * s for w, s in zip(objective.weights, slopes, strict=True)]
    factors = [*zip(objective.pairs, pulls, strict=True), *forces.items()]
    residual = objective.features.combine(combination(factors))
    arguments = objective.arguments(list(map(as_ball, estimate.theta)))
    multiplier, solved = ZERO, list[int]()
    if objective.bound is not None:
        best = length(list(map(ball, residual))) / objective.bound - ball(objective.ridge)
        multiplier = max(ZERO, decimal(best, digits))
    elif objective.ridge == 0 and any(x != 0 for x in residual):
        solved = _correctable(objective, slopes, arguments)
        with suppress(UndecidedError):  # Irrational data are left to the kernel's balls.
            _cancel(objective, slopes, forces, residual, solved)
            solved = []
        if 0 < len(solved) < objective.features.width:
            remedy = "use rational coordinates and weights, a ridge or a norm bound"
            raise UndecidedError(f"the comparisons leave some coefficients open; {remedy}")
    brackets = []
    if objective.loss not in _WITHOUT_BRACKETS:
        final = list(map(arb, slopes))
        if solved:
            solve_slopes(objective, final, list(map(ball, residual)), solved, "")
        brackets = [_bracket(objective, *x, digits) for x in zip(arguments, final, strict=True)]
    listed = [(*pair, force) for pair, force in forces.items()]
    return Side(theta, slopes, listed or (), multiplier, brackets or (), solved or ())


def _rounded_together(values: Sequence[Value], digits: int) -> list[fmpq]:
    """To the same decimal place, so that noise in a small entry goes."""
    largest = max((abs(as_ball(x).mid()) for x in values), default=arb(0))
    power = 0 if largest.is_zero() else int(largest.log_base(10).mid().floor().fmpz()) + 1
    unit = fmpq(10) ** (power - digits)
    return [
        x if isinstance(x, fmpq) else (as_ball(x) / unit + 0.5).mid().floor().fmpz() * unit
        for x in values
    ]


def _rounded_slope(objective: Objective, slope: Value, digits: int) -> fmpq:
    """A slope that is near an end of its range stays inside."""
    if isinstance(slope, fmpq):
        return slope
    if objective.loss is BRADLEY_TERRY and 2 * as_ball(slope) > 1:
        return 1 - max(decimal(1 - as_ball(slope), digits), fmpq(10) ** (-2 * digits))
    return decimal(as_ball(slope), digits)


def _meeting(
    objective: Objective, demands: Sequence[Pair], theta: list[fmpq], digits: int
) -> list[fmpq]:
    """The nearest point that meets the demands. Irrational ones are met with a little room."""
    rewards = objective.features.exact_rewards(theta)
    if all(sign(rewards[a] - rewards[b]) >= 0 for a, b in demands):
        return theta
    from verify.solvers.nearest import least_point  # SciPy is slow to import.

    rows = []
    for vector in objective.features.vectors(demands):
        near = [x if isinstance(x, fmpq) else decimal(ball(x), ctx.prec // 4) for x in vector]
        room = ZERO if near == vector else fmpq(10) ** (-2 * digits - 2)
        shortfall = room + sum(map(mul, near, theta))
        rows.append([to_fraction(x) for x in (shortfall, *(-x for x in near))])
    unit = max(row[0] for row in rows)
    integers = [scaled([row[0] / unit, *row[1:]])[0] for row in rows]
    scale, *step = least_point(integers, len(theta)).residual
    if not scale:
        raise UndecidedError("demands that force a tie need rational coordinates")
    return [t - to_fmpq(unit * Fraction(x, scale)) for t, x in zip(theta, step, strict=True)]


def _within_bound(objective: Objective, theta: list[fmpq], digits: int) -> list[fmpq]:
    if objective.bound is None or sign(objective.bound**2 - dot(theta, theta)) >= 0:
        return theta
    unit = fmpq(10) ** (-2 * digits)
    steps = (objective.bound / length(list(map(arb, theta))) / unit).lower().floor().fmpz()
    return [t * steps * unit for t in theta]


def _correctable(objective: Objective, slopes: list[fmpq], arguments: list[arb]) -> list[int]:
    """Spanning comparisons, in whose slopes a change costs least."""
    order = [j for j, slope in enumerate(slopes) if slope != 0 or not objective.loss.increasing]
    curvatures = objective.curvatures(range(len(slopes)), arguments, arb(0))
    order.sort(key=lambda j: -curvatures[j].mid())
    return spanning_comparisons(objective, order)


def _cancel(
    objective: Objective,
    slopes: list[fmpq],
    forces: dict[Pair, fmpq],
    residual: Sequence[Real],
    correctable: Sequence[int],
) -> None:
    """Change some forces and slopes so that the residual is exactly 0."""
    exact = partial(rationals, purpose="an exact correction")
    pushed, width = sorted(forces, key=lambda pair: -forces[pair]), len(residual)
    pairs = [*pushed, *(objective.pairs[j] for j in correctable)]
    vectors = list(map(exact, objective.features.vectors(pairs)))
    weights = exact(objective.weights[j] for j in correctable)
    target, chosen = fmpq_mat(width, 1, exact(residual)), independent_rows(vectors, width)
    basis = fmpq_mat(len(chosen), width, [x for i in chosen for x in vectors[i]])
    excess = (basis * basis.transpose()).solve(basis * target)
    for i, amount in zip(chosen, excess.entries(), strict=True):
        if i < len(pushed):
            forces[pushed[i]] -= amount
        else:
            slopes[correctable[i - len(pushed)]] -= amount / weights[i - len(pushed)]


def _bracket(objective: Objective, near: arb, slope: arb, digits: int) -> tuple[fmpq, fmpq]:
    """Two places, with a lesser and a greater slope of the loss."""
    (centre,), reach = _rounded_together([near], digits + 2), ONE / 10**digits
    for _ in range(2 * digits + 4 if not slope.is_zero() else 0):
        left, right = (objective.loss.slope(arb(x)) for x in (centre - reach, centre + reach))
        if left < slope < right:
            break
        reach *= 4
    return centre - reach, centre + reach
