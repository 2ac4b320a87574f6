"""A region with its cuts and centres: in the plane, in space, or projected on two features."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import atan2, cos, dist, hypot, radians, sin, tau
from typing import Any, TypeAlias

from verify.model.system import System, scaled
from verify.present.blocks import Line
from verify.present.instance_tables import feature_heading
from verify.present.numerals import compact, fraction, is_drawable, midpoint
from verify.present.panels import Exact, Panel, clipped, cut, draw_axes, round_step
from verify.present.scene import WIDTH, Box, Label, Point, Scene, Stroke, between, short
from verify.prove.regions.analysis import MOST_VERTICES, Analysis
from verify.prove.regions.rows import Rows

Vector: TypeAlias = tuple[Fraction, ...]
_BOX = Box(36, 22, 216, 202)
_SHADE = 0.87
_MOST_OTHER_ROWS = 40
_FAR = 10_000  # Points on the page: as good as the end of a ray.
_NARROW = Fraction(1, 2)  # In a cone no wider than this, the facets have no room for numbers.
_MARKS = {"centroid": ("disc", 0), "Chebyshev": ("square", 1), "analytic": ("triangle", 0.55)}
_ELEVATION = radians(22)
_AZIMUTHS = [radians(quarter + turn) for quarter in (0, 90, 180, 270) for turn in (28, 62)]


def region_scene(system: System, claim: Mapping[str, Any], axes: Sequence[int]) -> Scene:
    """The claim is checked, and has the facets and vertices unless the region is empty."""
    scene, size = Scene(_BOX.top + 3), len(system.features)
    titles: list[Line] = [[feature_heading(short(system.features[k], 24))] for k in axes]
    claim = _drawable(scene, claim)
    centres = _centres(claim)
    if claim["status"] == "empty":
        if len(axes) == size <= 2:
            _conflict(scene, system, claim["conflict"], axes, titles)
        else:
            scene.top = 0
        listed = ", ".join(map(str, claim["conflict"][:10])) + ", …" * (len(claim["conflict"]) > 10)
        scene.caption([f"The region is empty. Rows in conflict: {listed}"])
        return scene
    if len(axes) == 3:
        _solid(scene, system, claim, axes, titles)
    else:
        _flat(scene, system, claim, axes, titles)
    if centres:
        scene.bottom -= 11
        for k, name in enumerate(centres):
            x = WIDTH / 2 + 66 * (k - len(centres) / 2) + 12
            scene.mark((x, scene.bottom + 6), *_MARKS[name], 2)
            scene.write(Label([name], (x + 6, scene.bottom + 6), 0))
    if len(axes) < size:
        scene.caption([f"A projection on 2 of {size:,} features"])
        scene.notes.append("The figure is a projection, so it has no cuts (see --axes).")
    elif claim["facets"]:
        scene.caption(["Each facet bears the number of its row"])
    if claim["status"] == "unbounded":
        scene.caption(["The region is unbounded, and is cut off at the frame"])
    return scene


def _vectors(claim: Mapping[str, Any], *keys: str) -> list[Vector]:
    return [tuple(map(fraction, vector)) for key in keys for vector in claim.get(key) or ()]


def _drawable(scene: Scene, claim: Mapping[str, Any]) -> Mapping[str, Any]:
    """The claim without the centres whose enclosures are wide beside the region."""
    columns = zip(*_vectors(claim, "vertices"), strict=True)
    extent = min(filter(None, (max(c) - min(c) for c in columns)), default=Fraction(1))
    ball = claim.get("chebyshev")
    parts = {
        "chebyshev": ball and [ball["radius"], *ball["centre"]],
        "analytic": claim.get("analytic"),
    }
    blurred = [key for key, part in parts.items() if part and not is_drawable(part, extent)]
    if blurred:
        scene.notes.append("A centre is not drawn: it needs more digits (region --digits).")
    return {key: part for key, part in claim.items() if key not in blurred}


def _centres(claim: Mapping[str, Any]) -> dict[str, Vector]:
    found = {
        "centroid": tuple(map(fraction, claim.get("centroid") or ())),
        "Chebyshev": tuple(map(midpoint, (claim.get("chebyshev") or {}).get("centre", ()))),
        "analytic": tuple(map(midpoint, claim.get("analytic") or ())),
    }
    return {name: centre for name, centre in found.items() if centre}


def _on(vector: Sequence[Fraction | int], axes: Sequence[int]) -> Exact:
    return Fraction(vector[axes[0]]), Fraction(vector[axes[1]] if axes[1:] else 0)


def _slack(row: Sequence[int], point: Vector) -> Fraction:
    return row[0] + sum((a * x for a, x in zip(row[1:], point, strict=True)), Fraction(0))


def _hull(points: Sequence[Point]) -> list[Point]:
    """The corners, anticlockwise."""
    ordered, corners = sorted(set(points)), []
    for run in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for x, y in run:
            while chain[1:]:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        corners += chain[:-1]
    return corners or ordered


def _window(system: System, claim: Mapping[str, Any]) -> list[tuple[Fraction, Fraction]]:
    """For each feature, the values to show."""
    if system.comparisons:
        return [(Fraction(-1), Fraction(1))] * len(system.features)
    columns = list(zip(*_vectors(claim, "vertices", "points"), strict=True))
    reach = max(max(column) - min(column) for column in columns) or Fraction(1)
    if claim["status"] != "unbounded":
        return [
            (min(c), max(c)) if min(c) < max(c) else (c[0] - reach / 2, c[0] + reach / 2)
            for c in columns
        ]
    step = round_step(reach / 2)
    return [((min(c) // step - 1) * step, (-(-max(c) // step) + 1) * step) for c in columns]


def _line(
    system: System, number: int, axes: Sequence[int], panel: Panel
) -> tuple[list[Point], Point]:
    """Where a row's line crosses the panel, and a unit step to the side that it allows."""
    constant, *slopes = system.homogeneous(number)
    a, b = _on(slopes, axes)
    values = [constant + a * x + b * y for x, y in map(panel.data, panel.box.corners)]
    if not min(values) < 0 < max(values):
        return [], (0, 0)
    heights = [float(value / max(map(abs, values))) for value in values]
    sides = [set(cut(panel.box.corners, [s * h for h in heights])) for s in (1, -1)]
    ends = sorted(sides[0] & sides[1])
    dx = (heights[1] - heights[0]) / (panel.box.right - panel.box.left)
    dy = (heights[3] - heights[0]) / (panel.box.top - panel.box.bottom)
    return ends[:1] + ends[-1:], (dx / hypot(dx, dy), dy / hypot(dx, dy))


def _flat(
    scene: Scene,
    system: System,
    claim: Mapping[str, Any],
    axes: Sequence[int],
    titles: Sequence[Line],
) -> None:
    low, high = (_on(ends, axes) for ends in zip(*_window(system, claim), strict=True))
    panel = Panel.showing([low, high], _BOX if axes[1:] else _BOX._replace(top=62), margin=10)
    scene.top, whole = panel.box.top + 3, len(axes) == len(system.features)
    vertices = _vectors(claim, "vertices", "points")
    corners = _hull([panel.page(_on(vertex, axes)) for vertex in vertices])
    lines = _vectors(claim, "lines")
    for ray in (*_vectors(claim, "rays"), *lines, *(tuple(-x for x in line) for line in lines)):
        step = [x / unit for x, unit in zip(_on(ray, axes), panel.units, strict=True)]
        if size := max(map(abs, step)):
            dx, dy = (_FAR * float(x / size) for x in step)
            corners = _hull([*corners, *((x + dx, y + dy) for x, y in corners)])
    outline = clipped(corners, panel.box)
    scene.strokes.append(Stroke(outline, 0, fill=_SHADE, closed=True))
    if system.comparisons and axes[1:]:
        square = Box(*panel.page(low), *panel.page(high))
        scene.strokes.append(Stroke(square.corners, 0.4, 0.5, (1, 1.5), closed=True))
    facets = {n: _line(system, n, axes, panel) for n in claim["facets"]} if whole else {}
    if whole:
        others = [n for n in range(1, len(system.rows) + 1) if n not in facets]
        faint = (_line(system, n, axes, panel)[0] for n in others[:_MOST_OTHER_ROWS])
        scene.strokes += [Stroke(ends, 0.3, 0.72) for ends in faint if ends]
        scene.strokes += [Stroke(ends, 0.5, 0.2, (3, 2)) for ends, _ in facets.values() if ends]
        if others[_MOST_OTHER_ROWS:]:
            count = f"{_MOST_OTHER_ROWS} of the {len(others):,}"
            scene.notes.append(f"The figure shows {count} rows that are not facets.")
    scene.strokes.append(Stroke(outline, 1.1, closed=True))
    draw_axes(scene, panel, titles[0], titles[1] if axes[1:] else None)
    if len(corners) == 1:
        scene.mark(corners[0], radius=1.2)
    centres = {name: panel.page(_on(centre, axes)) for name, centre in _centres(claim).items()}
    if "Chebyshev" in centres and claim["dimension"] == len(system.features) > 1:
        radius, (x, y) = midpoint(claim["chebyshev"]["radius"]), centres["Chebyshev"]
        across, up = (float(radius / unit) for unit in panel.units)
        circle = [(x + across * cos(tau * k / 72), y + up * sin(tau * k / 72)) for k in range(72)]
        scene.strokes.append(Stroke(circle, 0.4, 0.35, closed=True))
    _mark_centres(scene, centres)
    for number, (ends, (dx, dy)) in facets.items():
        edge = [p for p in outline if ends and abs(_offset(p, ends[0], (dx, dy))) < 1e-3]
        if edge:
            x, y = between(min(edge), max(edge), 0.5)
            reach = 5 + 2 * len(str(number)) * abs(dx)
            scene.write(Label([str(number)], (x - reach * dx, y - reach * dy), backing=1))


def _offset(point: Point, origin: Point, normal: Point) -> float:
    return (point[0] - origin[0]) * normal[0] + (point[1] - origin[1]) * normal[1]


def _mark_centres(scene: Scene, centres: Mapping[str, Point]) -> None:
    """The largest first, so that centres which coincide all show."""
    for name, radius in (("Chebyshev", 2.4), ("analytic", 1.9), ("centroid", 1.2)):
        if name in centres:
            scene.mark(centres[name], *_MARKS[name], radius)


def _conflict(
    scene: Scene, system: System, rows: Sequence[int], axes: Sequence[int], titles: Sequence[Line]
) -> None:
    """Each row's line, with arrows to the side that it allows."""
    forms = [(row[0], *_on(row[1:], axes)) for row in map(system.homogeneous, rows)]
    points = [(-c * a / (a * a + b * b), -c * b / (a * a + b * b)) for c, a, b in forms if a or b]
    for (c, a, b), (f, d, e) in combinations(forms, 2):
        if a * e != b * d:
            points.append(((b * f - c * e) / (a * e - b * d), (c * d - a * f) / (a * e - b * d)))
    panel = Panel.showing(points or [(Fraction(0), Fraction(0))], _BOX, margin=50)
    draw_axes(scene, panel, titles[0], titles[1] if axes[1:] else None)
    for k, number in enumerate(rows):
        ends, (dx, dy) = _line(system, number, axes, panel)
        if ends:
            scene.strokes.append(Stroke(ends, 0.8))
            x, y = between(ends[0], ends[1], 0.15 + 0.1 * k)
            for side in (1, -1) if number in system.equations else (1,):
                scene.arrow((x, y), (x + 12 * side * dx, y + 12 * side * dy))
            scene.name([str(number)], (x + 12 * dx, y + 12 * dy), panel.box)


def _solid(
    scene: Scene,
    system: System,
    claim: Mapping[str, Any],
    axes: Sequence[int],
    titles: Sequence[Line],
) -> None:
    """Seen from the side that shows most facets. Edges at the back are dashed."""
    window = _window(system, claim)
    sides = [
        scaled([-s * window[k][s < 0], *(s * (j == k) for j in range(3))])
        for k in range(3)
        for s in (1, -1)
    ]
    vertices = _vectors(claim, "vertices")
    if claim["status"] == "unbounded":
        framed = System(False, system.features, (*system.rows, *sides), equations=system.equations)
        vertices = list(Analysis(Rows.of(framed), MOST_VERTICES).generators["vertices"])
    planes = [(n, system.homogeneous(n)) for n in claim["facets"]] + [(0, s) for s, _ in sides]
    faces: dict[frozenset[Vector], tuple[int, list[float]]] = {}
    for number, row in planes:
        if touching := frozenset(vertex for vertex in vertices if not _slack(row, vertex)):
            outward = [-row[k + 1] * (window[k][1] - window[k][0]) for k in axes]
            normal = [float(x / max(map(abs, outward))) for x in outward]
            faces.setdefault(touching, (number, [x / hypot(*normal) for x in normal]))

    def facing(normal: Sequence[float], azimuth: float) -> float:
        level = normal[0] * cos(azimuth) + normal[1] * sin(azimuth)
        return level * cos(_ELEVATION) + normal[2] * sin(_ELEVATION)

    cuts = [normal for number, normal in faces.values() if number]
    azimuth = max(_AZIMUTHS, key=lambda a: sum(max(0, facing(n, a)) ** 0.5 for n in cuts))

    def page(point: Sequence[Fraction]) -> Point:
        shares = [(point[k] - window[k][0]) / (window[k][1] - window[k][0]) for k in axes]
        x, y, z = (2 * float(share) - 1 for share in shares)
        up = z * cos(_ELEVATION) - (x * cos(azimuth) + y * sin(azimuth)) * sin(_ELEVATION)
        return WIDTH / 2 + 62 * (y * cos(azimuth) - x * sin(azimuth)), 112 + 62 * up

    _cube(scene, window, {corner: page(corner) for corner in product(*window)}, axes, titles)
    solid = claim["dimension"] == 3
    polygons = [
        (number, facing(normal, azimuth), _hull(list(map(page, touching))))
        for touching, (number, normal) in faces.items()
        if len(touching) >= claim["dimension"] and (solid or number)
    ]
    front = [(light, corners) for _, light, corners in polygons if light > 0 and solid]
    if not solid:
        front = [(0.7, _hull(list(map(page, vertices))))]
    scene.strokes += [Stroke(c, 0, fill=round(0.7 + 0.26 * x, 2), closed=True) for x, c in front]
    back = (corners for _, light, corners in polygons if light <= 0 and solid)
    edges = {tuple(sorted((c[k - 1], c[k]))) for c in back for k in range(len(c))}
    scene.strokes += [Stroke(edge, 0.45, 0.3, (2, 2)) for edge in sorted(edges)]
    scene.strokes += [Stroke(corners, 0.9, closed=True) for _, corners in front]
    _mark_centres(scene, {name: page(centre) for name, centre in _centres(claim).items()})
    tips = [vertex for vertex in vertices if any(vertex)]
    if solid and system.comparisons and _is_narrow([[v[k] for v in tips] for k in axes]):
        _section(scene, system, claim, tips)
        return
    for number, light, corners in sorted(polygons, key=lambda polygon: -polygon[1]):
        if number:
            _number_face(scene, number, corners, hidden=solid and light <= 0)


def _is_narrow(columns: Sequence[Sequence[Fraction]]) -> bool:
    return all(max(column) - min(column) < _NARROW for column in columns)


def _section(
    scene: Scene, system: System, claim: Mapping[str, Any], tips: Sequence[Vector]
) -> None:
    """Under a narrow cone: where its rays, and those through its centres, meet a side's plane."""
    main = max(range(3), key=lambda k: abs(tips[0][k]))
    axes = [k for k in range(3) if k != main]

    def met(vector: Vector) -> Exact:
        return _on([x / abs(vector[main]) for x in vector], axes)

    box = Box(60, -132, 190, -12)
    panel = Panel.showing(list(map(met, tips)), box, margin=16)
    side = [feature_heading(short(system.features[main])), " = ", compact(tips[0][main])]
    scene.write(Label(["Cross-section at ", *side], (box.centre[0], box.top + 7)))
    outline = _hull([panel.page(met(tip)) for tip in tips])
    scene.strokes.append(Stroke(outline, 1, fill=_SHADE, closed=True))
    scene.avoid([*outline, outline[0]])
    draw_axes(scene, panel, *([feature_heading(short(system.features[k]))] for k in axes))
    _mark_centres(scene, {name: panel.page(met(x)) for name, x in _centres(claim).items()})
    for number in claim["facets"]:
        row = system.homogeneous(number)
        edge = [panel.page(met(tip)) for tip in tips if not _slack(row, tip)]
        at = between(min(edge), max(edge), 0.5)
        scene.name([str(number)], at, box, 7, away_from=box.centre)
    scene.bottom = box.bottom - 22


def _number_face(scene: Scene, number: int, corners: Sequence[Point], hidden: bool) -> None:
    """In the face's middle or towards a corner. A face at the back has its number in brackets."""
    x, y = (sum(values) / len(corners) for values in zip(*corners, strict=True))
    text, grey = (f"({number})", 0.35) if hidden else (str(number), 0)
    spots = [(x, y), *(between((x, y), c, share) for share in (0.25, 0.5) for c in corners)]
    labels = [Label([text], at, size=6 if hidden else 7.5, grey=grey) for at in spots]
    scene.write(min(labels, key=lambda label: scene.crowding(label.box, _BOX)))


def _cube(
    scene: Scene,
    window: Sequence[tuple[Fraction, Fraction]],
    corners: Mapping[Vector, Point],
    axes: Sequence[int],
    titles: Sequence[Line],
) -> None:
    """The frame, with each feature's name and ends along one of its outer edges."""
    for k, title in zip(axes, titles, strict=True):
        edges = [
            (at, corners[(*corner[:k], window[k][1], *corner[k + 1 :])])
            for corner, at in corners.items()
            if corner[k] == window[k][0]
        ]
        scene.strokes += [Stroke(edge, 0.35, 0.65) for edge in edges]
        upright = k == axes[2]
        start, end = min(edges, key=lambda edge: edge[0][not upright] + edge[1][not upright])
        x, y = between(start, end, 0.5)
        if upright:
            scene.labels.append(Label(title, (x - 9, y), upright=False))
        else:
            scene.write(Label(title, (x, y - 13), 0.5 + 0.5 * (1 if x < WIDTH / 2 else -1)))
        angle = atan2(end[1] - start[1], end[0] - start[0])
        for value, tip, side in zip(window[k], (start, end), (1, -1), strict=True):
            inward = side * min(8, dist(start, end) / 4)
            px, py = tip[0] + inward * cos(angle), tip[1] + inward * sin(angle)
            at = (px - 3, py) if upright else (px, py - 7)
            scene.write(Label([compact(value)], at, 1 if upright else 0.5, 6, 0.35))
