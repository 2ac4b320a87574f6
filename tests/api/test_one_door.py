"""A faulty proposer costs an answer, and never gives a wrong one."""

import dataclasses
import json
import subprocess
import sys
from copy import copy

import pytest
from flint import fmpq

import verify
from support.places import FROZEN, ROOT
from verify.analysis import causes, repairer
from verify.formats.enclosures import written_findings
from verify.kernel.door import Checked, Door
from verify.kernel.values import UNKNOWN
from verify.prove import answer, cases, ranges, uniform
from verify.prove.feasible import Conflict
from verify.prove.regions.analysis import Analysis

FOUR = "four-candidates"


def assert_uncertified(result):
    assert (result.verdict, result.checked_by, result.certificate) == ("undecided", None, None)
    assert "Checked by the kernel" not in str(result)


@pytest.fixture
def doubled_weight(monkeypatch):
    """The proposers' problem gives the unanimous pair so much weight that PO would hold."""
    usual = answer.Prover.problem

    def faulty(prover, question):
        problem = usual(prover, question)
        problem.objective = objective = copy(problem.objective)
        objective.weights = [
            2 * weight if pair == (1, 0) else weight
            for pair, weight in zip(objective.pairs, objective.weights, strict=True)
        ]
        return problem

    monkeypatch.setattr(answer.Prover, "problem", faulty)


@pytest.mark.usefixtures("doubled_weight")
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ridge": 1},
        {"loss": "squared"},
        {"loss": "hinge", "ridge": 40},
        {"scope": "space"},
        {"axiom": "monotonicity"},
    ],
    ids=str,
)
def test_a_doubled_weight_gives_no_verdict(options):
    assert_uncertified(verify.certify(FOUR, max_precision=256, **options))


@pytest.mark.usefixtures("doubled_weight")
def test_a_doubled_weight_gives_no_audit_repair_or_find():
    report = verify.audit(FOUR, max_precision=256)
    assert [part.result.verdict for part in report.axioms.values()] == ["undecided"] * 3
    assert report.certificates() == {}
    assert verify.repair(FOUR, max_precision=256).outcome == "undecided"


def test_a_search_finds_nothing_on_a_proposers_word(monkeypatch):
    refused = "descent/1", {"precision": 64, "direction": [0, 0], "least_slope": 0}
    monkeypatch.setattr(answer, "outcome_proofs", lambda *_: iter([refused]))
    found = verify.search(exhaustive=True, grid=1, candidates=3, voters=2)
    assert (found.outcome, found.decided) == ("undecided", 0)
    assert found.undecided > 0


def test_a_proposer_cannot_change_the_demands(monkeypatch):
    usual = answer.Prover.problem

    def faulty(prover, question):
        problem = usual(prover, question)
        problem.demands = dataclasses.replace(problem.demands, pairs=[])
        return problem

    monkeypatch.setattr(answer.Prover, "problem", faulty)
    assert verify.certify(FOUR).verdict == "violated"
    assert_uncertified(verify.certify(FOUR, scope="class"))


def test_a_proposer_cannot_change_a_ranking_rule(monkeypatch):
    usual = answer.Prover.problem

    def faulty(prover, question):
        problem = usual(prover, question)
        problem.rule = dataclasses.replace(problem.rule, rival=lambda *_: None)
        return problem

    monkeypatch.setattr(answer.Prover, "problem", faulty)
    instance = verify.Instance({"a": [0], "b": [1]}, [{"ranking": ["b", "a"]}])
    assert_uncertified(verify.certify(instance, rule="kemeny"))


@pytest.mark.parametrize("lost", [0, -1])
def test_a_range_that_loses_its_violated_cells_is_not_said_to_hold(monkeypatch, lost):
    asked = {"for_all": "epsilon=1/2..3/2", "digits": 2}
    usual = ranges._Cover.run

    def faulty(cover):
        usual(cover)
        cells = sorted(cover.cells, key=lambda entry: entry[0].span.low)
        assert {cells[0][0].verdict, cells[-1][0].verdict} == {"violated", "holds"}
        cover.cells = [entry for entry in cells if entry[0].verdict == cells[-1 - lost][0].verdict]

    monkeypatch.setattr(ranges._Cover, "run", faulty)
    assert_uncertified(verify.certify("one-voter", **asked))


def test_a_wrong_minimiser_for_uniform_data_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(uniform._Search, "point", lambda _: ([fmpq(1), fmpq(1)], fmpq(0)))
    assert_uncertified(verify.certify(FOUR, data="uniform", digits=3))


def test_cases_that_a_proposer_skips_are_not_said_to_hold(monkeypatch):
    assert verify.certify(FOUR, "winner-monotonicity").verdict == "holds"
    usual = cases.cases_of
    monkeypatch.setattr(cases, "cases_of", lambda *given: list(usual(*given))[:-1])
    assert verify.certify(FOUR, "winner-monotonicity").verdict == "undecided"


def test_a_region_that_loses_a_facet_is_not_certified(monkeypatch):
    usual = Analysis.witness

    def faulty(region, parts):
        witness = usual(region, parts)
        witness["facets"] = {key: witness["facets"][key][:1] for key in ("rows", "points")}
        return witness

    monkeypatch.setattr(Analysis, "witness", faulty)
    with pytest.raises(verify.UndecidedError, match="the kernel refused"):
        verify.feasible_region([[1, -2], [1, 3]]).certify("facets")


def test_an_invented_conflict_does_not_blame_the_class(monkeypatch):
    invented = {(1, 0): Conflict([(1, 0)], [fmpq(1)])}
    monkeypatch.setattr(causes, "conflicts_with", lambda *_: invented)
    part = verify.audit(FOUR, "po").axioms["po"]
    assert (part.causes, part.conflicts) == ({"unknown": 1}, None)


def test_weights_that_repair_nothing_are_not_called_a_repair(monkeypatch):
    monkeypatch.setattr(
        repairer.Repairer, "run", lambda it, _: [1] * len(it.problem.objective.pairs)
    )
    assert verify.repair(FOUR).outcome == "not-repaired"


@pytest.mark.parametrize(
    "fault", [{"verdict": "holds"}, {"violations": []}, {"demanded_count": 0}], ids=str
)
def test_a_faulty_writer_of_claims_gives_no_verdict(monkeypatch, fault):
    monkeypatch.setattr(answer, "written_findings", lambda *given: written_findings(*given) | fault)
    assert_uncertified(verify.certify(FOUR, max_precision=256))


def test_the_writer_of_claims_cannot_change_the_findings(monkeypatch):
    monkeypatch.setattr(answer, "written_findings", lambda found, _: found.update(verdict="holds"))
    with pytest.raises(TypeError, match="immutable"):
        verify.certify(FOUR)


@pytest.mark.parametrize("change", [{"axiom": "pmc"}, {"digits": 3}], ids=str)
def test_a_certificate_for_another_question_is_no_answer(monkeypatch, change):
    usual = answer.submit

    def faulty(subject, question, *rest, **options):
        return usual(subject, question | change, *rest, **options)

    monkeypatch.setattr(answer, "submit", faulty)
    with pytest.raises(verify.UndecidedError, match="another question"):
        verify.certify(FOUR)


def test_only_the_door_makes_a_checked_result():
    checked = Door().check(verify.check(FOUR).certificate)
    with pytest.raises(TypeError, match="only the kernel"):
        Checked(object(), **vars(checked))
    with pytest.raises(ValueError, match="key"):
        dataclasses.replace(checked, claim={"verdict": "holds"})


def test_a_file_cannot_leave_its_claim_to_the_kernel():
    document = verify.to_dict(verify.check(FOUR).certificate)
    with pytest.raises(verify.CertificateError, match="claim"):
        verify.check(document | {"claim": {}})


def test_the_kernel_checks_each_answer_once(monkeypatch):
    calls, usual = [], Door.check
    monkeypatch.setattr(Door, "check", lambda *given: calls.append(1) or usual(*given))
    assert verify.certify(FOUR).checked_by == "kernel"
    assert len(calls) == 1


def test_unknown_cannot_be_read_as_no():
    with pytest.raises(TypeError, match="compare a Truth"):
        bool(UNKNOWN)


def sorted_keys(document):
    return json.loads(json.dumps(document, sort_keys=True))


@pytest.mark.parametrize("path", sorted(FROZEN.glob("certificate-2-*")), ids=lambda path: path.stem)
def test_the_order_of_keys_means_nothing(path):
    document = json.loads(path.read_text())
    before, after = verify.check(document), verify.check(sorted_keys(document))
    assert (str(after), after.to_dict()) == (str(before), before.to_dict())


def test_an_export_takes_the_order_of_candidates_from_the_instance(tmp_path):
    document = json.loads((FROZEN / "certificate-2-curvature.json").read_text())
    first, second = (
        verify.export(given, "latex", tmp_path / "a.tex").path.read_text()
        for given in (document, sorted_keys(document))
    )
    assert first == second


def test_the_order_of_candidates_is_part_of_the_certificate():
    document = json.loads((FROZEN / "certificate-2-curvature.json").read_text())
    with pytest.raises(verify.CertificateError, match=r"claim|witness"):
        verify.check(document | {"order": sorted(document["order"])})
    for order in (document["order"][1:], [*document["order"], "z"], None):
        with pytest.raises(verify.InputError, match="order"):
            verify.check(document | {"order": order})


def test_a_small_check_loads_few_trusted_lines():
    script = (
        "import sys, verify; verify.check('four-candidates');"
        "print(*(module.__file__ for name, module in sys.modules.items()"
        " if name.startswith(('verify.model', 'verify.kernel'))), sep='\\n')"
    )
    files = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert any(file.endswith("door.py") for file in files)
    assert sum(len((ROOT / file).read_bytes().splitlines()) for file in files) < 3_000


@pytest.mark.parametrize("far", [10**6, 10**30])
def test_a_wild_proposal_is_refused_and_is_no_crash(far):
    """The exponential loss turns a far point into a radius that no decimal can write."""
    result = verify.certify(FOUR, loss="exponential", ridge=1)
    stated = verify.to_dict(result.certificate)
    assert stated["kind"] == "strong-convexity/1"
    wild = stated["witness"] | {"theta": [far, 0]}
    with pytest.raises(verify.CertificateError, match="too large to write"):
        answer.submit(result.instance, stated["question"], (stated["kind"], wild))
