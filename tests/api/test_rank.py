"""Leaderboards, against brute force and against ``fit``."""

import csv
import io
import json
import random
from collections import Counter
from fractions import Fraction
from math import log, sqrt
from pathlib import Path

import numpy as np
import pytest

import verify
from support import arenas
from support.arenas import OPTIONS
from verify.prove.leaderboard.safety import Safety

WINS = "winner,loser,count\nant,bee,30\nbee,ant,20\n"


def wins(*rows):
    return dict(zip(("winner", "loser", "count"), map(list, zip(*rows, strict=True)), strict=True))


def test_both_sides_agree_with_brute_force(thorough):
    met = Counter()
    for seed in range(300 if thorough else 32):
        rng = random.Random(seed)
        ids = list("abc")[: rng.choice([2, 3, 3])]
        votes = arenas.random_votes(rng, ids, rng.randint(12, 24), covariate=seed % 4 == 0)
        if arenas.fitted(ids, votes) is None:
            with pytest.raises(verify.AxiomcertError):
                verify.rank(arenas.table_of(votes), **OPTIONS)
            continue
        board = verify.rank(arenas.table_of(votes), fragility=True, **OPTIONS)
        if (found := board.fragility) is None:
            assert abs(arenas.lead(ids, votes, board.ranking[0])) < arenas.CLEAR
            continue
        kept = [arenas.keeps(ids, votes, found.leader, k) for k in range(found.safe + 2)]
        assert all(kept[:-1]), seed
        met["sharp" if not kept[-1] else "blunt"] += 1
        met["split"] += len(board.certificate.witness["bracket"]["branches"]) > 1
        if found.rows is not None:
            left = [vote for row, vote in enumerate(votes, 1) if row not in found.rows]
            assert arenas.lead(ids, left, found.leader) < 0, seed
            assert found.safe < found.enough == len(found.rows)
            met["overturned"] += 1
    assert met["sharp"] > 20 * met["blunt"]
    assert min(met["split"], met["overturned"]) > 2


def test_counts_are_votes_and_rows_go_whole():
    votes = Counter(arenas.random_votes(random.Random(13), list("abc"), 30))
    table = arenas.table_of(list(votes)) | {"count": list(votes.values())}
    counted = verify.rank(table, fragility=True, **OPTIONS)
    listed = verify.rank(arenas.table_of(list(votes.elements())), fragility=True, **OPTIONS)
    assert counted.fragility.safe == listed.fragility.safe
    assert counted.fragility.enough == listed.fragility.enough
    assert counted.statistics.elo["a"] == pytest.approx(listed.statistics.elo["a"])
    document = verify.to_dict(counted.certificate)
    assert None not in document["claim"]["fragility"].values()
    assert arenas.false_part(document["input"], document["claim"]) is None


def test_large_counts_are_bracketed_closely():
    found = verify.rank(wins(("a", "b", 510_000), ("b", "a", 500_000)), fragility=True).fragility
    assert (found.safe, found.enough, found.rows) == (9_999, 10_001, None)


def test_rows_keep_their_numbers_past_skipped_rows_and_dropped_ties():
    table = {"a": ["x"] * 8, "b": ["y"] * 8, "label": list("?=baaaba")}
    board = verify.rank(table, fragility=True, skip="?", ties="drop", **OPTIONS)
    assert (board.fragility.safe, board.fragility.rows) == (1, (4, 5, 6))


@pytest.mark.parametrize("ties", ["half", "drop"])
def test_strengths_and_coefficients_are_those_of_fit(ties):
    table = arenas.table_of(arenas.random_votes(random.Random(1), list("abcd"), 80, True))
    board = verify.rank(table, ties=ties, **OPTIONS)
    result = verify.fit(verify.import_pairs(table, ties=ties, strengths=True, **OPTIONS))
    for ours, theirs in (
        (board.strengths, result.strengths),
        (board.coefficients, result.coefficients),
    ):
        assert list(ours) == list(theirs)
        assert all(
            max(x.lower, theirs[k].lower) <= min(x.upper, theirs[k].upper) for k, x in ours.items()
        )
    assert verify.check(json.loads(json.dumps(verify.to_dict(board.certificate)))) == board


def test_the_sandwich_sees_that_ties_and_probabilities_vary_less():
    """At 70%, the Hessian alone would give the standard error 1/sqrt(21) for all three."""
    sides, error = {"a": ["x", "x"], "b": ["y", "y"]}, {}
    for name, columns, options in (
        ("wins", {"label": ["a", "b"], "count": [70, 30]}, OPTIONS),
        ("ties", {"label": ["a", "="], "count": [40, 60]}, OPTIONS),
        ("soft", {"label": [0.25, 0.375], "count": [60, 40]}, {"labels": "probability"}),
    ):
        statistics = verify.rank(sides | columns, **options | {"ids": "a,b"}).statistics
        lead, elo = statistics.leads["y"], statistics.elo["x"]
        assert lead.value == pytest.approx(log(7 / 3))
        assert lead.upper - lead.value == pytest.approx(1.959964 * lead.standard_error)
        assert elo.value == pytest.approx(1000 + 200 * np.log10(7 / 3))
        assert elo.standard_error == pytest.approx(200 / log(10) * lead.standard_error)
        error[name] = 21 * lead.standard_error
    assert error == pytest.approx({"wins": sqrt(21), "ties": sqrt(6), "soft": sqrt(3 / 8)})


def test_counts_that_are_not_whole_are_weights():
    board = verify.rank(
        wins(("a", "b", 2.5), ("a", "b", 2), ("b", "a", 3), ("b", "a", 0.5)), fragility=True
    )
    assert float(board.strengths["b"]) == pytest.approx(log(3.5 / 4.5))
    assert (board.info["votes"], board.fragility.safe, board.fragility.enough) == (4, 0, 1)


def test_a_refused_bracket_costs_only_the_fragility(monkeypatch):
    honest = Safety.greatest
    monkeypatch.setattr(Safety, "greatest", lambda *given: (20, honest(*given)[1]))
    board = verify.rank(wins(("a", "b", 30), ("b", "a", 20)), fragility=True)
    assert (board.ranking, board.fragility) == (("a", "b"), None)
    assert "The fragility is undecided" in str(board)


def test_the_command_writes_text_csv_a_figure_and_a_certificate(cli):
    Path("games.csv").write_text(WINS)
    run = cli("rank", "games.csv", "--fragility", "--csv", "b.csv", "--figure", "b.svg", "-o", "c")
    assert run.status == 0
    assert run.out.startswith(str(verify.rank("games.csv", fragility=True)))
    assert "95% interval (statistical)" in run.out
    assert "Dropping any 9 votes or fewer keeps ant first." in run.out
    assert "end its lead are 10 to 11." in run.out
    assert "statistical, not certified" in Path("b.svg").read_text()
    last = list(csv.DictReader(io.StringIO(Path("b.csv").read_text())))[-1]
    assert (last["place"], last["id"], last["votes"], last["elo"]) == ("2", "bee", "50", "964.78")
    assert float(last["strength"]) == pytest.approx(log(2 / 3), abs=1e-12)
    checked = cli("check", "c").out
    assert "any 9 votes" in checked
    assert "standard error" not in checked
    answer = cli("rank", "games.csv", "--json").json
    bounds = answer["info"]["intervals"]["bee"]
    assert bounds["lower"] < Fraction(answer["strengths"]["bee"]["lower"]) < bounds["upper"]
    assert (answer["ranking"], "fragility" in answer) == (["ant", "bee"], False)
    assert cli("rank", "games.csv", "--csv", "-").out == Path("b.csv").read_text()


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("a,b,3\nb,a,3", "no id is proved to lead alone"),
        ("a,b,3\nb,a,1", "in only 1 vote."),
    ],
)
def test_a_bracket_with_a_side_missing_is_partial(rows, words, cli):
    Path("games.csv").write_text(f"winner,loser,count\n{rows}\n")
    run = cli("rank", "games.csv", "--fragility")
    assert run.status == 3
    assert words in run.out


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (WINS + "cat,dog,1\ndog,cat,1\n", [], "no vote connects"),
        (WINS + "cat,ant,1\n", [], "'cat' won every vote"),
        (WINS + "ant,cat,1\n", [], "'cat' lost every vote"),
        (WINS + "ant,ant,1\n", [], "row 4: 'ant' is compared with itself"),
        ("winner,loser,count\na,b,0\n", [], "no vote between"),
        ("winner,loser,count\na,b,1e30\nb,a,1\n", [], "divide the counts"),
        ("winner,loser,x_1,x_2\na,b,7,3\nb,a,3,7\n", [], "covariate 'x'"),
        ("winner,loser,x_1,x_2\na,b,1e400,3\nb,a,3,7\n", [], "rescale"),
        ("x_1,x_2,label\n1,2,0\n2,1,1\n", [], "the option ids"),
        (WINS, ["--figure", "b.gif"], "the option figure"),
        (WINS, ["--csv", "games.csv"], "is also the input"),
        (WINS, ["--csv", "./b", "-o", "b"], "different files"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, options, words, cli):
    Path("games.csv").write_text(text)
    assert cli("rank", "games.csv", *options).refused(words)
    assert [path.name for path in Path().iterdir()] == ["games.csv"]


def test_names_stay_text(tmp_path):
    names = ["=<b>$x$", "\\input\x1b[2J"]
    board = verify.rank(wins((*names, 30), (*names[::-1], 20)), fragility=True)
    verify.export(board, "latex", tmp_path / "b.tex")
    assert "\x1b" not in str(board)
    assert "1,'=<b>$x$," in board.to_csv()
    assert r"\input" not in (tmp_path / "b.tex").read_text()
    page = board._repr_html_()
    assert "=&lt;b&gt;" in page
    assert "=<b>" not in page
    assert all(part in page for part in ("<img", "(statistical)", "any 9 votes"))


def test_fit_says_that_its_digits_are_not_statistical():
    result = verify.fit(verify.import_wins(wins(("a", "b", 3), ("b", "a", 2))))
    opening = str(result).split("\n\n")[0]
    assert "no measure of statistical certainty" in opening
    assert "axiomcert rank" in opening
    assert "no measure of statistical certainty" in result._repr_html_()
    assert "statistical" not in str(verify.certify("four-candidates"))


def test_thirteen_votes_decide_llmfao(shared):
    path = shared / "data/llmfao/llmfao.csv"
    options = {"ids": "left,right", "label": "winner", "first": "left", "tie": "tie"}
    board = verify.rank(path, fragility=True, **options)
    found, lead = board.fragility, board.statistics.leads[board.ranking[1]]
    assert (found.leader, found.safe, len(found.rows)) == ("GPT 4", 12, 13)
    assert (lead.value, lead.standard_error) == pytest.approx((0.343568, 0.213368), abs=1e-6)
    rows = enumerate(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))), 1)
    scores = {"left": 1, "right": 0, "tie": 0.5}
    left = [
        (row["left"], row["right"], scores[row["winner"]], 1, ())
        for number, row in rows
        if number not in found.rows
    ]
    assert arenas.lead(list(board.ranking), left, "GPT 4") < 0


def test_ids_that_share_first_place_are_given_no_lead():
    text = " ".join(str(verify.rank({"winner": ["a", "b"], "loser": ["b", "a"]})).split())
    assert "The lead" not in text
    assert "between a and b has a standard error of 1.414" in text
    assert "checked the order and the strengths, for" in text
