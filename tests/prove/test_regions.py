"""The command ``region``, its readers, and what the kernel refuses."""

import json
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import verify
from support.generators import leaves, places, replace_at
from support.places import FROZEN

SAMPLES = ["region", "region-bases", "region-flat", "region-unbounded", "empty-region"]
TABLE = "x_1,y_1,x_2,y_2,label\n1,0,0,2,0\n\n5,5,5,5,1\n0,0,1,3,1\n1,0,0,0,0\n"
TRIANGLE = "name\nH-representation\nbegin\n3 3 rational\n0 1 0\n0 0 1\n1/2 -1 -1\nend\n"


def written(name, text):
    Path(name).write_bytes(text.encode())
    return name


def test_a_table_is_numbered_by_its_data_rows(cli):
    shown = cli("region", written("t.csv", TABLE), "--json", "-o", "c.json").json
    assert (shown["facets"], shown["dropped_count"], shown["volume"]) == ([1, 3], 1, "5/12")
    assert shown["vertices"] == [["0", "0"], ["1", "-1/3"], ["1", "1/2"]]
    assert cli("check", "c.json", "--json").json["centroid"] == ["2/3", "1/18"]
    assert "row 3: x + 3*y > 0" in cli("region", "t.csv").out


def test_only_the_second_winning_is_strict(cli):
    written("weak.csv", "x_1,y_1,x_2,y_2,label\n1,0,0,0,0\n0,0,1,0,0\n")
    written("both.csv", "x_1,y_1,x_2,y_2,label\n1,0,0,0,0\n1,0,0,0,1\n")
    assert cli("region", "weak.csv", "--json").json["status"] == "lower-dimensional"
    assert cli("region", "weak.csv", "--strict", "--json").json["conflict"] == [1, 2]
    assert cli("region", "both.csv", "--json").json["conflict"] == [1, 2]


def test_an_instance_names_the_pairs_behind_its_rows(cli):
    assert "row 1 (a over b)" in cli("region", "chain").out
    assert cli("region", "four-candidates", "--json").json["status"] == "empty"


def test_only_limits_the_claim(cli):
    shown = cli("region", written("t.csv", TABLE), "--only", "volume,analytic", "--json").json
    assert {"status", "volume", "analytic"} <= shown.keys()
    assert not {"facets", "vertices", "chebyshev"} & shown.keys()
    assert cli("region", "t.csv", "--only", "corners").refused("only", "'vertices'")


def test_too_many_vertices_leave_the_other_parts(cli):
    written("t.csv", "a_1,b_1,c_1,d_1,a_2,b_2,c_2,d_2,label\n1,0,0,0,0,0,0,0,0\n")
    run = cli("region", "t.csv", "--max-vertices", 10, "--json", "-o", "c.json")
    assert (run.status, run.json["facets"], run.json["chebyshev"]["radius"]["upper"]) == (
        3,
        [1],
        "1/2",
    )
    assert "Left out: vertices, volume, centroid" in run.err
    assert verify.check("c.json").vertices is None


def test_facets_and_centres_come_at_twenty_features():
    rows = np.random.default_rng(0).integers(-3, 4, (300, 20))
    rows *= np.where(rows @ np.arange(1, 21) < 0, -1, 1)[:, None]
    result = verify.feasible_region(rows).certify("facets,chebyshev,analytic")
    centre, radius = np.array(list(map(float, result.chebyshev.centre))), result.chebyshev.radius
    assert min(rows @ centre / np.linalg.norm(rows, axis=1)) == pytest.approx(float(radius))
    assert 20 < len(result.facets) < 300


def test_a_set_that_is_empty_by_a_hair():
    assert verify.polyhedron([["-1e-40", 1], [0, -1]]).certify().conflict == (1, 2)
    assert verify.polyhedron([["1e-40", 1], [0, -1]]).certify().volume == Fraction(1, 10**40)


@pytest.mark.parametrize(
    "make",
    [
        np.array,
        lambda rows: np.array(rows, dtype=np.float32),
        pd.DataFrame,
        lambda rows: np.array(rows) * 1e-300,
    ],
)
def test_arrays_and_frames(make):
    assert verify.feasible_region(make([[1, -2], [1, 4], [1, 0]])).certify().volume == Fraction(
        3, 8
    )


def test_floats_are_exact_and_large_integers_are_not_rounded():
    assert verify.feasible_region(np.array([[0.1, -1], [0, 1]])).volume == Fraction(0.1) / 2
    frame = pd.DataFrame({"a": [2**60 + 1, -(2**60)], "b": [-1.0, 1.0]})
    assert verify.feasible_region(frame).status == "full-dimensional"


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([[1, 2], [3]], "differences[1]"),
        (np.array([[1, np.nan]]), "differences[0][1]"),
        ([], "differences"),
        ([1, 2], "differences[0]"),
    ],
)
def test_bad_rows_are_named(rows, place):
    with pytest.raises(verify.InputError) as caught:
        verify.feasible_region(rows)
    assert caught.value.place == place


@pytest.mark.parametrize(
    "text",
    [
        TRIANGLE,
        "\ufeff" + TRIANGLE.replace("\n", "\r\n").replace(" ", "\t"),
        TRIANGLE.replace("1/2", "* a comment\n0.5\n").replace("rational", "real"),
        TRIANGLE.replace("3 3", "***** 3") + "maximize\n0 1 1\n",
        "nonnegative * x >= 0\nbegin\n1 3 integer\n1 -2 -2\nend",
    ],
)
def test_ine_files(cli, text):
    assert cli("region", written("p.ine", text), "--json").json["volume"] == "1/8"


@pytest.mark.parametrize(
    "text",
    [
        "linearity 1 3 * the last\n" + TRIANGLE,
        TRIANGLE + "linearity 1 3\n",
        TRIANGLE.replace("tation", "tation linearity 1 3"),
    ],
)
def test_equations_stand_before_or_after_the_rows(cli, text):
    assert cli("region", written("p.ine", text), "--json").json["centroid"] == ["1/4", "1/4"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["no line 'begin'"]),
        (TRIANGLE.replace("end", ""), ["no line 'end'"]),
        (TRIANGLE.replace("3 3", "4 3"), ["line 4", "4 rows of 3", "9 numbers"]),
        (TRIANGLE.replace("1/2", "half"), ["line 7", "'half'"]),
        (TRIANGLE.replace("1/2", "1e999999999"), ["line 7", "limit"]),
        (
            TRIANGLE.replace("H-representation", "V-representation * points\nH-representation"),
            ["line 2", "announces points"],
        ),
        (TRIANGLE + "linearity 1 4", ["line 9", "at most 3"]),
        (TRIANGLE + "linearity 2 1", ["line 9", "announces 2"]),
    ],
)
def test_a_faulty_ine_file(cli, text, words):
    assert cli("region", written("p.ine", text)).refused("p.ine", *words)


def test_a_frame_is_picked_by_name_and_a_region_can_be_pickled():
    frame = pd.DataFrame({"a": [True], "b": [False]})
    region = pickle.loads(pickle.dumps(verify.feasible_region(frame, features=["b", "a"])))
    assert (region.features, region.centroid) == (("b", "a"), (0, Fraction(1, 2)))


def test_a_polygon_with_many_sides():
    tangents = [[k * k, -2 * k, 1] for k in range(400)]
    assert len(verify.polyhedron(tangents).certify("vertices").vertices) == 399


def test_long_numbers_count_against_the_limits():
    rows = [
        [f"{(i + 2) ** j + 1}e9999" if (i + j) % 3 else 1 for j in range(31)] for i in range(30)
    ]
    with pytest.raises(verify.LimitError, match="digits in a number"):
        verify.polyhedron(rows, equations=range(1, 31)).certify()


def stored(name):
    return json.loads((FROZEN / f"certificate-1-{name}.json").read_text())


def outcome(document):
    try:
        return verify.check(document)
    except (verify.CertificateError, verify.InputError):
        return None


@pytest.mark.parametrize("name", SAMPLES)
def test_no_part_of_a_claim_can_be_changed_or_left_out(name):
    document = stored(name)
    for path, value in leaves(document["claim"], ("claim",)):
        if path[-1] == "status" or value is None:
            changed = "lower-dimensional" if value == "full-dimensional" else "full-dimensional"
        else:
            step = Fraction(-1 if path[-1] == "upper" else 1, 10**11)
            changed = value + 1 if isinstance(value, int) else str(Fraction(value) + step)
        assert outcome(replace_at(document, path, changed)) is None, path
    for key, value in document["claim"].items():
        if value and isinstance(value, list):
            assert outcome(replace_at(document, ("claim", key), value[1:])) is None, key


@pytest.mark.parametrize("name", SAMPLES)
def test_whatever_survives_a_change_is_still_true(name):
    document, refused, survived = stored(name), 0, 0
    for path in places(document):
        for value in () if path[0] == "claim" else (0, 1, -1, 3, "1/3", [], [0], None, "x"):
            changed = replace_at(document, path, value)
            if (result := outcome(changed)) is None:
                refused += 1
                continue
            given, survived = changed["input"], survived + 1
            if "comparisons" in given:
                strict = [i + 1 in given["strict"] for i in range(len(given["comparisons"]))]
                truth = verify.feasible_region(given["comparisons"], strict=strict)
            else:
                truth = verify.polyhedron(given["inequalities"], equations=given["equations"])
            for part in ("status", "facets", "vertices", "rays", "volume", "centroid"):
                assert getattr(result, part) == getattr(truth, part), path
    assert refused > 200
    assert survived


@pytest.mark.parametrize("name", ["region", "region-bases"])
def test_a_facet_cannot_be_hidden(name):
    document = stored(name)
    facets = document["witness"]["facets"]
    fewer = facets | {"rows": facets["rows"][:-1], "points": facets["points"][:-1]}
    if "bases" in facets:
        fewer["bases"] = [[0]] * (len(facets["bases"]) + 1)
    with pytest.raises(verify.CertificateError, match="does not follow from the facets"):
        verify.check(replace_at(document, ("witness", "facets"), fewer))
