"""Quick choices of independent rows, by elimination modulo a prime."""

from collections.abc import Sequence
from functools import lru_cache
from math import gcd
from random import Random

from flint import ctx, fmpq, nmod_mat

from verify.kernel.free import FreeFeatures
from verify.kernel.objective import Objective
from verify.kernel.spans import spanning_forest
from verify.kernel.vectors import Vector, ball_matrix

# An unlucky prime only makes the rank look smaller, and the kernel then refuses the proposal.
_PRIME = 4_611_686_018_427_387_733
_IRRATIONAL_BITS = 1024
_MANY = 20_000


def independent_rows(rows: Sequence[Vector], width: int) -> list[int]:
    """The positions of the rows that do not depend on earlier ones."""
    if not rows:
        return []
    if not all(isinstance(entry, fmpq) for row in rows for entry in row):
        return _independent_balls(rows, width)
    exact = [entry for row in rows for entry in row if isinstance(entry, fmpq)]
    inverses = {q: pow(q, -1, _PRIME) if q % _PRIME else 0 for q in {int(x.q) for x in exact}}
    residues = [x.p * inverses[int(x.q)] for x in exact]
    echelon, rank = nmod_mat(len(rows), width, residues, _PRIME).transpose().rref()
    pivots, column = [], 0
    for i in range(rank):
        while not echelon[i, column]:
            column += 1
        pivots.append(column)
    return pivots


def _independent_balls(rows: Sequence[Vector], width: int) -> list[int]:
    chosen: list[int] = []
    with ctx.workprec(max(ctx.prec, _IRRATIONAL_BITS)):
        for j in range(len(rows)):
            trial = ball_matrix([rows[i] for i in (*chosen, j)], width)
            if len(chosen) < width and (trial * trial.transpose()).det() > 0:
                chosen.append(j)
    return chosen


def spanning_comparisons(objective: Objective, preferred: Sequence[int]) -> list[int]:
    """A basis of the span of these comparisons, taking earlier ones first."""
    features = objective.features
    few = preferred[: 4 * features.width]  # On large data these often span all there is.
    if features.names and 10 * len(few) < len(preferred):
        basis = spanning_comparisons(objective, few)
        if len(basis) == features.width:
            return basis
    number: dict[int, int] = {}  # Only the candidates that these comparisons mention.
    ends = [number.setdefault(c, len(number)) for j in preferred for c in objective.pairs[j]]
    kept, _ = spanning_forest(list(zip(ends[0::2], ends[1::2], strict=True)), len(number))
    forest = [preferred[i] for i in kept]
    if isinstance(features, FreeFeatures):
        return forest
    basis = []
    start, step = 0, 2 * features.width
    while start < len(forest) and len(basis) < features.width:
        trial = basis + forest[start : start + step]
        rows = features.vectors([objective.pairs[j] for j in trial])
        basis = [trial[i] for i in independent_rows(rows, features.width)]
        start, step = start + step, 2 * step
    return basis


@lru_cache(maxsize=1)
def shuffled(count: int) -> Sequence[int]:
    """A fixed order that spreads a choice over the data: neighbours are often near-parallel."""
    if count < _MANY:
        return Random(0).sample(range(count), count)
    stride = next(step for step in range(int(0.618 * count), count) if gcd(step, count) == 1)
    return [position % count for position in range(0, stride * count, stride)]
