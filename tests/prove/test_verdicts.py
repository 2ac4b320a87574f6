"""Cases whose answers follow by hand."""

import math
import pickle
from dataclasses import FrozenInstanceError
from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import verify


def free(names, *voters, **rule):
    return verify.Instance(dict.fromkeys(names, ()), voters, rule={"degree": "free", **rule})


def listing(*pairs):
    return {"comparisons": [[pair[0], pair[1], pair[2:] or 1] for pair in pairs]}


def failed(result):
    return [(v.winner, v.loser) for v in result.violations]


@pytest.mark.parametrize(
    ("name", "axiom", "verdict", "pairs"),
    [
        ("four-candidates", "po", "violated", [("b", "a")]),
        ("one-voter", "po", "violated", [("c", "b")]),
        ("chain", "po", "no-minimiser", []),
        ("majority-tie", "pmc", "violated", [("a", "b")]),
        ("majority-tie", "po", "holds", []),
        ("hinge-trade-off", "po", "violated", []),
        ("hinge-ambiguous", "po", "ambiguous", []),
    ],
)
def test_bundled_verdicts(name, axiom, verdict, pairs):
    result = verify.certify(name, axiom)
    assert (result.verdict, failed(result), result.undecided_pairs) == (verdict, pairs, ())
    assert verify.check(result.certificate) == result


@pytest.mark.parametrize("degree", range(1, 11))
def test_polynomial_rewards_violate_po_at_each_degree(degree):
    result = verify.certify(verify.generate_polynomial(degree))
    assert failed(result) == [("c0", "c1")]
    assert result.violations[0].margin.upper < 0
    assert verify.check(result.certificate).verdict == "violated"


@pytest.mark.parametrize("loss", ["exponential", "squared", "probit", "exp(x) + x^2"])
@pytest.mark.parametrize("alpha", ["0.51", "0.99"])
def test_a_delta_is_found_for_other_losses_and_majorities(loss, alpha):
    instance = verify.generate_polynomial(2, alpha=alpha, loss=loss)
    assert failed(verify.certify(instance, "pmc")) == [("c0", "c1")]


def test_the_violation_ends_at_a_larger_delta():
    verdicts = [
        verify.certify("polynomial-1", parameters={"delta": d}).verdict
        for d in ("0.0134", "0.0135")
    ]
    assert verdicts == ["violated", "holds"]


def test_an_offset_between_islands_is_undetermined():
    result = verify.certify(free("abcd", listing("ab2", "ba", "cd", "dc")))
    assert result.verdict == "vacuous"
    assert float(result.rewards["b"]) == pytest.approx(-math.log(2), rel=1e-12)
    assert result.rewards["c"] is result.rewards["d"] is None


def test_a_duplicated_feature_is_undetermined_until_a_ridge_splits_it():
    instance = verify.Instance({"a": [1, 1], "b": [0, 0]}, [listing("ab3", "ba")])
    plain, ridged = verify.fit(instance), verify.fit(instance, ridge=1)
    assert dict(plain.coefficients) == {"x1": None, "x2": None}
    assert float(plain.rewards["b"]) == pytest.approx(-math.log(3), rel=1e-12)
    assert ridged.coefficients["x1"] == ridged.coefficients["x2"] is not None


@pytest.mark.parametrize("loss", ["bradley-terry", "exponential", "squared", "probit", "x + x^4"])
def test_balanced_comparisons_tie_exactly(loss):
    instance = verify.Instance({"a": [0], "b": [1], "c": [5], "d": [6]}, [listing("ba", "cd")])
    margins = [v.margin for v in verify.certify(instance, loss=loss).violations]
    assert margins == [verify.Enclosure(0, 0)] * 2


def test_a_margin_of_ten_to_the_minus_sixty_gets_its_sign():
    for change, pair in (("1 + 1e-60", ("c", "d")), ("1 - 1e-60", ("b", "a"))):
        points = {"a": [0], "b": [change], "c": [5], "d": [6]}
        assert failed(verify.certify(verify.Instance(points, [listing("ba", "cd")]))) == [pair]


def test_too_little_precision_is_undecided_rather_than_wrong():
    points = {"a": [0], "b": ["1 + 1e-60"], "c": [5], "d": [6]}
    result = verify.certify(verify.Instance(points, [listing("ba", "cd")]), max_precision=128)
    assert (result.verdict, len(result.undecided_pairs)) == ("undecided", 2)


def test_a_mean_scales_the_ridge():
    mean = verify.fit("four-candidates", reduction="mean", ridge="1/18")
    assert mean.coefficients == verify.fit("four-candidates", ridge=1).coefficients


def test_an_active_bound_puts_the_reward_on_the_sphere():
    result = verify.fit(verify.Instance({"a": [3, 4], "b": [0, 0]}, [listing("ab")]), norm_bound=5)
    assert 3 in result.coefficients["x1"]
    assert 4 in result.coefficients["x2"]


def test_a_hopelessly_flat_loss_is_undecided():
    assert "smaller bound" in verify.certify("chain", norm_bound="1e6").info["reason"]


def test_majorities_are_judged_group_by_group():
    cycle = [{"ranking": list(order)} for order in ("abcde", "bcade", "cabed")]
    points = dict.fromkeys("abcde", ())
    instance = verify.Instance(points, cycle, groups=[list("abc"), list("de")])
    result = verify.certify(instance, "pmc", degree="free")
    assert (result.verdict, result.demanded_count) == ("holds", 1)


@pytest.mark.parametrize("scale", ["1e-300", "1e300", "sqrt(2)", "pi"])
def test_scaling_the_coordinates_keeps_the_margin(scale):
    original = verify.load("four-candidates")
    points = {c: [f"{x}*{scale}" for x in point] for c, point in original.candidates.items()}
    result = verify.certify(verify.Instance(points, original.voters))
    assert float(result.violations[0].margin) == pytest.approx(-0.0118200707251562, rel=1e-12)


def test_an_unresolved_comparison_is_named():
    points = {"a": ["log(6)"], "b": ["log(2) + log(3)"]}
    result = verify.certify(verify.Instance(points, [{"direction": [1], "name": "ann"}]))
    assert (result.verdict, result.certificate) == ("undecided", None)
    assert "'ann') cannot compare 'a' with 'b'" in result.info["reason"]


def test_more_digits_narrow_every_enclosure():
    margin = verify.certify("one-voter", digits=60).violations[0].margin
    assert 0 < margin.upper - margin.lower <= Fraction(1, 10**60)


def test_a_norm_bound_is_certified_to_many_digits():
    assert verify.certify("four-candidates", digits=700, norm_bound="1/100").verdict == "holds"


def test_a_formula_ties_equal_winners_as_the_named_loss_does():
    assert failed(verify.certify("majority-tie", "pmc", loss="log(1 + exp(x))")) == [("a", "b")]


def test_an_answer_too_large_to_write_is_undecided():
    assert "too large" in verify.fit("four-candidates", loss="exp(x + 100000)").info["reason"]


def test_floats_are_taken_at_their_binary_value():
    instance = verify.Instance(
        {"a": np.array([0.1], dtype=np.float32), "b": [0.1]}, [listing("ab")]
    )
    assert instance.candidates == {"a": (Fraction(13421773, 2**27),), "b": (Fraction(0.1),)}


def test_results_are_immutable_and_can_be_pickled():
    result = verify.certify("four-candidates")
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(FrozenInstanceError):
        result.verdict = "holds"
    with pytest.raises(TypeError):
        result.certificate.claim["rewards"]["a"] = None


def test_large_data_is_fitted_as_scikit_learn_fits_it():
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, 8_000, 16))
    signs = np.sign((first - second).sum(axis=1) / 3 + random.logistic(size=len(first)))
    won = signs[:, None] > 0
    pairs = verify.import_pairs(
        chosen=np.where(won, first, second), rejected=np.where(won, second, first)
    )
    model = LogisticRegression(C=1e14, fit_intercept=False, tol=1e-12, solver="newton-cholesky")
    result = verify.fit(pairs)
    assert list(map(float, result.coefficients.values())) == pytest.approx(
        model.fit(first - second, signs).coef_[0], abs=1e-9
    )
    assert (result.info["lane"], result.info["precision"] <= 128) == ("floats", True)


def test_a_norm_bound_with_a_tiny_multiplier_needs_little_precision():
    candidates = {"a": [2, 3, 1], "b": [0, 2, -1], "c": [0, 0, -2]}
    voters = [{"comparisons": [["b", "c", 5], ["b", "a", 5], ["c", "b", 14]]}]
    rule = {"loss": "probit", "degree": 2, "norm_bound": 2}
    result = verify.fit(verify.Instance(candidates, voters, rule=rule), max_precision=1024)
    assert sum(float(x) ** 2 for x in result.coefficients.values()) == pytest.approx(4)
