"""A repair with a margin survives real trainers, and its weights go back to the table's rows."""

import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ml_dtypes import bfloat16
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import verify


def lines_of(found):
    return pd.read_csv(io.StringIO(found.to_csv()))


@pytest.fixture(scope="module")
def data():
    """Two judges who mostly agree, and the differences between the two sides."""
    random = np.random.default_rng(2)
    first, second = random.normal(size=(2, 120, 16)).astype("f4")
    second[:40] = first[:40] + second[:40] / 4  # The loss cares little about pairs so close.
    judges = 1 + random.normal(size=(16, 1)) * [1, -1]
    labels = ((first - second) @ judges < 0).astype(int)
    table = {"ann": labels[:, 0], "bob": labels[:, 1], "count": random.integers(1, 9, 120) ** 2}
    instance = verify.import_pairs(table, label="ann,bob", chosen=first, rejected=second)
    return instance, first.astype(float) - second


def adam(x, weights):
    """On batches, with a rate that falls to 0."""
    (theta, mean, square), random = np.zeros((3, x.shape[1])), np.random.default_rng(0)
    for step in range(1, 4_001):
        batch = random.permutation(len(x))[: len(x) // 2]
        gradient = theta - 2 * (weights[batch] * expit(-x[batch] @ theta)) @ x[batch]
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        rate = 0.03 * (1 - step / 4_000) ** 2
        theta = theta - rate * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
    return theta


def retrained(found, differences):
    lines = lines_of(found)
    x = differences[lines["row"] - 1] * (1 - 2 * lines[["side"]].to_numpy())
    weights = lines["weight"].to_numpy()
    model = LogisticRegression().fit([*x, *-x], np.repeat([1, 0], len(x)), np.tile(weights / 2, 2))
    return adam(x, weights), model.coef_[0], model.coef_[0].astype(bfloat16).astype(float)


def test_a_margin_survives_adam_default_tolerances_and_bfloat16(data):
    instance, differences = data

    def violations(margin):
        found = verify.repair(instance, margin=margin, ridge=1)
        heads, optimum = retrained(found, differences), found.result.coefficients.values()
        distances = np.linalg.norm(np.array(heads) - list(map(float, optimum)), axis=1)
        assert list(distances < found.slack.distance) == [margin != 0] * 3
        return [verify.certify(instance, coefficients=head).violation_count for head in heads]

    assert verify.certify(instance, ridge=1).violation_count == 3
    assert sum(violations(0)) > 0  # Which trainer tips which pair over is chance.
    assert violations("1/2") == [0, 0, 0]


def test_the_stated_distance_is_safe_and_nearly_the_greatest(data):
    instance, differences = data
    found = verify.repair(instance, margin="1/10", ridge=1)
    theta = np.array(list(map(float, found.result.coefficients.values())))
    lines = lines_of(found)
    agreed = lines[lines.groupby("row")["side"].transform("nunique") == 1]
    x = differences[agreed["row"] - 1] * (1 - 2 * agreed[["side"]].to_numpy())
    assert Fraction(1, 10) <= found.slack.least_margin <= min(x @ theta)
    units = x / np.linalg.norm(x, axis=1, keepdims=True)
    worst = float(found.slack.distance) * units[np.argmin(units @ theta)]
    verdicts = [
        verify.certify(instance, coefficients=theta - t * worst).verdict for t in (1, 1.002)
    ]
    assert verdicts == ["holds", "violated"]
    assert found.slack.relative == pytest.approx(found.slack.distance / np.linalg.norm(theta), 2e-3)
    assert "covers rounding" in " ".join(str(found).split())
    assert "--margin buys" in " ".join(str(verify.repair("four-candidates")).split())


@pytest.mark.parametrize(
    ("name", "options", "outcome"),
    [
        ("four-candidates", {"degree": 2, "margin": 3}, "repaired"),  # It held, by less.
        ("four-candidates", {"degree": 2, "margin": "1e-9"}, "unchanged"),
        ("four-candidates", {"degree": "free", "margin": 3}, "repaired"),
        ("hinge-ambiguous", {"margin": 1}, "repaired"),
        ("four-candidates", {"degree": 2, "margin": 30, "method": "length"}, "not-repaired"),
        ("four-candidates", {"norm_bound": 1, "margin": 2, "time": "1/10"}, "undecided"),
        ("four-candidates", {"loss": "squared", "margin": "1e30", "time": 1}, "undecided"),
        ("four-candidates", {"loss": "squared", "margin": "1e400", "time": 1}, "undecided"),
    ],
)
def test_a_repair_counts_only_if_it_reaches_the_margin(name, options, outcome):
    found = verify.repair(name, **options)
    assert found.outcome == outcome
    reached = bool(found.slack) and found.slack.least_margin >= Fraction(options["margin"])
    assert reached == (outcome in ("repaired", "unchanged"))
    assert str(found).startswith("Repaired") == (outcome == "repaired")


def test_the_repaired_instance_is_judged_over_all_of_space(cli):
    assert cli("repair", "four-candidates", "--margin", "-1", "-o", "f.json").refused("margin")
    for margin, verdict in (("0", "violated"), ("1/10", "holds")):
        cli("repair", "four-candidates", "--margin", margin, "-o", "f.json")
        cli("certify", "f.json", "--scope", "space", "-o", "space.json")
        assert verify.check("space.json").verdict == verify.audit("f.json").space.verdict == verdict
    forged = json.loads(Path("space.json").read_text())
    voter = forged["input"]["voters"][0]
    voter["kept_direction"] = [-x for x in voter["kept_direction"]]
    with pytest.raises(verify.CertificateError):
        verify.check(forged)


TABLE = "x_1,x_2,label,count\n1,0,0,2\n0,1,0,1\n5,5,0,1\n9,8,bad,1\n0,1,1,3\n3,0,tie,4\n"


@pytest.mark.parametrize(("ties", "last"), [("drop", []), ("half", [(6, 0, 2), (6, 1, 2)])])
def test_each_row_gets_its_own_share_of_the_weight(cli, ties, last):
    Path("t.csv").write_text(TABLE)
    cli("import", "pairs", "t.csv", "--tie", "tie", "--skip", "bad", "--ties", ties, "-o", "i.json")
    cli("repair", "i.json", "--method", "length", "-o", "f.json")
    lines = pd.read_csv("f.weights.csv")
    before = (lines["weight"] / lines["factor"]).round(9)
    found = list(zip(lines["row"], lines["side"], before, strict=True))
    assert found == [(1, 0, 2), (2, 0, 1), (5, 1, 3), *last]
    again = lines_of(verify.repair("f.json"))
    assert list(again["weight"]) == pytest.approx(list(lines["weight"]))


def test_rows_with_no_vote_get_the_weight_0_and_a_note(cli):
    Path("t.csv").write_text("x_1,x_2,label\n1,0,0\n9,8,bad\n0,2,0\n,,\n3,0,1\n1,1,0\n3,0,tie\n")
    cli("import", "pairs", "t.csv", "--tie", "tie", "--skip", "bad", "-o", "i.json")
    run = cli("repair", "i.json", "--method", "length", "-o", "f.json", "--json")
    assert "(lines: 3, rows: 7, rows with no vote: 4)" in run.err
    table, lines = pd.read_csv("t.csv"), pd.read_csv("f.weights.csv")
    sample_weight = np.bincount(lines["row"] - 1, lines["weight"], minlength=len(table))
    assert list(np.flatnonzero(sample_weight)) == [0, 2, 4]
    assert np.ptp((sample_weight * abs(table["x_1"] - table["x_2"]))[[0, 2, 4]]) < 1e-5
    Path("t.csv").write_text("x_1,x_2,label\n1,0,0\n0,2,0\n")
    cli("import", "pairs", "t.csv", "-o", "i.json")
    assert "note" not in cli("repair", "i.json", "--method", "length", "-o", "f.json").err


def test_many_plain_rows_need_no_list():
    first, second = np.random.default_rng(0).normal(size=(2, 1_001, 1))
    instance = verify.import_pairs(chosen=first, rejected=second)
    lines = lines_of(verify.repair(instance, method="length"))
    assert (instance.source, list(lines["row"])) == ("1001 rows", list(range(1, 1_002)))
    assert np.ptp(lines["weight"] * abs(first - second)[:, 0]) < 1e-5


@pytest.mark.parametrize("source", ["2 rows;1 0 0 1 1 0", "many", "1 rows;1 0 0 1 1/0 0", "1 rows"])
def test_a_record_of_rows_that_does_not_fit_is_refused(source):
    voters = [{"comparisons": [("a", "b"), ("b", "a")]}]
    instance = verify.Instance({"a": [0], "b": [1]}, voters, source=source)
    assert "source" not in verify.to_dict(verify.certify(instance).certificate)["input"]
    with pytest.raises(verify.InputError, match="import the table again"):
        verify.repair(instance)
