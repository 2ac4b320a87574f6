"""Loading and saving instances, certificates and models."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from verify.formats import models, preflib
from verify.formats.bundled import INSTANCE_SCHEMA, bundled
from verify.formats.documents import dumps, to_dict, write_arrays, write_whole
from verify.formats.models import Model
from verify.model import certificate, fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, within
from verify.model.instance import Instance

FilePath: TypeAlias = str | os.PathLike[str]
InstanceLike: TypeAlias = Instance | Mapping[str, Any] | FilePath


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
    if not os.path.exists(path):  # Path.exists raises on an impossible name.
        hint = fields.suggestion(str(source), named)
        raise InputError("", f"no such file, and not among the bundled {folder}{hint}")
    return path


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
        if path.suffix.lower() in preflib.SUFFIXES:
            return preflib.read_preflib(path)
        if path.suffix.lower() in (".csv", ".tsv", ".jsonl", ".parquet"):
            raise InputError("", "is a table; make an instance of it with 'axiomcert import'")
        document = fields.parse_json(fields.read_text(path))
        if fields.mapping(document, "").get("format") == certificate.FORMAT:
            raise InputError("", "is a certificate, not an instance; use 'axiomcert check'")
        return Instance.from_dict(document, path.parent)


def holds_model(path: FilePath) -> bool:
    """Whether the file is there, and says that it is a model."""
    with suppress(InputError):
        document = fields.parse_json(fields.read_text(Path(path)))
        return fields.mapping(document, "").get("format") == models.FORMAT
    return False


def load_model(source: Model | Mapping[str, Any] | FilePath) -> Model:
    """Read a model that ``learn`` or ``elicit`` saved, from its path or its JSON form."""
    if isinstance(source, Model | Mapping):
        return source if isinstance(source, Model) else Model.from_dict(source)
    with within(origin(source)):
        return Model.from_dict(fields.parse_json(fields.read_text(Path(source))))


def save(document: Instance | Certificate | Model, path: FilePath) -> None:
    """Write a document as JSON, and its arrays beside it. Each is written whole or not at all."""
    if not isinstance(document, Instance | Certificate | Model):
        raise fields.expected("an instance, a certificate or a model", document, "document")
    subject = document.input if isinstance(document, Certificate) else document
    if isinstance(subject, Instance):
        write_arrays(subject, Path(path))
    write_whole(Path(path), dumps(to_dict(document)) + "\n")


def list_instances() -> tuple[Instance, ...]:
    """The bundled instances. ``load`` and every command accept their names."""
    return tuple(map(load, bundled("instances").values()))


def instance_schema() -> str:
    """The JSON Schema of instance files, as text."""
    return INSTANCE_SCHEMA.read_text(encoding="utf-8")
