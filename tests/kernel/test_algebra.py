"""Ranks, spans, features and proofs of positivity, against values that are known in advance."""

from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from support.small import (
    array,
    ends,
    exact,
    matrix,
    needs,
    problem,
    question,
)
from verify.kernel import rank
from verify.kernel.features import PolynomialFeatures
from verify.kernel.free import FreeFeatures
from verify.kernel.objective import is_proved_convex, make_loss
from verify.kernel.positivity import is_positive
from verify.kernel.problem import Problem
from verify.kernel.spans import spanning_forest
from verify.kernel.stored import StoredFeatures
from verify.kernel.vectors import length
from verify.model import arrays, limits, loss_formulas
from verify.model.errors import InputError, UndecidedError
from verify.model.instance import Instance
from verify.model.symbolic import X, sign


def polynomial(text, degree=1):
    rows = matrix(text)
    return PolynomialFeatures(rows, "xyz"[: len(rows[0])], degree)


@pytest.mark.parametrize(
    ("text", "weakly", "strictly"),
    [
        ("1", True, True),
        ("0", True, False),
        ("-1", False, False),
        ("x", False, False),
        ("x^2", True, False),
        ("x^2 + 1", True, True),
        ("x^2 - 1", False, False),
        ("(x - 1)^2", True, False),
        ("-x^2 - 1", False, False),
        ("x^2/2 + 1/2", True, True),
        ("x^2 + exp(x)", True, True),
        ("exp(x) + x^2*exp(2*x)", True, True),
        ("exp(x) - x^2", False, False),
        ("1 + sin(x)", True, False),
        ("1 + sin(x) + exp(x)", True, True),
        ("2 - cos(x)", True, True),
        ("1 + 2*sin(x)", False, False),
        ("1 - 2*sin(x)", False, False),
        ("x^2 + x^2*cos(x)", True, False),
        ("x + x*cos(x)", False, False),
        ("log(x^2 + 2)", True, True),
        ("log(x^2 + 1)", None, False),
        ("log(x^2 + 1/2)", False, False),
        ("log(2)*log(x^2 + 1/2)*exp(x)", False, False),
        ("pi/(1 + x^2)", True, True),
        ("sqrt(x^2 + 1) - x", True, True),
        ("x - sqrt(x^2 + 1)", False, False),
        ("sqrt(x^2 + 1) - 2*x", False, False),
        ("2*sqrt(x^2 + 1) - 2*x", True, True),
        ("sqrt(x^2 + 1) - 1", None, False),
        ("1 - sqrt(x^2 + 1)", False, False),
        ("x^2 + 2 - sqrt(x^2 + 1)", True, True),
        ("x^2 + 1 - sqrt(x^2 + 1)", None, False),
        ("sqrt(x^2 + 1) - x^2 - 2", False, False),
        ("sqrt(2)*x^2 + sqrt(x^2 + 1) - x", None, None),
        ("log(6) - log(2) - log(3)", None, False),
    ],
)
def test_positivity_is_proved_only_where_it_is_true(text, weakly, strictly):
    """None stands for something true that need not be proved."""
    assert weakly in (None, is_positive(exact(text), strictly=False))
    assert strictly in (None, is_positive(exact(text), strictly=True))


@pytest.mark.parametrize(
    ("text", "convex"),
    [
        ("hinge", True),
        ("x", True),
        ("x + x^4", True),
        ("x + x^3", False),
        ("x + sqrt(x^2 + 1)", True),
        ("-log(1 - x)", False),
        ("x + 0*sqrt(x^2 + 1) + 0*sqrt((x - 1)^2)", False),
    ],
)
def test_a_convex_loss_must_be_analytic_everywhere(text, convex):
    assert is_proved_convex(make_loss(text, {})) is convex


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1 2; 2 4", 1),
        ("1 sqrt(2); 2 2*sqrt(2)", 1),
        ("1 2; sqrt(2) 2*sqrt(2)", 1),
        ("0 0; 1 sqrt(2); 2 2*sqrt(2); 1/9 0", 2),
    ],
)
def test_rank(rows, expected):
    assert rank.rank(matrix(rows), 2) == expected


def test_a_rank_that_needs_an_irrational_dependency_is_undecided():
    with pytest.raises(UndecidedError, match="rank of a matrix"):
        rank.rank(matrix("0 0; 1 sqrt(2); sqrt(2) 2"), 2)


@pytest.mark.parametrize("unit", ["1", "sqrt(2)"])
def test_membership_of_a_span(unit):
    rows = matrix(f"0 {unit} {unit} 0; 0 0 0 {unit}")
    assert rank.in_span(rows, matrix("0 2 2 3; 0 1 0 0"), 4) == [True, False]
    assert rank.axes_in_span(rows, 4) == [False, False, False, True]
    assert rank.in_span(matrix("1 0"), matrix(f"{unit} 0; 0 {unit}"), 2) == [True, False]


def test_irrational_rows_are_tried_against_a_whole_matrix_of_axes():
    needs("MATRIX_CELLS", 9, lambda: rank.axes_in_span(matrix("sqrt(2) 0 0"), 3))


def test_free_rewards_span_by_components():
    free, pairs = FreeFeatures(4), [(0, 1), (1, 0), (1, 2)]
    assert spanning_forest(pairs, 4)[0] == [0, 2]
    assert free.spanned(pairs, [(0, 2), (0, 3)]) == [True, False]
    assert free.spanned_axes(pairs) == [False] * 4
    assert free.reach(pairs[1:]) == [2] * 4
    assert [r.is_finite() for r in free.reach(pairs)] == [False] * 4
    assert free.vectors([(0, 1), (2, 2)]) == matrix("-1 1 0 0; 0 0 0 0")
    assert (free.alike(1, 1), free.alike(0, 1)) == (True, False)
    needs("MATRIX_CELLS", 12, lambda: free.vectors(pairs))


@pytest.mark.parametrize("features", [FreeFeatures(3), polynomial("1 0 0; 0 1 0; 0 0 1")])
def test_every_pair_of_vectors_must_be_orthogonal(features):
    across, along = {0: fmpq(1), 1: fmpq(-1)}, {0: fmpq(1), 1: fmpq(1)}
    assert features.orthogonal([across], [along, {2: fmpq(1)}])
    assert not features.orthogonal([across], [along, across])


def test_polynomial_features_are_the_monomials():
    features = polynomial("2 3; 1 0", 2)
    assert features.names == ["x", "y", "x^2", "x*y", "y^2"]
    assert features.rows == matrix("2 3 4 6 9; 1 0 1 0 0")
    assert features.combine({0: fmpq(2), 1: fmpq(-1)}) == matrix("3 6 7 12 18")[0]
    needs("MONOMIALS", 5, lambda: polynomial("2 3", 2))
    needs("MATRIX_CELLS", 10, lambda: polynomial("2 3; 1 0", 2))
    needs("MATRIX_DIGITS", (4 + 1) * 2 * 5, lambda: polynomial("1000 3; 1 0", 2))
    with pytest.raises(InputError, match="no coordinates"):
        PolynomialFeatures([[]], [], 1)
    with pytest.raises(InputError, match="share a name"):
        PolynomialFeatures(matrix("1 2"), ["x", "x^2"], 2)


def test_the_table_of_balls_follows_the_precision():
    features = polynomial("1/3")
    for bits in (64, 640):
        with ctx.workprec(bits):
            assert features.rewards([arb(1)])[0].rel_accuracy_bits() > bits - 9


def test_spans_and_reach_of_polynomial_features():
    features, first = polynomial("0 0; 2 0; 0 4; 6 0"), [(0, 1)]
    assert features.vectors([(1, 2)]) == matrix("-2 4")
    needs("MATRIX_CELLS", 6, lambda: features.vectors(first * 3))
    assert features.spanned(first, [(0, 3), (3, 0), (1, 3)]) == [True] * 3
    assert features.spanned(first, [(0, 3), (3, 0), (0, 2)]) == [True, True, False]
    assert features.spanned([(0, 1), (1, 0), (0, 2)], [(2, 3)]) == [True]
    assert features.spanned_axes(first) == [True, False]
    assert features.spanned_axes([(0, 1), (0, 2)]) == [True, True]
    assert list(map(ends, features.reach(first))) == [(0.5, 0.5), (0, 0)]
    assert list(map(ends, features.reach([(0, 1), (0, 2)]))) == [(0.5, 0.5), (0.25, 0.25)]
    for pairs in ([(0, 1), (0, 3)], [(0, 1), (0, 2), (1, 2)]):
        assert [r.is_finite() for r in features.reach(pairs)] == [False] * 2


def test_a_length_is_an_upper_bound():
    assert length([arb(3), arb(-4)]) == 5
    assert length([arb(0, 2)]) >= 2


def test_stored_features_agree_with_exact_ones(monkeypatch):
    monkeypatch.setattr("verify.kernel.stored._BLOCK", 2)
    rows = [[0.1, 2], [3, -4], [1e300, 1e-300], [5, 6], [7, 8]]
    points = arrays.Points(array(rows), "abcde")

    def features(candidates, degree=1):
        voters = [{"direction": [1, 0]}]
        return Problem(Instance(candidates, voters, rule={"degree": degree}), question()).features

    stored, plain = features(points), features(dict(points))
    assert (type(stored), type(plain)) == (StoredFeatures, PolynomialFeatures)
    assert stored.rows.array is points.array
    assert features(points, 2).rows == features(dict(points), 2).rows
    assert dict(points)["a"] == (Fraction(0.1), 2)
    for theta in matrix("1/3 -2/7; sqrt(2) 1"):
        assert stored.exact_rewards(theta) == plain.exact_rewards(theta)
    factors = list(map(arb, [0, 2, 0, 3, 4]))
    assert stored.combine_balls(factors) == plain.combine_balls(factors) == [49, 42]
    for pairs in [(1, 3), (4, 1), (4, 3)], [(3, 4)], [], [(1, 3), (3, 1), (1, 4), (4, 3)]:
        forces, theta = list(map(arb, range(2, len(pairs) + 2))), [arb(3), arb(-0.5)]
        assert stored.arguments(pairs, theta) == plain.arguments(pairs, theta)
        assert stored.combine_pairs(pairs, forces) == plain.combine_pairs(pairs, forces)
    monkeypatch.setattr("verify.kernel.stored._BLOCK", 1)
    assert stored.arguments([(1, 3)], [arb(1), arb(10)]) == [102]
    other = features(arrays.Points(array([[0, k] for k in range(5)]), "abcde"))
    assert other.arguments([(1, 3)], [arb(1), arb(10)]) == [20]
    assert stored._converted([(1, 3)]) is features(points)._converted([(1, 3)])
    assert stored.combine_pairs([(1, 3), (4, 3)], [arb(1), arb(3)]) == [-4, 4]
    monkeypatch.setattr("verify.kernel.stored._FLOAT_SPAN", 80)  # Too few bits for some rows.
    assert stored.exact_rewards([fmpq(1)] * 2) == plain.exact_rewards([fmpq(1)] * 2)


def test_a_combination_leaves_out_what_cancels():
    one = fmpq(1)
    assert problem(3, "ab bc").objective.combination([(0, one), (1, one)]) == {0: -1, 2: 1}


def test_the_sign_of_a_formula_in_x_is_unknown():
    with pytest.raises(UndecidedError, match="may change with x"):
        sign(X)


def test_a_loss_is_not_balanced_if_that_is_too_long_to_work_out(monkeypatch):
    def too_long(_):
        raise limits.FORMULA_WORK.error("")

    monkeypatch.setattr(loss_formulas, "numerator", too_long)
    assert not loss_formulas.formula_loss("log(1 + exp(x))", {}).balanced
