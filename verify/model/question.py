"""What a certificate answers."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from flint import fmpq

from verify.model import fields, limits
from verify.model.errors import InputError

SCOPES = ("pairs", "class", "space")


@dataclass(frozen=True)
class Range:
    """Every low < value <= high of one parameter. The others may be off by ``tolerance``."""

    parameter: str
    low: fmpq
    high: fmpq
    tolerance: fmpq

    @classmethod
    def from_dict(cls, value: object, place: str) -> Range:
        keys = fields.record(value, place, ["parameter", "low", "high", "tolerance"])
        low, high, tolerance = (
            fields.rational(keys[k], place) for k in ("low", "high", "tolerance")
        )
        if not (low < high and tolerance >= 0):
            raise InputError(place, "needs a low end below the high one, and no negative tolerance")
        return cls(fields.text(keys["parameter"], place), low, high, tolerance)


@dataclass(frozen=True)
class Question:
    """An axiom, or None for the optimum alone, and the terms of the answer."""

    axiom: str | None
    digits: int = 12
    assume_convex: bool = False
    data: str = "finite"
    for_all: Range | None = None
    rewards: tuple[fmpq, ...] | None = None  # To be judged instead of the optimal ones.
    coefficients: tuple[fmpq, ...] | None = None  # Likewise.
    scope: str = "pairs"  # Or "class": can any reward comply? Or "space": PO in all directions.
    demands: tuple[tuple[str, str], ...] | None = None  # Winners and losers, for the axiom's own.
    price: bool = False  # Whether to enclose what the demands cost in loss.
    and_for_all: Range | None = None  # A second range, for a phase diagram.

    def __post_init__(self) -> None:
        if self.and_for_all is not None and self.for_all is None:
            raise InputError("question", "and_for_all needs for_all")
        given = [key for key in ("rewards", "coefficients") if vars(self)[key] is not None]
        modes = given + ["a range"] * (self.for_all is not None)
        modes += ["uniform data"] * (self.data != "finite") + ["a price"] * self.price
        if self.scope != "pairs":
            modes = [mode for mode in modes if (mode, self.scope) != ("coefficients", "space")]
            modes.append(f"the scope {self.scope!r}")
        if modes[1:]:
            raise InputError("question", f"{modes[0]} cannot be combined with {modes[1]}")
        if self.demands is not None and (self.data != "finite" or self.scope == "space"):
            raise InputError("question", f"listed demands cannot be combined with {modes[0]}")
        modes += ["listed demands"] * (self.demands is not None)
        if self.axiom is None and modes not in ([], ["uniform data"]):
            raise InputError("question", f"an axiom is needed with {modes[0]}")

    @property
    def gives_model(self) -> bool:
        return self.rewards is not None or self.coefficients is not None

    @classmethod
    def from_dict(cls, value: object, place: str, axioms: Collection[str]) -> Question:
        keys = {**vars(cls(None)), **fields.record(value, place, ["axiom"], vars(cls(None)))}
        axiom, for_all, second = keys["axiom"], keys["for_all"], keys["and_for_all"]

        def numbers(key: str) -> tuple[fmpq, ...] | None:
            if keys[key] is None:
                return None
            listed = fields.sequence(keys[key], f"{place}.{key}")
            return tuple(fields.rational(number, f"{place}.{key}") for number in listed)

        return cls(
            None if axiom is None else fields.choice(axiom, f"{place}.axiom", axioms),
            fields.integer(keys["digits"], f"{place}.digits", 1, limits.RESULT_DIGITS),
            fields.flag(keys["assume_convex"], f"{place}.assume_convex"),
            fields.choice(keys["data"], f"{place}.data", ["finite", "uniform"]),
            None if for_all is None else Range.from_dict(for_all, f"{place}.for_all"),
            numbers("rewards"),
            numbers("coefficients"),
            fields.choice(keys["scope"], f"{place}.scope", SCOPES),
            None if keys["demands"] is None else _pairs(keys["demands"], f"{place}.demands"),
            fields.flag(keys["price"], f"{place}.price"),
            and_for_all=None if second is None else Range.from_dict(second, f"{place}.and_for_all"),
        )

    def to_dict(self) -> dict[str, object]:
        keys: dict[str, object] = {k: vars(self)[k] for k in ("axiom", "digits", "assume_convex")}
        for name in ("for_all", "and_for_all"):
            if (asked := vars(self)[name]) is not None:
                keys[name] = {key: str(part) for key, part in vars(asked).items()}
        for key in ("rewards", "coefficients"):
            if vars(self)[key] is not None:
                keys[key] = list(map(str, vars(self)[key]))
        if self.demands is not None:
            keys["demands"] = [{"winner": a, "loser": b} for a, b in self.demands]
        unusual = (k for k in ("data", "scope", "price") if vars(self)[k] != getattr(Question, k))
        return keys | {key: vars(self)[key] for key in unusual}


def _pairs(value: object, place: str) -> tuple[tuple[str, str], ...]:
    listed = (fields.record(x, place, ["winner", "loser"]) for x in fields.sequence(value, place))
    return tuple((fields.text(x["winner"], place), fields.text(x["loser"], place)) for x in listed)
