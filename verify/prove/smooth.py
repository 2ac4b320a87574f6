"""Proposals for smooth losses. Precision rises until the kernel can tell, or a limit is met."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.enclosure import (
    Curvature,
    StrongConvexity,
    check_curvature,
    check_strong_convexity,
)
from verify.kernel.features import PolynomialFeatures
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.values import as_ball
from verify.kernel.vectors import ball_dot, ball_matrix, length
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.model.losses import PLACKETT_LUCE
from verify.model.symbolic import ball
from verify.prove.proposal import Proofs, decimal, proof, written
from verify.prove.separation import separating_direction
from verify.prove.symmetry import tie_labellings
from verify.solvers.hessian import mids
from verify.solvers.independence import shuffled, spanning_comparisons
from verify.solvers.line_search import DivergenceError
from verify.solvers.newton import Newton
from verify.solvers.sphere import onto_sphere

_log = logging.getLogger(__name__)
_EFFORT = 5e8  # Bounds size * bits^1.6, about the cost of one pass over the comparisons.
_Witness = Curvature | StrongConvexity


@dataclass(frozen=True)
class Effort:
    """How much a proof has to show."""

    most_bits: int | None = None
    all_rewards: bool = False
    each_pair: bool = (
        False  # The demands are only questions, to be settled one by one if it is cheap.
    )


def smooth_proofs(problem: Problem, effort: Effort) -> Proofs:
    """Ever sharper proofs, up to the limit on precision. Then UndecidedError says why."""
    objective, most_bits, size = problem.objective, effort.most_bits, problem.objective.size
    search = _Search(objective)
    bits = search.starting_bits(problem.question.digits, most_bits or limits.PRECISION.most)
    affordable = max(4 * bits, 0 if effort.each_pair else int((_EFFORT / size) ** (1 / 1.6)))
    ceiling = min(most_bits or affordable, limits.PRECISION.most, limits.WORK.most // size)
    reason, divergences, bits = "no minimiser could be enclosed", 0, min(bits, ceiling)
    while divergences < 2:
        try:
            with ctx.workprec(bits):
                witness = search.propose()
            yield _proof(witness, bits)
            with ctx.workprec(bits):
                ties = search.ties(witness, problem.demands.pairs)
            if ties:
                yield _proof(witness._replace(ties=ties), bits)
        except (UndecidedError, LimitError) as error:
            divergences += isinstance(error, DivergenceError)
            reason = str(error)
        if bits == ceiling:
            break
        bits = min(2 * bits, ceiling)
    raise UndecidedError(f"{reason} (tried up to {bits} bits)")


def _proof(witness: _Witness, bits: int) -> Proof:
    kind = "curvature/1" if isinstance(witness, Curvature) else "strong-convexity/1"
    return proof(kind, bits, witness)


def rough_minimiser(
    objective: Objective, digits: int, start: Sequence[arb] | None, bits: int | None
) -> tuple[list[arb], arb, int]:
    """An unchecked minimiser, the multiplier of the norm bound, and the precision that served."""
    search = _Search(objective, start)
    bits = bits or search.starting_bits(digits, limits.PRECISION.most)
    with ctx.workprec(bits):
        witness = search.propose()
        multiplier = witness.multiplier if isinstance(witness, StrongConvexity) else 0
        return mids(list(map(ball, witness.theta))), arb(multiplier).mid(), bits


def _magnitude(value: arb) -> int:
    """About log2 of an upper bound, and 0 for anything below 1."""
    return int((1 + value.abs_upper()).log().mid().floor().fmpz()) * 3 // 2


def _rounded(values: Sequence[arb]) -> list[fmpq]:
    return [decimal(value, ctx.prec * 30103 // 100000) for value in values]


class _Search:
    """The best point so far, carried from one precision to the next."""

    def __init__(self, objective: Objective, start: Sequence[arb] | None = None) -> None:
        self.objective, self.newton = objective, Newton(objective)
        self.theta = list(start or [arb(0)] * objective.features.width)
        self.multiplier: arb | None = None  # Set once the norm bound is known to bite.
        self._fresh = True  # Shortcuts through floats are tried only for the first proposal.
        self._slack_bits = 0  # Those of the precision that only absorb the rounding of theta.
        self._unbounded = (
            objective.bound is not None
            and objective.ridge == 0
            and objective.loss.increasing
            and separating_direction(objective) is not None
        )
        if not self._unbounded:
            self.theta = self.newton.rough_start(self.theta, ball(objective.ridge))

    def _feature_sizes(self) -> list[arb]:
        features = self.objective.features
        if not isinstance(features, PolynomialFeatures):
            return [arb(1)] * features.width
        return [max(map(abs, column)) for column in features.balls().mid().transpose().tolist()]

    def starting_bits(self, digits: int, most: int) -> int:
        """Enough for the digits asked, and for the conditioning of the features and weights."""
        objective = self.objective
        bits = 88 + digits * 10 // 3 * (1 if objective.bound is None else 3)
        if self.newton.floats is not None or not objective.pairs:
            return max(bits, 128)
        weights = [ball(weight).mid() for weight in objective.weights]
        bits += _magnitude(max(weights) / min(weights))
        basis, trial = self.newton.hessian.basis, 256 if objective.features.width < 150 else 512
        while trial <= most:
            with ctx.workprec(trial):
                reach = objective.features.reach([objective.pairs[j] for j in basis])
                condition = ball_dot(reach, self._feature_sizes())
                if condition.is_finite():
                    self._slack_bits = _magnitude(condition)
                    return max(bits + 3 * _magnitude(condition), 128)
            trial *= 2
        return most

    def ties(self, witness: _Witness, pairs: Sequence[Pair]) -> list[list[int]]:
        """Labellings for the pairs whose margins the witness's box may leave open."""
        if not pairs:
            return []
        regularised = isinstance(witness, StrongConvexity)
        try:
            check = check_strong_convexity if regularised else check_curvature
            box = list(map(as_ball, check(self.objective, written(witness)).theta))
        except CertificateError:
            return []
        error = 4 * ball_dot([t.rad() for t in box], self._feature_sizes())
        if not error < 1e-6:
            return []
        _log.info("Looking for exact ties")
        return tie_labellings(self.objective, mids(box), error, pairs, regularised=regularised)

    def propose(self) -> _Witness:
        objective, newton = self.objective, self.newton
        ridge, bound = ball(objective.ridge).mid(), objective.bound
        if newton.floats is None or bound is not None:
            self.theta = newton.hessian.project(self.theta)
        if bound is None:
            return self._unconstrained(ridge)
        if self.multiplier is None and not self._unbounded:
            try:
                self.theta = newton.hessian.project(newton.minimise(self.theta, ridge))
            except UndecidedError:
                if objective.loss.formula is None:
                    raise
            else:
                room = (1 - length(self.theta) / arb(bound)).mid()
                close = arb(2) ** -(ctx.prec * 2 // 3)
                if room > close:
                    return self._in_the_open()
                if room > -close:
                    return self._on_the_edge(bound)
        if self.multiplier is None:
            self.theta, self.multiplier = self._guess_on_sphere(bound)
        self.theta, self.multiplier = onto_sphere(newton, self.theta, self.multiplier)
        return self._by_stiffness(self.multiplier)

    def _unconstrained(self, ridge: arb) -> _Witness:
        fresh, self._fresh, quick = self._fresh, False, None
        if fresh and self._slack_bits and ridge == 0:
            quick = self.newton.whitened(self.theta, ctx.prec - 32 - self._slack_bits * 3 // 4)
        self.theta = quick or self.newton.minimise(self.theta, ridge)
        return self._in_the_open()

    def _in_the_open(self) -> _Witness:
        """No bound bites."""
        return self._by_curvature() if self.objective.ridge == 0 else self._by_stiffness(arb(0))

    def _on_the_edge(self, bound: fmpq) -> _Witness:
        """The free minimiser lies on the sphere, so a very small multiplier will do."""
        ridge = ball(self.objective.ridge).mid()
        stiffest = max(self.newton.hessian.links.curvatures(self.theta).values())
        multiplier = (stiffest / arb(bound) ** 2 * arb(2) ** -(ctx.prec * 9 // 20)).mid()
        self.theta = self.newton.minimise(self.theta, (ridge + multiplier).mid())
        return self._by_stiffness(multiplier)

    def _guess_on_sphere(self, bound: fmpq) -> tuple[list[arb], arb]:
        from verify.solvers.conic import guess_minimiser  # cvxpy is slow to import.

        origin = [arb(0)] * self.objective.features.width
        # The multiplier never exceeds the slope at the origin over the bound.
        most = (length(self.newton.gradient(origin, arb(0))) / arb(bound)).mid()
        guess = guess_minimiser(self.objective)
        if guess is None or not most * 1e-6 < guess.multiplier <= most:
            return origin, most
        return self.newton.hessian.project([arb(t) for t in guess.theta]), arb(guess.multiplier)

    def _stiff_basis(self) -> list[int] | None:
        """On large data, a well chosen basis gives a much smaller box."""
        objective, width = self.objective, self.objective.features.width
        if self.newton.floats is None or not objective.features.names:
            return None
        order = self.newton.floats.stiff_comparisons(
            self.theta, shuffled(len(objective.pairs))[: 100 + 10 * width]
        )
        basis = spanning_comparisons(objective, order[:width])
        return basis if len(basis) == width else None

    def _by_curvature(self) -> Curvature:
        objective, basis = self.objective, self._stiff_basis() or self.newton.hessian.basis

        def stiffness(positions: Sequence[int]) -> list[arb]:
            if objective.loss is PLACKETT_LUCE:
                every = objective.arguments(self.theta)
                return [c.lower() for c in objective.curvatures(positions, every, arb(0))]
            pairs, features = [objective.pairs[j] for j in positions], objective.features
            if features.names and len(pairs) < features.size:  # Then not all rewards are needed.
                rows = ball_matrix(features.vectors(pairs), features.width)
                arguments = (rows * arb_mat(features.width, 1, self.theta)).entries()
            else:
                arguments = features.arguments(pairs, self.theta)
            return [
                (objective.loss.curvature(x) * ball(objective.weights[j])).lower()
                for j, x in zip(positions, arguments, strict=True)
            ]

        if (
            basis
            and not (least := min(stiffness(basis))) > ball(objective.weights[basis[0]]) * 2.0**-20
        ):
            lower = stiffness(range(len(objective.pairs)))
            order = sorted(range(len(lower)), key=lambda j: lower[j], reverse=True)
            stiffer = spanning_comparisons(objective, order)
            basis = stiffer if min(lower[j] for j in stiffer) > least * 2**10 else basis
        return Curvature(_rounded(self.theta), basis, [])

    def _by_stiffness(self, multiplier: arb) -> StrongConvexity:
        theta, bound = self.theta, self.objective.bound
        if bound is not None and multiplier > 0:
            shrink = (arb(bound) / length(theta)).min(1) * (1 - arb(2) ** (16 - ctx.prec))
            theta = mids([t * shrink for t in theta])
        return StrongConvexity(_rounded(theta), _rounded([multiplier])[0], [])
