"""Uniform data: integrals, minimisers, and PO and PMC over all of space."""

import json
import math
from itertools import combinations

import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, special

import verify
from support.generators import places, replace_at
from support.places import FROZEN
from verify.kernel.uniform.integrals import half_sphere
from verify.kernel.uniform.minimiser import least_curvature
from verify.kernel.uniform.spread import UniformProblem
from verify.studies.claims.section5 import half_sphere_loss, uniform, voters_only

LOSSES = {
    "bradley-terry": lambda x: np.logaddexp(0, x),
    "probit": lambda x: -special.log_ndtr(-x),
    "x + sqrt(x^2 + 4)": lambda x: x + np.sqrt(x * x + 4),
}


def decided(directions, axiom="po", weights=None, **options):
    voters = [
        {"direction": v, "weight": w} for v, w in zip(directions, weights or [1] * 99, strict=False)
    ]
    result = verify.certify(verify.Instance({}, voters), axiom, data="uniform", **options)
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate)))) == result
    return result


def test_reference_losses_and_minimisers(shared):
    entries = {
        e["id"]: e
        for e in json.loads((shared / "reference/loss-rules.json").read_text())["entries"]
    }
    for dimension, value in entries["half-sphere-loss"]["values"].items():
        assert abs(half_sphere_loss("bradley-terry", int(dimension), 60) - arb(value)) < 5e-15
    for name in ("uniform-3-to-1", "uniform-1-to-1"):
        result = verify.fit(entries[name]["instance"], data="uniform", digits=16)
        for feature, value in entries[name]["coefficients"].items():
            assert f"{float(result.coefficients[feature]):.15g}" == value


def by_quadrature(loss, size, length, angle):
    """The double integral over the disc that the sphere projects to."""

    def integrand(psi, beta):
        s = math.sin(beta)
        return loss(-length * s * math.cos(psi - angle)) * s * math.cos(beta) ** (size - 3)

    inner = integrate.dblquad(integrand, 0, math.pi / 2, -math.pi / 2, math.pi / 2, epsabs=1e-12)[0]
    return 2 * math.pi ** (size / 2 - 1) / math.gamma(size / 2 - 1) * inner


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("size", [3, 4, 7, 8])
@pytest.mark.parametrize("degrees", [0, 50, 90, 140])
def test_losses_agree_with_a_double_integral(name, size, degrees):
    expected = by_quadrature(LOSSES[name], size, 2, math.radians(degrees))
    found = half_sphere_loss(name, size, degrees)
    assert (float(found), found.rad() < 1e-15) == (pytest.approx(expected, rel=1e-9), True)


@pytest.mark.parametrize("name", ["bradley-terry", "exponential", "probit"])
@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_gradient_and_curvature_agree_with_differences(name, size):
    problem = UniformProblem(
        voters_only([[1, 2, 0, 0, 1, 3][:size], [-1] * size], name), uniform(None)
    )
    with ctx.workprec(200):
        theta, step = [arb(x) / 4 for x in [3, -5, 1, 2, 0, 1][:size]], arb(2) ** -30
        gradient = problem.gradient(theta, 90)
        for k in range(size):
            ends = [[t + s * step * (i == k) for i, t in enumerate(theta)] for s in (1, 0, -1)]
            above, here, below = (problem.value(point, 90) for point in ends)
            assert abs((above - below) / (2 * step) - gradient[k]) < 1e-14
            assert 0 < least_curvature(problem, arb(2)) < (above - 2 * here + below) / step**2


@pytest.mark.parametrize(
    ("directions", "axiom", "options", "verdict"),
    [
        ([[1, 0], [2, 0]], "po", {}, "no-minimiser"),
        ([[1, 0], [2, 0]], "po", {"loss": "squared"}, "holds"),
        ([[1, 0]], "pmc", {"norm_bound": 2, "loss": "exponential"}, "holds"),
        ([[1, 0], [-1, 0], [0, 1]], "po", {}, "vacuous"),
        ([[1, 16], [-211, -3376]], "pmc", {}, "vacuous"),
        ([[f"cos({k}*pi/5)", f"sin({k}*pi/5)"] for k in range(0, 10, 2)], "po", {}, "vacuous"),
        ([[1, 0], ["-1/2", "sqrt(3)/2"], ["-1/2", "-sqrt(3)/2"]], "po", {}, "vacuous"),
        ([[1, 0, 0], [0, 1, 0], [0, 0, 1]], "pmc", {}, "vacuous"),
        ([[1, 0], [0, 1]], "pmc", {}, "holds"),
        ([[1, 0, 0], [0, 1, 0], [1, 1, 0]], "pmc", {"loss": "probit"}, "holds"),
        ([[1, 0], ["1/2", "sqrt(3)/2"], ["1/2", "-sqrt(3)/2"]], "pmc", {}, "holds"),
        ([[1, 0], [0, 1], [1, "1 + 1e-9"]], "pmc", {}, "violated"),
        ([[1], [1], [-1]], "pmc", {}, "holds"),
        ([[100, 0, 0], [100, 1, 0]], "po", {}, "holds"),
        ([[1] * 60, list(range(60))], "po", {"loss": "exponential"}, "holds"),
        ([[1, 0], [1, 2]], "po", {"loss": "exp(x) + x^2", "ridge": 1}, "holds"),
    ],
)
def test_verdicts_that_follow_by_hand(directions, axiom, options, verdict):
    assert decided(directions, axiom, **options).verdict == verdict


def test_the_squared_loss_has_a_closed_form():
    """On the circle, one voter's loss is pi - 4*t + pi*t^2/2 at theta = t*v."""
    result = verify.fit(voters_only([[0, 5]], "squared"), data="uniform", reduction="mean", ridge=1)
    assert float(result.coefficients["x2"]) == pytest.approx(2 / math.pi, rel=1e-12)
    assert float(result.objective) == pytest.approx(1 - 4 / math.pi**2, rel=1e-12)


def distance_to_cone(vectors, point):
    return optimize.nnls(np.array(vectors, dtype=float).T, point)[1]


@settings(max_examples=max(40, settings().max_examples // 4))
@given(st.integers(2, 3), st.data())
def test_pmc_agrees_with_a_search_over_coalitions(size, data):
    vector = st.lists(st.integers(-2, 2), min_size=size, max_size=size).filter(any)
    voters = data.draw(st.lists(st.tuples(vector, st.integers(1, 3)), min_size=2, max_size=5))
    result = decided([v for v, _ in voters], "pmc", [w for _, w in voters], ridge=1)
    cones = [
        [v for v, _ in some]
        for count in range(1, len(voters) + 1)
        for some in combinations(voters, count)
        if 2 * sum(w for _, w in some) > sum(w for _, w in voters)
    ]
    cones = [c for c in cones if distance_to_cone([[1, *v] for v in c], np.eye(size + 1)[0]) > 1e-9]
    theta = np.array([float(x) for x in result.coefficients.values()])
    fits = bool(cones) and theta.any() and max(distance_to_cone(c, theta) for c in cones) < 1e-9
    assert (result.verdict == "holds") == fits
    if any(all(distance_to_cone(c, v) < 1e-9 for c in cones) for v, _ in voters) and cones:
        assert result.verdict != "vacuous"
    assume(result.verdict == "violated" and theta.any())
    assert theta @ result.info["direction"] < 0


def test_what_uniform_data_cannot_take(cli):
    assert cli("certify", "chain", "--data", "uniform").refused("linear")
    assert cli("certify", "hinge-ambiguous", "--data", "uniform").refused("voters[0]", "direction")
    assert cli("certify", "uniform-3-to-1", "--data", "uniform", "--loss", "hinge").status == 3
    assert (
        "bounded below"
        in cli(
            "certify", "uniform-3-to-1", "--data", "uniform", "--loss", "x + log(1 + exp(x))"
        ).out
    )


def test_an_interrupt_passes_through_an_integral():
    def interrupted(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        half_sphere(interrupted, arb(1), arb(0), 3, arb(1e-9))


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("uniform", ("claim", "verdict"), "violated"),
        ("uniform", ("question", "axiom"), "pmc"),
        ("uniform", ("input", "voters", 0, "weight"), "3.000000001"),
        ("uniform", ("input", "rule", "reduction"), "x"),
        ("uniform", ("input", "rule", "norm_bound"), 2),
        ("uniform", ("witness", "unanimous"), [1, 0]),
        ("uniform", ("witness", "cancelling"), [0, 0]),
        ("uniform", ("witness", "accuracy"), 10**6),
        ("uniform", ("witness", "theta", 0), "1e9999"),
        ("uniform-descent", ("input", "voters", 0, "direction"), [1, "1e-99"]),
        ("uniform-descent", ("input", "voters", 0, "direction"), [-1, 0]),
        ("uniform-descent", ("input", "rule", "loss"), "squared"),
        ("uniform-descent", ("input", "rule", "ridge"), "1e-99"),
    ],
)
def test_a_changed_certificate_is_refused(name, path, value):
    document = json.loads((FROZEN / f"certificate-1-{name}.json").read_text())
    unreadable = value in ("x", 10**6, "1e9999")
    with pytest.raises(verify.InputError if unreadable else verify.CertificateError):
        verify.check(replace_at(document, path, value))


def test_nonsense_in_a_witness_or_a_claim_is_refused():
    document = json.loads((FROZEN / "certificate-1-uniform.json").read_text())
    for path in places({key: document[key] for key in ("witness", "claim")}):
        for value in (None, [[]], "x", -1):
            with pytest.raises((verify.CertificateError, verify.InputError)):
                verify.check(replace_at(document, path, value))
