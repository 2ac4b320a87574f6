"""Large arrays of floats, from the import to an audit."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import verify
from support.lanes import at_any_size
from verify.formats.sidecars import first_equal_rows
from verify.prove.large import LargeFit


def noisy(count, width, kind="f4", noise=1):
    random = np.random.default_rng(0)
    chosen, rejected = random.normal(size=(2, count, width)).astype(kind)
    gains = (chosen - rejected) @ random.normal(size=width) / width**0.5
    lost = gains < noise * random.logistic(size=count)
    chosen[lost], rejected[lost] = rejected[lost], chosen[lost]
    return verify.import_pairs(chosen=chosen, rejected=rejected)


@pytest.mark.parametrize(
    ("shape", "options"),
    [((13_000, 4, "f8"), {}), ((1_100, 110), {}), ((1_100, 110), {"ridge": 1, "digits": 6})],
)
def test_a_large_array_is_certified_in_floats_and_checks_exactly(shape, options):
    result = verify.certify(noisy(*shape), **options)
    assert (result.verdict, result.info["lane"]) == ("violated", "floats")
    assert "lane for floats" in str(result)
    assert verify.check(verify.to_dict(result.certificate), exact=True) == result


def test_the_exact_check_and_small_instances_load_no_numpy(cli):
    verify.save(verify.fit(noisy(3_200, 16)).certificate, "proof.json")
    assert "lane for floats" in cli("check", "proof.json").out
    assert cli("check", "--exact", "proof.json", "--json").json["info"]["lane"] == "exact"
    script = (
        "import sys, verify; verify.check('proof.json', exact=True);"
        "verify.certify('four-candidates'); sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    folder = verify.export("proof.json", "bundle", Path("bundle")).path
    assert (
        subprocess.run(
            [sys.executable, folder / "check.py"], capture_output=True, check=False
        ).returncode
        == 0
    )


def test_a_faulty_proposer_cannot_move_a_large_fit(monkeypatch):
    instance, honest = noisy(3_200, 16), LargeFit.__init__
    truth = verify.fit(instance, ridge=1).coefficients

    def heavier(self, *arguments):
        honest(self, *arguments)
        self.objective.comparisons.counts[0] *= 2

    monkeypatch.setattr(LargeFit, "__init__", heavier)
    found = verify.fit(instance, ridge=1).coefficients
    assert all(abs(found[k].midpoint - x.midpoint) < 1e-12 for k, x in truth.items())


def test_separable_data_still_have_no_minimiser():
    assert verify.fit(noisy(3_200, 16, noise=0)).verdict == "no-minimiser"


def test_a_wide_audit_proves_one_conflict_or_finds_none():
    part = verify.audit(noisy(1_100, 110), "po", ridge=1).axioms["po"]
    assert part.causes.keys() == {"class"}
    assert verify.check(part.conflicts.certificate, exact=True).verdict == "unattainable"
    assert all(pull.effect < 0 for entry in part.explanations for pull in entry.pulls)
    assert verify.audit(noisy(1_100, 110, noise=0), "po", ridge=100).axioms["po"].causes.keys() == {
        "loss"
    }


def test_an_audit_in_floats_agrees_with_the_exact_one():
    instance = noisy(1_100, 4)
    with at_any_size():
        quick, slow = (verify.audit(instance, "po", max_precision=bits) for bits in (None, 256))
    assert [audit.axioms["po"].result.info["lane"] for audit in (quick, slow)] == [
        "floats",
        "exact",
    ]
    assert quick.coverage.spectrum == pytest.approx(slow.coverage.spectrum)
    assert quick.coverage.lengths == pytest.approx(slow.coverage.lengths)
    first, second = (audit.axioms["po"] for audit in (quick, slow))
    assert (first.causes, first.margins) == (second.causes, pytest.approx(second.margins))
    for ours, theirs in zip(first.explanations[0].pulls, second.explanations[0].pulls, strict=True):
        assert (ours.winner, ours.effect) == (theirs.winner, pytest.approx(theirs.effect, rel=1e-4))


@pytest.mark.parametrize("kind", ["f4", "f8", "i8"])
def test_equal_rows_are_found_whatever_their_first_columns(kind):
    rows = np.array([[0, 1, 1, 1, 5], [0, 1, 1, 1, 6], [-0.0, 1, 1, 1, 5], [2, 1, 1, 1, 5]], kind)
    assert first_equal_rows(rows).tolist() == [0, 1, 0, 3]
