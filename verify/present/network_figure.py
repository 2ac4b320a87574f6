"""The construction that defeats networks: copies along a parabola, drawn above their base."""

from fractions import Fraction

from verify.present.blocks import Line, Math, named
from verify.present.instance_figure import base_scene
from verify.present.panels import Panel, clipped, draw_axes
from verify.present.scene import WIDTH, Box, Label, Scene, Stroke, between, short
from verify.results.networks import NetworkResult

_MOST_COPIES = 6
_HEIGHT, _GAP = 90, 36


def network_scene(result: NetworkResult) -> Scene:
    winner, loser = result.pairs[0]
    scene = base_scene(result.base, (winner, loser))
    scene.write(Label(["The base"], (30, scene.top + 3), 0))
    _copies(scene, min(result.copies, _MOST_COPIES), result.copies)
    widths = short(", ".join(map(str, result.question["widths"])), 24)
    shape = f"width{'s' * bool(result.question['widths'][1:])} {widths}"
    pair: Line = [named(short(loser)), " above ", named(short(winner))]
    others = " (or invert another pair)" * bool(result.pairs[1:])
    scene.caption([f"Optimal networks of hidden {shape} put ", *pair, others])
    scene.caption([f"in at least {_count(result.inverted_at_least)} of the copies"])
    scene.caption(["A neuron bends along a line (dashed), which meets two copies at most"])
    return scene


def _count(number: int) -> str:
    return short(f"{number:,}", 26)


def _copies(scene: Scene, drawn: int, count: int) -> None:
    """Each copy is one mark, at the multiples of the step and the bend by which it is moved."""
    box = Box(28, scene.top + _GAP, WIDTH - 4, scene.top + _GAP + _HEIGHT)
    points = [(Fraction(i), Fraction(i * i)) for i in range(drawn)]
    panel = Panel.showing(points, box, 10, same_scale=False)
    places = list(map(panel.page, points))
    first, last = places[drawn // 4], places[-1 - drawn // 4]
    line = clipped([between(first, last, -3), between(first, last, 4)], box)
    scene.strokes.append(Stroke([min(line), max(line)], 0.6, 0.3, (2.5, 1.5)))
    draw_axes(
        scene, panel, ["steps, ", Math.of("i")], ["bends, ", Math("i^2", "i\N{SUPERSCRIPT TWO}")]
    )
    for place in places:
        scene.mark(place, fill=0.5, radius=2.2)
    which = "The" if drawn == count else f"The first {drawn} of"
    scene.write(Label([f"{which} {_count(count)} copies"], (30, box.top + 6), 0))
    scene.top = box.top + 12
