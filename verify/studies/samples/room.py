"""The angle from the limit to the edge of the voters' cone, within their span."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.rank import rank, rational_matrix
from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import directions
from verify.kernel.uniform.directions import RealCone
from verify.kernel.vectors import Vector, ball_dot, ball_inverse, ball_matrix, dot
from verify.model import limits
from verify.model.errors import LimitError, UndecidedError
from verify.model.symbolic import ONE
from verify.studies.samples.limit import BITS, Limit, norm

_FACETS = limits.Limit(2_000, "facets of the voters' cone")


class Room(NamedTuple):
    """``sine`` encloses that of the angle if ``exact``, and otherwise a lower bound on it."""

    rank: int
    sine: arb
    exact: bool


def _basis(voters: Sequence[Vector], width: int) -> list[Vector]:
    if (matrix := rational_matrix(voters, width)) is not None:
        echelon, size = matrix.rref()
        return list(echelon.tolist()[:size])
    if rank(voters, width) == width:
        return [[fmpq(i == j) for j in range(width)] for i in range(width)]
    basis: list[Vector] = []
    for voter in voters:
        if rank([*basis, voter], width) > len(basis):
            basis.append(voter)
    return basis


def _by_facets(limit: Limit, basis: Sequence[Vector]) -> arb:
    """The facets' normals are the extreme rays of the unanimous directions in the span."""
    size = len(basis)
    rows: list[Any] = [tuple(dot(v, b) for b in basis) for v in limit.problem.directions]
    matrix = rational_matrix(rows, size)
    cone = RealCone(size, _FACETS) if matrix is None else Cone(size, _FACETS)
    for row in rows if matrix is None else directions(matrix):
        cone.cut(row)
    rays = ball_matrix([[ONE * x for x in ray] for ray in cone.generators()], size)
    normals, along = (rays * ball_matrix(basis, limit.dimension)).tolist(), limit.direction()
    return reduce(arb.min, (ball_dot(along, normal) / norm(normal) for normal in normals))


def _by_trace(limit: Limit, basis: Sequence[Vector]) -> arb:
    """A lower bound that lists no facets: a sum of terms >= 0 is at least their Euclidean norm."""
    problem, spanning = limit.problem, ball_matrix(basis, limit.dimension)
    pairs = zip(problem.weights, problem.units, strict=True)
    weighted = ball_matrix([[weight * x for x in unit] for weight, unit in pairs], limit.dimension)
    votes = weighted * spanning.transpose()
    ratio = ball_inverse(votes.transpose() * votes) * spanning * spanning.transpose()
    pull = norm(ball_matrix([problem.pull], limit.dimension).entries())
    return 1 / (pull * ratio.trace().sqrt())


def room_in_cone(limit: Limit) -> Room:
    """For voters with two distinct directions and a unanimous one."""
    with ctx.workprec(BITS):
        basis = _basis(limit.problem.directions, limit.dimension)
        try:
            room = Room(len(basis), _by_facets(limit, basis), exact=True)
        except (LimitError, UndecidedError):
            room = Room(len(basis), _by_trace(limit, basis), exact=False)
    if not room.sine > 0:
        raise UndecidedError("the limit could not be told apart from the edge of the voters' cone")
    return room
