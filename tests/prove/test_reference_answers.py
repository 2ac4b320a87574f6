"""Answers that were worked out elsewhere, on outside data."""

import json
import math
from fractions import Fraction

import pytest

import verify

CRITERIA = "relevance,coherence,empathy,surprise,engagement,complexity"
LOGARITHMS = {"-log(2)": -math.log(2), "log(3)": math.log(3)}


@pytest.fixture(scope="module")
def entries(shared):
    listed = json.loads((shared / "reference/loss-rules.json").read_text())["entries"]
    return {entry["id"]: entry for entry in listed}


def checked(result):
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate)))) == result
    return result


def test_every_finite_reference_case(entries):
    cases = [entry for entry in entries.values() if {"instance", "verdict"} <= entry.keys()]
    assert len(cases) == 22
    for case in cases:
        result = checked(verify.certify(case["instance"]))
        assert result.verdict == case["verdict"], case["id"]
        if "violations" in case:
            found = {(v.winner, v.loser): float(v.margin) for v in result.violations}
            stated = {(v["winner"], v["loser"]): float(v["margin"]) for v in case["violations"]}
            assert found == pytest.approx(stated, rel=1e-12, abs=0), case["id"]
        for key in {"rewards", "coefficients"} & case.keys():
            assert getattr(result, key).keys() == case[key].keys()
            found = {name: float(x) for name, x in getattr(result, key).items() if x}
            stated = {name: float(LOGARITHMS.get(x, x)) for name, x in case[key].items() if x}
            assert found == pytest.approx(stated, rel=1e-12), case["id"]


@pytest.mark.parametrize(("name", "violated"), [("hanna-human", 0), ("hanna-mistral", 193)])
def test_hanna(shared, entries, name, violated):
    case = entries[name]
    instance = verify.import_ratings(
        shared / "data/hanna/ratings.csv",
        voters=CRITERIA,
        features=list(case["coefficients"]),
        id="story",
        group="prompt",
    )
    result = checked(verify.certify(instance))
    assert (result.verdict, result.demanded_count) == (case["verdict"], 1511)
    assert result.violation_count == violated
    for feature, value in case["coefficients"].items():
        assert float(result.coefficients[feature]) == pytest.approx(float(value), abs=1e-9)
    if violated:
        worst = result.violations[0]
        assert (worst.winner, worst.loser) == ("333", "909")
        assert float(worst.margin) == pytest.approx(-2.7546320582, abs=1e-9)


def twelve_digits(enclosure):
    return float(f"{float(enclosure):.12g}")


def test_train(shared):
    instance = verify.import_pairs(shared / "data/choice/train.csv", label="choice", first="A")
    result = checked(verify.fit(instance))
    assert list(map(twelve_digits, result.coefficients.values())) == [
        -0.00148437622530,
        -0.0286758624055,
        -0.326340984543,
        -0.945725688989,
    ]
    assert twelve_digits(result.objective) == 1724.15002716


@pytest.mark.parametrize(
    ("name", "loss", "abilities"),
    [
        (
            "citations",
            1622.88980883,
            {"Biometrika": 0, "Comm Statist": -2.94907249684, "JRSS-B": 0.268954055819},
        ),
        (
            "baseball",
            172.248175995,
            {"Baltimore": 0, "Cleveland": 0.683852769159, "Milwaukee": 1.58135587666},
        ),
    ],
)
def test_wins(shared, name, loss, abilities):
    result = checked(verify.fit(verify.import_wins(shared / f"data/bt/{name}.csv"), digits=15))
    base = result.rewards[next(iter(abilities))].midpoint
    found = {team: twelve_digits(result.rewards[team].midpoint - base) for team in abilities}
    assert found == abilities
    assert twelve_digits(result.objective) == loss


@pytest.mark.parametrize(
    ("name", "voters", "components"),
    [
        ("00002-00000001.soi", 475, 1),
        ("00002-00000001.toc", 475, 1),
        ("00003-00000001.toc", 10, 1),
        ("00006-00000003.soc", 9, 4),
        ("00009-00000002.soc", 153, 2),
        ("00012-00000001.soc", 30, 1),
        ("00023-00000001.toi", 204, 1),
        ("00024-00000001.soc", 795, 1),
        ("00028-00000001.soi", 18723, 1),
        ("00032-00000004.toi", 15, 5),
        ("00032-00000007.toi", 15, 14),
    ],
)
def test_preflib_has_a_minimiser_when_strongly_connected(shared, name, voters, components):
    result = checked(verify.certify(shared / "data/preflib" / name))
    assert sum(voter.weight for voter in result.instance.voters) == Fraction(voters)
    assert result.verdict in (["no-minimiser"] if components > 1 else ["holds", "vacuous"])
