"""A printed number is true of every value in its enclosure, however lopsided that is."""

import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verify
from verify.present.blocks import plain_text
from verify.present.numerals import approximately, between
from verify.present.views import scene_of


@pytest.mark.parametrize(
    ("lower", "upper", "digits", "text"),
    [
        ("0.1234", "0.1243", 4, "0.12"),
        ("0.123449", "0.123451", 4, "0.123"),  # Across a rounding boundary.
        ("0.4999999", "0.5000001", 4, "0.5"),
        ("-1.0000001", "-0.9999999", 4, "-1"),
        ("1496", "1504", 4, "1.5e+3"),
        ("0.1499", "0.1501", 1, "[0.14, 0.16]"),
        ("1e-30", "9e-13", 12, "[1e-30, 9e-13]"),
        ("-1e-15", "9e-13", 12, "~0"),
        ("-0.09", "0", 4, "[-0.09, 0]"),
        ("0", "0", 4, "0"),
        ("2/3", "2/3", 4, "0.6667"),
    ],
)
def test_known_enclosures(lower, upper, digits, text):
    assert approximately(Fraction(lower), Fraction(upper), digits) == text


@settings(max_examples=500)
@given(st.integers(-(10**5), 10**5), st.integers(0, 2000), st.integers(-12, 3), st.integers(1, 8))
def test_what_is_printed_holds_at_both_ends(start, width, power, digits):
    lower, upper = (x * Fraction(10) ** power for x in (start, start + width))
    text = approximately(lower, upper, digits)
    if text[0] == "[":
        low, high = map(Fraction, text[1:-1].split(", "))
    else:
        last = -digits if text == "~0" else Decimal(text).as_tuple().exponent
        reach = Fraction(10) ** last / (1 if text == "~0" else 2)
        low, high = (Fraction(text.lstrip("~")) + side * reach for side in (-1, 1))
    assert low <= lower <= upper <= high
    low, high = map(Fraction, between(lower, upper, digits).split()[1::2])
    assert low <= lower <= upper <= high


def stretched(enclosure, by):
    enclosure["upper"] = str(Fraction(enclosure["upper"]) + Fraction(by))


def test_a_lopsided_margin_keeps_only_its_proved_digits():
    document = verify.to_dict(verify.certify("four-candidates", digits=3).certificate)
    stretched(document["claim"]["violations"][0]["margin"], "0.0009")
    result = verify.check(document)
    assert re.search(r"b +a +(\S+)", str(result))[1] == "-0.01"  # The midpoint is -0.0114.
    assert "∈ [-0.0119, -0.0109]" in " ".join(
        plain_text(label.line).replace("\N{MINUS SIGN}", "-") for label in scene_of(result).labels
    )


def test_a_figure_leaves_out_a_reward_that_is_too_wide_to_place():
    document = verify.to_dict(verify.certify("four-candidates", digits=1).certificate)
    texts = [plain_text(label.line) for label in scene_of(verify.check(document)).labels]
    assert "reward" in texts
    stretched(document["claim"]["coefficients"]["x2"], "0.09")
    scene = scene_of(verify.check(document))
    assert not [x for x in scene.labels if re.match("reward|Level", plain_text(x.line))]
    assert "The reward is not drawn" in scene.notes[0]


def test_a_region_prints_alike_when_its_digits_are_written_as_text():
    triangle = verify.polyhedron([[0, 3, 0], [0, 0, 3], [1, -3, -1]], digits=4)
    document = verify.to_dict(triangle.certificate)
    usual = str(verify.check(document))
    document["question"]["digits"] = "8/2"
    assert str(verify.check(document)) == usual


def test_a_lopsided_centre_of_a_region():
    triangle = verify.polyhedron([[0, 1, 0], [0, 0, 1], [1, -1, -1]], digits=1)
    document = verify.to_dict(triangle.certificate)
    assert not scene_of(verify.check(document)).notes
    stretched(document["claim"]["chebyshev"]["radius"], "0.09")  # It is 0.2929.
    result = verify.check(document)
    assert "largest ball: [0.29, 0.39]" in str(result)
    labels = {plain_text(label.line) for label in scene_of(result).labels}
    assert labels & {"Chebyshev", "analytic"} == {"analytic"}
