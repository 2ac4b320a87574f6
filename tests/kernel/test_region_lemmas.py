"""Each hypothesis of Lemmas 7 to 12, on intervals, squares and triangles."""

import random
from fractions import Fraction
from itertools import combinations, product
from math import sqrt

import pytest
from flint import arb, fmpq

from support.small import ends, needs, refused
from verify.kernel.regions import centres, linear, shape
from verify.kernel.regions.linear import Subspace, inner
from verify.kernel.regions.parts import derive_region
from verify.kernel.regions.status import check_conflict, check_hull
from verify.kernel.regions.volume import maximal, volume_and_centroid
from verify.model import functions
from verify.model.region_question import RegionQuestion
from verify.model.system import System


def rows(text):
    return [tuple(map(int, row.split())) for row in text.split(";") if row]


def system(text, comparisons=False, **marks):
    size = len(rows(text)[0]) - (not comparisons)
    listed = tuple((row, 1) for row in rows(text))
    return System(comparisons, tuple("xyz"[:size]), listed, **marks)


def whole(width):
    return Subspace.orthogonal_to([], width)


UNIT = "0 1; 1 -1"  # 0 <= x <= 1.
GAP = "-1 1; 0 -1"  # 1 <= x <= 0.


@pytest.mark.parametrize(
    ("given", "witness", "expected"),
    [
        (system(UNIT), {"point": [2, 1], "bounded": [[1, 2]]}, "full-dimensional"),
        (system("0 1"), {"point": [2, 1], "ray": [0, 1]}, "unbounded"),
        (system("0 1 0"), {"point": [2, 1, 0], "ray": [0, 0, 1]}, "unbounded"),
        (system("0 1; 0 -1"), {"circuits": [[1, 2]], "point": [1], "bounded": []}, "lower-"),
        (system("1 0; -1 0", True), {"circuits": [[1, 2]], "point": [1, 0]}, "lower-"),
    ],
)
def test_the_status_of_a_region(given, witness, expected):
    assert check_hull(given, {"circuits": []} | witness)[3].startswith(expected)


@pytest.mark.parametrize(
    ("given", "witness", "words"),
    [
        (system(UNIT), {"point": [1, 1]}, "inside row 2"),
        (system("0 1"), {"point": [0, 1]}, "inside row 0"),
        (system("0 1"), {"point": [1, -1]}, "inside row 1"),
        (system(UNIT), {"bounded": []}, "every direction"),
        (system(UNIT), {"ray": [0, 0]}, "goes on"),
        (system(UNIT), {"ray": [2, 1]}, "goes on"),
        (system(UNIT), {"ray": [0, 1]}, "goes on"),
        (system(UNIT), {"circuits": [[]]}, "wrong length"),
        (system(UNIT), {"circuits": [[0, 1, 2, 2]]}, "wrong length"),
        (system(UNIT), {"circuits": [[0, 1, 2]]}, "force one another"),
        (system(UNIT), {"circuits": [[1]]}, "force one another"),
        (system("0 0"), {"circuits": [[1]]}, "force one another"),
        (system("1; -1", True), {"circuits": [[1, 2]], "point": [1]}, "only v = 0"),
        (system("1 0; -1 0", True, strict={1}), {"circuits": [[1, 2]]}, "inside row 1"),
    ],
)
def test_a_false_hull_is_refused(given, witness, words):
    with refused(words):
        check_hull(given, {"circuits": [], "point": [2, 1]} | witness)


@pytest.mark.parametrize(
    ("given", "circuits", "points"),
    [
        (system(GAP), [[0, 1, 2]], [[1, 0], [1, 1]]),
        (system("-1 1; 0 1", equations={1, 2}), [], [[1, 0], [1, 1]]),
        (system("1; -1", True), [[1, 2]], [[1, -1], [1, 1]]),
        (system("1 0; -1 0", True, strict={1}), [[1, 2]], [[1, 0, 1], [1, 1, 0]]),
    ],
)
def test_a_conflict_leaves_nothing_and_needs_all_its_rows(given, circuits, points):
    witness = {"conflict": [1, 2], "circuits": circuits, "points": points}
    assert check_conflict(given, witness) == [1, 2]


@pytest.mark.parametrize(
    ("given", "witness", "words"),
    [
        (system(GAP), {"conflict": [2, 1]}, "in order"),
        (system(GAP), {"conflict": [2]}, "outside the conflict"),
        (system(GAP), {"conflict": [1, 3]}, "at most 2"),
        (system(GAP), {"circuits": [[0, 1, -1]]}, "at least 0"),
        (system(GAP), {"circuits": []}, "to be empty"),
        (system("0 1; 0 -1"), {"circuits": [[1, 2]]}, "to be empty"),
        (system("1 0; -1 0", True), {"circuits": [[1, 2]]}, "to be empty"),
        (system(GAP), {"points": [[1, 1], [1, 1]]}, "row 1 may be"),
        (system(GAP), {"points": [[0, 0], [1, 1]]}, "row 1 may be"),
        (system("1; -1", True), {"circuits": [[1, 2]], "points": [[1, 0], [1, 1]]}, "row 1 may"),
    ],
)
def test_a_false_conflict_is_refused(given, witness, words):
    true = {"conflict": [1, 2], "circuits": [[0, 1, 2]], "points": [[1, 0], [1, 1]]}
    with refused(words):
        check_conflict(given, true | witness)


FORMS = rows("1 0; 0 1; 1 -1; 0 1; 0 0")
FACETS = {"rows": [1, 2], "points": [[1, 0], [1, 1]]}


@pytest.mark.parametrize(
    ("witness", "words"),
    [
        ({"rows": [3, 2]}, "lowest"),
        ({"rows": [5, 2]}, "at most 4"),
        ({"points": [[1, 0], [2, 1]]}, "needed"),
        ({"points": [[0, 0], [1, 1]]}, "needed"),
        ({"rows": [1], "points": [[1, 0]]}, "does not follow"),
        ({"rows": [0, 1], "points": [[0, 1], [1, 0]]}, "does not follow"),
        ({"bases": [[0]]}, "does not follow"),
        ({"bases": [[0, 2]]}, "at most 1"),
    ],
)
def test_facets_are_needed_and_enough(witness, words):
    assert shape.check_facets(FORMS, FACETS)[0] == [1, 2]
    assert shape.check_facets(FORMS, FACETS | {"bases": [[0, 1]]}) == ([1, 2], None)
    with refused(words):
        shape.check_facets(FORMS, FACETS | witness)


def test_the_whole_space_has_only_row_0():
    assert shape.check_facets([(1, 0)], {"rows": [0], "points": [[0, 1]]})[0] == [0]


def test_packed_signs_agree_with_plain_products():
    for a, b, c in product([-3, -1, 0, 1, 3], repeat=3):
        for points in ([(b,), (c,)], [(1,)] * 64 + [(c,)]):
            expected = all(a * x >= 0 for (x,) in points)
            assert shape._never_negative([(0,), (a,)], points) == expected
    assert shape._never_negative([], [])


def test_a_dependency_is_positive_and_the_only_one():
    assert linear.positive_dependency(rows("2; -3"), 1) == (3, 2)
    assert linear.positive_dependency(rows("1; -1"), 1) == (1, 1)
    assert linear.positive_dependency(rows("-1; 1"), 1) == (1, 1)
    for text in ("1", "1; 1", "0; 1", "1; 0", "1; -1; -1"):
        assert linear.positive_dependency(rows(text), 1) is None
    needs("DIGITS", 60, lambda: linear.null_vectors([(2**99, 1, 0), (0, 1, 1)], 3))


@pytest.mark.parametrize("seed", range(6))
def test_the_rays_of_a_cone_are_those_that_brute_force_finds(seed):
    draw, width = random.Random(seed), 4 + seed % 2
    forms = [(1, *(draw.randint(-1, 1) for _ in range(width - 1))) for _ in range(10)]
    expected = set()
    for some in combinations(forms, width - 1):
        if len(null := linear.null_vectors(some, width)) == 1:
            both = null[0], linear.negated(null[0])
            expected |= {ray for ray in both if all(inner(row, ray) >= 0 for row in forms)}
    assert sorted(shape.cone_of(forms, width).generators()) == sorted(expected)


SQUARE = rows("0 1 0; 0 0 1; 2 -1 0; 2 0 -1")


def test_vertices_are_limited_at_every_stage():
    needs("VERTICES", 4, lambda: shape.cone_of(SQUARE, 3, shape.limits.VERTICES))


@pytest.mark.parametrize(
    ("forms", "steps"),
    [
        (rows("1 0; 0 1; 1 -1"), 1 + 2 + 1 + 2),  # Three values, an edge, and a new ray.
        ([(2**1000, 1)], 2 * 3**2),  # One new line, of long numbers.
        ([(1, 0, 0), (0, 1, 0), (0, 0, 2**2000)], 1 + 2 * 4),  # Three values, two of a long row.
    ],
)
def test_the_steps_in_finding_vertices_are_counted(forms, steps):
    needs("VERTEX_WORK", steps, lambda: shape.cone_of(forms, len(forms[0])))


def test_generators_are_sorted_and_orthogonal_to_the_lines():
    found = shape.generators(whole(3), shape.cone_of(rows("1 0 0; -2 1 1"), 3))
    assert found == {"vertices": [], "rays": [(1, 1)], "lines": [(1, -1)], "points": [(1, 1)]}
    found = shape.generators(whole(3), shape.cone_of(rows("0 0 1; 0 14 -13; 196 -210 -1"), 3))
    assert found["vertices"] == [(0, 0), (Fraction(13, 14), 1), (Fraction(14, 15), 0)]


def test_volume_and_centroid():
    def measure(text):
        forms = rows(text)
        return volume_and_centroid(whole(len(forms[0])), shape.cone_of(forms, len(forms[0])))

    trapezium = "0 1 0; 0 0 1; 3 -1 -1; 1 0 -1"
    assert measure(trapezium) == (Fraction(5, 2), (Fraction(19, 15), Fraction(7, 15)))
    octahedron = ";".join(f"1 {x} {y} {z}" for x, y, z in product([1, -1], repeat=3))
    assert measure(octahedron) == (Fraction(4, 3), (0, 0, 0))
    assert sorted(maximal([0b011, 0b001, 0b110, 0b110])) == [0b011, 0b110]
    needs("VOLUME_DIMENSION", 2, lambda: measure(trapezium))
    needs("FACES", 5, lambda: measure(trapezium))
    needs("DIGITS", 2 * 30, lambda: measure(f"0 1; 1 -{2**99}"))
    needs("DIGITS", 303, lambda: measure(f"0 1; {2**999} -1"))


def walled(text):
    forms = rows(text)
    return shape.Shape(whole(len(forms[0])), forms, [])


STRIP = "-1 1 0; 3 -1 0; -1 0 1; 9 0 -1"  # [1, 3] by [1, 9].


@pytest.mark.parametrize(
    ("text", "circuit", "active", "radius", "centre"),
    [
        (STRIP, [0, 1], [0, 2], 1, [2, 2]),
        ("1 1 0; 1 -1 0; 9 0 1; 9 0 -1; 2 1 1", [0, 1], [], 1, [0, 0]),
        ("1 1 0; 1 -1 0; 9 0 1; 9 0 -1", [0, 1], [0], 1, [0, 0]),
        ("0 1 0; 0 0 1; 12 -3 -4", [0, 1, 2], [0, 1], 1, [1, 1]),
        ("0 1 0; 0 0 1; 2 -1 -1", [0, 1, 2], [0, 1], 2 - sqrt(2), [2 - sqrt(2)] * 2),
        ("1 1 1; 1 -1 -1; 9 1 -1; 9 -1 1", [0, 1], [], sqrt(0.5), [0, 0]),
    ],
)
def test_the_chebyshev_centre(text, circuit, active, radius, centre):
    found = centres.check_chebyshev(walled(text), {"circuit": circuit, "active": active}, 3)
    assert [ends(x) for x in (found[0], *found[1])] == [(x, x) for x in (radius, *centre)]


@pytest.mark.parametrize(
    ("text", "circuit", "active", "words"),
    [
        (STRIP, [0, 1, 2, 3], [], "too many"),
        (STRIP, [0, 1], [0, 1, 2], "too many"),
        (STRIP, [0, 4], [], "at most 3"),
        (STRIP, [0, 2], [], "do not balance"),
        (f"{STRIP}; 1 0 0", [4], [], "do not balance"),
        (STRIP, [0, 1], [0, 1], "not independent"),
        (STRIP, [0, 1], [0, 3], "nearest to 0"),
        (STRIP, [0, 1], [0], "crosses"),
        (STRIP, [2, 3], [0, 2], "crosses"),
        ("1 1 0; 1 -1 0; 9 0 -1; 1 1 1", [0, 1], [], "crosses"),
    ],
)
def test_a_false_chebyshev_centre_is_refused(text, circuit, active, words):
    with refused(words):
        centres.check_chebyshev(walled(text), {"circuit": circuit, "active": active}, 3)


def test_a_quotient_gets_its_digits_despite_cancellation():
    near = fmpq(14142135623730950488016887242096980785696718753769, 10**49)

    def quotient():
        return centres._quotient(functions.sqrt(fmpq(2)) - near, fmpq(3), 20)

    assert quotient().rel_accuracy_bits() > 4 * 20 + 64
    needs("PRECISION", 2 * (4 * 20 + 128), quotient)
    assert centres._quotient(fmpq(1), fmpq(3), 20) == fmpq(1, 3)
    assert ends(centres._quotient(fmpq(1), functions.sqrt(fmpq(2)), 3)) == (sqrt(0.5),) * 2


def test_the_analytic_centre_is_enclosed_as_lemma_12_says():
    def enclose(point):
        witness = {"point": [point], "precision": 64}
        return centres.check_analytic(walled("0 1; 4 -1; 4 -1"), witness)[0]

    # At 1 the gradient is 1/3, and M is 11/9.
    decrement = 1 / sqrt(11)
    reach = 3 / sqrt(11) * decrement / (1 - decrement)
    assert ends(enclose(1)) == (1 - reach, 1 + reach)
    assert enclose(1).contains(arb(4) / 3)
    for point, words in [(0, "strictly inside"), (5, "strictly inside"), ("3.9", "near the")]:
        with refused(words):
            enclose(point)
    square = {"point": [2, 5], "precision": 64}
    needs("WORK", 64 * 4 * 4, lambda: centres.check_analytic(walled(STRIP), square))


def test_a_region_of_one_point_is_its_own_centre():
    witness = {
        "hull": {"circuits": [], "point": [1], "bounded": []},
        "facets": {"rows": [0], "points": [[0]]},
        "chebyshev": {"circuit": [], "active": []},
        "analytic": {"point": [], "precision": 64},
    }
    asked = RegionQuestion(("facets", "volume", "chebyshev", "analytic"))
    found = derive_region(system("-3 1", equations={1}), asked, witness)
    assert (found["dimension"], found["facets"], found["volume"]) == (0, [], 0)
    ball = found["chebyshev"]
    assert [x.value for x in (ball["radius"], *ball["centre"], *found["analytic"])] == [0, 3, 3]
