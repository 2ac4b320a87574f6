"""Losses, rules and axioms each have a file of their own, and no list to keep in step."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

_T = TypeVar("_T")


def gather(package: str, kind: type[_T]) -> dict[str, _T]:
    """Every object of this kind that a module of the package defines, by its ``name``."""
    listed = iter_modules(import_module(package).__path__, f"{package}.")
    found = (value for entry in listed for value in vars(import_module(entry.name)).values())
    return {vars(value)["name"]: value for value in found if isinstance(value, kind)}
