"""The exact minimiser of the squared loss, from its normal equations."""

from contextlib import suppress

from flint import fmpq, fmpq_mat

from verify.kernel.objective import Objective
from verify.kernel.stationary import Stationary
from verify.model import limits
from verify.model.errors import LimitError, UndecidedError
from verify.model.rationals import digit_count
from verify.prove.proposal import Proofs, proof, rationals
from verify.solvers.independence import shuffled, spanning_comparisons

_BITS = 128


def squared_proofs(objective: Objective) -> Proofs:
    """None if the minimiser is irrational or too long to write. It may lie outside the bound."""
    with suppress(UndecidedError, LimitError):
        theta = _least_norm_solution(objective).entries()
        limits.DIGITS.enforce(max(map(digit_count, theta)))
        yield proof("stationary/1", _BITS, Stationary(theta, fmpq(0), []))


def _least_norm_solution(objective: Objective) -> fmpq_mat:
    count, width, purpose = len(objective.pairs), objective.features.width, "an exact solution"
    ridge, *weights = rationals([objective.ridge, *objective.weights], purpose)
    vectors = [rationals(vector, purpose) for vector in objective.features.vectors(objective.pairs)]
    rows = fmpq_mat(count, width, [x for vector in vectors for x in vector])
    scaled = [2 * w * x for w, vector in zip(weights, vectors, strict=True) for x in vector]
    weighted = fmpq_mat(count, width, scaled).transpose()
    hessian, force = weighted * rows, weighted * fmpq_mat(count, 1, [-1] * count)
    for i in range(width):
        hessian[i, i] += ridge
    basis = spanning_comparisons(objective, shuffled(count))
    if len(basis) == width:
        return hessian.solve(force)
    frame = fmpq_mat(len(basis), width, [x for j in basis for x in vectors[j]])
    return frame.transpose() * (frame * hessian * frame.transpose()).solve(frame * force)
