"""HTML, for the audit's page and for notebooks. ``tag`` escapes all text that passes through it."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from verify.formats.written import one_line
from verify.present.blocks import Block, Line, Table, plain_text

_NO_MATH = "tex2jax_ignore mathjax_ignore"


class Markup(str):
    """Text that is already HTML."""


def tag(name: str, *content: str, **attributes: str) -> Markup:
    """The attribute ``class`` is spelt ``class_``."""
    inside = "".join(part if isinstance(part, Markup) else escape(part) for part in content)
    listed = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    closing = "" if name == "img" else f"</{name}>"
    return Markup(f"<{name}{listed}>{inside}{closing}" + ("" if name in ("b", "span") else "\n"))


def image(svg: bytes, words: str, **attributes: str) -> Markup:
    """As an image, a figure's ids and styles stay apart from the page's."""
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return tag("img", alt=words, src=source, **attributes)


def table(header: Iterable[str], rows: Iterable[Iterable[str]], **attributes: str) -> Markup:
    """The attributes are those of each cell."""

    def row(kind: str, cells: Iterable[str]) -> Markup:
        return tag("tr", *(tag(kind, cell, **attributes) for cell in cells))

    body = tag("tbody", *(row("td", cells) for cells in rows))
    return tag("table", tag("thead", row("th", header)), body)


def html_text(blocks: Sequence[Block], svg: bytes | None, remarks: Sequence[str]) -> str:
    """What a notebook shows. The figure comes after a first proposition, and before the tables."""
    parts = [Markup("".join(_block(block))) for block in blocks]
    if svg is not None:
        figure = image(svg, "figure", style="width: 32em; max-width: 100%")
        parts.insert(int(bool(blocks) and not isinstance(blocks[0], Table)), figure)
    parts += [tag("p", tag("small", _text([remark]))) for remark in remarks]
    return str(tag("div", *parts, class_=_NO_MATH))


def preformatted(text: str) -> Markup:
    lines = Markup("\n".join(_text([line]) for line in text.split("\n")))
    return tag("pre", lines, class_=_NO_MATH, style="white-space: pre-wrap")


def _text(line: Line) -> Markup:
    """A notebook sets what lies between two dollars as mathematics, unless a tag parts them."""
    return Markup(re.sub(r"[$\\]", r"<span>\g<0></span>", escape(one_line(plain_text(line)))))


def _block(block: Block) -> list[Markup]:
    rest = [tag("p", f"and {block.omitted:,} more")] if block.omitted else []
    if isinstance(block, Table):
        rows = (map(_text, row) for row in block.rows)
        cells = table(map(_text, block.header), rows, style="text-align: left")
        return [tag("p", tag("b", _text(block.caption))), cells, *rest]
    items = [tag("li", _text(line)) for line in block.relations]
    return [tag("p", _text(block.text)), *([tag("ul", *items)] if items else []), *rest]
