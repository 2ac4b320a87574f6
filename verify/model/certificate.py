"""A certificate: an input, a question, a claim, and a witness that lets the kernel check it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.model import fields, relations, system
from verify.model.errors import within
from verify.model.instance import Instance
from verify.model.relations import Relations
from verify.model.system import System

FORMAT = "axiomcert-certificate/1"
_PARTS = ("question", "claim", "witness")


@dataclass(frozen=True)
class Certificate:
    """What ``check`` examines. Holding one proves nothing until it has been checked."""

    kind: str
    input: Instance | System | Relations
    question: Mapping[str, Any]
    claim: Mapping[str, Any]
    witness: Mapping[str, Any]

    def __post_init__(self) -> None:
        for part in _PARTS:
            vars(self)[part] = fields.frozen(fields.mapping(vars(self)[part], part), part)

    @classmethod
    def from_dict(cls, document: object, folder: Path | None = None) -> Certificate:
        """Read the JSON form, without checking it. Arrays that it names are in ``folder``."""
        fields.choice(fields.mapping(document, "").get("format", FORMAT), "format", [FORMAT])
        keys = fields.record(document, "", ["format", "kind", "input", *_PARTS])
        with within("input"):
            stated = fields.mapping(keys["input"], "").get("format")
            subject: Instance | System | Relations
            if stated in (system.FORMAT, relations.FORMAT):
                subject = (System if stated == system.FORMAT else Relations).from_dict(
                    keys["input"]
                )
            else:
                subject = Instance.from_dict(keys["input"], folder)
        parts = (fields.mapping(keys[part], part) for part in _PARTS)
        return cls(fields.text(keys["kind"], "kind"), subject, *parts)
