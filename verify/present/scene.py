"""A figure as lines, marks and labels on a page, which TikZ and matplotlib draw alike.

Lengths are in points, from the lower left corner. A grey is 0 for black and 1 for white.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import atan2, cos, dist, sin, tau
from typing import NamedTuple, TypeAlias

from verify.present.blocks import Line, plain_text

Point: TypeAlias = tuple[float, float]
WIDTH = 238.0  # One column of a two-column page.
_LONGEST_NAME = 18


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def corners(self) -> list[Point]:
        left, bottom, right, top = self
        return [(left, bottom), (right, bottom), (right, top), (left, top)]

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def overlap(self, other: "Box") -> float:
        across = min(self.right, other.right) - max(self.left, other.left)
        return max(0, across) * max(0, min(self.top, other.top) - max(self.bottom, other.bottom))


def around(point: Point, reach: float) -> Box:
    return Box(point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach)


@dataclass(frozen=True)
class Stroke:
    """A path. With no width it is only filled. ``dashes`` are lengths on and off."""

    points: Sequence[Point]
    width: float = 0.5
    grey: float = 0
    dashes: tuple[float, float] | None = None
    fill: float | None = None
    closed: bool = False


@dataclass(frozen=True)
class Label:
    """``align`` is the share of the text's width that lies left of the point: 0, 1/2 or 1."""

    line: Line
    at: Point
    align: float = 0.5
    size: float = 7
    grey: float = 0
    upright: bool = True
    backing: float | None = None  # The grey behind it, which keeps it legible over lines.

    @property
    def box(self) -> Box:
        (x, y), width = self.at, text_width(self.line, self.size)
        left = x - self.align * width
        return Box(left, y - self.size / 2, left + width, y + self.size / 2)


def text_width(line: Line, size: float) -> float:
    """An estimate, since the fonts differ."""
    return size * sum(0.34 if c in " .,:;il()[]" else 0.63 for c in plain_text(line))


def short(name: str, most: int = _LONGEST_NAME) -> str:
    return name if len(name) <= most else f"{name[: most - 7]}…{name[-6:]}"


@dataclass
class Scene:
    """Labels are drawn over strokes. ``notes`` say what the figure leaves out."""

    top: float
    bottom: float = 0
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    taken: list[Box] = field(default_factory=list)

    def write(self, label: Label) -> None:
        self.labels.append(label)
        self.taken.append(label.box)

    def mark(self, at: Point, shape: str = "disc", fill: float = 0, radius: float = 1.7) -> None:
        sides, turn = {"disc": (16, 0), "square": (4, 1 / 8), "triangle": (3, 1 / 4)}[shape]
        reach = radius * (1 if shape == "disc" else 1.35)
        angles = (tau * (k / sides + turn) for k in range(sides))
        points = [(at[0] + reach * cos(a), at[1] + reach * sin(a)) for a in angles]
        self.strokes.append(Stroke(points, fill=fill, closed=True))
        self.taken.append(around(at, reach))

    def arrow(
        self, start: Point, end: Point, width: float = 0.7, grey: float = 0, gap: float = 0
    ) -> None:
        """``gap`` is left free at both ends."""
        angle = atan2(end[1] - start[1], end[0] - start[0])

        def back(point: Point, length: float, turn: float = 0) -> Point:
            return point[0] - length * cos(angle + turn), point[1] - length * sin(angle + turn)

        tip, head = back(end, gap), 3 + 1.5 * width
        barbs = [tip, back(tip, head, 0.38), back(tip, head, -0.38)]
        self.strokes.append(Stroke([back(start, -gap), back(tip, 0.8 * head)], width, grey))
        self.strokes.append(Stroke(barbs, 0, fill=grey, closed=True))
        self.avoid([start, end])

    def avoid(self, path: Iterable[Point]) -> None:
        """Keep later labels off this path."""
        for a, b in pairwise(path):
            steps = int(dist(a, b) / 3) + 1
            self.taken += [around(between(a, b, k / steps), 1) for k in range(steps + 1)]

    def name(
        self,
        line: Line,
        at: Point,
        room: Box,
        size: float = 7.5,
        grey: float = 0,
        away_from: Point | None = None,
    ) -> None:
        """Put a label beside the point, where it covers least."""
        options = [
            Label(line, (at[0] + across * reach, at[1] + up * (reach + 2)), align, size, grey)
            for reach in (3.5, 7)
            for across, up, align in (
                *((1, 0.6, 0), (-1, -0.6, 1), (1, -0.6, 0), (-1, 0.6, 1)),
                *((1.2, 0, 0), (-1.2, 0, 1), (0, 1.3, 0.5), (0, -1.3, 0.5)),
            )
        ]
        if away_from is not None:
            options.sort(key=lambda label: -dist(label.box.centre, away_from))
        self.write(min(options, key=lambda label: self.crowding(label.box, room)))

    def crowding(self, box: Box, room: Box) -> float:
        outside = box.overlap(box) - box.overlap(room)
        return round(3 * outside + sum(map(box.overlap, self.taken)), 6)

    def caption(self, line: Line, size: float = 7) -> None:
        """One more line under the figure, in a size that fits."""
        self.bottom -= 10
        size = min(size, size * (WIDTH - 4) / text_width(line, size))
        self.labels.append(Label(line, (WIDTH / 2, self.bottom + 5), size=size))


def between(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])
