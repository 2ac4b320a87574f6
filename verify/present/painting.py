"""A scene as PDF, SVG or PNG."""

import warnings

import matplotlib as mpl
from matplotlib.patches import Polygon

from verify.formats.written import one_line
from verify.present.blocks import plain_text
from verify.present.figures import drawing, rendered
from verify.present.scene import WIDTH, Scene

_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}
_POINTS_IN_AN_INCH = 72


def painted(scene: Scene, kind: str) -> tuple[bytes, tuple[str, ...]]:
    """The file, and notes on what it leaves out."""
    size = WIDTH / _POINTS_IN_AN_INCH, (scene.top - scene.bottom) / _POINTS_IN_AN_INCH
    with drawing(*size) as figure, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        mpl.rcParams["svg.fonttype"] = "none"  # Names stay text, in the viewer's fonts.
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(scene.bottom, scene.top))
        axes.set_axis_off()
        for stroke in scene.strokes:
            dashes = [length / stroke.width for length in stroke.dashes or ()]
            patch = Polygon(
                stroke.points,
                closed=stroke.closed,
                facecolor="none" if stroke.fill is None else str(float(stroke.fill)),
                edgecolor=str(float(stroke.grey)) if stroke.width else "none",
                linewidth=stroke.width,
                linestyle=(0, dashes) if dashes else "-",
                joinstyle="round",
                clip_on=False,
            )
            axes.add_artist(patch)
        for label in scene.labels:
            backing = {"facecolor": str(label.backing), "linewidth": 0, "pad": 0.4}
            axes.text(
                *label.at,
                one_line(plain_text(label.line)),
                horizontalalignment=_ALIGNMENTS[label.align],
                verticalalignment="center_baseline" if label.upright else "center",
                rotation=0 if label.upright else 90,
                fontsize=label.size,
                color=str(float(label.grey)),
                bbox=None if label.backing is None else backing,
            )
        content = rendered(figure, kind, dpi=300)
    lacking = kind != "svg" and any("missing from" in str(w.message) for w in warned)
    note = "The font lacks some characters of the names; the SVG keeps them."
    return content, (*scene.notes, *[note] * lacking)
