"""Short ways to declare a command's parameters to Click."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import click

Declaration: TypeAlias = Callable[[Any], Any]

PATH = click.Path(path_type=Path, readable=False)  # Readers and writers give their own errors.
_LISTS = ("COLS", "COL,COL", "NAMES", "PARTS")
COUNT = click.IntRange(min=0)


def option(names: str, metavar: str, text: str, **terms: Any) -> Declaration:
    """``names`` holds the flags, and then the parameter's name if that is another."""
    if metavar in _LISTS:  # Click would keep only the last of a repeated option.
        terms |= {"multiple": True, "callback": _joined}
    return click.option(*names.split(), metavar=metavar, help=text, show_default=True, **terms)


def _joined(_context: object, _option: object, parts: tuple[str, ...]) -> str | None:
    return ",".join(parts) if parts else None


def flag(names: str, text: str) -> Declaration:
    return click.option(*names.split(), is_flag=True, help=text)


def argument(name: str, metavar: str, text: str, **terms: Any) -> Declaration:
    return click.argument(name, metavar=metavar, help=text, **terms)


def output_option(metavar: str, text: str, *, required: bool = False) -> Declaration:
    return option("-o --output", metavar, text, type=PATH, required=required)


def together(*declarations: Declaration) -> Declaration:
    def declare(command: Any) -> Any:
        for declaration in reversed(declarations):
            command = declaration(command)
        return command

    return declare


json_flag = flag("--json as_json", "Print one JSON value and nothing else.")
