"""Checks that several public functions make on their arguments."""

from collections.abc import Collection, Mapping

from flint import fmpq

from verify.model import fields, limits
from verify.model.errors import InputError


class ArgumentError(InputError, TypeError):
    """An argument is unknown, missing or of a wrong type. Python's own word for it is TypeError."""


def require_known(options: Mapping[str, object], known: Collection[str]) -> None:
    """Refuse a misspelt keyword argument, as Python would for a plain signature."""
    for name in sorted(options.keys() - known):
        hint = fields.suggestion(name, known) or f"; the options are {', '.join(sorted(known))}"
        raise ArgumentError("", f"unexpected keyword argument {name!r}{hint}")


def chance_option(value: object, name: str) -> fmpq:
    if not 0 < (number := fields.rational(value, f"the option {name}")) < 1:
        raise InputError(f"the option {name}", "must lie strictly between 0 and 1")
    return number


def digit_option(digits: object) -> int:
    return fields.integer(digits, "the option digits", 1, limits.RESULT_DIGITS)


def seed_option(seed: object) -> int:
    return fields.integer(seed, "the option seed", 0, 2**63)


def seconds_option(seconds: object) -> float:
    return float(min(fields.positive(seconds, "the option time"), fields.rational(10**9, "")))
