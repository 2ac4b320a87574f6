"""A learned preference vector, with the rows that bound its region."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from math import hypot
from typing import TYPE_CHECKING

from verify.model import fields
from verify.model.display import display
from verify.model.errors import InputError, within

if TYPE_CHECKING:
    from verify.model.system import System

FORMAT = "axiomcert-model/1"
ESTIMATORS = ("mean", "centroid", "chebyshev", "analytic", "max-margin")
_MOST = 2**62


@dataclass(frozen=True)
class Model:
    """What ``learn`` returns.

    ``direction`` is an exact point of the region, and ``constraints`` are enough rows to define
    that region. ``approximate`` marks a mean that was sampled. If contradictions were tolerated,
    ``dropped`` numbers the rows that were given up, and no fewer than ``dropped_at_least`` will do.
    """

    estimator: str
    approximate: bool
    direction: tuple[Fraction, ...] = field(repr=False)
    constraints: System = field(repr=False)
    row_count: int
    dropped: tuple[int, ...] = field(default=(), repr=False)
    dropped_at_least: int = 0
    answers: tuple[tuple[str, str], ...] = field(default=(), repr=False)  # Winner and loser.

    @property
    def features(self) -> tuple[str, ...]:
        return self.constraints.features

    @property
    def estimate(self) -> tuple[float, ...]:
        """The direction as a unit vector."""
        largest = max(map(abs, self.direction))
        floats = [float(x / largest) for x in self.direction]
        length = hypot(*floats)
        return tuple(x / length for x in floats)

    def _repr_html_(self) -> str:
        return display(self, "html")

    @classmethod
    def from_dict(cls, document: object) -> Model:
        # Loaded late, so that a check of a reward loads nothing about regions.
        from verify.kernel.regions.linear import inner
        from verify.model.system import System, exact_row, scaled

        fields.choice(fields.mapping(document, "").get("format"), "format", [FORMAT])
        keys = fields.record(document, "", ["format", "estimate", *cls.__dataclass_fields__])
        with within("constraints"):
            system = System.from_dict(keys["constraints"])
        size = len(system.features)
        direction = exact_row(keys["direction"], "direction", size)
        point = (0, *scaled(direction)[0])
        numbers = range(1, len(system.rows) + 1)
        inside = all(inner(system.homogeneous(i), point) >= system.is_strict(i) for i in numbers)
        if not (system.comparisons and any(point) and inside):
            raise InputError("direction", "does not lie in the region of the constraints")
        answers = (
            fields.sequence(x, "answers", 2) for x in fields.sequence(keys["answers"], "answers")
        )
        model = cls(
            fields.choice(keys["estimator"], "estimator", ESTIMATORS),
            fields.flag(keys["approximate"], "approximate"),
            tuple(map(Fraction, direction)),
            system,
            fields.integer(keys["row_count"], "row_count", 0, _MOST),
            tuple(
                fields.integer(i, "dropped", 1, _MOST)
                for i in fields.sequence(keys["dropped"], "dropped")
            ),
            fields.integer(keys["dropped_at_least"], "dropped_at_least", 0, _MOST),
            tuple((fields.text(a, "answers"), fields.text(b, "answers")) for a, b in answers),
        )
        stated = zip(exact_row(keys["estimate"], "estimate", size), model.estimate, strict=True)
        if any(abs(a - Fraction(b)) > 1e-9 for a, b in stated):
            raise InputError("estimate", "is not the direction scaled to length 1")
        return model
