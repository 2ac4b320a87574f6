"""Proposals for smooth losses. Precision rises until the kernel can tell, or a limit is met."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx, fmpq

from verify.kernel.features import PolynomialFeatures, length
from verify.kernel.kinds import size
from verify.kernel.problem import Problem
from verify.model import limits
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.model.fields import rational
from verify.model.symbolic import ball
from verify.prove.claim import is_sharp, is_writable
from verify.prove.proposal import Proof, submit
from verify.prove.separation import separating_direction
from verify.prove.symmetry import tie_labellings
from verify.solvers.hessian import mids
from verify.solvers.independence import shuffled, spanning_comparisons
from verify.solvers.line_search import DivergenceError, StallError
from verify.solvers.newton import Newton, inner
from verify.solvers.sphere import onto_sphere

_log = logging.getLogger(__name__)
_EFFORT = 5e8  # Bounds size * bits^1.6, about the cost of one pass over the comparisons.


@dataclass(frozen=True)
class _Proposal:
    kind: str
    parts: dict[str, object]
    theta: list[arb]
    spread: list[arb]  # The half-widths of the box around theta.


def prove_smooth(problem: Problem, most_bits: int | None) -> Proof:
    """The sharpest proof within the limit on precision, or UndecidedError if there is none."""
    search = _Search(problem)
    bits = search.starting_bits(most_bits or limits.PRECISION.most)
    affordable = max(4 * bits, int((_EFFORT / size(problem)) ** (1 / 1.6)))
    ceiling = min(most_bits or affordable, limits.PRECISION.most, limits.WORK.most // size(problem))
    best, reason, divergences = None, "the enclosures stayed too wide", 0
    while divergences < 2:
        bits = min(bits, ceiling)
        try:
            with ctx.workprec(bits):
                proof = search.prove()
                best = proof if is_writable(problem, proof.findings) else best
                if best is proof and is_sharp(proof.findings):
                    return proof
        except (UndecidedError, CertificateError, LimitError) as error:
            divergences += isinstance(error, DivergenceError)
            refused = isinstance(error, CertificateError)
            reason = "no minimiser could be enclosed" if refused else str(error)
        if bits == ceiling:
            break
        bits *= 2
    if best is None:
        raise UndecidedError(f"{reason} (tried up to {bits} bits)")
    return best


def rough_minimiser(
    problem: Problem, start: Sequence[arb] | None, bits: int | None
) -> tuple[list[arb], arb, int]:
    """An unchecked minimiser, the multiplier of the norm bound, and the precision that served."""
    search = _Search(problem, start)
    bits = bits or search.starting_bits(limits.PRECISION.most)
    with ctx.workprec(bits):
        proposal = search.propose()
        return proposal.theta, arb(rational(proposal.parts.get("multiplier", 0), "")).mid(), bits


def _magnitude(value: arb) -> int:
    """About log2 of an upper bound, and 0 for anything below 1."""
    return int((1 + value.abs_upper()).log().mid().floor().fmpz()) * 3 // 2


def _decimal(value: arb, digits: int | None = None) -> str:
    if abs(value) < arb(10) ** (1 - limits.EXPONENT.most):
        return "0"
    return value.mid().str(digits or ctx.prec * 30103 // 100000, radius=False)


def _rounded(values: Sequence[arb]) -> tuple[list[str], list[arb]]:
    texts = [_decimal(value) for value in values]
    return texts, [arb(rational(text, "")) for text in texts]


def _padded(radius: arb) -> tuple[str, arb]:
    """Leave room for another platform's rounding."""
    if not radius.is_finite():
        raise StallError("no minimiser could be enclosed")
    tiniest = arb(2) ** -(2 * ctx.prec)
    roomy = 2 * radius.abs_upper() + 12 * radius.rad()
    text = _decimal(roomy.max(tiniest).max(arb(10) ** -9_990), 2)
    return text, arb(rational(text, ""))


class _Search:
    """The best point so far, carried from one precision to the next."""

    def __init__(self, problem: Problem, start: Sequence[arb] | None = None) -> None:
        self.problem, self.newton = problem, Newton(problem)
        self.theta = list(start or [arb(0)] * problem.features.width)
        self.multiplier: arb | None = None  # Set once the norm bound is known to bite.
        self._reach: dict[tuple[int, ...], list[arb]] = {}
        self._fresh = True  # Shortcuts through floats are tried only for the first proposal.
        self._slack_bits = 0  # Those of the precision that only absorb the rounding of theta.
        self._unbounded = (
            problem.bound is not None
            and problem.ridge == 0
            and problem.loss.increasing
            and separating_direction(problem) is not None
        )
        if not self._unbounded:
            self.theta = self.newton.rough_start(self.theta, ball(problem.ridge))

    def _feature_sizes(self) -> list[arb]:
        features = self.problem.features
        if not isinstance(features, PolynomialFeatures):
            return [arb(1)] * features.width
        return [max(map(abs, column)) for column in features.balls().mid().transpose().tolist()]

    def _reach_of(self, basis: Sequence[int]) -> list[arb]:
        """Upper bounds, so those of a lower precision serve."""
        known = self._reach.get(key := tuple(basis))
        if known is None or not all(r.is_finite() for r in known):
            self._reach[key] = self.problem.features.reach([self.problem.pairs[j] for j in basis])
        return self._reach[key]

    def starting_bits(self, most: int) -> int:
        """Enough for the digits asked, and for the conditioning of the features and weights."""
        problem = self.problem
        bits = 88 + problem.question.digits * 10 // 3 * (1 if problem.bound is None else 3)
        if self.newton.floats is not None or not problem.pairs:
            return max(bits, 128)
        weights = [ball(weight).mid() for weight in problem.weights]
        bits += _magnitude(max(weights) / min(weights))
        basis, trial = self.newton.hessian.basis, 256 if problem.features.width < 150 else 512
        while trial <= most:
            with ctx.workprec(trial):
                condition = inner(self._reach_of(basis), self._feature_sizes())
                if condition.is_finite():
                    self._slack_bits = _magnitude(condition)
                    return max(bits + 3 * _magnitude(condition), 128)
            trial *= 2
        return most

    def prove(self) -> Proof:
        proposal = self.propose()
        _log.info("Checking the minimiser at %d bits", ctx.prec)
        proof = submit(self.problem, proposal.kind, ctx.prec, **proposal.parts, ties=[])
        if proof.findings.undecided and is_writable(self.problem, proof.findings):
            _log.info("Looking for exact ties")
            ties = tie_labellings(
                self.problem,
                proposal.theta,
                4 * inner(proposal.spread, self._feature_sizes()),
                proof.findings.undecided,
                regularised=proposal.kind != "curvature/1",
            )
            if ties:
                return submit(self.problem, proposal.kind, ctx.prec, **proposal.parts, ties=ties)
        return proof

    def propose(self) -> _Proposal:
        problem, newton = self.problem, self.newton
        ridge, bound = ball(problem.ridge).mid(), problem.bound
        if newton.floats is None or bound is not None:
            self.theta = newton.hessian.project(self.theta)
        if bound is None:
            return self._unconstrained(ridge)
        if self.multiplier is None and not self._unbounded:
            try:
                self.theta = newton.hessian.project(newton.minimise(self.theta, ridge))
            except UndecidedError:
                if problem.loss.formula is None:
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

    def _unconstrained(self, ridge: arb) -> _Proposal:
        fresh, self._fresh, quick = self._fresh, False, None
        if fresh and (proposal := self._polished(ridge)):
            return proposal
        if fresh and self._slack_bits and ridge == 0:
            quick = self.newton.whitened(self.theta, ctx.prec - 32 - self._slack_bits * 3 // 4)
        self.theta = quick or self.newton.minimise(self.theta, ridge)
        return self._in_the_open()

    def _polished(self, ridge: arb) -> _Proposal | None:
        """Where only coefficients are stated, floats may be near enough.

        If they are not, Newton's method goes on from the same pass over the data.
        """
        problem, floats = self.problem, self.newton.floats
        if floats is None or problem.needs_rewards or problem.demanded:
            return None
        from verify.solvers.polish import polished  # NumPy is slow to import.

        with suppress(StallError):
            if (theta := polished(floats, self.theta, ridge)) is not None:
                self.theta = theta
                proposal = self._in_the_open()
                self.theta = _rounded(theta)[1]
                if max(proposal.spread) * 10 ** (problem.question.digits + 2) < 0.5:
                    return proposal
        return None

    def _in_the_open(self) -> _Proposal:
        """No bound bites."""
        return self._by_curvature() if self.problem.ridge == 0 else self._by_stiffness(arb(0))

    def _on_the_edge(self, bound: fmpq) -> _Proposal:
        """The free minimiser lies on the sphere, so a very small multiplier will do."""
        ridge = ball(self.problem.ridge).mid()
        stiffest = max(self.newton.hessian.links.curvatures(self.theta).values())
        multiplier = (stiffest / arb(bound) ** 2 * arb(2) ** -(ctx.prec * 9 // 20)).mid()
        self.theta = self.newton.minimise(self.theta, (ridge + multiplier).mid())
        return self._by_stiffness(multiplier)

    def _guess_on_sphere(self, bound: fmpq) -> tuple[list[arb], arb]:
        from verify.solvers.conic import guess_minimiser  # cvxpy is slow to import.

        origin = [arb(0)] * self.problem.features.width
        # The multiplier never exceeds the slope at the origin over the bound.
        most = (length(self.newton.gradient(origin, arb(0))) / arb(bound)).mid()
        guess = guess_minimiser(self.problem)
        if guess is None or not most * 1e-6 < guess.multiplier <= most:
            return origin, most
        return self.newton.hessian.project([arb(t) for t in guess.theta]), arb(guess.multiplier)

    def _stiff_basis(self) -> list[int] | None:
        """On large data, a well chosen basis gives a much smaller box."""
        problem, width = self.problem, self.problem.features.width
        if self.newton.floats is None or not problem.features.names:
            return None
        order = self.newton.floats.stiff_comparisons(
            self.theta, shuffled(len(problem.pairs))[: 100 + 10 * width]
        )
        basis = spanning_comparisons(problem, order[:width])
        return basis if len(basis) == width else None

    def _by_curvature(self) -> _Proposal:
        problem = self.problem
        texts, theta = _rounded(self.theta)
        basis = self._stiff_basis() or self.newton.hessian.basis
        gradient, arguments = problem.loss_gradient(theta)

        def stiffness(basis: Sequence[int]) -> arb:
            curvatures = (
                problem.loss.curvature(arguments[j]) * ball(problem.weights[j]) for j in basis
            )
            return min((c.lower() for c in curvatures), default=arb(1))

        if not stiffness(basis) > ball(problem.weights[basis[0]] if basis else fmpq(1)) * 2.0**-20:
            lower = [stiffness([j]) for j in range(len(arguments))]
            order = sorted(range(len(lower)), key=lambda j: lower[j], reverse=True)
            stiffer = spanning_comparisons(problem, order)
            basis = stiffer if stiffness(stiffer) > stiffness(basis) * 2**10 else basis
        reach = self._reach_of(basis)
        text, radius = _padded(inner(reach, [abs(g) for g in gradient]) / stiffness(basis))
        parts: dict[str, object] = {"theta": texts, "radius": text, "basis": basis}
        return _Proposal("curvature/1", parts, mids(theta), [r * radius for r in reach])

    def _by_stiffness(self, multiplier: arb) -> _Proposal:
        problem, bound = self.problem, self.problem.bound
        theta, room = self.theta, arb(0)
        if bound is not None and multiplier > 0:
            shrink = (arb(bound) / length(theta)).min(1) * (1 - arb(2) ** (16 - ctx.prec))
            theta = mids([t * shrink for t in theta])
            room = arb(bound) ** 2 - inner(theta, theta)
        texts, theta = _rounded(theta)
        (multiplier_text,), (multiplier,) = _rounded([multiplier])
        stiffness = ball(problem.ridge) + multiplier
        gradient, _ = problem.loss_gradient(theta)
        residual = length([g + stiffness * t for g, t in zip(gradient, theta, strict=True)])
        text, radius = _padded(2 * residual / stiffness + room.abs_upper().sqrt())
        parts: dict[str, object] = {"theta": texts, "radius": text, "multiplier": multiplier_text}
        return _Proposal("strong-convexity/1", parts, mids(theta), [radius] * len(theta))
