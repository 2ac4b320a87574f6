"""Any text as LaTeX that prints it, in pdflatex with no package."""

import unicodedata
from collections.abc import Iterable

from verify.present.blocks import Line, Math

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma "
    "tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_LETTERS.split(), "αβγδεζηθικλμνξπρστυφχψω", strict=True))


def _table(characters: str, commands: str, form: str) -> dict[str, str]:
    return {c: form % name for c, name in zip(characters, commands.split(), strict=True)}


_SPECIAL = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*"},  # At the start of a row, these would be options.
    **{c: rf"{{\ttfamily\char{ord(c)}}}" for c in '"`'},
    **_table(
        "\\~^<>|\N{EN DASH}\N{EM DASH}\u2018\u2019“”…¡¿",
        "backslash asciitilde asciicircum less greater bar endash emdash quoteleft quoteright "
        "quotedblleft quotedblright ellipsis exclamdown questiondown",
        r"\text%s{}",
    ),
    **_table("ßæÆœŒøØłŁ\u0131", "ss ae AE oe OE o O l L i", r"\%s{}"),
    **_table(
        "ðÐþÞđĐ«»", "dh DH th TH dj DJ guillemotleft guillemotright", r"\UseTextSymbol{T1}{\%s}"
    ),
    **{c: rf"\ensuremath{{\{name}}}" for name, c in GREEK.items()},
    **_table(
        "ΓΔΘΛΞΠΣΦΨΩ≤≥≠≈∈±\N{MULTIPLICATION SIGN}·→≻∞\N{MICRO SIGN}",
        "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega leq geq neq approx in pm times cdot "
        "rightarrow succ infty mu",
        r"\ensuremath{\%s}",
    ),
    **_table("\N{MINUS SIGN}°²³", r"- ^\circ ^2 ^3", r"\ensuremath{{}%s}"),
    "$": r"{\upshape\char36}",  # \$ would ask for a font that a small installation lacks.
    "\xa0": "~",
}
_ACCENTS = _table(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0331",
    "` ' ^ ~ = u . \" r H v d c b",
    r"\%s",
) | {"\u0328": r"\UseTextAccent{T1}{\k}"}
_BELOW = "\u0323\u0327\u0328\u0331"
_CODE_POINT = r"{[}U+%04X{]}"


def _character(c: str) -> str | None:
    if c in _SPECIAL or " " <= c <= "~":
        return _SPECIAL.get(c, c)
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if not (letter.isascii() and letter.isalpha() and set(marks) <= _ACCENTS.keys()):
        return None
    above = [mark for mark in marks if mark not in _BELOW]
    if len(above) > 1:  # TeX cannot stack these in text.
        return None
    letter = f"\\{letter}" if letter in "ij" and above else letter
    for mark in (*above, *(mark for mark in marks if mark in _BELOW)):
        letter = f"{_ACCENTS[mark]}{{{letter}}}"
    return letter


def escaped(text: str) -> str:
    r"""A character that pdflatex lacks is shown by its code point.

    >>> print(escaped("50% & é_\\"))
    50\% \& \'{e}\_\textbackslash{}
    """
    parts, previous = [], ""
    for c in unicodedata.normalize("NFC", text):
        apart = "{}" if c == previous and c in "-', " else ""  # No ligature, and no lost space.
        parts.append(apart + (_character(c) or _CODE_POINT % ord(c)))
        previous = c
    return "".join(parts)


def typeset(line: Line) -> str:
    spans: list[str | Math] = []
    for span in line:
        if spans and isinstance(span, Math) and isinstance(spans[-1], Math):
            spans[-1] += span
        else:
            spans.append(span)
    return "".join(escaped(span) if isinstance(span, str) else f"${span.tex}$" for span in spans)


def missing_characters(source: str) -> list[str]:
    """A note, if this LaTeX shows a character by its code point."""
    lacking = _CODE_POINT.partition("%")[0] in source
    return ["Characters that pdflatex lacks are shown as code points, [U+...]."] * lacking


def document(body: str, preamble: Iterable[str]) -> str:
    lines = [r"\documentclass{article}", *preamble, r"\pagestyle{empty}", r"\begin{document}"]
    return "\n".join([*lines, body.rstrip("\n"), r"\end{document}", ""])
