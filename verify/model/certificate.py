"""A certificate: an input, a question, a claim, and a witness that lets the kernel check it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from verify.model import fields, relations, system
from verify.model.errors import within
from verify.model.instance import Instance
from verify.model.relations import Relations
from verify.model.system import System

FIRST_FORMAT, FORMAT = "axiomcert-certificate/1", "axiomcert-certificate/2"
_PARTS = ("question", "claim", "witness")


@dataclass(frozen=True)
class Certificate:
    """What ``check`` examines. Holding one proves nothing until it has been checked."""

    kind: str
    input: Instance | System | Relations
    question: Mapping[str, Any]
    claim: Mapping[str, Any]
    witness: Mapping[str, Any]
    format: str = field(default=FORMAT, repr=False, compare=False)

    def __post_init__(self) -> None:
        for part in _PARTS:
            vars(self)[part] = fields.frozen(fields.mapping(vars(self)[part], part), part)

    def claim_for(self, findings: Mapping[str, object]) -> Mapping[str, Any]:
        """The claim that the kernel compares with its findings.

        A proposer's draft writes it only now, so that no witness is worked through twice.
        """
        return self.claim

    @classmethod
    def from_dict(cls, document: object, folder: Path | None = None) -> Certificate:
        """Read the JSON form, without checking it. Arrays that it names are in ``folder``."""
        stated = fields.mapping(document, "").get("format", FORMAT)
        version = fields.choice(stated, "format", [FIRST_FORMAT, FORMAT])
        keys = fields.record(document, "", ["format", "kind", "input", *_PARTS])
        with within("input"):
            subject = _input(fields.mapping(keys["input"], ""), folder)
        question, claim, witness = (fields.mapping(keys[part], part) for part in _PARTS)
        return cls(fields.text(keys["kind"], "kind"), subject, question, claim, witness, version)


def _input(document: Mapping[str, object], folder: Path | None) -> Instance | System | Relations:
    if document.get("format") == system.FORMAT:
        return System.from_dict(document)
    if document.get("format") == relations.FORMAT:
        return Relations.from_dict(document)
    return Instance.from_dict(document, folder)
