"""The Hessian at full precision, restricted to the span of the comparisons."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from flint import arb, arb_mat

from verify.kernel.features import PolynomialFeatures
from verify.kernel.free import laplacian
from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.spans import spanning_forest
from verify.kernel.vectors import ball_matrix
from verify.solvers.independence import shuffled, spanning_comparisons
from verify.solvers.line_search import StallError
from verify.solvers.links import Links

Solve = Callable[[Sequence[arb]], list[arb]]


def mids(values: Sequence[arb]) -> list[arb]:
    return [value.mid() for value in values]


def approximate_solve(matrix: arb_mat, right: arb_mat) -> arb_mat:
    try:
        return matrix.solve(right, algorithm="approx").mid()
    except ZeroDivisionError:
        raise StallError("the Hessian is singular at this precision") from None


class Hessian:
    """Linear algebra on the span. Every method works at the current precision."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self.links = objective, Links(objective)

    @cached_property
    def _component(self) -> list[int]:
        return spanning_forest(self.objective.pairs, self.objective.features.size)[1]

    @cached_property
    def connected(self) -> bool:
        return len(set(self._component)) == 1

    @cached_property
    def basis(self) -> list[int]:
        return spanning_comparisons(self.objective, shuffled(len(self.objective.pairs)))

    def frame(self) -> arb_mat | None:
        """Rows that span the comparisons, or None where plain coordinates will do."""
        features = self.objective.features
        if not isinstance(features, PolynomialFeatures) or len(self.basis) == features.width:
            return None
        rows = features.vectors([self.objective.pairs[j] for j in self.basis])
        return ball_matrix(rows, features.width).mid()

    def project(self, theta: Sequence[arb]) -> list[arb]:
        """The shortest theta that gives every comparison the same margin."""
        if not isinstance(self.objective.features, PolynomialFeatures):
            sizes, sums = Counter(self._component), dict.fromkeys(self._component, arb(0))
            for t, root in zip(theta, self._component, strict=True):
                sums[root] += t
            return mids(
                [t - sums[r] / sizes[r] for t, r in zip(theta, self._component, strict=True)]
            )
        if (frame := self.frame()) is None:
            return list(theta)
        image = frame * arb_mat(len(theta), 1, theta)
        columns = frame.transpose()
        return mids((columns * approximate_solve(frame * columns, image)).entries())

    def solver(self, theta: Sequence[arb], ridge: arb) -> Solve:
        """Multiplication by the inverse Hessian, for vectors in the span."""
        features, frame = self.objective.features, self.frame()
        curvatures = self.links.curvatures(theta)
        if isinstance(features, PolynomialFeatures):
            table = features.balls() if frame is None else features.balls() * frame.transpose()
            matrix = self.weighted_gram(table.mid(), curvatures)
        else:
            matrix = laplacian(curvatures, features.size).mid()
            for root in set(self._component) if ridge == 0 else ():
                matrix[root, root] += matrix[root, root] if matrix[root, root] > 0 else 1
        if frame is not None:
            matrix += frame * frame.transpose() * ridge
        else:
            for i in range(matrix.nrows()):
                matrix[i, i] += ridge

        def solve(vector: Sequence[arb]) -> list[arb]:
            right = arb_mat(len(vector), 1, vector)
            if frame is None:
                return approximate_solve(matrix, right).entries()
            return mids((frame.transpose() * approximate_solve(matrix, frame * right)).entries())

        return solve

    def weighted_gram(self, table: arb_mat, curvatures: Mapping[Pair, arb]) -> arb_mat:
        size, width = table.nrows(), table.ncols()
        if size**2 <= 2 * len(curvatures) * width:
            return table.transpose() * (laplacian(curvatures, size).mid() * table).mid()
        rows, pulled = table.tolist(), [[arb(0)] * width for _ in range(size)]
        for (a, b), curvature in curvatures.items():
            for i in range(width):
                force = curvature * (rows[a][i] - rows[b][i])
                pulled[a][i] += force
                pulled[b][i] -= force
        return table.transpose() * arb_mat(size, width, [x for row in pulled for x in row]).mid()
