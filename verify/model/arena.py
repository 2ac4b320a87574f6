"""The votes of a battles table, with the rows that they came from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from flint import fmpq

from verify.model import fields, limits
from verify.model.errors import InputError

FORMAT = "axiomcert-arena/1"
MOST_COUNT = 10**12


class Matchup(NamedTuple):
    """Two positions among the ids, and the first side's covariates minus the second's."""

    first: int
    second: int
    differences: tuple[fmpq, ...]


class Batch(NamedTuple):
    """Votes that are alike. ``score`` is the first side's: 1 for a win, 1/2 for a tie."""

    matchup: int
    score: fmpq
    weight: fmpq
    rows: tuple[int, ...]
    counts: tuple[int, ...]  # How many of the votes each of the rows has.


@dataclass(frozen=True)
class Arena:
    """Constructing one validates it."""

    ids: tuple[str, ...]
    covariates: tuple[str, ...]
    matchups: tuple[Matchup, ...]
    batches: tuple[Batch, ...]
    kinds: ClassVar = ("leaderboard/1",)  # Of the certificates about it.

    def __post_init__(self) -> None:
        size, extra = len(self.ids), len(self.covariates)
        if size < 2 or len(set(self.ids)) < size or len(set(self.covariates)) < extra:
            raise InputError("ids", "needs two ids or more, and no id or covariate twice")
        cells = (size + extra) ** 2 + len(self.matchups) * (2 + extra) ** 2
        limits.MATRIX_CELLS.enforce(cells, "matchups")
        for i, (first, second, differences) in enumerate(self.matchups):
            if not (0 <= first < size and 0 <= second < size and len(differences) == extra):
                reason = "needs the positions of two ids, and a difference for each covariate"
                raise InputError(f"matchups[{i}]", reason)
        for i, (matchup, score, weight, rows, counts) in enumerate(self.batches):
            if not (0 <= matchup < len(self.matchups) and 0 <= score <= 1 and weight > 0):
                reason = "needs a matchup's position, a score from 0 to 1, and a positive weight"
                raise InputError(f"batches[{i}]", reason)
            if not rows or len(rows) != len(counts) or min(*rows, *counts) < 1:
                raise InputError(f"batches[{i}]", "needs rows, and a positive count for each")

    @property
    def counts(self) -> list[int]:
        """The number of votes in each batch."""
        return [sum(batch.counts) for batch in self.batches]

    def entries(self) -> Iterator[tuple[int, int, int]]:
        """A row, a batch, and how many votes they share."""
        for j, batch in enumerate(self.batches):
            for row, count in zip(batch.rows, batch.counts, strict=True):
                yield row, j, count

    def to_dict(self) -> dict[str, object]:
        return {
            "format": FORMAT,
            "ids": self.ids,
            "covariates": self.covariates,
            "matchups": [[a, b, list(map(str, rest))] for a, b, rest in self.matchups],
            "batches": [[e, str(y), str(w), *rest] for e, y, w, *rest in self.batches],
        }

    @classmethod
    def from_dict(cls, document: object) -> Arena:
        keys = fields.record(document, "", ["format", "ids", "covariates", "matchups", "batches"])

        def listed(key: str) -> Iterator[tuple[object, str]]:
            return ((x, f"{key}[{i}]") for i, x in enumerate(fields.sequence(keys[key], key)))

        return cls(
            tuple(fields.text(*entry) for entry in listed("ids")),
            tuple(fields.text(*entry) for entry in listed("covariates")),
            tuple(_matchup(*entry) for entry in listed("matchups")),
            tuple(_batch(*entry) for entry in listed("batches")),
        )


def _wholes(values: object, place: str) -> tuple[int, ...]:
    return tuple(fields.integer(x, place, 0, MOST_COUNT) for x in fields.sequence(values, place))


def _matchup(value: object, place: str) -> Matchup:
    *sides, differences = fields.sequence(value, place, 3)
    first, second = _wholes(sides, place)
    numbers = (fields.rational(x, place) for x in fields.sequence(differences, place))
    return Matchup(first, second, tuple(numbers))


def _batch(value: object, place: str) -> Batch:
    matchup, score, weight, rows, counts = fields.sequence(value, place, 5)
    return Batch(
        fields.integer(matchup, place, 0, MOST_COUNT),
        fields.rational(score, place),
        fields.rational(weight, place),
        _wholes(rows, place),
        _wholes(counts, place),
    )
