"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

import re

from flint import fmpq

from verify.model.rationals import parse_rational

MARKS = (".", ",")
_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.(?![0-9]{3}$)([0-9]{1,30}))?")
_GROUPED = {
    mark: re.compile(
        rf"[+-]?[1-9][0-9]{{0,2}}([{other}'\u2019 \xa0\u202f])[0-9]{{3}}(?:\1[0-9]{{3}})*"
        rf"(?:[{mark}][0-9]*)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}


def readings(cell: str) -> dict[str, fmpq]:
    """The cell's value for each decimal mark under which it is a number.

    >>> readings("1,250")
    {'.': 1250, ',': 5/4}
    """
    if plain := _PLAIN.fullmatch(cell):  # Most cells are like this, and large tables have many.
        decimals = plain[2] or ""
        value = fmpq(int(plain[1] + decimals), 10 ** len(decimals))
        return {".": value} if decimals else dict.fromkeys(MARKS, value)
    cell = cell.replace("\u2212", "-")
    values = {}
    for mark, other in (MARKS, MARKS[::-1]):
        grouped = _GROUPED[mark].fullmatch(cell)
        digits = cell.replace(grouped[1], "") if grouped else cell
        if other not in digits and (read := parse_rational(digits.replace(mark, "."))) is not None:
            values[mark] = read
    return values
