"""A folder of supplementary material that re-checks with python-flint alone."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

from verify.formats.writing import require_file
from verify.formats.written import one_line
from verify.model.errors import InputError

_PACKAGE = Path(__file__).resolve().parent.parent
_TRUSTED = ("model", "kernel")
_README = """\
# A certificate, with its checker

{statement}

To check this, with Python 3.11 or later:

    python3 -m venv env
    env/bin/pip install -r requirements.txt
    env/bin/python check.py

The exit status is 0 only if every part of the certificate's `claim` follows from `instance.json`
and the certificate's `question`. No solver runs: the check is exact or uses interval arithmetic.

| File | Holds |
|---|---|
| `instance.json` | The input that the claim is about, with any `.npy` arrays that it names |
| `certificate.json` | The same input, the question, the claim and a witness |
| `check.py` | Compares the two inputs, and calls the kernel |
| `verify/` | The trusted code, copied from the axiomcert {version} that made this folder |

That copy is as good as its source. For a check that runs none of it, install axiomcert yourself
and run `axiomcert check certificate.json`.
"""


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A draft, which takes the folder's place only if the block succeeds."""
    require_file(path, "a folder")
    try:
        target = path.resolve()
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise InputError(str(path), "already exists; a bundle needs a new or empty folder")
        home = target if target.exists() else target.parent
        draft = home / f".axiomcert-{os.urandom(6).hex()}.tmp"
        draft.mkdir()
        try:
            yield draft
            if home != target:
                draft.rename(target)
            else:  # A shell may be in the folder, so it is filled and not replaced.
                for entry in list(draft.iterdir()):
                    entry.rename(target / entry.name)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise InputError(str(path), f"cannot be written ({error.strerror})") from None


def add_checker(folder: Path, statement: Sequence[str], version: str) -> None:
    """Write all of a bundle but its instance and its certificate."""
    quoted = "\n".join(f"    {one_line(line)}" for line in statement)  # As code, so it stays text.
    files = {
        "README.md": _README.format(statement=quoted, version=version).encode(),
        "requirements.txt": f"python-flint=={metadata.version('python-flint')}\n".encode(),
        "check.py": Path(__file__).with_name("recheck.py").read_bytes(),
        "verify/__init__.py": f'"""The trusted base of axiomcert {version}."""\n'.encode(),
        "verify/LICENSE": _licence().encode(),
    }
    for package in _TRUSTED:
        for source in (_PACKAGE / package).rglob("*.py"):
            files[f"verify/{source.relative_to(_PACKAGE).as_posix()}"] = source.read_bytes()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _licence() -> str:
    with suppress(metadata.PackageNotFoundError):
        if text := metadata.distribution("axiomcert").read_text("licenses/LICENSE"):
            return text
    return "axiomcert is under the MIT licence.\n"
