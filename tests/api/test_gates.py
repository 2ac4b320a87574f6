"""Budgets of violations, and the comparison of two models."""

import json
from pathlib import Path

import numpy as np
import pytest

import verify

NAMES = [f"c{k}" for k in range(9)]
CHAIN = verify.Instance(
    {name: [k, k * k] for k, name in enumerate(NAMES)},
    [{"comparisons": list(zip(NAMES[1:], NAMES, strict=False))}],
)
TWO_FAIL = [0, 1, 1, 2, 3, 4, 5, 6, 5]  # Of 8 pairs, and one of them by a tie.


@pytest.fixture
def files(cli):
    verify.save(CHAIN, "chain.json")
    Path("two.json").write_text(json.dumps(TWO_FAIL))
    return cli


@pytest.mark.parametrize(
    ("budget", "status"),
    [("2", 0), ("1", 1), ("25%", 0), ("24.99999999999999999999%", 1), ("0", 1)],
)
def test_a_budget_is_exact(files, budget, status):
    run = files(
        "certify", "chain.json", "--rewards", "two.json", "--max-violations", budget, "--json"
    )
    assert (run.status, run.json["violation_count"]) == (status, 2)
    assert verify.within_budget(verify.certify(CHAIN, rewards=TWO_FAIL), budget) == (status == 0)


def test_every_axiom_of_an_audit_must_be_within_it(cli):
    voters = [{"scores": {"a": 1, "b": 0}}, {"scores": {"a": 1, "b": 1}}]
    verify.save(verify.Instance({"a": [0], "b": [1]}, voters), "i.json")
    Path("r.txt").write_text("0\n1\n")
    audit = "audit", "i.json", "--rewards", "r.txt", "--max-violations"
    assert cli(*audit, 0, "--axiom", "po").status == 0
    over = cli(*audit, 0)
    assert (over.status, cli(*audit, 1).status) == (1, 0)
    assert "dominance: 1 violation, over the budget of 0" in over.err


@pytest.mark.parametrize("name", ["chain", "hinge-ambiguous"])
def test_a_gate_is_never_passed_on_an_unknown_count(cli, name):
    assert cli("certify", name, "--max-violations", 0).status == 3
    with pytest.raises(verify.UndecidedError):
        verify.within_budget(verify.certify(name), 0)


def test_minimisers_that_each_fail_another_pair_exceed_a_budget_of_none(cli):
    assert verify.certify("hinge-trade-off").violation_count == 0
    assert cli("certify", "hinge-trade-off", "--max-violations", 0).status == 1


@pytest.mark.parametrize(
    "rest",
    [["-1"], ["1.5"], ["101%"], ["%"], ["1", "--scope", "class"], ["1", "--axiom", "monotonicity"]],
)
def test_a_budget_that_means_nothing_is_refused(cli, rest):
    assert cli("certify", "four-candidates", "--max-violations", *rest).refused("pairs")


@pytest.mark.parametrize("seed", range(5))
def test_compare_agrees_with_plain_arithmetic(seed):
    random = np.random.default_rng(seed)
    old, new = random.integers(0, 4, 9), np.array([random.integers(3, 12), -1])
    scores = old, np.array([[k, k * k] for k in range(9)]) @ new
    before, after = (
        {(NAMES[k + 1], NAMES[k]) for k in range(8) if r[k + 1] <= r[k]} for r in scores
    )
    found = verify.compare(CHAIN, old, new)
    assert set(found.new) == after - before
    assert (set(found.fixed), set(found.kept)) == (before - after, before & after)


def test_mended_pairs_do_not_pay_for_new_ones(files):
    Path("new.json").write_text("[1, 0, 1, 2, 3, 4, 5, 6, 7]")
    compare = "compare", "chain.json", "two.json", "new.json"
    run = files(*compare, "--max-new", 0, "--json", "--certificates", "proofs")
    assert (run.status, run.json["new"]) == (1, [{"winner": "c1", "loser": "c0"}])
    assert (
        verify.check("proofs/old.certificate.json").violation_count == len(run.json["fixed"]) == 2
    )
    passed = files(*compare, "--max-new", 1)
    assert passed.status == 0
    assert "adds 1 violation and mends 2" in passed.out


def test_the_kind_of_a_model_is_not_guessed(files):
    square = verify.Instance({"a": [0, 1], "b": [1, 0]}, [{"ranking": ["a", "b"]}])
    verify.save(square, "square.json")
    Path("m.txt").write_text("1\n0\n")
    compare = "compare", "square.json", "m.txt", "m.txt", "--json"
    assert files(*compare).refused("m.txt", "--kind")
    kept = [files(*compare, "--kind", kind).json["kept"] for kind in ("rewards", "coefficients")]
    assert list(map(len, kept)) == [0, 1]
    assert files("compare", "square.json", "two.json", "m.txt").refused("two.json", "9 numbers")
