"""Each hypothesis of Lemmas 15 to 17, against integrals that have a closed form."""

from math import cos, exp, pi

import pytest
from flint import acb, arb, ctx, fmpq

from support.small import blur, ends, needs, question, refused
from verify.kernel.uniform import directions, integrals, minimiser
from verify.kernel.uniform.spread import UniformProblem, is_zero
from verify.kernel.witness import read
from verify.model.errors import InputError, LimitError
from verify.model.formulas import Formula
from verify.model.instance import Instance

TOLERANCE = arb(2) ** -30
AREAS = {1: 2, 2: 2 * pi, 3: 4 * pi, 4: 2 * pi**2, 5: 8 * pi**2 / 3, 6: pi**3, 7: 16 * pi**3 / 15}


def setting(*voters, axiom="po", assume=False, **rule):
    """A voter is a direction, or a weight and a direction."""
    pairs = [v if isinstance(v, tuple) else (1, v) for v in voters]
    listed = [{"weight": weight, "direction": direction} for weight, direction in pairs]
    given = Instance({}, listed, rule={"loss": "squared"} | rule)
    return given, question(axiom, data="uniform", assume_convex=assume)


def uniform(*voters, **terms):
    return UniformProblem(*setting(*voters, **terms))


@pytest.mark.parametrize("size", range(2, 8))
@pytest.mark.parametrize("angle", [0.5, 2])
def test_the_first_two_moments_of_a_half_sphere(size, angle):
    cosine, sine = arb(angle).cos(), arb(angle).sin()
    found = integrals.half_sphere(lambda t: t + t * t, cosine, sine, size, TOLERANCE)
    expected = cos(angle) * AREAS[size - 1] / (size - 1) + AREAS[size] / (2 * size)
    assert ends(found) == (expected, expected)
    rate = integrals.turning_rate(lambda _: acb(1), arb(1), size, TOLERANCE)
    assert ends(rate) == (AREAS[size - 1] / (size - 1),) * 2


def test_an_angle_on_both_sides_of_a_right_one_is_covered():
    found = integrals.half_sphere(lambda t: t, arb("1e-8", "1.01e-8"), arb(1), 3, TOLERANCE)
    assert found.contains(arb.pi() * 2e-8)
    assert found.rad() < 1e-3


def test_the_integrand_is_real_on_the_line_and_not_finite_across_a_branch_cut(monkeypatch):
    def traded(cosine, size, s, c, analytic):
        seen = []
        monkeypatch.setattr(integrals, "_quadrant", lambda f, _: seen.append(f) or arb(0))
        integrals._acute(lambda t: -t / 2, arb(cosine), arb(1), size, TOLERANCE)
        return seen[-1](acb(s), acb(c), analytic)

    assert traded(0.5, 3, 0.6, 0.8, False).imag.contains(0)
    assert not traded(0, 4, 1, acb(arb(0, 0.01), 1), True).is_finite()
    assert not traded(1, 3, -1, arb(0, 0.01), True).is_finite()
    assert traded(0, 3, 1, arb(0, 1), False).real.contains(arb.pi() / 2)
    assert [integrals.power(acb(2), n) for n in range(6)] == [2**n for n in range(6)]


def test_nothing_turns_on_a_line_and_the_hinge_has_no_integral():
    assert integrals.turning_rate(lambda _: acb(1), arb(1), 1, TOLERANCE) == 0
    assert not uniform([1, 0], loss="hinge").gradient([arb(1), arb(1)], 30)[0].is_finite()


def test_the_gradient_at_zero_points_against_the_voter():
    found = uniform([0, 0, 1]).gradient([arb(0)] * 3, 30)
    assert list(map(ends, found)) == [(0, 0), (0, 0), (-2 * pi, -2 * pi)]


def test_an_error_in_an_integrand_is_not_swallowed():
    with pytest.raises(ZeroDivisionError, match="by zero"):
        integrals.half_sphere(lambda _: 1 // 0, arb(1), arb(0), 2, TOLERANCE)


@pytest.mark.parametrize("loss", ["squared", "exponential"])
def test_on_a_line_each_voter_makes_one_comparison(loss):
    asked = uniform((3, [2]), [-5], loss=loss, ridge=2, reduction="mean")
    value, slope = (28, 20) if loss == "squared" else (exp(3) + 3 * exp(-3), exp(3) - 3 * exp(-3))
    assert ends(asked.value([arb(3)], 30)) == (value / 4 + 9,) * 2
    assert ends(asked.gradient([arb(3)], 30)[0]) == (slope, slope)


@pytest.mark.parametrize("theta", [(0, 0), (0, 2), (3, -1)])
@pytest.mark.parametrize("balanced", [True, False])
def test_the_squared_loss_in_the_plane(theta, balanced):
    # One voter's loss is pi - 4 * theta . v + pi/2 * |theta|^2.
    asked, pull = uniform((2, [3, 4]), ["sqrt(2)", 0], [0, -2], [6, 8]), (2.8, 1.4)
    asked.balanced = balanced
    point = list(map(arb, theta))
    value = 5 * pi + sum(5 * pi / 2 * t * t - 4 * t * p for t, p in zip(theta, pull, strict=True))
    assert ends(asked.value(point, 30)) == (value, value)
    expected = [(5 * pi * t - 4 * p,) * 2 for t, p in zip(theta, pull, strict=True)]
    assert list(map(ends, asked.gradient(point, 30))) == expected
    assert len(asked.units) == 3


def test_uniform_data_needs_linear_rewards_a_loss_and_directions():
    for voter, change in [
        ([1], {"name": "kemeny"}),
        ([1], {"axiom": "dominance"}),
        ([1], {"degree": 2}),
        ([0, 0], {}),
    ]:
        with pytest.raises(InputError, match="uniform data needs"):
            uniform(voter, **change)
    needs("UNIFORM_CELLS", 6, lambda: uniform([1, 0], [0, 1], [1, 1]))
    assert not uniform([1], loss="exponential").balanced
    assert not uniform([1], loss="x - x^2").balanced


def test_zero_must_be_proved():
    texts = ["0", "1e-99", "log(6) - log(2) - log(3)"]
    assert [is_zero(Formula(text, ()).evaluate({})) for text in texts] == [True, False, False]


@pytest.mark.parametrize(
    ("voters", "rule", "none"),
    [
        ([[1, 1], [2, 2]], {}, True),
        ([[1, 1]], {"loss": "exp(2*x)"}, True),
        ([[1, 1]], {"ridge": 1}, False),
        ([[1, 1]], {"norm_bound": 1}, False),
        ([[1, 1]], {"loss": "squared"}, False),
        ([[1, 1]], {"loss": "x + x^2"}, False),
        ([[1, 1]], {"loss": "x + x^3"}, False),
        ([[1, 1], [-1, -1]], {}, False),
        ([[1, 1], [1, 2]], {}, False),
    ],
)
def test_descent_needs_one_direction_a_rising_loss_and_no_penalty(voters, rule, none):
    asked = setting(*voters, assume=True, **{"loss": "exponential"} | rule)
    if none:
        assert minimiser.derive_descent(*asked, {})["verdict"] == "no-minimiser"
    else:
        with refused("needs one direction"):
            minimiser.derive_descent(*asked, {})


def test_the_least_curvature_is_that_of_lemma_16():
    def least(size, longest, loss):
        return ends(minimiser.least_curvature(uniform((3, [1] * size), loss=loss), arb(longest)))

    assert least(1, 2, "exponential") == (3 * exp(-2),) * 2
    assert (
        float(minimiser.least_curvature(uniform([1], loss="x + exp(-x)/2"), arb(2))) <= exp(-2) / 2
    )
    for size, longest, h in [(2, 2, 1 / 8), (3, 2, 1 / 8), (3, 0.125, 3**-0.5)]:
        bound = 3 * 2 * AREAS[size - 1] * (1 - h * h) ** (size / 2) * h**3 / 3
        assert least(size, longest, "squared") == (bound, bound)
    assert least(2, arb(2, 1), "squared") == least(2, 3, "squared").expected
    assert least(1, 2, "-log(1 - x)") == (0, 0)
    assert minimiser.least_curvature(uniform([1, 1], loss="bradley-terry"), arb(1)) > 0
    for size, loss in [(1, "hinge"), (2, "hinge"), (1, "x + x^3"), (2, "x + x^4"), (2, "x")]:
        assert least(size, 1, loss) == (0, 0)


def derive(asked, theta, multiplier=0, **witness):
    keys = {"accuracy": 30, "theta": theta, "multiplier": multiplier, **witness}
    return minimiser.derive_uniform(*asked, keys)


def test_the_minimiser_on_a_line_is_enclosed_as_lemma_14_says():
    def box(theta, multiplier=0, **rule):  # The loss is 2 * (1 - theta)^2.
        found = derive(setting((2, [1]), axiom=None, **rule), [theta], multiplier)
        return ends(found["coefficients"]["x1"].value)

    assert box("0.94") == (0.82, 1.06)
    assert box("0.49", ridge=4) == (0.47, 0.51)
    assert box("1/2", 4, norm_bound="1/2") == (0.5, 0.5)
    gap = (0.4825**2 - 0.48**2) ** 0.5 / 2
    assert box("0.48", 2, ridge=2, norm_bound="0.4825") == (0.44 - gap, 0.52 + gap)
    for words, theta, multiplier, rule in [
        ("near the minimiser", "0.93", 0, {}),
        ("must be 0", "1/2", 4, {}),
        ("outside", "1/2", 4, {"norm_bound": "0.49"}),
        ("to curve", 1, 0, {"loss": "x"}),
        ("to be convex", 1, 0, {"loss": "x + x^3"}),
    ]:
        with refused(words):
            box(theta, multiplier, **rule)
    with pytest.raises(LimitError, match="length of the minimiser"):
        box(10**6)


def test_the_enclosure_errs_on_the_safe_side(monkeypatch):
    with refused("near the minimiser"):  # The radius and the distance are 1/8.
        derive(setting(("15/2", [1]), ridge=1), [1])
    blur(monkeypatch, minimiser, 4 * (fmpq(5009, 10000) ** 2 - fmpq(1, 4)))
    found = derive(setting((2, [1]), axiom=None, norm_bound="0.5009"), ["0.5"], 4)
    assert found["coefficients"]["x1"].value.rad() >= (0.0036 / 8) ** 0.5
    seen = []
    monkeypatch.setattr(minimiser, "least_curvature", lambda _, x: seen.append(x) or arb(0))
    with refused("to curve"):
        derive(setting([1, 1]), [1, 1])
    with ctx.workprec(999):
        assert seen[0] >= (17 * arb(2).sqrt() + 1) / 16


def test_the_minimiser_is_zero_only_if_the_voters_cancel():
    found = derive(setting([1, 0], [-1, 0], axiom=None), [0, 0])
    assert [x.value for x in found["coefficients"].values()] == [0, 0]
    assert ends(found["objective"].value) == (2 * pi, 2 * pi)
    found = derive(setting([1, 0]), [4 / pi, 0], unanimous=[1, 0])
    assert (found["verdict"], found["coefficients"]["x1"].value > 1) == ("holds", True)


def test_a_witness_settles_po_only_by_a_true_combination_or_direction():
    def settle(voters, keys, box=(1, 1), **rule):
        witness = read(minimiser.Uniform, {"accuracy": 30, "theta": [], "multiplier": 0} | keys)
        return minimiser._pareto(uniform(*voters, **rule), witness, list(map(arb, box)))

    opposed, apart, x = [[1, 0], [-2, 0]], [[1, 0], [0, 1]], {"unanimous": [1, 1]}
    assert settle(opposed, {"cancelling": [2, 1]}) == "vacuous"
    assert settle([*opposed, [0, 1]], {"cancelling": [2, 1, 0]}) == "vacuous"
    assert settle(apart, x) == settle(apart, x, (0.25, 0), loss="exponential") == "holds"
    assert settle(apart, x, (1, -1)) is None
    assert settle(apart, x, loss="x^2 + exp(x)") is None
    for keys in ({"cancelling": [0, 0]}, {"cancelling": [1, 0]}):
        with refused("do not cancel"):
            settle(apart, keys)
    with refused("not unanimous"):
        settle(apart, {"unanimous": [1, 0]})


def test_a_witness_for_po_settles_nothing_of_pmc():
    asked = setting((3, [1]), [-1], axiom="pmc")
    assert derive(asked, ["1/2"], cancelling=[1, 1])["verdict"] == "holds"
    asked = setting((2, [1, 0]), [0, 1], axiom="pmc")
    assert derive(asked, [8 / 3 / pi, 4 / 3 / pi], unanimous=[1, 1])["verdict"] == "violated"


AXES = [1, 0], [0, 1]


@pytest.mark.parametrize(
    ("axiom", "voters", "box", "verdict"),
    [
        ("po", AXES, [0.25, 0.5], "holds"),
        ("po", AXES, [1, -0.25], "violated"),
        ("po", AXES, [1, arb(0, 1)], "undecided"),
        ("po", AXES, [1, 0], "undecided"),
        ("po", AXES, None, "violated"),
        ("po", [[1, 0], ["sqrt(2)", 1]], [2, 1], "holds"),
        ("po", [[1, 0], ["sqrt(2)", 1]], [1, 1], "violated"),
        ("po", [[1, 0], [-1, 0]], [1, 0], "vacuous"),
        ("po", [[1, 0], [-1, 0]], None, "vacuous"),
        ("po", [[0, 1]], [arb(0, 1), 0.5], "holds"),
        ("po", [[1, 0], [0, 1], [1, 1]], [1, 2], "holds"),
        ("pmc", AXES, [1, 2], "holds"),
        ("pmc", [(2, [1, 0]), [0, 1]], [2, 1], "violated"),
        ("pmc", [[1, 1], [1, 0], [1, -1]], [0.5, arb(0, 0.1)], "holds"),
        ("pmc", [[-1, 1], [-1, 0], [-1, -1]], [-0.5, arb(0, 0.1)], "holds"),
        ("pmc", [[1, 1], [1, 0], [1, -1]], [arb(0, 1), arb(0, 0.1)], "undecided"),
        ("pmc", [[1, 1], [1, 0], [1, -1]], [0, 0], "undecided"),
        ("pmc", [[1, 2], [1, 0], [1, -1]], [0.5, arb(0, 0.1)], "undecided"),
        ("pmc", [[1, 0], [-1, 1], [-1, -1]], [1, 0], "vacuous"),
    ],
)
@pytest.mark.parametrize("loss", ["squared", "exponential"])
def test_the_verdict_over_all_directions(loss, axiom, voters, box, verdict):
    asked = uniform(*voters, axiom=axiom, loss=loss)
    assert directions.judge_directions(asked, box and list(map(arb, box)))[0] == verdict


def test_a_violation_comes_with_a_demanded_direction():
    found = directions.judge_directions(uniform([0, 1]), [arb(0), arb(-1)])
    assert found == ("violated", [0, 1])


def test_voters_look_alike_only_if_their_weights_and_angles_agree():
    def count(*voters):
        return len(directions.symmetric_sums(uniform(*voters, loss="exponential")))

    assert count(*AXES) == 1
    assert count((2, [1, 0]), [0, 1]) == 2
    assert count([3, 4], [1, 0], [3, -4]) == 2
    assert count([3, 4], [1, 0], [4, -3]) == 3
    needs("CELLS", 5, lambda: directions.judge_directions(uniform(*AXES), None))


def test_a_minimiser_that_may_be_zero_meets_no_demand(monkeypatch):
    monkeypatch.setattr(directions, "symmetric_sums", lambda _: [[fmpq(0)]])
    assert directions.judge_directions(uniform([1]), [arb(0)])[0] == "undecided"


def test_without_a_unanimous_direction_the_cones_decide():
    assert derive(setting([1]), [1])["verdict"] == "holds"


def test_a_multiplier_is_not_negative():
    with refused("negative"):
        derive(setting([1], norm_bound=9), [1], multiplier=-1)


def test_zero_is_the_minimiser_only_if_the_loss_or_a_ridge_curves_there():
    flat = {"loss": "x + x^4", "norm_bound": "1/100"}
    with refused("not proved to curve"):
        derive(setting([1], [-1], **flat), [0], multiplier=1)
    assert derive(setting([1], [-1], **flat, ridge=1), [0], multiplier=1)
