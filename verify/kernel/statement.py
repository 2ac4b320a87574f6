"""Compare a claim with findings that have the same shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import ctx, fmpq

from verify.kernel.claim import check_enclosure
from verify.kernel.outcome import Value
from verify.kernel.witness import refusing, require
from verify.model import fields
from verify.model.errors import quoted
from verify.model.rationals import to_fmpq


@dataclass(frozen=True)
class Enclosed:
    """A finding that a claim states by an enclosure, to the digits asked."""

    value: Value


@dataclass(frozen=True)
class Bounded:
    """A range of values, which a claim may state by any wider one."""

    lower: fmpq
    upper: fmpq


def confirm_found(found: Mapping[str, object], claim: object, digits: int) -> None:
    """Raise CertificateError unless the claim states exactly what was found."""
    with refusing(), ctx.workprec(4 * digits + 128):
        _compare(found, claim, digits, "claim")


def _compare(found: object, stated: object, digits: int, place: str) -> None:
    if isinstance(found, Enclosed):
        check_enclosure(stated, found.value, digits, place)
    elif isinstance(found, Bounded):
        ends = fields.record(stated, place, ["lower", "upper"])
        lower, upper = (fields.rational(ends[key], place) for key in ("lower", "upper"))
        require(lower <= found.lower and found.upper <= upper, place, "is not proved to hold")
    elif isinstance(found, Mapping):
        for key, item in fields.record(stated, place, found.keys()).items():
            _compare(found[key], item, digits, f"{place}.{key}")
    elif isinstance(found, list | tuple):
        for i, item in enumerate(fields.sequence(stated, place, len(found))):
            _compare(found[i], item, digits, f"{place}[{i}]")
    elif isinstance(found, Fraction):
        require(fields.rational(stated, place) == to_fmpq(found), place, "is not the true value")
    else:
        same = type(stated) is type(found) and stated == found
        require(same, place, f"the witness gives {quoted(found)}, not {quoted(stated)}")
