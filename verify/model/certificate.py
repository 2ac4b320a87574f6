"""A certificate: an input, a question, a claim, and a witness that lets the kernel check it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.instance import Instance
from verify.model.registry import Registry

if TYPE_CHECKING:
    from verify.model.arena import Arena
    from verify.model.relations import Relations
    from verify.model.system import System

FIRST_FORMAT, FORMAT = "axiomcert-certificate/1", "axiomcert-certificate/2"
_PARTS = ("question", "claim", "witness")
_OTHER_INPUTS: Registry[type[System | Relations | Arena]] = Registry(
    "verify.model",
    ("axiomcert-rows/1", "system:System"),
    ("axiomcert-relations/1", "relations:Relations"),
    ("axiomcert-arena/1", "arena:Arena"),
)


@dataclass(frozen=True)
class Certificate:
    """What ``check`` examines. Holding one proves nothing until it has been checked."""

    kind: str
    input: Instance | System | Relations | Arena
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
        keys = fields.record(document, "", ["format", "kind", "input", *_PARTS], ["order"])
        given = fields.mapping(keys["input"], "input")
        named = given.get("candidates")
        by_key = isinstance(named, Mapping) and not isinstance(named.get("file"), str)
        if by_key and version != FIRST_FORMAT:
            given = {**given, "candidates": _in_order(named, keys.get("order"))}
        elif "order" in keys:
            raise InputError("order", "is only for candidates that are the keys of an object")
        with within("input"):
            subject = _input(given, folder)
        question, claim, witness = (fields.mapping(keys[part], part) for part in _PARTS)
        return cls(fields.text(keys["kind"], "kind"), subject, question, claim, witness, version)


def _in_order(given: object, order: object) -> dict[str, object]:
    """The order of the candidates matters, and that of a JSON object's keys does not."""
    names = [fields.text(name, "order") for name in fields.sequence(order, "order")]
    candidates = fields.mapping(given, "input: candidates")
    if sorted(names) != sorted(candidates):
        raise InputError("order", "must list each candidate once")
    return {name: candidates[name] for name in names}


def _input(keys: Mapping[str, object], home: Path | None) -> Instance | System | Relations | Arena:
    if isinstance(stated := keys.get("format"), str) and stated in _OTHER_INPUTS:
        return _OTHER_INPUTS[stated].from_dict(keys)
    return Instance.from_dict(keys, home)
