"""Formulas, exact numbers and losses, against identities and against Python's floats."""

import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest
from flint import acb, arb, fmpq

from support.small import ends, exact, lowered, needs
from verify.kernel.objective import make_loss
from verify.model import functions, symbolic
from verify.model.errors import InputError, LimitError, UndecidedError
from verify.model.formulas import Formula
from verify.model.loss_formulas import parse_loss
from verify.model.losses import NAMED
from verify.model.rationals import digit_count, exact_value, parse_rational
from verify.model.symbolic import X, ball, sign

FORMULAS = [
    "+x - 2*x^3 + 1/x",
    "x^-2 + x^0 + x^(3/2) + x^(-1/2) + x^(1/3) + 2^x",
    "exp(2*x)*exp(x)*log(x + 2)*pi",
    "sqrt(1 + x^2)*sqrt(8/3)/sqrt(2)",
    "sin(2*x)^2 + 3*cos(x^2)*sin(x)",
    "1/(1 + exp(x))^2 - 1/(2*sqrt(3)) + 1/(2*x)",
]


def by_floats(text, x):
    return eval(text.replace("^", "**"), vars(math) | {"x": x})  # noqa: S307


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_its_derivative_and_its_numerator(text):
    value, at, step = exact(text), fmpq(3, 4), 1e-5
    expected = by_floats(text, 0.75)
    slope = (by_floats(text, 0.75 + step) - by_floats(text, 0.75 - step)) / (2 * step)
    assert ends(ball(value, arb(at))) == (expected, expected)
    assert ends(functions.substitute(value, at)) == (expected, expected)
    assert ends(ball(functions.derivative(value), arb(at))) == (slope, slope)
    assert ball(symbolic.numerator(value), arb(at)) * expected > 0


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sqrt(8)", "2*sqrt(2)"),
        ("sqrt(6)", "sqrt(2)*sqrt(3)"),
        ("sqrt(1/2)", "1/sqrt(2)"),
        ("sqrt(0) + 0^(1/3) + 0^pi + log(1)", "0"),
        ("exp(0) + exp(x)*exp(-x) + x^0", "3"),
        ("exp(x)^2", "exp(2*x)"),
        ("sin(x)^2 + cos(x)^2", "1"),
        ("x^(1/2)*x^(3/2)", "x*x"),
        ("cos(pi/3) + sin(pi/6) + cos(pi)", "0"),
        ("cos(pi/2) + sin(0)", "0"),
        ("cos(pi/7) + cos(6*pi/7)", "0"),
        ("(x + 1)*(x - 1)", "x^2 - 1"),
    ],
)
def test_equal_values_get_one_form(left, right):
    assert exact(left) == exact(right)


def test_multiples_of_pi():
    for k in (-13, -8, -3, -1, 0, 1, 2, 4, 5, 6, 7, 9, 10, 15):
        for name in ("sin", "cos"):
            for angle in (f"{k}*pi/6", f"{k}*pi/7"):
                assert ends(exact(f"{name}({angle})")) == (by_floats(f"{name}({angle})", 0),) * 2


def test_a_numerator_is_multiplied_by_even_powers_only():
    assert symbolic.numerator(exact("1/x")) == X
    assert symbolic.numerator(exact("1 + (1/x)^2")) == exact("x^2 + 1")
    assert symbolic.numerator(exact("1/(1 + 1/x)")) == exact("x^2 + x")


def test_a_sign_is_proved_or_undecided():
    texts = ["pi - 3", "3 - pi", "1/(1 + pi) + pi/(1 + pi) - 1", "exp(1e-60) - 1", "1 - exp(1e-60)"]
    assert [sign(exact(text)) for text in texts] == [1, -1, 0, 1, -1]
    with pytest.raises(UndecidedError, match="told apart from zero"):
        sign(exact("log(6) - log(2) - log(3)"))
    assert symbolic.term([(*symbolic.atoms(X), 1)], fmpq(0)) == 0
    assert symbolic.term([], fmpq(2)) == 2


@pytest.mark.parametrize("side", [1, -1])
def test_a_ball_that_touches_zero_gives_no_sign(monkeypatch, side):
    touching = arb(0, 1).nonnegative_part()
    monkeypatch.setattr(symbolic, "ball", lambda _: -touching if side < 0 else touching)
    with pytest.raises(UndecidedError, match="told apart from zero"):
        sign(side * symbolic.PI)


def test_a_logarithm_is_not_finite_across_its_branch_cut():
    assert not symbolic.log_ball(acb(-1, arb(0, 0.1))).is_finite()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 $ 2", "stray"),
        ("y", "unknown name"),
        ("2 x", "not a formula"),
        ("sqrt", "not a formula"),
        ("x(2)", "not a formula"),
        ("1/(pi - pi)", "division by zero"),
        ("0^-1", "division by zero"),
        ("0^(-1/3)", "logarithm of zero"),
        ("0^x", "logarithm of zero"),
        ("0^(1/(1 + pi) + pi/(1 + pi) - 1)", "logarithm of zero"),
        ("log(0)", "logarithm of zero"),
        ("sqrt(-1)", "below zero"),
        ("exp(-10001)", "for an exponent"),
        ("2^-10001", "for an exponent"),
        ("(" * 201 + "1" + ")" * 201, "nesting"),
    ],
)
def test_a_formula_without_a_value_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        exact(text)


def test_a_formula_records_where_it_is_analytic():
    formula = Formula("1/(x - 1) + log(x) + sqrt(2)", ["x"])
    formula.evaluate({"x": X})
    assert formula.conditions == [exact("(x - 1)^2"), X]


@pytest.mark.parametrize(
    ("limit", "amount", "text"),
    [
        ("FORMULA_TOKENS", 3, "1 + 2"),
        ("FORMULA_NESTING", 2, "--1"),
        ("FORMULA_TERMS", 3, "1 + x + pi"),
        ("FORMULA_TERMS", 4, "(x + 1)*(x - 1)"),
        ("FORMULA_POWER", 3, "x*x*pi"),
        ("FORMULA_POWER", 4, "sqrt(2)^4"),
        ("FORMULA_WORK", 4, "(x + 1)*(x + 2)*x"),
        ("EXPONENT", 5, "exp(5)"),
        ("EXPONENT", 5, "1e-5"),
        ("DIGITS", 5, "00.000"),
        ("DIGITS", 12, "1e6*1e6"),
        ("DIGITS", 12, "(512 + x)^4"),
    ],
)
def test_each_limit_on_a_formula_is_reached_exactly(limit, amount, text):
    needs(limit, amount, lambda: exact(text))


def test_an_inner_budget_is_part_of_the_outer_one():
    with lowered("FORMULA_WORK", 3):
        assert exact("(x + 1)*(x + 2)") == exact("(x + 2)*(x + 1)")
        with symbolic.budgeted():
            exact("(x + 1)*(x + 2)")
            with pytest.raises(LimitError, match="products of terms"):
                exact("x*x")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("-1.25e-1", fmpq(-1, 8)),
        (" +.5E2 ", 50),
        ("1e0", 1),
        ("-2 / 6", fmpq(-1, 3)),
        ("1/1", 1),
        (Decimal("0.1"), fmpq(1, 10)),
        (Fraction(1, 3), fmpq(1, 3)),
        (0.25, fmpq(1, 4)),
        (True, None),
        (math.inf, None),
        (".", None),
    ],
)
def test_numbers_are_read_exactly(value, expected):
    assert exact_value(value) == expected


def test_long_numbers_and_zero_denominators_are_refused():
    needs("DIGITS", 3, lambda: parse_rational("1/001"))
    assert digit_count(fmpq(1, 10**100)) == 99
    with pytest.raises(InputError, match="division by zero"):
        parse_rational("1/0")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bradley-terry", "log(1 + exp(x))"),
        ("exponential", "exp(x)"),
        ("probit", "-log(erfc(x/sqrt(2))/2)"),
        ("squared", "(1 + x)^2"),
        ("x + exp(2*x)", "x + exp(2*x)"),
    ],
)
def test_a_loss_and_its_two_derivatives(name, text):
    loss, step = make_loss(name, {}), 1e-3
    low, value, high = (by_floats(text, 0.5 + k * step) for k in (-1, 0, 1))
    found = loss.value(arb(0.5)), loss.slope(arb(0.5)), loss.curvature(arb(0.5))
    expected = value, (high - low) / (2 * step), (high - 2 * value + low) / step**2
    assert tuple(map(float, found)) == pytest.approx(expected, rel=1e-5)
    assert loss.balanced == (name in ("bradley-terry", "squared"))
    assert loss.increasing == (name in ("bradley-terry", "exponential", "probit"))


def test_the_hinge_has_no_derivatives():
    hinge = NAMED["hinge"]
    assert [hinge.value(arb(x)) for x in (-3, 2)] == [0, 3]
    assert not hinge.slope(arb(2)).is_finite()
    assert not hinge.curvature(arb(2)).is_finite()


def test_a_formula_is_balanced_only_if_that_is_shown():
    assert make_loss("x + sqrt(1 + x^2)", {}).balanced
    assert make_loss("x/2 - 5", {}).balanced
    found = {"exp(x) + x^3": [], "x + x^2 + x^4": []}
    for text, most in product(found, range(100)):
        with lowered("FORMULA_WORK", most), suppress(LimitError):
            found[text].append(make_loss(text, {}).balanced)
    assert set(found["exp(x) + x^3"]) == {False}
    # This one is balanced, but some budgets end during the test for that.
    assert list(dict.fromkeys(found["x + x^2 + x^4"])) == [False, True]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x^2", "must rise"),
        ("exp(-x)", "must rise"),
        ("sqrt(x)", "no derivative"),
        ("log(x - 1)", "no derivative"),
        ("logistic", "neither a named loss"),
    ],
)
def test_a_loss_must_rise_at_zero(text, words):
    with pytest.raises(InputError, match=words):
        make_loss(text, {})


def test_a_loss_keeps_x_for_itself_and_reports_limits_as_such():
    with pytest.raises(InputError, match="no parameter may be called x"):
        parse_loss("x", ["x"])
    needs("FORMULA_TOKENS", 3, lambda: parse_loss("x + 1", []))
