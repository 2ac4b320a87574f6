"""A sentence claims no more than was checked."""

import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import verify
from verify.model import limits
from verify.studies.claims import rules
from verify.studies.claims.ledger import entry_of, selected
from verify.studies.claims.statement import Cases, insist

NO_CASES = Cases((), (), ())


def words(text):
    return " ".join(str(text).split())


def failing_pairs(audit):
    """The page's count for the first axiom."""
    return re.findall(r"<td>(.*?)</td>", audit.to_html(), re.DOTALL)[2]


@pytest.fixture
def beyond_the_kernel(monkeypatch):
    """An instance whose Kemeny ranking only the solver finds."""
    random, names = np.random.default_rng(3), list("abcdefghi")
    voters = [{"ranking": random.permutation(names).tolist()} for _ in range(4)]
    monkeypatch.setattr(limits, "KEMENY_STEPS", limits.Limit(5, "steps"))
    rule = {"degree": "free", "name": "kemeny"}
    return verify.Instance(dict.fromkeys(names, ()), voters, rule=rule)


def test_an_undecided_audit_credits_the_kernel_with_nothing():
    audit = verify.audit("four-candidates", "po", digits=200, max_precision=64)
    assert audit.axioms["po"].result.checked_by is None
    for text in (audit, audit.to_html()):
        assert "The kernel checked the verdicts" not in words(text)
        assert re.search(r"Verdicts that the kernel checked: (none|all of space)\.", words(text))


def test_an_audit_says_what_has_no_certificate():
    audit = verify.audit("four-candidates")
    assert "verdicts and conflicts. Other causes have no certificate." in words(audit)
    assert "By a written argument, comparisons spread evenly" in audit.to_html()


def test_an_audit_names_the_solver(beyond_the_kernel):
    text = words(verify.audit(beyond_the_kernel, "po"))
    assert "the kernel checked: none. The ranking rests on the solver alone." in text


def test_an_audit_of_a_given_model_states_what_the_optimum_assumes():
    loss = "exp(x) + exp(-x^2)/100"
    audit = verify.audit("four-candidates", coefficients=[1, -1], loss=loss, assume_convex=True)
    assert str(audit).count("Assumed, not proved") == 1


def test_an_audit_speaks_of_no_optimum_that_does_not_exist():
    audit = verify.audit("chain", "po", rewards=[0, 1, 2], degree="free")
    assert audit.axioms["po"].optimum.verdict == "no-minimiser"
    assert audit.axioms["po"].causes == {"model": 2}
    assert "or if there is none, the loss on that data raises its margin" in words(audit)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("four-candidates", "1 of 1"),
        ("three-candidates", "0 of 1"),
        ("hinge-ambiguous", ""),  # Some minimisers fail the pair.
        ("hinge-trade-off", ""),  # Each minimiser fails a pair, but not the same one.
    ],
)
def test_the_page_counts_no_failing_pair_only_where_the_axiom_holds(name, cell):
    assert failing_pairs(verify.audit(name, "po")) == cell


def test_the_page_gives_a_lower_bound_where_pairs_are_undecided():
    audit = verify.audit("four-candidates", "pmc")
    part = audit.axioms["pmc"]
    result = replace(part.result, undecided_pairs=(("c", "d"),))
    doubtful = replace(audit, axioms={"pmc": replace(part, result=result)})
    assert failing_pairs(doubtful) == f"at least {failing_pairs(audit)}"


def test_an_export_says_that_a_solvers_verdict_is_left_out(beyond_the_kernel, tmp_path):
    done = verify.export(beyond_the_kernel, "latex", tmp_path / "a.tex")
    assert done.partial
    assert "solver alone" in done.notes[0]
    with pytest.raises(verify.UndecidedError, match=r"to bundle\. The verdict rests on the solver"):
        verify.export(beyond_the_kernel, "bundle", tmp_path / "bundle")


@pytest.mark.parametrize("coefficients", [None, [1, 1]])
def test_a_figure_says_whether_the_reward_was_given(tmp_path, coefficients):
    result = verify.certify("four-candidates", coefficients=coefficients)
    text = verify.export(result, "tikz", tmp_path / "a.tex").path.read_text()
    assert ("given, not fitted" in text) == (coefficients is not None)


def test_a_refuted_sample_size_rests_on_an_argument():
    text = str(verify.bound(2, "1/100", "1/20", levels=1))
    assert "proved not to be enough" in text
    assert "All of this rests on written arguments, which the kernel does not check." in text


def test_learn_says_that_the_estimate_has_no_certificate(cli):
    Path("t.csv").write_text("x_1,x_2,y_1,y_2,label\n1,0,0,0,0\n0,0,1,0,0\n")
    text = words(cli("learn", "t.csv", "-o", "m.json").out)
    assert "contradicts none. That is checked exactly, before the estimate is rounded, and" in text
    assert "has no certificate" in text


@pytest.mark.parametrize(("reply", "proved"), [("1", True), ("s", False)])
def test_elicit_rules_out_other_pairs_only_if_none_was_skipped(cli, monkeypatch, reply, proved):
    Path("c.csv").write_text("name,x,y\na,0,0\nb,1,0\nc,0,1\n")
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n" + f"{reply}\n" * 3))
    text = cli("elicit", "c.csv", "-o", "m.json").out
    assert ("No other pair of these candidates would narrow" in text) == proved
    assert ("other than any you skipped" in text) != proved


def test_the_ledger_says_how_far_sympy_and_its_samples_go(cli):
    text = words(cli("claims", "axioms.three-candidates", "--loss", "exponential").out)
    assert "SymPy checks only the identities that are listed." in text
    assert "every two or three rankings, with the weights 1, 2 and 3," in text


def test_a_failed_check_states_no_correction():
    (statement,) = selected(["axioms.one-voter"])
    entry = entry_of(replace(statement, check=lambda _: insist(False, "it holds")), NO_CASES)
    assert statement.correction is not None
    assert (entry.status, entry.correction) == ("open", None)


def test_the_kernel_rules_out_every_ranking_for_equal_majorities(monkeypatch):
    (statement,) = selected(["rules.ge-c1"])
    assert entry_of(statement, NO_CASES).failure is None
    monkeypatch.setattr(rules, "_unanimous", lambda _: {("s", "p1")})
    assert "expected 'unattainable'" in entry_of(statement, NO_CASES).failure
