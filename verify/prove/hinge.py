"""Proposals for the hinge loss: one exact minimiser, or the whole face of them."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial

from flint import fmpq

from verify.kernel.problem import Problem
from verify.kernel.profile import dot
from verify.model.symbolic import ONE, ZERO, Real, sign, total
from verify.prove.proposal import (
    Proof,
    rationals,
    submit,
    written,
    written_sparse,
    written_vector,
)
from verify.solvers.active_set import Program, Row, Solution, State
from verify.solvers.independence import independent_rows, spanning_comparisons
from verify.solvers.piecewise import minimise, widest_descent

_log = logging.getLogger(__name__)
_exact = partial(rationals, purpose="the hinge loss")
_BITS = 128
_AT_KINK = 1e-6


def prove_hinge(problem: Problem) -> Proof:
    weights, (ridge,) = _exact(problem.weights), _exact([problem.ridge])
    vectors = [_exact(vector) for vector in problem.features.vectors(problem.pairs)]
    rows = [Row(a, ONE, ZERO, w) for a, w in zip(vectors, weights, strict=True)]
    program = Program(rows, problem.features.width)
    _log.info("Solving the hinge's program on %d comparisons", len(rows))
    solution = minimise(program, ridge, problem.bound, lambda: _warm_start(problem, program))
    if solution.stiffness == 0:
        return _Face(problem, vectors, weights, solution).prove()
    kinks = [j for j, slack in enumerate(solution.slacks) if sign(slack) == 0]
    return submit(
        problem,
        "stationary/1",
        _BITS,
        theta=written_vector(solution.theta),
        multiplier=written(solution.stiffness - ridge),
        kinks=written_sparse((j, solution.duals[j] * (1 / weights[j])) for j in kinks),
    )


def _warm_start(problem: Problem, program: Program) -> tuple[State, fmpq] | None:
    from verify.solvers.conic import guess_minimiser  # cvxpy is slow to import.

    if not program.rows or (guess := guess_minimiser(problem)) is None:
        return None
    slopes = [
        min(max(slope, 0.0), 1.0) if abs(gap) < _AT_KINK else float(gap > 0)
        for gap, slope in zip(guess.gaps, guess.slopes, strict=True)
    ]
    near = [j for j, gap in enumerate(guess.gaps) if abs(gap) < _AT_KINK]
    near.sort(key=lambda j: abs(slopes[j] - 0.5))
    basis = independent_rows([program.rows[j].vector for j in near], program.width)
    duals = [
        (row.upper or ZERO) * fmpq(round(slope * 2**30), 2**30)
        for row, slope in zip(program.rows, slopes, strict=True)
    ]
    multiplier = fmpq(*max(guess.multiplier, 0.0).as_integer_ratio())
    return State(duals, [near[i] for i in basis], []), multiplier


def _short_step(limits: list[fmpq]) -> fmpq:
    """A power of two below all the limits."""
    least = min([ONE, *limits])
    return fmpq(2) ** (least.p.bit_length() - least.q.bit_length() - 2)


class _Face:
    """Explores the set of minimisers until the verdict on every demanded pair is known."""

    def __init__(
        self, problem: Problem, vectors: list[list[fmpq]], weights: list[fmpq], vertex: Solution
    ) -> None:
        self.problem, self.vectors, self.weights = problem, vectors, weights
        self.theta, self.duals = _exact(vertex.theta), _exact(vertex.duals)
        self._move_inside(_exact(vertex.slacks))
        self.arguments = [problem.exact_arguments(self.theta)]
        self.sides = [sign(1 + x) for x in self.arguments[0]]
        self.kinks = [j for j, side in enumerate(self.sides) if side == 0]
        constant = problem.features.spanned([problem.pairs[j] for j in self.kinks], problem.pairs)
        self.moving = [j for j, same in enumerate(constant) if not same]
        self.walls = spanning_comparisons(problem, self.kinks) + self.moving
        self.points: list[list[str]] = []
        self.bounds: list[Mapping[str, object]] = []

    def _move_inside(self, slacks: list[fmpq]) -> None:
        """Make the primal and the dual solution strictly complementary."""
        tight = [j for j, slack in enumerate(slacks) if slack == 0]
        held = [j for j in tight if 0 < self.duals[j] < self.weights[j]]
        sides = {j: ONE if self.duals[j] == 0 else -ONE for j in sorted(set(tight) - set(held))}
        if not sides:
            return
        direction, multipliers = widest_descent(
            [[side * x for x in self.vectors[j]] for j, side in sides.items()],
            [self.vectors[j] for j in held],
            self.problem.features.width,
        )
        u, speeds = _exact(direction), _exact(self.problem.exact_arguments(direction))
        step = _short_step([abs(s / x) for s, x in zip(slacks, speeds, strict=True) if s and x])
        while True:
            theta = [t + step * x for t, x in zip(self.theta, u, strict=True)]
            if self.problem.bound is None or sign(self.problem.bound**2 - dot(theta, theta)) > 0:
                break
            step *= step
        pushes = zip([*sides, *held], _exact(multipliers), strict=True)
        changes = {j: z * sides.get(j, ONE) for j, z in pushes if z}
        step = _short_step(
            [
                (self.weights[j] - self.duals[j]) / z if z > 0 else self.duals[j] / -z
                for j, z in changes.items()
            ]
        )
        self.theta = theta
        for j, z in changes.items():
            self.duals[j] += step * z

    def _meets(self, arguments: Sequence[Real], j: int) -> bool:
        return sign(arguments[j]) < (j in self.problem.may_tie)

    def _met(self, j: int) -> list[bool]:
        return [self._meets(x, j) for x in self.arguments]

    def _push(self, pairs: list[int], side: fmpq, target: fmpq) -> Real:
        """Raise side * margin towards the target on these pairs, as far as minimisers allow.

        Keeps the point reached and the dual bound, and gives that bound.
        """
        _log.info("Exploring the hinge's minimisers: program %d", len(self.points) + 1)
        limits = {-1: (ZERO, None), 0: (None, None), 1: (None, ZERO)}
        rows = [Row(self.vectors[j], ONE, *limits[self.sides[j]]) for j in self.walls]
        rows += [Row([side * x for x in self.vectors[j]], target, ZERO, ONE) for j in pairs]
        bound = self.problem.bound
        solution = minimise(Program(rows, self.problem.features.width), bound=bound)
        self.points.append(written_vector(solution.theta))
        self.arguments.append(self.problem.exact_arguments(solution.theta))
        multipliers = [-y for y in solution.duals[: len(self.walls)]]
        factors = [side * y for y in solution.duals[len(self.walls) :]]
        residual = solution.stiffness * (bound or ZERO)
        ceiling = total(multipliers) + residual * (bound or ZERO)
        if any(factor != 0 for factor in factors) and sign(ceiling) <= 0:
            self.bounds.append(
                {
                    "margins": written_sparse(zip(pairs, factors, strict=True)),
                    "multipliers": written_sparse(zip(self.walls, multipliers, strict=True)),
                    "residual": written(residual),
                }
            )
        return ceiling

    def _some_point_meets(self, pairs: list[int]) -> bool:
        return any(all(self._meets(x, j) for j in pairs) for x in self.arguments)

    def prove(self) -> Proof:
        demanded, moving = self.problem.demanded, set(self.moving)
        open_pairs = [j for j in demanded if j in moving and self.sides[j] > 0]
        target = fmpq(1, 2**10)
        for _ in range(8):
            if self._some_point_meets(open_pairs):
                break
            ceiling = self._push(open_pairs, ONE, target)
            if sign(ceiling) <= 0:
                break
            target *= target
        for j in open_pairs:
            if not any(self._met(j)):
                self._push([j], ONE, ONE)
        if self._some_point_meets(demanded):
            failing = not all(all(self._met(j)) for j in open_pairs)
            for j in open_pairs:
                failing = failing or sign(self._push([j], -ONE, ONE)) >= 0
        return submit(
            self.problem,
            "hinge-face/1",
            _BITS,
            theta=written_vector(self.theta),
            kinks=written_sparse((j, self.duals[j] / self.weights[j]) for j in self.kinks),
            points=self.points,
            bounds=self.bounds,
        )
