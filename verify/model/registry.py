"""Literal tables of named things. No folder is scanned, and no name is ever taken over."""

from collections.abc import Iterable, Iterator, Mapping
from pkgutil import resolve_name
from typing import TypeVar, cast

from verify.model.errors import AxiomcertError
from verify.model.fields import FrozenDict

_T = TypeVar("_T")


def by_name(rows: Iterable[tuple[str, _T]]) -> Mapping[str, _T]:
    table: dict[str, _T] = {}
    for name, value in rows:
        if name in table:
            raise AxiomcertError(f"the name {name!r} is defined twice")
        table[name] = value
    return FrozenDict(table)


class Registry(Mapping[str, _T]):
    """Each row is a name and a "module:object" in the package, which loads when it is asked for."""

    def __init__(self, package: str, *rows: tuple[str, str]) -> None:
        self.places = by_name((name, f"{package}.{place}") for name, place in rows)

    def __getitem__(self, name: str) -> _T:
        return cast(_T, resolve_name(self.places[name]))

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)
