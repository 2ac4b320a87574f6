"""Tables as arenas and evaluation tools publish them: labels, ties, counts and strengths."""

import csv
import json
from fractions import Fraction
from math import exp, log
from pathlib import Path

import pytest

import verify

IDS = "--ids", "a,b"
ARENA = *IDS, "--label", "winner", "--first", "model_a"


def table(header, *rows):
    """A row such as ``3*ant,bee,1`` stands three times."""
    counted = (row.split("*") if "*" in row else (1, row) for row in rows)
    Path("t.csv").write_text("\n".join([header, *(r for n, r in counted for _ in range(int(n)))]))
    return "t.csv"


def rewards(cli, *arguments, key="rewards"):
    run = cli("import", *arguments, "-o", "i.json")
    assert run.status == 0, run.err
    found = cli("fit", "i.json", "--json").json[key]
    return {name: x and float(Fraction(x["lower"])) for name, x in found.items()}, run.err


def near(**values):
    return pytest.approx(values, abs=1e-6)


def four_labels():
    rows = "3*ant,bee,model_a", "ant,bee,model_b", "3*ant,bee,tie", "ant,bee,tie (bothbad)"
    return table("a,b,winner", *rows), *ARENA, "--tie", "tie", "--tie", "tie (bothbad)"


def test_every_tie_label_counts_and_each_reading_is_stated(cli):
    found, notes = rewards(cli, "pairs", *four_labels())
    assert found == near(ant=0, bee=-log(3))
    assert "'model_a' (3) = the first side won; 'model_b' (1) = the second side won" in notes
    assert "'tie' (3), 'tie (bothbad)' (1) = a tie" in notes
    assert rewards(cli, "pairs", *four_labels(), "--ties", "half")[0] == near(ant=0, bee=log(3 / 5))


def test_a_voter_who_ties_a_pair_does_not_hold_it(cli):
    table("a,b,x,y", "ant,bee,0,2", "bee,cat,0,0", "cat,ant,0,1")
    options = {"ids": "a,b", "label": "x,y", "tie": 2, "ties": "half"}
    instance = verify.import_pairs("t.csv", **options)
    assert verify.certify(instance, "po").demanded_count == 1
    assert verify.certify(instance, "dominance").demanded_count == 2
    assert instance.voters[1].tie_wins == (("ant", "bee", 0.5), ("bee", "ant", 0.5))
    assert verify.load(verify.to_dict(instance)) == instance


@pytest.mark.parametrize(
    ("other", "looks", "option"),
    [
        ("tie", "a tie", "--tie tie"),
        ("Draw", "a tie", "--tie Draw"),
        ("both_bad", "a tie", "--tie both_bad"),
        ("A=B", "a tie", "--tie A=B"),
        ("error", "an error", "--skip error"),
        ("N/A", "an error", "--skip N/A"),
        ("parse_failed", "an error", "--skip parse_failed"),
        ("1.5", "a fraction", "--labels probability"),
    ],
)
def test_the_only_other_label_is_not_always_the_second_side(cli, other, looks, option):
    file = table("a,b,label", "2*ant,bee,1", "bee,ant,1", f"3*ant,bee,{other}")
    asked = "import", "pairs", file, *IDS, "--first", 1, "-o", "i.json"
    assert cli(*asked).refused("row 5", f"looks like {looks}", option, "--second")
    assert not Path("i.json").exists()
    assert rewards(cli, *asked[1:-2], "--skip", other)[0] == near(ant=0, bee=-log(2))
    assert rewards(cli, *asked[1:-2], "--second", other)[0] == near(ant=0, bee=log(2))


@pytest.mark.parametrize(
    ("first", "second"), [("1", "0"), ("1", "-1"), ("A", "B"), ("true", "false"), ("x", "quieter")]
)
def test_a_plain_second_label_needs_no_option(cli, first, second):
    file = table("a,b,label", f"2*ant,bee,{first}", f"ant,bee,{second}")
    assert rewards(cli, "pairs", file, *IDS, "--first", first)[0] == near(ant=0, bee=-log(2))


def test_a_label_beside_the_named_second_is_refused(cli):
    file = table("a,b,label", "ant,bee,0", "2*ant,bee,2", "ant,bee,1")
    run = cli("import", "pairs", file, *IDS, "--second", 1, "-o", "i.json")
    assert run.refused("row 3", "'2' is a third label", "--tie 2")


def test_the_winners_id_is_no_side(cli):
    file = table("a,b,label", "ant,bee,ant", "3*bee,ant,ant", "ant,bee,bee")
    for first in ((), ("--first", "ant")):
        assert cli("import", "pairs", file, *IDS, *first, "-o", "i.json").refused("--labels ids")
    assert rewards(cli, "pairs", file, *IDS, "--labels", "ids")[0] == near(ant=0, bee=-log(4))
    table("a,b,label", "ant,bee,ant", "ant,bee,cat")
    run = cli("import", "pairs", file, *IDS, "--labels", "ids", "-o", "i.json")
    assert run.refused("row 3", "'cat' is neither 'ant' nor 'bee'")


def test_ids_that_always_keep_their_side_read_one_way(cli):
    file = table("a,b,label", "2*ant,bee,ant", "ant,bee,bee")
    assert rewards(cli, "pairs", file, *IDS, "--first", "ant")[0] == near(ant=0, bee=-log(2))


def test_labels_that_read_both_ways_say_which_was_taken(cli):
    file = table("a,b,label", "0,1,0", "3*1,0,0", "0,1,1")
    found, notes = rewards(cli, "pairs", file, *IDS)
    assert (found["1"], "--labels ids" in notes) == (pytest.approx(log(4)), True)
    assert rewards(cli, "pairs", file, *IDS, "--labels", "ids")[0]["1"] == pytest.approx(-log(4))


def test_probabilities_are_shares_of_a_win(cli):
    file = table("a,b,label", "ant,bee,1.1", "ant,bee,1.2", "ant,bee,1.8", "ant,bee,1.0")
    scale = "pairs", file, *IDS, "--labels", "probability", "--first", 1, "--second", 2
    assert rewards(cli, *scale)[0] == near(ant=0, bee=log(1.1 / 2.9))
    Path(file).write_text("a;b;label\nant;bee;1,5\nant;bee;1\nant;bee;\n")
    assert rewards(cli, *scale, "--skip", "")[0] == near(ant=0, bee=-log(3))
    assert verify.load("i.json").voters[0].comparisons == (("ant", "bee", 1),)
    table("a,b,label", "ant,bee,2.5")
    assert cli("import", *scale, "-o", "j.json").refused("row 2", "outside the scale")


def test_a_count_is_taken_with_a_note_unless_it_is_turned_off(cli):
    file = table("a,b,winner,count", "ant,bee,model_a,9", "ant,bee,model_b,1", "bee,ant,model_a,2")
    found, notes = rewards(cli, "pairs", file, *ARENA)
    assert (found, "'count'" in notes) == (near(ant=0, bee=-log(3)), True)
    found, notes = rewards(cli, "pairs", file, *ARENA, "--weight", "")
    assert (found, "not used: 'count'" in notes) == (near(ant=0, bee=log(2)), True)
    table("a,b,winner,n", "ant,bee,model_a,0.5", "ant,bee,model_b,-1")
    run = cli("import", "pairs", file, *ARENA, "--weight", "n", "-o", "j.json")
    assert run.refused("row 3", "negative")
    table("a,b,winner,count,weight", "ant,bee,model_a,1,2")
    assert cli("import", "pairs", file, *ARENA, "-o", "j.json").refused("--weight")


@pytest.mark.parametrize(
    "command",
    [
        ("wins",),
        ("pairs", "--ids", "player1,player2"),
        ("pairs", "--ids", "player1,player2", "--wins", "win1,win2"),
    ],
)
def test_win_counts_for_both_sides(cli, command):
    file = table("player1,player2,win1,win2", "ant,bee,3,1", "bee,cat,2,1", "ant,cat,4,1")
    found, _ = rewards(cli, command[0], file, *command[1:])
    assert found == near(ant=0, bee=-0.969526, cat=-1.516212)


def test_a_column_of_ties_beside_the_wins(cli):
    file = table("home,away,wins_a,wins_b,draws", "ant,bee,3,1,4")
    assert rewards(cli, "wins", file)[0] == near(ant=0, bee=-log(3))
    assert rewards(cli, "wins", file, "--ties", "half")[0] == near(ant=0, bee=log(3 / 5))


def test_rows_that_cannot_count_are_skipped_only_on_request(cli):
    rows = "2*ant,bee,model_a,1,2", "ant,,,x,", "ant,ant,model_a,1,1", "ant,bee,model_b,1,2"
    asked = "pairs", table("a,b,winner,f_1,f_2", *rows), *ARENA
    assert cli("import", *asked, "-o", "i.json").status == 2
    found, notes = rewards(cli, *asked, "--skip", "")
    assert found == near(ant=0, bee=-log(2))
    assert "Skipped 1 row (4)" in notes
    assert "Skipped 1 row (5), with one candidate on both sides" in notes
    table("a,b,winner", "ant,ant,model_a")
    assert cli("import", *asked, "-o", "j.json").refused("row 2", "itself", "--skip self")


def test_a_skipped_row_keeps_its_number_in_a_region(cli):
    file = table("f_1,f_2,label,count", "1,0,error,1", "1,0,1,0", "1,0,0,5", "2,0,1,1")
    found = cli("region", file, "--skip", "error", "--json").json
    assert (found["conflict"], found["dropped_count"]) == ([3, 4], 2)
    assert cli("region", file, "--ties", "half").refused("needs a loss")


def test_an_evaluation_counts_each_row_as_often_as_it_says(cli):
    model = verify.learn(verify.feasible_region([[1]], features=["f"]))
    found = verify.evaluate(model, table("f_1,f_2,label,count", "1,0,0,9", "1,0,1,1"))
    assert (found.accuracy, found.tn, found.fn) == (Fraction(9, 10), 9, 1)


def style_control():
    rows = "4*ant,bee,2,1,model_a", "ant,bee,2,1,model_b", "ant,bee,1,2,model_a"
    return table("a,b,length_a,length_b,winner", *rows, "2*ant,bee,1,2,model_b"), *ARENA


def test_strengths_beside_features_that_vary_by_row(cli):
    assert cli("import", "pairs", *style_control(), "-o", "i.json").refused("--strengths")
    found, _ = rewards(cli, "pairs", *style_control(), "--strengths", key="strengths")
    assert found == near(ant=0, bee=-log(2) / 2)
    result = verify.fit("i.json")
    assert {k: float(x) for k, x in result.coefficients.items()} == near(length=log(8) / 2)
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate), sort_keys=True)))
    assert "Strengths, relative to ant" in str(result)
    assert rewards(cli, "pairs", *style_control(), "--features", "")[0] == near(
        ant=0, bee=log(3 / 5)
    )


def test_a_ridge_treats_every_strength_alike(cli):
    file = table("a,b,winner", "3*ant,bee,model_a", "ant,bee,model_b", "bee,cat,model_a")
    options = {"ids": "a,b", "label": "winner", "first": "model_a"}
    free = verify.fit(verify.import_pairs(file, **options), ridge=1).rewards
    own = verify.fit(verify.import_pairs(file, strengths=True, **options), ridge=1).strengths
    assert {k: float(x) for k, x in own.items()} == near(**{k: float(x) for k, x in free.items()})


def test_a_strength_that_a_feature_can_stand_in_for_is_undetermined(cli):
    file = table("a,b,size_a,size_b,winner", "2*ant,bee,1,2,model_a", "ant,bee,1,2,model_b")
    assert rewards(cli, "pairs", file, *ARENA, "--strengths", key="strengths")[0]["bee"] is None


def test_a_forged_strength_or_component_is_refused(cli):
    rewards(cli, "pairs", *style_control(), "--strengths")
    islands = verify.import_wins(table("winner,loser", "ant,bee", "bee,ant", "cat,dog", "dog,cat"))
    for source, key, name in (
        ("i.json", "strengths", "bee"),
        (islands, "component_rewards", "dog"),
    ):
        document = verify.to_dict(verify.fit(source).certificate)
        document["claim"][key][name] = {"lower": "1", "upper": "1"}
        with pytest.raises(verify.CertificateError, match=key):
            verify.check(document)


def test_what_cannot_hold_strengths_says_so(cli):
    rewards(cli, "pairs", *style_control(), "--strengths")
    assert cli("region", "i.json").refused("strengths")
    with pytest.raises(verify.InputError, match="strengths"):
        verify.certify("i.json", coefficients=[1])
    assert cli("import", "pairs", "t.csv", "--strengths", "-o", "j.json").refused("needs --ids")


def test_a_repair_keeps_the_wins_that_ties_are_worth(cli):
    rows = "9*ant,bee,0", "ant,bee,1", "9*bee,cat,0", "bee,cat,1", "cat,ant,0", "2*ant,bee,2"
    instance = verify.import_pairs(table("a,b,label", *rows), ids="a,b", tie=2, ties="half")
    repair = verify.repair(instance)
    assert repair.outcome == "repaired"
    assert [n for *_, n in repair.instance.voters[0].tie_wins] == [
        repair.factors["ant", "bee"],
        repair.factors["bee", "ant"],
    ]


@pytest.mark.parametrize(
    "options", [(), ("--chosen", "chosen", "--rejected", "rejected", "--group", "prompt")]
)
def test_each_text_is_a_candidate(cli, options):
    pairs = ("Green.", "Seven."), ("Green.", "Seven."), ("Seven.", "Green."), ("green", "[INST]")
    rows = ({"prompt": "Name a colour.", "chosen": a, "rejected": b} for a, b in pairs)
    Path("t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert cli("import", "pairs", "t.jsonl", *options, "-o", "i.json").status == 0
    assert verify.load("i.json").voters[0].comparisons == (
        ("Green.", "Seven.", 2),
        ("Seven.", "Green.", 1),
        ("green", "[INST]", 1),
    )


def test_a_chat_is_a_candidate():
    chats = [[[{"role": "assistant", "content": text}]] for text in ("yes", "no")]
    instance = verify.import_pairs({"chosen": chats[0], "rejected": chats[1]})
    assert [json.loads(name)[0]["content"] for name in instance.candidates] == ["yes", "no"]


def test_columns_of_text_are_named_as_unused_and_are_no_features(cli):
    file = table("a,b,text_a,text_b,label", "2*ant,bee,hi,ho,0", "ant,bee,ha,he,1")
    found, notes = rewards(cli, "pairs", file, *IDS)
    assert (found, "not used: 'text_a', 'text_b'" in notes) == (near(ant=0, bee=-log(2)), True)


def test_a_whole_id_with_and_without_a_decimal_point_is_refused(cli):
    file = table("winner,loser", "1,2.0", "2,1.0")
    assert cli("import", "wins", file, "-o", "i.json").refused("'2.0'", "--exact-names")
    table("winner,loser", "1.1,1.10", "1.10,1.1")
    assert list(verify.import_wins(file).candidates) == ["1.1", "1.10"]


def test_components_are_named_with_the_rewards_within_each(cli):
    file = table("winner,loser,count", "ant,bee,4", "bee,ant,1", "cat,dog,3", "dog,cat,2")
    found, _ = rewards(cli, "wins", file, key="component_rewards")
    assert found == near(ant=0, bee=-log(4), cat=0, dog=log(2 / 3))
    assert cli("fit", "i.json", "--json").json["components"] == [["ant", "bee"], ["cat", "dog"]]
    assert (
        "Component 2, relative to cat:\n  cat  0\n  dog  -0.405465108108"
        in cli("fit", "i.json").out
    )
    assert (
        "components"
        not in cli("fit", "four-candidates", "--degree", "free", "--ridge", 1, "--json").json
    )


def test_lists_are_features_in_a_ratings_table():
    frame = {"id": ["a", "b"], "score": [2, 1], "emb": [[1, 0.5], [0, 2]]}
    instance = verify.import_ratings(frame, voters="score", features="emb", id="id")
    assert (instance.features, instance.candidates["a"]) == (("emb1", "emb2"), (1, 0.5))
    many = {"score": list(range(200)), "emb": [[k + j / 64 for j in range(60)] for k in range(200)]}
    stored = verify.import_ratings(many, voters="score", features="emb")
    assert stored.candidates["3"][:2] == (2, 2 + 1 / 64)
    assert "file" in verify.to_dict(stored)["candidates"]


def test_llmfao_gives_its_published_scores(shared):
    folder, options = shared / "data/llmfao", {"label": "winner", "tie": "tie", "ties": "half"}
    votes = verify.import_pairs(folder / "llmfao.csv", ids="left,right", first="left", **options)
    scores = {name: exp(x) for name, x in verify.fit(votes).rewards.items()}
    with (folder / "llmfao-golden.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["algorithm"] == "bradley_terry"]
    assert len(rows) == 59
    for row in rows:
        share = scores[row["item"]] / sum(scores.values())
        assert share == pytest.approx(float(row["score"]), abs=1e-10)


@pytest.mark.parametrize(
    ("ties", "coefficients", "lead"),
    [
        ("half", [0.00015100, -0.00582237, -0.02020844], 1.480453),
        ("drop", [0.00016121, -0.00851656, -0.03951629], 1.861802),
    ],
)
def test_llmfao_with_style_control(shared, ties, coefficients, lead):
    options = {"ids": "model_a,model_b", "label": "winner", "first": "model_a", "tie": "tie"}
    file = shared / "data/llmfao/llmfao-style.csv"
    result = verify.fit(verify.import_pairs(file, ties=ties, strengths=True, **options))
    assert list(map(float, result.coefficients.values())) == pytest.approx(coefficients, abs=1e-8)
    assert float(result.strengths["GPT 4"]) == pytest.approx(lead, abs=1e-6)


def test_pandalm_goes_to_an_audit_of_its_unanimous_pairs(shared):
    sides = {"chosen": "response1", "rejected": "response2", "group": "idx"}
    labels = {"label": "annotator1,annotator2,annotator3", "first": 1, "second": 2, "tie": 0}
    instance = verify.import_pairs(shared / "data/pandalm/testset-v1.json", **sides, **labels)
    assert len(instance.voters) == 3
    assert "demands 794 unanimous pairs" in str(verify.audit(instance, "po"))
    assert "respects all 794" in str(verify.audit(instance, "po", ridge=1))
