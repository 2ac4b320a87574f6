"""Tables and statements, before they become LaTeX or HTML.

A ``str`` is always text, and is escaped. Only ``Math`` holds markup, and never a user's own.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Math:
    """The same mathematics for TeX and as plain text."""

    tex: str
    plain: str

    @classmethod
    def of(cls, both: str) -> Math:
        return cls(both, both)

    def __add__(self, other: Math) -> Math:
        """An empty group spaces a sign beside text, and is not needed beside more mathematics."""
        left, right = self.tex.removesuffix("{}"), other.tex.removeprefix("{}")
        return Math(left + right, self.plain + other.plain)


Line: TypeAlias = Sequence[str | Math]


@dataclass(frozen=True)
class Table:
    """``omitted`` counts the rows left out. With ``wraps``, the last column is a paragraph."""

    key: str  # For its label.
    caption: Line
    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    omitted: int = 0
    wraps: bool = False
    has_totals: bool = False  # In its last row.


@dataclass(frozen=True)
class Proposition:
    """Certified sentences, and relations that are each set on a line of their own."""

    text: Line
    relations: Sequence[Line] = ()
    omitted: int = 0
    key: str = ""  # Ends its label.


@dataclass(frozen=True)
class Reference:
    """The number of the table with this key."""

    key: str


@dataclass(frozen=True)
class Display:
    """Mathematics on a line of its own."""

    tex: str


Prose: TypeAlias = Sequence[str | Math | Reference | Display]


@dataclass(frozen=True)
class Paragraph:
    """Running text, which only LaTeX has."""

    text: Prose
    is_proof: bool = False


Block: TypeAlias = Table | Proposition


def prose(template: str, **parts: Prose) -> list[str | Math | Reference | Display]:
    """Our own sentences, with $mathematics$, $$a display$$, a table's @key, and <parts> put in."""
    spans: list[str | Math | Reference | Display] = []
    pattern = r"\$\$(.+?)\$\$|\$(.+?)\$|@([a-z]+)|<([a-z]+)>|([^$@<]+)"
    for display, math, key, part, text in re.findall(pattern, template):
        if part:
            spans += parts[part]
        elif text or key:
            spans.append(text or Reference(key))
        else:
            spans.append(Display(display) if display else Math.of(math))
    return spans


def named(name: str) -> str | Math:
    """A name such as b or c12 is a symbol, and any other is text."""
    if (match := re.fullmatch("([A-Za-z])([0-9]{0,3})", name)) is None:
        return name
    return Math(f"{match[1]}_{{{match[2]}}}" if match[2] else name, name)


def joined(lines: Iterable[Line], *between: str | Math) -> list[str | Math]:
    return [span for line in lines for span in (*between, *line)][len(between) :]


def plain_text(line: Line) -> str:
    return "".join(span if isinstance(span, str) else span.plain for span in line)
