"""What a referee gets: the checker of one page, a bundle, a proof for Coq and a printed one."""

import ast
import json
import math
import re
import runpy
import shutil
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from support.generators import leaves, replace_at
from support.places import ROOT
from verify.model.question import Question
from verify.prove.answer import Prover

ONE_PAGE = ROOT / "proofs/check_gap.py"
FOUR = verify.to_dict(verify.load("four-candidates"))
MIXED = FOUR | {
    "candidates": {'a "x" *)': [0, 0], "b": [0, 1], "é": [1, 3], "d": [4, 0], "e": [2, 2]},
    "groups": [['a "x" *)', "b", "é", "d"]],
    "voters": [
        {"ranking": ["b", 'a "x" *)', "é", "d"]},
        {"scores": {"b": 3, 'a "x" *)': 2, "é": "1/2", "d": -1}},
        {
            "comparisons": [
                ["d", "é", 2],
                ["d", "b"],
                ["é", "b"],
                ["é", 'a "x" *)'],
                ["b", 'a "x" *)'],
                ["d", 'a "x" *)'],
            ]
        },
    ],
}
KEYWORD = FOUR | {
    "parameters": {"lambda": "3e-1"},
    "candidates": FOUR["candidates"] | {"c": [1, "1.e1*lambda"]},
}
CYCLE = {
    "format": FOUR["format"],
    "candidates": {name: [] for name in "abc"},
    "voters": [{"comparisons": [["a", "b"], ["b", "c", 5], ["c", "a", 5]]}],
    "rule": {"degree": "free"},
}
VIOLATIONS = {
    "plain": ("four-candidates", "po", {}),
    "parameters": ("six-candidates", "po", {"loss": "squared"}),
    "hinge and bound": ("one-voter", "po", {"loss": "hinge"}),
    "mean and ridge": (FOUR, "pmc", {"loss": "exponential", "ridge": "1/10", "reduction": "mean"}),
    "groups and all voters": (MIXED, "po", {}),
    "free": (CYCLE, "po", {}),
    "a keyword and a fraction": (KEYWORD, "po", {"norm_bound": "1/2"}),
}


def violation(name):
    source, axiom, options = VIOLATIONS[name]
    return verify.certify(source, axiom, **options)


def gap_document(result):
    checked = Prover(result.instance).gap_alone(Question(result.question["axiom"], 3))
    return json.loads(json.dumps(verify.to_dict(checked.certificate)))


@pytest.fixture(scope="module")
def one_page():
    check = runpy.run_path(str(ONE_PAGE))["check"]

    def accepts(document):
        try:
            return check(document).startswith("Proved")
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return False

    return accepts


def kernel_accepts(document):
    try:
        return bool(verify.check(document))
    except verify.AxiomcertError:
        return False


def test_the_page_is_short_and_needs_only_the_standard_library():
    source = ONE_PAGE.read_text()
    nodes = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom)]
    imported = {getattr(node, "module", None) or node.names[0].name for node in nodes}
    assert {"decimal", "fractions"} <= imported <= sys.stdlib_module_names
    assert len(source.splitlines()) < 200


@pytest.mark.parametrize("name", VIOLATIONS)
def test_both_checkers_answer_alike_whichever_number_is_changed(name, one_page):
    document = gap_document(violation(name))
    assert (one_page(document), kernel_accepts(document)) == (True, True)
    refusals = 0
    for path, value in leaves(document):
        numeric = re.fullmatch(r"-?[0-9./]+", str(value))
        if not numeric or path[0] == "question" or path[-1] == "precision":
            continue
        for changed in (Fraction(value) + 1, -Fraction(value)):
            written = int(changed) if isinstance(value, int) else str(changed)
            forged = replace_at(document, path, written)
            if path[:2] == ("claim", "price"):  # The kernel also asks for a narrow enclosure.
                forged = replace_at(forged, ("question", "digits"), 1)
                forged["claim"]["price"] = dict.fromkeys(("lower", "upper"), written)
            assert one_page(forged) == kernel_accepts(forged), path
            refusals += not one_page(forged)
    assert refusals > 10


@pytest.mark.parametrize(
    "forge",
    [
        lambda d: d["claim"].update(verdict="holds"),
        lambda d: d["claim"].update(violations=[]),
        lambda d: d["input"]["voters"].append({"ranking": ["a", "b"], "weight": "1e-9"}),
        lambda d: d["input"]["voters"].append({"ranking": [], "weight": "1e-9"}),
        lambda d: d["input"]["voters"].extend(
            {"ranking": list("ba"), "weight": w} for w in (1, -1)
        ),
        lambda d: d["input"].update(groups=[["a", "c", "d"], ["b"]]),
        lambda d: d["input"].update(strengths=dict(zip("abcd", "wxyz", strict=True))),
        lambda d: d["input"]["rule"].update(name="kemeny"),
        lambda d: d["input"]["rule"].update(degree=2),
        lambda d: d["input"]["rule"].update(degree=10**30),
        lambda d: d["question"].update(axiom="monotonicity"),
        lambda d: d["question"].update(demands=[{"winner": "a", "loser": "b"}]),
        lambda d: d["witness"]["complying"].update(forces=[[0, 1, "-0.1922"]]),
        lambda d: d["witness"]["complying"].update(multiplier=1),
        lambda d: d["witness"].update(free=d["witness"]["complying"]),
        lambda d: d["order"].reverse(),
        lambda d: d["input"]["candidates"].update(c="13"),
        lambda d: d["claim"]["price"].update(lower="# 5\n0.001"),
        lambda d: (
            d["input"].update(parameters={"7": 3}) or d["input"]["candidates"].update(c=[1, 7])
        ),
    ],
)
def test_both_checkers_refuse_a_forgery(forge, one_page):
    document = gap_document(violation("plain"))
    forge(forged := deepcopy(document))
    assert (one_page(forged), kernel_accepts(forged)) == (False, False)


def run_page(path):
    command = [sys.executable, "-I", "-S", ONE_PAGE, path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_page_says_what_it_did_not_check(tmp_path):
    verify.save(verify.certify(FOUR, price=True).certificate, path := tmp_path / "priced.json")
    run = run_page(path)
    assert (run.returncode, "the claim's keys ['coefficients'" in run.stdout) == (0, True)
    path.write_text(path.read_text().replace('"kind"', '"kind": "gap/1", "kind"'))
    for unfit in (path, ROOT / "proofs/four-candidates.json", tmp_path / "absent.json"):
        run = run_page(unfit)
        assert (run.returncode, run.stdout, run.stderr[:17]) == (1, "", "Nothing is proved")


def test_a_bundle_has_the_short_check_and_every_page_that_it_cites(tmp_path):
    folder = verify.export("four-candidates", "bundle", tmp_path / "b").path
    assert (folder / "check_gap.py").read_bytes() == ONE_PAGE.read_bytes()
    assert run_page(folder / "gap.certificate.json").returncode == 0
    assert verify.check(folder / "gap.certificate.json").price.lower > 0
    code = "".join(path.read_text() for path in folder.rglob("*.py"))
    pages = {path.name: path.read_text() for path in folder.glob("docs/*")}
    linked = re.findall(r"\]\(([^)#]+)", "".join(pages.values()))
    assert "soundness.md" in {*re.findall(r"docs/(\S+\.md)", code), *linked} <= pages.keys()
    lemmas = set(re.findall(r"Lemmas? ([0-9]+)", code))
    assert "22" in lemmas <= set(re.findall(r"^#+ Lemma ([0-9]+)", "".join(pages.values()), re.M))


@pytest.mark.parametrize(
    ("name", "options", "has_gap", "reason"),
    [
        ("three-candidates", {}, False, "no axiom is proved to be violated"),
        ("majority-tie", {"axiom": "pmc"}, False, "exact tie"),
        ("four-candidates", {"axiom": "monotonicity"}, False, "not about the least loss"),
        ("four-candidates", {"loss": "probit"}, True, "the checker of one page covers"),
    ],
)
def test_a_bundle_says_why_it_has_no_short_check(name, options, has_gap, reason, tmp_path):
    folder = verify.export(verify.certify(name, **options), "bundle", tmp_path / "b").path
    assert reason in (folder / "README.md").read_text()
    assert (folder / "gap.certificate.json").exists() == has_gap
    assert not (folder / "check_gap.py").exists()


def has_interval():
    where = shutil.which("coqc") and subprocess.check_output(["coqc", "-where"], text=True)
    return bool(where) and Path(where.strip(), "user-contrib/Interval").is_dir()


needs_coq = pytest.mark.skipif(not has_interval(), reason="Coq with Interval is not installed")


def coq_accepts(text, folder):
    (folder / "proof.v").write_text(text, encoding="utf-8")
    run = subprocess.run(["coqc", "proof.v"], cwd=folder, capture_output=True, check=False)
    return run.returncode == 0


def in_coq(source, folder):
    return verify.export(source, "coq", folder / "written.v").path.read_text("utf-8")


@needs_coq
@pytest.mark.parametrize("name", VIOLATIONS)
def test_coq_accepts_an_export(name, tmp_path):
    text = in_coq(violation(name), tmp_path)
    assert not re.search(r"Admitted|admit|Axiom|Parameter|Hypothesis", text)
    assert coq_accepts(text, tmp_path)


@needs_coq
def test_coq_takes_the_demands_of_another_axiom_as_data(tmp_path):
    done = verify.export(verify.certify(FOUR, "dominance"), "coq", tmp_path / "a-b.v")
    assert ("listed as data" in done.notes[0], "rename it" in done.notes[1]) == (True, True)
    assert coq_accepts(done.path.read_text(), tmp_path)


@needs_coq
@pytest.mark.parametrize(
    ("true", "false"),
    [
        ('("d", [4; 0])', '("d", [5; 0])'),
        ("by_direction [2; 1]", "by_direction [2; -1]"),
        ("11/10000", "12/10000"),  # The price is 0.00114.
    ],
)
def test_coq_refuses_a_falsified_proof(true, false, tmp_path):
    text = (ROOT / "proofs/four_candidates.v").read_text()
    assert true in text
    assert not coq_accepts(text.replace(true, false), tmp_path)


@needs_coq
@pytest.mark.sampled
@pytest.mark.parametrize("path", sorted(ROOT.glob("proofs/*.v")), ids=lambda path: path.stem)
def test_coq_accepts_a_stored_proof(path, tmp_path):
    assert coq_accepts(path.read_text(), tmp_path)


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        ("three-candidates", {}, "no axiom is proved to be violated"),
        ("majority-tie", {"axiom": "pmc"}, "exact tie"),
        ("four-candidates", {"loss": "probit"}, "another loss"),
        ("four-candidates", {"rule": "kemeny"}, "the rule kemeny"),
        (FOUR | {"candidates": FOUR["candidates"] | {"d": ["sqrt(17)", 0]}}, {}, "rational"),
    ],
)
def test_a_claim_beyond_the_coq_export_is_refused(source, options, words, tmp_path):
    with pytest.raises(verify.InputError, match=words):
        in_coq(verify.certify(source, **options), tmp_path)
    assert not list(tmp_path.iterdir())


def numbers(text):
    return [Fraction(x) for x in re.findall(r"-?[0-9][0-9./]*[0-9]|-?[0-9]", text)]


def test_the_printed_proof_can_be_checked_with_a_calculator(tmp_path):
    text = verify.export(FOUR, "latex", tmp_path / "four.tex").path.read_text()
    *rows, sums = map(
        numbers,
        re.search(r"four:proof}\n.*?hline.*?hline\n(.*?)\n  .hline\n.end", text, re.DOTALL)[1]
        .replace("\\hline\n", "")
        .splitlines(),
    )
    force, *demand = numbers(re.search(r"Delta = (.*)", text)[1])
    t1, t2, upper = numbers(re.sub("_0", "", re.search(r"shows that (.*)", text)[1]))
    for n, d1, d2, s, low, high in rows:
        assert 0 <= n * (-s * math.log(s) - (1 - s) * math.log(1 - s)) - low < 1e-6
        assert 0 <= high - n * math.log1p(math.exp(t1 * d1 + t2 * d2)) < 1e-6
    assert [sum(r[0] * r[3] * r[k] for r in rows) for k in (1, 2)] == [force * x for x in demand]
    assert sums == [sum(r[k] for r in rows) for k in (4, 5)]
    assert (len(rows), demand, force > 0, upper) == (11, [0, 1], True, sums[1])
    assert sums[0] - sums[1] > numbers(re.search(r"by more than (.*)", text)[1])[0] > 0


def test_latex_defines_its_terms_and_labels_what_it_refers_to(tmp_path):
    result = verify.certify("one-voter", loss="log(1 + exp(2*x))", ridge="1/10")
    text = verify.export(result, "latex", tmp_path / "my example.tex").path.read_text()
    assert r"\ell(x) = \ln (1 + \exp (2\,x))" in text
    assert (r"\frac{0.1}{2}" in text, r"\|\theta\| \leq 1" in text) == (True, True)
    assert "Rule:" not in text
    labels = re.findall(r"\\label\{(.*?)\}", text)
    assert "tab:my-example:voters" in set(re.findall(r"\\ref\{(.*?)\}", text)) <= set(labels)
    assert text.count(r"\caption") == text.count(r"\begin{table}") == len(set(labels)) - 1


def test_a_gap_is_stated_only_within_the_norm_bound(tmp_path):
    """Outside it, the reward (1, 2) keeps PO and has less than the least loss."""
    result = verify.certify("one-voter", price=True)
    text = verify.export(result, "latex", tmp_path / "a.tex").path.read_text()
    assert "Every reward within the norm bound that does" in text
    assert "any reward within the norm bound" in str(result)
    assert "within the norm bound" not in str(verify.certify(FOUR, price=True))


def test_latex_defines_groups_and_majorities_as_the_kernel_does(tmp_path):
    result = verify.certify(MIXED, "pmc", rule="majority-loss", ridge=1)
    text = verify.export(result, "latex", tmp_path / "a.tex").path.read_text()
    assert "Each group is judged by itself" in text
    assert "both ways, only the way with the greater" in text
