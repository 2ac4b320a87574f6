"""A user's file: its format by its name, and its bytes, text or JSON."""

import gzip
import io
import sys
import zlib
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, TextIO

from verify.model import limits
from verify.model.errors import InputError, quoted
from verify.model.fields import parse_json

STANDARD = Path("-")
"""Standard input for a reader, and standard output for a writer."""

_SAVE = "save the table as CSV, JSON Lines or Parquet"
_UNREAD = {
    ".xls": "an Excel 97 workbook; save it as .xlsx",
    ".xlsb": "a binary Excel workbook; save it as .xlsx",
    ".ods": "an OpenDocument spreadsheet; save it as .xlsx or CSV",
    ".numbers": "a Numbers spreadsheet; export it as .xlsx or CSV",
    ".wmd": "PrefLib weighted matching data (.wmd), which has no preferences between alternatives",
    **dict.fromkeys((".tog", ".mjg", ".wmg", ".pwg"), "a PrefLib graph; use the file of ballots"),
    **dict.fromkeys((".arrow", ".feather", ".ipc"), f"an Arrow (Feather) file; {_SAVE}"),
    **dict.fromkeys(
        (".pkl", ".pickle", ".joblib"), f"a Python pickle, which can run code; {_SAVE}"
    ),
    **dict.fromkeys((".pt", ".pth", ".ckpt"), "a PyTorch file; save its arrays as .npy"),
    ".safetensors": "a safetensors file; save its arrays as .npy",
    **dict.fromkeys((".h5", ".hdf5", ".hdf"), f"an HDF5 file; {_SAVE}"),
    ".mat": f"a MATLAB file; {_SAVE}",
    **dict.fromkeys((".rds", ".rda", ".rdata"), f"an R data file; {_SAVE}"),
    ".sav": f"an SPSS file; {_SAVE}",
    ".dta": f"a Stata file; {_SAVE}",
    ".sas7bdat": f"a SAS file; {_SAVE}",
    **dict.fromkeys((".db", ".sqlite", ".sqlite3", ".duckdb"), f"a database; {_SAVE}"),
    ".avro": f"an Avro file; {_SAVE}",
    ".orc": f"an ORC file; {_SAVE}",
    **dict.fromkeys((".yaml", ".yml"), "YAML; convert it to JSON"),
    **dict.fromkeys((".xml", ".html", ".htm"), f"XML or HTML; {_SAVE}"),
    ".pdf": f"a PDF document; {_SAVE}",
    ".docx": f"a Word document; {_SAVE}",
    **{
        f".{ending}": f"a {name} archive; unpack it first, as only gzip (.gz) is read"
        for ending, name in {
            "zip": "zip",
            "tar": "tar",
            "tgz": "tar",
            "7z": "7-Zip",
            "rar": "RAR",
            "bz2": "bzip2",
            "xz": "xz",
            "zst": "Zstandard",
            "lz4": "LZ4",
        }.items()
    },
}


def _uncompressed(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix_of(path: Path) -> str:
    """What names the format, in lower case. It is ".csv" for "votes.csv.gz"."""
    return _uncompressed(path).suffix.lower()


def stem_of(path: Path) -> str | None:
    return None if is_standard_input(path) else _uncompressed(path).stem


def is_standard_input(path: Path) -> bool:
    return path in (STANDARD, Path("/dev/stdin"))


def _within_limit(stream: BinaryIO | gzip.GzipFile) -> bytes:
    data = stream.read(limits.FILE_BYTES.most + 1)
    limits.FILE_BYTES.enforce(len(data))
    return data


@lru_cache(maxsize=1)
def _all_of(stream: TextIO) -> bytes:
    """A stream can be read only once, and both its kind and its contents are asked for."""
    return _within_limit(stream.buffer)


def read_data(path: Path) -> bytes:
    """The contents of a file or of standard input. A name that ends in .gz is unpacked."""
    if (known := _UNREAD.get(suffix_of(path))) is not None:
        raise InputError("", f"is {known}")
    try:
        if is_standard_input(path):
            return _all_of(sys.stdin)
        limits.FILE_BYTES.enforce(path.stat().st_size)
        with gzip.open(path) if path != _uncompressed(path) else path.open("rb") as stream:
            return _within_limit(stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError("", f"cannot be unpacked as gzip ({error})") from None
    except OSError as error:
        raise InputError("", f"cannot be read ({error.strerror})") from None


def read_text(path: Path, encoding: str = "utf-8", advice: str = "") -> str:
    data = read_data(path)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        reason = f"not {error.encoding} text; save the file as UTF-8{advice}"
        if is_standard_input(path):
            reason += "; standard input takes only text, so give a binary file by its name"
        raise InputError(f"line {line}", reason) from None
    except (LookupError, UnicodeError):
        raise InputError("", f"cannot be read in the encoding {quoted(encoding)}") from None


def read_json(path: Path) -> object:
    return parse_json(read_text(path))
