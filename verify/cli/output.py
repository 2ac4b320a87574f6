"""What all commands share: exit statuses, output files, and progress on standard error."""

import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from verify.formats.drafts import open_drafts
from verify.formats.reading import STANDARD
from verify.formats.writing import is_reserved, is_stream, reserving_standard_output
from verify.formats.written import one_line, refuse_input
from verify.model.errors import InputError

if TYPE_CHECKING:
    from rich.status import Status

_QUIET_SECONDS = 1.5
_SECONDS_BETWEEN_LINES = 3.0


class Exit(IntEnum):
    ANSWER = 0
    REJECTED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    BUG = 70
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # As the shell reports it of other programs.


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def first_violations(answer: dict[str, Any], top: int | None) -> dict[str, Any]:
    """The JSON form of an answer, cut to ``--top``."""
    return answer | {"violations": answer["violations"][:top]} if "violations" in answer else answer


def complain(message: str) -> None:
    """One line on standard error, whatever a file's name or contents put into it."""
    print(f"axiomcert: {one_line(message)}", file=sys.stderr)


def require_writable(output: Path | None, *inputs: str | Path) -> None:
    """Fail before the work rather than after it. Never replace an input, or another output."""
    if output is None:
        return
    if (drafts := open_drafts()) is not None and (output == STANDARD or not is_stream(output)):
        drafts.claim(output)
    if output == STANDARD:
        if not is_reserved():
            click.get_current_context().with_resource(reserving_standard_output())
        return
    if os.path.isdir(output) or not os.path.isdir(output.parent):
        fault = "it is a folder" if os.path.isdir(output) else "its folder does not exist"
        raise InputError(str(output), f"cannot be written ({fault})")
    refuse_input(output, *inputs)


class _Progress(logging.Handler):
    """Notes at once, and progress only when a run turns out to be long."""

    def __init__(self) -> None:
        super().__init__()
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._spinner: Status | None = None

    def emit(self, record: logging.LogRecord) -> None:
        now = time.monotonic()
        line = f"[{now - self._started:.0f} s] {record.getMessage()}"
        if record.levelno >= logging.WARNING:
            complain(f"note: {record.getMessage()}")
        elif now >= self._due and sys.stderr.isatty():
            self._spin(line)
        elif now >= self._due:
            print(line, file=sys.stderr)
            self._due = now + _SECONDS_BETWEEN_LINES

    def _spin(self, line: str) -> None:
        from rich.console import Console
        from rich.text import Text

        if self._spinner is None:
            self._spinner = Console(stderr=True).status("")
            self._spinner.start()
        self._spinner.update(Text(line))

    def close(self) -> None:
        if self._spinner is not None:
            self._spinner.stop()
        super().close()


@contextmanager
def progress(source: str = "verify") -> Iterator[None]:
    """Show all notes, and the progress of this package. That of what it calls may be noise."""
    everything, shown, handler = logging.getLogger("verify"), logging.getLogger(source), _Progress()
    levels = {logger: logger.level for logger in (everything, shown)}
    everything.addHandler(handler)
    everything.setLevel(logging.WARNING)
    shown.setLevel(logging.INFO)
    try:
        yield
    finally:
        everything.removeHandler(handler)
        for logger, level in levels.items():
            logger.setLevel(level)
        handler.close()
