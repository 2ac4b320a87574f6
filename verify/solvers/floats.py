"""A problem in floating point: quick starting points, and Hessians that are good enough."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray
from scipy import sparse, special
from scipy.linalg import qr
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import cg

from verify.formats.sidecars import to_numpy
from verify.kernel.features import PolynomialFeatures
from verify.kernel.objective import Objective
from verify.kernel.stored import StoredFeatures
from verify.model.losses import Loss
from verify.model.symbolic import Real, ball
from verify.solvers.line_search import StallError, step_length
from verify.solvers.threads import one_thread

Array: TypeAlias = NDArray[np.float64]
Elementwise: TypeAlias = Callable[[Array], Any]
_WORST_CONDITION = 1e11
_MOST_TO_INVERT = 1_500  # Free rewards. With more, conjugate gradients serve each vector.


def to_floats(values: Sequence[Real | arb]) -> Array:
    """Too large a value becomes infinite, where float() of a rational would raise."""
    return np.array([float(v if isinstance(v, arb) else ball(v)) for v in values], dtype=float)


def _logistic(x: Array) -> Any:
    """Several times quicker than SciPy's."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-x))


def _hazard(x: Array) -> Any:
    return np.sqrt(2 / np.pi) / special.erfcx(x / np.sqrt(2))


def _on_balls(function: Callable[[arb], arb]) -> Elementwise:
    """Slow, but it serves any loss."""
    return np.vectorize(lambda x: float(function(arb(float(x)))), otypes=[float])


def float_derivatives(loss: Loss) -> tuple[Elementwise, Elementwise]:
    if loss.formula is not None:
        from verify.solvers.algebra import vectorised  # SymPy is slow to import.

        return vectorised(loss.formula.first), vectorised(loss.formula.second)
    named: dict[str, tuple[Elementwise, Elementwise]] = {
        "bradley-terry": (_logistic, lambda x: (e := np.exp(-np.abs(x))) / (1 + e) ** 2),
        "exponential": (np.exp, np.exp),
        "squared": (lambda x: 2 * (1 + x), lambda _: 2.0),
        "probit": (_hazard, lambda x: _hazard(x) * (_hazard(x) - x)),
    }
    return named.get(loss.name) or (_on_balls(loss.slope), _on_balls(loss.curvature))


def float_table(features: PolynomialFeatures, origins: Any) -> Array:
    """Each candidate's features minus another's, so that a large common offset costs no digits."""
    if isinstance(features, StoredFeatures):
        table: Array = to_numpy(features.array).astype(float)
        table -= table.take(origins, axis=0)
        return table
    rows = features.rows
    shifted = [
        a - b
        for row, origin in zip(rows, origins, strict=True)
        for a, b in zip(row, rows[origin], strict=True)
    ]
    return to_floats(shifted).reshape(features.size, features.width)


class FloatProblem:
    """The weights, and the comparisons as an incidence matrix times a table of features."""

    def __init__(self, objective: Objective) -> None:
        self.objective, features = objective, objective.features
        count = len(objective.pairs)
        self.weights = to_floats(objective.weight_balls())
        self.ends = np.fromiter(chain.from_iterable(objective.pairs), int).reshape(count, 2)
        self.incidence = sparse.csr_array(
            (np.tile([-1.0, 1.0], count), self.ends.ravel(), np.arange(0, 2 * count + 1, 2)),
            shape=(count, features.size),
        )

    @cached_property
    def component(self) -> Any:
        """For each candidate, the first member of its component."""
        size = self.objective.features.size
        links = sparse.coo_array((np.ones(len(self.ends)), self.ends.T), shape=(size, size))
        labels = connected_components(links, directed=False)[1]
        return np.unique(labels, return_index=True)[1][labels]

    @cached_property
    def table(self) -> Any:
        features = self.objective.features
        if isinstance(features, PolynomialFeatures):
            return float_table(features, self.component)
        return sparse.identity(features.size, format="csr")

    @cached_property
    def _rows(self) -> Any:
        """Where few comparisons share a candidate, their differences are the smaller table."""
        features = self.objective.features
        if not isinstance(features, PolynomialFeatures) or len(self.ends) > features.size:
            return None
        if isinstance(features, StoredFeatures) and features.array.code in "fd":
            return self.incidence @ to_numpy(features.array)
        return self.incidence @ self.table

    def _vectors(self, positions: Sequence[int]) -> Any:
        listed = list(positions)
        return self.incidence[listed] @ self.table if self._rows is None else self._rows[listed]


class FloatNewton(FloatProblem):
    """Newton's method in floats. It raises StallError where floats are not enough."""

    def __init__(self, objective: Objective, rank: Callable[[], int]) -> None:
        super().__init__(objective)
        self._rank = rank
        self._slope, self._curvature = float_derivatives(objective.loss)

    def _arguments(self, theta: Array) -> Any:
        return self.incidence @ (self.table @ theta) if self._rows is None else self._rows @ theta

    @np.errstate(all="ignore")
    def largest_margin(self, theta: Sequence[arb]) -> arb:
        scale = max(abs(entry.mid()) for entry in theta)
        scaled = to_floats([entry / scale if scale > 0 else entry for entry in theta])
        return scale * float(np.abs(self._arguments(scaled)).max())

    def _gradient(self, arguments: Array) -> Any:
        """Of the loss alone."""
        forces = self.weights * self._slope(arguments)
        if self._rows is not None:
            return forces @ self._rows
        return self.table.T @ (self.incidence.T @ forces)

    @np.errstate(all="ignore")
    def minimise(self, start: Sequence[arb], ridge: arb) -> list[arb]:
        theta, stiffness = to_floats(start), float(ridge)
        for _ in range(100):
            arguments = self._arguments(theta)
            gradient = self._gradient(arguments) + stiffness * theta
            step = -self._inverse_hessian(arguments, stiffness)(gradient)
            change = self._arguments(step)
            if not np.abs(change).max() > 1e-9:
                return [arb(t) for t in np.nan_to_num(theta + step).tolist()]
            theta = theta + self._length(theta, step, arguments, change, stiffness) * step
        raise StallError("Newton's method did not settle in floating point")

    def _length(
        self, theta: Array, step: Array, start: Array, change: Array, ridge: float
    ) -> float:
        """The arguments go from ``start`` by ``change`` in one step."""
        weighted = self.weights * change

        def slope(t: float) -> Any:
            return (
                np.sum(weighted * self._slope(start + t * change))
                + ridge * (theta + t * step) @ step
            )

        scale = abs(slope(0))
        return step_length(lambda t: float(slope(t) / scale))

    @np.errstate(all="ignore")
    def solver(self, theta: Sequence[arb], ridge: arb) -> Callable[[Sequence[arb]], list[arb]]:
        """Approximate multiplication by the inverse Hessian, for vectors of any magnitude."""
        inverse = self._inverse_hessian(self._arguments(to_floats(theta)), float(ridge))

        def solve(vector: Sequence[arb]) -> list[arb]:
            scale = max(abs(entry.mid()) for entry in vector)
            if scale == 0:
                return [arb(0)] * len(vector)
            with np.errstate(all="ignore"):
                result = inverse(to_floats([entry / scale for entry in vector]))
            return [(scale * entry).mid() for entry in result.tolist()]

        return solve

    @np.errstate(all="ignore")
    def stiff_comparisons(self, theta: Sequence[arb], sample: Sequence[int]) -> list[int]:
        """The sample, beginning with comparisons that are well curved and far from dependent."""
        rows = self._vectors(sample)
        curvatures = self.weights[list(sample)] * self._curvature(rows @ to_floats(theta))
        pivots = qr(np.nan_to_num(rows.T * curvatures), mode="r", pivoting=True)[1]
        return [sample[i] for i in pivots]

    def couplings(
        self, theta: Sequence[arb], ridge: arb, positions: Sequence[int]
    ) -> Iterator[Array]:
        """For each p at these positions, a_p . H^-1 a_j for every j."""
        with np.errstate(all="ignore"):
            arguments = self._arguments(to_floats(theta))
            inverse = self._inverse_hessian(arguments, float(ridge), often=True)
        vectors = sparse.csr_array(self._vectors(positions))
        return (self._arguments(inverse(vectors[[k]].toarray()[0])) for k in range(len(positions)))

    def _inverse_hessian(self, arguments: Array, ridge: float, often: bool = False) -> Elementwise:
        curvatures = self.weights * self._curvature(arguments)
        if self.objective.features.names is None:
            return self._graph_inverse(self._laplacian(curvatures), ridge, often)
        with one_thread():
            gram = self._gram(curvatures)
            return self._dense_inverse(gram + ridge * np.eye(len(gram)), ridge)

    def _gram(self, curvatures: Array) -> Any:
        if self._rows is not None:
            return self._rows.T @ (curvatures[:, None] * self._rows)
        return self.table.T @ (self._laplacian(curvatures) @ self.table)

    def _laplacian(self, curvatures: Array) -> Any:
        return self.incidence.T @ sparse.diags_array(curvatures) @ self.incidence

    def _dense_inverse(self, hessian: Array, ridge: float) -> Elementwise:
        if not np.isfinite(hessian).all():
            raise StallError("the Hessian overflows in floating point")
        diagonal = hessian.diagonal()
        scale = 1 / np.sqrt(np.where(diagonal > 0, diagonal, 1))
        values, vectors = np.linalg.eigh(hessian * scale * scale[:, None])
        dropped = 0 if ridge or values[0] * _WORST_CONDITION > 1 else len(values) - self._rank()
        values, vectors = values[dropped:], vectors[:, dropped:] * scale[:, None]
        if not (values * _WORST_CONDITION > 1).all():
            raise StallError("the Hessian is too ill-conditioned for floating point")
        return lambda vector: vectors @ (vectors.T @ vector / values)

    def _graph_inverse(self, laplacian: Any, ridge: float, often: bool) -> Elementwise:
        # Without a ridge, a spring on one member of each component removes the free shift.
        is_root = self.component == np.arange(len(self.component))
        springs = is_root * np.maximum(laplacian.diagonal(), self.weights.min())
        matrix = laplacian + sparse.diags_array(springs * (ridge == 0) + ridge)
        if often and len(is_root) <= _MOST_TO_INVERT:
            return self._dense_inverse(matrix.toarray(), 1.0)
        jacobi = sparse.diags_array(1 / matrix.diagonal())

        def solve(vector: Array) -> Any:
            solution, failed = cg(matrix, vector, rtol=1e-12, M=jacobi)
            if failed:
                raise StallError("conjugate gradients did not converge")
            return solution

        return solve
