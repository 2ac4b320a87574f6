"""SymPy expressions in, and the loss, its gradient and exact results out."""

from fractions import Fraction

import pytest
import sympy
from sympy import E, Rational, Symbol, exp, log, pi, sqrt

import verify

x, h = sympy.symbols("x h")
FOUR = "four-candidates"


def test_an_expression_goes_wherever_a_formula_does():
    def instance(root, weight, loss, name, feature):
        voters = [{"direction": [root], "weight": weight}, {"scores": {"a": weight, "b": 0}}]
        keys = {"parameters": {name: root}, "features": [feature], "rule": {"loss": loss}}
        return verify.Instance({"a": [0], "b": [weight]}, voters, **keys)

    given = instance(sqrt(2), h / 2, log(exp(x) + 1), h, Symbol("size"))
    assert given == instance("sqrt(2)", "h/2", "log(exp(x) + 1)", "h", "size")
    assert verify.fit(given, parameters={h: pi}) == verify.fit(given, parameters={"h": "pi"})
    assert verify.certify(given, [("b", "a")], for_all=(h, 3, 4)).verdict == "holds"
    assert verify.generate("one-copy", loss=exp(x)).rule.loss == "exp(x)"


@pytest.mark.parametrize(
    "value",
    [E, E**h, -(h**-2), (-h) ** 3, 2 ** -h, h ** Rational(-1, 3), 1 / sqrt(h), 0.1 * h, h**0.5,
     1 / (h * (h + 1)), sympy.cos(pi * h / 7), sympy.Float(0.1), h ** (h**2), (h + 1) ** -h],
    ids=str,
)  # fmt: skip
def test_an_expression_keeps_its_value(value):
    instance = verify.Instance({"a": [0], "b": [value]}, [{"direction": [1]}], parameters={h: 3})
    reward = verify.certify(instance, coefficients=[1], digits=30).rewards["b"]
    exact = value.xreplace({f: Rational(f) for f in value.atoms(sympy.Float)}).subs(h, 3)
    assert abs(reward.midpoint - Fraction(str(exact.evalf(50)))) < Fraction(1, 10**24)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (Symbol("pi"), "cannot be called"),
        (Symbol("h + 1"), "cannot be called"),
        (Symbol("__import__('os').getcwd()"), "cannot be called"),
        (sympy.Function("exp")(h), "cannot be used"),
        (sympy.tan(h), "cannot be used"),
        (sympy.I, "cannot be used"),
        (sympy.oo, "cannot be used"),
        (h > 0, "one expression"),
        (h - Symbol("h", positive=True), "one name"),
        (Symbol("k"), "unknown name 'k'"),
    ],
)
def test_what_a_formula_cannot_say_is_refused(value, words):
    with pytest.raises(verify.InputError, match=rf"candidates\['a'\]\[0\]: .*{words}"):
        verify.Instance({"a": [value]}, [{"direction": [1]}], parameters={"h": 1})


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("one-copy", {}),
        (FOUR, {"loss": "plackett-luce", "reduction": "mean", "basis": "x1,x2^2"}),
        (FOUR, {"loss": "probit", "degree": 2, "ridge": "1/3", "reduction": "mean"}),
        (FOUR, {"loss": "exponential", "degree": "free", "ridge": 1}),
        (FOUR, {"loss": "sqrt(1 + x^2) + x/2", "basis": "x1,log(1 + x2)"}),
        (FOUR, {"rule": "majority-loss", "ridge": 1}),
    ],
)
def test_the_gradient_vanishes_at_the_certified_optimum(name, options):
    result = verify.fit(name, **options)
    form = verify.to_sympy(result)
    assert form.minimiser is None
    if result.coefficients is None:  # With a ridge, free rewards add up to 0.
        shift = sum(map(float, result.rewards.values())) / len(result.rewards)
        at = {form.coefficients[c]: float(r) - shift for c, r in result.rewards.items()}
    else:
        at = {theta: float(bounds.inf) for theta, bounds in form.bounds.items()}
    at |= form.parameters
    assert float(form.loss.xreplace(at)) == pytest.approx(float(result.objective), abs=1e-9)
    assert max(abs(float(slope.xreplace(at))) for slope in form.gradient) < 1e-8


def test_parameters_strengths_and_ties_enter_the_loss():
    voter = {"comparisons": [["a", "b", 2]], "tie_wins": [["b", "a", "1/2"]], "weight": "h"}
    keys = {"parameters": {"h": 2}, "strengths": {"a": "u", "b": "v"}}
    instance = verify.Instance({"a": [0], "b": ["h^2"]}, [voter], **keys)
    form = verify.to_sympy(instance, loss="exponential", norm_bound=2)
    t, u, v = (form.coefficients[name] for name in ("x1", "[u]", "[v]"))
    lead = h**2 * t + v - u
    assert form.loss == 2 * h * exp(lead) + h * exp(-lead) / 2
    assert form.constraint == (t**2 + u**2 + v**2 <= 4)


@pytest.mark.parametrize("loss", ["squared", "hinge"])
@pytest.mark.parametrize("price", [False, True])
def test_an_exact_minimiser_has_the_least_loss(loss, price):
    form = verify.to_sympy(verify.certify(FOUR, loss=loss, price=price))
    least = form.loss.subs(form.minimiser)
    assert Fraction(least.p, least.q) in verify.fit(FOUR, loss=loss).objective


def test_given_coefficients_are_not_passed_off_as_optimal():
    form = verify.to_sympy(verify.certify(FOUR, coefficients=[1, 1]))
    assert (form.minimiser, form.bounds) == (None, None)


@pytest.mark.parametrize("options", [{"rule": "kemeny"}, {"data": "uniform"}, {"degree": 100}])
def test_what_has_no_form_is_refused(options):
    with pytest.raises(verify.InputError, match=r"no loss|no SymPy form|for SymPy"):
        verify.to_sympy(FOUR, **options)
