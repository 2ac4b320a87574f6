"""What holds for every command: its files appear together, and no more openly than its input."""

import io
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any

import click

from verify.api.arguments import seconds_option
from verify.api.timing import deadline
from verify.cli.output import complain
from verify.cli.parameters import option
from verify.formats.drafts import Drafts, all_or_none

# These do next to nothing, or wait for a person, or write their files during the work.
_WITHOUT_TIME = ("instances", "schema", "elicit", "export", "experiment")


class _Report:
    """Standard output. What is printed after a file is drafted waits until the file is there."""

    def __init__(self, drafts: Drafts) -> None:
        self._drafts, self._stream, self._held = drafts, sys.stdout or io.StringIO(), list[str]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        if not self._drafts:
            return self._stream.write(text)
        self._held.append(text)
        return len(text)

    def release(self) -> None:
        self._stream.writelines(self._held)
        self._stream.flush()


@contextmanager
def _as_private_as(arguments: Sequence[str]) -> Iterator[None]:
    """A certificate holds all of its input, so whoever cannot read that is kept out of it too."""
    usual = mask = os.umask(0o077)
    names = {*arguments, *(word.partition("=")[2] for word in arguments)}
    for name in {*names, *(name.rpartition(":")[0] for name in names)}:  # Also FILE:TENSOR.
        with suppress(OSError, ValueError):
            if stat.S_ISREG(mode := os.stat(name).st_mode):
                mask |= 0 if mode & stat.S_IRGRP else stat.S_IRWXG
                mask |= 0 if mode & stat.S_IROTH else stat.S_IRWXO
    os.umask(mask)
    try:
        yield
    finally:
        os.umask(usual)


@contextmanager
def careful_output(arguments: Sequence[str]) -> Iterator[None]:
    with _as_private_as(arguments), all_or_none(at_once=True) as drafts:
        report: Any = _Report(drafts)
        with redirect_stdout(report):
            yield
        older = drafts.passed_over() if drafts else []
    for path in older:
        complain(f"note: {path} was not replaced, so it does not belong with the new files")
    report.release()


def _start_clock(context: click.Context, _parameter: object, values: tuple[str, ...]) -> None:
    if len(values) > 1:
        raise click.UsageError(f"--time is given {len(values)} times; give it once")
    if values:
        context.with_resource(deadline(seconds_option(values[0])))


def add_time_limits(group: click.Group) -> None:
    """Give ``--time`` to each command that has no such option of its own."""
    text = "Stop then, with exit status 3."
    for name, command in group.commands.items():
        has_one = any("--time" in parameter.opts for parameter in command.params)
        if not (has_one or name in _WITHOUT_TIME or isinstance(command, click.Group)):
            option("--time", "SECONDS", text, expose_value=False, callback=_start_clock)(command)
