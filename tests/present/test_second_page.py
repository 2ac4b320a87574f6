"""A bundle's short check, for listed demands, a basis and Plackett-Luce."""

import json
import re
import runpy
import subprocess
import sys
from fractions import Fraction

import pytest

import verify
from support.generators import leaves, replace_at
from verify.present.one_page import both_pages

FOUR = verify.to_dict(verify.load("four-candidates"))
NAMED = FOUR | {"features": ["x2", "tone"], "parameters": {"k": 2}}
GROUPS = {
    "format": FOUR["format"],
    "candidates": {"z": [0], "y": [1], "x": [3], "w": [1], "v": [2]},
    "groups": [["x", "z", "y"], ["w", "v"]],
    "voters": [
        {"ranking": list("xyzvw"), "weight": 2},
        {"scores": {"z": 2, "x": 1, "w": 0}},
        {"direction": [1], "weight": "1/2"},
        {"ranking": list("ywzv")},
    ],
}
LUCE = {"loss": "plackett-luce"}
VIOLATIONS = {
    "demands": (FOUR, [("d", "a"), ("a", "c")], {}),
    "basis": (NAMED, [("d", "a")], {"basis": ["-x2^k", "1/(1 + tone)**2"]}),
    "rankings": ("plackett-luce-smallest", "po", {}),
    "partial rankings": (GROUPS, [("z", "v")], LUCE | {"reduction": "mean", "norm_bound": "1/4"}),
}


def bundle(name, folder):
    source, axiom, options = VIOLATIONS[name]
    return verify.export(verify.certify(source, axiom, **options), "bundle", folder / "b").path


def accepted(check, document):
    try:
        return bool(check(document))
    except (ArithmeticError, LookupError, TypeError, ValueError, verify.AxiomcertError):
        return False


def opened(folder):
    check = runpy.run_path(str(folder / "check_gap.py"))["check_more"]
    return check, json.loads((folder / "gap.certificate.json").read_text())


def test_the_script_runs_by_itself_and_names_no_axiom_for_a_list(tmp_path):
    command = [sys.executable, "-I", "-S", "check_gap.py", "gap.certificate.json"]
    said = subprocess.check_output(command, cwd=bundle("partial rankings", tmp_path), text=True)
    assert said.startswith("Proved: the list of demands is violated.")
    assert len(both_pages().splitlines()) < 300


@pytest.mark.parametrize("name", VIOLATIONS)
def test_it_answers_as_the_kernel_does_whichever_number_is_changed(name, tmp_path):
    check, document = opened(bundle(name, tmp_path))
    assert accepted(check, document)
    refusals = 0
    for path, value in leaves(document):
        numeric = re.fullmatch(r"-?[0-9./]+", str(value))
        if numeric and path[0] in ("input", "witness") and path[-1] != "precision":
            for changed in (Fraction(value) + 1, -Fraction(value)):
                written = int(changed) if isinstance(value, int) else str(changed)
                forged = replace_at(document, path, written)
                assert accepted(check, forged) == accepted(verify.check, forged), path
                refusals += not accepted(check, forged)
    assert refusals > 10


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        ("demands", ("question", "demands"), [{"winner": "a", "loser": "d"}]),
        ("demands", ("question", "demands"), []),
        ("basis", ("input", "rule", "basis", 0), "-x2^(k + 1/2)"),
        ("basis", ("input", "rule", "basis", 0), "(-x2)^k"),
        ("basis", ("input", "features"), ["tone", "x2"]),
        ("rankings", ("input", "rule", "loss"), "bradley-terry"),
        ("partial rankings", ("input", "voters", 1, "scores", "x"), 2),
    ],
)
def test_it_refuses_another_question_or_model(name, path, value, tmp_path):
    check, document = opened(bundle(name, tmp_path))
    assert not accepted(check, replace_at(document, path, value))
