"""What the kernel finds, and the one comparison of that with a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypedDict

from flint import arb, fmpq

from verify.kernel.values import Value
from verify.kernel.witness import require
from verify.model import fields
from verify.model.errors import CertificateError, quoted
from verify.model.rationals import to_fmpq
from verify.model.symbolic import sign


@dataclass(frozen=True)
class Enclosed:
    """A finding that a claim states by an enclosure, to the digits asked."""

    value: Value


@dataclass(frozen=True)
class Bounded:
    """A range of values, which a claim may state by any wider one."""

    lower: fmpq
    upper: fmpq


@dataclass(eq=False)
class WorstFirst:
    """Violations, which a claim sorts by the upper bounds that it states, and then by name."""

    margins: Mapping[tuple[str, str], Value]


class Findings(TypedDict, total=False):
    """A claim about an instance, with exact numbers and balls in place of text."""

    verdict: str
    demanded_count: int | None
    violation_count: int
    violations: WorstFirst | Sequence[Mapping[str, str | Enclosed | Bounded]]
    undecided_pairs: Sequence[Mapping[str, str]]
    tied_pairs: Sequence[Mapping[str, str]]
    rewards: Mapping[str, Enclosed | None]
    coefficients: Mapping[str, Enclosed | None]
    objective: Enclosed
    price: Enclosed
    strengths: Mapping[str, Enclosed | None]
    components: Sequence[Sequence[str]]
    component_rewards: Mapping[str, Enclosed | None]
    ranking: Sequence[str]
    cost: Fraction
    pieces: Sequence[Mapping[str, object]]
    thresholds: Sequence[Mapping[str, Fraction]]
    conflicts: Sequence[Sequence[Mapping[str, str]]]
    direction: Sequence[Fraction]
    case: str
    no_minimiser_cases: int
    assumptions: Sequence[str]
    aside: Mapping[str, Any]  # Found on the way, and no part of the claim.


def enclosed_table(
    names: Sequence[str], values: Sequence[Value | None]
) -> Mapping[str, Enclosed | None]:
    return {name: None if x is None else Enclosed(x) for name, x in zip(names, values, strict=True)}


def is_narrow(lower: fmpq, upper: fmpq, digits: int) -> bool:
    return (upper - lower) * fmpq(10) ** digits <= max(fmpq(1), lower, -upper)


def compare(found: object, stated: object, digits: int, place: str = "claim") -> None:
    """Refuse unless the claim states all that was found, and nothing else."""
    if isinstance(found, Fraction):
        require(fields.rational(stated, place) == to_fmpq(found), place, "is not the true value")
    elif isinstance(found, Enclosed):
        _compare_enclosure(found.value, stated, digits, place)
    elif isinstance(found, Bounded):
        lower, upper = _ends(stated, place)
        require(lower <= found.lower and found.upper <= upper, place, "is not proved to hold")
    elif isinstance(found, WorstFirst):
        if stated is not found:  # The lane for floats words its own violations.
            _compare_violations(dict(found.margins), stated, digits, place)
    elif isinstance(found, Mapping):
        keys = fields.mapping(stated, place)
        for key, item in found.items():
            require(key in keys, place, f"the key {quoted(key)} is missing")
            step = f".{key}" if place == "claim" else f"[{quoted(key)}]"
            compare(item, keys[key], digits, place + step)
        for key in keys:
            require(key in found, place, f"nothing supports the key {quoted(key)}")
    elif isinstance(found, list | tuple):
        for i, item in enumerate(fields.sequence(stated, place, len(found))):
            compare(found[i], item, digits, f"{place}[{i}]")
    elif type(stated) is not type(found) or stated != found:
        raise CertificateError(place, f"the witness gives {quoted(found)}, not {quoted(stated)}")


def _ends(stated: object, place: str) -> tuple[fmpq, fmpq]:
    keys = fields.record(stated, place, ["lower", "upper"])
    return fields.rational(keys["lower"], place), fields.rational(keys["upper"], place)


def _compare_enclosure(value: Value, stated: object, digits: int, place: str) -> fmpq:
    """The stated interval must be narrow and hold the value. This gives its upper end."""
    lower, upper = _ends(stated, place)
    if isinstance(value, arb):
        holds = arb(lower) <= value <= arb(upper)
    else:
        holds = sign(value - lower) >= 0 and sign(upper - value) >= 0
    require(holds, place, "is not proved to contain the true value")
    require(is_narrow(lower, upper, digits), place, f"is too wide for {digits} digits")
    return upper


def _compare_violations(
    margins: dict[tuple[str, str], Value], stated: object, digits: int, place: str
) -> None:
    order = []
    for i, entry in enumerate(fields.sequence(stated, place, len(margins))):
        here = f"{place}[{i}]"
        keys = fields.record(entry, here, ["winner", "loser", "margin"])
        pair = fields.text(keys["winner"], here), fields.text(keys["loser"], here)
        require(pair in margins, here, "is not a proved violation, or is listed twice")
        upper = _compare_enclosure(margins.pop(pair), keys["margin"], digits, f"{here}.margin")
        order.append((upper, pair))
    require(order == sorted(order), place, "must be sorted by upper bound and name")
