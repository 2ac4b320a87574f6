"""Chosen and rejected sides, and the arrays that stay beside an instance."""

import json
import pickle
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import verify
from support.judging import SCHEMA
from support.places import FROZEN

CHOSEN = np.array([[1, 0.5], [0, 2], [0.25, -1], [1, 0.5]], dtype="f4")
REJECTED = np.array([[0, 2], [3, 1], [1, 0.5], [0, 2]], dtype="f4")
POINTS = {"chosen1": (1, 0.5), "rejected1": (0, 2), "rejected2": (3, 1), "chosen3": (0.25, -1)}
HELD = (("chosen1", "rejected1", 2), ("rejected1", "rejected2", 1), ("chosen3", "chosen1", 1))


def noisy(count, width):
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, count, width)).astype("f4")
    won = ((first - second).sum(axis=1) + random.logistic(size=count) > 0)[:, None]
    return {"chosen": np.where(won, first, second), "rejected": np.where(won, second, first)}


def write(frame, name):
    if name.endswith(".csv"):
        frame.to_csv(name, index=False)
    elif name.endswith(".jsonl"):
        frame.to_json(name, orient="records", lines=True)
    else:
        frame.to_parquet(name)


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
@pytest.mark.parametrize("lists", [False, True])
def test_prefixed_columns_and_lists_give_the_same_instance(cli, name, lists):
    sides = {"chosen": CHOSEN, "rejected": REJECTED}
    columns = {f"{side}_{i + 1}": rows[:, i] for side, rows in sides.items() for i in (0, 1)}
    columns = {side: rows.tolist() for side, rows in sides.items()} if lists else columns
    write(
        pd.DataFrame(columns | {"chosen_text": list("wxyz"), "rejected_text": list("abcd")}), name
    )
    run = cli(
        "import", "pairs", name, "--chosen", "chosen", "--rejected", "rejected", "-o", "i.json"
    )
    instance = verify.load("i.json")
    assert (run.status, instance.features, dict(instance.candidates)) == (0, ("x1", "x2"), POINTS)
    assert instance.voters[0].comparisons == HELD


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, pd.DataFrame, np.ndarray.tolist])
@pytest.mark.parametrize("kind", ["f2", ">f4", "f8"])
def test_arrays_go_straight_in(form, kind):
    instance = verify.import_pairs(chosen=form(CHOSEN.astype(kind)), rejected=form(REJECTED))
    assert (dict(instance.candidates), instance.voters[0].comparisons) == (POINTS, HELD)


def test_a_float_keeps_its_binary_value_and_both_zeros_are_one_candidate():
    instance = verify.import_pairs(
        chosen=np.array([[0.1], [-0.0]], "f4"), rejected=np.array([[0.0], [0.1]], "f4")
    )
    assert list(instance.candidates.values()) == [(Fraction(13421773, 2**27),), (0,)]


def test_a_table_labels_the_rows_of_arrays():
    table = pd.DataFrame({"safe": list("aatb"), "kind": list("abaa"), "prompt": [1, 1, 1, 2]})
    instance = verify.import_pairs(
        table,
        chosen=CHOSEN,
        rejected=REJECTED,
        label="safe,kind",
        first="a",
        tie="t",
        group="prompt",
    )
    safe, kind = instance.voters
    assert (safe.name, safe.ties, kind.ties) == ("safe", (("chosen1", "chosen3"),), None)
    assert ("rejected4", "chosen4", 1) in safe.comparisons
    assert instance.groups[1] == ("chosen4", "rejected4")
    counts = [verify.certify(instance, a, ridge=1).demanded_count for a in ("po", "dominance")]
    assert counts == [1, 2]


def test_stored_arrays_give_the_answer_of_the_same_numbers_written_out(tmp_path):
    stored = verify.import_pairs(**noisy(1200, 3))
    verify.save(stored, tmp_path / "i.json")
    document = json.loads((tmp_path / "i.json").read_text())
    SCHEMA.validate(document)
    assert "sha256" in document["candidates"].keys() & document["voters"][0]["comparisons"].keys()
    assert verify.load(tmp_path / "i.json") == stored == pickle.loads(pickle.dumps(stored))
    written = verify.Instance(
        dict(stored.candidates), [{"comparisons": list(stored.voters[0].comparisons)}]
    )
    ours, theirs = verify.certify(stored), verify.certify(written)
    assert [(v.winner, v.loser) for v in ours.violations] == [
        (v.winner, v.loser) for v in theirs.violations
    ]
    assert ours.coefficients["x1"].midpoint in theirs.coefficients["x1"]
    given = [Fraction(1, 3), 10**30, -7]
    assert (
        verify.certify(stored, coefficients=given).violations
        == verify.certify(written, coefficients=given).violations
    )


def test_a_certificate_takes_its_arrays_along_and_notices_a_change(cli):
    np.save("c.npy", CHOSEN)
    np.save("r.npy", REJECTED)
    Path("out").mkdir()
    assert (
        cli("import", "pairs", "--chosen", "c.npy", "--rejected", "r.npy", "-o", "i.json").status
        == 0
    )
    assert cli("certify", "i.json", "--ridge", 1, "-o", "out/p.json").status == 0
    assert cli("check", "out/p.json").status == 0
    (array,) = Path("out").glob("*.npy")
    changed = array.read_bytes()[:-1] + b"\x01"
    array.write_bytes(changed)
    assert cli("check", "out/p.json").refused(array.name, "SHA-256")
    assert cli("certify", "i.json", "--ridge", 1, "-o", "out/p.json").refused("another array")
    assert array.read_bytes() == changed
    array.unlink()
    assert cli("check", "out/p.json").refused(array.name, "cannot be read")
    assert cli("region", "--chosen", "c.npy", "--rejected", "r.npy", "--json").json["status"]


def test_the_frozen_arrays_open_whole_and_check_without_numpy():
    path = FROZEN / "arrays/instance-1.json"
    instance = verify.load(path)
    assert verify.to_dict(instance) == json.loads(path.read_text())
    assert (instance.candidates["c"], instance.voters[0].comparisons[0]) == (
        (0.5, 2),
        ("a", "b", 2),
    )
    script = "import sys, verify; verify.check(sys.argv[1]); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script, FROZEN / "arrays/certificate-1.json"], check=True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"file": "../instance-1.npy"}, "beside this one"),
        ({"names": ["a", "b"]}, "3 different names"),
        ({"names": ["a", "b", "b"]}, "3 different names"),
        ({"sha256": "0" * 64}, "SHA-256"),
    ],
)
def test_a_wrong_pin_is_refused(cli, change, words):
    shutil.copytree(FROZEN / "arrays", ".", dirs_exist_ok=True)
    document = json.loads(Path("instance-1.json").read_text())
    document["candidates"] |= change
    Path("i.json").write_text(json.dumps(document))
    assert cli("certify", "i.json").refused(words)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (REJECTED[:3], "3 rows of 2"),
        (REJECTED[:, 0], "shape"),
        (np.where(REJECTED == 3, np.nan, REJECTED), "row 2, column 1"),
        (REJECTED.astype(complex), "complex"),
        (REJECTED.astype(object), "r.npy"),
    ],
)
def test_a_bad_array_is_refused(cli, array, words):
    np.save("c.npy", CHOSEN)
    np.save("r.npy", array)
    run = cli("import", "pairs", "--chosen", "c.npy", "--rejected", "r.npy", "-o", "i.json")
    assert run.refused(words)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("c_a,c_b,r_a\n1,2,3\n", "no partner"),
        ("c_a,x_a\n1,2\n", "no column starts with 'r'"),
        ('c,r\n"[1,2]","[1,2]"\n"[1]","[1,2]"\n', "row 3"),
    ],
)
def test_bad_sides_are_refused(cli, text, words):
    Path("t.csv").write_text(text)
    assert cli(
        "import", "pairs", "t.csv", "--chosen", "c", "--rejected", "r", "-o", "i.json"
    ).refused(words)
