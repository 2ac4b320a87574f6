"""Sizes for uniform samples: each constant against sampling, and each promise against fits."""

import math
from pathlib import Path

import numpy as np
import pytest
from flint import arb
from scipy.optimize import brentq, linprog
from scipy.special import expit, hyp0f1
from scipy.stats import binom

import verify
from verify.model import limits
from verify.studies.experiments import sample_needs, study
from verify.studies.experiments.patches import unit
from verify.studies.samples import room, sizes
from verify.studies.samples.plain import plain_size
from verify.studies.samples.simulation import drawn, fitted

PANELS = {
    "plane": ([[1, 0], [0, 1]], [3, 1]),
    "obtuse": ([[3, 0], [1, 2], [-2, 1]], [6, 1, 1]),
    "solid": ([[1, 0, 0], [1, 2, 0], [0, 1, 3], [1, 1, 1]], [1, 2, 3, 1]),
    "flat": ([[1, 1, 0, 0, 1], [-1, 2, 1, 0, 0]], [1, 1]),
    "one along the limit": ([[1, 0], [0, 1], [1, 1]], [1, 1, 1]),
    "opposite": ([[1, 0, 0], [-1, 0, 0]], [3, 1]),
    "close": ([[50, 0], [50, 1]], [1, 1]),
}


def panel(directions, weights=None, **rule):
    pairs = zip(directions, weights or [1] * len(directions), strict=True)
    return verify.Instance({}, [{"direction": v, "weight": w} for v, w in pairs], rule=rule)


def floats(result, goal):
    return {name: float(ends.upper) for name, ends in result.constants[goal].items()}


def in_floats(name):
    """The unit voters, their shares, and the limit's direction."""
    directions, weights = map(np.array, PANELS[name])
    voters, shares = unit(directions), weights / weights.sum()
    return voters, shares, unit(shares @ voters)


@pytest.fixture(scope="module", params=PANELS)
def case(request):
    return verify.bound_voters(panel(*PANELS[request.param]), "1/20", "1/2"), request.param


def test_the_constants_are_those_of_real_samples(case):
    result, name = case
    (voters, shares, u), c, n = in_floats(name), floats(result, "near"), result.dimension
    (x,) = drawn(np.random.default_rng(0), voters, shares, 1, 400_000)
    rho, t = float(result.length.upper), np.abs(x @ u)
    scaled = c["B"] * x + (c["A"] - c["B"]) * np.outer(x @ u, u)
    gradients, reach = expit(-rho * x @ u)[:, None] * scaled, np.linalg.norm(scaled, axis=1)
    secants = (expit(rho * t + reach) - expit(rho * t)) / reach
    slack = 0.1 if name == "close" else 0.015  # Few samples matter there.

    assert np.linalg.norm(gradients.mean(axis=0)) < 5 * math.sqrt(c["v"] / len(x))
    least = np.linalg.eigvalsh((secants * scaled.T) @ scaled / len(x))[0]
    assert least == pytest.approx(c["mu"], rel=slack)
    variance = np.linalg.eigvalsh(gradients.T @ gradients / len(x))[-1]
    assert 0.75 * c["v"] < variance < (1 + slack) * c["v"]
    assert 0.75 * c["L"] < (secants * reach**2).max() <= c["L"]
    assert 0.75 * c["b"] < np.linalg.norm(gradients, axis=1).max() <= c["b"]
    assert c["M"] == pytest.approx(
        math.log((0.05 - c["delta_2"]) * hyp0f1(n / 2, c["k"] ** 2 / 4)), rel=1e-6
    )
    turn = np.linspace(0, np.pi, 100_000)
    widest = np.arctan2(c["B"] * np.sin(turn), rho + c["A"] * np.cos(turn)).max()
    assert 2 * math.sin(widest / 2) == pytest.approx(0.5, rel=1e-4)


def test_the_size_is_nearly_the_least_that_keeps_both_risks(case):
    """From the two tail bounds themselves, and not from the theorem's closed form."""
    result, _ = case
    for goal in result.constants:
        c, size = floats(result, goal), getattr(result, goal)

        def exponent(count, c=c):
            def excess(eta):
                chernoff = math.exp(-(eta**2) * count * c["mu"] / (2 * c["L"]))
                return result.dimension * chernoff - c["delta_2"]

            rate = c["k"] / (count * c["mu"] * (1 - brentq(excess, 0, 1)))
            return count * rate**2 * c["v"] / (2 * (1 - rate * c["b"] / 3))

        assert 0 < exponent(size) <= c["M"] * (1 + 1e-6) < exponent(0.8 * size)
        assert plain_size(result, goal) > 20 * size


@pytest.mark.parametrize("name", ["plane", "obtuse", "solid", "flat"])
def test_the_angle_is_that_to_the_nearest_facet(name):
    result = verify.bound_voters(panel(*PANELS[name]), "1/2")
    (goal,), (voters, _, u) = result.constants, in_floats(name)
    basis = np.linalg.svd(voters)[2][: result.rank]
    tries = unit(np.random.default_rng(0).standard_normal((400_000, result.rank))) @ basis
    least = (tries[(tries @ voters.T > 0).all(axis=1)] @ u).min()
    assert floats(result, goal)["sine"] <= least < floats(result, goal)["sine"] + 0.02


@pytest.mark.parametrize("name", ["solid", "flat"])
def test_without_the_facets_the_angle_is_smaller(monkeypatch, name):
    exact = verify.bound_voters(panel(*PANELS[name]), "1/20")

    def too_many(*_):
        raise limits.VERTICES.error("")

    monkeypatch.setattr(room, "_by_facets", too_many)
    rough, (goal,) = verify.bound_voters(panel(*PANELS[name]), "1/20"), exact.constants
    assert (exact.exact_angle, rough.exact_angle) == (True, False)
    assert 0.2 < floats(rough, goal)["sine"] / floats(exact, goal)["sine"] < 1
    assert ("looser" in str(exact), "looser" in str(rough)) == (False, True)


def test_fits_at_the_size_keep_the_promise():
    voters, shares, u = in_floats("solid")
    result = verify.bound_voters(panel(*PANELS["solid"]), "1/20", "1/4")
    samples = drawn(np.random.default_rng(1), voters, shares, 40, max(result.po, result.near))

    def kept(rewards):
        return sum(linprog(shares, A_eq=voters.T, b_eq=reward).success for reward in rewards)

    assert kept(fitted(samples[:, : result.po])) == 40 > kept(fitted(samples[:, :60]))
    assert np.linalg.norm(unit(fitted(samples[:, : result.near])) - u, axis=1).max() < 1 / 4


def test_the_simulation_finds_a_minimiser_just_where_there_is_one():
    voters, shares, _ = in_floats("plane")
    samples = drawn(np.random.default_rng(2), voters, shares, 60, 10)
    rewards = fitted(samples)
    separable = [linprog([0, 0], -x, -np.ones(10), bounds=(None, None)).success for x in samples]
    assert 5 < sum(separable) < 55
    assert np.isnan(rewards).any(axis=1).tolist() == separable
    assert np.nanmax(np.abs(samples.mT @ expit(-samples @ rewards[..., None]))) < 1e-9


def test_on_a_line_the_size_covers_the_exact_chance():
    result = verify.bound_voters(panel([[2], [-1]], [3, 1]), "1/20", "1/10")
    assert (result.po, result.near) == (0, 26)
    assert binom.cdf(13, 26, 3 / 4) + (3 / 4) ** 26 < 1 / 20


@pytest.mark.parametrize(
    ("directions", "expected", "words"),
    [
        ([[1, 0, 0], [0, 1, 0]], (None, "never", "enough"), "span only 2 of 3 dimensions"),
        ([[1, 0, 1], [0, 1, 1], [1, 1, 2]], (None, "never", "enough"), "No number is enough"),
        ([["sqrt(2)", 1, 1], [1, "pi", "pi"], [0, 1, 1]], (None, "never", "enough"), "2 of 3"),
        ([[1, 0], [2, 0]], (None, "no-minimiser", "no-minimiser"), "has no minimiser"),
        ([[1, 0], [-1, 0]], (0, "vacuous", "no-direction"), "the voters cancel"),
        ([[1, 0], [-1, 1], [-1, -1]], (0, "vacuous", "enough"), "demands nothing"),
    ],
)
def test_voters_without_a_solid_cone(cli, directions, expected, words):
    verify.save(panel(directions), "voters.json")
    command = ("bound", "--voters", "voters.json", "--delta", "1/20", "--epsilon", "1/10")
    found = cli(*command, "--json").json
    assert (found["po"], found["po_status"], found["near_status"]) == expected
    assert (found["near"] is not None) == (found["near_status"] == "enough")
    assert ("po_in_span" in found) == (found["po_status"] == "never")
    assert words in " ".join(cli(*command).out.split())


def test_the_command_says_what_is_certified_and_what_is_argued(cli):
    command = ("bound", "--voters", "uniform-3-to-1", "--delta", "1/20")
    text, found = " ".join(cli(*command).out.split()), cli(*command, "--json").json
    assert "836 are enough for a reward that satisfies PO" in text
    assert "The kernel certifies only the limit" in text
    assert "written arguments of docs/samples.md, which no program checks" in text
    assert (found["po"], found["checked_by"], "near" in found) == (836, "argument", False)
    assert verify.check(found["certificate"]).verdict == "holds"


def test_the_lengths_and_the_order_of_voters_do_not_matter():
    assert verify.bound_voters(panel([[0, 7], ["pi", 0]], [2, 6]), "1/20").po == 836


def test_the_plain_bound_has_its_formula():
    result = verify.bound_voters("uniform-3-to-1", "1/20")
    rho, radius = 2.9705940673, 2.9705940673 / math.sqrt(10)
    least = expit(rho + radius) * expit(-rho - radius)
    expected = 32 * math.log(80) / (least * radius) ** 2
    assert float(plain_size(result, "po")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"loss": "probit"}, ["rule.loss", "bradley-terry"]),
        ({"ridge": 1}, ["rule.ridge"]),
        ({"norm_bound": 1}, ["rule.norm_bound"]),
        ({"degree": 2}, ["rule.degree"]),
    ],
)
def test_other_rules_are_refused(cli, rule, words):
    verify.save(panel([[1, 0], [0, 1]], **rule), "voters.json")
    assert cli("bound", "--voters", "voters.json", "--delta", "0.1").refused("voters.json", *words)


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("", "--delta"),
        ("--delta 1", "delta"),
        ("--delta 0.1 --epsilon 3/2", "sqrt(2)"),
        ("--delta 0.1 --epsilon 1e-200", "1e300"),
        ("--delta 0.1 --dimension 2", "does not apply"),
    ],
)
def test_bad_options_are_refused(cli, options, word):
    assert cli("bound", "--voters", "uniform-3-to-1", *options.split()).refused(word)


def test_a_limit_that_is_too_far_out_is_undecided():
    with pytest.raises(verify.UndecidedError, match="too far out"):
        verify.bound_voters(panel([[10**8, 0], [10**8, 1]]), "1/20")


def test_a_span_that_cannot_be_proved_gives_no_answer():
    with pytest.raises(verify.UndecidedError, match="rank"):
        verify.bound_voters(panel([["sqrt(2)", 1, 1], [2, "sqrt(2)", 1], [0, 0, 1]]), "1/20")


def test_constants_that_are_not_enclosed_give_no_size(monkeypatch):
    monkeypatch.setattr(sizes, "second_moments", lambda *_: (arb(1, 2), arb(1)))
    with pytest.raises(verify.UndecidedError, match="could not be enclosed"):
        verify.bound_voters("uniform-3-to-1", "1/20")


@pytest.mark.parametrize(
    ("rates", "need"),
    [([0.5, 0.1, 0], 200), ([0, 0.1, 0], 200), ([0, 0, 0], 25), ([1, 0, 1], None)],
)
def test_the_need_is_the_last_crossing(rates, need):
    assert sample_needs.simulated_need([25, 100, 400], rates, 0.05) == need


def test_the_experiment_puts_the_bound_between_the_need_and_the_plain_one(cli, monkeypatch):
    monkeypatch.setattr(study, "rendered", lambda *_, **__: b"")
    run = cli("experiment", "samples", "--runs", 20, "-o", "out", "--json")
    summary = run.json["tables"]["samples-summary.csv"]
    assert len(summary) == 6
    assert all(2 * row["need"] < row["bound"] < row["plain"] / 200 for row in summary)
    assert [row["failures"] for row in summary] == [0] * 6
    assert [row["po_failures"] for row in summary] == [0, 0, 0, 0, 20, 20]
    assert "not certified" in Path("out/samples-notes.txt").read_text()


def test_the_experiment_stops_at_a_bound_that_is_too_small(cli, monkeypatch):
    monkeypatch.setattr(sizes, "_enough", lambda *_: arb(9))
    run = cli("experiment", "samples", "--runs", 40, "-o", "out")
    assert (run.status, "contradicts the bound" in run.err) == (3, True)
