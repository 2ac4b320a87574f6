"""Each shortcut for large or dense data gives what the plain way gives."""

import numpy as np
import pytest
from flint import arb, ctx

import verify
from verify.formats import pairs
from verify.formats.origins import read_origins
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.model.question import Question
from verify.solvers.newton import Newton


def sides(count=2_600, width=8):
    random = np.random.default_rng(0)
    chosen, rejected = random.normal(size=(2, count, width))
    return chosen + 0.2, rejected


@pytest.fixture
def passes(monkeypatch):
    """An entry for each pass over the comparisons in ball arithmetic."""
    made, usual = [], Objective.arguments
    monkeypatch.setattr(Objective, "arguments", lambda *given: made.append(1) or usual(*given))
    return made


@pytest.mark.parametrize(
    ("change", "options", "most_passes"),
    [
        (lambda x: x, {}, 0),  # The lane for floats makes none.
        (lambda x: x.astype("f4") + 1000, {"ridge": 1, "loss": "exponential"}, 0),
        (lambda x: x * 1e-9, {}, 2),
        (lambda x: x, {"loss": "probit"}, 2),
    ],
)
def test_a_large_fit_takes_few_passes_and_agrees_with_a_finer_one(
    passes, change, options, most_passes
):
    chosen, rejected = map(change, sides())
    instance = verify.import_pairs(chosen=chosen, rejected=rejected)
    quick = verify.fit(instance, **options)
    assert len(passes) <= most_passes
    assert quick.rewards is None
    fine = verify.fit(instance, digits=20, **options)
    assert fine.objective.midpoint in quick.objective
    assert len(fine.coefficients) == len(instance.features)
    for name, value in fine.coefficients.items():
        assert value.midpoint in quick.coefficients[name]


def test_the_rewards_of_many_candidates_are_checked_if_they_are_listed():
    chosen, rejected = sides()
    instance = verify.import_pairs(chosen=chosen, rejected=rejected)
    document = verify.to_dict(verify.fit(instance, all_rewards=True).certificate)
    assert len(verify.check(document).rewards) == 5_200
    document["claim"]["rewards"]["rejected7"] = {"lower": "9", "upper": "9"}
    with pytest.raises(verify.CertificateError, match="rejected7"):
        verify.check(document)


def _origins(instance):
    """The quick path writes its rows in a shorter form."""
    return read_origins(Problem(instance, Question(None)).profile)


@pytest.mark.parametrize("repeated", [None, 1.5, 0.0])
def test_separate_pairs_import_as_any_others_do(monkeypatch, repeated):
    chosen, rejected = sides(1_001, 2)
    if repeated is not None:
        chosen[3], rejected[900] = repeated, repeated or -0.0
    quick = verify.import_pairs(chosen=chosen, rejected=rejected)
    monkeypatch.setattr(pairs, "_separate_pairs", lambda *_: None)
    plain = verify.import_pairs(chosen=chosen, rejected=rejected)
    short, full = (verify.to_dict(x) | {"source": _origins(x)} for x in (quick, plain))
    assert short == full
    assert len(quick.candidates) == 2_002 - (repeated is not None)


@pytest.mark.parametrize("loss", ["bradley-terry", "squared", "exponential", "sqrt(1+x^2)+x"])
def test_merged_links_give_the_gradient_of_the_kernel(loss):
    objective = Problem(
        verify.generate_polynomial(2, loss=loss, delta="1e-3"), Question(None)
    ).objective
    newton = Newton(objective)
    for bits in (80, 300):
        with ctx.workprec(bits):
            theta = [arb(k - 2) / 700 for k in range(objective.features.width)]
            true = objective.loss_gradient(theta)[0]
            for found, wanted in zip(newton.gradient(theta, arb(0)), true, strict=True):
                assert abs(found - wanted) < arb(2) ** (40 - bits)


def test_features_too_small_for_a_float_hessian_are_still_fitted():
    chosen, rejected = sides()
    usual, tiny = (
        verify.fit(verify.import_pairs(chosen=chosen * scale, rejected=rejected * scale))
        for scale in (1, 2.0**-530)
    )
    assert float(tiny.objective) == pytest.approx(float(usual.objective), rel=1e-12)
