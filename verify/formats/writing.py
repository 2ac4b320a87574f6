"""Files that are written whole or not at all, and standard output in the place of one."""

import gzip
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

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


def make_folder(path: Path) -> None:
    require_file(path, "a folder")
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(str(path), f"cannot be made a folder ({error.strerror})") from None


def write_whole(path: Path, content: str | bytes) -> None:
    """Write beside the target and then rename, so that a failure leaves the old file alone."""
    data = content.encode() if isinstance(content, str) else content
    if path.suffix.lower() == ".gz":
        data = gzip.compress(data, mtime=0)
    try:
        if path == STANDARD:
            (stream := _DOCUMENTS.get(sys.stdout)).flush()
            stream.buffer.write(data)
            return
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".axiomcert-{os.urandom(6).hex()}.tmp")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(str(path), f"cannot be written ({error.strerror})") from None


def write_arrays(subject: Instance, path: Path) -> None:
    """Put the instance's arrays beside the file at ``path``, unless they are there."""
    from verify.model.npy import read_bytes  # Most documents have no array.

    for table in (subject.candidates, *(voter.comparisons for voter in subject.voters)):
        if isinstance(table, Points | Listed):
            require_file(path, "the arrays that go beside this instance")
            target = path.with_name(table.array.file)
            if not os.path.lexists(target):
                write_whole(target, table.array.data)
                continue
            with within(str(target)):
                if read_bytes(target) != table.array.data:
                    raise InputError("", "holds another array; write to another folder")
