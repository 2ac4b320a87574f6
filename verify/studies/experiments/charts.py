"""Pieces that several figures share: the disc on which directions are shown, and legends."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Circle

from verify.studies.experiments.patches import tangents, unit
from verify.studies.experiments.study import Array

_LONGEST_NAME = 24
TARGET_MARK: dict[str, Any] = {"marker": "*", "ms": 11, "color": "crimson", "label": "v*"}
MEAN_MARK: dict[str, Any] = {"marker": "o", "ms": 6, "color": "gold", "label": "mean"}


def short(name: str) -> str:
    """A user's name for a feature, on one line and short enough for an axis."""
    line = name if name.isprintable() else repr(name)
    return line if len(line) <= _LONGEST_NAME else f"{line[:15]}…{line[-8:]}"


def panels(figure: Figure, count: int, columns: int) -> list[Axes]:
    rows = ceil(count / columns)
    return [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def shared_legend(figure: Figure, columns: int = 4) -> None:
    """One legend below the panels, with each label once."""
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


class Disc:
    """All directions on the unit disc.

    In 2-D a direction is a radius. In 3-D the disc is Lambert's equal-area map of the sphere,
    with the target at the centre and its opposite on the rim.
    """

    def __init__(self, target: Array, pixels: int) -> None:
        """``pixels`` is even, so that none is at the centre, where a radius has no direction."""
        self.target, self.is_map = target, len(target) == 3
        steps = (np.arange(pixels) + 0.5) * 2 / pixels - 1
        grid = np.stack(np.meshgrid(steps, steps), axis=-1)
        self._inside = (grid**2).sum(axis=-1) < 1
        points = grid[self._inside]
        squares = (points**2).sum(axis=1, keepdims=True)
        self.directions = unit(points)
        if self.is_map:
            sideways = 2 * np.sqrt(1 - squares) * points @ tangents(target).T
            self.directions = (1 - 2 * squares) * target + sideways

    def place(self, direction: Array) -> Array:
        if not self.is_map:
            return direction
        point: Array = direction @ tangents(self.target)
        return point / float(np.sqrt(2 + 2 * direction @ self.target))

    def paint(self, axes: Axes, values: Array, **style: Any) -> AxesImage:
        """Colour each of the ``directions`` by its value, or leave it clear for NaN."""
        image = np.full(self._inside.shape, np.nan)
        image[self._inside] = values
        return axes.imshow(image, origin="lower", extent=(-1, 1, -1, 1), **style)

    def mark(self, axes: Axes, direction: Array, style: dict[str, Any]) -> None:
        axes.plot(*self.place(direction), ls="", mec="black", mew=0.5, **style)

    def frame(self, axes: Axes, title: str) -> None:
        axes.add_patch(Circle((0, 0), 1, fill=False, color="grey", lw=0.6))
        names = ("map x", "map y") if self.is_map else ("v₁", "v₂")
        axes.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=(-1, 0, 1), yticks=(-1, 0, 1))
        axes.set(aspect="equal", xlabel=names[0], ylabel=names[1])
        axes.set_title(title, fontsize=9)

    @property
    def caption(self) -> str:
        return "\nEqual-area map of the sphere: v* at the centre, -v* on the rim" * self.is_map
