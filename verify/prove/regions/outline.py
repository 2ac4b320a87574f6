"""The facets of a cone with an inner point: by its rays, or by Clarkson's method."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.kernel.regions.cone import Cone, members
from verify.kernel.regions.linear import inner, matrix_of, negated
from verify.kernel.regions.volume import maximal
from verify.model.errors import LimitError
from verify.model.limits import Limit
from verify.model.system import Integers, primitive
from verify.prove.regions.forms import Forms
from verify.solvers.nearest import nearest, unit_rows

_log = logging.getLogger(__name__)
_FIRST_ROWS = 400
_FEW_DIMENSIONS = 9  # Above this rank, listing rays is the slower way to the facets.


@dataclass(frozen=True)
class Outline:
    """The lowest row for each facet, and a point on it or beyond it that the others admit.

    ``touching`` has every row that is 0 somewhere on the cone, apart from its lines. The proof
    that no other row is needed is either the cone's rays, or for each row the facets it sums.
    """

    facets: list[int]
    points: list[Integers]
    touching: list[int]
    cone: Cone | None = None
    added: tuple[int, ...] = ()  # The rows that the cone was cut with.
    bases: dict[int, list[int]] | None = None


def find_outline(
    forms: Forms,
    inside: Integers,
    most: Limit,
    comparisons: bool,
    earlier: tuple[Outline, int] | None,
) -> Outline:
    """``earlier`` is the outline of the first so many forms, in the same coordinates."""
    if forms.width <= _FEW_DIMENSIONS and (earlier is None or earlier[0].cone is not None):
        try:
            return _by_rays(forms, inside, most, comparisons, earlier)
        except LimitError:
            earlier = None
    return _by_projection(forms, inside, earlier[0] if earlier else None, comparisons)


def _by_rays(
    forms: Forms,
    inside: Integers,
    most: Limit,
    comparisons: bool,
    earlier: tuple[Outline, int] | None,
) -> Outline:
    pending = forms.nonzero
    if earlier is not None and earlier[0].cone is not None:
        outline, count = earlier
        cone, added = earlier[0].cone.copy(), list(outline.added)
        pending = np.concatenate([outline.touching, pending[pending >= count]]).astype(int)
    else:
        cone, added = Cone(forms.width, most), [0]
        cone.cut(forms.exact(0))
    pending, later = _nearest_first(forms, pending[pending > 0], inside)
    while True:
        if cone.lines:
            points = [*cone.lines, *map(negated, cone.lines)]
            signs = forms.least_signs(pending, points)
        if not cone.lines or not (signs < 0).any():
            # Every comparison is 0 at v = 0, which would leave no sign clear.
            points = [ray for ray in cone.rays.values() if any(ray[1:]) or not comparisons]
            signs = forms.least_signs(pending, points)
            pending, signs = pending[signs <= 0], signs[signs <= 0]
        if not (signs < 0).any():
            if not len(later):
                break
            pending, later = np.concatenate([pending, later]), later[:0]
            continue
        for number in forms.first_crossed(pending[signs < 0], inside, points):
            cone.cut(forms.exact(number))
            added.append(number)
        _log.info("Cut with %d rows; %d more may matter", len(added), len(pending))
    first = dict(reversed(list(zip(cone.on, added, strict=True))))
    kept = set(maximal(first))
    faces = [rays for rays in dict.fromkeys(cone.on) if rays in kept]
    zero = [0] * forms.width
    return Outline(
        [forms.lowest_alike(first[rays]) for rays in faces],
        [
            primitive(map(sum, zip(zero, *map(cone.rays.get, members(r)), strict=True)))
            for r in faces
        ],
        pending.tolist(),
        cone,
        tuple(added),
    )


def _nearest_first(forms: Forms, numbers: Any, inside: Integers) -> tuple[Any, Any]:
    """The rows that pass close to the inner point, and the rest, which one pass mostly clears."""
    if len(numbers) <= 2 * _FIRST_ROWS:
        return numbers, numbers[:0]
    heights = (forms.floats @ unit_rows([inside], forms.width)[0])[numbers]
    near = heights <= np.quantile(
        heights[:: len(numbers) // _FIRST_ROWS], _FIRST_ROWS / len(numbers)
    )
    return numbers[near], numbers[~near]


def _by_projection(
    forms: Forms, inside: Integers, earlier: Outline | None, comparisons: bool
) -> Outline:
    lowest = {forms.exact(i): i for i in forms.nonzero[::-1].tolist()}
    numbers = np.array(sorted(lowest.values()))
    facets = [0] if earlier is None else list(earlier.facets)
    bases = dict(earlier.bases or {}) if earlier else {}
    while True:
        _cover(forms, inside, numbers, facets, bases)
        points = _prune(forms, inside, facets)
        kept = set(facets)
        bases = {i: basis for i, basis in bases.items() if kept.issuperset(basis)}
        if len(bases) + len(facets) == len(numbers):
            break
    rank = matrix_of(list(map(forms.exact, facets)), forms.width).rank() - comparisons
    touching = facets + [i for i, basis in bases.items() if len(basis) < rank]
    return Outline(facets, points, touching, bases=bases)


def _cover(
    forms: Forms, inside: Integers, numbers: Any, facets: list[int], bases: dict[int, list[int]]
) -> None:
    """Add to the facets until each row is one of them or a positive combination of them."""
    rows = list(map(forms.exact, facets))
    for done, number in enumerate(numbers.tolist()):
        if done % 100 == 99:
            _log.info("Row %d of %d: %d facets so far", done + 1, len(numbers), len(facets))
        while number not in bases and number not in facets:
            found = nearest(rows, forms.exact(number), forms.floats[facets])
            if not any(found.residual):
                bases[number] = [facets[k] for k in found.support]
                break
            outside = [negated(found.residual)]
            crossed = numbers[forms.least_signs(numbers, outside) < 0]
            facets += forms.first_crossed(crossed, inside, outside)
            rows.append(forms.exact(facets[-1]))


def _prune(forms: Forms, inside: Integers, facets: list[int]) -> list[Integers]:
    """Drop the rows that follow from the others, and give each remaining one its point."""
    points = []
    for number in list(facets):
        others, row = [i for i in facets if i != number], forms.exact(number)
        residual = nearest(list(map(forms.exact, others)), row, forms.floats[others]).residual
        if not any(residual):
            facets.remove(number)
            continue
        depth, height = inner(row, residual), inner(row, inside)
        # Between the inner point and the outer one, past the row, where all others are positive.
        point = [depth * p - 2 * height * r for p, r in zip(inside, residual, strict=True)]
        points.append(_shortened(point, row, forms, others))
    return points


def _shortened(point: list[int], row: Integers, forms: Forms, others: list[int]) -> Integers:
    """The point with its last digits cut off, as far as it still serves."""
    bits = 64
    while (shift := max(map(abs, point)).bit_length() - bits) > 0:
        short = tuple(x >> shift for x in point)
        if inner(row, short) <= 0 and (forms.least_signs(np.array(others), [short]) > 0).all():
            return short
        bits *= 2
    return tuple(point)
