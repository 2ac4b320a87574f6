"""From a certificate about a region to acceptance or refusal."""

from collections.abc import Mapping
from fractions import Fraction

from verify.kernel.regions.centres import check_analytic, check_chebyshev
from verify.kernel.regions.shape import Shape, box_sides, check_facets, cone_of, generators
from verify.kernel.regions.status import check_conflict, check_hull
from verify.kernel.regions.volume import volume_and_centroid
from verify.kernel.statement import Enclosed
from verify.kernel.witness import refusing
from verify.model import fields
from verify.model.question import RegionQuestion
from verify.model.system import System

KINDS = ("region/1", "empty-region/1")
KEYS = {
    "facets": ("facets",),
    "vertices": ("vertices", "rays", "lines", "points"),
    "volume": ("volume",),
    "centroid": ("centroid",),
    "chebyshev": ("chebyshev",),
    "analytic": ("analytic",),
}
"""The keys that each part of the question adds to the claim."""


def derive(
    system: System, question: RegionQuestion, kind: str, witness: object
) -> dict[str, object]:
    """The claim that the witness proves, with exact numbers and balls in place of text."""
    parts: Mapping[str, object]
    with refusing():
        if kind == "empty-region/1":
            conflict = check_conflict(system, witness)
            found: dict[str, object] = {"status": "empty", "dimension": -1, "conflict": conflict}
            parts = dict.fromkeys(("facets", *KEYS["vertices"]), ()) | {"volume": Fraction(0)}
        else:
            found, parts = _derive_parts(system, question, witness)
    if system.comparisons:
        found["dropped_count"] = sum(not any(row) for row, _ in system.rows)
    return found | {key: parts.get(key) for part in question.parts for key in KEYS[part]}


def _derive_parts(
    system: System, question: RegionQuestion, witness: object
) -> tuple[dict[str, object], dict[str, object]]:
    keys = fields.record(witness, "witness", ["hull"], ["facets", "chebyshev", "analytic"])
    space, rows, point, status = check_hull(system, keys["hull"])
    found: dict[str, object] = {"status": status, "dimension": space.rank - 1}
    asked = set(question.parts) & ({"facets", "vertices"} if status == "unbounded" else KEYS.keys())
    if not asked:
        return found, {}
    numbers, cone = check_facets(rows, keys.get("facets"))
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
        radius, centre = check_chebyshev(shape, keys.get("chebyshev"), question.digits)
        parts["chebyshev"] = {"radius": Enclosed(radius), "centre": list(map(Enclosed, centre))}
    if "analytic" in asked:
        parts["analytic"] = list(map(Enclosed, check_analytic(shape, keys.get("analytic"))))
    return found, parts
