"""What all writers share."""

import os
import textwrap
from pathlib import Path
from typing import NamedTuple

from verify.model.errors import InputError


class Written(NamedTuple):
    """Each of ``notes`` is a sentence on something that was dropped or changed."""

    text: str
    notes: tuple[str, ...] = ()


def one_line(text: str) -> str:
    r"""Text that cannot end a comment or a header line.

    >>> print(one_line("a\nb"))
    a\nb
    """
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def wrapped(text: str, indent: int) -> list[str]:
    """Lines that are indented after the first. A no-break space keeps a term together."""
    lines = textwrap.wrap(
        text, 96, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\xa0", " ") for line in lines]


def refuse_input(output: Path, *inputs: str | Path) -> None:
    if os.path.isfile(output) and any(os.path.exists(p) and output.samefile(p) for p in inputs):
        raise InputError(str(output), "is also the input; choose another name for the output")
