"""The files of cddlib and lrs. In .ine, a row "b a" means b + a . x >= 0. An .ext lists points."""

import logging
import re
from itertools import takewhile
from pathlib import Path

from flint import fmpq

from verify.formats.reading import read_text, suffix_of
from verify.formats.written import Written, one_line
from verify.kernel.regions.linear import negated
from verify.kernel.regions.shape import cone_of
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within
from verify.model.system import Integers, System, exact_row, scaled

_log = logging.getLogger(__name__)
_Word = tuple[int, str]  # With the number of its line.
_COMMENT = re.compile(r"(?:^|\s)[*#].*")
# lrs writes stars for a count of rows that it does not know.
_UNKNOWN_COUNT = re.compile(r"^\s*\*{5}(?=\s+[0-9]+\s+(?:integer|rational|real))")


def read_ine(path: Path, encoding: str = "utf-8") -> System:
    """Like lrs, this reads word by word, and passes over words that are not options."""
    lines = (
        _UNKNOWN_COUNT.sub("?", line)
        for line in read_text(path, encoding, ", or give its --encoding").split("\n")
    )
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
    before, after = everything[:start], words[end:]
    marked, names = _equations(before + after, count), tuple(f"x{i}" for i in range(1, width))
    if _lists_points(before, after, suffix_of(path)):
        return _hull([row for row, _ in rows], marked, names, place)
    if _line_of("nonnegative", before):
        _log.warning("'nonnegative' adds x >= 0 as the last rows, as in lrs. cddlib ignores it.")
        rows += [((0, *(int(i == j) for j in range(1, width))), 1) for i in range(1, width)]
    elif _line_of("nonnegative", after):
        _log.warning("'nonnegative' comes after 'end', so it is ignored, as in lrs and cddlib.")
    return System(False, names, tuple(rows), equations=frozenset(marked))


def _line_of(keyword: str, options: list[_Word]) -> str | None:
    return next((f"line {number}" for number, word in options if word == keyword), None)


def _lists_points(before: list[_Word], after: list[_Word], suffix: str) -> bool:
    """Whether the rows are points and rays. If cddlib and lrs differ, the file is refused."""
    points = _line_of("v-representation", before) or _line_of("hull", before)
    inequalities = _line_of("h-representation", before)
    if points and inequalities:
        raise InputError(points, f"announces points, but {inequalities} announces inequalities")
    if not points and (late := _line_of("hull", after)):
        reason = "after 'end', 'hull' makes the rows points for cddlib, but not for lrs"
        raise InputError(late, f"{reason}; write V-representation before 'begin', or remove it")
    if not (points or inequalities) and suffix == ".ext":
        reason = "has no line V-representation, so cddlib and lrs would read inequalities"
        raise InputError("", f"{reason}; write it, or H-representation, before 'begin'")
    for keyword in ("project", "eliminate"):
        if place := _line_of(keyword, after):
            raise InputError(place, f"{keyword!r} asks for a projection; remove that option")
    return bool(points)


def _hull(
    generators: list[Integers], lines: set[int], names: tuple[str, ...], place: str
) -> System:
    """The inequalities of the hull of points (1, x) and rays (0, x), of which some are lines."""
    width = len(names) + 1
    for number, (head, *_) in enumerate(generators, start=1):
        if head < 0 or (head and number in lines):
            reason = "a point starts with 1, and a ray or a line with 0"
            raise InputError(place, f"row {number} is neither a point, a ray nor a line; {reason}")
    if generators and not any(head for head, *_ in generators):
        generators = [*generators, (1, *[0] * len(names))]  # Both programs give a cone its apex.
    rows = [*generators, *(negated(generators[number - 1]) for number in sorted(lines))]
    dual = cone_of(rows, width)
    facets = sorted(ray for ray in dual.rays.values() if any(ray[1:]))
    note = "The file lists points. The rows are the %s inequalities and %s equations of their hull."
    _log.warning(note, f"{len(facets):,}", f"{len(dual.lines):,}")
    equations = frozenset(range(len(facets) + 1, len(facets) + len(dual.lines) + 1))
    return System(
        False, names, tuple((row, 1) for row in (*facets, *dual.lines)), equations=equations
    )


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
