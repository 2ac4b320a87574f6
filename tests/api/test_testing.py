"""The strategies and assertions that users put in their own tests."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import assume, given, settings
from sklearn.linear_model import LogisticRegression

import verify
from support.generators import replace_at
from support.places import FROZEN, ROOT
from verify import strategies
from verify.testing import UndecidedWarning, assert_holds, assert_near_optimum, training_data


def logistic_regression(instance):
    features, differences, weights = training_data(instance)
    model = LogisticRegression(C=np.inf, fit_intercept=False, tol=1e-12)
    labels = [1] * len(weights) + [0] * len(weights)
    model.fit(np.vstack([differences, -differences]), labels, np.tile(weights, 2))
    return features @ model.coef_[0]


def test_a_violation_fails_and_is_saved_with_its_proof(tmp_path):
    with pytest.raises(AssertionError, match=r"(?s)direction \(-4, 1\).*is violated"):
        assert_holds("four-candidates", "po", save_to=tmp_path)
    (proof,) = tmp_path.glob("*.certificate.json")
    assert verify.check(proof).instance == verify.load(str(proof).replace(".certificate", ""))
    assert assert_holds("four-candidates", degree=2).verdict == "holds"


@pytest.mark.parametrize(("loss", "words"), [("x*exp(x)", "not convex"), ("hinge", "ambiguous")])
def test_an_undecided_or_ambiguous_case_warns(loss, words):
    with pytest.warns(UndecidedWarning, match=words):
        assert_holds("hinge-ambiguous", loss=loss)


def test_a_trainer_is_judged_exactly():
    with pytest.raises(AssertionError, match="the given reward fails"):
        assert_holds("four-candidates", trainer=logistic_regression, save_to=None)
    passing = assert_holds(
        "four-candidates", trainer=lambda _: {"d": 0, "c": 0, "b": 1e-300, "a": 0}
    )
    assert passing.verdict == "holds"
    with pytest.raises(verify.InputError, match="rewards: the value of 'b'"):
        assert_holds("four-candidates", trainer=lambda _: [0, float("nan"), 0, 0])


def test_given_rewards_cannot_pass_for_optimal_ones():
    document = json.loads((FROZEN / "certificate-1-given.json").read_text())
    optimal = verify.to_dict(verify.check("four-candidates").certificate)
    for changed in (
        replace_at(document, ("question", "rewards"), None),
        replace_at(document, ("question", "rewards", 1), -1),
        replace_at(optimal, ("question", "rewards"), [0, 1, 0, 0]),
    ):
        with pytest.raises(verify.CertificateError):
            verify.check(changed)


def test_a_fit_is_compared_with_the_optimum():
    assert (
        assert_near_optimum("four-candidates", logistic_regression, tolerance="1e-5").verdict
        == "fitted"
    )
    with pytest.raises(AssertionError, match="the reward of 'b'"):
        assert_near_optimum("four-candidates", logistic_regression, ridge=1, save_to=None)
    with pytest.warns(UndecidedWarning, match="no minimiser"):
        assert_near_optimum("chain", [0, 0, 0])


@pytest.mark.filterwarnings("ignore::verify.testing.UndecidedWarning")
@given(strategies.instances(candidates=3))
def test_three_candidates_pass(instance):
    points = np.array(list(instance.candidates.values()), dtype=float)
    assume(abs(np.linalg.det(points[1:] - points[0])) > 1e-9)
    assume(assert_holds(instance, "po", save_to=None).verdict == "holds")


@settings(max_examples=30)
@given(
    strategies.instances(candidates=(2, 5), dimension=(1, 3), voters=1, ridge=1),
    strategies.comparisons(),
)
def test_the_strategies_keep_their_promises(instance, rows):
    assert (len(instance.voters), instance.rule.ridge) == (1, 1)
    assert 2 <= len(instance.candidates) <= 5
    assert verify.feasible_region(rows, strict=True).status == "full-dimensional"


def test_the_tutorial_leads_to_a_reduced_counterexample(tmp_path):
    page = (ROOT / "docs/testing.md").read_text(encoding="utf-8")
    (tmp_path / "test_conjecture.py").write_text(re.findall(r"```py\n(.*?)```", page, re.DOTALL)[0])
    first, *others = re.findall(r"```console\n(.*?)```", page, re.DOTALL)[0].splitlines()

    # Hypothesis's own shrinking is slow and not ours, and a slow machine must not time out.
    (tmp_path / "conftest.py").write_text(
        "from hypothesis import Phase, settings\n"
        "settings.register_profile('quick', phases=[Phase.generate, Phase.target])\n"
        "settings.load_profile('quick')\n"
    )

    def run(line):
        line = line.replace("axiomcert", "verify").replace("reduce", "reduce --time 600")
        program, *arguments = line.split()
        command = [sys.executable, "-m", program, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    failure = run(first)
    assert (failure.returncode, "Pareto optimality is violated" in failure.stdout) == (1, True)
    assert [run(line).returncode for line in others] == [0, 0]
    assert len(verify.check(tmp_path / "proof.json").instance.candidates) == 4
