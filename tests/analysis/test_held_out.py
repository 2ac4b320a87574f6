"""An optimum that is fitted on one instance and judged on another, and advice that fits."""

import re

import numpy as np
import pytest
from hypothesis import given
from sklearn.linear_model import LogisticRegression

import verify
from support.generators import documents

FREE = {"degree": "free", "ridge": 1}


def noisy(rows, width, seed):
    first, second = np.random.default_rng(seed).normal(size=(2, rows, width)).astype("f4")
    second[:, 0] -= 0.7
    return first, second


def imported(first, second):
    return verify.import_pairs(chosen=first, rejected=second)


def converged(first, second):
    x = (first - second).astype(float)
    model = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-12, solver="newton-cholesky")
    return model.fit([*x, *-x], [1] * len(x) + [0] * len(x)).coef_[0]


def failing(first, second, theta):
    rows = np.flatnonzero((first - second) @ theta <= 0) + 1
    return {(f"chosen{k}", f"rejected{k}") for k in rows}


def free(*held):
    names = sorted({name for pair in held for name in pair})
    voters = [{"comparisons": list(map(list, held))}]
    return verify.Instance(dict.fromkeys(names, ()), voters, rule=FREE)


@pytest.mark.parametrize(("rows", "width", "lane"), [(60, 3, "exact"), (1_100, 60, "floats")])
def test_the_optimum_is_that_of_the_training_data(rows, width, lane):
    train, test = noisy(rows, width, 0), noisy(40, width, 1)
    result = verify.certify(imported(*test), trained_on=imported(*train), ridge=1)
    found = {(v.winner, v.loser) for v in verify.check(result.certificate).violations}
    assert found == failing(*test, converged(*train)) != failing(*test, converged(*test))
    assert (result.demanded_count, result.info["lane"]) == (40, lane)
    assert str(result).startswith("Pareto optimality is violated")


def test_a_converged_head_is_not_told_to_train_further(cli):
    train, test = noisy(60, 12, 0), noisy(20, 12, 1)
    verify.save(imported(*train), "train.json")
    verify.save(imported(*test), "test.json")
    np.save("head.npy", converged(*train))
    np.save("poor.npy", -converged(*train))
    audit = "audit", "test.json", "--ridge", 1, "--axiom", "po", "--coefficients"
    data = "--trained-on", "train.json"
    told = cli(*audit, "head.npy", *data, "--json").json
    assert told["axioms"]["po"]["causes"] == {"unseen": len(failing(*test, converged(*train)))}
    untold = " ".join(cli(*audit, "head.npy").out.split())
    assert re.search(r"model \(\d+\)", untold)
    assert "fitted on the audited data itself" in untold
    assert "train further" not in untold.lower()
    assert "Train further" in " ".join(cli(*audit, "poor.npy", *data).out.split())
    assert cli(*audit, "head.npy", *data, "-o", "train.json").refused("also the input")


def test_a_pair_is_seen_by_its_features_and_not_by_its_name():
    train, fresh = noisy(60, 3, 0), noisy(30, 3, 1)
    test = [np.concatenate([new, old[:30]]) for new, old in zip(fresh, train, strict=True)]
    part = verify.audit(imported(*test), "po", trained_on=imported(*train), ridge=1).axioms["po"]
    seen = {(int(e.winner[6:]) > 30, e.cause, bool(e.pulls)) for e in part.explanations}
    assert seen == {(False, "unseen", False), (True, "class", True)}


@given(documents(["bradley-terry"]))
def test_trained_on_itself_changes_no_verdict(document):
    plain, held_out = (
        verify.audit(document, "po", ridge=1, trained_on=x) for x in (None, document)
    )
    found = [
        (part.result.demanded_count, {(e.winner, e.loser, e.cause) for e in part.explanations})
        for part in (plain.axioms["po"], held_out.axioms["po"])
    ]
    assert found[0] == found[1]
    assert str(held_out)
    for certificate in held_out.certificates().values():
        verify.check(certificate)


def test_voters_with_directions_do_not_compare_the_judged_candidates():
    test = verify.Instance(
        {"p": [0, 1], "q": [9, 7]}, [{"ranking": ["q", "p"]}], features=["x2", "x1"]
    )
    result = verify.certify(test, trained_on="four-candidates", loss="squared")
    assert result.coefficients == verify.fit("four-candidates", loss="squared").coefficients
    x1, x2 = (x.midpoint for x in result.coefficients.values())
    assert float(result.violations[0].margin) == pytest.approx(float(6 * x1 + 9 * x2))


def test_free_rewards_go_by_name():
    report = verify.audit(free("ca", "bc"), "po", trained_on=free("ab", "bc", "ad"))
    assert [(e.winner, e.cause) for e in report.axioms["po"].explanations] == [("c", "unseen")]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["chain", "--trained-on", "four-candidates"], "same features"),
        (["four-candidates", "--trained-on", "ge-kemeny"], "ranks"),
        (["four-candidates", "--trained-on", "four-candidates", "--scope", "class"], "no range"),
        (["four-candidates", "--trained-on", "absent.json"], "absent.json"),
    ],
)
def test_training_data_that_cannot_serve_is_refused(cli, arguments, words):
    assert cli("certify", *arguments).refused(words)


def test_scores_get_no_cause_and_no_advice():
    report = verify.audit("four-candidates", "po", rewards=[1, 0, 0, 0])
    assert report.axioms["po"].causes == {"unknown": 1}
    assert not re.search("Train further|repair|Add features|ridge", str(report))


@pytest.mark.parametrize("options", [{}, {"rewards": [3, 2, 1]}, {"degree": 1}])
def test_a_cycle_is_called_a_cycle_in_every_class(options):
    points = {"a": [1, 0], "b": [0, 1], "c": [0, 0]}
    instance = verify.Instance(points, free("ab", "bc", "ca").voters, rule=FREE)
    report = verify.audit(instance, "po", **options)
    part = report.axioms["po"]
    assert {(e.cause, e.on_cycle, len(e.conflict)) for e in part.explanations} == {
        ("class", True, 3)
    }
    assert verify.check(part.conflicts.certificate).verdict == "unattainable"
    assert "in a cycle with" in str(report)
    assert "features" not in str(report)
