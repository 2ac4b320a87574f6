"""The one hook through which data reaches the code that shows it."""

from importlib import import_module
from typing import Any


def display(value: object, form: str, **options: Any) -> str:
    """``form`` is "text" or "html". What shows a value is loaded only now, and is not trusted."""
    return str(import_module("verify.present.hook").display(value, form, **options))
