"""What ``rank`` returns, and ``check`` for its certificate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

from verify.analysis.sandwich import Statistics, sandwich
from verify.formats.documents import plain
from verify.kernel.door import Checked
from verify.model.arena import Arena
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.fields import FrozenDict
from verify.results.verdicts import Enclosure, Verdict, enclosure_from


@dataclass(frozen=True)
class Fragility:
    """How few dropped votes change the leader: more than ``safe``, and at most ``enough``.

    Without the data ``rows``, counted from 1, ``rival`` is stronger than the leader. Where a row
    holds several votes, ``votes`` lists single ones that put some id ahead. None means that no
    such set was found.
    """

    leader: str
    safe: int
    enough: int | None
    rows: tuple[int, ...] | None
    rival: str | None
    votes: tuple[Mapping[str, Any], ...] | None


@dataclass(frozen=True)
class Leaderboard:
    """The best fit to a table of battles. ``certificate`` proves all but statistics and ``info``.

    Each id of a tier is stronger than each of the next. Those of one tier differ by less than
    1e-14, in no proved order. ``strengths`` are relative to the table's first id.
    """

    verdict: Verdict
    ranking: tuple[str, ...]
    tiers: tuple[tuple[str, ...], ...] = field(repr=False)
    strengths: Mapping[str, Enclosure] = field(repr=False)
    coefficients: Mapping[str, Enclosure] = field(repr=False)
    fragility: Fragility | None
    certificate: Certificate = field(repr=False)
    info: Mapping[str, Any] = field(default=FrozenDict(), compare=False, repr=False)
    checked_by: str = "kernel"

    @property
    def arena(self) -> Arena:
        return cast(Arena, self.certificate.input)

    @cached_property
    def statistics(self) -> Statistics:
        """Standard errors and 95% intervals. They are estimates, and not certified."""
        values = (*self.strengths.values(), *self.coefficients.values())
        return sandwich(self.arena, list(map(float, values)), self.ranking[0])

    def to_csv(self) -> str:
        return display(self, "csv")

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        proof = self.certificate
        extras = {"question": proof.question, "checked_by": self.checked_by, "info": self.info}
        return dict(plain({**proof.claim, **extras}))

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")


def leaderboard_from(checked: Checked) -> Leaderboard:
    claim = checked.claim

    def table(key: str) -> Mapping[str, Enclosure]:
        return FrozenDict((name, enclosure_from(x)) for name, x in claim[key].items())

    return Leaderboard(
        verdict=Verdict(claim["verdict"]),
        ranking=claim["ranking"],
        tiers=claim["tiers"],
        strengths=table("strengths"),
        coefficients=table("coefficients"),
        fragility=Fragility(**checked.findings["fragility"]) if "fragility" in claim else None,
        certificate=checked.certificate,
    )
