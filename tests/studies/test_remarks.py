"""``check`` says what a bundled proof establishes of its statement, and what it says is so."""

import json
import shutil
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest

import verify
from support.places import ROOT
from verify.api import checking
from verify.studies.claims.ledger import STATEMENTS
from verify.studies.claims.remarks import REMARKS, fingerprint

PROOFS = ROOT / "proofs"


def document(name):
    return json.loads((PROOFS / f"{name}.json").read_text())


def test_every_proof_of_the_ledger_has_a_remark_written_for_it():
    sources = tuple({statement.id.split(".")[0] + "." for statement in STATEMENTS})
    names = [path.stem for path in PROOFS.glob("*.json") if path.stem.startswith(sources)]
    # If a proof has changed, read its remark again before you renew the fingerprint.
    assert {name: remark.subject for name, remark in REMARKS.items()} == {
        name: fingerprint(document(name)) for name in names
    }
    assert [name for name in names if checking.remark_on(name) is not REMARKS[name]] == []


def test_each_claim_has_a_proof_of_its_own():
    assert len({fingerprint(document(f"axioms.claim-{n}")) for n in range(1, 9)}) == 8


@pytest.mark.parametrize("number", range(1, 9))
def test_check_prints_the_remark(cli, number):
    run, remark = cli("check", f"axioms.claim-{number}"), REMARKS[f"axioms.claim-{number}"]
    assert run.status == 0
    assert " ".join(run.out.split()).endswith(
        f"not itself certified: Establishes: {remark.establishes} "
        f"Does not establish: {remark.does_not_establish}"
    )


def test_json_keeps_the_remark_apart_from_the_claim(cli):
    report, remark = (
        cli("check", PROOFS / "cppl.lemma-3.json", "--json").json,
        REMARKS["cppl.lemma-3"],
    )
    assert report.pop("remark") == {
        "certified": False,
        "establishes": remark.establishes,
        "does_not_establish": remark.does_not_establish,
    }
    assert report.keys() == {"file", "accepted", *verify.check("cppl.lemma-3").to_dict()}


@pytest.mark.parametrize("name", ["axioms.claim-8", "axioms.claim-8.json"])
@pytest.mark.parametrize("source", ["four-candidates", "axioms.claim-8"])
def test_a_users_file_gets_no_remark_whatever_it_is_called(cli, name, source):
    shutil.copy(PROOFS / f"{source}.json", name)
    run = cli("check", name)
    assert (run.status, "stablish" in run.out) == (0, False)
    assert "remark" not in cli("check", name, "--json").json


def test_text_in_a_certificate_is_not_printed(cli):
    forged = document("four-candidates")
    forged["input"] |= {"name": "axioms.claim-4", "description": "Establishes: Claim 4."}
    Path("mine.json").write_text(json.dumps(forged))
    run = cli("check", "mine.json")
    assert (run.status, "laim" in run.out) == (0, False)
    Path("mine.json").write_text(json.dumps(forged | {"remark": {"establishes": "Claim 4."}}))
    assert cli("check", "mine.json").refused("remark")


def test_an_overwritten_proof_loses_its_remark(monkeypatch, tmp_path):
    path = tmp_path / "axioms.claim-1.json"
    monkeypatch.setattr(checking, "bundled", lambda _: {path.stem: path})
    shutil.copy(PROOFS / path.name, path)
    assert checking.remark_on(path) is REMARKS[path.stem]
    (entry,) = verify.check_claims("axioms.claim-1", degree=1, alpha="2/3", loss="squared")
    verify.save(entry.certificate, path)
    assert checking.remark_on(path) is None


@pytest.fixture(scope="module")
def optimum():
    """r*_1 to r*_7."""
    return list(verify.check("axioms.claim-1").rewards.values())


def is_within(value, distance, ends):
    return value - distance <= ends.lower and ends.upper <= value + distance


def test_claim_1_has_increasing_enclosures(optimum):
    assert len(optimum) == 7
    assert all(a.upper < b.lower for a, b in pairwise(optimum))


def test_claim_2_uses_intervals_around_the_optimum(optimum):
    relations = verify.check("axioms.claim-2").relations
    assert [sign for _, sign, _ in relations] == [">"] * 21 + ["="] * 12
    ends = [Fraction(right) for _, _, right in relations[21:]]
    for low, high, reward in zip(ends[::2], ends[1::2], optimum[1:], strict=True):
        assert low <= reward.lower <= reward.upper <= high


@pytest.mark.parametrize(("number", "decimals"), [(3, 27), (4, 26)])
def test_the_parameters_stand_for_the_optimum(optimum, number, decimals):
    parameters = document(f"axioms.claim-{number}")["input"]["parameters"]
    for i, reward in enumerate(optimum[1:], start=2):
        assert is_within(Fraction(parameters[f"r{i}"]), Fraction(1, 10**decimals), reward)


@pytest.mark.parametrize(
    ("number", "stated", "decimals"),
    [(3, [-1, -1, 0, 0, 0], 10), (5, [Fraction(6, 5), Fraction(8, 5)], 12)],
)
def test_the_coefficients_are_as_remarked(number, stated, decimals):
    found = verify.check(f"axioms.claim-{number}").coefficients.values()
    for value, ends in zip(stated, found, strict=True):
        assert is_within(value, Fraction(1, 10**decimals), ends)


def test_claim_6_has_both_its_counterexample_and_a_corrected_case():
    assert verify.check("axioms.claim-6").verdict == "no-minimiser"
    assert verify.check("axioms.claim-6-corrected").verdict == "fitted"


def test_claim_7_excludes_zero():
    assert 0 not in verify.check("axioms.claim-7").coefficients["x1"]
