"""What a certificate about neural networks answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from verify.model import fields
from verify.model.errors import InputError

MOST_LAYERS = 200
MOST_WIDTH = 10**9
MOST_BREAKPOINTS = 1_000


@dataclass(frozen=True)
class NetworkQuestion:
    """Do the best networks of this shape violate the axiom, on copies of the input?"""

    axiom: str
    widths: tuple[int, ...]  # Of the hidden layers.
    breakpoints: int = 1  # Of an activation. ReLU has one.
    digits: ClassVar[int] = 1  # The claim has no enclosure.

    @classmethod
    def from_dict(cls, value: object, place: str) -> NetworkQuestion:
        keys = fields.record(value, place, ["axiom", "widths"], ["breakpoints"])
        widths = fields.sequence(keys["widths"], f"{place}.widths")
        if not 1 <= len(widths) <= MOST_LAYERS:
            raise InputError(f"{place}.widths", f"needs 1 to {MOST_LAYERS} hidden layers")
        return cls(
            fields.choice(keys["axiom"], f"{place}.axiom", ["po", "pmc"]),
            tuple(fields.integer(width, f"{place}.widths", 1, MOST_WIDTH) for width in widths),
            fields.integer(keys.get("breakpoints", 1), f"{place}.breakpoints", 1, MOST_BREAKPOINTS),
        )

    def to_dict(self) -> dict[str, object]:
        return {"axiom": self.axiom, "widths": self.widths, "breakpoints": self.breakpoints}
