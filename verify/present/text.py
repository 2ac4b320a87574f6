"""Plain text for people: names that cannot disturb a terminal, numbers, and aligned columns."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction


def shown(name: str) -> str:
    return name if name.isprintable() else repr(name)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rounded(value: Fraction, digits: int) -> str:
    """The value to this many significant digits.

    >>> rounded(Fraction(-2, 3), 4), rounded(Fraction(1500), 4), rounded(Fraction(1, 10**30), 4)
    ('-0.6667', '1500', '1e-30')
    """
    context = Context(prec=digits)
    number = context.normalize(context.divide(Decimal(value.numerator), Decimal(value.denominator)))
    return format(number, "f" if -7 < number.adjusted() < digits else "e")


def approximately(lower: Fraction, upper: Fraction, digits: int) -> str:
    """An enclosed number, with no more digits than the enclosure bears out."""
    if lower == upper:
        return rounded(lower, digits)
    if lower <= 0 <= upper:
        return "~0"
    known = min(abs(lower), abs(upper)) / (upper - lower)
    good = (known.numerator.bit_length() - known.denominator.bit_length()) * 30103 // 100000
    return rounded((lower + upper) / 2, max(1, min(digits, good)))


def columns(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def more(total: int, listed: int) -> list[str]:
    """The line that ends a list which was cut short."""
    return [f"  ... and {total - listed:,} more (--top N shows N)"] if total > listed else []
