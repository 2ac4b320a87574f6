"""One certificate for a whole range of a parameter."""

import json
from fractions import Fraction

import pytest
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import verify
from support.generators import axioms, documents, leaves, places, replace_at
from support.places import FROZEN, ROOT
from verify.kernel.ranges.span import Span
from verify.model.formulas import Formula
from verify.model.symbolic import X

THRESHOLDS = [
    "1.3420565e-2",
    "6.3237961e-3",
    "2.5178065e-3",
    "9.4542588e-4",
    "3.4992201e-4",
    "1.261127e-4",
]
RANGE = FROZEN / "certificate-1-range.json"


def covered(instance, for_all, **options):
    result = verify.certify(instance, for_all=for_all, **options)
    assert verify.check(json.loads(json.dumps(verify.to_dict(result.certificate)))) == result
    return result


def outline(result):
    return [
        (p.verdict, "(["[p.includes_lower], p.lower, p.upper, ")]"[p.includes_upper])
        for p in result.pieces
    ]


@pytest.mark.parametrize(("degree", "stated"), list(enumerate(THRESHOLDS, start=1)))
def test_the_violation_lasts_to_nine_tenths_of_the_threshold(degree, stated):
    result = covered(f"polynomial-{degree}", ("delta", 0, Fraction(stated) * 9 / 10))
    assert (result.verdict, result.violations[0].winner) == ("violated", "c0")


@pytest.mark.parametrize(("degree", "stated"), list(enumerate(THRESHOLDS, start=1)))
def test_the_stored_threshold_has_the_published_digits(degree, stated):
    claim = json.loads((ROOT / f"proofs/threshold-{degree}.json").read_text())["claim"]
    assert [piece["verdict"] for piece in claim["pieces"]] == ["violated", "holds"]
    for end in claim["thresholds"][0].values():
        assert float(f"{float(Fraction(end)):.{len(stated) - 5}e}") == float(stated)


def test_a_range_past_the_threshold_is_mixed():
    result = covered("polynomial-2", "delta=0..1/10")
    (threshold,) = result.thresholds
    assert (result.verdict, result.violations) == ("mixed", ())
    assert outline(result) == [
        ("violated", "(", 0, threshold.lower, "]"),
        ("holds", "(", threshold.upper, Fraction(1, 10), "]"),
    ]
    assert threshold.upper - threshold.lower <= Fraction(1, 10**12)
    assert float(threshold) == pytest.approx(6.3237961e-3, rel=1e-8)


def test_a_change_of_the_comparisons_is_found_exactly():
    result = covered("one-voter", "epsilon=0..3")
    assert outline(result) == [("violated", "(", 0, 1, ")"), ("holds", "[", 1, 3, "]")]
    assert result.thresholds == (verify.Enclosure(1, 1),)


def test_a_single_value_can_be_a_piece():
    voters = [{"comparisons": [["a", "b", 2], ["b", "a"], ["c", "b"]]}]
    instance = verify.Instance(
        {"a": [1], "b": [0], "c": ["(t - 1/3)^2"]}, voters, parameters={"t": 0}
    )
    result = verify.certify(instance, for_all="t=0..1")
    assert [p.verdict for p in result.pieces] == ["holds", "violated", "holds"]
    assert result.pieces[1].lower == result.pieces[1].upper == Fraction(1, 3)


def test_weights_free_rewards_and_separable_data():
    voters = [{"ranking": ["a", "b", "c"], "weight": "w"}, {"ranking": ["b", "c", "a"]}]
    free = verify.Instance(
        dict.fromkeys("abc", ()), voters, rule={"degree": "free"}, parameters={"w": 1}
    )
    result = covered(free, "w=1.5..3", axiom="pmc")
    assert [p.verdict for p in result.pieces] == ["violated", "holds"]
    assert 2 in result.thresholds[0]
    lone = verify.Instance({"a": ["sin(t)"], "b": [0]}, [{"direction": [1]}], parameters={"t": 1})
    assert covered(lone, "t=0..3").verdict == "no-minimiser"
    assert covered(lone, "t=0..3", ridge=1).pieces[-1].verdict == "holds"


def test_every_pair_that_is_violated_throughout_is_counted():
    points = {"a": [0], "b": [1], "c": [2], "d": ["5 + (t - 1)^2 + 1/100"], "e": [5], "f": [9]}
    held = [["f", "a", 20], ["a", "f"], ["b", "c"], ["e", "d"]]
    result = covered(
        verify.Instance(points, [{"comparisons": held}], parameters={"t": 0}), "t=0..2"
    )
    assert (result.violation_count, result.undecided_pairs) == (2, ())


def test_the_demands_of_an_unproved_span_are_not_taken_on_trust():
    document = verify.to_dict(covered("one-voter", "epsilon=1/4..1/2").certificate)
    document["witness"]["cells"].append({"upper": "1", "closed": True})
    document["question"]["for_all"]["high"] = "1"
    claim = document["claim"]
    claim["pieces"].append(
        claim["pieces"][0] | {"lower": "1/2", "upper": "1", "verdict": "undecided"}
    )
    claim |= {
        "verdict": "undecided",
        "violation_count": 0,
        "violations": [],
        "undecided_pairs": [{"winner": "c", "loser": "b"}],
    }
    with pytest.raises(verify.CertificateError, match="demanded_count"):
        verify.check(document)
    assert (
        verify.check(replace_at(document, ("claim", "demanded_count"), None)).verdict == "undecided"
    )


def test_equal_features_and_a_pole():
    voters, parameters = [{"ranking": ["a", "b"]}], {"t": 0}
    same = verify.Instance({"a": ["t"], "b": ["t"]}, voters, parameters=parameters)
    assert covered(same, "t=0..1").verdict == "violated"
    with pytest.raises(verify.InputError, match="division by zero"):
        verify.certify(
            verify.Instance({"a": ["1/(t - 1/3)"], "b": [0]}, voters, parameters=parameters),
            for_all="t=0..1",
        )


def test_a_tolerance_that_reaches_another_verdict_proves_nothing():
    assert covered("one-voter", "delta=0..1/10", tolerance="1/10").verdict == "violated"
    assert (
        verify.certify("one-voter", for_all="delta=0..1/10", tolerance="0.6").verdict == "undecided"
    )


def test_a_tie_over_the_whole_range_is_undecided(cli):
    points = {"a": [0], "b": ["t"], "c": [5], "d": ["5 + t"]}
    voters = [{"comparisons": [["b", "a"], ["c", "d"]]}]
    verify.save(verify.Instance(points, voters, parameters={"t": 1}), "tie.json")
    run = cli("certify", "tie.json", "--for-all", "t=1..2", "--json")
    assert (run.status, run.json["verdict"]) == (3, "undecided")


@pytest.mark.parametrize(
    ("text", "closed", "expected"),
    [
        ("x", True, 1),
        ("x - sin(x)", True, 1),
        ("x*(x - 1)", False, None),
        ("x - 1", False, -1),
        ("x - 1", True, None),
        ("(x - 1/2)^2", True, None),
        ("1/x", True, None),
        ("cos(x)^2 + sin(x)^2 - 1", True, 0),
    ],
)
def test_signs_over_the_unit_span(text, closed, expected):
    value, span = Formula(text, ["x"]).evaluate({"x": X}), Span(fmpq(0), fmpq(1), closed)
    if expected is None:
        with pytest.raises(verify.UndecidedError, match="sign may change"):
            span.sign(value)
    else:
        assert span.sign(value) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--for-all delta", ["NAME=LOW..HIGH"]),
        ("--for-all delta=1..0", ["low end"]),
        ("--for-all d=0..1", ["no parameter 'd'"]),
        ("--for-all delta=-2..-1 --loss exp(delta*x)", ["loss", "must rise"]),
        ("--for-all delta=0..1 --data uniform", ["a range", "uniform data"]),
        ("--tolerance 1", ["--for-all"]),
    ],
)
def test_bad_ranges(cli, arguments, words):
    assert cli("certify", "one-voter", *arguments.split()).refused(*words)


@settings(max_examples=max(25, settings().max_examples // 10))
@given(
    documents(["bradley-terry", "exponential", "squared"]),
    axioms,
    st.sampled_from(["t", "t^2", "-t/2"]),
)
def test_each_piece_agrees_with_single_values(document, axiom, shift):
    moved = replace_at(
        document, ("candidates", "a", 0), f"{document['candidates']['a'][0]} + {shift}"
    )
    moved["parameters"] = {"t": 0}
    pieces = covered(moved, "t=0.3..0.4", axiom=axiom).pieces
    assume(decided := [piece for piece in pieces if piece.verdict != "undecided"])
    for piece in decided:
        inside = [(piece.lower * 99 + piece.upper) / 100, (piece.lower + piece.upper * 2) / 3]
        for value in inside + [piece.upper] * piece.includes_upper:
            assert verify.certify(moved, axiom, parameters={"t": value}).verdict == piece.verdict


def test_a_changed_certificate_is_refused():
    document = json.loads(RANGE.read_text())
    cells = document["witness"]["cells"]
    changes = [(("question", "for_all", "high"), "1"), (("question", "for_all", "low"), "-1/100")]
    changes += [(("witness", "cells"), cells[:-1]), (("witness", "cells"), [cells[0] | cells[-1]])]
    changes += [(("input", "voters", 0, "weight"), 3), (("claim", "verdict"), "violated")]
    changes += [
        (path, "0.05")
        for path, _ in leaves(document)
        if path[0] == "claim" and path[-1] in ("lower", "upper")
    ]
    for path, value in changes:
        with pytest.raises(verify.CertificateError):
            verify.check(replace_at(document, path, value))
    for path in places({"witness": {"cells": cells[:1]}, "question": document["question"]}):
        for value in (None, [], "x", -1):
            with pytest.raises((verify.CertificateError, verify.InputError)):
                verify.check(replace_at(document, path, value))


def test_a_margin_that_moves_slowly_leaves_nothing_undecided_beside_its_threshold():
    instance = verify.Instance(
        {"a": [1, 1], "b": [1, 2], "c": [2, 4], "d": [5, 1], "e": [3, 3]},
        [{"direction": [-9, 2], "weight": "w"}, {"direction": [5, 2]}],
        parameters={"w": 1},
        rule={"basis": ["x1", "x2", "x1*x2"], "ridge": 1},
    )
    result = verify.certify(instance, [("d", "e")], for_all="w=1.160795749..1.1607957492")
    assert [piece.verdict for piece in result.pieces] == ["holds", "violated"]
    assert len(result.thresholds) == 1
