"""The claim about a region, part by part."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from verify.kernel.claim import Enclosed
from verify.kernel.regions.centres import check_analytic, check_chebyshev
from verify.kernel.regions.shape import Shape, box_sides, check_facets, cone_of, generators
from verify.kernel.regions.status import check_conflict, check_hull
from verify.kernel.regions.volume import volume_and_centroid
from verify.kernel.witness import Unread, read, refusing
from verify.model.region_question import RegionQuestion
from verify.model.system import System

KEYS = {
    "facets": ("facets",),
    "vertices": ("vertices", "rays", "lines", "points"),
    "volume": ("volume",),
    "centroid": ("centroid",),
    "chebyshev": ("chebyshev",),
    "analytic": ("analytic",),
}
"""The keys that each part of the question adds to the claim."""


class RegionWitness(NamedTuple):
    """Each part is read only if the question needs it."""

    hull: Unread
    facets: Unread | None = None
    chebyshev: Unread | None = None
    analytic: Unread | None = None


@refusing()
def derive_empty(system: System, question: RegionQuestion, given: object) -> dict[str, object]:
    conflict = check_conflict(system, given)
    found = {"status": "empty", "dimension": -1, "conflict": conflict}
    parts = dict.fromkeys(("facets", *KEYS["vertices"]), ()) | {"volume": Fraction(0)}
    return _findings(system, question, found, parts)


@refusing()
def derive_region(system: System, question: RegionQuestion, given: object) -> dict[str, object]:
    return _findings(system, question, *_derive_parts(system, question, read(RegionWitness, given)))


def _findings(
    system: System, question: RegionQuestion, found: dict[str, object], parts: Mapping[str, object]
) -> dict[str, object]:
    if system.comparisons:
        found["dropped_count"] = sum(not any(row) for row, _ in system.rows)
    return found | {key: parts.get(key) for part in question.parts for key in KEYS[part]}


def _derive_parts(
    system: System, question: RegionQuestion, witness: RegionWitness
) -> tuple[dict[str, object], dict[str, object]]:
    space, rows, point, status = check_hull(system, witness.hull)
    found: dict[str, object] = {"status": status, "dimension": space.rank - 1}
    asked = set(question.parts) & ({"facets", "vertices"} if status == "unbounded" else KEYS.keys())
    if not asked:
        return found, {}
    numbers, cone = check_facets(rows, witness.facets)
    box = box_sides(space, point) if system.comparisons else []
    shape = Shape(space, [rows[i] for i in numbers], box)
    parts: dict[str, object] = {"facets": sorted(filter(None, numbers))}
    if asked & {"vertices", "volume", "centroid"}:
        cone = cone or cone_of(shape.facets, space.rank)
        for side in box:
            cone.cut(side)
        parts |= generators(space, cone)
        if asked & {"volume", "centroid"}:
            parts["volume"], parts["centroid"] = volume_and_centroid(space, cone)
    if "chebyshev" in asked:
        radius, centre = check_chebyshev(shape, witness.chebyshev, question.digits)
        parts["chebyshev"] = {"radius": Enclosed(radius), "centre": list(map(Enclosed, centre))}
    if "analytic" in asked:
        parts["analytic"] = list(map(Enclosed, check_analytic(shape, witness.analytic)))
    return found, parts
