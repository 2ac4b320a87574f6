"""The one reader of witnesses, and the way a checker refuses.

A witness is a NamedTuple, and its annotations say how each field is read.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from types import NoneType
from typing import Any, TypeAlias, TypeVar, get_args, get_origin

from flint import fmpq

from verify.model import fields
from verify.model.errors import CertificateError, InputError, LimitError, UndecidedError, within
from verify.model.symbolic import Real

_T = TypeVar("_T")
_Reader: TypeAlias = Callable[[object, str], Any]
Unread: TypeAlias = Mapping[str, object]
Proof: TypeAlias = tuple[str, Unread]
"""A kind, and a witness of that kind."""


def require(proved: bool, field: str, reason: str) -> None:
    """Refuse unless ``proved``. A ball comparison that is false is not proved."""
    if not proved:
        raise CertificateError(field, reason)


@contextmanager
def refusing() -> Iterator[None]:
    """A malformed or inconclusive part of a witness or a claim is a refusal."""
    try:
        yield
    except LimitError:
        raise
    except InputError as error:
        raise CertificateError(error.place, error.reason) from None
    except UndecidedError as error:
        raise CertificateError("witness", str(error)) from None


@contextmanager
def reading_input() -> Iterator[None]:
    """An input whose comparisons or demands are undecided supports no claim."""
    try:
        with within("input"):
            yield
    except UndecidedError as error:
        raise CertificateError("input", str(error)) from None


def real(value: object, place: str) -> Real:
    """A rational, or a formula such as ``1/2+3*sqrt(5)``."""
    if (number := fields.number_or_none(value, place)) is not None:
        return number
    from verify.model.formulas import Formula

    text = fields.text(value, place)
    with within(place):
        return Formula(text, ()).evaluate({})


_PLAIN: dict[object, _Reader] = {
    Real: real,
    fmpq: fields.rational,
    int: lambda value, place: fields.integer(value, place, -(2**63), 2**63),
    bool: fields.flag,
    str: fields.text,
    Unread: fields.mapping,
}


@cache
def _reader(shape: Any) -> _Reader:
    if shape in _PLAIN:
        return _PLAIN[shape]
    if get_origin(shape) is None:
        return lambda value, place: read(shape, value, place)
    readers = [_reader(part) for part in get_args(shape) if part is not NoneType]
    if get_origin(shape) is Sequence:
        return lambda value, place: [readers[0](x, place) for x in fields.sequence(value, place)]
    if get_origin(shape) is tuple:
        return lambda value, place: tuple(
            reader(x, place)
            for reader, x in zip(readers, fields.sequence(value, place, len(readers)), strict=True)
        )
    return lambda value, place: None if value is None else readers[0](value, place)


def read(record: type[_T], given: object, place: str = "witness") -> _T:
    """The record that this JSON object states. A field with a default may be left out."""
    shapes, optional = record.__annotations__, vars(record)["_field_defaults"]
    keys = fields.record(given, place, [key for key in shapes if key not in optional], optional)
    for key, value in keys.items():
        require(value is not None, f"{place}.{key}", "must not be null")
    return record(**{key: _reader(shapes[key])(x, f"{place}.{key}") for key, x in keys.items()})


def sized(values: Sequence[_T], length: int, place: str) -> Sequence[_T]:
    require(len(values) == length, place, f"expected {length} entries, found {len(values)}")
    return values


def require_positions(positions: Collection[int], count: int, place: str) -> None:
    inside = all(0 <= position < count for position in positions)
    require(inside, place, f"expected whole numbers, at least 0 and at most {count - 1}")


def require_not_negative(values: Collection[fmpq], place: str) -> None:
    require(all(value >= 0 for value in values), place, "must not be negative")
