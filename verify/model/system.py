"""The rows that define a region: comparisons within a box, or inequalities as they are."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import ClassVar, TypeAlias

from verify.model import fields, limits
from verify.model.errors import InputError
from verify.model.rationals import to_fraction

FORMAT = "axiomcert-rows/1"

Integers: TypeAlias = tuple[int, ...]


def primitive(vector: Iterable[int]) -> Integers:
    """The shortest integer vector in the same direction."""
    entries = tuple(vector)
    divisor = gcd(*entries)
    return entries if divisor < 2 else tuple([x // divisor for x in entries])


def scaled(row: Sequence[Fraction | int]) -> tuple[Integers, int]:
    """The row as integers over one denominator."""
    denominator = 1
    for x in row:
        if denominator % x.denominator:
            denominator = lcm(denominator, x.denominator)
            limits.DIGITS.enforce(denominator.bit_length() * 3 // 10)
    return tuple([x.numerator * (denominator // x.denominator) for x in row]), denominator


def exact_row(value: object, place: str, length: int | None = None) -> list[Fraction | int]:
    return [
        x if type(x) in (int, Fraction) else to_fraction(fields.rational(x, f"{place}[{i}]"))  # type: ignore[misc]
        for i, x in enumerate(fields.sequence(value, place, length))
    ]


@dataclass(frozen=True, repr=False)
class System:
    """Rows numbered from 1, each held as integers over a denominator.

    A comparison d means d . v >= 0, or > 0 if it is strict, for a non-zero v in [-1, 1]^n.
    Otherwise a row (b, a) means b + a . v >= 0, or = 0 if it is an equation.
    """

    comparisons: bool
    features: tuple[str, ...]
    rows: tuple[tuple[Integers, int], ...]
    strict: frozenset[int] = frozenset()
    equations: frozenset[int] = frozenset()
    kinds: ClassVar = ("region/1", "empty-region/1")  # Of the certificates about it.

    def __post_init__(self) -> None:
        if not self.features or len(set(self.features)) < len(self.features):
            raise InputError("features", "one or more distinct names are needed")
        limits.REGION_FEATURES.enforce(len(self.features), "features")

    @classmethod
    def from_dict(cls, document: object) -> System:
        comparisons = "comparisons" in fields.mapping(document, "")
        body, marks = ("comparisons", "strict") if comparisons else ("inequalities", "equations")
        keys = fields.record(document, "", ["format", "features", body, marks])
        fields.choice(keys["format"], "format", [FORMAT])
        names = [fields.text(x, "features") for x in fields.sequence(keys["features"], "features")]
        rows = tuple(
            scaled(exact_row(row, f"{body}[{i}]", len(names) + (not comparisons)))
            for i, row in enumerate(fields.sequence(keys[body], body))
        )
        marked = (
            fields.integer(i, marks, 1, len(rows)) for i in fields.sequence(keys[marks], marks)
        )
        return cls(comparisons, tuple(names), rows, **{marks: frozenset(marked)})

    def to_dict(self) -> dict[str, object]:
        body, marks = (
            ("comparisons", "strict") if self.comparisons else ("inequalities", "equations")
        )
        return {
            "format": FORMAT,
            "features": self.features,
            body: [[Fraction(x, denominator) for x in row] for row, denominator in self.rows],
            marks: sorted(getattr(self, marks)),
        }

    def homogeneous(self, number: int) -> Integers:
        """A row as a linear form in (t, v). Row 0 is t > 0, and the region is the slice t = 1."""
        if number == 0:
            return (1, *[0] * len(self.features))
        row = self.rows[number - 1][0]
        return primitive((0, *row) if self.comparisons else row)

    def is_strict(self, number: int) -> bool:
        """A comparison of equal features says nothing, so it is never strict."""
        return number == 0 or (number in self.strict and any(self.rows[number - 1][0]))
