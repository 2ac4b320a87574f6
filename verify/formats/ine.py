"""The .ine files of cddlib and lrs: a row "b a1 ... an" means b + a . x >= 0."""

import re
from itertools import takewhile
from pathlib import Path

from flint import fmpq

from verify.formats.reading import read_text
from verify.formats.written import Written, one_line
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within
from verify.model.system import System, exact_row, scaled

_Word = tuple[int, str]  # With the number of its line.
_COMMENT = re.compile(r"(?:^|\s)[*#].*")
# lrs writes stars for a count of rows that it does not know.
_UNKNOWN_COUNT = re.compile(r"^\s*\*{5}(?=\s+[0-9]+\s+(?:integer|rational|real))")


def read_ine(path: Path) -> System:
    """Like lrs, this reads word by word, and passes over words that are not options."""
    lines = (_UNKNOWN_COUNT.sub("?", line) for line in read_text(path).split("\n"))
    everything = [
        (n, word.lower())
        for n, line in enumerate(lines, start=1)
        for word in _COMMENT.sub("", line).split()
    ]
    starts = [k for k, (_, word) in enumerate(everything) if word == "begin"]
    if not starts:
        raise InputError("", "has no line 'begin', so it is not an .ine file")
    start = next((k for k in starts if _is_size(everything[k + 1 : k + 4])), None)
    if start is None:
        raise InputError(
            f"line {everything[starts[0]][0]}", "expected the size next, such as '6 4 rational'"
        )
    words = everything[start + 1 :]
    end = next((k for k, (_, word) in enumerate(words) if word == "end"), None)
    if end is None:
        raise InputError("", "has no line 'end'; was the file cut short?")
    place, entries = f"line {words[0][0]}", words[3:end]
    width = fields.integer(words[1][1], place, 2, 2**62)
    limits.REGION_FEATURES.enforce(width - 1, place)
    count = (
        len(entries) // width
        if words[0][1] == "?"
        else fields.integer(words[0][1], place, 0, limits.COMPARISONS)
    )
    if len(entries) != count * width:
        reason = f"announces {count} rows of {width} numbers, but {len(entries)} numbers follow"
        raise InputError(place, reason)
    values = [fields.rational(word, f"line {n}") for n, word in entries]
    with within(place):
        rows = [scaled(exact_row(values[i : i + width], "")) for i in range(0, len(values), width)]
    options = everything[:start] + words[end:]
    for number, word in options:
        if word == "v-representation":
            raise InputError(
                f"line {number}", "the file lists points, and a region is read from inequalities"
            )
    if "nonnegative" in (word for _, word in options):
        rows += [((0, *(int(i == j) for j in range(1, width))), 1) for i in range(1, width)]
    equations = _equations(options, count)
    names = tuple(f"x{i}" for i in range(1, width))
    return System(False, names, tuple(rows), equations=frozenset(equations))


def _is_size(words: list[_Word]) -> bool:
    return len(words) == 3 and words[2][1] in ("integer", "rational", "real")


def _equations(options: list[_Word], count: int) -> set[int]:
    found: set[int] = set()
    for k, (number, keyword) in enumerate(options):
        if keyword in ("linearity", "equality", "partial_enum"):
            place = f"line {number}"
            listed = list(takewhile(str.isdecimal, (word for _, word in options[k + 1 :])))
            if listed and fields.integer(listed[0], place, 0, count) != len(listed) - 1:
                reason = f"{quoted(keyword)} announces {listed[0]} rows and lists {len(listed) - 1}"
                raise InputError(place, reason)
            found |= {fields.integer(word, place, 1, count) for word in listed[1:]}
    return found


def closure_notes(system: System) -> list[str]:
    """What is lost in a format that has only weak inequalities."""
    if not system.comparisons:
        return []
    strict = sum(map(system.is_strict, system.strict))
    notes = [f"Strictness is dropped from {strict:,} of the rows: this is the region's closure."]
    return [*notes * bool(strict), "The file allows v = 0, which comparisons exclude."]


def ine_text(system: System) -> Written:
    """The rows under their own numbers, and for comparisons the sides of the box after them."""
    size, notes = len(system.features), closure_notes(system)
    rows = [[str(fmpq(x, denominator)) for x in row] for row, denominator in system.rows]
    if system.comparisons:
        sides = ([s * (i == j) for j in range(size)] for i in range(size) for s in (1, -1))
        rows = [["0", *row] for row in rows] + [["1", *map(str, side)] for side in sides]
    rows = rows or [["1", *"0" * size]]  # lrs needs a row.
    renamed = [(i, x) for i, x in enumerate(system.features, start=1) if x != f"x{i}"]
    if renamed:
        notes.append("The features' names are in comments only.")
    equations = [len(system.equations), *sorted(system.equations)]
    lines = [
        "region",
        *(f"* {note}" for note in notes),
        *[f"* The last {2 * size} rows are the sides of the box."] * system.comparisons,
        *(f"* x{i}={_one_word(name)}" for i, name in renamed),
        "H-representation",
        *[f"linearity {' '.join(map(str, equations))}"] * bool(system.equations),
        "begin",
        f"{len(rows)} {size + 1} rational",
        *map(" ".join, rows),
        "end",
    ]
    return Written("\n".join(lines) + "\n", tuple(notes))


def _one_word(name: str) -> str:
    """cddlib looks for its keywords in comments too, and readers have short buffers."""
    return one_line(name).replace(" ", "_").encode()[:60].decode(errors="ignore")
