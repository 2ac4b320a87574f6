"""Text and JSON from a user's file."""

from pathlib import Path

from verify.model import limits
from verify.model.errors import InputError, quoted
from verify.model.fields import parse_json


def read_text(path: Path, encoding: str = "utf-8-sig", advice: str = "") -> str:
    try:
        limits.FILE_BYTES.enforce(path.stat().st_size)
        return path.read_text(encoding=encoding)
    except OSError as error:
        raise InputError("", f"cannot be read ({error.strerror})") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        reason = f"not {error.encoding} text; save the file as UTF-8{advice}"
        raise InputError(f"line {line}", reason) from None
    except (LookupError, UnicodeError):
        raise InputError("", f"cannot be read in the encoding {quoted(encoding)}") from None


def read_json(path: Path) -> object:
    return parse_json(read_text(path))
