"""Between NumPy and the arrays that are stored beside an instance."""

import io
from hashlib import sha256
from typing import Any

import numpy as np

from verify.model import limits
from verify.model.npy import Array


def to_array(*sides: object) -> Array:
    """Store a matrix of floats or integers, without changing any value.

    Of several matrices, the rows take turns. Each is copied once, straight into the file's bytes.
    """
    matrices = list(map(np.asarray, sides))
    kind, (height, width) = np.result_type(*matrices), matrices[0].shape
    size = 4 if kind.itemsize < 4 or kind in ("f4", "i4") else 8
    code, length = f"<{'f' if kind.kind == 'f' else 'i'}{size}", len(sides) * height * width * size
    limits.ARRAY_BYTES.enforce(length)
    header = {"descr": code, "fortran_order": False, "shape": (len(sides) * height, width)}
    np.lib.format.write_array_header_1_0(head := io.BytesIO(), header)
    start = head.tell()
    (file := io.BytesIO(bytes(start + length))).write(head.getvalue())
    body = np.frombuffer(file.getbuffer(), code, offset=start).reshape(height, len(sides), width)
    for k, matrix in enumerate(matrices):
        body[:, k] = matrix
    del body  # With no view left, the bytes are handed over without a copy.
    return Array(file.getvalue())


def to_numpy(array: Array) -> Any:
    entries = np.frombuffer(array.data, f"<{array.code}", offset=array.start)
    return entries.reshape(array.height, array.width)


def first_equal_rows(matrix: Any) -> Any:
    """For each row, the first that equals it. A few columns tell most rows apart."""
    firsts, keys = np.arange(len(matrix)), matrix[:, 0].astype(float)
    with np.errstate(all="ignore"):
        for column in range(1, min(matrix.shape[1], 1 if matrix.dtype == "f8" else 4)):
            keys = keys * np.pi + matrix[:, column]
    ordered = np.sort(keys)
    suspects = np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]]) | ~np.isfinite(keys)
    seen: dict[bytes, int] = {}
    for row in np.flatnonzero(suspects).tolist():
        firsts[row] = seen.setdefault(sha256(matrix[row] + 0).digest(), row)  # -0.0 + 0 is 0.0.
    return firsts
