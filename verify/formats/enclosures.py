"""The one writer of claims: decimal bounds, rounded outward."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import Any

from flint import arb, ctx, fmpq

from verify.kernel.claim import Bounded, Enclosed, WorstFirst
from verify.kernel.values import Value
from verify.model import limits
from verify.model.errors import CertificateError
from verify.model.fields import rational
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ball

_EXACT_BITS = 100  # A longer fraction is easier to read as two decimals.
_SMALLEST_POWER = -4_000  # Python's Fraction reads no more digits than about this.


def enclosure(value: Value, digits: int) -> dict[str, str]:
    """Bounds with a few more digits than asked, padded for other platforms' rounding."""
    if isinstance(value, fmpq) and value.height_bits() <= _EXACT_BITS:
        return {"lower": str(value), "upper": str(value)}
    inside = value if isinstance(value, arb) else _accurate(value, digits)
    if not inside.is_finite():
        raise CertificateError("witness", "gives no finite enclosure")
    if not inside.abs_upper() < arb(10) ** limits.DIGITS.most:  # No reader would take it.
        raise CertificateError("witness", "gives an enclosure too large to write")
    with ctx.workprec(max(ctx.prec, 4 * digits + 64)):
        spacing = (inside.abs_upper() / 10 ** (digits + 2)).max(4 * inside.rad())
        power = max(
            floor(float(spacing.max(arb(10) ** _SMALLEST_POWER).log_base(10))), _SMALLEST_POWER
        )
        scaled = inside * arb(10) ** -power
        padded = scaled + arb(0, 4 * scaled.rad() + 2.0**-20)
        low, high = int(padded.lower().floor().fmpz()), int(padded.upper().ceil().fmpz())
    if inside < 0:
        high = min(high, 0)
    return {"lower": _decimal(low, power), "upper": _decimal(high, power)}


def _decimal(mantissa: int, power: int) -> str:
    return format(Decimal(f"{mantissa}e{power}"), "g") if mantissa else "0"


def _accurate(value: Value, digits: int) -> arb:
    bits = 4 * digits + 64
    while True:
        with ctx.workprec(bits):
            result = value if isinstance(value, arb) else ball(value)
        if result.rel_accuracy_bits() > 4 * digits + 16 or bits > limits.PRECISION.most:
            return result
        bits *= 2


def steady_enclosure(value: Value, digits: int) -> dict[str, str]:
    """An enclosure that does not show by which route a ball around 0 was reached."""
    with ctx.workprec(4 * digits + 128):
        if isinstance(value, arb) and value.contains(0):
            value = value.union(arb(0, arb(10) ** -(digits + 4)))
        return enclosure(value, digits)


def written_findings(found: object, digits: int) -> Any:
    """The claim that states what the kernel found."""
    if isinstance(found, Enclosed):
        return steady_enclosure(found.value, digits)
    if isinstance(found, WorstFirst) and isinstance(
        found, Sequence
    ):  # The kernel has worded these itself.
        return found
    if isinstance(found, WorstFirst):
        margins = [(pair, enclosure(x, digits)) for pair, x in sorted(found.margins.items())]
        margins.sort(key=lambda entry: rational(entry[1]["upper"], ""))  # Stable, so then by name.
        return [{"winner": a, "loser": b, "margin": margin} for (a, b), margin in margins]
    if isinstance(found, Bounded):  # Widened, for another platform's rounding.
        lower, upper = (
            x + side * abs(x) / 1000 for x, side in ((found.lower, -1), (found.upper, 1))
        )
        return {"lower": _rough(lower)["lower"], "upper": _rough(upper)["upper"]}
    if isinstance(found, Mapping):
        return {key: written_findings(item, digits) for key, item in found.items()}
    if isinstance(found, list | tuple):
        return [written_findings(item, digits) for item in found]
    return str(to_fmpq(found)) if isinstance(found, Fraction) else found


def _rough(value: fmpq) -> dict[str, str]:
    return enclosure(arb(value) if value else value, 2)
