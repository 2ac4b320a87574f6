"""Instances, certificates and models as JSON."""

import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.formats import models
from verify.formats.models import Model
from verify.model import certificate, instance
from verify.model.arrays import Listed, Points
from verify.model.certificate import Certificate
from verify.model.fields import Numeral, expected
from verify.model.instance import Instance, Rule, Voter
from verify.model.rationals import to_fmpq

if TYPE_CHECKING:
    from verify.model.arena import Arena
    from verify.model.npy import Array
    from verify.model.relations import Relations
    from verify.model.system import System

_LINE_WIDTH = 100
_LONG_LIST = 10_000
_SAFE_INTEGER = 2**53  # Other programs read a larger JSON number as a float.
_MOST_DECIMALS = 30


def number_form(value: Fraction) -> int | str:
    """A JSON integer, or else exact text: a decimal where that is short, or a fraction."""
    if value.denominator == 1 and abs(value) < _SAFE_INTEGER:
        return int(value)
    if 10**_MOST_DECIMALS % value.denominator or value.denominator == 1 or abs(value) > 10**30:
        return str(to_fmpq(value))
    return format(Decimal(f"{value * 10**_MOST_DECIMALS}e-{_MOST_DECIMALS}"), "f").rstrip("0")


def plain(value: object) -> Any:
    """The same value made of dicts, lists, text and integers."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Sequence):
        return [plain(item) for item in value]
    if isinstance(value, Fraction):
        return number_form(value)
    return value.text if isinstance(value, Numeral) else value


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value is not None}


def _pin(array: "Array") -> dict[str, object]:
    return {"file": array.file, "sha256": array.sha256}


def _candidates_form(candidates: Mapping[str, object]) -> Mapping[str, object]:
    if isinstance(candidates, Points):
        return _pin(candidates.array) | {"names": candidates.names}
    return candidates


def _voter_form(voter: Voter) -> dict[str, object]:
    keys = _given(vars(voter) | {"weight": None if voter.weight == 1 else voter.weight})
    if voter.ranking is not None:
        keys["ranking"] = [tier[0] if len(tier) == 1 else tier for tier in voter.ranking]
    if isinstance(voter.comparisons, Listed):
        keys["comparisons"] = _pin(voter.comparisons.array)
    elif voter.comparisons is not None:
        keys["comparisons"] = [entry[:2] if entry[2] == 1 else entry for entry in voter.comparisons]
    return keys


def _rule_form(rule: Rule) -> dict[str, object]:
    return _given(vars(rule) | {"name": None if rule.name == Rule.name else rule.name})


def _order(document: Certificate) -> list[str] | None:
    """Other tools may sort an object's keys, so the order of the candidates is listed apart."""
    subject = document.input
    if document.format == certificate.FIRST_FORMAT or not isinstance(subject, Instance):
        return None
    return None if isinstance(subject.candidates, Points) else list(subject.candidates)


def to_dict(
    document: "Instance | System | Relations | Arena | Certificate | Model",
) -> dict[str, Any]:
    """The JSON form of an instance, a certificate or a model, as a fresh dict."""
    keys: dict[str, object]
    if isinstance(document, Certificate):
        keys = {"format": document.format, "kind": document.kind, "order": _order(document)}
        keys |= vars(document) | {"input": _given(to_dict(document.input) | {"source": None})}
    elif isinstance(document, Model):
        keys = {"format": models.FORMAT, "estimate": document.estimate, **vars(document)}
        keys["constraints"] = document.constraints.to_dict()
    elif not hasattr(document, "to_dict") and not isinstance(document, Instance):
        raise expected("an instance, a certificate or a model", document, "document")
    elif not isinstance(document, Instance):
        keys = document.to_dict()
    else:
        default_names = tuple(f"x{i + 1}" for i in range(len(document.features)))
        keys = {
            "format": instance.FORMAT,
            "name": document.name,
            "description": document.description,
            "parameters": document.parameters or None,
            "features": None if document.features == default_names else document.features,
            "candidates": _candidates_form(document.candidates),
            "strengths": document.strengths,
            "groups": document.groups,
            "voters": [_voter_form(voter) for voter in document.voters],
            "rule": _rule_form(document.rule),
            "source": document.source,
        }
    return dict(plain(_given(keys)))


def dumps(value: object, indent: str = "") -> str:
    """JSON with one entry on a line, wherever the whole does not fit."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent) + len(flat) <= _LINE_WIDTH or not isinstance(value, dict | list):
        return flat
    deeper = indent + "  "
    if isinstance(value, dict):
        lines = [f"{deeper}{dumps(key)}: {dumps(item, deeper)}" for key, item in value.items()]
    elif all(isinstance(item, int) for item in value) or (
        len(value) > _LONG_LIST and all(isinstance(item, str) for item in value)
    ):
        return flat
    else:
        lines = [deeper + dumps(item, deeper) for item in value]
    return f"{flat[0]}\n" + ",\n".join(lines) + f"\n{indent}{flat[-1]}"
