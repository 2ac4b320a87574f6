"""The exact volume and centroid, by pyramids over faces (Lemma 10 of docs/soundness.md)."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import factorial
from typing import NamedTuple

from flint import fmpq, fmpq_mat, fmpz

from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import Subspace
from verify.model import limits
from verify.model.rationals import digit_count, to_fraction
from verify.model.system import Integers


class _Face(NamedTuple):
    """``moment`` sums, over a triangulation, each simplex's determinant times all its vertices."""

    moment: fmpq_mat
    basis: list[tuple[int, fmpq_mat]]  # Each row is 1 in its column, and 0 in the earlier ones'.


def volume_and_centroid(space: Subspace, cone: Cone) -> tuple[Fraction, tuple[Fraction, ...]]:
    """For the cone of all walls of a bounded region."""
    # A vertex on many walls lies on many facets, and those need no pyramid.
    order = sorted(cone.rays, key=lambda i: len(cone.tight[i]))
    rays = space.lift([cone.rays[i] for i in order])
    _require_short_answer(rays, space.rank)
    vertices = [fmpq_mat([list(ray)]) / ray[0] for ray in rays]
    walls = [0] * len(cone.on)
    for position, i in enumerate(order):
        for k in cone.tight[i]:
            walls[k] |= 1 << position
    known = {1 << i: _Face(vertex, [(0, vertex)]) for i, vertex in enumerate(vertices)}

    def measure(face: int, neighbours: Iterable[int]) -> _Face:
        if face not in known:
            limits.FACES.enforce(len(known))
            top, facets = (
                face.bit_length() - 1,
                maximal(face & other for other in neighbours if face & ~other),
            )
            bases = (measure(facet, facets) for facet in facets if not facet >> top)
            known[face] = _pyramids(vertices[top], bases)
        return known[face]

    mass, *moment = measure((1 << len(rays)) - 1, walls).moment.entries()
    volume = mass / factorial(space.rank) if space.rank == space.width else fmpq(0)
    centroid = [x / mass for x in moment]
    limits.DIGITS.enforce(max(map(digit_count, (volume, *centroid))) * 101 // 100)
    return to_fraction(volume), tuple(map(to_fraction, centroid))


def maximal(sets: Iterable[int]) -> list[int]:
    """The sets, held as bits, that no other contains."""
    kept: list[int] = []
    for bits in sorted(set(sets), key=int.bit_count, reverse=True):
        if all(bits & ~larger for larger in kept):
            kept.append(bits)
    return kept


def _pyramids(apex: fmpq_mat, bases: Iterable[_Face]) -> _Face:
    moment = apex * 0
    for base in bases:
        rest = apex
        for column, row in base.basis:
            rest = rest - row * rest[0, column]
        column, height = next((j, x) for j, x in enumerate(rest.entries()) if x)
        moment += (base.moment + apex * (base.moment[0, 0] / len(base.basis))) * abs(height)
    return _Face(moment, [*base.basis, (column, rest / height)])


def _require_short_answer(rays: Sequence[Integers], rank: int) -> None:
    """Refuse at once where the denominators of the vertices show that the answer is too long."""
    limits.VOLUME_DIMENSION.enforce(rank - 1)
    common = fmpz(1)
    for ray in rays:
        common = common.lcm(fmpz(ray[0]))
        limits.DIGITS.enforce(2 * digit_count(fmpq(common)))
