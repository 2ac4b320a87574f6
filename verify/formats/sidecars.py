"""Between NumPy and the arrays that are stored beside an instance."""

import io
from typing import Any

import numpy as np

from verify.model.npy import Array


def to_array(rows: object) -> Array:
    """Store a matrix of floats or integers, without changing any value."""
    matrix = np.asarray(rows)
    size = 4 if matrix.dtype.itemsize < 4 or matrix.dtype in ("f4", "i4") else 8
    stored = np.ascontiguousarray(matrix, f"<{'f' if matrix.dtype.kind == 'f' else 'i'}{size}")
    header = np.lib.format.header_data_from_array_1_0(stored)
    np.lib.format.write_array_header_1_0(file := io.BytesIO(), header)
    return Array(file.getvalue() + stored.data)


def to_numpy(array: Array) -> Any:
    entries = np.frombuffer(array.data, f"<{array.code}", offset=array.start)
    return entries.reshape(array.height, array.width)


def all_differ(matrix: Any) -> bool:
    """True only if no two rows are equal. It looks at one column, which is quick."""
    column = np.sort(matrix[:, 0])
    return bool((column[1:] != column[:-1]).all())
