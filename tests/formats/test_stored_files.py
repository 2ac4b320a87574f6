"""Bundled files are current, and files of every released format still open."""

import json
import shutil
from fractions import Fraction

import pytest
from hypothesis import given

import verify
from support.generators import SMOOTH, documents
from support.judging import SCHEMA
from support.places import FROZEN, ROOT
from verify.studies.claims import bundled_proofs
from verify.studies.claims.examples import named_instances
from verify.studies.claims.ledger import DEGREES


def test_bundled_instances_and_proofs_are_not_stale(tmp_path, monkeypatch, thorough):
    if not thorough:  # Finding a threshold is slow, and the ledger checks the stored ones.
        monkeypatch.setattr(bundled_proofs, "DEGREES", (1, 2))
    made = dict(bundled_proofs.stored_proofs())
    monkeypatch.setattr(bundled_proofs, "stored_proofs", made.items)
    for folder in ("instances", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "proofs/one-copy.json").write_bytes((ROOT / "proofs/one-voter.json").read_bytes())
    (tmp_path / "instances/chain.json").unlink()
    coq = tmp_path / "proofs/six_candidates.v"
    coq.write_text(coq.read_text().replace("Voter (2)", "Voter (3)"))
    renewed = [path.stem for path in verify.generate_bundled(tmp_path)]
    assert renewed == ["chain", "one-copy", "six_candidates"]
    assert {path.stem for path in ROOT.glob("instances/*")} == {i.name for i in named_instances()}
    thresholds = {f"threshold-{degree}" for degree in DEGREES}
    assert {path.stem for path in ROOT.glob("proofs/*.json")} == made.keys() | thresholds


@pytest.mark.parametrize("path", sorted(FROZEN.glob("certificate-*")), ids=lambda path: path.stem)
def test_a_frozen_certificate_is_accepted_whole(path):
    assert verify.to_dict(verify.check(path).certificate) == json.loads(path.read_text())


@pytest.mark.parametrize("path", sorted(FROZEN.glob("instance-1-*")), ids=lambda path: path.stem)
def test_the_later_keys_of_an_instance_are_kept(path):
    assert verify.to_dict(verify.load(path)) == json.loads(path.read_text())
    SCHEMA.validate(json.loads(path.read_text()))


def test_the_frozen_instance_opens_whole():
    instance = verify.load(FROZEN / "instance-1.json")
    assert verify.to_dict(instance) == json.loads((FROZEN / "instance-1.json").read_text())
    assert instance.voters[3].comparisons[1] == ("e", "d", Fraction(1, 3))
    assert verify.certify(instance).verdict == "holds"


@given(documents(SMOOTH))
def test_instances_fit_the_schema_and_survive_saving(document):
    instance = verify.load(document)
    SCHEMA.validate(document)
    SCHEMA.validate(verify.to_dict(instance))
    assert verify.load(json.loads(json.dumps(verify.to_dict(instance)))) == instance


def test_the_schema_takes_the_stored_files_and_refuses_wrong_ones():
    for path in [*ROOT.glob("instances/*.json"), FROZEN / "instance-1.json"]:
        document = json.loads(path.read_text())
        SCHEMA.validate(document)
    for change in ({"votes": 1}, {"voters": [{}]}, {"rule": {"degree": 0}}):
        assert not SCHEMA.is_valid(document | change)
