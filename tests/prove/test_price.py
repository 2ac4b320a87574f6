"""``certify --price``: known values, an independent solver, and what is left undecided."""

from fractions import Fraction

import pytest

import verify
from campaign_solver import counts
from support import oracle, prices
from verify.prove import gap


@pytest.mark.parametrize(
    ("name", "price"), [("four-candidates", "0.0011355861872"), ("polynomial-2", "0.0020763378273")]
)
def test_known_prices(name, price):
    result = verify.certify(name, price=True)
    assert abs(result.price.midpoint - Fraction(price)) < 1e-13
    assert result.violations == verify.certify(name).violations
    assert verify.check(verify.to_dict(result.certificate)) == result


@pytest.mark.parametrize("loss", prices.LOSSES)
@pytest.mark.parametrize(
    "rule",
    [
        {},
        {"ridge": "1/10", "reduction": "mean"},
        {"norm_bound": "1/5"},
        {"ridge": 1, "norm_bound": "1/5", "degree": 2},
        {"norm_bound": 50},
    ],
    ids=str,
)
def test_cvxpy_agrees(loss, rule):
    document = {
        "format": "axiomcert-instance/1",
        "candidates": {"a": [0, 0], "b": [0, 1], "c": [1, 3], "d": [4, 0], "e": [2, 2]},
        "voters": [{"weight": 2, "ranking": list("bdcea")}, {"ranking": list("abcde")}],
        "rule": {"loss": loss, "degree": 1} | rule,
    }
    result = verify.certify(document, "pmc", price=True)
    truth = prices.price(document, counts(document), oracle.demanded_pairs(document, "pmc"))
    assert result.price.lower > 0
    assert float(result.price) == pytest.approx(truth, abs=prices.SLACK)


def test_a_formula_has_the_price_of_the_loss_that_it_spells():
    spelt = verify.certify("four-candidates", loss="log(1 + exp(x))", price=True).price
    assert float(spelt) == pytest.approx(0.0011355861872, abs=1e-13)


def test_scaling_by_an_irrational_number_keeps_the_price():
    plain = verify.load("four-candidates")
    points = {c: [f"sqrt(2)*{x}" for x in point] for c, point in plain.candidates.items()}
    for loss in ("bradley-terry", "probit"):
        scaled = verify.certify(verify.Instance(points, plain.voters), loss=loss, price=True)
        expected = verify.certify(plain, loss=loss, price=True).price
        assert float(scaled.price) == pytest.approx(float(expected), abs=1e-13)


@pytest.mark.parametrize("loss", ["bradley-terry", "exponential", "probit"])
def test_a_price_needs_no_minimiser(loss):
    plain = verify.load("four-candidates")
    points = {c: [*point, 0] for c, point in plain.candidates.items()} | {"z": [0, 0, 1]}
    voters = [{"weight": 2, "ranking": list("bacdz")}, {"ranking": list("dcbaz")}]
    result = verify.certify(verify.Instance(points, voters), loss=loss, price=True)
    expected = verify.certify(plain, loss=loss, price=True).price
    assert result.verdict == "no-minimiser"
    assert float(result.price) == pytest.approx(float(expected), abs=1e-12)


@pytest.mark.parametrize(("name", "axiom"), [("three-candidates", "po"), ("majority-tie", "pmc")])
def test_an_axiom_that_holds_or_fails_by_a_tie_costs_nothing(name, axiom):
    result = verify.certify(name, axiom, price=True)
    assert (result.price.lower, result.price.upper) == (0, 0)
    assert "Price: 0." in str(result)
    assert "fails a demand" not in str(result)


def test_the_command_prints_saves_and_checks_a_price(cli):
    run = cli("certify", "four-candidates", "--price", "-o", "proof.json")
    assert "less than 0.001135 above the least loss fails" in run.out
    stated = cli("certify", "four-candidates", "--price", "--json").json["price"]
    assert cli("check", "proof.json", "--json").json["price"] == stated
    assert "Price: 0.00113558618722" in cli("check", "proof.json").out


def test_a_price_that_is_not_proved_is_left_out_and_the_verdict_stays(cli, monkeypatch):
    monkeypatch.setattr(gap, "MOST_COEFFICIENTS", 1)
    run = cli("certify", "four-candidates", "--price", "--json")
    assert (run.status, run.json["verdict"], "price" in run.json) == (3, "violated", False)
    assert "The price is undecided" in cli("certify", "four-candidates", "--price").out


def test_a_faulty_proposer_costs_the_price_and_cannot_change_it(monkeypatch):
    honest = gap.gap_proof

    def doubled(problem, optimum):
        kind, witness = honest(problem, optimum)
        witness["complying"]["forces"] *= 2
        return kind, witness

    monkeypatch.setattr(gap, "gap_proof", doubled)
    result = verify.certify("four-candidates", price=True)
    assert (result.price, "do not cancel" in result.info["left_out"]["price"]) == (None, True)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rule kemeny", "minimises a loss"),
        ("--axiom monotonicity", "several profiles"),
        ("--scope class", "cannot be combined"),
        ("--data uniform", "cannot be combined"),
    ],
)
def test_a_price_needs_one_loss_on_one_profile(options, words, cli):
    assert cli("certify", "four-candidates", "--price", *options.split()).refused(words)
