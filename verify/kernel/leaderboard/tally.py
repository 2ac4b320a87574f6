"""An arena's loss in ball arithmetic, and the sets of votes that may be dropped from it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from flint import arb, arb_mat, fmpq

from verify.kernel.vectors import ball_inverse
from verify.kernel.witness import require, sized
from verify.model.arena import Arena

Sparse: TypeAlias = Sequence[tuple[int, arb]]
"""Positions in theta, with their entries."""


class Drops(NamedTuple):
    """Batch j has ``counts[j]`` votes. Up to ``caps[j]`` of them may go, and ``most`` in all."""

    counts: Sequence[int]
    caps: Sequence[int] = ()
    most: int = 0

    def top(self, values: Iterable[arb]) -> arb:
        """A bound on the sum over the dropped votes, given a value for each batch."""
        total, left = arb(0), self.most
        if not left:
            return total
        bounds = [(x.upper(), cap) for x, cap in zip(values, self.caps, strict=True) if cap]
        require(all(x.is_finite() for x, _ in bounds), "witness", "gives no finite bound")
        for bound, cap in sorted(bounds, key=lambda entry: entry[0], reverse=True):
            if bound < 0 or not left:
                break
            total += min(cap, left) * bound
            left -= min(cap, left)
        return total


class Chance(NamedTuple):
    """The probabilities that the first side wins and loses."""

    win: arb
    lose: arb

    def secants(self, down: arb, up: arb) -> tuple[arb, arb]:
        """The mean slopes of the logistic function, over these distances below and above."""
        slope, below, above = self.win * self.lose, down.expm1(), up.expm1()
        return (
            slope * below / (down * (1 + self.lose * below)),
            slope * above / (up * (1 + self.win * above)),
        )


class Tally:
    """Theta has a strength for each id, and then a coefficient for each covariate."""

    def __init__(self, arena: Arena) -> None:
        size = len(arena.ids)
        self.size, self.width = size, size + len(arena.covariates)
        self.vectors: list[Sparse] = [
            [*lead_vector(a, b), *((i, arb(x)) for i, x in enumerate(differences, size) if x)]
            for a, b, differences in arena.matchups
        ]
        self.batches = [(e, arb(score), arb(weight)) for e, score, weight, *_ in arena.batches]

    def point(self, stated: Sequence[fmpq], place: str) -> list[arb]:
        return list(map(arb, sized(stated, self.width, place)))

    def margins(self, theta: Sequence[arb]) -> list[arb]:
        return [sum([x * theta[i] for i, x in vector], arb(0)) for vector in self.vectors]

    def chances(self, theta: Sequence[arb]) -> list[Chance]:
        return [Chance(1 / (1 + (-x).exp()), 1 / (1 + x.exp())) for x in self.margins(theta)]

    def totals(self, counts: Sequence[int], values: Iterable[arb]) -> list[arb]:
        """For each matchup, the sum over its votes, given a value for each batch."""
        totals = [arb(0)] * len(self.vectors)
        for (matchup, _, _), count, value in zip(self.batches, counts, values, strict=True):
            totals[matchup] += count * value
        return totals

    def combination(self, factors: Sequence[arb]) -> list[arb]:
        """The sum of factor * the matchup's vector."""
        total = [arb(0)] * self.width
        for vector, factor in zip(self.vectors, factors, strict=True):
            for i, x in vector:
                total[i] += factor * x
        return total

    def gradient(self, counts: Sequence[int], chances: Sequence[Chance]) -> list[arb]:
        forces = (weight * (chances[e].win - score) for e, score, weight in self.batches)
        return self.combination(self.totals(counts, forces))


def lead_vector(ahead: int, behind: int) -> Sparse:
    return [(ahead, arb(1)), (behind, arb(-1))]


class Metric:
    """The inverse of the sum of factor * a a^T, for steps that leave the ``pinned`` entries 0.

    It exists only if that matrix is proved to be positive definite.
    """

    def __init__(self, tally: Tally, factors: Sequence[arb], pinned: Collection[int]) -> None:
        matrix = [[arb(0)] * tally.width for _ in range(tally.width)]
        for vector, factor in zip(tally.vectors, factors, strict=True):
            for i, x in vector:
                row, scaled = matrix[i], factor * x
                for k, y in vector:
                    row[k] += scaled * y
        for i in pinned:  # A block of the identity keeps the positions, and is zeroed below.
            for k in range(tally.width):
                matrix[i][k] = matrix[k][i] = arb(int(i == k))
        require(_is_definite(matrix), "witness", "does not show that the loss curves upward")
        self._inverse: list[list[arb]] = ball_inverse(arb_mat(matrix)).tolist()
        for i in pinned:
            self._inverse[i][i] = arb(0)

    def square(self, vector: Sparse) -> arb:
        inverse = self._inverse
        return sum([x * y * inverse[i][k] for i, x in vector for k, y in vector], arb(0))

    def length(self, vector: Sparse) -> arb:
        """An upper bound."""
        return self.square(vector).abs_upper().sqrt()

    def solve(self, vector: Sequence[arb]) -> list[arb]:
        return (arb_mat(self._inverse) * arb_mat(len(vector), 1, vector)).entries()


def _is_definite(matrix: Sequence[Sequence[arb]]) -> bool:
    """A symmetric matrix is, exactly if a leading block and its Schur complement are."""
    if len(matrix) == 1:
        return matrix[0][0] > 0
    half = len(matrix) // 2
    corner = [row[:half] for row in matrix[:half]]
    if not _is_definite(corner):
        return False
    side = arb_mat([row[half:] for row in matrix[:half]])
    through = side.transpose() * ball_inverse(arb_mat(corner)) * side
    return _is_definite((arb_mat([row[half:] for row in matrix[half:]]) - through).tolist())
