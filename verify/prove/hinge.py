"""Proposals for the hinge loss: one exact minimiser, or the whole face of them."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from flint import fmpq

from verify.kernel.demands import Demands
from verify.kernel.face import DualBound, HingeFace
from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.spans import spanning_forest
from verify.kernel.stationary import Stationary, exact_rewards
from verify.kernel.vectors import dot
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.symbolic import ONE, ZERO, Real, sign, total
from verify.prove.proposal import proof, rationals, sparse
from verify.solvers.active_set import Program, Row, Solution, State, column
from verify.solvers.independence import spanning_comparisons
from verify.solvers.piecewise import minimise, widest_descent

_log = logging.getLogger(__name__)
_exact = partial(rationals, purpose="the hinge loss")
_BITS = 128
_AT_KINK = 1e-6
_FAINT = fmpq(1, 2**24)  # A smaller multiplier from cvxpy is only its error.
# With many comparisons for each candidate, many lie near their kinks, and cvxpy is too rough.
_CROWDED, _WIDEST_INTERIOR = 4, 300


def hinge_rows(objective: Objective) -> list[Row]:
    """A row for each comparison. They share the candidates' points, where that saves work."""
    features, pairs, weights = objective.features, objective.pairs, _exact(objective.weights)
    limits.MATRIX_CELLS.enforce(len(pairs) * features.width)
    if len(pairs) <= features.size:
        terms = zip(features.vectors(pairs), weights, strict=True)
        return [Row(_exact(vector), ONE, ZERO, weight) for vector, weight in terms]
    roots = spanning_forest(pairs, features.size)[1]
    points = list(map(_exact, features.vectors([(root, c) for c, root in enumerate(roots)])))
    return [
        Row(points[loser], ONE, ZERO, weight, points[winner])
        for (winner, loser), weight in zip(pairs, weights, strict=True)
    ]


def hinge_proof(objective: Objective, demands: Demands, *, each: bool) -> Proof:
    """With ``each``, it shows for each demand apart whether all minimisers meet it, or any."""
    weights, (ridge,) = _exact(objective.weights), _exact([objective.ridge])
    rows = hinge_rows(objective)
    program = Program(rows, objective.features.width)
    _log.info("Solving the hinge's program on %d comparisons", len(rows))
    solution = minimise(program, ridge, objective.bound, lambda: _warm_start(objective, program))
    if solution.stiffness == 0:
        return _Face(objective, program, weights, solution).prove(demands, each)
    kinks = [j for j, side in enumerate(solution.sides) if side == 0]
    slopes = sparse((j, solution.duals[j] * (1 / weights[j])) for j in kinks)
    return proof(
        "stationary/1", _BITS, Stationary(solution.theta, solution.stiffness - ridge, slopes)
    )


def _warm_start(objective: Objective, program: Program) -> tuple[State, fmpq] | None:
    size = objective.features.size
    if len(program.rows) > _CROWDED * size and program.width < min(size, _WIDEST_INTERIOR):
        from verify.solvers.interior import interior_start  # NumPy is slow to import.

        return interior_start(program, _exact([objective.ridge])[0], objective.bound)
    from verify.solvers.conic import guess_minimiser  # cvxpy is slow to import.

    if not program.rows or (guess := guess_minimiser(objective)) is None:
        return None
    slopes = [
        min(max(slope, 0.0), 1.0) if abs(gap) < _AT_KINK else float(gap > 0)
        for gap, slope in zip(guess.gaps, guess.slopes, strict=True)
    ]
    near = [j for j, gap in enumerate(guess.gaps) if abs(gap) < _AT_KINK]
    near.sort(key=lambda j: abs(slopes[j] - 0.5))
    duals = [
        (row.upper or ZERO) * fmpq(round(slope * 2**30), 2**30)
        for row, slope in zip(program.rows, slopes, strict=True)
    ]
    multiplier = fmpq(*max(guess.multiplier, 0.0).as_integer_ratio())
    if objective.ridge == 0 and multiplier <= _FAINT:
        return None
    return State(duals, program.independent(near), []), multiplier


def _short_step(ratios: Iterable[tuple[fmpq, fmpq]]) -> fmpq:
    """A power of two below 1, and below the size of each of these quotients."""
    bits = (
        a.p.bit_length() + b.q.bit_length() - a.q.bit_length() - b.p.bit_length() for a, b in ratios
    )
    return fmpq(2) ** (min([0, *bits]) - 3)


class _Face:
    """Explores the set of minimisers until the verdict on every demanded pair is known."""

    def __init__(
        self, objective: Objective, program: Program, weights: list[fmpq], vertex: Solution
    ) -> None:
        self.objective, self.program, self.weights = objective, program, weights
        self.theta, self.duals = _exact(vertex.theta), _exact(vertex.duals)
        self._move_inside([j for j, side in enumerate(vertex.sides) if side == 0])
        self.sides = list(map(sign, program.slacks(column(self.theta))[0]))
        self.kinks = [j for j, side in enumerate(self.sides) if side == 0]
        self.fixed = [objective.pairs[j] for j in self.kinks]
        constant = objective.features.spanned(self.fixed, objective.pairs)
        moving = [j for j, same in enumerate(constant) if not same]
        self.walls = spanning_comparisons(objective, self.kinks) + moving
        self.rewards = [exact_rewards(objective, self.theta)]  # At each known minimiser.
        self.points: list[Sequence[Real]] = []
        self.bounds: list[DualBound] = []
        self.position = dict(objective.position)  # Pairs that nobody compares are added.

    def _move_inside(self, tight: list[int]) -> None:
        """Make the primal and the dual solution strictly complementary."""
        held = [j for j in tight if 0 < self.duals[j] < self.weights[j]]
        sides = {j: ONE if self.duals[j] == 0 else -ONE for j in sorted(set(tight) - set(held))}
        if not sides:
            return
        direction, multipliers = widest_descent(
            [[side * x for x in self.program.vector(j)] for j, side in sides.items()],
            list(map(self.program.vector, held)),
            self.objective.features.width,
        )
        u, (slacks, unit) = _exact(direction), self.program.slacks(column(self.theta))
        speeds, denominator = self.program.speeds(column(u))
        moving = zip(slacks, speeds, strict=True)
        step = _short_step((s * denominator, fmpq(x * unit)) for s, x in moving if s and x)
        while True:
            theta = [t + step * x for t, x in zip(self.theta, u, strict=True)]
            if (
                self.objective.bound is None
                or sign(self.objective.bound**2 - dot(theta, theta)) > 0
            ):
                break
            step *= step
        pushes = zip([*sides, *held], _exact(multipliers), strict=True)
        changes = {j: z * sides.get(j, ONE) for j, z in pushes if z}
        step = _short_step(
            (self.weights[j] - self.duals[j] if z > 0 else self.duals[j], z)
            for j, z in changes.items()
        )
        self.theta = theta
        for j, z in changes.items():
            self.duals[j] += step * z

    def _met(self, demands: Demands, pairs: Sequence[Pair]) -> list[bool]:
        """Whether each known minimiser meets all these demands."""
        return [
            all(sign(rewards[a] - rewards[b]) >= (not demands.may_tie((a, b))) for a, b in pairs)
            for rewards in self.rewards
        ]

    def _push(self, targets: Mapping[Pair, fmpq], side: fmpq) -> Real:
        """Raise side * margin towards each pair's target, as far as minimisers allow.

        Keeps the point reached and the dual bound, and gives that bound.
        """
        _log.info("Exploring the hinge's minimisers: program %d", len(self.points) + 1)
        features, bound = self.objective.features, self.objective.bound
        bounds = {-1: (ZERO, None), 0: (None, None), 1: (None, ZERO)}
        rows = []
        for j in self.walls:
            lower, upper = bounds[self.sides[j]]
            rows.append(self.program.rows[j]._replace(lower=lower, upper=upper))
        for vector, target in zip(features.vectors(list(targets)), targets.values(), strict=True):
            rows.append(Row([side * x for x in _exact(vector)], target, ZERO, ONE))
        solution = minimise(Program(rows, features.width), bound=bound)
        self.points.append(solution.theta)
        self.rewards.append(exact_rewards(self.objective, solution.theta))
        multipliers = [-y for y in solution.duals[: len(self.walls)]]
        factors = [side * y for y in solution.duals[len(self.walls) :]]
        residual = solution.stiffness * (bound or ZERO)
        ceiling = total(multipliers) + residual * (bound or ZERO)
        if any(factor != 0 for factor in factors) and sign(ceiling) <= 0:
            positions = [self.position.setdefault(pair, len(self.position)) for pair in targets]
            margins = sparse(zip(positions, factors, strict=True))
            walls = sparse(zip(self.walls, multipliers, strict=True))
            self.bounds.append(DualBound(margins, walls, residual))
        return ceiling

    def _meet_together(self, demands: Demands, pairs: Sequence[Pair]) -> None:
        """Find a minimiser that meets all these demands, or a bound that shows there is none."""
        target = fmpq(1, 2**10)
        for _ in range(8):
            if any(self._met(demands, pairs)):
                return
            targets = {pair: ZERO if demands.may_tie(pair) else target for pair in pairs}
            known = len(self.bounds)
            ceiling = self._push(targets, ONE)
            if self.bounds[known:] and (sign(ceiling) < 0 or self._binds_strictly(demands)):
                return
            target *= target

    def _binds_strictly(self, demands: Demands) -> bool:
        """Whether the last bound has a pair that may not tie."""
        pairs = list(self.position)
        return not all(demands.may_tie(pairs[j]) for j, _ in self.bounds[-1].margins)

    def prove(self, demands: Demands, each: bool) -> Proof:
        objective = self.objective
        safe = {pair for pair, side in zip(objective.pairs, self.sides, strict=True) if side < 0}
        constant = objective.features.spanned(self.fixed, demands.pairs)
        loose = [
            p for p, same in zip(demands.pairs, constant, strict=True) if not (same or p in safe)
        ]
        if not each:
            self._meet_together(demands, loose)
        for pair in loose:
            if not any(self._met(demands, [pair])):
                self._push({pair: ONE}, ONE)
        for pair in loose:
            if all(self._met(demands, [pair] if each else demands.pairs)):
                self._push({pair: ONE}, -ONE)
        slopes = sparse((j, self.duals[j] / self.weights[j]) for j in self.kinks)
        others = list(self.position)[len(objective.pairs) :]
        witness = HingeFace(self.theta, slopes, self.points, self.bounds, others or ())
        return proof("hinge-face/1", _BITS, witness)
