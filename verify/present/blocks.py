"""Tables and statements, before they become LaTeX or HTML.

A ``str`` is always text, and is escaped. Only ``Math`` holds markup, and never a user's own.
"""

from __future__ import annotations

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
        return Math(self.tex + other.tex, self.plain + other.plain)


Line: TypeAlias = Sequence[str | Math]


@dataclass(frozen=True)
class Table:
    """``omitted`` counts the rows left out. With ``wraps``, the last column is a paragraph."""

    caption: Line
    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    omitted: int = 0
    wraps: bool = False


@dataclass(frozen=True)
class Proposition:
    """Certified sentences, and relations that are each set on a line of their own."""

    text: Line
    relations: Sequence[Line] = ()
    omitted: int = 0


Block: TypeAlias = Table | Proposition


def joined(lines: Iterable[Line], *between: str | Math) -> list[str | Math]:
    return [span for line in lines for span in (*between, *line)][len(between) :]


def plain_text(line: Line) -> str:
    return "".join(span if isinstance(span, str) else span.plain for span in line)
