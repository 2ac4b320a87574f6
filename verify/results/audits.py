"""What ``audit`` returns."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from verify.analysis.breakdowns import Breakdown, Excerpt
from verify.analysis.coverage import Coverage
from verify.formats.documents import plain
from verify.model.certificate import Certificate
from verify.model.display import display
from verify.model.fields import FrozenDict
from verify.model.instance import Instance
from verify.results.verdicts import Enclosure, Result


@dataclass(frozen=True, slots=True)
class Pull:
    """A comparison that lowers a margin by about ``effect`` per unit of its log weight."""

    winner: str
    loser: str
    effect: float


@dataclass(frozen=True, slots=True)
class Explanation:
    """A violation and its ``cause``: "model", "unseen", "class", "loss", "rule" or "unknown".

    With "class", no reward respects all of ``conflict``. The pair is one of those, or else a
    combination of them. With ``on_cycle``, it is in a cycle of demanded pairs, which no class
    respects. ``pulls`` are estimates in floats.
    """

    winner: str
    loser: str
    margin: Enclosure
    cause: str
    conflict: tuple[tuple[str, str], ...] = ()
    pulls: tuple[Pull, ...] = ()
    on_cycle: bool = False


@dataclass(frozen=True)
class AxiomAudit:
    """One axiom. ``result`` is about the user's model if there is one, and then ``optimum`` is set.

    ``conflicts`` certifies the conflicts that the explanations name.
    """

    result: Result
    optimum: Result | None
    conflicts: Result | None
    explanations: tuple[Explanation, ...] = field(repr=False)
    margins: tuple[float, ...] = field(repr=False)  # Of the demanded pairs, in floats.
    breakdowns: tuple[Breakdown, ...] = field(default=(), repr=False)

    @property
    def causes(self) -> Mapping[str, int]:
        """How many violations each cause has."""
        return dict(Counter(entry.cause for entry in self.explanations).most_common())

    def to_dict(self) -> dict[str, Any]:
        conflicts = self.conflicts.conflicts if self.conflicts else ()
        number = {pairs: i for i, pairs in enumerate(conflicts)}
        shared = {id(entry.conflict): entry.conflict for entry in self.explanations}
        by_id = {key: number[pairs] for key, pairs in shared.items() if pairs}  # Hashed only once.
        shown = self.result.to_dict()
        for stated, entry in zip(shown.get("violations", ()), self.explanations, strict=False):
            stated.update(cause=entry.cause, pulls=list(map(asdict, entry.pulls)))
            stated.update({"conflict": by_id[id(entry.conflict)]} if entry.conflict else {})
            stated.update({"on_cycle": True} if entry.on_cycle else {})
        listed = [[{"winner": a, "loser": b} for a, b in pairs] for pairs in conflicts]
        optimum = self.optimum and {
            key: getattr(self.optimum, key) for key in ("verdict", "violation_count")
        }
        if self.breakdowns:
            shown["by"] = {b.title: [x._asdict() for x in b.shares] for b in self.breakdowns}
        return shown | {"causes": self.causes, "conflicts": listed, "optimum": optimum}


@dataclass(frozen=True)
class Audit:
    """What ``audit`` returns.

    ``space`` is PO over all of R^n, if it applies. ``extra`` is for a range or uniform data.

    ``trained_on`` names the data of the optimum, if that is not the audited ``instance``.
    ``excerpts`` has the user's own texts for each violated (winner, loser).
    """

    axioms: Mapping[str, AxiomAudit]
    coverage: Coverage | None
    space: Result | None
    extra: Result | None = None
    instance: Instance | None = field(default=None, repr=False)
    trained_on: str | None = None
    knows_class: bool = True  # False for the scores of a model about which nothing was said.
    excerpts: Mapping[tuple[str, str], Excerpt] = field(default_factory=FrozenDict, repr=False)

    def certificates(self) -> Mapping[str, Certificate]:
        """Every certificate behind the audit, under a name that suits a file."""
        results = {"space": self.space, "extra": self.extra}
        for name, part in self.axioms.items():
            results |= {
                name: part.result,
                f"{name}-optimum": part.optimum,
                f"{name}-conflicts": part.conflicts,
            }
        return {name: r.certificate for name, r in results.items() if r and r.certificate}

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        coverage = self.coverage and plain(asdict(self.coverage)) | {
            "effective_dimension": self.coverage.effective_dimension
        }
        return {
            "axioms": {name: part.to_dict() for name, part in self.axioms.items()},
            "coverage": coverage,
            "space": self.space and self.space.to_dict(),
            "extra": self.extra and self.extra.to_dict(),
        } | ({"trained_on": self.trained_on} if self.trained_on else {})

    def to_html(self, top: int = 10) -> str:
        """One page that needs no other file. It shows ``top`` violations, and folds the rest."""
        return display(self, "html", top=top)

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "notebook")
