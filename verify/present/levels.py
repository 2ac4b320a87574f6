"""A certified reward in the plane, and its level curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.path import Path

from verify.present.figures import drawing
from verify.present.numerals import compact, magnitude
from verify.present.panels import Exact, Panel, round_values
from verify.present.scene import Box, Label, Point, Scene, Stroke, between

SHADE = 0.92
GRID = 61
_LEVELS = 7
_FLAT = 0.05  # A bend of less than this many points is not drawn.


class Sampled(NamedTuple):
    """A reward on a square grid over a panel, as ``base + unit * heights``. Some may be masked."""

    base: Fraction
    unit: Fraction
    heights: Any


class Drawable(Protocol):
    @property
    def is_linear(self) -> bool: ...
    def __call__(self, point: Exact) -> Fraction: ...
    def sampled(self, panel: Panel) -> Sampled: ...


@dataclass(frozen=True)
class Reward:
    """The powers of the two coordinates, to the middle of their coefficient's enclosure."""

    terms: Mapping[tuple[int, int], Fraction]

    @classmethod
    def read(
        cls, coefficients: Mapping[str, Fraction], axes: Sequence[str], degree: int
    ) -> "Reward":
        """``axes`` are the features, in the instance's order."""
        terms = {}
        for i in range(degree + 1):
            for j in range(i == 0, degree + 1 - i):
                powers = zip(axes, (i, j), strict=True)
                terms[i, j] = coefficients["*".join(x + f"^{n}" * (n > 1) for x, n in powers if n)]
        return cls(terms)

    def __call__(self, point: Exact) -> Fraction:
        x, y = point
        return sum((c * x**i * y**j for (i, j), c in self.terms.items()), Fraction(0))

    def transposed(self) -> "Reward":
        return Reward({(j, i): c for (i, j), c in self.terms.items()})

    @property
    def is_linear(self) -> bool:
        return not any(c for powers, c in self.terms.items() if sum(powers) > 1)

    def sampled(self, panel: Panel) -> Sampled:
        """It is expanded exactly about the panel's centre, so that floats resolve any window."""
        (x, y), corner = panel.centre, panel.data(panel.box.corners[2])
        u, v = corner[0] - x, corner[1] - y
        local: dict[tuple[int, int], Fraction] = {}
        for (i, j), c in self.terms.items():
            for a in range(i + 1):
                part = c * comb(i, a) * x ** (i - a) * u**a
                for b in range(j + 1):
                    local[a, b] = local.get((a, b), 0) + part * comb(j, b) * y ** (j - b) * v**b
        base = local.pop((0, 0))
        unit = max(map(abs, local.values())) or Fraction(1)
        s, t = _square(2 if self.is_linear else GRID)
        heights = sum(float(c / unit) * s**a * t**b for (a, b), c in local.items())
        return Sampled(base, unit, heights)


def _square(size: int) -> Sequence[Any]:
    return np.meshgrid(*[np.linspace(-1, 1, size)] * 2)


class Surface:
    """The reward over a panel. ``shown`` lists the heights that are not masked."""

    def __init__(self, reward: Drawable, panel: Panel) -> None:
        left, bottom, right, top = panel.box
        self.base, self.unit, self.heights = reward.sampled(panel)
        self.shown: Any = np.ma.compressed(self.heights)
        s, t = _square(len(self.heights))
        self._xs = left + (s + 1) / 2 * (right - left)
        self._ys = bottom + (t + 1) / 2 * (top - bottom)

    def value(self, height: float) -> Fraction:
        return self.base + self.unit * Fraction(float(height))

    def curves(self, level: Fraction, *, below: bool = False) -> list[list[Point]]:
        """Where the reward is at this level, or the outline of where it is below."""
        height, least = float((level - self.base) / self.unit), self.shown.min(initial=np.inf)
        if not least < height < self.shown.max(initial=-np.inf):
            return []
        with drawing(1, 1) as figure:
            axes, grid = figure.add_subplot(), (self._xs, self._ys, self.heights)
            found = (
                axes.contourf(*grid, [least - 1 - abs(least), height])
                if below
                else axes.contour(*grid, [height])
            )
        path: Any = found.get_paths()[0]
        parts = np.split(path.vertices, np.flatnonzero(path.codes == Path.MOVETO)[1:])
        return [_thinned([(float(x), float(y)) for x, y in part]) for part in parts if len(part)]


def _thinned(points: list[Point]) -> list[Point]:
    """The same curve with fewer points, by the method of Douglas and Peucker."""
    if len(points) < 3:
        return points
    offsets = np.array(points) - points[0]
    (dx, dy), length = offsets[-1], np.hypot(*offsets[-1])
    gaps = abs(offsets @ [dy, -dx]) / length if length > _FLAT else np.hypot(*offsets.T)
    if gaps[k := 1 + int(gaps[1:-1].argmax())] < _FLAT:
        return [points[0], points[-1]]
    return _thinned(points[: k + 1])[:-1] + _thinned(points[k:])


def draw_levels(
    scene: Scene, panel: Panel, reward: Drawable, zero: Fraction
) -> list[tuple[Fraction, list[Point]]]:
    """Draw curves at round distances from ``zero``, and give them for labelling."""
    surface = Surface(reward, panel)
    if not len(heights := surface.shown):
        return []
    low, high = (surface.value(h) - zero for h in (heights.min(), heights.max()))
    if low == high:
        return []
    levels = round_values(low, high, _LEVELS)
    if not reward.is_linear:  # Even steps would crowd into the corners.
        below = (heights < float((zero - surface.base) / surface.unit)).mean()
        shares = (below + np.arange(1, _LEVELS) / _LEVELS) % 1  # Bands of about equal area.
        values = [surface.value(h) - zero for h in np.quantile(heights, shares)]
        levels = sorted({0 * low, *(round(x, -magnitude(abs(x))) for x in values if x)})
    curves = [(level, curve) for level in levels for curve in surface.curves(zero + level)]
    scene.strokes += [Stroke(curve, 0.4, 0.6) for _, curve in curves]
    return curves


def label_levels(
    scene: Scene,
    panel: Panel,
    curves: Sequence[tuple[Fraction, list[Point]]],
    shaded_below: Fraction | None,
) -> None:
    """Put each curve's value on it, where there is room."""
    for level, curve in curves:
        spots = [
            between(curve[k], curve[k + 1], share)
            for k in range(len(curve) - 1)
            for share in ((0.5,) if curve[4:] else (0.12, 0.88, 0.25, 0.75, 0.5))
        ]
        backing = SHADE if shaded_below is not None and level < shaded_below else 1
        for at in spots:
            label = Label([compact(level)], at, size=5.5, grey=0.35, backing=backing)
            left, bottom, right, top = label.box
            if not scene.crowding(Box(left - 2, bottom - 2, right + 2, top + 2), panel.box):
                scene.write(label)
                break
