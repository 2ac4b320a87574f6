"""Matrices in files: NumPy's .npy, JSON, or text with or without labels."""

import csv
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify.formats.cells import readings
from verify.formats.frames import frame_columns, frame_rows, is_frame
from verify.formats.reading import read_text
from verify.model import fields, limits
from verify.model.errors import InputError, quoted

if TYPE_CHECKING:
    import numpy as np


def read_npy(path: Path) -> "np.ndarray":
    import numpy as np  # Checking a certificate must not load it.

    try:
        # Mapping the file first shows a header that promises more than is there.
        array = np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError("", f"cannot be read ({error.strerror})") from None
    except (ValueError, OverflowError) as error:
        raise InputError("", f"is not a NumPy array of numbers ({quoted(str(error))})") from None
    limits.FILE_BYTES.enforce(array.nbytes)
    return np.array(array)


def float_matrix(given: object) -> Any:
    """A NumPy matrix of finite numbers, in a type that 64 bits hold exactly."""
    import numpy as np

    matrix = np.asarray(given)
    if matrix.ndim != 2 or not matrix.size:
        reason = f"needs a row of features for each comparison, but has the shape {matrix.shape}"
        raise InputError("", reason)
    kind = np.float64 if matrix.dtype.kind == "f" else np.int64
    if not np.can_cast(matrix.dtype, kind):
        raise InputError(
            "", f"holds {matrix.dtype}; floats or integers of up to 64 bits are needed"
        )
    if not (finite := np.isfinite(matrix)).all():
        row, column = np.argwhere(~finite)[0]
        raise InputError(
            f"row {row + 1}, column {column + 1}", f"{matrix[row, column]} is not finite"
        )
    return matrix if kind is np.float64 else matrix.astype(kind)


def exact_matrix(rows: object, size: int) -> list[list[fmpq]]:
    """A square matrix from lists, an array or a data frame."""
    if is_frame(rows):
        rows = frame_rows(columns := frame_columns(rows, ""), columns)
    return [
        [
            fields.rational(x, f"row {i}, column {j}")
            for j, x in enumerate(fields.sequence(row, f"row {i}", size), start=1)
        ]
        for i, row in enumerate(fields.sequence(getattr(rows, "values", rows), "", size), start=1)
    ]


def read_square_matrix(path: Path, size: int) -> list[list[fmpq]]:
    """In text, one row more than ``size`` is a header, and then one column more holds labels."""
    if path.suffix.lower() == ".npy":
        return exact_matrix(read_npy(path), size)
    text = read_text(path)
    if text.lstrip().startswith("["):
        return exact_matrix(fields.parse_json(text), size)
    delimiter = next((mark for mark in "\t;," if mark in text), " ")
    lines = [line.strip(" ") for line in text.split("\n")]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, _trimmed(row)) for row in reader if "".join(row).strip()]
    if len(rows) == size + 1 and _is_header(rows[0][1], size):
        rows = [(line, row[len(row) == size + 1 :]) for line, row in rows[1:]]
    if len(rows) != size:
        raise InputError("", f"has {len(rows)} rows, but the dimension is {size}")
    marks = {
        mark for _, row in rows for x in row if len(r := readings(x.strip())) == 1 for mark in r
    }
    mark = "," if marks == {","} or (not marks and delimiter == ";") else "."
    return [_numbers(fields.sequence(row, f"row {line}", size), line, mark) for line, row in rows]


def _trimmed(row: list[str]) -> list[str]:
    """Spreadsheets pad rows with empty cells."""
    return row[: max(i for i, cell in enumerate(row) if cell.strip()) + 1]


def _is_header(row: list[str], size: int) -> bool:
    """Names, or the numbers from 0 that pandas gives to columns without one."""
    cells = [cell.strip() for cell in row]
    return not all(map(readings, cells)) or cells == list(map(str, range(size)))


def _numbers(cells: list[object], line: int, mark: str) -> list[fmpq]:
    values = [readings(str(cell).strip()).get(mark) for cell in cells]
    if None in values:
        column = values.index(None)
        raise fields.expected("a number", cells[column], f"row {line}, column {column + 1}")
    return [value for value in values if value is not None]
