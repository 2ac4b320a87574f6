"""A folder of Preference Dissection (Li et al., ACL 2024), whose files match by position."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from verify.formats.dissection_properties import BASIC, KEYS, Annotation
from verify.formats.documents import number_form
from verify.formats.reading import read_json
from verify.formats.sides import Point
from verify.formats.sources import read_grid
from verify.formats.spreadsheets import csv_text
from verify.formats.tables import Table
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.instance import Instance

_log = logging.getLogger(__name__)
PAIRS_FILE = "chatbot_arena_shuffled_no-tie_group_balanced.jsonl"
ANNOTATIONS_FILE = "chatbot_arena_no-tie_group_balanced_resolved.jsonl"
SUBSETS_FILE = "query_aware_idxs.json"
_LABELS_ENDING = "_labels.json"
_WINNERS, _VOTES = ("model_a", "model_b"), ("A", "B")
_WORD_COUNTS = ("response_a word", "response_b word")


@dataclass(frozen=True, slots=True)
class DissectedPair:
    """``position`` counts from 0. A vote is 0 for the first response, and 1 for the second."""

    position: int
    first: Point
    second: Point
    human: int
    votes: tuple[int, ...]


@dataclass(frozen=True)
class Dissection:
    features: tuple[str, ...]
    judges: tuple[str, ...]
    pairs: tuple[DissectedPair, ...]

    def pairs_table(self) -> str:
        """CSV in which ``label`` is the human's vote, and each ``JUDGE_label`` a judge's."""
        header = ["position", *(f"{name}_{side}" for name in self.features for side in (1, 2))]
        rows = (
            [
                pair.position,
                *(number_form(x) for xs in zip(pair.first, pair.second, strict=True) for x in xs),
                pair.human,
                *pair.votes,
            ]
            for pair in self.pairs
        )
        return csv_text([*header, "label", *(f"{name}_label" for name in self.judges)], rows)

    def instance(self) -> Instance:
        """Each pair is a group. The human votes make one voter, and each judge another."""
        groups = [(f"{pair.position}/a", f"{pair.position}/b") for pair in self.pairs]
        points = (point for pair in self.pairs for point in (pair.first, pair.second))
        ballots = zip(*((pair.human, *pair.votes) for pair in self.pairs), strict=True)
        voters = ("human", *(f"judge/{name}" for name in self.judges))
        return Instance(
            dict(zip((name for group in groups for name in group), points, strict=True)),
            [
                {
                    "name": voter,
                    "comparisons": [(g[v], g[1 - v]) for g, v in zip(groups, votes, strict=True)],
                }
                for voter, votes in zip(voters, ballots, strict=True)
            ],
            groups=groups,
            features=list(self.features),
            name="preference-dissection",
        )


def _feature_names(given: Sequence[str] | None) -> tuple[str, ...]:
    names = tuple(BASIC if given is None else KEYS if list(given) == ["all"] else given)
    for name in names:
        if name not in KEYS:
            hint = fields.suggestion(name, KEYS) or f"; there are {', '.join(KEYS)}"
            raise InputError("the option features", f"no property is called {quoted(name)}{hint}")
    if not names or len(set(names)) < len(names):
        raise InputError("the option features", "one or more distinct names are needed")
    return names


def _judges(folder: Path, names: Sequence[str] | None, count: int) -> dict[str, list[int]]:
    if names is None:
        found = sorted(folder.glob(f"[!.]*{_LABELS_ENDING}"))
        names = [path.name.removesuffix(_LABELS_ENDING) for path in found]
    votes = {}
    for name in names:
        if name in votes:
            raise InputError("the option judges", f"names {quoted(name)} twice")
        with within(name + _LABELS_ENDING):
            document = read_json(folder / (name + _LABELS_ENDING))
            votes[name] = [
                _VOTES.index(fields.choice(vote, f"entry {i + 1}", _VOTES))
                for i, vote in enumerate(fields.sequence(document, "", count))
            ]
    return votes


def _positions(folder: Path, subset: str | None, count: int) -> Sequence[int]:
    if subset is None:
        return range(count)
    with within(SUBSETS_FILE):
        subsets = fields.mapping(read_json(folder / SUBSETS_FILE), "")
        listed = subsets[fields.choice(subset, "the option subset", subsets)]
        return sorted(
            {fields.integer(i, subset, 0, count - 1) for i in fields.sequence(listed, subset)}
        )


def _annotations(path: Path, count: int) -> list[tuple[int, object]]:
    """Each record's row and its comparison."""
    grid = read_grid(path, (), "utf-8")
    if len(grid.row_numbers) != count:
        reason = f"has {len(grid.row_numbers):,} records, but there are {count:,} pairs"
        raise InputError("", f"{reason}, and they match by position")
    if "comparison" not in grid.header:
        raise InputError("", "no record has the key 'comparison'")
    (cells,) = grid.read([grid.header.index("comparison")])
    return list(zip(grid.row_numbers, cells, strict=True))


def read_dissection(
    folder: Path,
    features: Sequence[str] | None = None,
    judges: Sequence[str] | None = None,
    subset: str | None = None,
    signs: bool = False,
) -> Dissection:
    """The features are the 20 basic properties unless named, and ``["all"]`` names all 29.

    With ``signs`` they are not the ratings, but the authors' comparisons of them.
    """
    names = _feature_names(features)
    if not os.path.isfile(folder / PAIRS_FILE):
        raise InputError("", f"expected Preference Dissection's data folder, with {PAIRS_FILE}")
    with within(PAIRS_FILE):
        table = Table(folder / PAIRS_FILE, ["winner"], None)
        column = table.find("winner")
        human = [
            _WINNERS.index(fields.choice(winner, table.place(row, column), _WINNERS))
            for row, winner in enumerate(table.texts(column))
        ]
        counts_words = "length" in names and not signs
        words = table.numbers(list(map(table.find, _WORD_COUNTS))) if counts_words else []
    votes, positions = _judges(folder, judges, len(human)), _positions(folder, subset, len(human))
    with within(ANNOTATIONS_FILE):
        records = _annotations(folder / ANNOTATIONS_FILE, len(human))

    def values(annotation: Annotation, name: str, position: int) -> tuple[Fraction, Fraction]:
        if name == "length" and counts_words:
            return words[0][position], words[1][position]
        return annotation.signs(name) if signs else annotation.ratings(name)

    pairs, unreadable = [], []
    for i in positions:
        row, comparison = records[i]
        with within(f"{ANNOTATIONS_FILE}: row {row}"):
            annotation = Annotation(comparison)
            if all(map(annotation.applies, names)):
                first, second = zip(*(values(annotation, name, i) for name in names), strict=True)
                cast = tuple(ballot[i] for ballot in votes.values())
                pairs.append(DissectedPair(i, first, second, human[i], cast))
        unreadable += [f"row {row}, {quoted(KEYS[name])}" for name in annotation.unreadable]
    if not pairs:
        raise InputError("", "no pair of the subset has all the features")
    if unreadable:
        note = "Missing or unreadable ratings count as 0. There are %d; the first is in %s."
        _log.warning(note, len(unreadable), unreadable[0])
    if left_out := len(positions) - len(pairs):
        _log.warning("Pairs left out, as their accuracy could not be checked: %d.", left_out)
    return Dissection(names, tuple(votes), tuple(pairs))
