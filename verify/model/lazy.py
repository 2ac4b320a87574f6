"""Long sequences whose entries are made only when they are asked for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

_T = TypeVar("_T")


class Lazy(Sequence[_T]):
    """It compares, hashes and pickles as the tuple of its entries."""

    def __init__(self, length: int, entry: Callable[[int], _T]) -> None:
        self._positions, self._entry = range(length), entry

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(map(self._entry, self._positions[index]))
        return self._entry(self._positions[index])

    def __iter__(self) -> Iterator[_T]:
        return map(self._entry, self._positions)

    def __eq__(self, other: object) -> bool:
        if other is self or not isinstance(other, Lazy | tuple):
            return other is self
        return len(self) == len(other) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        return f"<{len(self):,} entries>"

    def tolist(self) -> list[_T]:
        return list(self)


class SideNames(Lazy[str]):
    """chosen1, rejected1, chosen2 and so on. They all differ, so nobody has to look."""

    def __init__(self, length: int) -> None:
        super().__init__(length, side_name)


def side_name(place: int) -> str:
    return ("rejected" if place % 2 else "chosen") + str(place // 2 + 1)
