"""What holds for every public call. ``verify`` wraps each function in this as it hands it out.

Calls take turns, a time limit is enforced, and a wrong argument is named.
"""

import os
from collections.abc import Callable
from functools import cache, cached_property, wraps
from inspect import isfunction, signature
from math import inf
from time import monotonic
from typing import Any, TypeVar, cast

from verify.api.arguments import seconds_option
from verify.api.timing import DEADLINE, Deadline
from verify.model.errors import AxiomcertError
from verify.model.symbolic import TURN

_F = TypeVar("_F", bound=Callable[..., Any])
_C = TypeVar("_C", bound=type)
_NEVER_APART = ("save", "to_dict", "__init__")
_SYMPTOMS = (TypeError, AttributeError, ValueError, LookupError)
_FLAG_WORDS = ("true", "false", "yes", "no", "on", "off", "0", "1")

if hasattr(os, "register_at_fork"):  # A child must not inherit another thread's turn.
    os.register_at_fork(
        before=TURN.acquire, after_in_parent=TURN.release, after_in_child=TURN.release
    )


def public(function: _F) -> _F:
    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        try:
            if any(isinstance(x, str) and x.lower() in _FLAG_WORDS for x in named.values()):
                _diagnosis().require_flags(function, named)  # Or "no" would count as true.
            if (end := _deadline(function, given, named)) is None:
                with TURN:
                    return _handed_back(function(*given, **named))
            from verify.api.apart import call_apart

            # A function is sent by its name, under which the other process finds this wrapper.
            return _handed_back(call_apart(call, given, named, end))
        except _SYMPTOMS as error:
            _blame(function, given, named, error)
            raise

    return cast("_F", call)


def _blame(function: Any, given: tuple[Any, ...], named: dict[str, Any], error: Exception) -> None:
    """Only after a failure, so that a value of another type may still work."""
    if isinstance(error, TypeError) or not isinstance(error, AxiomcertError):
        _diagnosis().blame_an_argument(function, given, named, error)


@cache
def public_record(kind: type) -> None:
    """A record's constructor and methods name a wrong argument too.

    Records live in layers that cannot import this one, so it is added as they are handed out.
    """
    for name, member in list(vars(kind).items()):
        if isfunction(member) and (name == "__init__" or not name.startswith("_")):
            setattr(kind, name, naming_faults(member))


def naming_faults(method: _F) -> _F:
    """Only that part of ``public``, for what computes nothing itself."""

    @wraps(method)
    def call(*given: Any, **named: Any) -> Any:
        __tracebackhide__ = True  # pytest then shows the caller of a failed assertion.
        try:
            return method(*given, **named)
        except _SYMPTOMS as error:
            _blame(method, given, named, error)
            raise

    return cast("_F", call)


def _handed_back(result: object) -> object:
    kind: type = type(result)
    if kind.__module__.startswith("verify.results."):
        public_record(kind)
    return result


def public_methods(kind: _C) -> _C:
    """The same for the constructor, methods and properties of a class that computes."""
    for name, member in list(vars(kind).items()):
        if name.startswith("_") and name != "__init__":
            continue
        if isfunction(member):
            setattr(kind, name, public(member))
        elif isinstance(member, property) and member.fget:
            setattr(kind, name, member.getter(_in_turn(member.fget)))
        elif isinstance(member, cached_property):
            lazy = property(_in_turn(member.__get__), doc=member.__doc__)
            setattr(kind, name, lazy)  # Python 3.11 would take a lock of its own before the turn.
    return kind


def _in_turn(getter: Callable[[Any], Any]) -> Callable[[Any], Any]:
    @wraps(getter)
    def get(owner: object) -> Any:
        with TURN:
            return getter(owner)

    return get


def _diagnosis() -> Any:
    from verify.api import diagnosis  # Few calls need it.

    return diagnosis


def _has_function(value: object) -> bool:
    return any(map(_has_function, value)) if isinstance(value, list | tuple) else callable(value)


def _deadline(function: Any, given: tuple[Any, ...], named: dict[str, Any]) -> Deadline | None:
    if (at_least := getattr(function, "least_seconds", None)) is not None:
        # A user's function may keep state, so it stays here if the work can watch the clock.
        stays = at_least and _has_function([*given, *named.values()])
        seconds = named.get("time", signature(function).parameters["time"].default)
        if seconds is not None and not stays:
            left = inf if (shared := DEADLINE.get()) is None else shared.at - monotonic()
            return Deadline.after(min(seconds_option(seconds), left), at_least)
    # What is done with an answer that came in time is not cut short.
    is_after = any(type(x).__module__.startswith("verify.results.") for x in given)
    return None if is_after or function.__name__ in _NEVER_APART else DEADLINE.get()
