"""A folder of supplementary material that a referee checks without axiomcert."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path

from verify.formats.bundled import shipped
from verify.formats.writing import require_file
from verify.formats.written import one_line
from verify.model.errors import InputError, UndecidedError
from verify.present import one_page

_PACKAGE = Path(__file__).resolve().parent.parent
_TRUSTED = ("model", "kernel")
_PAGES = ("certificates", "floats", "instances", "limits", "soundness", "uniform")
_README = """\
# A certificate, with its checker

{statement}

Those sentences are a summary, which no program here checks. The checkers print what they accept.
Both concern the instance in this folder, and not whether it is true to any data that it came from.

## The short check

{short}

## The full check

With Python 3.11 or later:

    python3 -m venv env
    env/bin/pip install -r requirements.txt
    env/bin/python check.py

The exit status is 0 only if every part of each certificate's `claim` follows from `instance.json`
and its `question`. The arithmetic is exact, or in intervals. This check trusts:

- Python, and the library python-flint with FLINT;
- `check.py`, and the files in `verify/` that it loads, which it lists. They are copied from the
  axiomcert {version} that made this folder;
- the lemmas in `docs/soundness.md`, which are proved in writing and not by a machine;
- whatever the claim lists as `assumptions`.

For a check that runs no code from this folder, get axiomcert yourself and run
`axiomcert check certificate.json`.

| File | Holds |
|---|---|
| `instance.json` | The input that the claim is about, with any `.npy` arrays that it names |
| `certificate.json` | The same input, the question, the claim and a witness |
| `docs/` | The format of these files, and every lemma that `verify/` cites |
"""
_SHORT = """\
    python3 check_gap.py gap.certificate.json

This proves the violation, and that every reward near the optimum has one too. It does not check the
margins or the rewards. It trusts Python 3.11 or later, and `check_gap.py`, which has {lines}
lines and imports only the standard library. The few lines of mathematics that it needs are at the
top of each page. The instance is the `input` of `gap.certificate.json`."""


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


def add_checkers(
    folder: Path, statement: Sequence[str], script: str | UndecidedError, version: str
) -> None:
    """Write all of a bundle but its instance and its certificates.

    ``script`` is the short check, or the reason why there is none.
    """
    quoted = "\n".join(f"    {one_line(line)}" for line in statement)  # As code, so it stays text.
    if isinstance(script, str):
        short = _SHORT.format(lines=len(script.splitlines()))
    else:
        short = f"There is none for this claim:\n\n    {one_line(str(script))}"
    files = {
        "README.md": _README.format(statement=quoted, short=short, version=version).encode(),
        "requirements.txt": f"python-flint=={metadata.version('python-flint')}\n".encode(),
        "check.py": Path(__file__).with_name("recheck.py").read_bytes(),
        "verify/__init__.py": f'"""The trusted base of axiomcert {version}."""\n'.encode(),
        "verify/LICENSE": _licence().encode(),
        **{f"docs/{name}.md": _page(name).encode() for name in _PAGES},
    }
    if isinstance(script, str):
        files[one_page.NAME] = script.encode()
    for package in _TRUSTED:
        for source in (_PACKAGE / package).rglob("*.py"):
            files[f"verify/{source.relative_to(_PACKAGE).as_posix()}"] = source.read_bytes()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _page(name: str) -> str:
    """A page of the manual. A link to one that is not in the bundle becomes plain text."""

    def kept(link: re.Match[str]) -> str:
        return link[0] if link[2].removesuffix(".md") in ("", *_PAGES) else link[1]

    text = (shipped("docs") / f"{name}.md").read_text(encoding="utf-8")
    return re.sub(r"\[([^][]*)\]\(([^)#]*)[^)]*\)", kept, text)


def _licence() -> str:
    with suppress(metadata.PackageNotFoundError):
        if text := metadata.distribution("axiomcert").read_text("licenses/LICENSE"):
            return text
    return "axiomcert is under the MIT licence.\n"
