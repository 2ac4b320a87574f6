"""A model that is already trained: its rewards or its coefficients, from a file or from Python."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from flint import fmpq

from verify.formats.cells import readings
from verify.formats.frames import is_frame
from verify.formats.grid import column_key
from verify.formats.heads import TENSOR_SUFFIXES, file_and_tensor, read_tensor
from verify.formats.reading import is_standard_input, read_text, suffix_of
from verify.formats.sources import BINARY_TABLES, Source, text_grid
from verify.formats.tables import Table, TableOptions
from verify.model import fields
from verify.model.errors import InputError, quoted, within
from verify.model.rationals import to_fmpq

_log = logging.getLogger(__name__)
_BIASES = ("bias", "intercept", "(intercept)", "const", "constant")
_NAME_COLUMNS = ("id", "name", "candidate", "feature", "monomial", "term")
_VALUE_COLUMNS = ("reward", "coefficient", "score", "weight", "value", "coef", "estimate")
_COLUMNS = (*_NAME_COLUMNS, *_VALUE_COLUMNS)


def read_values(
    given: Any, names: Sequence[str], what: str, options: TableOptions | None
) -> tuple[fmpq, ...]:
    """One exact number for each name. ``what`` is "rewards" or "coefficients"."""
    is_file = isinstance(given, str | os.PathLike)
    with within(os.fspath(given) if is_file else what):
        if is_file:
            given = _from_file(*file_and_tensor(given), names, what, options)
        elif is_frame(given):
            given = _from_table(given, names, what, options)
        if hasattr(given, "keys") and not _is_positional(given, names):
            given = _by_name(given, names, what)
        listed = fields.sequence(given, "")
        if any(isinstance(entry, list | tuple) for entry in listed):  # One row, or one column.
            rows = [fields.sequence(row, "", 1 if listed[1:] else None) for row in listed]
            listed = [entry for row in rows for entry in row]
        if len(listed) != len(names):
            raise InputError("", f"has {len(listed):,} numbers, but {len(names):,} are needed")
        plain = (x.item() if hasattr(x, "item") else x for x in listed)
        return tuple(
            fields.rational(x, f"the value of {quoted(n)}")
            for n, x in zip(names, plain, strict=True)
        )


def _is_positional(given: Any, names: Sequence[str]) -> bool:
    """A pandas Series whose index merely counts."""
    return hasattr(given, "tolist") and list(given.keys()) == list(range(len(names)))


def _by_name(given: Any, names: Sequence[str], what: str) -> list[object]:
    items = list(given.items())
    known, named = set(names), {str(key): value for key, value in items}
    if len(named) < len(items):
        raise InputError("", "a name appears twice")
    if what == "coefficients":
        keys = {column_key(name): name for name in names}
        for key in [key for key in named if key not in known]:
            if key.casefold() in _BIASES:
                _log.warning("%s changes no margin, so it is left out.", quoted(key))
                del named[key]
            elif len(keys) == len(known) and keys.get(column_key(key), key) not in named:
                named[keys[column_key(key)]] = named.pop(key)
    extra = [key for key in named if key not in known]
    missing = [name for name in names if name not in named]
    faults = [f"has nothing for {_first_of(missing)}"] if missing else []
    if extra and (missing or what == "coefficients"):
        hint = fields.suggestion(extra[0], missing or names)
        faults.append(f"{quoted(extra[0])} is not in the instance{hint}")
    if faults:
        raise InputError("", ", and ".join(faults))
    if extra:
        _log.warning("Rewards for ids outside the instance are left out: %s.", _first_of(extra))
    return [named[name] for name in names]


def _first_of(names: Sequence[str]) -> str:
    return quoted(names[0]) + (f" and {len(names) - 1:,} more" if names[1:] else "")


def _from_file(
    path: Path, tensor: str | None, names: Sequence[str], what: str, options: TableOptions | None
) -> object:
    suffix = suffix_of(path)
    if suffix in TENSOR_SUFFIXES:
        return read_tensor(path, tensor, what, len(names))
    if suffix in BINARY_TABLES:
        return _from_table(path, names, what, options)
    text = read_text(path, (options or TableOptions()).encoding, ", or give its --encoding")
    is_json = suffix == ".json"
    if is_standard_input(path):  # One JSON value, unless it is JSON Lines.
        is_json = text.lstrip().startswith(("[", "{")) and not re.search(r"}\s*\n\s*{", text)
    if is_json:
        document = fields.parse_json(text)
        if isinstance(document, Mapping) and isinstance(document.get(what), Mapping | list):
            document = document[what]
        elif isinstance(document, list) and document and isinstance(document[0], Mapping):
            return _from_table(text_grid(path, text, ()), names, what, options)
        return fields.mapping(document, "") if isinstance(document, Mapping) else document
    # Bare numbers, one on each line or all on one, as numpy.savetxt writes them.
    lines = text.split()
    cells = lines[0].split(",") if len(lines) == 1 else lines
    if cells and all("," not in cell and "." in readings(cell) for cell in cells):
        return cells
    return _from_table(text_grid(path, text, _COLUMNS), names, what, options)


def _from_table(
    source: Source, names: Sequence[str], what: str, options: TableOptions | None
) -> object:
    table = Table(source, [], options, likely=_COLUMNS)
    if len(table.row_numbers) == 1 and all(map(table.has, names[:50])):  # A column for each name.
        wanted = set(map(column_key, names))
        titles = [
            title
            for column, title in enumerate(table.header)
            if title and (column_key(title) in wanted or table.has_numbers(column))
        ]
        values = table.numbers(list(map(table.find, titles)))
        return {title: to_fmpq(column[0]) for title, column in zip(titles, values, strict=True)}
    own = what.removesuffix("s")
    key = next((table.find(c) for c in _NAME_COLUMNS if table.has(c)), None)
    value = [c for c in _VALUE_COLUMNS if table.has(c)]
    if key is None:
        key = next((i for i in table.index if table.header[i] or not table.has_numbers(i)), None)
    if key is None and len(table.header) == 2 and not table.header[0]:  # The index of a Series.
        key, value = 0, table.header[1:]
    if own not in value and len(value) != 1:
        table.find(own)
    numbers = table.numbers([table.find(own if own in value else value[0])])[0]
    if key is None:
        if len(table.header) - len(table.index) > 1:
            table.find("id" if what == "rewards" else "feature")
        return list(map(to_fmpq, numbers))
    ids = table.texts(key)
    needed = set(names)
    if table.has("group") and needed.isdisjoint(ids):
        ids = [f"{g}/{name}" for g, name in zip(table.texts(table.find("group")), ids, strict=True)]
    first: dict[str, int] = {}
    for row, name in enumerate(ids):
        if numbers[first.setdefault(name, row)] != numbers[row] and name in needed:
            reason = f"{quoted(name)} has another {own} in {table.place(first[name])}"
            raise InputError(table.place(row), reason)
    return {name: to_fmpq(numbers[row]) for name, row in first.items()}
