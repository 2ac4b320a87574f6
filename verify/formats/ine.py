"""The .ine files of cddlib and lrs: a row "b a1 ... an" means b + a . x >= 0."""

from pathlib import Path

from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within
from verify.model.system import System, exact_row, scaled

_Line = tuple[int, list[str]]


def read_ine(path: Path) -> System:
    numbered = enumerate(fields.read_text(path).split("\n"), start=1)
    lines = [(n, line.split()) for n, line in numbered if line.strip()]
    # lrs writes ***** for a count of rows that it does not know.
    lines = [(n, w) for n, w in lines if w[0][0] not in "*#" or (w[0] == "*****" and _is_size(w))]
    start = next(
        (
            k
            for k, (_, words) in enumerate(lines)
            if words[0].lower() == "begin" and (len(words) == 1 or words[1].isdecimal())
        ),
        None,
    )
    if start is None:
        raise InputError("", "has no line 'begin', so it is not an .ine file")
    words = [(n, word) for n, line in lines[start:] for word in line][1:]
    end = next((k for k, (_, word) in enumerate(words) if word.lower() == "end"), None)
    if end is None:
        raise InputError("", "has no line 'end'; was the file cut short?")
    if end < 3 or not _is_size([word for _, word in words[:3]]):
        raise InputError(f"line {words[0][0]}", "expected the size, such as '6 4 rational'")
    place, entries = f"line {words[0][0]}", words[3:end]
    width = fields.integer(words[1][1], place, 2, limits.REGION_FEATURES.most + 1)
    count = (
        len(entries) // width
        if words[0][1] == "*****"
        else fields.integer(words[0][1], place, 0, limits.COMPARISONS)
    )
    if len(entries) != count * width:
        reason = f"announces {count} rows of {width} numbers, but {len(entries)} numbers follow"
        raise InputError(place, reason)
    values = [fields.rational(word, f"line {n}") for n, word in entries]
    with within(place):
        rows = [scaled(exact_row(values[i : i + width], "")) for i in range(0, len(values), width)]
    equations: set[int] = set()
    for line in lines[:start] + [line for line in lines if line[0] > words[end][0]]:
        equations |= _option(line, count)
        if line[1] == ["nonnegative"]:
            rows += [((0, *(int(i == j) for j in range(1, width))), 1) for i in range(1, width)]
    names = tuple(f"x{i}" for i in range(1, width))
    return System(False, names, tuple(rows), equations=frozenset(equations))


def _is_size(words: list[str]) -> bool:
    return len(words) == 3 and words[2].lower() in ("integer", "rational", "real")


def _option(line: _Line, count: int) -> set[int]:
    """The rows that a line outside the matrix turns into equations."""
    number, (keyword, *rest) = line
    place, keyword = f"line {number}", keyword.lower()
    if keyword in ("v-representation", "hull") and not rest:
        raise InputError(place, "the file lists points, and a region is read from inequalities")
    if keyword not in ("linearity", "equality", "partial_enum") or not (
        rest and rest[0].isdecimal()
    ):
        return set()
    if fields.integer(rest[0], place, 0, count) != len(rest) - 1:
        raise InputError(
            place, f"{quoted(keyword)} announces {rest[0]} rows and lists {len(rest) - 1}"
        )
    return {fields.integer(word, place, 1, count) for word in rest[1:]}
