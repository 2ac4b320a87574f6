"""Emptiness, dimension and boundedness (Lemma 7 of docs/soundness.md)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from verify.kernel.regions.linear import (
    Subspace,
    inner,
    positive_dependency,
    whole_point,
)
from verify.kernel.witness import read, require, require_positions, sized
from verify.model.system import Integers, System


class HullWitness(NamedTuple):
    circuits: Sequence[Sequence[int]]
    point: Sequence[fmpq]
    ray: Sequence[fmpq] | None = None
    bounded: Sequence[Sequence[int]] = ()


class Emptiness(NamedTuple):
    conflict: Sequence[int]
    circuits: Sequence[Sequence[int]]
    points: Sequence[Sequence[fmpq]]


def narrowed(
    rows: Mapping[int, Integers],
    level: Sequence[Integers],
    circuits: Sequence[Sequence[int]],
    place: str,
) -> Subspace:
    """A subspace with every y at which the rows are not negative and those in ``level`` are 0."""
    width, level = len(rows[0]), list(level)
    space = Subspace.orthogonal_to(level, width)
    for numbers in circuits:
        require_positions(numbers, max(rows) + 1, place)
        require(0 < len(numbers) <= space.rank + 1, place, "has a list of the wrong length")
        require(rows.keys() >= set(numbers), place, "uses a row outside the conflict")
        circuit, before = [rows[i] for i in numbers], space.rank
        cancel = positive_dependency(space.restrict(circuit), space.rank) is not None
        level += circuit
        space = Subspace.orthogonal_to(level, width)
        require(cancel and space.rank < before, place, "these rows do not force one another to 0")
    return space


def _admits(system: System, rows: Mapping[int, Integers], point: Integers) -> bool:
    values = {i: inner(row, point) for i, row in rows.items()}
    return (any(point[1:]) or not system.comparisons) and all(
        x == 0 if i in system.equations else x >= system.is_strict(i) for i, x in values.items()
    )


def check_conflict(system: System, given: object) -> Sequence[int]:
    """The numbers of rows that leave nothing, while any fewer of them leave something."""
    conflict, circuits, points = read(Emptiness, given)
    require_positions(conflict, len(system.rows) + 1, "witness.conflict")
    rows = {i: system.homogeneous(i) for i in (0, *conflict)}
    require(list(rows) == sorted([0, *conflict]), "witness.conflict", "must list rows in order")
    equations = [rows[i] for i in conflict if i in system.equations]
    space = narrowed(rows, equations, circuits, "witness.circuits")
    strict = space.restrict([row for i, row in rows.items() if system.is_strict(i)])
    empty = not all(map(any, strict)) or (system.comparisons and space.rank == 1)
    require(empty, "witness.conflict", "is not proved to be empty")
    sized(points, len(conflict), "witness.points")
    for left_out, entry in zip(conflict, points, strict=True):
        point = whole_point(entry, space.width, "witness.points")
        others = {i: row for i, row in rows.items() if i != left_out}
        require(_admits(system, others, point), "witness.points", f"row {left_out} may be needless")
    return conflict


def check_hull(system: System, given: object) -> tuple[Subspace, list[Integers], Integers, str]:
    """The span of the region's cone, the rows and an inner point in it, and the status."""
    witness = read(HullWitness, given, "witness.hull")
    rows = {i: system.homogeneous(i) for i in range(len(system.rows) + 1)}
    equations = [rows[i] for i in system.equations]
    space = narrowed(rows, equations, witness.circuits, "witness.hull.circuits")
    point = whole_point(witness.point, space.rank, "witness.hull.point")
    restricted = space.restrict(list(rows.values()))
    for i, row in enumerate(restricted):
        inside = inner(row, point) > 0 or not (any(row) or system.is_strict(i))
        require(inside, "witness.hull.point", f"is not strictly inside row {i}")
    status = "full-dimensional" if space.rank == space.width else "lower-dimensional"
    if system.comparisons:
        require(space.rank > 1, "witness.hull", "leaves only v = 0")
    elif witness.ray is not None:
        ray = whole_point(witness.ray, space.rank, "witness.hull.ray")
        recedes = any(ray) and ray[0] == 0 and all(inner(row, ray) >= 0 for row in restricted)
        require(recedes, "witness.hull.ray", "is not a direction in which the region goes on")
        status = "unbounded"
    else:
        forms, place = dict(enumerate(restricted)), "witness.hull.bounded"
        far = narrowed(forms, restricted[:1], witness.bounded, place)
        require(far.rank == 0, place, "does not rule out every direction")
    return space, restricted, point, status
