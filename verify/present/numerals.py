"""Numbers for print, as plain text and as ``Math``. docs/commands.md says what each promises."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from verify.model import fields
from verify.model.rationals import to_fraction
from verify.present.blocks import Math
from verify.present.formula_tex import formula

_LONGEST = 32  # Digits in an exact decimal. A fraction may have half as many.
_SHORT = 10**5  # In a terminal, a fraction with a larger term is shown as a decimal.


def fraction(stated: object) -> Fraction:
    return to_fraction(fields.rational(stated, ""))


def ends(enclosure: Mapping[str, object]) -> tuple[Fraction, Fraction]:
    return fraction(enclosure["lower"]), fraction(enclosure["upper"])


def midpoint(enclosure: Mapping[str, object]) -> Fraction:
    return sum(ends(enclosure)) / Fraction(2)


def is_drawable(enclosures: Iterable[Mapping[str, object]], extent: Fraction | None = None) -> bool:
    """Whether midpoints can stand for the values, in a picture of this extent or else their own."""
    bounds = list(map(ends, enclosures))
    extent = extent or max((max(lower, -upper) for lower, upper in bounds), default=Fraction(0))
    return all(100 * (upper - lower) <= extent for lower, upper in bounds)


def nearest(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Decimal:
    context = Context(prec=digits, rounding=rounding)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator))


def rounded(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    """The value to this many significant digits.

    >>> rounded(Fraction(-2, 3), 4), rounded(Fraction(1500), 4), rounded(Fraction(1, 10**30), 4)
    ('-0.6667', '1500', '1e-30')
    """
    number = nearest(value, digits, rounding).normalize(Context(prec=digits))
    return format(number, "f" if -7 < number.adjusted() < digits else "e")


def between(lower: Fraction, upper: Fraction, digits: int) -> str:
    """Bounds in words, rounded outward.

    >>> between(Fraction(-2, 3), Fraction(-1, 3), 2)
    'between -0.67 and -0.33'
    """
    return "between {} and {}".format(*_outward(lower, upper, digits))


def _outward(lower: Fraction, upper: Fraction, digits: int) -> tuple[str, str]:
    return rounded(lower, digits, ROUND_FLOOR), rounded(upper, digits, ROUND_CEILING)


def approximately(lower: Fraction, upper: Fraction, digits: int) -> str:
    """What every value in the enclosure rounds to, at up to this many digits, or else bounds.

    >>> approximately(Fraction("0.12341"), Fraction("0.12349"), 12)
    '0.123'
    >>> approximately(Fraction("0.11"), Fraction("0.19"), 12)
    '[0.11, 0.19]'
    """
    if lower < upper and lower <= 0 <= upper and max(-lower, upper) * 10**digits <= 1:
        return "~0"
    for count in range(digits, 0, -1):
        if nearest(lower, count) == nearest(upper, count):  # Rounding is monotone.
            return rounded(lower, count)
    return "[{}, {}]".format(*_outward(lower, upper, 2))


def marked(value: Fraction, digits: int = 6) -> str:
    """A short fraction or decimal as it is, and any other number rounded and marked."""
    if value.denominator < 1000 and abs(value.numerator) < _SHORT and 1000 % value.denominator:
        return str(value)
    text = rounded(value, digits)
    return text if len(text) < 40 and "e" not in text and Fraction(text) == value else f"~{text}"


def _decimal(number: Decimal) -> Math:
    if not number or -6 < number.adjusted() < 12:
        return Math(f"{number:f}", f"{number:f}".replace("-", "\N{MINUS SIGN}"))
    mantissa, power = f"{number:e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    plain = f"{mantissa}e{int(power)}".replace("-", "\N{MINUS SIGN}")
    return Math(rf"{mantissa}\cdot 10^{{{int(power)}}}", plain)


def exact(value: Fraction, longest: int = _LONGEST) -> Math | None:
    """The number as a decimal or a fraction, unless both are too long."""
    if Fraction(number := nearest(value, longest)) == value:
        return _decimal(number)
    if abs(value.numerator) * value.denominator < 10 ** max(12, longest // 2):
        return Math(str(value), str(value).replace("-", "\N{MINUS SIGN}"))
    return None


def number(value: Fraction, digits: int, longest: int = _LONGEST) -> Math:
    """Exact if that is short, and else rounded and marked.

    >>> number(Fraction(-2, 3), 4).tex, number(Fraction(0.1), 4).plain
    ('-2/3', '≈0.1000')
    """
    return exact(value, longest) or Math(r"{\approx}", "≈") + _decimal(nearest(value, digits))


def compact(value: Fraction) -> Math:
    """A number in few characters: as it is, or as a multiple of a power of ten."""
    if not value or Fraction(1, 1000) <= abs(value) < 10**5:
        return number(value, 4, 6)
    power = magnitude(abs(value))
    mantissa = number(value / Fraction(10) ** power, 3, 4)
    return mantissa + Math(rf"\cdot 10^{{{power}}}", f"e{power}")


def magnitude(value: Fraction) -> int:
    return nearest(value, 9).adjusted()


def interval(lower: Fraction, upper: Fraction, digits: int) -> Math:
    """Bounds that hold the given ones, and keep their signs.

    >>> interval(Fraction(-2, 3), Fraction(-1, 3), 2).tex
    '[-0.67, -0.33]'
    """
    low, high = nearest(lower, digits, ROUND_FLOOR), nearest(upper, digits, ROUND_CEILING)
    return Math.of("[") + _decimal(low) + Math.of(", ") + _decimal(high) + Math.of("]")


def enclosed(enclosure: Mapping[str, object], digits: int, *, related: bool = False) -> Math:
    """A short exact value or an interval. ``related`` puts "=" or "is in" before it."""
    lower, upper = ends(enclosure)
    known = exact(lower, 2 * digits) if lower == upper else None
    relation = Math("{} = ", " = ") if known else Math(r"{} \in ", " ∈ ")
    value = known or interval(lower, upper, digits)
    return relation + value if related else value


def quantity(value: Fraction | str, digits: int) -> Math:
    return formula(value) if isinstance(value, str) else number(value, digits)
