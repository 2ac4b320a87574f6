"""Finding the argument that a public function cannot take, from the function's annotations."""

import os
import sys
from collections import abc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields as dataclass_fields
from dataclasses import is_dataclass
from decimal import Decimal
from fractions import Fraction
from inspect import Parameter, signature
from numbers import Number
from types import NoneType, UnionType
from typing import Any, Union, Unpack, get_args, get_origin, get_type_hints

import verify
from verify.api.arguments import ArgumentError, require_known
from verify.model import fields

_NUMBERS = (int, float, Fraction, Decimal)
_WORDS: dict[object, str] = {
    **dict.fromkeys(_NUMBERS, "a number"),
    **dict.fromkeys((abc.Sequence, abc.Iterable, abc.Collection, tuple, list), "a list"),
    **dict.fromkeys((abc.Mapping, dict), "a dict"),
    str: "text",
    bool: "True or False",
    NoneType: "None",
    os.PathLike: "a path",
    abc.Callable: "a function",
}


def _evaluated(hint: str, names: dict[str, Any]) -> Any:
    """A name that was imported for the type checker alone may be a public one."""
    try:
        return get_type_hints(type("", (), {"__annotations__": {"x": hint}}), names)["x"]
    except NameError as error:
        if error.name is None or error.name not in verify.__all__:
            return Any
        return _evaluated(hint, names | {error.name: getattr(verify, error.name)})


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    """The type of each argument, with those that ``**options`` stands for."""
    hints: dict[str, Any] = {}
    for name, parameter in signature(function).parameters.items():
        hint = Any if parameter.annotation is Parameter.empty else parameter.annotation
        if isinstance(hint, str):
            hint = _evaluated(hint, vars(sys.modules[function.__module__]))
        if get_origin(hint) is Unpack:
            hints |= get_type_hints(get_args(hint)[0])
        else:
            hints["**" if parameter.kind is Parameter.VAR_KEYWORD else name] = hint
    return hints


def _choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _fits(value: object, hint: Any) -> bool:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if kind is Any or not isinstance(kind, type):
        return True
    if kind in _NUMBERS:  # Numbers are read from text too.
        return isinstance(value, Number | str)
    if kind is bool:
        return not isinstance(value, str | abc.Collection)
    if _WORDS.get(kind) == "a list":
        if isinstance(value, str | bytes | Mapping) or not isinstance(value, abc.Iterable):
            return False
        is_listed = len(parts) == 1 and isinstance(value, abc.Collection)  # Not one that runs out.
        return not is_listed or all(_fits(item, parts[0]) for item in value)
    return isinstance(value, kind)


def _in_words(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_in_words, parts)))
    words = _WORDS.get(kind) or f"a value of type {kind.__name__}"
    return "a list of texts" if words == "a list" and parts == (str,) else words


def _require(name: str, value: object, hint: Any, cause: Exception | None) -> None:
    if not _fits(value, hint):
        found = fields.expected(_in_words(hint), value, f"the argument {name}")
        raise ArgumentError(found.place, found.reason) from cause
    if is_dataclass(value) and type(value).__name__.endswith("Options"):
        hints = get_type_hints(type(value))
        for part in dataclass_fields(value):
            _require(f"{name}.{part.name}", getattr(value, part.name), hints[part.name], cause)


def require_flags(function: Callable[..., Any], named: Mapping[str, object]) -> None:
    for name, hint in _hints(function).items():
        if isinstance(named.get(name), str) and bool in _choices(hint):
            _require(name, named[name], hint, None)


def blame_an_argument(
    function: Callable[..., Any],
    given: Sequence[object],
    named: Mapping[str, object],
    error: Exception,
) -> None:
    """Raise ArgumentError if an argument is unknown, missing or of a wrong type."""
    hints, form = _hints(function), signature(function)
    if "**" not in hints:
        require_known(named, hints.keys() - {"self"})
    try:
        values = form.bind(*given, **named).arguments
    except TypeError as fault:
        raise ArgumentError(function.__qualname__.removesuffix(".__init__"), str(fault)) from None
    for name, value in {**values, **named}.items():
        starred = name in form.parameters and form.parameters[name].kind is Parameter.VAR_POSITIONAL
        for item in value if starred else [value]:
            _require(name, item, hints.get(name, Any), error)
