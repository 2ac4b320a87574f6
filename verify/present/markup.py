"""Tables, propositions and a figure as HTML for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from verify.formats.written import one_line
from verify.present.blocks import Block, Line, Table, plain_text

_LEFT = 'style="text-align: left"'


def html_text(blocks: Sequence[Block], svg: bytes | None, remarks: Sequence[str]) -> str:
    """The figure comes after a first proposition, and before the tables."""
    parts = list(map(_block, blocks))
    if svg is not None:  # As an image, its ids and styles stay apart from the page's.
        source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
        image = f'<img src="{source}" alt="figure" style="width: 32em; max-width: 100%">'
        parts.insert(int(bool(blocks) and not isinstance(blocks[0], Table)), image)
    parts += [f"<p><small>{_text([remark])}</small></p>" for remark in remarks]
    return '<div class="tex2jax_ignore mathjax_ignore">\n' + "\n".join(parts) + "\n</div>"


def _text(line: Line) -> str:
    """A notebook sets what lies between two dollars as mathematics, unless a tag parts them."""
    text = escape(one_line(plain_text(line)))
    return text.replace("$", "<span>$</span>").replace("\\", "<span>\\</span>")


def _block(block: Block) -> str:
    rest = f"<p>and {block.omitted:,} more</p>" * bool(block.omitted)
    if not isinstance(block, Table):
        items = "".join(f"<li>{_text(line)}</li>" for line in block.relations)
        return f"<p>{_text(block.text)}</p>" + f"<ul>{items}</ul>" * bool(items) + rest
    header = "".join(f"<th {_LEFT}>{_text(cell)}</th>" for cell in block.header)
    rows = ("".join(f"<td {_LEFT}>{_text(cell)}</td>" for cell in row) for row in block.rows)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    table = f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"
    return f"<p><b>{_text(block.caption)}</b></p>{table}{rest}"
