"""The numbers in a data frame, exactly as it holds them."""

from collections.abc import Iterable, Mapping
from typing import Any

from verify.model.errors import InputError


def is_frame(value: object) -> bool:
    return hasattr(value, "columns")


def frame_columns(frame: Any, place: str) -> dict[str, Any]:
    """Each column, under its name as text."""
    if len(set(map(str, frame.columns))) < len(frame.columns):
        raise InputError(place, "two columns have the same name")
    return {str(name): frame[name] for name in frame.columns}


def frame_rows(columns: Mapping[str, Any], names: Iterable[str]) -> list[tuple[object, ...]]:
    """Column by column, as one array would round large integers. True and False are 1 and 0."""
    cells = ([int(x) if isinstance(x, bool) else x for x in columns[n].to_list()] for n in names)
    return list(zip(*cells, strict=True))
