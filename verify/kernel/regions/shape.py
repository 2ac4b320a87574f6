"""A region by its facets, and its vertices (Lemmas 8 and 9 of docs/soundness.md)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import (
    Subspace,
    directions,
    inner,
    matrix_of,
    negated,
    positive_dependency,
    whole_point,
)
from verify.kernel.witness import read, require, require_positions, sized
from verify.model import limits
from verify.model.system import Integers

_PLACE = "witness.facets"


class Facets(NamedTuple):
    rows: Sequence[int]
    points: Sequence[Sequence[fmpq]]
    bases: Sequence[Sequence[int]] | None = None


@dataclass(frozen=True)
class Shape:
    """A region that is not empty. Rows are in the coordinates of ``space``; the first is t."""

    space: Subspace
    facets: Sequence[Integers]
    box: Sequence[Integers]

    @property
    def walls(self) -> list[Integers]:
        return [*self.facets, *self.box]


def box_sides(space: Subspace, point: Integers) -> list[Integers]:
    """The forms t - v_i and t + v_i. Those nearest to the point come first, as they cut most."""
    size = space.width - 1
    sides = [(1, *(s * (i == j) for j in range(size))) for i in range(size) for s in (-1, 1)]
    (outer,) = space.lift([point])
    return space.restrict(sorted(sides, key=lambda side: inner(side, outer)))


def check_facets(rows: Sequence[Integers], given: object) -> tuple[Sequence[int], Cone | None]:
    """The lowest row for each facet of the cone, and its rays if the proof goes by them."""
    (numbers, points, bases), width = read(Facets, given, _PLACE), len(rows[0])
    require_positions(numbers, len(rows), _PLACE)
    lowest = {row: i for i, row in reversed(list(enumerate(rows))) if any(row)}
    facets = [rows[i] for i in numbers]
    sized(points, len(numbers), f"{_PLACE}.points")
    for k, (i, entry) in enumerate(zip(numbers, points, strict=True)):
        require(lowest.pop(rows[i], None) == i, _PLACE, f"row {i} is not the lowest of its kind")
        point = whole_point(entry, width, f"{_PLACE}.points")
        alone = all((inner(row, point) > 0) == (j != k) for j, row in enumerate(facets))
        require(alone, f"{_PLACE}.points", f"row {i} is not proved to be needed")
    if bases is not None:
        sized(bases, len(lowest), f"{_PLACE}.bases")
        for i, positions in zip(sorted(lowest.values()), bases, strict=True):
            require_positions(positions, len(facets), f"{_PLACE}.bases")
            basis = [facets[k] for k in positions]
            follows = len(basis) <= width and positive_dependency([*basis, negated(rows[i])], width)
            require(bool(follows), f"{_PLACE}.bases", f"row {i} does not follow from the facets")
        return numbers, None
    cone = cone_of(facets, width)
    require(
        _never_negative(list(lowest), cone.generators()),
        _PLACE,
        "a row does not follow from the facets",
    )
    return numbers, cone


def _never_negative(rows: Sequence[Integers], points: Sequence[Integers]) -> bool:
    """One long integer holds a row's values at all points, each in a field with a sign bit."""
    largest = [max((sum(map(abs, v)) for v in vectors), default=0) for vectors in (rows, points)]
    size = (largest[0] * largest[1]).bit_length() + 1
    for start in range(0, len(points), 64):
        some = points[start : start + 64]
        packed = [
            sum(x << size * k for k, x in enumerate(column)) for column in zip(*some, strict=True)
        ]
        signs = sum(1 << size * k + size - 1 for k in range(len(some)))
        if any((inner(row, packed) + signs) & signs != signs for row in rows):
            return False
    return True


def cone_of(rows: Sequence[Integers], width: int, most: limits.Limit = limits.VERTICES) -> Cone:
    cone = Cone(width, most)
    for row in rows:
        cone.cut(row)
    return cone


def generators(space: Subspace, cone: Cone) -> dict[str, list[tuple[Fraction, ...]]]:
    """The cone of all walls in the interface's terms, in a form that is the same on any route."""
    lines = Subspace(space.lift(cone.lines), space.width)
    rays = space.lift(list(cone.rays.values()))
    if cone.lines:
        whole = fmpq_mat(matrix_of(rays, space.width))
        rays = directions(whole - whole * lines.projector())
    finite = [(t, rest) for t, *rest in rays if t]
    shift = 2 * max(t for t, _ in finite).bit_length()  # Enough to keep any two fractions apart.
    finite.sort(key=lambda point: [(x << shift) // point[0] for x in point[1]])
    points = [tuple([Fraction(x, t) for x in rest]) for t, rest in finite]
    return {
        "vertices": [] if cone.lines else points,
        "rays": sorted(tuple(map(Fraction, rest)) for t, *rest in rays if not t),
        "lines": [tuple(map(Fraction, line[1:])) for line in directions(lines.basis)],
        "points": points if cone.lines else [],
    }
