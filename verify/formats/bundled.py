"""The instances and proofs that ship with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
INSTANCE_SCHEMA = Path(__file__).with_name("instance.schema.json")


def bundled(folder: str) -> dict[str, Path]:
    """Name to file. The folder is in the package when installed, and beside it in a clone."""
    root = _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder
    return {path.stem: path for path in sorted(root.glob("*.json"))}
