"""Tables and propositions as LaTeX that needs no package."""

from collections.abc import Sequence

from verify.formats.written import Written
from verify.present.blocks import Block, Line, Proposition, Table, plain_text
from verify.present.tex import document, missing_characters, typeset

_LINES_ON_A_PAGE = 36
_CHARACTERS_IN_A_LINE = 80
_PAGE = (r"\setlength{\textwidth}{16cm}", r"\setlength{\oddsidemargin}{0cm}")


def latex_text(blocks: Sequence[Block], standalone: bool) -> Written:
    parts = [_table(b) if isinstance(b, Table) else _proposition(b) for b in blocks]
    body = "% Written by axiomcert export. Intervals are rounded outward.\n" + "\n\n".join(parts)
    notes = missing_characters(body)
    if omitted := sum(block.omitted for block in blocks):
        notes.append(f"Left out of the lists: {omitted:,} entries (--top N lists N of each).")
    if r"{\approx}" in body:
        notes.append("Numbers that are too long to print exactly are rounded, and marked so.")
    return Written(document(body, _PAGE) if standalone else body + "\n", tuple(notes))


def _row(cells: Sequence[Line]) -> str:
    return "  " + " & ".join(map(typeset, cells)) + r" \\"


def _table(table: Table) -> str:
    """A tabular cannot break, so a long or wide table becomes several."""
    lines = [r"\begin{center}", typeset(table.caption) + r"\par\nopagebreak\smallskip"]
    for columns in _column_groups(table):
        header, *rows = ([row[k] for k in columns] for row in (table.header, *table.rows))
        last = "r"
        if table.wraps and columns[-1] == len(table.header) - 1:
            last = r"p{0.5\linewidth}" if _widths(table)[-1] > 40 else "l"
        layout = "l" + "r" * (len(columns) - 2) + last if columns[1:] else "l"
        for page in _pages(rows, wraps=last.startswith("p")):
            lines += [rf"\begin{{tabular}}{{{layout}}}", r"  \hline", _row(header), r"  \hline"]
            lines += [*map(_row, page), r"  \hline", r"\end{tabular}\par\smallskip"]
    lines += [f"and {table.omitted:,} more"] * bool(table.omitted)
    return "\n".join([*lines, r"\end{center}"])


def _widths(table: Table) -> list[int]:
    columns = zip(table.header, *table.rows, strict=True)
    return [max(len(plain_text(cell)) for cell in column) + 2 for column in columns]


def _column_groups(table: Table) -> list[list[int]]:
    """Columns that fit side by side. Each group starts with the first column."""
    widths, groups = _widths(table), [[0]]
    if table.wraps:
        widths[-1] = min(widths[-1], 40)
    for k in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[j] for j in (*groups[-1], k)) > _CHARACTERS_IN_A_LINE:
            groups.append([0])
        groups[-1].append(k)
    return groups


def _pages(rows: Sequence[list[Line]], wraps: bool) -> list[list[list[Line]]]:
    pages: list[list[list[Line]]] = [[]]
    used = 0
    for row in rows:
        height = 1 + len(plain_text(row[-1])) // 35 * wraps
        if used and used + height > _LINES_ON_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += height
    return pages


def _proposition(proposition: Proposition) -> str:
    lines = [
        r"\ifcsname proposition\endcsname\else\newtheorem{proposition}{Proposition}\fi",
        r"\begin{proposition}",
        typeset(proposition.text),
    ]
    if relations := [f"  {typeset(line)}" for line in proposition.relations]:
        relations += [f"  and {proposition.omitted:,} more"] * bool(proposition.omitted)
        lines += [r"\begin{center}\upshape", "\\par\n".join(relations), r"\end{center}"]
    return "\n".join([*lines, r"\end{proposition}"])
