"""The hooks through which data reaches the code that shows it, or writes it as text."""

from importlib import import_module
from typing import Any


def display(value: object, form: str, **options: Any) -> str:
    """``form`` is "text" or "html". What shows a value is loaded only now, and is not trusted."""
    return str(import_module("verify.present.hook").display(value, form, **options))


def spelt(value: object, place: str) -> object:
    """A SymPy expression, or a dict's keys that are, as text. That is then read like any other."""
    if not any(hasattr(x, "free_symbols") for x in (value if isinstance(value, dict) else [value])):
        return value
    return import_module("verify.formats.expressions").as_text(value, place)
