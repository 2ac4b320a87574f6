"""Whether a ranking is feasible, for the axioms that speak of feasible rankings only."""

from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq_mat

from verify.kernel.features import Features
from verify.kernel.free import FreeFeatures
from verify.kernel.rank import rational_matrix
from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import directions, inner
from verify.model.errors import UndecidedError


def is_feasible(features: Features, ranking: Sequence[int]) -> bool:
    """Whether some reward of the class gives this strict ranking."""
    if isinstance(features, FreeFeatures):
        return True
    steps = features.vectors([(lower, upper) for upper, lower in pairwise(ranking)])
    if (matrix := rational_matrix(steps, features.width)) is None:
        raise UndecidedError("the feasibility of a ranking needs rational coordinates")
    # The margins that rewards can give are the span of the columns, so a basis of it will do.
    basis, rank = matrix.transpose().rref()
    if rank in (0, len(steps)):
        return rank == len(steps)
    columns = fmpq_mat(rank, len(steps), basis.entries()[: rank * len(steps)])
    cone, rows = Cone(rank), directions(columns.transpose())
    for row in rows:
        cone.cut(row)
    return all(any(inner(row, ray) > 0 for ray in cone.generators()) for row in rows)
