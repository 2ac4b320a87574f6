"""Losses and formulas: their values, and what is and is not proved convex."""

import pytest
from flint import arb, ctx, fmpq

import verify
from support import oracle
from verify.kernel.objective import is_proved_convex, make_loss
from verify.model.formulas import Formula
from verify.model.symbolic import sign


@pytest.mark.parametrize("name", oracle.LOSSES)
@pytest.mark.parametrize("x", [-7, -0.5, 0.125, 3])
def test_values_and_derivatives_match_numerical_ones(name, x):
    loss = make_loss(name, {})
    expected = oracle.mp.diffs(oracle.LOSSES[name], x, 2)
    with ctx.workprec(200):
        for function, value in zip((loss.value, loss.slope, loss.curvature), expected, strict=True):
            assert abs(function(arb(x)) - arb(str(value))) < 1e-40


@pytest.mark.parametrize(
    "text",
    [
        "(1 + x)^4",
        "2^x",
        "exp(exp(x))",
        "-log(1/(1 + exp(x)))",
        "log(1 + exp(x))^2",
        "0.9*log(1 + exp(x)) + 0.1*log(1 + exp(-x))",
        "sqrt(1 + (x + 1)^2)",
        "(x + sqrt(x^2 + 1))^2",
        "x + 2*x^2 + cos(x)",
    ],
)
def test_convex_formulas_are_proved(text):
    assert is_proved_convex(make_loss(text, {}))


@pytest.mark.parametrize(
    "text",
    [
        "1/(1 + exp(-x))",
        "x*exp(x)",
        "exp(x) - 1e-50*x^2",
        "x + x^2 + 1e-40*x^3",
        "x + x^2 - exp(-(x - 1000)^2)*1000",
        "x + x^2 + cos(2*x)",
        "x/100 + x^2/2 + log(1/2)*(x^2 + 2*cos(x))",
        "x + x^2 + 0*log(1 + log(1/2)*(1 - cos(x)))",
        "-log(1 - x)",
        "1/(1 - x)",
        "x + x^2 + 0*sqrt(x + 5)",
        "exp(x) + (x - 3)/(x - 3)",
    ],
)
def test_formulas_that_bend_or_break_somewhere_are_not_proved(text):
    assert not is_proved_convex(make_loss(text, {}))
    assert verify.certify("four-candidates", loss=text).verdict == "undecided"


def test_an_assumption_is_carried_into_every_output(cli):
    loss = "x + x^2 + sin(x)^2/4 + log(2 + cos(x))/10"
    assert cli("certify", "four-candidates", "--loss", loss).status == 3
    run = cli("certify", "four-candidates", "--loss", loss, "--assume-convex", "-o", "c.json")
    assert "Assumed, not proved" in run.out
    assert "Assumed, not proved" in cli("check", "c.json").out
    assert len(cli("check", "c.json", "--json").json["assumptions"]) == 1


def test_a_formula_for_a_named_loss_gives_its_answer():
    named = verify.certify("four-candidates").violations[0].margin
    assert named.midpoint in verify.certify("four-candidates", loss="log(1+exp(x))").rewards["b"]


def test_a_loss_that_is_unbounded_below_has_no_minimiser():
    assert verify.certify("four-candidates", loss="x").verdict == "no-minimiser"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", fmpq(1, 2)),
        ("0.1 + 0.2", fmpq(3, 10)),
        ("sqrt(8) - 2*sqrt(2)", 0),
        ("cos(pi/3) + sin(7*pi/6)", 0),
        ("sin(1)^2 + cos(1)^2", 1),
        ("1/(1 + sqrt(2)) - sqrt(2)", -1),
    ],
)
def test_formulas_are_exact(text, value):
    assert sign(Formula(text, ()).evaluate({}) - value) == 0
