"""The margin over a range of one parameter, and the phase diagram of two."""

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from decimal import ROUND_FLOOR
from fractions import Fraction
from math import ceil

from verify.kernel.axioms import AXIOMS
from verify.model.errors import InputError
from verify.model.question import Question
from verify.model.rationals import to_fmpq, to_fraction
from verify.present.blocks import Line, named
from verify.present.numerals import enclosed, fraction, rounded
from verify.present.panels import Exact, Panel, draw_axes
from verify.present.phase_report import shares
from verify.present.scene import WIDTH, Box, Label, Scene, Stroke, around, short, text_width
from verify.present.terms import ranges_asked, rule_in_words, varied
from verify.prove.probes import Probes
from verify.results.verdicts import Piece, Result, Verdict

_DIAGRAM, _GRAPH = Box(30, 22, WIDTH - 8, 200), Box(30, 22, WIDTH - 8, 150)
_GREYS = {
    Verdict.HOLDS: 0.91,
    Verdict.VIOLATED: 0.62,
    Verdict.VACUOUS: 1.0,
    Verdict.NO_MINIMISER: 0.78,
    Verdict.AMBIGUOUS: 0.45,
    Verdict.UNDECIDED: 0.15,
}
_SAMPLES, _FEWEST_IN_A_PIECE = 48, 6
_MOST_THRESHOLDS = 4
_MOST_PIECES = 20
_DIGITS = 8


def _ends(result: Result) -> list[Exact]:
    return [(fraction(x["low"]), fraction(x["high"])) for x in ranges_asked(result.question)]


def _titles(result: Result) -> list[Line]:
    return [[named(short(name))] for name in varied(result.question)]


def _block(panel: Panel, across: Exact, up: Exact) -> Box:
    return Box(*panel.page((across[0], up[0])), *panel.page((across[1], up[1])))


def phase_scene(result: Result) -> Scene:
    scene, (across, up) = Scene(_DIAGRAM.top + 5), _ends(result)
    panel = Panel.showing(list(zip(across, up, strict=True)), _DIAGRAM, 0, same_scale=False)
    for cell in sorted(result.cells, key=lambda cell: cell.verdict is Verdict.UNDECIDED):
        sides = (cell.ranges[name] for name in varied(result.question))
        box, grey = _block(panel, *((x.lower, x.upper) for x in sides)), _GREYS[cell.verdict]
        scene.strokes.append(Stroke(box.corners, 0.15, grey - 0.12, fill=grey, closed=True))
    draw_axes(scene, panel, *_titles(result))
    _legend(scene, {verdict: f"{verdict} {share}" for verdict, share in shares(result).items()})
    _terms(scene, result, "the verdict of each cell is certified, unless it is undecided")
    return scene


def range_scene(result: Result) -> Scene:
    scene, (across,) = Scene(_GRAPH.top + 5), _ends(result)
    curves = _margins(result, across[1] - across[0])
    values = [Fraction(0), *(y for curve in curves for _, y in curve)]
    low, high = min(values), max(values)
    pad = (high - low) / 12 or Fraction(1)
    up = low - pad, high + pad
    panel = Panel.showing(list(zip(across, up, strict=True)), _GRAPH, 0, same_scale=False)
    for piece in result.pieces:
        box, grey = _block(panel, (piece.lower, piece.upper), up), _GREYS[piece.verdict]
        thin = box.right - box.left < 0.6  # An outline keeps it in sight.
        scene.strokes.append(Stroke(box.corners, 0.6 * thin, grey, fill=grey, closed=True))
    scene.strokes.append(Stroke([panel.page((x, Fraction(0))) for x in across], 0.4, 0.3))
    scene.strokes += [Stroke(list(map(panel.page, curve)), 1) for curve in curves if curve[1:]]
    for threshold in result.thresholds:
        line = [panel.page((threshold.midpoint, y)) for y in up]
        scene.strokes.append(Stroke(line, 0.6, dashes=(2.5, 1.5)))
    [title] = _titles(result)
    draw_axes(scene, panel, title, ["least margin of a demanded pair"] if any(curves) else None)
    _legend(scene, {piece.verdict: piece.verdict.value for piece in result.pieces})
    for threshold in result.thresholds[:_MOST_THRESHOLDS]:
        stated = {"lower": threshold.lower, "upper": threshold.upper}
        scene.caption(["Threshold (dashed): ", *title, enclosed(stated, _DIGITS, related=True)])
    if rest := result.thresholds[_MOST_THRESHOLDS:]:
        scene.caption([f"and {len(rest):,} more"])
    drawn = ", and the curve is not" * any(curves)
    _terms(scene, result, f"the decided verdicts are certified{drawn}")
    if result.pieces[_MOST_PIECES:]:
        scene.notes.append(f"The curve is drawn in the {_MOST_PIECES} widest pieces.")
    return scene


def _margins(result: Result, length: Fraction) -> list[list[Exact]]:
    """A curve for each piece, since the margin may jump between two. None of it is checked."""
    question = Question.from_dict(result.question, "question", AXIOMS)
    probes = Probes(result.instance, question)

    def curve(piece: Piece) -> list[Exact]:
        width, points = piece.upper - piece.lower, []
        count = max(_FEWEST_IN_A_PIECE, ceil(_SAMPLES * width / length))
        for step in (Fraction(1, 100), *range(1, count), count - Fraction(1, 100)):
            x = piece.lower + width * step / count
            with suppress(InputError):  # A figure is no reason to refuse what was checked.
                if (margin := probes.least_margin(to_fmpq(x))) is not None:
                    points.append((x, to_fraction(margin)))
        return points

    widest = sorted(result.pieces, key=lambda piece: piece.lower - piece.upper)[:_MOST_PIECES]
    with_margins = (Verdict.HOLDS, Verdict.VIOLATED)
    return [curve(p) for p in widest if p.lower < p.upper and p.verdict in with_margins]


def _legend(scene: Scene, entries: Mapping[Verdict, str]) -> None:
    """Rows of up to three patches of grey, each with its words."""
    listed = list(entries.items())
    for row in (listed[start : start + 3] for start in range(0, len(listed), 3)):
        scene.bottom -= 11
        widths = [text_width([words], 6.5) + 16 for _, words in row]
        x, y = (WIDTH - sum(widths)) / 2 + 6, scene.bottom + 5
        for (verdict, words), width in zip(row, widths, strict=True):
            patch = around((x, y), 3).corners
            scene.strokes.append(Stroke(patch, 0.4, 0.3, fill=_GREYS[verdict], closed=True))
            scene.labels.append(Label([words], (x + 6, y), 0, 6.5))
            x += width


def _terms(scene: Scene, result: Result, certified: str) -> None:
    question = result.question
    axiom = question["axiom"].upper() if len(question["axiom"]) < 4 else question["axiom"]
    scene.caption([f"{'The list' if 'demands' in question else axiom}: {certified}"])
    rule = rule_in_words(result.instance, varied(question))
    glued = f"Rule: {rule}".replace(" = ", "\0=\0")  # A parameter stays beside its value.
    lines = [line.replace("\0", " ") for line in textwrap.wrap(glued, 66)]
    if tolerance := fraction(question["for_all"]["tolerance"]):
        lines.append(f"Each other parameter give or take {rounded(tolerance, 6, ROUND_FLOOR)}")
    if AXIOMS[question["axiom"]].ties == "priority":
        lines.append("A tie goes to the candidate listed first")
    for line in (*lines, *(f"Assumed, not proved: {x}" for x in result.assumptions)):
        scene.caption([line], 6)
