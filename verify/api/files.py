"""Loading and saving instances, certificates and models."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias

from verify.formats import models, preflib
from verify.formats.bundled import INSTANCE_SCHEMA, bundled
from verify.formats.documents import dumps, to_dict
from verify.formats.drafts import all_or_none
from verify.formats.frames import is_frame
from verify.formats.models import Model
from verify.formats.reading import STANDARD, is_standard_input, read_data, read_json, suffix_of
from verify.formats.writing import write_arrays, write_whole
from verify.model import certificate, fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, within
from verify.model.instance import Instance

FilePath: TypeAlias = str | os.PathLike[str]
InstanceLike: TypeAlias = Instance | Mapping[str, Any] | FilePath
Kind: TypeAlias = Literal["instance", "certificate", "model", "preflib", "table", "ine"]

_BY_SUFFIX: dict[str, Kind] = {
    **dict.fromkeys(preflib.SUFFIXES, "preflib"),
    **dict.fromkeys(
        (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".npz"), "table"
    ),
    **dict.fromkeys((".ine", ".ext"), "ine"),
}
_OTHER_FORMATS = (certificate.FIRST_FORMAT, certificate.FORMAT, models.FORMAT)


def origin(source: object) -> str:
    """The file that an error should name, if the source is one."""
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""


def locate(source: object, folder: str, what: str) -> Path:
    """The file at this path, or else the bundled one with this name."""
    if not isinstance(source, str | os.PathLike):
        raise fields.expected(f"{what}, its JSON form or a path", source, "")
    named, path = bundled(folder), Path(source)
    if isinstance(source, str) and source in named and not os.path.isfile(path):
        return named[source]
    if path != STANDARD and not os.path.exists(path):  # Path.exists raises on an impossible name.
        hint = fields.suggestion(str(source), named)
        raise InputError("", f"no such file, and not among the bundled {folder}{hint}")
    return path


def kind_of(source: object, unknown: Kind | None = None) -> Kind:
    """What a source is, by its type, its name, or else the ``format`` that it states in JSON.

    With ``unknown``, a file of an unknown suffix is of that kind, and is not opened. What cannot be
    read passes for an instance, so that ``load`` gives the reason.
    """
    if name := origin(source):
        suffix = suffix_of(Path(name))
        if suffix in _BY_SUFFIX:
            return _BY_SUFFIX[suffix]
        if name in bundled("instances"):
            unknown = None
        elif name in bundled("proofs") and not os.path.isfile(name):
            return "certificate"
        piped = is_standard_input(Path(name))
        if unknown and suffix != ".json" and not piped:
            return unknown
        with suppress(InputError):
            source = read_json(Path(name))
        if isinstance(source, list):
            return "table"
        if piped and unknown and not (isinstance(source, Mapping) and "format" in source):
            return "ine" if re.search(rb"(?im)^\s*begin\s*$", read_data(Path(name))) else unknown
    if isinstance(source, Mapping) and source.get("format") in _OTHER_FORMATS:
        return "model" if source["format"] == models.FORMAT else "certificate"
    return "table" if source is None or is_frame(source) else "instance"


def load(source: InstanceLike) -> Instance:
    """Read an instance from a JSON or PrefLib file, a bundled name, or a dict.

    >>> list(load("four-candidates").candidates)
    ['a', 'b', 'c', 'd']
    """
    if isinstance(source, Instance):
        return source
    if isinstance(source, Mapping):
        return Instance.from_dict(source)
    with within(origin(source)):
        path = locate(source, "instances", "an instance")
        if (kind := _BY_SUFFIX.get(suffix_of(path))) == "preflib":
            return preflib.read_preflib(path)
        if kind == "ine":
            raise InputError("", "is a polyhedron, not an instance; use 'axiomcert region'")
        remedy = "make an instance of it with 'axiomcert import'"
        if kind == "table":
            raise InputError("", f"is a table; {remedy}")
        if isinstance(document := read_json(path), list):
            raise InputError("", f"expected an object, found a list; if it is a table, {remedy}")
        if kind_of(fields.mapping(document, "")) == "certificate":
            raise InputError("", "is a certificate, not an instance; use 'axiomcert check'")
        return Instance.from_dict(document, path.parent)


def load_model(source: Model | Mapping[str, Any] | FilePath) -> Model:
    """Read a model that ``learn`` or ``elicit`` saved, from its path or its JSON form."""
    if isinstance(source, Model | Mapping):
        return source if isinstance(source, Model) else Model.from_dict(source)
    with within(origin(source)):
        return Model.from_dict(read_json(Path(source)))


def save(document: Instance | Certificate | Model, path: FilePath) -> None:
    """Write a document as JSON, and its arrays beside it. They are written all or none."""
    if not isinstance(document, Instance | Certificate | Model):
        raise fields.expected("an instance, a certificate or a model", document, "document")
    subject = document.input if isinstance(document, Certificate) else document
    with all_or_none():
        if isinstance(subject, Instance):
            write_arrays(subject, Path(path))
        write_whole(Path(path), dumps(to_dict(document)) + "\n")


def list_instances() -> tuple[Instance, ...]:
    """The bundled instances. ``load`` and every command accept their names."""
    return tuple(map(load, bundled("instances").values()))


def instance_schema() -> str:
    """The JSON Schema of instance files, as text."""
    return INSTANCE_SCHEMA.read_text(encoding="utf-8")
