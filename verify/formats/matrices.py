"""Matrices in files: NumPy's .npy and .npz, JSON, or text with or without labels."""

import csv
import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from flint import fmpq

from verify.formats.cells import readings
from verify.formats.frames import frame_columns, frame_rows, is_frame
from verify.formats.grid import Grid
from verify.formats.reading import read_data, read_text, suffix_of
from verify.model import fields, limits
from verify.model.errors import InputError, LimitError, quoted

if TYPE_CHECKING:
    import numpy as np


def named_arrays(path: Path) -> "dict[str, np.ndarray]":
    """Those of a .npz file by name, or the one of a .npy file."""
    import numpy as np  # Checking a certificate must not load it.

    from verify.model.npy import read_bytes

    is_plain = path.suffix.lower() == ".npy" and path.is_file()  # That has a higher limit.
    data = io.BytesIO(read_bytes(path) if is_plain else read_data(path))
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = np.load(data, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return {"": loaded}
            limits.FILE_BYTES.enforce(sum(entry.file_size for entry in loaded.zip.infolist()))
            return {name: np.asarray(array) for name, array in loaded.items()}
    except LimitError:
        raise
    except Exception as error:  # noqa: BLE001  (NumPy passes on whatever its parsers raise)
        raise InputError("", f"is not a NumPy array of numbers ({quoted(str(error))})") from None


def read_array(path: Path, name: str) -> "np.ndarray":
    """The one array in a .npy or .npz file, or of several the one with this name."""
    arrays = named_arrays(path)
    if len(arrays) != 1 and name not in arrays:
        listed = ", ".join(map(quoted, arrays)) or "none"
        raise InputError("", f"needs one array, or one called {name!r}, but has: {listed}")
    return arrays[name] if name in arrays else next(iter(arrays.values()))


def npz_grid(path: Path) -> Grid:
    """Each array is a column, and a matrix is a column of lists."""
    arrays = {name: array for name, array in named_arrays(path).items() if array.ndim}
    if len(lengths := {len(array) for array in arrays.values()}) != 1:
        listed = ", ".join(f"{quoted(name)} {len(array):,}" for name, array in arrays.items())
        raise InputError("", f"a table needs arrays of one length, but the rows are: {listed}")
    columns = list(arrays.values())
    rows = range(1, lengths.pop() + 1)
    return Grid(list(arrays), rows, lambda wanted: [columns[i].tolist() for i in wanted], lazy=True)


def float_matrix(given: Any) -> Any:
    """A NumPy matrix of finite numbers in a type of 64 bits. None for integers beyond those."""
    import numpy as np

    if np.ma.is_masked(given):
        row, *_ = np.argwhere(np.ma.getmaskarray(given))[0]
        raise InputError(f"row {row + 1}", "has a masked entry; fill it, or leave the row out")
    matrix = np.asarray(given)
    if matrix.ndim != 2 or not matrix.size:
        reason = f"needs a row of features for each comparison, but has the shape {matrix.shape}"
        raise InputError("", reason)
    if matrix.dtype.kind == "u":
        return matrix.astype(np.int64) if matrix.max() < 2**63 else None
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
    if suffix_of(path) in (".npy", ".npz"):
        return exact_matrix(read_array(path, "covariance"), size)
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
