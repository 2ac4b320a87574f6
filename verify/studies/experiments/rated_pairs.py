"""Pairs from a ratings table: every two rows of a group, with votes that follow the ratings."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from itertools import combinations
from math import comb
from pathlib import Path

from verify.formats.grid import column_key
from verify.formats.roster import groups_of_rows
from verify.formats.tables import Table, TableOptions
from verify.model.errors import InputError, quoted
from verify.studies.experiments.datasets import PAIRS, Dataset, Pair

# HANNA has no votes on pairs. If the rater who votes also gave the features, the vote would be
# close to their sum, and so trivial to learn. So two raters give the features and the third votes.
_HANNA_CRITERIA = {
    "relevance": "re",
    "coherence": "ch",
    "empathy": "em",
    "surprise": "su",
    "engagement": "eg",
    "complexity": "cx",
}
_HANNA_FEATURES = {name: f"h[12]_{suffix}" for name, suffix in _HANNA_CRITERIA.items()}
_HANNA_JUDGES = ("beluga", "orca", "mistral", "llama", "chatgpt")
_HANNA_COLUMNS = [
    "prompt",
    *(f"{r}_{c}" for r in ("h1", "h2", "h3", *_HANNA_JUDGES) for c in _HANNA_CRITERIA.values()),
]
_HANNA_CREDIT = (
    "The table is HANNA (Chhun, Suchanek and Clavel, TACL 2024). Its human ratings are by "
    "Mechanical Turk workers, three for each story. The judges' ratings are model-labelled."
)
_DIGITS = 8  # Means of rounded ratings, such as 3.3333333333, tie if they agree this far.


@dataclass(frozen=True)
class RatingsLayout:
    """Each entry names a column, or is a pattern that stands for the mean of several."""

    features: Sequence[str] | None = None
    human: Sequence[str] | None = None
    judges: Sequence[str] | None = None
    group: str | None = None


def _matching(table: Table, pattern: str) -> list[int]:
    if table.has(pattern) or not set("*?[") & set(pattern):
        return [table.find(pattern)]
    key = column_key(pattern)
    if found := [i for i, name in enumerate(table.header) if fnmatchcase(column_key(name), key)]:
        return found
    raise InputError("header", f"no column matches {quoted(pattern)}")


def _means(table: Table, ratings: list[list[int]]) -> list[list[Fraction]]:
    """For each list of columns, its mean in each row."""
    used = sorted({column for columns in ratings for column in columns})
    values = dict(zip(used, table.numbers(used), strict=True))
    return [
        [sum(row, Fraction(0)) / len(row) for row in zip(*map(values.__getitem__, c), strict=True)]
        for c in ratings
    ]


def _lead(first: Fraction, second: Fraction) -> int:
    a, b = first.numerator * second.denominator, second.numerator * first.denominator
    is_tie = abs(a - b) * 10**_DIGITS <= max(abs(a), abs(b))
    return 0 if is_tie else 1 if a > b else -1


def _pairs(
    groups: list[str | None], points: list[list[Fraction]], voters: list[list[Fraction]]
) -> list[Pair]:
    """The first of the ``voters`` is the human."""
    members: dict[str | None, list[int]] = {}
    for row, group in enumerate(groups):
        members.setdefault(group, []).append(row)
    PAIRS.enforce(sum(comb(len(rows), 2) for rows in members.values()), "the option group")
    items, pairs = list(zip(*points, strict=True)), []
    for group, rows in members.items():
        for a, b in combinations(rows, 2):
            human, *votes = (_lead(ratings[a], ratings[b]) for ratings in voters)
            label = int(human < 0) if human else None
            pairs.append(Pair(items[a], items[b], label, sum(votes), group))
    return pairs


def ratings_dataset(path: Path, layout: RatingsLayout, options: TableOptions | None) -> Dataset:
    """A table with HANNA's columns needs no layout. Any other needs features and a human."""
    named = [*(layout.features or ()), *(layout.human or ()), *(layout.judges or ())]
    table = Table(path, list(filter(None, [layout.group])), options, named or _HANNA_COLUMNS)
    features = {name: name for name in layout.features or ()}
    human, judges, group, notes = layout.human, layout.judges, layout.group, []
    if all(map(table.has, _HANNA_COLUMNS)):
        notes.append(_HANNA_CREDIT)
        if not features and not human:
            notes.append(
                "HANNA has no votes on pairs. The features are the mean of its first two raters, "
                "and the human vote goes to the story that the third rated higher in total."
            )
        if judges is None:
            judges = [f"{name}_*" for name in _HANNA_JUDGES]
            notes.append("Its five model judges stand in for the thesis's majority of 31.")
        features, human, group = features or _HANNA_FEATURES, human or ["h3_*"], group or "prompt"
    if not features or not human:
        reason = "lacks HANNA's columns, so name its own with --features and --human"
        raise InputError("", f"{reason}, and perhaps --judges and --group")

    points = [_matching(table, pattern) for pattern in features.values()]
    voters = [sorted({column for pattern in human for column in _matching(table, pattern)})]
    voters += [_matching(table, pattern) for pattern in judges or ()]
    for option, names, given in (
        ("features", layout.features, points),
        ("judges", judges, voters[1:]),
    ):
        if len(set(map(tuple, given))) < len(names or ()):
            raise InputError(f"the option {option}", "names a column twice")
    if set(voters[0]) & {column for columns in points for column in columns}:
        notes.append("The human vote uses columns that are also features, which makes it easy.")
    means = _means(table, points + voters)
    pairs = _pairs(groups_of_rows(table, group), means[: len(points)], means[len(points) :])
    ties = sum(pair.human is None for pair in pairs)
    size = (
        f"Data: {len(pairs):,} pairs of {len(table.row_numbers):,} rows; the human ties {ties:,}."
    )
    return Dataset(tuple(features), pairs, tuple(judges or ()), (size, *notes))
