"""The price of some demands by cvxpy, which shares no code with the package."""

import warnings
from fractions import Fraction

import cvxpy as cp
import numpy as np

from support import oracle

LOSSES = {
    "bradley-terry": cp.logistic,
    "exponential": cp.exp,
    "squared": lambda x: cp.square(1 + x),
    "hinge": lambda x: cp.pos(1 + x),
}
SLACK = 1e-5


def price(document, weights, demanded):
    """Raises ArithmeticError where cvxpy has no answer."""
    rule = document["rule"]
    if rule["loss"] not in LOSSES:
        raise ArithmeticError("no solver for this loss")
    # Clarabel's status depends on the order of the rows, and a set's order on the process.
    weights, demanded = dict(sorted(weights.items())), sorted(demanded)
    phi = {c: np.array(x, dtype=float) for c, x in oracle.feature_map(document).items()}
    theta = cp.Variable(len(next(iter(phi.values()))))
    rows = np.array([phi[b] - phi[a] for a, b in weights])
    shares = np.array(list(weights.values()), dtype=float)
    shares /= shares.sum() if rule.get("reduction") == "mean" else 1
    loss = shares @ LOSSES[rule["loss"]](rows @ theta) if weights else 0
    loss += float(Fraction(rule.get("ridge", 0))) / 2 * cp.sum_squares(theta)
    inside = [cp.norm(theta) <= float(Fraction(b)) for b in [rule.get("norm_bound")] if b]

    def least(pairs):
        met = [(phi[a] - phi[b]) @ theta >= 0 for a, b in pairs]
        problem = cp.Problem(cp.Minimize(loss), inside + met)
        try:
            with warnings.catch_warnings(action="ignore"):
                problem.solve(solver=cp.CLARABEL)
        except cp.SolverError as error:
            raise ArithmeticError(error) from error
        if problem.status != cp.OPTIMAL:
            raise ArithmeticError(problem.status)
        return problem.value

    return least(demanded) - least(())
