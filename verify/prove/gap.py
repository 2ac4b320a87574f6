"""Proposals for the price of an axiom: the least loss without its demands, and with them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import repeat

from flint import arb, ctx

from verify.kernel.gap import Gap, Side, enclosed_price
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.errors import CertificateError, UndecidedError
from verify.model.losses import HINGE
from verify.model.symbolic import ONE, ZERO
from verify.prove.gap_sides import Estimate, side_of
from verify.prove.hinge import hinge_rows
from verify.prove.proposal import proof, rationals
from verify.prove.separation import descent_proof
from verify.solvers.active_set import Program, Row
from verify.solvers.constrained import Constrained
from verify.solvers.piecewise import minimise

MOST_COEFFICIENTS = 200
MOST_CELLS = 1_000_000  # Comparisons and demands, times coefficients.
_MOST_ROUNDS = 40
_ROUNDS_FOR_A_SIGN = 12  # Then a price that is still not seen to be positive may well be 0.
_LADDER = (2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64)


def gap_proof(problem: Problem, optimum: Proof | None) -> Proof:
    """The witness has as few digits as will do, since a person may want to read it."""
    objective, digits = problem.objective, problem.question.digits
    cells = (len(objective.pairs) + len(problem.demands.pairs)) * objective.features.width
    if objective.features.width > MOST_COEFFICIENTS or cells > MOST_CELLS:
        most = f"{MOST_COEFFICIENTS} coefficients, or {MOST_CELLS:,} pairs times coefficients"
        raise UndecidedError(f"a price is not worked out past {most}")
    free, complying = estimates(objective, ()), estimates(objective, problem.demands.pairs)
    reason, sharp_rounds = "the two least losses could not be enclosed tightly", 0
    for rounds in range(1, _MOST_ROUNDS + digits // 2):
        bits = min(192 + 10 * digits + 40 * rounds, limits.PRECISION.most)
        with ctx.workprec(bits):
            both, most_digits = (next(free), next(complying)), bits // 12
            try:
                price = _priced(problem, both, most_digits)[0]
            except CertificateError as error:
                reason = f"the kernel refused the proposal ({error})"
                continue
            if not _is_narrow(price, digits):
                continue
            sharp_rounds += 1
            if _is_clear(price, digits) or sharp_rounds > _ROUNDS_FOR_A_SIGN:
                sides = _shortest(problem, both, most_digits, clear=_is_clear(price, digits))
                return proof("gap/1", bits, Gap(optimum, *sides))
    raise UndecidedError(reason)


def _is_narrow(price: arb, digits: int) -> bool:
    return bool(price.rad() * 10 ** (digits + 2) < price.abs_lower().max(1))


def _is_clear(price: arb, digits: int) -> bool:
    """Whether the price is positive, and has as many significant digits as were asked."""
    return price > 0 and price.rad() * 10 ** (digits + 1) < price


def _priced(
    problem: Problem, both: tuple[Estimate, Estimate], digits: int
) -> tuple[arb, Side, Side]:
    """A rehearsal, which certifies nothing."""
    free, complying = (side_of(problem.objective, estimate, digits) for estimate in both)
    return enclosed_price(problem, free, complying), free, complying


def _shortest(
    problem: Problem, both: tuple[Estimate, Estimate], most_digits: int, *, clear: bool
) -> Sequence[Side]:
    asked = problem.question.digits
    for digits in (count for count in _LADDER if asked // 2 < count < most_digits):
        with suppress(CertificateError):
            price, *sides = _priced(problem, both, digits)
            if _is_narrow(price, asked) and (_is_clear(price, asked) or not clear):
                return sides
    return _priced(problem, both, most_digits)[1:]


def estimates(objective: Objective, demands: Sequence[Pair]) -> Iterator[Estimate]:
    """Ever better ones, without end. Each is made at the precision of the moment."""
    if objective.loss is HINGE:
        yield from repeat(_hinge_estimate(objective, demands))
    search, has_minimiser = Constrained(objective, demands), descent_proof(objective) is None
    if not (has_minimiser or objective.loss.formula is None):
        raise UndecidedError("without a minimiser, it needs a named loss")
    while True:
        search.improve()
        ones = [arb(1)] * len(objective.pairs)
        slopes = objective.forces(ones, objective.arguments(search.theta))
        # Without a minimiser, some slopes fall as fast as the stiffness grows, and end at 0.
        final = [s if has_minimiser or s * s * search.stiffness > 1 else ZERO for s in slopes]
        yield Estimate(demands, search.theta, final, search.forces)


def _hinge_estimate(objective: Objective, demands: Sequence[Pair]) -> Estimate:
    rows, (ridge,) = hinge_rows(objective), rationals([objective.ridge], "the hinge loss")
    vectors = (rationals(x, "the hinge loss") for x in objective.features.vectors(demands))
    walls = [Row(vector, ZERO, ZERO, None) for vector in vectors]
    found = minimise(Program([*rows, *walls], objective.features.width), ridge, objective.bound)
    slopes = [y * (1 / (row.upper or ONE)) for y, row in zip(found.duals, rows, strict=False)]
    return Estimate(demands, found.theta, slopes, found.duals[len(rows) :])
