"""Each command works with Plackett-Luce, lotteries and clones, or says why it does not."""

import runpy
from pathlib import Path

import pytest

import verify
from support.places import ROOT
from support.small import instance

SMALLEST = "plackett-luce-smallest"
PL = "--loss plackett-luce"
LOTTERY = "--rule maximal-lottery"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (f"certify npp-pmc {PL}", "lists comparisons"),
        (f"certify one-copy {PL} --for-all epsilon=0..1/50", "needs a loss on pairs"),
        (f"certify uniform-3-to-1 {PL} --data uniform", "only pairs"),
        (f"certify {SMALLEST} --rule majority-loss", "sum over rankings"),
        (f"repair {SMALLEST} -o out.json", "no pairs to reweight"),
        (f"export {SMALLEST} --to coq -o out.v", "another loss"),
        (f"generate polynomial --degree 1 {PL} -o out.json", "needs a loss on pairs"),
        (f"claims axioms.claim-4 {PL}", "hypotheses"),
        (f"certify five-voters {LOTTERY} --axiom pmc", "needs a reward"),
        (f"certify five-voters {LOTTERY} --axiom clones", "needs a reward"),
        (f"certify five-voters {LOTTERY} --price", "needs a reward"),
        (f"certify five-voters {LOTTERY} --scope class", "needs a reward"),
        (f"certify one-copy {LOTTERY} --for-all epsilon=0..1/50", "needs a reward"),
        (f"audit five-voters {LOTTERY}", "needs a reward"),
        (f"search {LOTTERY} -o out.json", "needs a reward"),
        (f"repair five-voters {LOTTERY} -o out.json", "the rule 'loss'"),
        ("certify four-candidates --axiom clones --rule kemeny", "use the degree 'free'"),
        ("certify before-cloning --axiom clones --price", "relates several profiles"),
        ("repair before-cloning --axiom clones -o out.json", "an axiom on pairs"),
    ],
)
def test_refusals(cli, command, words):
    assert cli(*command.split()).refused(words)


def test_a_lottery_needs_one_group():
    apart = instance(3, "a>b", groups=[["a", "b"], ["c"]], name="maximal-lottery")
    with pytest.raises(verify.InputError, match="all in one group"):
        verify.fit(apart)


def test_the_json_of_a_lottery(cli):
    printed = cli("fit", "majority-cycle", *LOTTERY.split(), "--json").json
    assert (printed["lottery"], printed["unique"]) == ({"a": "3/5", "b": "1/5", "c": "1/5"}, True)


@pytest.mark.parametrize(
    ("size", "voter", "words"),
    [
        (3, "a>b>c", "holds: the maximal lottery gives probability 0 to the loser of each of 3"),
        (3, "ab bc ca", "whose probability is\n  a          b     1/3"),
        (4, "ab bc ca", "is ambiguous: some maximal lotteries"),
        (4, "ab bc ca ad dc", "whose probability is at least\n"),
        (6, "ab bc ca de ef fd", "but not always to the same one"),
    ],
)
def test_no_sentence_on_a_lottery_speaks_of_rewards(size, voter, words):
    result = verify.certify(instance(size, voter, name="maximal-lottery"))
    assert words in str(result)
    latex = verify.export(result, "latex", "out.tex").path.read_text()
    for text in (str(result), latex):
        assert "reward" not in text.replace("no reward and no loss", "")
        assert "training" not in text
    assert ("One maximal lottery" in latex) is not result.unique


def test_an_audit_of_plackett_luce_offers_nothing_that_needs_pairs():
    report = verify.audit(SMALLEST)
    (entry,) = report.axioms["po"].explanations
    assert (entry.cause, entry.pulls, report.coverage) == ("loss", (), None)
    assert "axiomcert repair" not in str(report)


def test_a_bundle_has_a_gap_that_the_first_page_alone_does_not_cover():
    verify.export(SMALLEST, "bundle", "bundle")
    gap = verify.check("bundle/gap.certificate.json")
    assert gap.verdict == "violated"
    assert gap.price.lower > 0
    assert "python3 check_gap.py" in Path("bundle/README.md").read_text()
    with pytest.raises(ValueError, match="covers only the losses"):
        runpy.run_path(str(ROOT / "proofs/check_gap.py"))["check"](verify.to_dict(gap.certificate))


def test_the_paper_defines_plackett_luce_over_rankings():
    latex = verify.export(SMALLEST, "latex", "out.tex").path.read_text()
    assert "S(k, i)" in latex
    assert r"\ell" not in latex


def test_a_grid_for_plackett_luce_claims_no_ties(cli):
    command = f"search --exhaustive --grid 1 --voters 2 --axiom dominance {PL} -o out.json"
    assert "which ties no two candidates" in cli(*command.split()).out


def test_holding_says_which_copies_were_tried():
    text = str(verify.certify("before-cloning", "clones", rule="kemeny"))
    assert "holds: no copy changes the order of two original candidates." in text
    assert "one copy, with a reward of its own. No listed voter's weight is split." in text


def test_reduce_keeps_a_violation_of_clones():
    result = verify.reduce("before-cloning", "clones")
    assert (result.verdict, [v.weight for v in result.instance.voters]) == ("violated", [1, 1])
