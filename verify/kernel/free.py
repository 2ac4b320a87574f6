"""Free rewards: each candidate has a reward of its own."""

from collections.abc import Mapping, Sequence

from flint import arb, arb_mat

from verify.kernel.features import Combination, Features
from verify.kernel.profile import Pair
from verify.kernel.spans import spanning_forest
from verify.kernel.vectors import Vector, dot
from verify.model.symbolic import ZERO, Real


class FreeFeatures(Features):
    """Spans are components of a graph."""

    def __init__(self, size: int) -> None:
        self.size, self.width, self.names = size, size, None

    def rewards(self, theta: Sequence[arb]) -> list[arb]:
        return list(theta)

    def exact_rewards(self, theta: Vector) -> list[Real]:
        return list(theta)

    def combine_balls(self, coefficients: Sequence[arb]) -> list[arb]:
        return list(coefficients)

    def combine(self, combination: Combination) -> list[Real]:
        return [combination.get(c, ZERO) for c in range(self.size)]

    def alike(self, a: int, b: int) -> bool:
        return a == b

    def spanned(self, pairs: Sequence[Pair], queries: Sequence[Pair]) -> list[bool]:
        _, component = spanning_forest(pairs, self.size)
        return [component[a] == component[b] for a, b in queries]

    def spanned_axes(self, pairs: Sequence[Pair]) -> list[bool]:
        return [False] * self.size

    def reach(self, pairs: Sequence[Pair]) -> list[arb]:
        is_forest = len(spanning_forest(pairs, self.size)[0]) == len(pairs)
        return [arb(self.size).sqrt() if is_forest else arb.nan()] * self.size

    def orthogonal(self, left: Sequence[Combination], right: Sequence[Combination]) -> bool:
        touching: dict[int, list[Combination]] = {}
        for u in left:
            for c in u:
                touching.setdefault(c, []).append(u)
        return all(
            dot(u.values(), (v.get(c, ZERO) for c in u)) == 0
            for v in right
            for shared in v
            for u in touching.get(shared, ())
        )


def laplacian(curvatures: Mapping[Pair, arb], size: int) -> arb_mat:
    """The Hessian in the candidates' rewards, given each pair's weighted curvature."""
    entries = [arb(0)] * size**2
    for (a, b), curvature in curvatures.items():
        entries[a * size + a] += curvature
        entries[b * size + b] += curvature
        entries[a * size + b] = entries[b * size + a] = entries[a * size + b] - curvature
    return arb_mat(size, size, entries)
