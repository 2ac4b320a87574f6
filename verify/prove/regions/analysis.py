"""One region, worked out part by part as it is asked for, and the witness for those parts."""

from __future__ import annotations

import logging
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.regions.cone import Cone
from verify.kernel.regions.parts import RegionWitness
from verify.kernel.regions.shape import Facets, Shape, box_sides, cone_of, generators
from verify.kernel.regions.status import Emptiness, HullWitness
from verify.kernel.regions.volume import volume_and_centroid
from verify.model import limits
from verify.model.errors import UndecidedError
from verify.model.system import Integers
from verify.prove.proposal import written
from verify.prove.regions.forms import Forms
from verify.prove.regions.hull import Hull, find_hull, minimal_conflict, span
from verify.prove.regions.outline import Outline, find_outline
from verify.prove.regions.rows import Rows
from verify.solvers.nearest import unit_rows
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)
MOST_VERTICES = 20_000


def _exact(point: Integers) -> list[fmpq]:
    return list(map(fmpq, point))


class Analysis:
    """Everything here is computed exactly, but only ``witness`` lets the kernel confirm it."""

    def __init__(self, rows: Rows, most_vertices: int = MOST_VERTICES) -> None:
        self.rows, self.constraints = rows, rows.constraints
        self.most = limits.Limit(most_vertices, "vertices and rays that --max-vertices sets")
        self._earlier: tuple[Hull, Outline] | None = None
        self._base, self._cuts = rows, tuple[tuple[Integers, int], ...]()

    def cut(self, row: tuple[Integers, int], strict: bool) -> Analysis:
        """The region with one more row. It starts from the facets and rays found so far."""
        base, cuts, header = self._base, (*self._cuts, row), self.rows.header
        count = len(base.floats)
        rows = Rows(
            replace(header, strict=header.strict | {count + len(cuts)}) if strict else header,
            lambda i: base.row(i) if i < count else cuts[i - count],
            np.vstack([self.rows.floats, unit_rows([row[0]], len(row[0]))]),
        )
        smaller = Analysis(rows, self.most.most)
        smaller._base, smaller._cuts = base, cuts
        smaller._earlier = (self.hull, self.outline) if "outline" in vars(self) else self._earlier
        return smaller

    @cached_property
    def hull(self) -> Hull:
        _log.info("Looking for a point inside %d rows", len(self.rows.floats))
        with one_thread():
            return find_hull(self.constraints)

    @property
    def inside(self) -> Integers:
        """A point (t, z) strictly inside all rows and the box, in the hull's coordinates."""
        if (point := self.hull.point) is None:
            raise UndecidedError("the region is empty")
        if not self.constraints.comparisons:
            return point
        outer = (fmpq_mat([list(point)]) * self.hull.space.basis).entries()[1:]
        return (2 * int(max(abs(x) for x in outer).floor()) + 2, *point[1:])

    @cached_property
    def far(self) -> Hull | None:
        """The span of the directions in which the region goes on. None within a box."""
        forms = self.hull.forms
        return None if self.constraints.comparisons else span(forms, [forms.exact(0)])

    @cached_property
    def status(self) -> str:
        if self.hull.point is None:
            return "empty"
        if self.far is not None and self.far.space.rank:
            return "unbounded"
        full = self.hull.space.rank == self.hull.space.width
        return "full-dimensional" if full else "lower-dimensional"

    @cached_property
    def conflict(self) -> list[int]:
        return minimal_conflict(self.constraints, self.hull)

    @cached_property
    def outline(self) -> Outline:
        hull, earlier = self.hull, None
        if self._earlier is not None and self._earlier[0].space.rank == hull.space.rank:
            earlier = self._earlier[1], self._earlier[0].forms.count
        self._earlier = None
        comparisons = self.constraints.comparisons
        with one_thread():
            return find_outline(hull.forms, hull.point or (), self.most, comparisons, earlier)

    @cached_property
    def shape(self) -> Shape:
        space, point = self.hull.space, self.hull.point or ()
        box = box_sides(space, point) if self.constraints.comparisons else []
        return Shape(space, list(map(self.hull.forms.exact, self.outline.facets)), box)

    @cached_property
    def open_cone(self) -> Cone:
        """The rays before the box is applied."""
        _log.info("Listing the rays of %d facets", len(self.shape.facets))
        return self.outline.cone or cone_of(self.shape.facets, self.hull.space.rank, self.most)

    @cached_property
    def cone(self) -> Cone:
        cone = self.open_cone.copy()
        sides = Forms.of(self.shape.box, cone.width)
        waiting = np.arange(sides.count)
        while len(waiting):  # Most sides cut nothing once the nearest has been applied.
            cone.cut(sides.exact(int(waiting[0])))
            waiting = waiting[1:][sides.least_signs(waiting[1:], cone.generators()) < 0]
        return cone

    @cached_property
    def generators(self) -> dict[str, list[tuple[Fraction, ...]]]:
        return generators(self.hull.space, self.cone)

    @cached_property
    def measures(self) -> tuple[Fraction, tuple[Fraction, ...]]:
        return volume_and_centroid(self.hull.space, self.cone)

    def conflict_witness(self) -> dict[str, object]:
        conflict, points = self.conflict, []
        for left_out in conflict:
            hull = find_hull(self.constraints.pick([i for i in conflict if i != left_out]))
            point = hull.point or ()
            if self.constraints.comparisons and not any(point[1:]):  # The rest is a subspace.
                point = (1,) * len(point)
            points.append(_exact(hull.space.lift([point])[0]))
        numbers, circuits = [0, *conflict], find_hull(self.constraints.pick(conflict)).circuits
        renumbered = [[numbers[k] for k in circuit] for circuit in circuits]
        return dict(written(Emptiness(conflict, renumbered, points)))

    def witness(self, parts: Collection[str]) -> dict[str, object]:
        """The hull, and the facets if any part rests on them."""
        hull, facets = HullWitness(self.hull.circuits, _exact(self.hull.point or ())), None
        if self.far is not None and self.status == "unbounded":
            ray = self.far.point or ()
            (outer,) = self.far.space.lift([ray if any(ray) else (1,) * len(ray)])
            hull = hull._replace(ray=_exact(outer))
        elif self.far is not None:
            hull = hull._replace(bounded=self.far.circuits)
        if parts:
            outline = self.outline
            facets = Facets(outline.facets, list(map(_exact, outline.points)))
            if outline.bases is not None:
                position = {number: k for k, number in enumerate(outline.facets)}
                bases = [[position[i] for i in basis] for _, basis in sorted(outline.bases.items())]
                facets = facets._replace(bases=bases)
        return dict(written(RegionWitness(written(hull), written(facets))))
