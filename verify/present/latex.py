"""Tables and propositions as LaTeX that needs no package."""

import re
from collections.abc import Iterator, Sequence

from verify.formats.written import Written
from verify.present.blocks import (
    Block,
    Line,
    Math,
    Paragraph,
    Proposition,
    Reference,
    Table,
    plain_text,
)
from verify.present.tex import document, missing_characters, typeset

_LINES_ON_A_PAGE = 36
_WAITING_FLOATS = 16  # LaTeX holds back only so many before it must start a page.
_PROOF = (
    r"\ifcsname proof\endcsname\else"
    r"\newenvironment{proof}{\par\noindent\textit{Proof.}}{\hfill\rule{1ex}{1ex}\par\medskip}\fi"
)
_CHARACTERS_IN_A_LINE = 80
_PAGE = (r"\setlength{\textwidth}{16cm}", r"\setlength{\oddsidemargin}{0cm}")


def latex_text(blocks: Sequence[Block | Paragraph], standalone: bool, stem: str) -> Written:
    """Labels begin with the file's stem, so that several exports go into one paper."""
    prefix, parts, floats = re.sub("[^A-Za-z0-9]+", "-", stem).strip("-") or "axiomcert", [], 0
    for block in blocks:
        if isinstance(block, Table):
            for table in _tables(block, prefix):
                floats += 1
                parts.append(table + "\n\\clearpage" * (floats % _WAITING_FLOATS == 0))
        elif isinstance(block, Paragraph):
            parts.append(_paragraph(block, prefix))
        else:
            parts.append(_proposition(block, prefix))
    body = "% Written by axiomcert export. Intervals are rounded outward.\n" + "\n\n".join(parts)
    notes = missing_characters(body)
    if omitted := sum(block.omitted for block in blocks if not isinstance(block, Paragraph)):
        notes.append(f"Left out of the lists: {omitted:,} entries (--top N lists N of each).")
    if r"{\approx}" in body:
        notes.append("Numbers that are too long to print exactly are rounded, and marked so.")
    return Written(document(body, _PAGE) if standalone else body + "\n", tuple(notes))


def _paragraph(paragraph: Paragraph, prefix: str) -> str:
    text, run = "", list[str | Math]()
    for span in paragraph.text:
        if isinstance(span, str | Math):
            run.append(span)
            continue
        text, run = text + typeset(run), []
        if isinstance(span, Reference):
            text += rf"Table~\ref{{tab:{prefix}:{span.key}}}"
        else:
            text = f"{text.rstrip()}\n\\[ {span.tex} \\]\n"
    text = (text + typeset(run)).replace("\n ", "\n").strip()
    if paragraph.is_proof:
        return f"{_PROOF}\n\\begin{{proof}}\n{text}\n\\end{{proof}}"
    return text


def _row(cells: Sequence[Line]) -> str:
    return "  " + " & ".join(map(typeset, cells)) + r" \\"


def _tables(table: Table, prefix: str) -> Iterator[str]:
    """A float cannot break, so a long or wide table becomes several."""
    rest = f" ({table.omitted:,} more are left out)" * bool(table.omitted)
    caption = rf"\caption{{{typeset(table.caption)}{rest}.}}\label{{tab:{prefix}:{table.key}}}"
    for columns in _column_groups(table):
        header, *rows = ([row[k] for k in columns] for row in (table.header, *table.rows))
        last = "r"
        if table.wraps and columns[-1] == len(table.header) - 1:
            last = r"p{0.5\linewidth}" if _widths(table)[-1] > 40 else "l"
        layout = "l" + "r" * (len(columns) - 2) + last if columns[1:] else "l"
        for page in _pages(rows, wraps=last.startswith("p")):
            lines = [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip"]
            lines += [rf"\begin{{tabular}}{{{layout}}}", r"  \hline", _row(header), r"  \hline"]
            lines += list(map(_row, page))
            if table.has_totals:
                lines.insert(-1, r"  \hline")
            yield "\n".join([*lines, r"  \hline", r"\end{tabular}", r"\end{table}"])
            caption = rf"\caption{{Table~\ref{{tab:{prefix}:{table.key}}}, continued.}}"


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


def _proposition(proposition: Proposition, prefix: str) -> str:
    lines = [
        r"\ifcsname proposition\endcsname\else\newtheorem{proposition}{Proposition}\fi",
        rf"\begin{{proposition}}\label{{prop:{prefix}{proposition.key}}}",
        typeset(proposition.text),
    ]
    if relations := [f"  {typeset(line)}" for line in proposition.relations]:
        relations += [f"  and {proposition.omitted:,} more"] * bool(proposition.omitted)
        lines += [r"\begin{center}\upshape", "\\par\n".join(relations), r"\end{center}"]
    return "\n".join([*lines, r"\end{proposition}"])
