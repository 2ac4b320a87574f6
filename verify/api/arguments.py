"""Checks that several public functions make on their arguments."""

from collections.abc import Collection, Mapping

from verify.model import fields, limits


def require_known(options: Mapping[str, object], known: Collection[str]) -> None:
    """Refuse a misspelt keyword argument, as Python would for a plain signature."""
    for name in options.keys() - known:
        raise TypeError(f"unexpected keyword argument {name!r}{fields.suggestion(name, known)}")


def digit_option(digits: object) -> int:
    return fields.integer(digits, "the option digits", 1, limits.RESULT_DIGITS)


def seed_option(seed: object) -> int:
    return fields.integer(seed, "the option seed", 0, 2**63)


def seconds_option(seconds: object) -> float:
    return float(min(fields.positive(seconds, "the option time"), fields.rational(10**9, "")))
