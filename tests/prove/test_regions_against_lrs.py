"""Regions agree with lrs, and their centres with cvxpy, on small and degenerate integer data."""

import json
import warnings
from fractions import Fraction
from unittest.mock import patch

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import assume, event, given
from hypothesis import strategies as st
from scipy.linalg import orth

import verify
from support import lrs
from support.generators import comparison_rows, inequality_rows
from support.oracle import dot

PARTS = (
    "status dimension conflict facets vertices rays lines points volume centroid chebyshev analytic"
)


def certified(region, by_rays=True):
    """The kernel's result, which must survive JSON and equal the region's own parts."""
    with patch("verify.prove.regions.outline._FEW_DIMENSIONS", 99 if by_rays else 0):
        result = region.certify()
    event(result.status)
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate)))) == result
    for part in PARTS.split():
        assert getattr(region, part) == getattr(result, part)
    return result


def assert_measures(result, rows, found):
    """The region under the graph of x1 + 99 gives the first coordinate of the centroid."""
    if result.status == "full-dimensional":
        size = len(result.features)
        assert result.volume == lrs.volume(found.points)
        roofed = [[*row, 0] for row in rows] + [
            [0] * (size + 1) + [1],
            [99, 1, *[0] * (size - 1), -1],
        ]
        assert lrs.volume(lrs.generators(roofed).points) == result.volume * (
            result.centroid[0] + 99
        )


@lrs.needs_lrs
@given(comparison_rows(), st.booleans())
def test_comparisons(sample, by_rays):
    differences, strict = sample
    size = len(differences[0])
    result = certified(verify.feasible_region(differences, strict=strict), by_rays)
    assert (result.status == "empty") == lrs.leaves_nothing(differences, strict, size)
    if result.status == "empty":
        for spared in (None, *result.conflict):
            kept = [i - 1 for i in result.conflict if i != spared]
            rest = [differences[i] for i in kept], [strict[i] for i in kept]
            assert lrs.leaves_nothing(*rest, size) == (spared is None)
        return
    rows = lrs.boxed(differences, size)
    found = lrs.generators(rows)
    assert result.vertices == tuple(sorted(point[1:] for point in found.points))
    assert result.dimension == lrs.rank(found.all) - 1
    assert result.facets == tuple(i for i in lrs.facets(rows, found) if i <= len(differences))
    assert_measures(result, rows, found)


@lrs.needs_lrs
@given(inequality_rows(), st.booleans())
def test_inequalities(sample, by_rays):
    rows, equations = sample

    def both_ways(numbers):
        mirrored = [[-x for x in rows[i - 1]] for i in numbers if i in equations]
        return [rows[i - 1] for i in numbers] + mirrored + [[0] * len(rows[0])]

    result = certified(verify.polyhedron(rows, equations=equations), by_rays)
    whole = both_ways(range(1, len(rows) + 1))
    found = lrs.generators(whole)
    assert result.dimension == lrs.rank(found.all) - 1
    if result.status == "empty":
        for spared in (None, *result.conflict):
            rest = lrs.generators(both_ways([i for i in result.conflict if i != spared]))
            assert bool(rest.points) == (spared is not None)
        return
    assert (result.status == "unbounded") == bool(found.rays or found.lines)
    assert result.facets == lrs.facets(rows, found)
    assert (len(result.rays), len(result.lines)) == (len(found.rays), len(found.lines))
    assert len(result.vertices + result.points) == len(found.points)
    if not found.lines:
        assert set(result.vertices) == {point[1:] for point in found.points}
        assert set(result.rays) == {ray[1:] for ray in found.rays}
    assert_measures(result, whole, found)


@given(comparison_rows(noisy=False))
def test_centres_agree_with_cvxpy(sample):
    differences, _ = sample
    region, size = verify.feasible_region(differences), len(differences[0])
    assume(region.status != "empty")
    along = orth(np.array(region.vertices, dtype=float).T)
    walls = np.array(lrs.boxed([differences[i - 1] for i in region.facets], size), dtype=float)
    z, radius = cp.Variable(along.shape[1]), cp.Variable()
    slacks = walls[:, 0] + walls[:, 1:] @ along @ z
    lengths = np.linalg.norm(walls[:, 1:] @ along, axis=1)

    def solved(objective, *constraints):
        with warnings.catch_warnings(action="ignore"):
            cp.Problem(objective, list(constraints)).solve(cp.CLARABEL)
        return pytest.approx(along @ z.value, abs=1e-3)

    solved(cp.Maximize(radius), slacks >= radius * lengths)
    assert float(region.chebyshev.radius) == pytest.approx(radius.value, abs=1e-6)
    nearly_largest = slacks >= (radius.value - 1e-8) * lengths
    centre = solved(cp.Minimize(cp.sum_squares(z)), nearly_largest)
    assert list(map(float, region.chebyshev.centre)) == centre
    assert list(map(float, region.analytic)) == solved(cp.Maximize(cp.sum(cp.log(slacks))))


@given(comparison_rows(), st.data())
def test_scaling_repeating_and_shuffling_change_nothing(sample, data):
    differences, strict = sample
    order = data.draw(st.permutations([*range(len(strict)), 0, len(strict) - 1]))
    factors = st.sampled_from([1, Fraction(10) ** 30, Fraction(10) ** -30, 7])
    scales = [data.draw(factors) for _ in order]
    changed = [[x * scale for x in differences[i]] for i, scale in zip(order, scales, strict=True)]
    before = verify.feasible_region(differences, strict=strict)
    after = certified(verify.feasible_region(changed, strict=[strict[i] for i in order]))
    for part in set(PARTS.split()) - {"facets", "conflict"}:
        assert getattr(before, part) == getattr(after, part)
    assert len(before.facets) == len(after.facets)


@given(comparison_rows(), st.booleans(), st.data())
def test_cutting_row_by_row_gives_the_same_region(sample, by_rays, data):
    differences, strict = sample
    assume(len(strict) > 1)
    region = verify.feasible_region(differences[:1], strict=strict[:1])
    for count in range(2, len(strict) + 1):
        region = region.cut(differences[count - 1], strict=strict[count - 1])
        if data.draw(st.booleans()) or count == len(strict):
            result = certified(region, by_rays)
            whole = verify.feasible_region(differences[:count], strict=strict[:count])
            assert (result.facets, result.vertices) == (whole.facets, whole.vertices)


@given(comparison_rows(noisy=False), st.booleans(), st.sampled_from([12, 40]))
def test_a_squeezed_region_is_the_image_of_the_original(sample, by_rays, power):
    """The rows d1 + k*(sum of d) are so near to parallel that floats cannot tell them apart."""
    differences, _ = sample
    squeezed = [[x + 10**power * sum(row) for x in row] for row in differences]
    before = verify.feasible_region(differences)
    after = certified(verify.feasible_region(squeezed), by_rays)
    assert (before.status, before.facets) == (after.status, after.facets)
    assert bool(after.vertices) == (after.status != "empty")
    assert all(dot(row, vertex) >= 0 for row in squeezed for vertex in after.vertices)
