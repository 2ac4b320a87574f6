"""What a certificate answers."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from verify.model import fields, limits


@dataclass(frozen=True)
class Question:
    """An axiom, or None for the optimum alone, and the terms of the answer."""

    axiom: str | None
    digits: int = 12
    assume_convex: bool = False

    @classmethod
    def from_dict(cls, value: object, place: str, axioms: Collection[str]) -> Question:
        keys = {**vars(cls(None)), **fields.record(value, place, ["axiom"], vars(cls(None)))}
        axiom, assume = keys["axiom"], keys["assume_convex"]
        prefix = f"{place}." if place else ""
        if not isinstance(assume, bool):
            raise fields.expected("true or false", assume, f"{prefix}assume_convex")
        return cls(
            None if axiom is None else fields.choice(axiom, f"{prefix}axiom", axioms),
            fields.integer(keys["digits"], f"{prefix}digits", 1, limits.RESULT_DIGITS),
            assume,
        )


@dataclass(frozen=True)
class RegionQuestion:
    """Which parts of a region are described, beside its status."""

    parts: tuple[str, ...]
    digits: int = 12

    @classmethod
    def from_dict(cls, value: object, place: str, known: Collection[str]) -> RegionQuestion:
        keys = fields.record(value, place, ["parts", "digits"])
        listed = fields.sequence(keys["parts"], f"{place}.parts")
        return cls(
            tuple(fields.choice(part, f"{place}.parts", known) for part in listed),
            fields.integer(keys["digits"], f"{place}.digits", 1, limits.RESULT_DIGITS),
        )
