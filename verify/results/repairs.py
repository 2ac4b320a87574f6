"""What ``repair`` returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from verify.formats.spreadsheets import csv_text
from verify.kernel.profile import Profile
from verify.model.display import display
from verify.model.instance import Instance
from verify.model.symbolic import ball
from verify.results.verdicts import Result


@dataclass(frozen=True)
class Repair:
    """The ``outcome`` is "repaired", "unchanged", "not-repaired", "impossible" or "undecided".

    ``result`` certifies the verdict of ``instance``. Where no reweighting can work there is no
    instance, and ``result`` proves that. ``factors`` has a multiplier for each (winner, loser).
    """

    outcome: str
    method: str
    instance: Instance | None = field(repr=False)
    result: Result = field(repr=False)
    before: Result = field(repr=False)
    factors: Mapping[tuple[str, str], Fraction] = field(repr=False)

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
        }

    def to_csv(self) -> str:
        """A row for each voter's comparison: its ``factor``, and its whole new ``weight``."""
        return csv_text(["voter", "winner", "loser", "factor", "weight"], self._rows())

    def _rows(self) -> Iterator[Sequence[object]]:
        if self.instance is None:
            return
        profile = Profile(self.instance)
        for i, (voter, weight) in enumerate(
            zip(self.instance.voters, profile.weights, strict=True)
        ):
            scale = float(ball(weight))
            for a, b, count in (*(voter.comparisons or ()), *(voter.tie_wins or ())):
                yield voter.name or i + 1, a, b, float(self.factors[a, b]), f"{scale * count:.15g}"

    def describe(self, top: int = 10) -> str:
        """In words, with the ``top`` largest changes."""
        return display(self, "text", top=top)

    def __str__(self) -> str:
        return self.describe()

    def _repr_html_(self) -> str:
        return display(self, "html")
