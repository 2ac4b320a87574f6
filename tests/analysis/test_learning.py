"""The learner: estimates, predictions, scores, tolerance and elicitation."""

import io
import json
import math
import pickle
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.model_selection import cross_val_score

import verify
from support import lrs
from support.generators import comparison_rows, places, replace_at
from support.oracle import dot
from support.places import FROZEN

ESTIMATORS = ["mean", "centroid", "chebyshev", "analytic", "max-margin"]
TABLE = "x_1,y_1,x_2,y_2,label\n0,1,0,0,0\n0,1,1,0,1\n"
CANDIDATES = "name,speed,cost\n" + "".join(f"c{a}{b},{a},{b}\n" for a in range(6) for b in range(6))
MODEL = FROZEN / "model-1.json"


def unit(vector):
    return pytest.approx(np.array(vector) / np.linalg.norm(vector), abs=1e-12)


def estimate(rows, estimator="mean"):
    return verify.learn(verify.feasible_region(rows), estimator=estimator).estimate


def labelled(count, size, seed=0):
    random = np.random.default_rng(seed)
    pairs, truth = random.integers(0, 4, (count, 2, size)), random.standard_normal(size)
    return pairs, ((pairs[:, 0] - pairs[:, 1]) @ truth < 0).astype(int)


@pytest.mark.parametrize(
    ("rows", "estimator", "expected"),
    [
        ([[3, 4]], "mean", [3, 4]),
        ([[0, 1], [1, -1]], "mean", [math.cos(math.pi / 8), math.sin(math.pi / 8)]),
        ([[0, 1, 0], [1, -1, 0], [0, 0, 1]], "mean", [2**0.5, 2 - 2**0.5, 1]),
        ([[1, 0, 0, 0, 0], [0, 5, 0, 0, 0]], "mean", [1, 1, 0, 0, 0]),
        ([[1, -1, 0], [-1, 1, 0], [1, 0, 0], [0, 0, 1]], "mean", [1, 1, 2**0.5]),
        ([[0, 1], [1, -1]], "centroid", [2, 1]),
        ([[0, 1], [1, -1]], "chebyshev", [1, 2**0.5 - 1]),
        ([[1, -2], [1, 3]], "analytic", [0.706585489786385, 0.0541738473792447]),
        ([[0, 1], [1, -1]], "max-margin", [2, 1]),
        ([[0, 1], [1, -1], ["1/10", 0]], "max-margin", [10, 1]),
    ],
)
def test_estimates_worked_out_by_hand(rows, estimator, expected):
    assert estimate(rows, estimator) == unit(expected)


def test_a_sampled_mean_is_marked_and_near_the_true_one():
    """Orthogonal cones add up: each contributes its own mean, scaled by the Gaussian length."""
    rows = [[0, 1, 0, 0], [1, -1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    wedge = (
        np.array([math.sin(math.pi / 4), 1 - math.cos(math.pi / 4)]) * 4 / math.sqrt(2 * math.pi)
    )
    truth = np.array([*wedge, *[math.sqrt(2 / math.pi)] * 2])
    model = verify.learn(verify.feasible_region(rows))
    assert model.approximate
    assert np.linalg.norm(model.estimate - truth / np.linalg.norm(truth)) < 0.01
    assert estimate(rows[::-1]) == model.estimate


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("size", [2, 3, 5])
def test_an_estimate_stays_inside_a_hair(estimator, size):
    rows = [
        [(i == j) - (i == (j + 1) % size) + Fraction(1, 10**30) for i in range(size)]
        for j in range(size)
    ]
    model = verify.learn(verify.feasible_region(rows), estimator=estimator)
    assert all(dot(row, model.direction) > 0 for row in rows)


def test_a_subspace_has_no_estimate():
    with pytest.raises(verify.UndecidedError, match="undetermined"):
        estimate([[1, 0], [-1, 0]])


@lrs.needs_lrs
@settings(max_examples=max(60, settings().max_examples // 2))
@given(comparison_rows(), st.sampled_from(ESTIMATORS), st.booleans(), st.integers(0, 1), st.data())
def test_forced_means_that_the_whole_region_agrees(sample, estimator, by_rays, tie_label, data):
    rows, strict = sample
    size, labels = len(rows[0]), list(map(int, strict))
    given_as = [[-x if flag else x for x in row] for row, flag in zip(rows, strict, strict=True)]
    assume(verify.feasible_region(rows, strict=strict).facets)
    learner = verify.CuttingPlaneLearner(estimator)
    vector = st.lists(st.integers(-2, 2), min_size=size, max_size=size)
    queries = [x for x in [*given_as[:3], *rows[-2:], data.draw(vector)] if any(x)]
    assume(queries)
    with patch("verify.prove.regions.outline._FEW_DIMENSIONS", 99 if by_rays else 0):
        learner.fit(given_as, labels)
        assert learner.evaluate(given_as, labels).accuracy == 1
        learner.set_params(tie_label=tie_label)
        found = zip(queries, learner.predict(queries), learner.forced(queries), strict=True)
    for x, label, forced in found:
        against = x if label else [-entry for entry in x]
        assert forced == lrs.leaves_nothing([*rows, against], [*strict, label == tie_label], size)


def test_scores_agree_with_scikit_learn():
    pairs, labels = labelled(400, 3)
    learner = verify.CuttingPlaneLearner("max-margin").fit(pairs[:6], labels[:6])
    differ = (pairs[:, 0] != pairs[:, 1]).any(axis=1)
    found, predicted = learner.evaluate(pairs, labels), learner.predict(pairs[differ])
    assert found.dropped_count == (~differ).sum() > 0
    truth = labels[differ]
    assert [found.tn, found.fp, found.fn, found.tp] == list(
        metrics.confusion_matrix(truth, predicted).flat
    )
    for name in ("accuracy", "precision", "recall", "balanced_accuracy"):
        expected = getattr(metrics, f"{name}_score")(truth, predicted)
        assert float(getattr(found, name)) == pytest.approx(expected)
    auc = metrics.roc_auc_score(truth, learner.decision_function(pairs[differ]))
    assert float(found.roc_auc) == pytest.approx(auc)
    assert found.balanced_accuracy < found.roc_auc < 1


def test_the_learner_works_inside_scikit_learn():
    pairs, labels = labelled(300, 3)
    scores = cross_val_score(
        verify.CuttingPlaneLearner(), pairs[:, 0] - pairs[:, 1], labels, scoring="roc_auc"
    )
    assert min(scores) > 0.99


def test_frames_are_matched_by_name():
    frame = pd.read_csv(io.StringIO(TABLE))
    learner = verify.CuttingPlaneLearner().fit(frame, frame["label"])
    assert learner.model_.features == ("x", "y")
    assert learner.predict(frame[frame.columns[::-1]]).tolist() == [0, 1]
    assert learner.predict(pd.DataFrame({"y": [1, -3], "x": [-1, 2]})).tolist() == [1, 0]
    plain = pd.DataFrame({"x1": [1], "x2": [2]})
    assert verify.CuttingPlaneLearner().fit(plain, [0]).coef_ == unit([1, 2])


def test_a_frame_that_pairs_up_only_in_part_is_not_guessed():
    frame = pd.DataFrame({"price": [-1], "brand_1": [True], "brand_2": [False]})
    with pytest.raises(verify.InputError, match="pass features"):
        verify.CuttingPlaneLearner().fit(frame, [0])
    learner = verify.CuttingPlaneLearner(features=list(frame.columns)).fit(frame, [0])
    assert pickle.loads(pickle.dumps(learner)).coef_ == unit([-1, 1, 0])


def test_elicit_does_not_replace_a_learned_model(cli):
    Path("c.csv").write_text(CANDIDATES)
    Path("m.json").write_bytes(MODEL.read_bytes())
    assert cli("elicit", "c.csv", "-o", "m.json").refused("--restart")
    Path("notes.txt").write_text("mine")
    assert cli("elicit", "c.csv", "-o", "notes.txt").refused("no model", "--restart")


def test_elicit_goes_on_from_a_model_of_any_name(cli, monkeypatch):
    Path("c.csv").write_text(CANDIDATES)
    for count in (1, 2):
        monkeypatch.setattr("sys.stdin", io.StringIO("1\nq\n"))
        assert len(cli("elicit", "c.csv", "-o", "m.jsonl", "--json").json["answers"]) == count


def test_the_commands_learn_predict_and_evaluate(cli):
    Path("t.csv").write_text(TABLE)
    shown = cli("learn", "t.csv", "--estimator", "centroid", "-o", "m.json", "--json").json
    assert shown["estimate"] == unit([2, 1])
    Path("new.csv").write_text("Y_1,Y_2,X_1,X_2\n0,0,1,0\n3,0,0,2\n2,0,0,1\n1,1,1,1\n")
    found = [
        (p["label"], p["forced"], p["tie"])
        for p in cli("predict", "m.json", "new.csv", "--json").json
    ]
    assert found == [(0, True, False), (1, False, False), (0, False, True), (0, True, True)]
    assert cli("predict", "m.json", "new.csv", "--tie-label", 1, "--json").json[2]["label"] == 1
    scores = cli("evaluate", "m.json", "t.csv", "--json").json
    assert (scores["accuracy"], scores["confusion"]) == ("1", {"tn": 1, "fp": 0, "fn": 0, "tp": 1})
    Path("other.csv").write_text("x_1,x_2\n1,2\n")
    assert cli("predict", "m.json", "other.csv").refused("other.csv", "feature 'y'")


def test_contradictions_are_refused_unless_tolerated(cli):
    Path("t.csv").write_text(TABLE + "0,1,0,0,1\n0,2,0,0,0\n")
    assert cli("learn", "t.csv", "-o", "m.json").refused("t.csv", "contradict", "--tolerate")
    shown = cli("learn", "t.csv", "--tolerate", "-o", "m.json", "--json").json
    assert (shown["dropped"], shown["least"], shown["checked_by"]) == ([3], True, "solver")


@settings(max_examples=max(30, settings().max_examples // 4))
@given(
    st.lists(
        st.tuples(st.tuples(*[st.integers(-2, 2)] * 3), st.booleans()), min_size=7, max_size=11
    )
)
def test_no_fewer_rows_can_be_dropped(sample):
    def region(without=()):
        kept = [entry for i, entry in enumerate(sample, start=1) if i not in without]
        return verify.feasible_region([row for row, _ in kept], strict=[flag for _, flag in kept])

    assume(region().status == "empty")
    try:
        model = verify.learn(region(), tolerate=True, estimator="max-margin")
    except verify.UndecidedError:  # What remains is a subspace.
        assume(False)
    assert region(model.dropped).status != "empty"
    assert model.dropped_at_least == len(model.dropped)
    fewer = combinations(range(1, len(sample) + 1), len(model.dropped) - 1)
    assert all(region(without).status == "empty" for without in fewer)


def test_the_frozen_model_opens_whole_and_nonsense_in_it_is_refused():
    document, model = json.loads(MODEL.read_text()), verify.load_model(MODEL)
    assert verify.to_dict(model) == document
    assert (model.features, model.dropped) == (("x", "y"), (3,))
    for path in places(document):
        with pytest.raises(verify.InputError):
            verify.load_model(replace_at(document, path, {"a": None}))
    for key in ("direction", "estimate"):
        with pytest.raises(verify.InputError, match=key):
            verify.load_model(document | {key: [-1, 0]})


@pytest.mark.parametrize("truth", [(0.6, -0.8), (-0.48, 0.6, 0.64)])
def test_elicitation_closes_in_on_the_truth(truth):
    points = {str(i): p for i, p in enumerate(np.random.default_rng(0).random((40, len(truth))))}
    asking = verify.Elicitation(points, epsilon="0.05")
    while pair := asking.question():
        asking.answer(*sorted(pair, key=lambda name: -points[name] @ truth))
    assert asking.is_small()
    assert np.linalg.norm(np.subtract(asking.model.estimate, truth)) < 0.05
    assert len(asking.model.answers) <= 7 * (len(truth) - 1)  # Halving needs about this many.
    with pytest.raises(verify.InputError, match="no vector"):
        asking.answer(*asking.model.answers[0][::-1])


class Interrupted(io.StringIO):
    def readline(self):
        if not (line := super().readline()):
            raise KeyboardInterrupt
        return line


def test_elicit_keeps_every_answer_and_goes_on(cli, monkeypatch):
    Path("c.csv").write_text(CANDIDATES)
    monkeypatch.setattr("sys.stdin", Interrupted("1\nwhat?\ns\n2\n"))
    assert cli("elicit", "c.csv", "-o", "m.json").status == 3
    first = verify.load_model("m.json").answers
    assert len(first) == 2
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 20))
    shown = cli("elicit", "c.csv", "-o", "m.json", "--epsilon", "1e-9", "--json").json
    assert (shown["stopped"], shown["features"]) == ("exhausted", ["speed", "cost"])
    assert verify.load_model("m.json").answers[:2] == first
    assert cli("region", "m.json", "--json").json["status"] == "full-dimensional"
