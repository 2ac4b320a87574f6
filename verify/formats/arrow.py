"""Parquet files and data frames, through pyarrow. A column is converted only when it is used."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from verify.formats.grid import Grid
from verify.formats.reading import read_data
from verify.model.errors import InputError, quoted


@contextmanager
def _failing_as(reason: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, TypeError, ValueError, OverflowError, pyarrow.ArrowException) as error:
        raise InputError("", f"{reason} ({quoted(str(error))})") from None


def parquet_grid(path: Path) -> Grid:
    """A file, or a folder of them."""
    reason = "cannot be read as Parquet"
    with _failing_as(reason):
        if path.is_dir():
            folder = import_module("pyarrow.dataset").dataset(path, partitioning="hive")
            schema, count, read = folder.schema, folder.count_rows(), folder.to_table
        else:
            plain = path.is_file() and path.suffix.lower() != ".gz"
            file = pyarrow.parquet.ParquetFile(path if plain else BytesIO(read_data(path)))
            schema, count, read = file.schema_arrow, file.metadata.num_rows, file.read

        def select(columns: Sequence[int]) -> Any:
            names = [schema.names[column] for column in columns]
            return read(columns=names).select(names)

        return _grid(schema, count, select, reason)


def frame_grid(frame: object) -> Grid:
    reason = "expected a path, a data frame or a dict of columns"
    with _failing_as(reason):
        table = pyarrow.table(frame)
        return _grid(table.schema, table.num_rows, table.select, reason)


def _grid(schema: Any, count: int, select: Callable[[list[int]], Any], reason: str) -> Grid:
    def read(columns: Sequence[int]) -> list[list[object]]:
        with _failing_as(reason):
            return list(map(_cells, select(list(columns)).columns))

    kept = (schema.pandas_metadata or {}).get("index_columns", ())
    index = [i for i, name in enumerate(schema.names) if name in kept]
    # An index with no name has none in a CSV file either.
    unnamed = [i for i in index if schema.names[i].startswith("__index_level_")]
    header = ["" if i in unnamed else name for i, name in enumerate(schema.names)]
    return Grid(header, range(1, count + 1), read, index=index, lazy=True)


def _cells(column: Any) -> list[object]:
    """Python's own dates and times cannot hold nanoseconds, so those become text."""
    if pyarrow.types.is_temporal(column.type):
        column = column.cast(pyarrow.string())
    return list(column.to_pylist())
