"""What ``repair`` returns."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from verify.analysis.slack import Slack
from verify.formats.origins import Origins, read_origins
from verify.formats.spreadsheets import csv_text
from verify.kernel.profile import Profile
from verify.model.display import display
from verify.model.instance import Instance
from verify.model.symbolic import ball
from verify.results.verdicts import Result

_log = logging.getLogger(__name__)
_Term: TypeAlias = tuple[int, str, str, Fraction, tuple[int, ...]]
"""A voter, a winner, a loser and a count, and then a row and a side if those are known."""


@dataclass(frozen=True)
class Repair:
    """What ``repair`` returns.

    The ``outcome`` is "repaired", "unchanged", "not-repaired", "impossible" or "undecided".

    ``result`` certifies the verdict of ``instance``. Where no reweighting can work there is no
    instance, and ``result`` proves that. ``factors`` has a multiplier for each (winner, loser).
    ``slack`` says how far from the optimum a trainer may stop, if every margin is positive.
    """

    outcome: str
    method: str
    instance: Instance | None = field(repr=False)
    result: Result = field(repr=False)
    before: Result = field(repr=False)
    factors: Mapping[tuple[str, str], Fraction] = field(repr=False)
    margin: Fraction = Fraction(0)  # As asked.
    slack: Slack | None = None

    @property
    def largest_factor(self) -> Fraction:
        """No weight is multiplied or divided by more than this."""
        return max((max(x, 1 / x) for x in self.factors.values()), default=Fraction(1))

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return self.result.to_dict() | {
            "outcome": self.outcome,
            "method": self.method,
            "verdict_before": self.before.verdict.value,
            "largest_factor": str(self.largest_factor),
            "changed_count": sum(factor != 1 for factor in self.factors.values()),
            "margin": str(self.margin),
            "slack": self.slack and {k: x and str(x) for k, x in self.slack._asdict().items()},
        }

    def to_csv(self) -> str:
        """A row for each voter's comparison: its ``factor``, and its whole new ``weight``.

        For an imported table, each vote has a line, with its ``row`` and the ``side`` that won.
        """
        header = ["voter", "winner", "loser", "factor", "weight"]
        if self.instance is None:
            return csv_text(header, ())
        profile, voters = Profile(self.instance), self.instance.voters
        terms: list[_Term] = [
            (i, a, b, count, ())
            for i, voter in enumerate(voters)
            for a, b, count in (*(voter.comparisons or ()), *(voter.tie_wins or ()))
        ]
        if (origins := read_origins(profile)) is not None:
            header, terms = [*header, "row", "side"], list(_by_row(terms, origins, profile.names))
            _note_rows([place[0] for *_, place in terms], origins.row_count)
        scales = [float(ball(weight)) for weight in profile.weights]
        lines = (
            (voters[i].name or i + 1, a, b, float(self.factors[a, b]), f"{scales[i] * n:.15g}", *at)
            for i, a, b, n, at in terms
        )
        return csv_text(header, lines)

    def describe(self, top: int = 10) -> str:
        """In words, with the ``top`` largest changes."""
        return display(self, "text", top=top)

    def __str__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str:
        return display(self, "html")


def _note_rows(rows: Sequence[int], row_count: int) -> None:
    """Lines that are not the table's rows can still be as many, so a trainer may not notice."""
    if (covered := len(set(rows))) < max(row_count, len(rows)):
        _log.warning(
            "The weights have a line for each vote, and not for each row (lines: %d, rows: %d, "
            "rows with no vote: %d). Match them to your data by the columns 'row' and 'side'.",
            len(rows),
            row_count,
            row_count - covered,
        )


def _by_row(terms: Sequence[_Term], origins: Origins, names: Sequence[str]) -> Iterator[_Term]:
    """The rows that a voter's count came from share it, in the proportions that they gave."""
    votes = [
        ((vote.voter, names[a], names[b]), (vote.row, side), amount)
        for vote in sorted(origins.votes, key=lambda vote: vote.row)
        for (a, b), side, amount in vote.wins()
    ]
    now, given = (defaultdict[tuple[int, str, str], Fraction](Fraction) for _ in range(2))
    for voter, winner, loser, count, _ in terms:
        now[voter, winner, loser] += count
    for key, _, amount in votes:
        given[key] += amount
    return ((*key, now[key] * amount / given[key], place) for key, place, amount in votes)
