"""A scene as a TikZ picture, which needs no TikZ library."""

from verify.formats.written import Written, wrapped
from verify.present.scene import WIDTH, Label, Point, Scene, Stroke
from verify.present.tex import document, missing_characters, typeset

_ANCHORS = {0: "west", 0.5: "center", 1: "east"}
_MARGIN = 4


def tikz_text(scene: Scene, standalone: bool) -> Written:
    lines = [
        r"% Written by axiomcert export. It needs \usepackage{tikz}.",
        r"\begin{tikzpicture}[x=1pt, y=1pt, line join=round, inner sep=0.4pt]",
        rf"\useasboundingbox {_point((0, scene.bottom))} rectangle {_point((WIDTH, scene.top))};",
        *map(_stroke, scene.strokes),
        *map(_label, scene.labels),
        r"\end{tikzpicture}",
    ]
    body = "\n".join(lines) + "\n"
    notes = (*scene.notes, *missing_characters(body))
    if not standalone:
        return Written(body, notes)
    width, height = WIDTH + 2 * _MARGIN, scene.top - scene.bottom + 2 * _MARGIN + 1
    page = f"paperwidth={width:.0f}pt, paperheight={height:.0f}pt, margin={_MARGIN}pt"
    preamble = [rf"\usepackage[{page}]{{geometry}}", r"\usepackage{tikz}"]
    return Written(document(body, [*preamble, r"\setlength{\parindent}{0pt}"]), notes)


def _point(point: Point) -> str:
    return f"({point[0]:z.2f},{point[1]:z.2f})"


def _grey(grey: float) -> str:
    return f"black!{round(100 * (1 - grey))}"


def _stroke(stroke: Stroke) -> str:
    options = [f"draw={_grey(stroke.grey)}, line width={stroke.width}pt"] * bool(stroke.width)
    if stroke.fill is not None:
        options.append(f"fill={_grey(stroke.fill)}")
    if stroke.dashes:
        options.append("dash pattern=on {}pt off {}pt".format(*stroke.dashes))
    path = " -- ".join([*map(_point, stroke.points), *["cycle"] * stroke.closed])
    return rf"\path[{', '.join(options)}] " + "\n".join(wrapped(path, 2)) + ";"


def _label(label: Label) -> str:
    size = max(5, int(label.size))  # Computer Modern comes in whole sizes, from 5.
    options = [
        f"anchor={_ANCHORS[label.align]}, text={_grey(label.grey)}",
        rf"font=\fontsize{{{size}}}{{{size}}}\selectfont",
        *["rotate=90"] * (not label.upright),
        *([] if label.backing is None else [f"fill={_grey(label.backing)}"]),
    ]
    return rf"\node[{', '.join(options)}] at {_point(label.at)} {{{typeset(label.line)}}};"
