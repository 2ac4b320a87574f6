"""Relations between constants, such as log(3) > 1: the arithmetic in a written argument."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from verify.model import fields

FORMAT = "axiomcert-relations/1"
SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,)}
"""For each relation, the signs that left minus right may have."""


@dataclass(frozen=True)
class Relations:
    """Each entry is a formula, a relation and a formula."""

    relations: tuple[tuple[str, str, str], ...]
    kinds: ClassVar = ("relations/1",)  # Of the certificates about it.

    def to_dict(self) -> dict[str, object]:
        return {"format": FORMAT, "relations": self.relations}

    @classmethod
    def from_dict(cls, document: object) -> Relations:
        keys = fields.record(document, "", ["format", "relations"])
        listed = []
        for i, entry in enumerate(fields.sequence(keys["relations"], "relations")):
            place = f"relations[{i}]"
            left, relation, right = (
                fields.text(x, place) for x in fields.sequence(entry, place, 3)
            )
            listed.append((left, fields.choice(relation, place, SIGNS), right))
        return cls(tuple(listed))
