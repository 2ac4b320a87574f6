"""The learner keeps scikit-learn's conventions, except those that docs/learning.md lists."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import estimator_checks_generator

import verify

X = np.array([[0, 1], [-1, 1], [2, 1]])
# The checks' labels are random, so most contradict each other. With no time to search, the rows
# that are dropped do not depend on the machine's speed.
TOLERANT = verify.CuttingPlaneLearner("chebyshev", tolerate=True, time=1e-9)


@pytest.mark.filterwarnings("ignore:Estimator CuttingPlaneLearner does not inherit")
def test_the_estimator_checks_of_scikit_learn_pass():
    checks = list(estimator_checks_generator(TOLERANT))
    assert len(checks) > 55
    for learner, check in checks:
        if check.func.__name__ != "check_array_api_input":  # It skips itself.
            check(learner)


def test_an_unfitted_learner_raises_both_kinds_of_error():
    with pytest.raises(NotFittedError) as caught:
        verify.CuttingPlaneLearner().predict(X)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), verify.InputError)


def test_coef_has_the_opposite_sign_and_the_decision_function_the_same():
    ours, theirs = verify.CuttingPlaneLearner(), LogisticRegression(fit_intercept=False)
    for learner in (ours, theirs):
        learner.fit([[1], [-2]], [0, 1])
    assert ours.coef_[0] > 0 > theirs.coef_[0, 0]
    assert ours.decision_function([[1]]) * theirs.decision_function([[1]]) > 0


def test_the_lesser_of_two_other_labels_means_that_the_first_won():
    learner = verify.CuttingPlaneLearner().fit(X, ["a", "b", "a"])
    assert learner.model_ == verify.CuttingPlaneLearner().fit(X, [0, 1, 0]).model_
    assert learner.predict(X).tolist() == ["a", "b", "a"]
    with pytest.raises(verify.InputError, match=r"y\[1\]: expected 'a'"):
        learner.score(X, ["a", "c", "a"])
    with pytest.raises(verify.InputError, match="one class"):
        learner.fit(X, [2, 2, 2])


@pytest.mark.parametrize(
    ("weights", "dropped"), [(None, (3,)), ([1, 1, 3], (1, 2)), ([0.1, 0.1, 0.3], (1, 2))]
)
def test_the_least_weight_is_dropped(weights, dropped):
    learner = verify.CuttingPlaneLearner(tolerate=True).fit([[1], [2], [3]], [0, 0, 1], weights)
    assert (learner.model_.dropped, learner.model_.dropped_at_least) == (dropped, 1)
    assert verify.load_model(verify.to_dict(learner.model_)) == learner.model_


def test_a_row_of_no_weight_contradicts_nothing():
    learner = verify.CuttingPlaneLearner().fit([[1], [2]], [0, 1], sample_weight=[1, 0])
    assert learner.score([[1], [2]], [0, 1], sample_weight=[3, 1]) == 0.75


def test_chosen_and_rejected_pairs_have_no_precision(cli):
    verify.save(verify.learn(verify.feasible_region([[1]], features=["x"])), "m.json")
    Path("p.csv").write_text("chosen_x,rejected_x\n1,0\n2,0\n0,1\n")
    command = "evaluate", "m.json", "p.csv", "--chosen", "chosen_", "--rejected", "rejected_"
    found = cli(*command, "--json").json
    assert (found["accuracy"], found["precision"]) == ("2/3", None)
    assert "Precision" not in cli(*command).out
