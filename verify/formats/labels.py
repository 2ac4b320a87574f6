"""What each label of a pairs table means. Nothing is guessed in silence."""

import logging
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from itertools import chain, combinations
from typing import TypeAlias

from verify.formats.cells import readings
from verify.formats.layout import PairsLayout
from verify.formats.tables import Table, loose
from verify.model.errors import InputError, quoted
from verify.model.rationals import to_fraction

_log = logging.getLogger(__name__)
_LIKE_A_TIE = re.compile(
    r"(.*[^a-z])?(ties?|tied|draws?|drawn|equal(ly)?|same|both\w*|neither|even|similar|neutral"
    r"|indifferent|undecided|unsure|no[ _-]?(preference|winner|difference))([^a-z].*)?|.?=+.?"
)
_LIKE_AN_ERROR = re.compile(
    r"(.*[^a-z])?(err(or)?s?|invalid|fail(ed|ure)?|time[ _-]?out|unknown|missing|null|none|nan"
    r"|skip(ped)?|abstain(ed)?|refus(ed|al)|unparse\w*)([^a-z].*)?|#?n/?a|<na>|[-?]+|#.*[!?]"
)
_SIDE_WORDS = ("0", "1", "2", "a", "b", "left", "right", "first", "second", "true", "false")
_LONGEST_NUMBER = 100


class Meaning(Enum):
    FIRST = "the first side won"
    SECOND = "the second side won"
    TIE = "a tie"
    SKIP = "skipped"


Label: TypeAlias = Meaning | Fraction
"""A number is the probability that the second side wins."""


@lru_cache(maxsize=4096)
def same_label(cell: str, value: str) -> bool:
    if loose(cell) == loose(value):
        return True
    ours, theirs = (
        readings(text).values() if len(text) < _LONGEST_NUMBER else () for text in (cell, value)
    )
    return any(a == b for a in ours for b in theirs)


def require_distinct(layout: PairsLayout) -> None:
    """No value may have two meanings."""
    sides = {"first": layout.first, "second": layout.second}
    if layout.reading != "ids":
        sides["first"] = layout.first or "0"
    given = [(option, value) for option, value in sides.items() if value is not None]
    given += [("tie", x) for x in layout.ties] + [("skip", x) for x in layout.skipped]
    for (option, value), (other, twin) in combinations(given, 2):
        if option != other and same_label(value, twin):
            what = "that means that the first won" if option == "first" else f"given to --{option}"
            raise InputError(f"the option {other}", f"is the label {what}")


def is_skipped(cell: str, layout: PairsLayout) -> bool:
    return any(same_label(cell, value) for value in layout.skipped)


class Labels:
    """The label columns of a table. ``ids`` has the first and the second side's, if any."""

    def __init__(self, table: Table, layout: PairsLayout, ids: Sequence[Sequence[str]]) -> None:
        self._table, self._layout, self._ids = table, layout, ids
        self._columns = list(map(table.find, layout.labels or ()))
        self._cells = [table.texts(column, any_cell=True) for column in self._columns]
        self._first = "0" if layout.first is None else layout.first
        self._counts = Counter(cell for cells in self._cells for cell in cells)
        self._meanings: dict[str, Label] = {}
        for cell in self._counts:
            if is_skipped(cell, layout):
                self._meanings[cell] = Meaning.SKIP
            elif any(same_label(cell, tie) for tie in layout.ties):
                self._meanings[cell] = Meaning.TIE
            elif not cell:
                raise self._error(cell, 'the cell is empty; to skip such rows, pass --skip ""')
        self._open = [cell for cell, _ in self._counts.most_common() if cell not in self._meanings]

    def _error(self, cell: str, reason: str) -> InputError:
        """At the first place where this label stands."""
        column, cells = next(
            x for x in zip(self._columns, self._cells, strict=True) if cell in x[1]
        )
        return InputError(self._table.place(cells.index(cell), column), reason)

    def read(self) -> list[list[Label]]:
        """For each label column, what each row says."""
        if self._layout.reading == "ids":
            return self._as_ids()
        (self._as_probabilities if self._layout.reading == "probability" else self._as_sides)()
        return [[self._meanings[cell] for cell in cells] for cells in self._cells]

    def _note(self, *readings: str) -> None:
        """How each label was read, and how often it occurs."""
        groups: dict[Label, list[str]] = {}
        for cell, meaning in self._meanings.items():
            groups.setdefault(meaning, []).append(f"{quoted(cell)} ({self._counts[cell]:,})")
        parts = [f"{', '.join(groups[m])} = {m.value}" for m in Meaning if m in groups]
        columns = ", ".join(quoted(self._table.header[column]) for column in self._columns)
        _log.warning("Labels in %s: %s.", columns, "; ".join([*readings, *parts]))

    def _side_of(self, cell: str, row: int) -> Meaning | None:
        """The side whose id the label is. An exact match comes before a loose one."""
        first, second = self._ids[0][row], self._ids[1][row]
        if cell in (first, second):
            return Meaning.FIRST if cell == first else Meaning.SECOND
        matches = same_label(cell, first), same_label(cell, second)
        return {(True, False): Meaning.FIRST, (False, True): Meaning.SECOND}.get(matches)

    def _by_id(self) -> list[list[Label | None]]:
        fixed = {cell: x for cell, x in self._meanings.items() if cell not in self._open}
        return [
            [fixed.get(cell) or self._side_of(cell, row) for row, cell in enumerate(cells)]
            for cells in self._cells
        ]

    def _as_ids(self) -> list[list[Label]]:
        found, read = self._by_id(), list[list[Label]]()
        for column, cells, labels in zip(self._columns, self._cells, found, strict=True):
            if None in labels:
                row = labels.index(None)
                both = " nor ".join(quoted(side[row]) for side in self._ids)
                reason = f"{quoted(cells[row])} is neither {both}; {_remedy(cells[row])}"
                raise InputError(self._table.place(row, column), reason)
            read.append([label for label in labels if label is not None])
        won = Counter(label for labels in read for label in labels)
        self._note(
            f"the winner's id, which is the first side's ({won[Meaning.FIRST]:,}) "
            f"or the second's ({won[Meaning.SECOND]:,})"
        )
        return read

    def _as_probabilities(self) -> None:
        ends = self._first, "1" if self._layout.second is None else self._layout.second
        low, high = (_number(text, "the options first and second") for text in ends)
        if low == high:
            raise InputError("the option second", "must differ from --first, the scale's other end")
        for cell in self._open:
            if not readings(cell[:_LONGEST_NUMBER]):
                raise self._error(cell, f"{quoted(cell)} is not a number; {_remedy(cell)}")
        values: dict[str, Fraction] = {}
        for column, cells in zip(self._columns, self._cells, strict=True):
            rows = [row for row, cell in enumerate(cells) if cell not in self._meanings]
            values |= {cells[row]: x for row, x in self._table.decimals(column, rows).items()}
        for cell, value in values.items():
            if not 0 <= (share := (value - low) / (high - low)) <= 1:
                scale = f"the scale from --first ({ends[0]}) to --second ({ends[1]})"
                raise self._error(cell, f"{quoted(cell)} is outside {scale}; {_remedy(cell)}")
            self._meanings[cell] = share
        count = sum(self._counts[cell] for cell in values)
        self._note(
            f"numbers ({count:,}) = the probability that the second side wins, "
            f"from {ends[0]} (never) to {ends[1]} (always)"
        )

    def _as_sides(self) -> None:
        firsts = [cell for cell in self._open if same_label(cell, self._first)]
        others = [cell for cell in self._open if cell not in firsts]
        second = self._layout.second
        if second is None:
            # The commonest that can be a side, so that a slip is what gets reported.
            second = next((cell for cell in others if self._suspicion(cell) is None), None)
        self._meanings |= dict.fromkeys(firsts, Meaning.FIRST)
        self._meanings |= {x: Meaning.SECOND for x in others if second and same_label(x, second)}
        self._tell_from_ids()
        if not firsts and self._layout.first is None:
            for cell in others:
                if self._layout.second is None and not same_label(cell, "1"):
                    raise self._error(cell, self._without_first(cell))
        for cell in others:
            if cell not in self._meanings:
                raise self._error(cell, self._neither_side(cell, second, bool(firsts)))
        if others and not firsts:
            _log.warning(
                "No row has the label %s, so the second side always wins.", quoted(self._first)
            )
        self._note()

    def _suspicion(self, cell: str) -> str | None:
        """What the label looks like, if that is not a side."""
        numbers, text = list(readings(cell[:_LONGEST_NUMBER]).values()), loose(cell)
        if _LIKE_A_TIE.fullmatch(text) or (self._first == "-1" and same_label(cell, "0")):
            return "a tie"
        if _LIKE_AN_ERROR.fullmatch(text) or (numbers and numbers[0] < 0 and self._first == "0"):
            return "an error"
        return "a fraction" if any(number.q != 1 for number in numbers) else None

    def _without_first(self, cell: str) -> str:
        reason = f"the label is {quoted(cell)}, and no row has '0'"
        if self._suspicion(cell) == "a fraction":
            return f"{reason}; {_PROBABILITY}"
        return f"{reason}; pass --first with the label that means that the first won"

    def _neither_side(self, cell: str, second: str | None, first_occurs: bool) -> str:
        suspicion = self._suspicion(cell)
        if suspicion is not None:
            remedy = _PROBABILITY if suspicion == "a fraction" else _remedy(cell)
            other = (
                "" if second else f"; if it means that the second won, pass --second {_word(cell)}"
            )
            return f"{quoted(cell)} looks like {suspicion}, and not like a side; {remedy}{other}"
        if not first_occurs:
            reason = f"the label is {quoted(cell)}, and no row has {quoted(self._first)}"
            return f"{reason}; pass --first with the label that means that the first won"
        beside = f"{quoted(self._first)} and {quoted(second)}"
        return f"{quoted(cell)} is a third label beside {beside}; {_remedy(cell)}"

    def _tell_from_ids(self) -> None:
        """Labels that are ids of candidates read another way, unless both ways agree."""
        layout, known = self._layout, {loose(name) for side in self._ids for name in side}
        named = [cell for cell in self._open if loose(cell) in known]
        if not named or layout.reading == "sides":
            return
        found = zip(chain(*self._cells), chain(*self._by_id()), strict=True)
        rows = [(cell, side) for cell, side in found if cell in self._open]
        clashes = [
            cell for cell, side in rows if cell in named and side != self._meanings.get(cell)
        ]
        all_ids = all(side is not None for _, side in rows)
        usual = all(loose(cell) in _SIDE_WORDS and cell in self._meanings for cell in self._open)
        if clashes and all_ids and (usual or layout.second is not None):
            _log.warning(
                "The labels could also be the winners' ids. They are taken to name a side; "
                "if they are ids, pass --labels ids."
            )
        elif (
            clashes and layout.second is None and (all_ids or loose(clashes[0]) not in _SIDE_WORDS)
        ):
            reason = f"{quoted(clashes[0])} is a candidate's id; if a label is the winner's id,"
            remedy = "pass --labels ids, and if it names a side, --labels sides"
            raise self._error(clashes[0], f"{reason} {remedy}")


_PROBABILITY = (
    "if labels are probabilities, pass --labels probability with the scale's ends as --first and "
    "--second, and if this one marks a tie, --tie"
)


def _word(cell: str) -> str:
    return shlex.quote(cell) if len(cell) < 40 and cell.isprintable() else "with it"


def _remedy(cell: str) -> str:
    return f"if it marks a tie, pass --tie {_word(cell)}, and to skip it, --skip {_word(cell)}"


def _number(text: str, place: str) -> Fraction:
    if "." not in (values := readings(text.strip())):
        raise InputError(place, f"{quoted(text)} is not a number, so it is no end of a scale")
    return to_fraction(values["."])
