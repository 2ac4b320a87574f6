"""What a certificate about a region answers."""

from __future__ import annotations

from dataclasses import dataclass

from verify.model import fields, limits

PARTS = ("facets", "vertices", "volume", "centroid", "chebyshev", "analytic")


@dataclass(frozen=True)
class RegionQuestion:
    """Which parts of a region are described, beside its status."""

    parts: tuple[str, ...]
    digits: int = 12

    @classmethod
    def from_dict(cls, value: object, place: str) -> RegionQuestion:
        keys = fields.record(value, place, ["parts", "digits"])
        listed = fields.sequence(keys["parts"], f"{place}.parts")
        return cls(
            tuple(fields.choice(part, f"{place}.parts", PARTS) for part in listed),
            fields.integer(keys["digits"], f"{place}.digits", 1, limits.RESULT_DIGITS),
        )

    def to_dict(self) -> dict[str, object]:
        return {"parts": self.parts, "digits": self.digits}
