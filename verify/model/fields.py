"""Strict readers for the parts of a JSON document. Each error names the place."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from flint import fmpq

from verify.model import limits
from verify.model.errors import InputError, placed, quoted
from verify.model.rationals import digit_count, exact_value

_K = TypeVar("_K")
_V = TypeVar("_V")
_REPEATED = object()
_KINDS: dict[type, str] = {dict: "an object", list: "a list", tuple: "a list", type(None): "null"}


class FrozenDict(dict[_K, _V]):
    """A dict that cannot be changed, but can be hashed, pickled and dumped as JSON."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("this mapping is immutable")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenDict, (dict(self),)


@dataclass(frozen=True, repr=False)
class Numeral:
    """A JSON number kept as written, because a float would round it."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Mark repeated keys, so that ``mapping`` can refuse them with their place."""
    result: dict[str, object] = {}
    for key, value in pairs:
        result[key] = _REPEATED if key in result else value
    return result


def parse_json(source: str | bytes) -> object:
    try:
        return json.loads(
            source,
            object_pairs_hook=_object,
            parse_int=lambda digits: int(digits) if len(digits) < 19 else Numeral(digits),
            parse_float=Numeral,
            parse_constant=Numeral,
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(place, f"not valid JSON ({error.msg})") from None
    except UnicodeDecodeError:
        raise InputError("", "is not UTF-8 text") from None
    except RecursionError:
        raise limits.JSON_NESTING.error("") from None


def frozen(value: object, place: str, depth: int = 0) -> Any:
    """An immutable copy of a JSON value."""
    limits.JSON_NESTING.enforce(depth, place)
    if isinstance(value, str | int):  # Most are, and this is quicker to ask.
        return value
    if isinstance(value, Mapping):
        items = mapping(value, place).items()
        return FrozenDict({key: frozen(item, place, depth + 1) for key, item in items})
    if isinstance(value, list | tuple):
        return tuple(frozen(item, place, depth + 1) for item in value)
    return value


def expected(what: str, value: object, place: str) -> InputError:
    found = next((word for kind, word in _KINDS.items() if isinstance(value, kind)), None)
    return InputError(place, f"expected {what}, found {found or quoted(value)}")


def suggestion(word: str, known: Collection[str]) -> str:
    close = get_close_matches(word[:80], list(known), n=1)
    return f"; did you mean {quoted(close[0])}?" if close else ""


def mapping(value: object, place: str) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise expected("an object", value, place)
    for key, item in value.items():
        text(key, place)
        if item is _REPEATED:
            raise InputError(place, f"the key {quoted(key)} is repeated")
    return value


def record(
    value: object, place: str, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, object]:
    """An object with all the required keys, and no unknown one."""
    result, known = mapping(value, place), [*required, *optional]
    for key in result:
        if key not in known:
            raise InputError(place, f"unknown key {quoted(key)}{suggestion(key, known)}")
    for key in required:
        if key not in result:
            raise InputError(place, f"the key {key!r} is missing")
    return result


def sequence(value: object, place: str, length: int | None = None) -> list[object]:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy arrays
    if not isinstance(value, list | tuple):
        raise expected("a list", value, place)
    if length is not None and len(value) != length:
        raise InputError(place, f"expected {length} entries, found {len(value)}")
    return list(value)


def text(value: object, place: str) -> str:
    if not isinstance(value, str) or not value:
        raise expected("text in quotes", value, place)
    if not value.isascii() and any("\ud800" <= letter <= "\udfff" for letter in value):
        raise InputError(place, f"{quoted(value)} is not valid Unicode")
    return str(value)


def flag(value: object, place: str) -> bool:
    if not isinstance(value, bool):
        raise expected("true or false", value, place)
    return value


def choice(value: object, place: str, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        raise expected(" or ".join(map(repr, options)), value, place)
    return value


def number_or_none(value: object, place: str) -> fmpq | None:
    try:  # Not ``within``, which would take as long as the reading.
        number = exact_value(value.text if isinstance(value, Numeral) else value)
        limits.DIGITS.enforce(0 if number is None else digit_count(number))
    except InputError as error:
        raise placed(error, place) from None
    return number


def rational(value: object, place: str) -> fmpq:
    if (number := number_or_none(value, place)) is None:
        raise expected("a finite number", value, place)
    return number


def positive(value: object, place: str) -> fmpq:
    if (number := rational(value, place)) <= 0:
        raise expected("a positive number", value, place)
    return number


def integer(value: object, place: str, least: int, most: int | limits.Limit) -> int:
    number = number_or_none(value, place)
    if number is None or number.q != 1 or number < least:
        raise expected(f"a whole number, at least {least}", value, place)
    if isinstance(most, limits.Limit):
        most.enforce(int(number.p), place)
    elif number > most:
        raise expected(f"a whole number, at most {most}", value, place)
    return int(number.p)
