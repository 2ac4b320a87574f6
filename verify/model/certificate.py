"""A certificate: an input, a question, a claim, and a witness that lets the kernel check it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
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
    def from_dict(cls, document: object) -> Certificate:
        """Read the JSON form of a certificate, without checking it."""
        fields.choice(fields.mapping(document, "").get("format", FORMAT), "format", [FORMAT])
        keys = fields.record(document, "", ["format", "kind", "input", *_PARTS])
        with within("input"):
            stated = fields.mapping(keys["input"], "").get("format")
            other = Relations if stated == relations.FORMAT else Instance
            subject = (System if stated == system.FORMAT else other).from_dict(keys["input"])
        parts = (fields.mapping(keys[part], part) for part in _PARTS)
        return cls(fields.text(keys["kind"], "kind"), subject, *parts)
