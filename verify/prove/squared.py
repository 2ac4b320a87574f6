"""The exact minimiser of the squared loss, from its normal equations."""

from flint import fmpq_mat

from verify.kernel.problem import Problem
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.prove.proposal import Proof, rationals, submit, written_vector
from verify.solvers.independence import shuffled, spanning_comparisons

_BITS = 128


def prove_squared(problem: Problem) -> Proof | None:
    """None where the minimiser is irrational, too long to write, or outside the bound."""
    try:
        theta = written_vector(_least_norm_solution(problem).entries())
        return submit(problem, "stationary/1", _BITS, theta=theta, multiplier="0", kinks=[])
    except (UndecidedError, CertificateError, LimitError):
        return None


def _least_norm_solution(problem: Problem) -> fmpq_mat:
    count, width, purpose = len(problem.pairs), problem.features.width, "an exact solution"
    ridge, *weights = rationals([problem.ridge, *problem.weights], purpose)
    vectors = [rationals(vector, purpose) for vector in problem.features.vectors(problem.pairs)]
    rows = fmpq_mat(count, width, [x for vector in vectors for x in vector])
    scaled = [2 * w * x for w, vector in zip(weights, vectors, strict=True) for x in vector]
    weighted = fmpq_mat(count, width, scaled).transpose()
    hessian, force = weighted * rows, weighted * fmpq_mat(count, 1, [-1] * count)
    for i in range(width):
        hessian[i, i] += ridge
    basis = spanning_comparisons(problem, shuffled(count))
    if len(basis) == width:
        return hessian.solve(force)
    frame = fmpq_mat(len(basis), width, [x for j in basis for x in vectors[j]])
    return frame.transpose() * (frame * hessian * frame.transpose()).solve(frame * force)
