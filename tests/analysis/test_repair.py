"""Reweighting that is certified, and proofs that none can work."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import verify
from support.ratings import cancel, differences, hanna
from verify.kernel.profile import Profile


@pytest.mark.parametrize(
    "name", ["four-candidates", "polynomial-1", "polynomial-2", "polynomial-3"]
)
def test_a_small_change_of_weights_restores_po(name):
    original, found = verify.load(name), verify.repair(name)
    before, after = Profile(original), Profile(found.instance)
    assert (found.instance.candidates, found.instance.rule) == (original.candidates, original.rule)
    assert before.support == after.support
    assert all(
        10 * w <= 11 * after.weight[p] and 10 * after.weight[p] <= 11 * w
        for p, w in before.weight.items()
    )
    assert (found.outcome, verify.check(found.result.certificate).verdict) == ("repaired", "holds")


def test_another_trainer_gets_po_from_the_weights(cli):
    run = cli("repair", "four-candidates", "-o", "fixed.json", "--json")
    assert (run.status, run.json["outcome"]) == (0, "repaired")
    assert verify.check("fixed.certificate.json").instance == verify.load("fixed.json")
    with Path("fixed.weights.csv").open() as file:
        rows = list(csv.DictReader(file))
    x = differences(verify.load("fixed.json"), [(row["winner"], row["loser"]) for row in rows])
    model = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-12, solver="newton-cg")
    model.fit([*x, *-x], [1] * len(x) + [0] * len(x), [float(row["weight"]) for row in rows] * 2)
    assert model.coef_[0, 1] > 0  # b is a + (0, 1).


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("four-candidates", {"loss": "squared", "ridge": "1/100", "reduction": "mean"}),
        ("one-voter", {}),
        ("hinge-ambiguous", {}),
        ("majority-tie", {"axiom": "pmc"}),
    ],
)
def test_other_rules_and_axioms_are_repaired(name, options):
    found = verify.repair(name, **options)
    assert (found.before.verdict != "holds", found.result.verdict) == (True, "holds")
    assert min(found.factors.values()) > 0


def test_ties_survive_so_that_dominance_demands_the_same():
    voters = [{"scores": {"a": 1, "b": 1, "c": 0}}, {"ranking": ["a", "b", "c"]}]
    instance = verify.Instance({"a": [1, 0], "b": [0, 1], "c": [0, 0]}, voters, rule={"ridge": 1})
    found = verify.repair(instance, "dominance")
    assert (found.outcome, found.result.demanded_count, found.largest_factor) == ("unchanged", 3, 1)


def test_length_and_direction_weights_have_a_certified_outcome():
    by_length, by_direction = (
        verify.repair("four-candidates", method=m) for m in ("length", "direction")
    )
    lengths = np.linalg.norm(differences(by_length.instance, by_length.factors), axis=1)
    assert np.ptp(lengths * np.array(list(by_length.factors.values()), float)) < 1e-5
    assert by_direction.factors["a", "c"] == by_direction.factors["c", "a"] != 1
    for found in (by_length, by_direction):
        holds = verify.check(found.result.certificate).verdict == "holds"
        assert found.outcome == ("repaired" if holds else "not-repaired")


def test_what_cannot_be_repaired_is_proved_so(cli):
    for name, verdict in (("hinge-trade-off", "unattainable"), ("chain", "no-minimiser")):
        run = cli("repair", name, "-o", "fixed.json", "--json")
        assert (run.status, run.json["outcome"], Path("fixed.json").exists()) == (
            0,
            "impossible",
            False,
        )
        assert verify.check("fixed.certificate.json").verdict == verdict
    assert cli("repair", "ge-kemeny", "-o", "fixed.json").refused("rule 'loss'")
    assert cli("repair", "chain", "--rewards", "r.csv", "-o", "fixed.json").refused("rewards")


def test_seven_pairs_of_hanna_conflict(shared):
    instance = hanna(shared)
    found = verify.repair(instance)
    (conflict,) = verify.check(found.result.certificate).conflicts
    assert (found.outcome, len(conflict) <= 7, cancel(instance, conflict)) == (
        "impossible",
        True,
        True,
    )


def test_a_name_does_not_become_a_formula(cli):
    document = verify.to_dict(verify.load("four-candidates"))
    document["candidates"] = {f"={name}": x for name, x in document["candidates"].items()}
    Path("i.json").write_text(json.dumps(document))
    cli("repair", "i.json", "--method", "length", "-o", "o.json", "--weights", "w.csv")
    rows = list(csv.reader(Path("w.csv").read_text().splitlines()))[1:]
    assert {row[1][:2] for row in rows} == {"'="}
    assert all(Fraction(row[4]) > 0 for row in rows)


def test_no_solver_prints_among_the_json(capfd):
    """HiGHS writes to the descriptor itself, where Python's own capture would miss it."""
    verify.repair("four-candidates")
    assert capfd.readouterr().out == ""
