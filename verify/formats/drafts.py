"""Files that are written beside their places, and then take those places all or none."""

import errno
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from verify.model.errors import InputError

_OPEN: ContextVar["Drafts | None"] = ContextVar("drafts", default=None)
_TWICE = "is named for two outputs; they need different files"


class _Draft(NamedTuple):
    name: Path  # As the user gave it.
    file: Path


class Drafts:
    def __init__(self) -> None:
        self._files: dict[Path, _Draft] = {}
        self._streams: dict[Path, Callable[[], object]] = {}
        self._claimed: dict[Path, Path] = {}
        self._leftovers, self._new_folders = ExitStack(), ExitStack()

    def __bool__(self) -> bool:
        return bool(self._files or self._streams)

    def claim(self, name: Path) -> None:
        """Reserve a file for one output, before the work."""
        if self._claimed.setdefault(_place(name), name) is not name:
            raise InputError(str(name), _TWICE)

    def passed_over(self) -> list[Path]:
        """The claimed files that exist and get no draft, so they stay as they were."""
        unused = (name for place, name in self._claimed.items() if place not in self._files)
        return list(filter(os.path.isfile, unused))

    def draft_of(self, name: Path) -> Path | None:
        draft = self._files.get(_place(name))
        return draft.file if draft else None

    def add(self, name: Path, data: bytes, like: Path | None = None) -> None:
        """The draft gets the permissions of the file that it replaces, or else of ``like``."""
        if self.draft_of(name):
            raise InputError(str(name), _TWICE)
        place = _place(name)
        model = next(filter(os.path.isfile, (place, like or place)), None)
        with _writing(name):
            if model == place and not os.access(place, os.W_OK):
                raise OSError(errno.EACCES, "it is read-only")
            mode, file = 0o600 if model else 0o666, self._beside(place)
            with open(file, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as stream:
                stream.write(data)
                if model == place:  # Or a power cut could leave neither the old nor the new.
                    stream.flush()
                    os.fsync(stream.fileno())
            if model:
                _copy_permissions(model, file)
        self._files[place] = _Draft(name, file)

    def add_stream(self, name: Path, send: Callable[[], object]) -> None:
        """What goes to a pipe or a device cannot be taken back, so it waits for every draft."""
        if name in self._streams and name != Path(os.devnull):
            raise InputError(str(name), _TWICE)
        self._streams[name] = send

    def add_folder(self, folder: Path) -> None:
        """A new folder goes again after a failure, if it is empty."""
        self._new_folders.callback(_quietly, folder.rmdir)

    def _beside(self, place: Path) -> Path:
        file = place.with_name(f".axiomcert-{os.urandom(6).hex()}.tmp")
        self._leftovers.callback(_quietly, file.unlink)
        return file

    def commit(self) -> None:
        for name, send in self._streams.items():
            with _writing(name):
                send()
        with ExitStack() as undo:
            for place, draft in self._files.items():
                with _writing(draft.name):
                    if not place.exists():
                        undo.callback(_quietly, place.unlink)
                    elif len(self._files) > 1:
                        _keep(place, old := self._beside(place))
                        undo.callback(old.replace, place)
                    draft.file.replace(place)
            undo.pop_all()
        self._new_folders.pop_all()

    def clear_up(self) -> None:
        self._leftovers.close()
        self._new_folders.close()


@contextmanager
def all_or_none(*, at_once: bool = False) -> Iterator[Drafts]:
    """The files written in the block appear when it ends, and only if it ends well.

    Within another such block they wait for that one's end, unless they are wanted ``at_once``.
    """
    if not at_once and (outer := _OPEN.get()) is not None:
        yield outer
        return
    token = _OPEN.set(drafts := Drafts())
    try:
        yield drafts
        drafts.commit()
    finally:
        _OPEN.reset(token)
        drafts.clear_up()


def open_drafts() -> Drafts | None:
    return _OPEN.get()


def _place(name: Path) -> Path:
    return Path(os.path.realpath(name))  # Path.resolve raises on a circle of links.


def _quietly(remove: Callable[[], object]) -> None:
    with suppress(OSError):
        remove()


@contextmanager
def _writing(name: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # The reader has left, which is no fault of the input.
        raise
    except OSError as error:
        raise InputError(str(name), f"cannot be written ({error.strerror})") from None


def _keep(file: Path, copy: Path) -> None:
    try:
        os.link(file, copy)
    except OSError:  # Not every file system has links.
        file.rename(copy)


def _copy_permissions(source: Path, file: Path) -> None:
    """Where a step is not allowed, the file stays more private rather than less."""
    old = source.stat()
    for owner in (old.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(file, owner, old.st_gid)
            break
    with suppress(OSError):
        if file.stat().st_gid == old.st_gid:
            shutil.copystat(source, file)  # With any access control list.
            os.utime(file)
        else:
            file.chmod(stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)
