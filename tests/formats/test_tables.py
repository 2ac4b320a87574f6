"""Tables and PrefLib files, clean and as people save them."""

import csv
import json
from fractions import Fraction
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest

import verify

RATINGS = "prompt,id,helpful,cost\np,a,4.5,1200\np,b,3,7.25\nq,a,1,2\nq,b,2,-1\n"
OPTIONS = ["--voters", "helpful,cost", "--id", "id", "--group", "prompt", "-o", "out.json"]
POINTS = {"p/a": (4.5, 1200), "p/b": (3, 7.25), "q/a": (1, 2), "q/b": (2, -1)}
PAIRS = "who,x_1,x_2,label\nann,1,2,0\nann,2,3,1\nbo,1,2,0\nbo,1,2,0\n"
BALLOTS = (
    "# NUMBER ALTERNATIVES: 3\n# NUMBER VOTERS: 5\n# ALTERNATIVE NAME 1: Tea: green\n"
    "# ALTERNATIVE NAME 2: Milk\n# ALTERNATIVE NAME 3: Water\n3: 2, {1, 3}\n2: 3,1\n"
)


def written(text, name="t.csv"):
    Path(name).write_bytes(text.encode())
    return name


@pytest.mark.parametrize(
    "text",
    [
        RATINGS,
        RATINGS.replace(",", ";"),
        RATINGS.replace(",", "\t"),
        RATINGS.replace(",", ";").replace(".", ","),
        RATINGS.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        RATINGS.replace("4.5", '"4,5"').replace("7.25", '"7,25"'),
        RATINGS.replace("1200", '"1,200"'),
        RATINGS.replace("-1", "\u22121"),
        "\ufeff" + RATINGS.replace("\n", "\r\n"),
        RATINGS.replace("\n", "\r"),
        RATINGS.replace("helpful,cost", "HELPFUL,Cost"),
        RATINGS.replace(",", " ,  "),
        RATINGS.replace("\n", "\n\n,,,\n"),
        RATINGS.replace("\n", ",\n"),
        "Ratings, second round\n\n" + RATINGS,
        "sep=;\n" + RATINGS.replace(",", ";"),
    ],
)
def test_saved_forms_give_the_same_instance(cli, text):
    assert cli("import", "ratings", written(text), *OPTIONS).status == 0
    instance = verify.load("out.json")
    assert instance.candidates == POINTS
    assert instance.groups == (("p/a", "p/b"), ("q/a", "q/b"))


def test_json_lines_and_parquet_give_the_same_instance(cli):
    rows = csv.DictReader(RATINGS.splitlines())
    written("\n".join(map(json.dumps, rows)), "t.jsonl")
    pyarrow.parquet.write_table(pyarrow.csv.read_csv(written(RATINGS)), "t.parquet")
    for name in ("t.jsonl", "t.parquet"):
        assert cli("import", "ratings", name, *OPTIONS).status == 0
        assert verify.load("out.json").candidates == POINTS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (RATINGS.replace("7.25", ""), ["row 3, column 'cost'", "empty"]),
        ("Title\n\n" + RATINGS.replace("7.25", "n/a"), ["row 5", "'n/a' is not a number"]),
        (RATINGS.replace("7.25", "7,25"), ["row 3", "5 cells", "decimal comma"]),
        (RATINGS.replace(",7.25", ""), ["row 3", "3 cells"]),
        ("prompt;id;helpful;cost\np;a;1;1,250\n", ["row 2", "1.25 or 1250", "--decimal"]),
        (RATINGS.replace("q,b", "q,a"), ["row 5", "also in row 4"]),
        (RATINGS.replace("q,b", "Q,b"), ["row 5", "--exact-names"]),
        (RATINGS.replace("p,b", 'p,"b'), ["row 3", "quotation mark"]),
        (RATINGS + RATINGS, ["row 6", "repeats the header"]),
        (RATINGS + "Total,all,10.5,1208.25\n", ["row 6", "summarises"]),
        (RATINGS.replace("cost", "costs"), ["no column 'cost'", "did you mean 'costs'"]),
        ("prompt,id,helpful,cost\n", ["no rows"]),
        ("", ["empty"]),
    ],
)
def test_a_doubtful_table_is_refused_with_its_row(cli, text, words):
    assert cli("import", "ratings", written(text), *OPTIONS).refused("t.csv", *words)
    assert not Path("out.json").exists()


def test_options_settle_the_decimal_mark_and_the_encoding(cli):
    Path("t.csv").write_bytes("prompt;id;helpful;cost\np;é;1;1,250\n".encode("cp1252"))
    assert cli("import", "ratings", "t.csv", *OPTIONS).refused("line 2", "UTF-8")
    cli("import", "ratings", "t.csv", *OPTIONS, "--decimal", ",", "--encoding", "cp1252")
    assert verify.load("out.json").candidates == {"é": (1, Fraction(5, 4))}


def test_lower_is_better_turns_the_voter_and_not_the_feature(cli):
    cli("import", "ratings", written(RATINGS), *OPTIONS, "--lower-is-better", "cost")
    instance = verify.load("out.json")
    assert (instance.voters[1].scores["p/a"], instance.candidates["p/a"][1]) == (-1200, 1200)


@pytest.mark.parametrize("header", ["x_1,x_2", "x1,x2", "X_A,X_B"])
def test_pairs_merge_equal_candidates_and_count_repeats(cli, header):
    instance = verify.import_pairs(written(PAIRS.replace("x_1,x_2", header)), voter="who")
    assert instance.candidates == {"c1": (1,), "c2": (2,), "c3": (3,)}
    assert {voter.name: voter.comparisons for voter in instance.voters} == {
        "ann": (("c1", "c2", 1), ("c3", "c2", 1)),
        "bo": (("c1", "c2", 2),),
    }


def test_a_third_label_must_be_declared_a_tie(cli):
    name = written(PAIRS + "bo,2,3,1\nbo,3,4,same\n")
    assert cli("import", "pairs", name, "-o", "out.json").refused("row 7", "--tie")
    assert "1 row (7)" in cli("import", "pairs", name, "--tie", "same", "-o", "out.json").err


def test_which_label_means_first_is_not_guessed(cli):
    name = written("x_1,x_2,label\n1,2,1\n2,3,2\n")
    assert cli("import", "pairs", name, "-o", "out.json").refused("--first")
    ballot = verify.import_pairs(name, first=1).voters[0].comparisons
    assert ballot == (("c1", "c2", 1), ("c3", "c2", 1))


def test_a_fraction_is_not_taken_for_the_second_side(cli):
    name = written("x_1,x_2,label\n1,2,0\n2,3,0.5\n")
    assert cli("import", "pairs", name, "-o", "out.json").refused("looks like a fraction")
    told = cli("import", "pairs", name, "--second", "0.5", "-o", "out.json")
    assert "'0.5' (1) = the second side won" in told.err


def test_wins(cli):
    instance = verify.import_wins(written("Winner;Loser;Count\na;b;2,5\nb;a;1\n"))
    assert instance.voters[0].comparisons == (("a", "b", Fraction(5, 2)), ("b", "a", 1))
    assert instance.rule.degree == "free"


@pytest.mark.parametrize("text", [BALLOTS, "\ufeff" + BALLOTS.replace("\n", " \r\n\r\n")])
def test_preflib(cli, text):
    voters = verify.load(written(text, "t.toi")).voters
    assert [(voter.weight, voter.ranking) for voter in voters] == [
        (3, (("Milk",), ("Tea: green", "Water"))),
        (2, (("Water",), ("Tea: green",))),
    ]


@pytest.mark.parametrize(
    ("ballot", "words"),
    [
        ("2: 3,4", ["line 7", "alternative 4"]),
        ("2: 3,3", ["line 7", "twice"]),
        ("2: {3,1", ["line 7", "expected a ballot"]),
        ("", ["NUMBER VOTERS", "has 3"]),
    ],
)
def test_a_faulty_preflib_file(cli, ballot, words):
    name = written(BALLOTS.replace("2: 3,1", ballot), "t.toi")
    assert cli("certify", name).refused("t.toi", *words)
