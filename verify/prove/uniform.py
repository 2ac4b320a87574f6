"""Proposals for uniform data: a quasi-Newton method on the kernel's own integrals."""

import logging
from collections.abc import Sequence

from flint import arb, ctx, fmpq, fmpq_mat

from verify.kernel.rank import rational_matrix
from verify.kernel.regions.linear import directions, negated, positive_dependency
from verify.kernel.uniform.integrals import area
from verify.kernel.uniform.minimiser import (
    Uniform,
    has_no_minimiser,
    least_curvature,
    working_precision,
)
from verify.kernel.uniform.spread import UniformProblem
from verify.kernel.vectors import ball_dot, length
from verify.model import limits
from verify.model.errors import LimitError, UndecidedError
from verify.model.instance import Instance
from verify.model.losses import HINGE
from verify.model.question import Question
from verify.model.symbolic import ball, total
from verify.prove.optimum import require_convexity
from verify.prove.proposal import Proofs, decimal, written
from verify.prove.separation import slope_limits
from verify.solvers.hessian import mids
from verify.solvers.secant import Secants

_log = logging.getLogger(__name__)
_ROUGH_BITS = 30
_MOST_FOR_FLOATS = 2_000  # Voters times dimensions.


def uniform_proofs(instance: Instance, question: Question, info: dict[str, object]) -> Proofs:
    info["voters"] = len(instance.voters)
    info["reason"] = "the minimiser is too near the edge of what the axiom allows"
    problem = UniformProblem(instance, question)
    require_convexity(problem.loss, proved=problem.convexity_proved, assumed=question.assume_convex)
    if has_no_minimiser(problem):
        yield "uniform-descent/1", {}
        return
    try:
        yield from _enclosing(problem)
    except LimitError as error:
        raise UndecidedError(str(error)) from None


def _enclosing(problem: UniformProblem) -> Proofs:
    if problem.loss is HINGE or not (problem.loss.curvature(arb(0)) > 0 or problem.rule.ridge):
        raise UndecidedError("uniform data needs a smooth loss that curves at 0")
    least, greatest = slope_limits(problem.loss)
    if least and least > 0 and greatest and not (problem.rule.ridge or problem.bound):
        raise UndecidedError("the loss is not bounded below; add a ridge or a norm bound")
    search, hints = _Search(problem), gordan(problem) if problem.question.axiom == "po" else {}
    with ctx.workprec(working_precision(_ROUGH_BITS)):
        search.improve(_ROUGH_BITS)
        weakness = search.stiffness / (
            least_curvature(problem, length(search.theta) + 1) + problem.ridge()
        )
    bits = (
        problem.question.digits * 10 // 3 + 24 + max(0, int(float(weakness.log_base(2).min(300))))
    )
    for wanted in (bits, 3 * bits):
        accuracy = min(wanted, limits.ACCURACY.most)
        with ctx.workprec(working_precision(accuracy)):
            search.improve(accuracy)
            theta, multiplier = search.point()
        yield "uniform/1", written(Uniform(accuracy, theta, multiplier, **hints))


def gordan(problem: UniformProblem) -> dict[str, list[fmpq]]:
    """A direction on which all voters agree, or else shares under which some of them cancel."""
    from verify.solvers.nearest import least_point  # SciPy is slow to import.

    width, exact = len(problem.names), rational_matrix(problem.directions, len(problem.names))
    with ctx.workprec(256):
        rounded = [[ball(x).mid().fmpq() for x in v] for v in problem.directions]
    rows = directions(fmpq_mat(rounded) if exact is None else exact)
    found = least_point([(max(map(abs, row)), *row) for row in rows], width)
    if any(found.residual):
        x = [fmpq(entry) for entry in negated(found.residual[1:])]
        with ctx.workprec(200):  # Rounding may have opened a cone that is closed.
            clear = exact is not None or all(
                ball_dot(list(map(arb, x)), list(map(ball, v))) > 0 for v in problem.directions
            )
        return {"unanimous": x} if clear else {}
    if exact is None:
        return {}
    weights = positive_dependency([rows[i] for i in found.support], width) or ()
    shares = [fmpq(0)] * len(rows)
    for i, weight in zip(found.support, weights, strict=True):
        column = next(j for j, x in enumerate(rows[i]) if x)
        shares[i] = weight * rows[i][column] / exact[i, column]
    return {"cancelling": shares}


class _Search:
    """The best point so far. On the sphere, the variable is scaled to the bound before use."""

    def __init__(self, problem: UniformProblem) -> None:
        self.problem, size = problem, len(problem.names)
        curvature = (
            problem.loss.curvature(arb(0)) * ball(total(problem.weights)) * area(size) / (2 * size)
        )
        self.stiffness = (curvature + problem.ridge()).mid()
        self.theta, self.multiplier = [arb(0)] * size, arb(0)
        self.secants, self.on_sphere = Secants(self.stiffness), False
        costly = size > 2 and not problem.balanced
        if costly and problem.bound is None and size * len(problem.units) <= _MOST_FOR_FLOATS:
            self._start_in_floats()

    def _start_in_floats(self) -> None:
        from verify.solvers.half_spheres import rough_minimum  # NumPy is slow to import.

        if not self._is_at_rest() and (found := rough_minimum(self.problem)):
            self.theta, axes = found
            self.secants.pairs += [(axis, mids([c * x for x in axis])) for c, axis in axes]

    def _is_at_rest(self) -> bool:
        """Whether the voters cancel, so that 0 is the minimiser."""
        return all(ball(x).contains(0) for x in self.problem.pull)

    def improve(self, bits: int) -> None:
        problem = self.problem
        if self._is_at_rest():
            return
        _log.info("Minimising the integrals to %d bits", bits)
        if not self.on_sphere:
            most = arb(limits.UNIFORM_LENGTH.most if problem.bound is None else problem.bound)
            self.theta = self.secants.minimise(
                lambda theta: self._free(theta, bits, most), self.theta, bits
            )
            if length(self.theta) < most:
                return
            if problem.bound is None:
                raise UndecidedError("the minimiser, if there is one, is too far out")
            self.secants, self.on_sphere = Secants(self.stiffness), True
            self.theta = self._scaled(self.theta)
        self.theta = self._scaled(
            self.secants.minimise(lambda y: self._along_sphere(y, bits), self.theta, bits)
        )

    def _gradient(self, theta: Sequence[arb], bits: int) -> list[arb]:
        ridge = self.problem.ridge()
        return mids(
            [g + ridge * t for g, t in zip(self.problem.gradient(theta, bits), theta, strict=True)]
        )

    def _free(self, theta: Sequence[arb], bits: int, most: arb) -> list[arb]:
        """A spring beyond the bound keeps the search from running away."""
        excess = (1 - most / length(theta)).mid() if length(theta) > most else arb(0)
        pairs = zip(self._gradient(theta, bits), theta, strict=True)
        return mids([g + self.stiffness * excess * t for g, t in pairs])

    def _scaled(self, y: Sequence[arb]) -> list[arb]:
        factor = arb(self.problem.bound or 0) / length(y) * (1 - arb(2) ** (16 - ctx.prec))
        return mids([x * factor for x in y])

    def _along_sphere(self, y: Sequence[arb], bits: int) -> list[arb]:
        theta = self._scaled(y)
        gradient, shrink = self._gradient(theta, bits), length(theta) / length(y)
        self.multiplier = (-ball_dot(gradient, theta) / ball_dot(theta, theta)).max(0).mid()
        return mids(
            [
                (g + self.multiplier * t) * shrink + self.stiffness * (x - t)
                for g, t, x in zip(gradient, theta, y, strict=True)
            ]
        )

    def point(self) -> tuple[list[fmpq], fmpq]:
        """Theta and the multiplier, as decimals."""
        digits, tiny = ctx.prec * 30103 // 100000, length(self.theta) * arb(2) ** -ctx.prec
        theta = [fmpq(0) if abs(t) <= tiny else decimal(t, digits) for t in self.theta]
        return theta, decimal(self.multiplier, digits)
