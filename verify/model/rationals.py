"""Exact rationals, to and from text and Python's numbers."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational

from flint import fmpq, fmpz

from verify.model import limits
from verify.model.errors import InputError

_DECIMAL = re.compile(r"([+-]?)(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?)([0-9]+))?")
_FRACTION = re.compile(r"([+-]?)([0-9]+) */ *([0-9]+)")


def parse_rational(text: str) -> fmpq | None:
    """Read ``3``, ``0.1``, ``1e-3`` or ``2/3`` exactly. Any other text gives None."""
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals, exponent_sign, exponent = match.groups("")
        limits.DIGITS.enforce(len(whole) + len(decimals))
        # Nine digits are far past the limit already, and int() refuses very long text.
        power = int(exponent.lstrip("0")[:9] or 0)
        limits.EXPONENT.enforce(power)
        shift = (-power if exponent_sign == "-" else power) - len(decimals)
        value = fmpq(fmpz(whole + decimals)) * fmpq(10) ** shift
    elif match := _FRACTION.fullmatch(text):
        sign, top, bottom = match.groups()
        limits.DIGITS.enforce(max(len(top), len(bottom)))
        if fmpz(bottom) == 0:
            raise InputError("", "division by zero")
        value = fmpq(fmpz(top), fmpz(bottom))
    else:
        return None
    return -value if sign == "-" else value


def exact_value(value: object) -> fmpq | None:
    """The exact value of a finite Python or NumPy number or a numeral, or else None."""
    if isinstance(value, str | Decimal):
        return parse_rational(str(value).strip())
    if isinstance(value, bool):
        return None
    if isinstance(value, Rational | fmpq | fmpz):
        return fmpq(int(value.numerator), int(value.denominator))
    try:
        return fmpq(*value.as_integer_ratio())  # type: ignore[attr-defined]
    except (AttributeError, ValueError, OverflowError):
        return None


def digit_count(value: fmpq) -> int:
    """About how many digits the longer of numerator and denominator has."""
    return value.height_bits() * 3 // 10


def to_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def to_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)
