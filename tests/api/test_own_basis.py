"""A basis of formulas gives the answers of a linear reward in their values."""

import json
import shutil
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import verify
from support.places import FROZEN

FOUR = "four-candidates"
RANKINGS = [{"ranking": list("bacd"), "weight": 2}, {"ranking": list("dcba")}]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "hinge"},
        {"loss": "squared", "ridge": 3},
        {"norm_bound": "0.1"},
        {"rule": "lcpo"},
    ],
)
def test_a_basis_is_a_change_of_coordinates(options):
    basis, points = ["x1 - x2^2", "1/(1 + x1 + x2)"], verify.load(FOUR).candidates
    mapped = {name: [x - y * y, 1 / (1 + x + y)] for name, (x, y) in points.items()}
    expected = verify.certify(verify.Instance(mapped, RANKINGS, features=basis), "pmc", **options)
    result = verify.certify(FOUR, "pmc", basis=basis, **options)
    assert result.certificate.claim == expected.certificate.claim
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate)))) == result


def test_the_monomials_as_a_basis_give_the_polynomial_fit(cli):
    run = cli(
        "fit", FOUR, "--ridge", 1, "--basis", "x1, x2", "--basis", "x1^2,x1*x2,x2^2", "--json"
    )
    expected = verify.fit(FOUR, degree=2, ridge=1).to_dict()
    assert run.json["coefficients"] == expected["coefficients"]


def test_a_basis_and_a_degree_replace_each_other():
    instance = verify.fit(FOUR, basis="x1").instance
    document = verify.to_dict(instance)
    assert (instance.rule.basis, "degree" in document["rule"]) == (("x1",), False)
    assert verify.load(document | {"rule": {"basis": ["x1"], "degree": 1}}) == instance
    assert verify.fit(instance, degree=1) == verify.fit(FOUR)
    for rule in ({"basis": ["x1"], "degree": 2}, {"degree": None}, {"basis": "x1"}):
        with pytest.raises(verify.InputError, match=r"rule\.(basis|degree)"):
            verify.load(document | {"rule": rule})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"basis": "x1,x3"}, r"basis\[1\]: 'x3' is no parameter"),
        ({"basis": "log(x1)"}, "at the candidate 'a': the logarithm of zero"),
        ({"basis": "1/x2"}, "division by zero"),
        ({"basis": "x1,x1"}, "twice"),
        ({"basis": []}, "at least one"),
        ({"basis": ["__import__('os')"]}, "stray character"),
        ({"basis": "x1", "degree": 1}, "only one"),
        ({"basis": "x1,x2^2", "data": "uniform"}, "linear rewards"),
        ({"basis": "x1,x2^2", "scope": "space"}, "linear reward"),
    ],
)
def test_a_bad_basis_is_refused(options, words):
    with pytest.raises(verify.InputError, match=words):
        verify.certify(FOUR, **options)


def test_a_name_means_one_thing():
    def reward(features, formula, **keys):
        instance = verify.Instance(
            {"a": [0, 0], "b": [3, 5]}, [{"direction": [1, 1]}], features=features, **keys
        )
        return (
            verify.certify(instance, basis=[formula], coefficients={formula: 1}).rewards["b"].lower
        )

    assert reward(["x2", "x1"], "x1") == 5
    assert reward(["word count", "2"], "2*x1 + x2") == 11
    assert reward(["p", "q"], "k*p", parameters={"k": 7}) == 21
    for features, formula in ((["pi", "q"], "pi*q"), (["k", "q"], "k")):
        with pytest.raises(verify.InputError, match="rename the feature"):
            reward(features, formula, parameters={"k": 7})


def test_a_certificate_for_one_basis_is_refused_for_another():
    document = json.loads((FROZEN / "certificate-2-basis.json").read_text())
    assert verify.check(document).verdict == "violated"
    text = json.dumps(document).replace("sqrt(x1+1)", "sqrt(x1+2)")
    with pytest.raises(verify.CertificateError):
        verify.check(json.loads(text))


def test_a_range_may_vary_the_basis_where_it_is_defined():
    instance = verify.to_dict(verify.load(FOUR)) | {"parameters": {"k": 0}}
    basis = ["x1", "x2 - k*x1*x2"]
    result = verify.certify(instance, basis=basis, for_all="k=0..1", digits=2)
    assert result.verdict == "mixed"
    for piece in result.pieces:
        value = {"k": (piece.lower + piece.upper) / 2}
        assert verify.certify(instance, basis=basis, parameters=value).verdict == piece.verdict
    with pytest.raises(verify.InputError, match=r"below zero|not defined"):
        verify.certify(instance, basis=["x1", "x2*sqrt(k)"], for_all="k=-1..1")


def test_a_sum_in_the_basis_is_printed_in_brackets():
    result = verify.certify(FOUR, basis=["x1 + x2", "-x2", "x1*x2"], coefficients=[2, 3, -1])
    assert "r = 2*(x1 + x2) + 3*(-x2) - 1*x1*x2" in str(result)


def test_strengths_go_with_a_basis():
    document = verify.to_dict(verify.load(FOUR)) | {
        "strengths": dict(zip("abcd", "uuvv", strict=True))
    }
    assert (
        verify.fit(document, basis="x1,x2", ridge=1).strengths
        == verify.fit(document, ridge=1).strengths
    )


def test_exports_state_the_basis_and_the_list(tmp_path):
    own = {"axiom": [("b", "a")], "basis": "x1+x2,x2/3"}
    verify.export(FOUR, "latex", tmp_path / "p.tex", **own)
    text = (tmp_path / "p.tex").read_text()
    assert ("x_{1} + x_{2}" in text, "Pareto" in text) == (True, False)
    assert "Level curves" in verify.export(FOUR, "tikz", tmp_path / "f.tex", **own).path.read_text()
    verify.export(FOUR, "bundle", tmp_path / "b", **own)
    subprocess.run([sys.executable, tmp_path / "b/check.py"], check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")
def test_coq_accepts_a_proof_with_a_basis_and_a_list(tmp_path):
    done = verify.export(FOUR, "coq", tmp_path / "p.v", axiom=[("b", "a")], basis="x1+x2,x2/3")
    assert sum("listed as data" in note for note in done.notes) == 2
    subprocess.run(["coqc", "p.v"], cwd=tmp_path, check=True, capture_output=True)


def test_a_basis_may_come_from_sympy():
    x1, x2 = sympy.symbols("x1 x2")
    for basis in ([x1, x2**2], sympy.Matrix([x1, x2**2])):
        result = verify.certify(FOUR, basis=basis, coefficients={"x1": 0, "x2**2": 1})
        assert result.rewards["c"].lower == Fraction(9)


def test_a_sweep_asks_a_function_about_each_instance():
    def first_over_second(instance):
        return [tuple(instance.candidates)[:2]]

    document = verify.to_dict(verify.load(FOUR))
    turned = document | {"candidates": dict(reversed(document["candidates"].items()))}
    results = verify.sweep([FOUR, turned], first_over_second, basis="x1,x2")
    assert [r.verdict for r in results] == ["holds", "violated"]
    assert results[1].question["demands"] == ({"winner": "d", "loser": "c"},)
