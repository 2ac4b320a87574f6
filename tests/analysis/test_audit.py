"""Trained models, the causes of violations, and the page."""

import csv
import json
from fractions import Fraction
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linprog

import verify
from support.generators import documents
from support.ratings import cancel, hanna

MARKUP = '<script>alert("x")</script>&'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", "feature,coefficient\nx2,-0.25\nx1,1\nintercept,7\n"),
        ("m.csv", "\ufeffFeature;Coefficient\r\nX1;1\r\nX2;-0,25\r\n"),
        ("m.csv", "x2,x1,remark\n-0.25,1,final\n"),
        ("m.csv", ",0\nx1,1\nx2,-0.25\n"),
        ("m.csv", "1,-0.25\n"),
        ("m.txt", "1.0e+00\n-2.5e-01\n"),
        ("m.json", '{"x2": "-1/4", "x1": 1}'),
        ("m.json", "[[1, -0.25]]"),
        ("m.jsonl", '{"id": "x1", "coefficient": 1}\n{"id": "x2", "coefficient": -0.25}\n'),
    ],
)
def test_coefficients_are_judged_exactly(cli, name, text):
    Path(name).write_text(text, encoding="utf-8")
    run = cli("certify", "four-candidates", "--coefficients", name, "--json", "-o", "p.json")
    assert run.json["violations"][0]["margin"] == {"lower": "-1/4", "upper": "-1/4"}
    assert verify.check("p.json").rewards["c"].lower == Fraction(1, 4)


def test_rewards_come_from_tables_series_and_arrays(tmp_path):
    series = pd.Series({"d": 0, "c": 1, "b": 2, "a": 2})
    frame = series.rename_axis("id").reset_index(name="reward")
    frame.to_parquet(tmp_path / "r.parquet")
    np.save(tmp_path / "r.npy", np.array([[2], [2], [1], [0]], "f4"))
    for rewards in (series, frame, pd.Series([2, 2, 1, 0]), *tmp_path.iterdir()):
        verdicts = [
            verify.certify("four-candidates", a, rewards=rewards).verdict
            for a in ("po", "po-counts")
        ]
        assert verdicts[0] == "violated" != verdicts[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,reward\na,1\nb,2\nc,3\n", "nothing for 'd'"),
        ("id,reward\na,1\nb,2\nc,3\ne,5\n", "'e' is not in the instance"),
        ("id,reward\na,1\nb,2\nc,3\nd,4\na,5\n", "row 6"),
        ("id,reward\na,1\nb,nan\nc,3\nd,4\n", "row 3"),
        ("id,loss\na,1\n", "no column 'reward'"),
        ("1\n2\n3\n", "3 numbers, but 4"),
    ],
)
def test_bad_rewards_are_refused(cli, text, words):
    Path("r.csv").write_text(text)
    assert cli("certify", "four-candidates", "--rewards", "r.csv").refused("r.csv", words)


def test_usr_keeps_po_and_fails_dominance(shared):
    path = shared / "data/usr/topical_chat.csv"
    voters = "understandability,naturalness,coherence,engagingness,groundedness"
    instance = verify.import_ratings(path, voters=voters, id="response", group="context")
    with path.open() as file:
        overall = {f"{r['context']}/{r['response']}": r["overall"] for r in csv.DictReader(file)}
    po, dominance = (verify.certify(instance, a, rewards=overall) for a in ("po", "dominance"))
    assert (po.verdict, po.demanded_count) == ("holds", 255)
    assert (dominance.violation_count, dominance.demanded_count) == (33, 690)
    assert sum(violation.margin.upper == 0 for violation in dominance.violations) == 24


def test_every_violation_on_hanna_has_a_small_conflict(shared):
    instance = hanna(shared)
    part = verify.audit(instance, "po").axioms["po"]
    assert (part.causes, verify.check(part.conflicts.certificate).verdict) == (
        {"class": 193},
        "unattainable",
    )
    assert part.explanations
    for entry in part.explanations:
        assert (entry.winner, entry.loser) in entry.conflict
        assert len(entry.conflict) <= 7
        assert cancel(instance, entry.conflict)


def test_a_pull_predicts_what_more_weight_does():
    (entry,) = verify.audit("four-candidates").axioms["po"].explanations
    pull, step = entry.pulls[0], Fraction(1, 10**6)
    listed = verify.repair("four-candidates", degree=2).instance
    voters = [
        {
            "weight": voter.weight,
            "comparisons": [
                (a, b, n + step * ((a, b) == (pull.winner, pull.loser)))
                for a, b, n in voter.comparisons
            ],
        }
        for voter in listed.voters
    ]
    (moved,) = verify.certify(verify.Instance(listed.candidates, voters)).violations
    assert entry.cause == "loss"
    assert float((moved.margin.midpoint - entry.margin.midpoint) / step) == pytest.approx(
        pull.effect, rel=1e-3
    )
    assert pull.effect < 0


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("four-candidates", {"coefficients": [0, -1]}, "loss"),
        ("four-candidates", {"coefficients": [0, -1, 0, 0, 0], "degree": 2}, "model"),
        ("chain", {"rewards": [0, 1, 2]}, "unknown"),
        ("chain", {"rewards": [0, 1, 2], "degree": "free"}, "model"),
        ("small-po-binds", {}, "rule"),
        ("polynomial-2", {}, "loss"),
        ("one-voter", {}, "loss"),
    ],
)
def test_causes(name, options, cause):
    assert set(verify.audit(name, "po", **options).axioms["po"].causes) == {cause}


def test_a_cycle_is_the_conflict_of_free_rewards_and_one_voter_makes_training_errors():
    held = [("a", "b"), ("b", "c"), ("c", "a"), ("a", "d")]
    instance = verify.Instance(
        dict.fromkeys("abcd", ()), [{"comparisons": held}], rule={"degree": "free"}
    )
    report = verify.audit(instance, ridge=1)
    assert {frozenset(e.conflict) for e in report.axioms["po"].explanations} == {
        frozenset(held[:3])
    }
    assert "training errors" in str(report)
    assert "training errors" in report.to_html()
    assert "training errors" in str(report.axioms["po"].result)


@given(documents(["bradley-terry"]), st.sampled_from(["po", "pmc", "dominance"]))
def test_every_audit_can_be_shown_and_its_certificates_check(document, axiom):
    report = verify.audit(document, axiom)
    part = report.axioms[axiom]
    assert part.result.verdict == verify.certify(document, axiom).verdict
    assert len(part.explanations) == len(part.result.violations)
    assert json.dumps(report.to_dict(), allow_nan=False)
    assert str(report)
    for certificate in report.certificates().values():
        verify.check(certificate)


vectors = st.lists(st.integers(-3, 3), min_size=3, max_size=3)


@given(st.lists(vectors, min_size=1, max_size=5), vectors)
def test_po_over_space_agrees_with_a_linear_program(voters, theta):
    assume(all(map(any, voters)))
    instance = verify.Instance({"a": [0, 0, 0]}, [{"direction": v} for v in voters])
    result = verify.check(verify.certify(instance, coefficients=theta, scope="space").certificate)

    def solvable(rows, limits):
        return linprog([0, 0, 0], rows, limits, bounds=(None, None)).success

    rows, limits = -np.array(voters), [-1] * len(voters)
    fails = solvable([*rows, theta], [*limits, 0])
    assert result.verdict == (
        "violated" if fails else "holds" if solvable(rows, limits) else "vacuous"
    )
    if fails:
        assert min(np.dot(voters, result.direction)) > 0 >= np.dot(theta, result.direction)


def test_the_angle_to_the_cone_and_the_coverage():
    instance = verify.Instance(
        {"o": [0, 0], "x": [1, 0], "y": [0, 3]},
        [{"direction": [1, 0]}, {"direction": [1, 1]}],
        groups=[["o", "x"]],
    )
    for theta, angle in (([0, 1], 45), ([-1, 0], 135), ([2, 1], 0)):
        report = verify.audit(instance, coefficients=theta)
        assert report.space.info["angle_degrees"] == pytest.approx(angle)
    assert (report.coverage.spectrum, set(report.coverage.lengths)) == ((2, 0), {1})


def test_the_page_stands_alone_and_shows_markup_as_text(cli):
    document = verify.to_dict(verify.load("four-candidates")) | {"name": MARKUP}
    document["candidates"] = {MARKUP + name: x for name, x in document["candidates"].items()}
    Path("i.json").write_text(json.dumps(document))
    assert cli("audit", "i.json", "-o", "r.html", "--certificates", "proofs").status == 0
    assert cli("check", *Path("proofs").iterdir()).status == 0
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(Path("r.html").read_text(encoding="utf-8"))
    assert f"{MARKUP}b" in texts
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    assert {found["src"][:10] for tag, found in tags if tag == "img"} == {"data:image"}
    assert cli("audit", "i.json", "--expect", "holds").status == 1
