"""Files that are written whole or not at all, and standard output in the place of one."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from typing import TextIO

from verify.formats.drafts import all_or_none, open_drafts
from verify.formats.reading import STANDARD
from verify.model.arrays import Listed, Points
from verify.model.errors import InputError, within
from verify.model.instance import Instance

_DOCUMENTS: ContextVar[TextIO] = ContextVar("documents")


@contextmanager
def reserving_standard_output() -> Iterator[None]:
    """In the block, only a document goes there. Whatever is printed goes to standard error."""
    token = _DOCUMENTS.set(sys.stdout)
    with redirect_stdout(sys.stderr):
        try:
            yield
        finally:
            _DOCUMENTS.reset(token)


def require_file(path: Path, what: str) -> None:
    if path == STANDARD:
        raise InputError(str(path), f"standard output cannot take {what}; give -o a name")


def is_reserved() -> bool:
    return _DOCUMENTS.get(None) is not None


def make_folder(path: Path) -> None:
    require_file(path, "a folder")
    new = [folder for folder in (path, *path.parents) if not os.path.lexists(folder)]
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(str(path), f"cannot be made a folder ({error.strerror})") from None
    if (drafts := open_drafts()) is not None:
        for folder in reversed(new):
            drafts.add_folder(folder)


def is_stream(path: Path) -> bool:
    """A device or a pipe must not be replaced."""
    return path == STANDARD or (os.path.exists(path) and not os.path.isfile(path))


def write_whole(path: Path, content: str | bytes, like: Path | None = None) -> None:
    """A failure leaves the old file alone. Within ``all_or_none``, the file waits for the rest."""
    data = content.encode() if isinstance(content, str) else content
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, mtime=0)
    with all_or_none() as drafts:
        if path == STANDARD:
            drafts.add_stream(path, partial(_print, _DOCUMENTS.get(sys.stdout), data))
        elif is_stream(path):
            drafts.add_stream(path, partial(path.write_bytes, data))
        else:
            drafts.add(path, data, like)


def _print(stream: TextIO, data: bytes) -> None:
    stream.flush()
    stream.buffer.write(data)
    stream.buffer.flush()


def write_arrays(subject: Instance, path: Path) -> None:
    """Put the instance's arrays beside the file at ``path``, unless they are there."""
    from verify.model.npy import read_bytes  # Most documents have no array.

    for table in (subject.candidates, *(voter.comparisons for voter in subject.voters)):
        if isinstance(table, Points | Listed):
            require_file(path, "the arrays that go beside this instance")
            target = path.with_name(table.array.file)
            there = (drafts := open_drafts()) and drafts.draft_of(target)
            if not there and not os.path.lexists(target):
                write_whole(target, table.array.data, like=path)
                continue
            with within(str(target)):
                if read_bytes(there or target) != table.array.data:
                    raise InputError("", "holds another array; write to another folder")
