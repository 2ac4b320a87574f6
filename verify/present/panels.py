"""A window on the plane, shown in a box on the page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import TypeAlias

from verify.present.blocks import Line, Math
from verify.present.numerals import compact, magnitude, number
from verify.present.scene import Box, Label, Point, Scene, Stroke, between, text_width

Exact: TypeAlias = tuple[Fraction, Fraction]
_MOST_STRETCH = 6  # Past this ratio of the data's sides, the axes get scales of their own.


@dataclass(frozen=True)
class Panel:
    """``units`` is how far one point on the page goes along each axis.

    The arithmetic is exact up to the page, so that a window may be of any size, anywhere.
    """

    box: Box
    centre: Exact
    units: Exact

    @classmethod
    def showing(
        cls, points: Sequence[Exact], box: Box, margin: float = 14, same_scale: bool = True
    ) -> "Panel":
        xs, ys = zip(*points, strict=True)
        width, height = max(xs) - min(xs), max(ys) - min(ys)
        across = width / Fraction(box.right - box.left - 2 * margin)
        up = height / Fraction(max(box.top - box.bottom - 2 * margin, 1))
        larger, smaller = max(across, up), min(across, up)
        if not smaller or (same_scale and larger <= _MOST_STRETCH * smaller):
            across = up = larger or Fraction(1, 50)
        return cls(box, (min(xs) + width / 2, min(ys) + height / 2), (across, up))

    def page(self, point: Exact) -> Point:
        x, y = (float((point[k] - self.centre[k]) / self.units[k]) for k in (0, 1))
        return self.box.centre[0] + x, self.box.centre[1] + y

    def data(self, point: Point) -> Exact:
        x, y = (Fraction(point[k] - self.box.centre[k]) * self.units[k] for k in (0, 1))
        return self.centre[0] + x, self.centre[1] + y

    def ticks(self, axis: int) -> list[tuple[float, Math]]:
        """Places on the page along one axis, with their values."""
        corners = self.box.corners
        low, high = self.data(corners[0])[axis], self.data(corners[2])[axis]
        values = round_values(low, high, 6)
        if max(len(number(x, 3).plain) for x in values) > 7:
            values = values[:: max(1, len(values) - 1)]
        moved = ((x, self.centre[1]) if axis == 0 else (self.centre[0], x) for x in values)
        return [(self.page(point)[axis], _tick(point[axis])) for point in moved]


def _tick(value: Fraction) -> Math:
    shown = number(value, 3, 9)
    return shown if len(shown.plain) < 8 else compact(value)


def round_step(least: Fraction) -> Fraction:
    unit = Fraction(10) ** magnitude(least)
    return next(unit * k for k in (1, 2, 5, 10) if unit * k >= least)


def round_values(low: Fraction, high: Fraction, most: int) -> list[Fraction]:
    """About ``most`` round numbers, or fewer.

    >>> [str(x) for x in round_values(Fraction(-3, 10), Fraction(2), 5)]
    ['0', '1/2', '1', '3/2', '2']
    """
    step = round_step((high - low) / most)
    return [k * step for k in range(ceil(low / step), floor(high / step) + 1)]


def draw_axes(scene: Scene, panel: Panel, across: Line | None, up: Line | None) -> None:
    """The frame, and ticks on each axis that has a title."""
    left, bottom, right, top = panel.box
    scene.strokes.append(Stroke(panel.box.corners, 0.5, 0.3, closed=True))
    if across is not None:
        for x, value in panel.ticks(0):
            scene.strokes.append(Stroke([(x, bottom), (x, bottom - 2)], 0.5, 0.3))
            scene.write(Label([value], (x, bottom - 7), size=6))
        scene.write(Label(across, ((left + right) / 2, bottom - 16)))
    if up is not None:
        ticks = panel.ticks(1)
        narrow = all(text_width([value], 6) < 17 for _, value in ticks)
        for y, value in ticks:
            scene.strokes.append(Stroke([(left, y), (left - 2, y)], 0.5, 0.3))
            if narrow:
                scene.write(Label([value], (left - 3, y), 1, 6))
            else:
                scene.labels.append(Label([value], (left - 7, y), size=6, upright=False))
        scene.labels.append(Label(up, (left - 23, (bottom + top) / 2), upright=False))


def draw_scale(scene: Scene, panel: Panel) -> None:
    """A bar of a round length, under a panel that has no ticks."""
    length = round_step(8 * panel.units[0])
    left, y = panel.box.left, panel.box.bottom - 6
    right = left + float(length / panel.units[0])
    scene.strokes.append(Stroke([(left, y + 1.5), (left, y), (right, y), (right, y + 1.5)]))
    scene.write(Label([compact(length)], (right + 3, y), 0, 6))


def clipped(polygon: Sequence[Point], box: Box) -> list[Point]:
    """The part of a convex polygon, a segment or a point that lies in the box."""
    points = list(polygon)
    for axis, side, limit in ((0, 1, box[0]), (1, 1, box[1]), (0, -1, box[2]), (1, -1, box[3])):
        points = list(cut(points, [side * (p[axis] - limit) for p in points]))
    return points


def cut(polygon: Sequence[Point], values: Sequence[float]) -> Iterator[Point]:
    """The part of a convex polygon where a linear function, given at the corners, is >= 0."""
    for k, (point, value) in enumerate(zip(polygon, values, strict=True)):
        if (values[k - 1] < 0) != (value < 0):
            yield between(polygon[k - 1], point, values[k - 1] / (values[k - 1] - value))
        if value >= 0:
            yield point
