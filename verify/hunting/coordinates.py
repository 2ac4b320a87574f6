"""Smaller coordinates to try: rounded, sheared, or moved one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import lcm
from typing import Any

from verify.model.instance import Instance, Voter

_TOPS = (*range(1, 13), 20, 50, 100, 1000, 10**4, 10**6)
_Column = Sequence[Fraction]


def _from_zero(column: _Column) -> _Column:
    least = min(column)
    return [x - least for x in column]


def _columns(instance: Instance) -> list[_Column]:
    points = ([Fraction(x) for x in point] for point in instance.candidates.values())
    return list(map(_from_zero, zip(*points, strict=True)))


def _placed(instance: Instance, columns: Sequence[_Column]) -> dict[str, Any]:
    return {"candidates": dict(zip(instance.candidates, zip(*columns, strict=True), strict=True))}


def _rounded(column: _Column, factor: Fraction) -> _Column:
    return [Fraction(round(x * factor)) for x in column]


def _kept_apart(column: _Column, factor: Fraction) -> _Column:
    """Scaled and rounded, but values that differ stay apart, and in their order."""
    places: dict[Fraction, int] = {}
    last = -1
    for x in sorted(set(column)):
        places[x] = last = max(round(x * factor), last + 1)
    return [Fraction(places[x]) for x in column]


def roundings(instance: Instance) -> Iterator[dict[str, Any]]:
    """All points at once, on coarse grids first."""
    columns = _columns(instance)
    largest = max(map(max, columns), default=Fraction(0))
    whole = largest * lcm(*(x.denominator for column in columns for x in column))
    for top in sorted({*_TOPS, whole // 2, whole * 3 // 4, whole}) if largest else ():
        near = [_rounded(column, top / largest) for column in columns]
        yield _placed(instance, near)
        if (apart := [_kept_apart(column, top / largest) for column in columns]) != near:
            yield _placed(instance, apart)
    if columns:
        yield _placed(instance, columns)


def _turned(instance: Instance, axis: int, other: int, factor: int) -> list[Voter]:
    """The voters, with a multiple of one entry of each direction added to another."""

    def turned(direction: Sequence[Any]) -> tuple[Any, ...]:
        entry = direction[axis] + factor * direction[other]
        return *direction[:axis], entry, *direction[axis + 1 :]

    return [replace(v, direction=v.direction and turned(v.direction)) for v in instance.voters]


def reframings(instance: Instance) -> Iterator[dict[str, Any]]:
    """One axis halved or sheared, with the voters' directions changed to match.

    Points near a line cannot be rounded in any other frame, nor moved far one at a time.
    """
    columns = _columns(instance)

    def replaced(axis: int, column: _Column) -> dict[str, Any]:
        return _placed(instance, [*columns[:axis], column, *columns[axis + 1 :]])

    for axis, column in enumerate(columns):
        halved = replaced(axis, _kept_apart(column, Fraction(1, 2)))
        yield halved | {"voters": _turned(instance, axis, axis, 1)}
    for axis, other in permutations(range(len(columns)), 2):
        pairs = list(zip(columns[axis], columns[other], strict=True))
        mean = Fraction(sum(columns[other]), len(pairs))
        centred = [(x, y, y - mean) for x, y in pairs]
        spread = sum(y * c for _, y, c in centred)
        if spread and (slope := round(sum(x * c for x, _, c in centred) / spread)):
            sheared = replaced(axis, _from_zero([x - slope * y for x, y in pairs]))
            yield sheared | {"voters": _turned(instance, other, axis, slope)}


def _nearer(x: Fraction) -> Iterator[int]:
    """Whole numbers from 0 towards x, each half as far from it as the last."""
    stride = int(x)
    while stride:
        yield int(x) - stride
        stride = int(Fraction(stride, 2))
    yield from dict.fromkeys((int(x), round(x)))


def moves(instance: Instance, name: str, axis: int) -> Iterator[dict[str, Any]]:
    """One coordinate nearer to 0, the longest move first."""
    points = instance.candidates
    point = points[name]
    for x in _nearer(Fraction(point[axis])):
        yield {"candidates": {**points, name: [*point[:axis], x, *point[axis + 1 :]]}}
