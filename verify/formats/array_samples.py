"""Pairs from arrays and data frames. Floats are taken at their exact binary values."""

from collections.abc import Sequence
from typing import Any

from verify.formats.comparisons import Samples, difference
from verify.formats.frames import frame_columns, frame_rows, is_frame
from verify.formats.sides import paired_columns
from verify.model import fields
from verify.model.errors import InputError, quoted
from verify.model.system import exact_row, scaled


def array_samples(
    data: Any, labels: Sequence[int] | None, features: Sequence[str] | None
) -> Samples:
    """Rows of differences, or of two vectors each, or a frame with NAME_1 and NAME_2 columns."""
    if is_frame(data):
        features, rows = _frame_rows(data, features)
    else:
        rows = fields.sequence(data, "X")
    size = None if features is None else len(features)
    differences = []
    for i, entry in enumerate(rows):
        row, place = fields.sequence(entry, f"X[{i}]"), f"X[{i}]"
        if row and not isinstance(row[0], str) and hasattr(row[0], "__len__"):
            first = exact_row(fields.sequence(row, place, 2)[0], f"{place}[0]", size)
            differences.append(difference(first, exact_row(row[1], f"{place}[1]", len(first))))
        else:
            differences.append(scaled(exact_row(row, place, size)))
        size = len(differences[-1][0])
    if not size:
        raise InputError("X", "has no rows or no features")
    if labels is not None:
        fields.sequence(labels, "y", len(differences))
    names = features or [f"x{i + 1}" for i in range(size)]
    return Samples(tuple(names), differences, labels or [])


def _frame_rows(frame: Any, features: Sequence[str] | None) -> tuple[list[str], list[Any]]:
    columns = frame_columns(frame, "X")
    if features is not None and columns.keys() >= set(features):
        return list(features), frame_rows(columns, features)
    if features is None and not _has_two_sides(list(columns)):
        return list(columns), frame_rows(columns, columns)
    try:
        pairs = paired_columns(list(columns), features)
    except InputError:
        raise InputError(
            "X", f"needs the columns {quoted(list(features or ()))}, or a pair for each"
        ) from None
    used = {name for pair in pairs.values() for name in pair}
    if features is None and (others := [n for n in columns if n not in used and n != "label"]):
        reason = f"{quoted(list(pairs))} look like pairs of columns, but {quoted(others)} do not"
        raise InputError("X", f"{reason}; pass features, with the pairs' names or the columns'")
    sides = (frame_rows(columns, [pair[side] for pair in pairs.values()]) for side in (0, 1))
    return list(pairs), list(zip(*sides, strict=True))


def _has_two_sides(names: list[str]) -> bool:
    """Whether columns pair up. x1 and x2 alone, or f_1 to f_3, are features of their own."""
    pairs = paired_columns(names, None).values()
    numbered = any(f"{first[:-1]}{k}" in names for first, _ in pairs for k in (0, 3))
    return bool(pairs) and not numbered and (len(pairs) > 1 or any("_" in a for a, _ in pairs))
