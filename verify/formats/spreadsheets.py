"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from verify.formats.cells import readings

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return cell
    risky = cell.lstrip().startswith(_STARTS_A_FORMULA) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky and not readings(cell) else cell


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """The table as CSV. None is an empty cell, and a number is left as it is, even as text.

    >>> print(csv_text(["name", "value"], [["=1+1", -2], ["a,b", None], ["-", "-1e-3"]]), end="")
    name,value
    '=1+1,-2
    "a,b",
    '-,-1e-3
    """
    lines = []
    for row in (header, *rows):
        line = io.StringIO()
        csv.writer(line).writerow(map(_inert, row))  # Ending in \r\n, it quotes both in a cell.
        lines.append(line.getvalue().removesuffix("\r\n") + "\n")
    return "".join(lines)
