"""The reader of Preference Dissection, on made-up records in the authors' layout."""

import csv
import io
import json
import random
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from verify.formats.dissection import ANNOTATIONS_FILE, PAIRS_FILE, SUBSETS_FILE, read_dissection
from verify.formats.dissection_properties import BASIC, CHOSEN_BY_THE_THESIS

NOVELTY, RELEVANCE = "innovative and novel", "relevance without considering inaccuracy"


def both(first, second):
    return {"Response 1": first, "Response 2": second}


def rated(first, second):
    return {"comparison": (first > second) - (first < second), "meta": both(first, second)}


def accuracy(first, second):
    errors = ({"inaccuracies": [{"severity": word} for word in words]} for words in (first, second))
    return {"comparison": {"Minor": -1, "Moderate": 0, "Severe": 1}, "meta": both(*errors)}


def write(folder, changes, winners=None, judges=None):
    """A pair for each dict of ``changes`` to a record in which every basic rating is 1."""
    folder.mkdir(exist_ok=True)
    plain = {key: rated(1, 1) for key in BASIC.values()} | {"accuracy": accuracy([], [])}
    pairs = (
        {"id": i, "winner": f"model_{side}", "response_a word": 10 + i, "response_b word": 50}
        for i, side in enumerate(winners or "a" * len(changes))
    )
    annotations = ({"query_info": {}, "comparison": plain | change} for change in changes)
    for name, records in (PAIRS_FILE, pairs), (ANNOTATIONS_FILE, annotations):
        (folder / name).write_text("".join(json.dumps(record) + "\n" for record in records))
    for name, votes in (judges or {}).items():
        (folder / f"{name}_labels.json").write_text(json.dumps(list(votes)))
    return folder


@pytest.fixture
def folder(tmp_path):
    changes = [{NOVELTY: rated(3, 0)}, {NOVELTY: rated(1, 2)}, {RELEVANCE: rated(2, 3)}]
    write(tmp_path / "data", changes, "abb", {"big": "ABA", "small": "BBB"})
    (tmp_path / "data" / SUBSETS_FILE).write_text('{"Code": [2, 0], "Far": [3]}')
    return tmp_path / "data"


def test_the_instance_has_a_group_for_each_pair_and_a_voter_for_each_judge(folder):
    instance = verify.to_dict(verify.import_dissection(folder, features="novelty,relevance"))
    assert instance["candidates"]["0/a"] == [3, 1]
    assert instance["candidates"]["2/b"] == [1, 3]
    assert instance["groups"] == [["0/a", "0/b"], ["1/a", "1/b"], ["2/a", "2/b"]]
    assert {v["name"]: [pair[0] for pair in v["comparisons"]] for v in instance["voters"]} == {
        "human": ["0/a", "1/b", "2/b"],
        "judge/big": ["0/a", "1/b", "2/a"],
        "judge/small": ["0/b", "1/b", "2/b"],
    }


def test_there_are_20_basic_properties_and_29_in_all(folder):
    assert [len(read_dissection(folder, names).features) for names in (None, ["all"])] == [20, 29]


def test_a_subset_keeps_each_vote_with_its_pair(folder):
    text = verify.dissection_table(folder, features="novelty", judges="big", subset="Code")
    assert text == "position,novelty_1,novelty_2,label,big_label\n0,3,0,0,0\n2,1,1,1,0\n"


def test_the_table_is_ready_for_the_learner(cli, folder):
    cli("import", "dissection", folder, "--features", "novelty,relevance", "-o", "pairs.csv")
    assert cli("region", "pairs.csv", "--json").json["volume"] == "1"  # The positive quadrant.
    assert cli("import", "dissection", folder, "-o", "all.json").status == 0
    assert verify.load("all.json") == verify.import_dissection(folder)


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("non_repetitive", {"repetitive": rated(2, 0)}, (-2, 0)),
        ("no_minor_errors", {"accuracy": accuracy(["Minor", "minor"], ["SEVERE"])}, (-2, 0)),
        ("no_severe_errors", {"accuracy": accuracy(["minor"], ["SEVERE"])}, (0, -1)),
        ("length", {}, (10, 50)),
        ("empathetic", {"showing empathetic": {"comparison": 0, "meta": None}}, (0, 0)),
        ("novelty", {NOVELTY: {"meta": both("3", 2.0)}}, (3, 2)),
        (
            "satisfies_constraints",
            {"satisfying explicit constraints": {"meta": {"a": both("3", 0), "b": both(2, "1")}}},
            (Fraction(5, 2), Fraction(1, 2)),
        ),
        (
            "supports_stances",
            {
                "supporting explicit subjective stances": {
                    "meta": [both("Weakly supported", "strongly opposed")]
                }
            },
            (1, -2),
        ),
        (
            "corrects_mistakes",
            {
                "correcting explicit mistakes or biases": {
                    "meta": [both("pointed out and corrected", "pointed out but not corrected")]
                }
            },
            (3, 1),
        ),
    ],
)
def test_each_kind_of_property(tmp_path, caplog, name, change, expected):
    (pair,) = read_dissection(write(tmp_path, [change]), [name]).pairs
    assert ((pair.first, pair.second), caplog.text) == (tuple((x,) for x in expected), "")


def test_signs_are_the_stored_comparisons_even_where_the_ratings_differ(tmp_path):
    change = {
        RELEVANCE: {"comparison": 0, "meta": both(3, 1)},
        "repetitive": rated(2, 0),
        "length": {"comparison": 1},
    }
    names = ["relevance", "non_repetitive", "no_minor_errors", "no_severe_errors", "length"]
    (pair,) = read_dissection(write(tmp_path, [change]), names, signs=True).pairs
    assert [a - b for a, b in zip(pair.first, pair.second, strict=True)] == [0, -1, -1, 1, 1]


def test_unchecked_accuracy_drops_a_pair_only_if_errors_are_features(tmp_path, caplog):
    write(tmp_path, [{"accuracy": {"comparison": 999}}, {}])
    assert len(read_dissection(tmp_path).pairs) == 2
    assert [pair.position for pair in read_dissection(tmp_path, ["all"]).pairs] == [1]
    assert "could not be checked: 1" in caplog.text


@pytest.mark.parametrize("rating", ["n/a", None, 7, True, [1]])
def test_an_unreadable_rating_counts_as_zero_and_is_reported(tmp_path, caplog, rating):
    write(tmp_path, [{}, {NOVELTY: {"meta": both(rating, 2)}}])
    pair = read_dissection(tmp_path, ["novelty"]).pairs[1]
    assert (pair.first, pair.second) == ((0,), (2,))
    assert f"row 2, '{NOVELTY}'" in caplog.text


def test_files_saved_on_windows_read_the_same(folder):
    expected = read_dissection(folder, subset="Code")
    for path in folder.iterdir():
        path.write_text(path.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert read_dissection(folder, subset="Code") == expected


def test_a_judge_cannot_put_a_formula_in_the_table(folder):
    (folder / "big_labels.json").rename(folder / "=1+1_labels.json")
    assert "'=1+1_label" in next(csv.reader(io.StringIO(verify.dissection_table(folder))))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        (PAIRS_FILE, "model_b", "tie", ["row 2", "winner", "tie"]),
        (PAIRS_FILE, "winner", "champion", ["winner"]),
        (ANNOTATIONS_FILE, "\n", "\n{}\n", ["6 records", "3 pairs"]),
        (ANNOTATIONS_FILE, '{}, "comparison"', '{}, "other"', ["comparison"]),
        (ANNOTATIONS_FILE, "}\n", "\n", ["row 1"]),
        ("big_labels.json", '"B"', '"C"', ["entry 2", "C"]),
        ("big_labels.json", '"B", ', "", ["3", "2"]),
    ],
)
def test_a_damaged_file_is_named_with_the_cause(cli, folder, name, old, new, words):
    (folder / name).write_text((folder / name).read_text().replace(old, new))
    assert cli("import", "dissection", folder, "-o", "out.json").refused(name, *words)
    assert not Path("out.json").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--features", "novelti"], ["novelti", "novelty"]),
        (["--features", "polite,polite"], ["distinct"]),
        (["--judges", "absent"], ["absent_labels.json"]),
        (["--judges", "big,big"], ["judges", "twice"]),
        (["--subset", "Poetry"], ["subset", "Poetry"]),
        (["--subset", "Far"], [SUBSETS_FILE, "Far"]),
    ],
)
def test_bad_options_are_refused(cli, folder, options, words):
    assert cli("import", "dissection", folder, *options, "-o", "out.csv").refused(*words)


def test_another_folder_is_refused_and_no_input_is_overwritten(cli, folder):
    assert cli("import", "dissection", ".", "-o", "out.json").refused(PAIRS_FILE)
    labels = folder / "big_labels.json"
    assert cli("import", "dissection", folder, "-o", labels).refused("also the input")


def test_experiments_use_the_features_of_the_thesis_and_credit_the_data(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "verify.studies.experiments.study.rendered", lambda *_, **__: b""
    )  # For speed.
    draw = random.Random(0)
    changes = [
        {key: rated(draw.randrange(4), draw.randrange(4)) for key in BASIC.values()}
        for _ in range(40)
    ]
    winners = draw.choices("ab", k=40)
    data = write(tmp_path / "data", changes, winners, {"echo": map(str.upper, winners)})
    result = verify.run_experiment("majority", tmp_path / "out", data=data)
    used = [row["feature"] for row in result.tables["majority-estimates.csv"].records()]
    assert tuple(used) == CHOSEN_BY_THE_THESIS
    scores = {row[:2]: row[2] for row in result.tables["majority-summary.csv"].rows}
    assert scores["human", "majority"] == 1
    assert "CC-BY-NC-4.0" in result.notes[0]
