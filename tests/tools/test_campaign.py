"""A seeded part of each campaign, faults planted to show that they bite, and faults they found."""

import json
import tracemalloc

import pytest

import campaign
import campaign_certificates
import campaign_truth
import verify
from verify.formats import sidecars
from verify.kernel import outcome, rank, stationary
from verify.kernel.axioms.separability import splits
from verify.kernel.feasibility import is_feasible
from verify.kernel.lane import objective
from verify.kernel.problem import Problem
from verify.kernel.ranges.cover import derive_range
from verify.kernel.values import YES
from verify.model import arrays, limits
from verify.model.question import Question
from verify.model.symbolic import PI


@pytest.fixture(autouse=True)
def _few_fresh_certificates(monkeypatch):
    monkeypatch.setattr(campaign_certificates, "FRESH", 8)


@pytest.mark.parametrize(
    ("name", "count", "outcomes"),
    [
        ("instances", 25, {"agrees with the quick solver"}),
        ("certificates", 100, {"refused", "accepted and true, with another claim"}),
        ("parsers", 120, {"refused", "read"}),
        (
            "floats",
            80,
            {"every ball holds the exact value", "the exact lane accepts the certificate"},
        ),
    ],
)
def test_a_seeded_part_finds_nothing(name, count, outcomes):
    tally = campaign.run(name, count, seed=0)
    assert tally["findings"] == []
    assert outcomes <= tally["outcomes"].keys()


def first_finding(name):
    outcomes = (campaign.run_case(name, 0, number)[1] for number in range(300))
    return next((words for words in outcomes if words.startswith("FINDING")), "")


def test_a_wrong_verdict_is_found(monkeypatch):
    monkeypatch.setattr(outcome, "is_met", lambda *_: YES)
    assert "the oracle disagrees" in first_finding("instances")


def test_a_lax_checker_is_found(monkeypatch):
    for number in range(len(campaign_certificates.SAMPLES) + campaign_certificates.FRESH):
        campaign_certificates.original(number)  # They are kept, so make them with the true kernel.
    monkeypatch.setattr(stationary, "require", lambda *_: None)
    assert "accepted with a false" in first_finding("certificates")


def test_a_lane_that_forgets_its_errors_is_found(monkeypatch):
    monkeypatch.setattr(objective, "around_zero", lambda error: 0 * error)
    outcomes = (campaign.run_case("floats", 0, number)[1] for number in range(300))
    assert "FINDING: a ball misses the exact value" in outcomes


def test_a_crash_is_found(monkeypatch):
    monkeypatch.setattr(arrays, "InputError", ValueError)
    assert "ValueError" in first_finding("parsers")


def test_a_hang_is_found(monkeypatch):
    monkeypatch.setattr(verify, "certify", lambda *_: all(True for _ in iter(int, 1)))
    assert campaign.run_case("instances", 0, 0, seconds=0.02)[1] == "FINDING: out of time"


def test_a_campaign_resumes(tmp_path, capsys):
    state = tmp_path / "state.json"
    for count in ("3", "8"):
        assert not campaign.main(["parsers", "--count", count, "--state", str(state)])
    assert "8 cases" in capsys.readouterr().out
    assert json.loads(state.read_text())["topics"] == campaign.run("parsers", 8, 0)["topics"]


def free(voters, names="abc", **keys):
    rule = {"degree": "free", "name": "kemeny"}
    return verify.Instance({c: [] for c in names}, voters, rule=rule, **keys)


def test_moving_the_winner_up_drops_none_of_its_wins():
    """As a ranking, the first voter would hold (a, c) once, and a would no longer win."""
    voters = [
        {"comparisons": [["b", "a"], ["b", "c"], ["a", "c", 9]]},
        {"comparisons": [["a", "b", 3], ["c", "a", 4], ["c", "b", 3]]},
    ]
    assert verify.certify(free(voters), "winner-monotonicity").verdict == "vacuous"


def test_an_empty_group_is_no_ballot():
    voters = [{"ranking": list("abc"), "weight": 2}, {"ranking": list("bac")}]
    instance = free(voters, groups=[list("abc"), []])
    assert verify.certify(instance, "winner-monotonicity").verdict == "holds"


def test_the_hinge_on_uniform_data_is_refused_at_once():
    document = json.loads((campaign_certificates.FROZEN / "certificate-1-uniform.json").read_text())
    document["input"]["rule"] |= {"loss": "hinge", "ridge": 3}
    with campaign.deadline(1), pytest.raises(verify.CertificateError, match="witness"):
        verify.check(document)


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_splits_come_one_at_a_time_and_each_once():
    def profile(count):
        return Problem(free([{"ranking": []}] * count), Question(None)).profile

    assert len(listed := [words for words, _ in splits(profile(5))]) == len(set(listed)) == 15
    many = profile(1_000)
    assert peak_bytes(lambda: next(splits(many))) < 10**6


def test_feasibility_takes_no_more_dimensions_than_candidates():
    points = {"a": [1, 2], "b": [1, 2], "c": [0, 1], "d": [2, 0]}
    instance = verify.Instance(points, [{"ranking": []}], rule={"degree": 30})
    features, found = Problem(instance, Question(None)).features, []
    rankings = [2, 0, 1, 3], [0, 1], [0, 2, 3], [0]
    peak = peak_bytes(lambda: found.extend(is_feasible(features, r) for r in rankings))
    assert found == [False, False, True, True]
    assert peak < 10**6


ORIGIN = ["origin/1", {"precision": 64, "curved_at": 0}]
CELL = {"precision": 64, "columns": list(range(900)), "theta": [0] * 900, "multiplier": 0}
BOTH_WAYS = [{"ranking": ["a", "b"]}, {"ranking": ["b", "a"]}]
SMALL_BUT_COSTLY = {
    "bits of precision": (
        "range/1",
        verify.Instance({"a": [1] * 900, "b": [0] * 900}, BOTH_WAYS[:1], parameters={"t": 1}),
        {"axiom": "po", "for_all": {"parameter": "t", "low": 1, "high": 2, "tolerance": 0}},
        {"cells": [{"upper": 2, "closed": True, "kind": "cell/1", "witness": CELL}]},
    ),
    "comparisons": (
        "cases/1",
        verify.Instance({f"c{i}": [0] for i in range(1_500)}, [{"ranking": []}] * 6),
        {"axiom": "separability-pair"},
        {"own": ORIGIN, "cases": [None] * 20 + [[ORIGIN, ORIGIN]]},
    ),
    "a voter twice": (
        "space/1",
        verify.Instance({"a": [1] * 900}, [{"direction": [1] * 900}]),
        {"axiom": "po", "scope": "space", "coefficients": [1] * 900},
        {"reward": ["given/1", {"precision": 64}], "direction": [1] * 900, "basis": [0] * 900},
    ),
}


@pytest.mark.parametrize("words", SMALL_BUT_COSTLY)
def test_a_small_certificate_cannot_demand_vast_work(words):
    kind, instance, question, witness = SMALL_BUT_COSTLY[words]
    with campaign.deadline(5), pytest.raises(verify.AxiomcertError, match=words):
        verify.check(verify.Certificate(kind, instance, question, {}, witness))


def test_a_margin_too_small_to_write_is_left_open():
    points = {"a": [0, 0], "b": ["exp(-1e15*t)", 0], "c": [1, 0]}
    voters = [{"ranking": ["a", "b"]}, {"comparisons": [["a", "b"], ["c", "a"]]}]
    instance = verify.Instance(points, voters, rule={"ridge": 1}, parameters={"t": 1})
    asked = {"parameter": "t", "low": 1, "high": "1.00000000000000000001", "tolerance": 0}
    proof = {"precision": 200, "columns": [0, 1], "theta": ["0.401", 0], "multiplier": 0}
    cells = [{"upper": asked["high"], "closed": True, "kind": "cell/1", "witness": proof}]
    question = Question.from_dict({"axiom": "po", "for_all": asked}, "", ["po"])
    found = derive_range(instance, question, {"cells": cells})
    assert (found["verdict"], found["violations"]) == ("violated", [])
    assert found["undecided_pairs"] == [{"winner": "a", "loser": "b"}]


def test_no_vast_identity_matrix_is_built():
    with campaign.deadline(5), pytest.raises(verify.LimitError, match="entries in a matrix"):
        rank.axes_in_span([[PI] * 8_000], 8_000)


def test_an_array_is_not_read_again_past_the_limit(monkeypatch):
    array = sidecars.to_array([[0, 1, 1]] * 5)
    document = verify.to_dict(free([{"ranking": []}]))
    document["voters"] = [{"comparisons": {"file": array.file, "sha256": array.sha256}}] * 2
    monkeypatch.setattr(limits, "COMPARISONS", limits.COMPARISONS._replace(most=9))
    with pytest.raises(verify.LimitError, match="voters"):
        verify.load(document)


def test_the_independent_solver_judges_phase_diagrams_and_ranges_of_the_rule():
    for name, parts in (("phases", "cells"), ("range-patch", "pieces")):
        path = campaign_certificates.FROZEN / f"certificate-2-{name}.json"
        assert campaign_truth.false_part(json.loads(path.read_text())) is None
        document = json.loads(path.read_text().replace('"violated"', '"vacuous"'))
        assert campaign_truth.false_part(document) == parts
