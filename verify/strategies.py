"""Hypothesis strategies for instances and their parts. Every argument is optional.

A size is a number or a pair (least, most).
"""

from collections.abc import Collection
from fractions import Fraction
from functools import cache
from typing import Any

from hypothesis import strategies as st

from verify.api.public import naming_faults
from verify.hunting.screen import candidate_names
from verify.kernel.regions.linear import inner
from verify.model import fields
from verify.model.instance import Instance, Voter

__all__ = ["candidates", "comparisons", "instances", "voters"]

_Size = int | tuple[int, int]
_Points = dict[str, tuple[int | Fraction, ...]]


def _sizes(size: _Size, name: str, least: int = 1) -> st.SearchStrategy[int]:
    low, high = fields.sequence((size, size) if isinstance(size, int) else size, name, 2)
    start = fields.integer(low, name, least, 10_000)
    return st.integers(start, fields.integer(high, name, start, 10_000))


@cache
def _vectors(dimension: int, reach: int) -> st.SearchStrategy[tuple[int, ...]]:
    return st.tuples(*[st.integers(-reach, reach)] * dimension)


def _unless_zero(vector: tuple[int, ...]) -> tuple[int, ...]:
    """Not a filter: Hypothesis shrinks towards zero, and would be refused each time."""
    return vector if any(vector) else (1, *vector[1:])


def _first_free(point: tuple[int, ...], taken: Collection[object], reach: int) -> tuple[int, ...]:
    """Likewise in place of a filter: a point that is taken moves along the first axis."""
    while point in taken:
        point = point[0] + 1 if point[0] < reach else -reach, *point[1:]
    return point


@naming_faults
@st.composite
def candidates(
    draw: st.DrawFn, *, count: _Size = (4, 6), dimension: _Size = 2, reach: int = 9
) -> _Points:
    """Names with distinct integer coordinates, of size up to ``reach``."""
    size, width = draw(_sizes(count, "count")), draw(_sizes(dimension, "dimension"))
    reach, points = max(reach, size), dict[tuple[int, ...], None]()
    for _ in range(size):
        points[_first_free(draw(_vectors(width, reach)), points, reach)] = None
    return dict(zip(candidate_names(size), points, strict=True))


@naming_faults
@st.composite
def voters(
    draw: st.DrawFn, *, count: _Size = (2, 3), dimension: int = 2, max_weight: int = 4
) -> list[Voter]:
    """Voters with integer directions and weights."""
    return [
        _voter(_unless_zero(draw(_vectors(dimension, 5))), draw(st.integers(1, max_weight)))
        for _ in range(draw(_sizes(count, "count")))
    ]


def _voter(direction: tuple[int, ...], weight: int) -> Voter:
    return Voter(weight=Fraction(weight), direction=tuple(map(Fraction, direction)))


_candidates, _voters = candidates, voters


@naming_faults
@st.composite
def instances(
    draw: st.DrawFn,
    /,
    *,
    candidates: _Size = (4, 6),
    dimension: _Size = 2,
    voters: _Size = (2, 3),
    structured: bool | None = None,
    **rule: Any,
) -> Instance:
    """Instances whose voters are directions. Other keywords, such as ``loss``, are the rule's.

    Uniformly random instances rarely violate PO. A ``structured`` one has a near-copy of a
    candidate, which all voters prefer to the original while they are nearly opposed on the rest.
    By default most are structured.
    """
    width, size = draw(_sizes(dimension, "dimension")), draw(_sizes(candidates, "candidates", 2))
    points = draw(_candidates(count=size, dimension=width))
    if structured is False or (structured is None and draw(st.integers(0, 4)) == 4):
        return Instance(points, draw(_voters(count=voters, dimension=width)), rule=rule)
    step, other = (_unless_zero(draw(_vectors(width, 2))) for _ in range(2))
    across = [
        x * inner(step, step) - s * inner(step, other) for x, s in zip(other, step, strict=True)
    ]
    across = across if any(across) or width == 1 else [-step[1] or 1, step[0], *[0] * (width - 2)]
    gap = Fraction(1, draw(st.sampled_from([100, 10, 1000, 1])))
    first, second = list(points)[:2]
    points[second] = tuple(x + gap * s for x, s in zip(points[first], step, strict=True))
    panel = []
    for k in range(draw(_sizes(voters, "voters"))):
        tilt = (-1) ** k * draw(st.sampled_from([20, 5, 100, 2, 1]))
        direction = tuple(s + tilt * x for s, x in zip(step, across, strict=True))
        panel.append(_voter(direction, draw(st.integers(1, 3)) + (k == 0)))
    return Instance(points, panel, rule=rule)


@naming_faults
@st.composite
def comparisons(
    draw: st.DrawFn, *, count: _Size = (1, 20), dimension: _Size = (2, 4), consistent: bool = True
) -> list[tuple[int, ...]]:
    """Rows for ``feasible_region``: each a winner's features minus a loser's.

    If they are ``consistent``, some preference vector agrees with all of them strictly.
    """
    width, size = draw(_sizes(dimension, "dimension")), draw(_sizes(count, "count"))
    truth = draw(_vectors(width, 9).filter(any))
    row = _vectors(width, 3).filter(lambda d: inner(d, truth) if consistent else any(d))
    rows = draw(st.lists(row, min_size=size, max_size=size))
    return [tuple(-x for x in d) if consistent and inner(d, truth) < 0 else d for d in rows]
