"""Regions whose answers were worked out elsewhere."""

import csv
import json
from fractions import Fraction

import pytest

import verify


def test_every_reference_region(shared):
    cases = json.loads((shared / "reference/regions.json").read_text())["entries"]
    assert len(cases) == 11
    for case in cases:
        region = (
            verify.polyhedron(case["ine"])
            if "ine" in case
            else verify.feasible_region(case["rows"])
        )
        result = verify.check(region.certificate)
        ball = result.chebyshev
        exact = {
            "status": result.status,
            "dimension": result.dimension,
            "facets": list(result.facets),
        }
        exact["facet_count"] = len(result.facets)
        for key in ("vertices", "rays"):
            exact[key] = [list(map(str, vector)) for vector in getattr(result, key)]
        assert {key: case[key] for key in exact if key in case}.items() <= exact.items(), case["id"]
        decimal = {
            "volume": [result.volume],
            "centroid": result.centroid,
            "analytic": result.analytic,
        }
        decimal |= {
            "chebyshev_radius": ball and [ball.radius],
            "chebyshev_centre": ball and ball.centre,
        }
        for key in decimal.keys() & case.keys():
            stated = case[key] if isinstance(case[key], list) else [case[key]]
            expected = [pytest.approx(float(Fraction(x)), rel=1e-9, abs=0) for x in stated]
            assert list(map(float, decimal[key])) == expected, case["id"]
        if "conflicts" in case:
            assert list(result.conflict) in case["conflicts"]
        if "conflict_if_strict" in case:
            strict = verify.feasible_region(case["rows"], strict=True)
            assert list(verify.check(strict.certificate).conflict) == case["conflict_if_strict"]


def test_every_file_of_cddlib_and_lrs(shared):
    folder = shared / "data/polyhedra"
    cases = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert len(cases) == 26
    for case in cases:
        result = verify.check(verify.load_region(folder / case["file"]).certificate)
        counts = [result.dimension, *map(len, (result.vertices, result.rays, result.lines))]
        keys = ("affine_dimension", "vertices", "rays", "lines")
        assert counts == [int(case[key]) for key in keys], case["file"]
        assert (result.volume or 0) == Fraction(case["volume"] or 0), case["file"]
        words = (
            (folder / case["answer_file"]).read_text().split("\nbegin")[1].split("end")[0].split()
        )
        width, numbers = len(result.features) + 1, list(map(Fraction, words[3:]))
        listed = [numbers[i : i + width] for i in range(0, len(numbers), width)]
        assert set(result.vertices + result.points) == {tuple(g[1:]) for g in listed if g[0]}


def test_the_arc_mean_reproduces_table_5_3(shared):
    entries = json.loads((shared / "reference/cppl.json").read_text())["entries"]
    table = next(entry for entry in entries if entry["id"] == "cppl.table-5.3")
    assert len(table["rows"]) == 8
    for row in table["rows"]:
        learner = verify.CuttingPlaneLearner().fit(table["differences"], row["labels"])
        assert learner.coef_.tolist() == pytest.approx(row["v_hat"], abs=1e-6)
        assert learner.predict(table["differences"]).tolist() == row["labels"]


def test_the_train_survey_is_inconsistent_but_can_be_tolerated(shared):
    path, options = shared / "data/choice/train.csv", {"label": "choice", "first": "A"}
    assert verify.check(verify.load_region(path, **options).certificate).conflict
    model = verify.learn(path, tolerate=True, time=6, **options)
    assert max(model.estimate) < 0
    assert verify.evaluate(model, path, **options).accuracy >= 1 - Fraction(
        len(model.dropped), 2929
    )
    assert 0 < model.dropped_at_least < len(model.dropped) < 2929 / 3
