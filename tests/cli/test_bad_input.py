"""Bad input gets exit status 2 and one sentence with the file, the place and the cause."""

import json
from pathlib import Path

import pytest

import verify
from support.generators import places, replace_at

GOOD = verify.to_dict(verify.load("four-candidates"))
PROOF = verify.to_dict(verify.check("four-candidates").certificate)


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (("format",), "axiomcert-instance/2", ["format", "axiomcert-instance/1"]),
        (("votes",), [], ["unknown key 'votes'", "did you mean 'voters'"]),
        (("voters",), [], ["voters", "at least one"]),
        (("candidates", "c"), [1], ["candidates['c']", "has 1 entries"]),
        (("candidates", "c", 0), float("nan"), ["candidates['c'][0]", "NaN"]),
        (("candidates", "c", 0), "1/0", ["candidates['c'][0]", "division by zero"]),
        (("candidates", "c", 0), "sqrt(-1)", ["candidates['c']", "below zero"]),
        (("candidates", "c", 0), "delta", ["candidates['c'][0]", "unknown name 'delta'"]),
        (("voters", 0, "weight"), 0, ["voters[0].weight", "positive"]),
        (("voters", 0, "weight"), "1 - 2", ["voters[0].weight", "not positive"]),
        (("voters", 0, "ranking"), ["a"], ["voters[0]", "exactly one"]),
        (("voters", 0), {"ranking": ["a", "z"]}, ["voters[0].ranking", "unknown candidate 'z'"]),
        (("voters", 0), {"ranking": ["a", ["b", "a"]]}, ["'a' appears twice"]),
        (("voters", 0), {"comparisons": [["a", "b", -1]]}, ["comparisons[0][2]", "positive"]),
        (("groups",), [["a", "b"], ["b"]], ["groups", "'b' appears twice"]),
        (("rule", "loss"), "logistic", ["rule.loss", "bradley-terry"]),
        (("rule", "loss"), "exp(-x)", ["rule.loss", "mirror image, 'exp(x)'"]),
        (("rule", "degree"), 0, ["rule.degree", "at least 1"]),
        (("rule", "ridge"), -1, ["rule.ridge", "not negative"]),
    ],
)
def test_a_faulty_instance(cli, path, value, words):
    Path("bad.json").write_text(json.dumps(replace_at(GOOD, path, value)))
    assert cli("certify", "bad.json").refused("bad.json", *words)


def test_nonsense_anywhere_in_an_instance_never_crashes(cli):
    for path in places(GOOD):
        for value in (None, [], {}, -1, "", "x", True, [[]], [{}]):
            Path("bad.json").write_text(json.dumps(replace_at(GOOD, path, value)))
            run = cli("certify", "bad.json")
            assert run.status == 0 or run.refused("bad.json"), (path, value, run.err)


@pytest.mark.parametrize("command", ["certify", "check"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", ["line 1", "not valid JSON"]),
        (b'{\n"a": 1,}', ["line 2", "not valid JSON"]),
        (b"[]", ["expected an object"]),
        (b'{"voters": 1, "voters": 2}', ["'voters' is repeated"]),
        (b'{\n"\xe9": 1}', ["line 2", "UTF-8"]),
        pytest.param(b"[" * 100_000, ["nesting"], id="nested"),
    ],
)
def test_a_file_that_is_no_document(cli, command, content, words):
    Path("bad.json").write_bytes(content)
    assert cli(command, "bad.json").refused("bad.json", *words)


@pytest.mark.parametrize(
    "formula",
    [
        "__import__('os').mkdir('ran')",
        "open('ran', 'w')",
        "().__class__",
        "exp.__globals__",
        "[x for x in (1,)]",
        "(lambda: 1)()",
        "exp(1)(2)",
        "1 if 1 else 2",
    ],
)
def test_a_formula_cannot_run_code(cli, formula):
    for path in (("rule", "loss"), ("candidates", "a", 0)):
        Path("bad.json").write_text(json.dumps(replace_at(GOOD, path, formula)))
        assert cli("certify", "bad.json").refused("bad.json")
    Path("bad.json").write_text(json.dumps(replace_at(PROOF, ("witness", "theta", 0), formula)))
    assert cli("check", "bad.json").status == 1
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("path", "value", "limit"),
    [
        (("input", "candidates", "a", 0), "1e999999999", "exponent"),
        (("input", "candidates", "a", 0), "9**9**9", "exponent"),
        (("input", "candidates", "a", 0), "(9^9999)^9999", "digits"),
        (("input", "candidates", "a", 0), "exp(exp(exp(99)))", "exponent"),
        pytest.param(("input", "candidates", "a", 0), "9" * 200_000, "digits", id="long"),
        pytest.param(("input", "candidates", "a", 0), "-" * 500 + "(1)", "nesting", id="deep"),
        pytest.param(("input", "candidates", "a", 0), "1+" * 5000 + "1", "symbols", id="wide"),
        (("input", "rule", "degree"), 10**6, "degree"),
        (("input", "rule", "loss"), "(1 + x)^5000", "power"),
        (("input", "rule", "loss"), "(1 + x + exp(x) + sin(x) + cos(x))^200", "terms"),
        pytest.param(
            ("input", "rule", "loss"),
            "x+" + "sqrt(1+x^2+" * 12 + "1" + ")" * 12,
            "products",
            id="costly",
        ),
        (("question", "digits"), 10**9, "digits"),
        (("witness", "precision"), 10**9, "precision"),
        (("witness", "theta", 0), "1e999999999", "exponent"),
        (("witness", "theta", 0), "9**9**9", "exponent"),
        (("claim", "rewards", "b", "lower"), "-1e999999999", "exponent"),
    ],
)
def test_a_hostile_certificate_meets_a_limit(cli, path, value, limit):
    Path("bad.json").write_text(json.dumps(replace_at(PROOF, path, value)))
    assert cli("check", "bad.json").refused("bad.json", "past the limit", limit)


def test_too_many_monomials_or_comparisons_are_refused_before_they_are_listed():
    wide = verify.Instance({"a": [1] * 50, "b": [2] * 50}, [{"ranking": ["a", "b"]}])
    with pytest.raises(verify.LimitError, match="monomials"):
        verify.certify(wide, degree=100)
    many = verify.Instance({str(i): [i] for i in range(7000)}, [{"direction": [1]}])
    with pytest.raises(verify.LimitError, match="comparisons"):
        verify.certify(many)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("certify four-candidate", ["no such file", "did you mean 'four-candidates'"]),
        ("certify .", ["cannot be read"]),
        ("certify chain --axiom pareto", ["axiom", "'po'"]),
        ("certify chain --ridge x", ["ridge", "'x'"]),
        ("certify chain --degree 1", ["no coordinates"]),
        ("certify chain --expect fine", ["expect"]),
        ("certify one-voter --set eps=1", ["no parameter 'eps'", "epsilon"]),
        ("certify one-voter --set delta", ["NAME=VALUE"]),
        ("certify chain -o missing/c.json", ["missing/c.json", "folder"]),
        ("certify chain --nonsense", ["--nonsense"]),
        ("generate polynomial --degree 2 --alpha 1/2 -o p.json", ["alpha"]),
        ("generate polynomial --degree 1000000 -o p.json", ["degree", "limit"]),
    ],
)
def test_bad_usage(cli, arguments, words):
    assert cli(*arguments.split()).refused(*words)
