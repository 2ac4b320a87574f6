"""Short ways to declare a command's parameters to Click."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import click

from verify.formats.reading import STANDARD
from verify.formats.writing import reserving_standard_output

Declaration: TypeAlias = Callable[[Any], Any]

PATH = click.Path(path_type=Path, readable=False)  # Readers and writers give their own errors.
COUNT = click.IntRange(min=0)


def repeatable(names: str, metavar: str, text: str, **terms: Any) -> Declaration:
    """``names`` holds the flags, and then the parameter's name if that is another.

    Every option is declared as repeatable, because Click would otherwise keep only its last value.
    """
    if "default" in terms:
        terms["default"] = [terms["default"]]
    return click.option(
        *names.split(), metavar=metavar, help=text, show_default=True, multiple=True, **terms
    )


def _only(_context: object, parameter: click.Parameter, values: tuple[object, ...]) -> object:
    if len(values) > 1:
        raise click.UsageError(f"{parameter.opts[-1]} is given {len(values)} times; give it once")
    return values[0] if values else None


def _joined(_context: object, _parameter: object, parts: tuple[str, ...]) -> str | None:
    return ",".join(parts) if parts else None


option = partial(repeatable, callback=_only)
list_option = partial(repeatable, callback=_joined)  # With commas. Each repeat adds to the list.


def flag(names: str, text: str) -> Declaration:
    return click.option(*names.split(), is_flag=True, help=text)


def argument(name: str, metavar: str, text: str, **terms: Any) -> Declaration:
    return click.argument(name, metavar=metavar, help=text, **terms)


def output_option(
    metavar: str, text: str, *, required: bool = False, names: str = "-o --output"
) -> Declaration:
    return option(names, metavar, text, type=PATH, required=required, callback=_output)


def _output(context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> object:
    if STANDARD in paths:
        context.with_resource(reserving_standard_output())
    return _only(context, parameter, paths)


def together(*declarations: Declaration) -> Declaration:
    def declare(command: Any) -> Any:
        for declaration in reversed(declarations):
            command = declaration(command)
        return command

    return declare


json_flag = flag("--json as_json", "Print one JSON value and nothing else.")
