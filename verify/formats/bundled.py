"""The instances, proofs and pages that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
INSTANCE_SCHEMA = Path(__file__).with_name("instance.schema.json")


def shipped(folder: str) -> Path:
    """The folder is in the package when installed, and beside it in a clone."""
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder


def bundled(folder: str) -> dict[str, Path]:
    """Name to file."""
    return {path.stem: path for path in sorted(shipped(folder).glob("*.json"))}
