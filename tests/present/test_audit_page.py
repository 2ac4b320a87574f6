"""The audit shows the user's own texts, votes and columns."""

import json
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

import verify
from support.places import ROOT

MARKUP = '<img src=x onerror="alert(1)"> &amp;\n</td>'
VOTES = {
    "prompt": ["first " + MARKUP, "skipped", "third", "fourth"],
    "id_a": list("aceg"),
    "id_b": list("bdfh"),
    "answer_a": ["a long wrong answer", "", "yes", "short"],
    "answer_b": [MARKUP, "", "no", "longer"],
    "system1": ["ant", "ant", "bee", MARKUP],
    "system2": ["bee", "bee", "ant", "ant"],
    "ann": list("BxAA"),
    "bob": ["B", "x", "A", "tie"],
}
SCORES = {"a": 1, "b": 0, "e": 1, "f": 0, "g": 0, "h": 1}


def audited(**options):
    layout = {"label": "ann,bob", "first": "A", "tie": "tie", "skip": "x", "features": ""}
    instance = verify.import_pairs(VOTES, ids="id_a,id_b", **layout)
    return verify.audit(instance, "dominance", rewards=SCORES, **options)


def parsed(page):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = lambda text: texts.append(text) if text.strip() else None
    parser.feed(page)
    return tags, texts


def shares(report):
    (part,) = report.axioms.values()
    return {breakdown.title: list(map(tuple, breakdown.shares)) for breakdown in part.breakdowns}


def test_the_page_has_both_texts_and_every_vote_as_text():
    report = audited(details=VOTES, text="prompt,answer_a,answer_b", by="system")
    tags, texts = parsed(report.to_html())
    start = texts.index("first " + MARKUP)
    assert texts[start + 1 : start + 7] == [
        MARKUP,
        "b",
        "a long wrong answer",
        "a",
        "ann: A",
        "bob: A",
    ]
    assert {"bob: tie", "row 4"} <= set(texts)
    assert tags.count("img") == 1  # The histogram.


def test_violations_are_counted_by_a_column_of_either_side_or_of_the_row():
    found = shares(audited(details=VOTES, text="answer", by="system2,bob,length"))
    assert found == {
        "system of the preferred": [(MARKUP, 1, 1), ("bee", 1, 2)],
        "system of the other": [("ant", 2, 3)],
        "bob": [("B", 1, 1), ("tie", 1, 1), ("A", 0, 1)],
        "characters of answer, preferred minus other": [("-1", 1, 1), ("1", 0, 1), ("23", 1, 1)],
    }


@pytest.mark.parametrize("by_id", [True, False])
def test_a_table_of_candidates_gives_ratings_and_ranges(by_id):
    rows = pd.DataFrame({"id": list("abcdefghij"), "size": range(10), "good": range(10)})
    rows = rows.assign(prompt="why", answer=rows["id"] * 2, fine=rows["good"] / 4)
    instance = verify.import_ratings(rows, voters="good,fine", id="id")
    details = rows[::-1] if by_id else rows.drop(columns="id")
    scores = [1, 0, *range(2, 10)]
    report = verify.audit(
        instance, "po", rewards=scores, details=details, text="prompt,answer", by="size"
    )
    assert report.excerpts["b", "a"][1:] == ({"prompt": "why"}, {"answer": "bb"}, {"answer": "aa"})
    assert shares(report) == {"size, preferred minus other": [("1 to 3", 1, 24), ("4 to 9", 0, 21)]}
    assert "fine: A 0.25, B 0" in parsed(report.to_html())[1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"text": "answer"}, "--details"),
        ({"details": VOTES}, "--text or --by"),
        ({"details": VOTES, "by": "sistem1"}, "did you mean 'system1'"),
        ({"details": {"answer": ["x"]}, "text": "answer"}, "needs the 4 that were imported"),
    ],
)
def test_details_that_do_not_fit_are_refused(options, words):
    with pytest.raises(verify.InputError, match=words):
        audited(**options)


def test_a_reward_of_length_fails_just_where_pandalm_prefers_the_shorter(cli, shared):
    path = shared / "data/pandalm/testset-v1.json"
    sides = {"chosen": "response1", "rejected": "response2", "first": 1, "tie": 0, "skip": "self"}
    instance = verify.import_pairs(path, label="annotator1,annotator2,annotator3", **sides)
    verify.save(instance, "i.json")
    lengths = [0 if text == "(empty)" else len(text) for text in instance.candidates]
    Path("r.json").write_text(json.dumps(lengths))
    details = "--details", path, "--text", "response", "--by", "length", "--axiom", "po"
    part = cli("audit", "i.json", "--rewards", "r.json", *details, "--json").json["axioms"]["po"]
    (ranges,) = part["by"].values()
    assert [x["violation_count"] / x["demanded_count"] for x in ranges] == [1, 1, 1, 0, 0]
    assert sum(x["violation_count"] for x in ranges) == part["violation_count"]


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs sentence-transformers")
def test_the_worked_example(shared, tmp_path):
    blocks = dict(
        re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/texts.md").read_text(), re.DOTALL)
    )
    (tmp_path / "train.py").write_text(blocks["py"])
    (tmp_path / "testset-v1.json").symlink_to(shared / "data/pandalm/testset-v1.json")
    commands = 'python() { "$PYTHON" "$@"; }', 'axiomcert() { python -m verify "$@"; }'
    script, environment = "\n".join([*commands, blocks["console"]]), {"PYTHON": sys.executable}
    subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=os.environ | environment, check=True)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search(r"<td>[78]\d of 19\d</td>\s*<td>unseen [78]\d", page)
    assert "Tuna Avocado Wrap." in page
