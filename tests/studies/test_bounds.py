"""Sample sizes, against reference values and SciPy."""

import json
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from flint import arb
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import verify
from verify.studies.claims.sample_sizes import binomial_tail

USUAL = ("--epsilon", "1/10", "--delta", "1/20")


def numbers(sizes):
    return sizes.thesis, sizes.any_consistent, sizes.max_margin


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ((2, "0.1", "0.05"), (464, 114, 148)),
        ((3, "0.1", "0.05"), (779, 206, 196)),
        ((20, "0.1", "0.05"), (2381, 1893, 872)),
        ((35, "0.1", "0.05"), (3508, 3431, 1416)),
        ((36, "0.1", "0.05"), (3508, 3534, 1452)),
        ((7, "0.05", "0.01"), (3361, 1312, 912)),
    ],
)
def test_reference_sizes(question, expected):
    assert numbers(verify.bound(*question)) == expected


def test_the_command_shows_why_each_size_is_least(cli):
    found = cli("bound", "--dimension", 7, *USUAL, "--json").json
    assert (found["thesis"], found["any_consistent"], found["max_margin"]) == (1276, 587, 369)
    ends = [float(Fraction(x["upper"])) for pair in found["failure_bounds"].values() for x in pair]
    assert ends == pytest.approx([0.0503743927, 0.0491638302, 0.0508492429, 0.0499510857])
    assert "is proved enough here" in cli("bound", "--dimension", 7, *USUAL).out


def test_where_the_thesis_is_enough(thorough):
    expected = [None] * 2 + ["enough"] * 34 + ["enough-for-max-margin"] * 594 + ["open"]
    for n in range(2, 631) if thorough else (*range(2, 40), 100, 300, 629, 630):
        assert verify.bound(n, "0.1", "0.05").thesis_status == expected[n]
    assert verify.bound(53085, "1/3", "1/20").thesis_status == "not-enough"


@given(st.integers(0, 300), st.integers(1, 5000), st.floats(0.001, 0.999))
def test_the_binomial_tail(most, trials, chance):
    expected = stats.binom.cdf(most, trials, chance)
    assert float(binomial_tail(most, trials, arb(chance))) == pytest.approx(expected, 1e-7, 1e-250)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "1,0\n0,4\n"),
        ("a.csv", "\ufeffx;y\r\n0,5;0\r\n\r\n0;2\r\n"),
        ("a.txt", " 1.0e+00  0\n 0  4.0e+00 \n"),
        ("a.json", json.dumps([[1, 0], [0, 4]])),
        ("a.csv", pd.DataFrame([[1, 0], [0, 4]]).to_csv()),
        ("a.csv", pd.DataFrame([[1, 0], [0, 4]]).to_csv(index=False)),
        ("a.tsv", pd.DataFrame([[1, 0], [0, 4]], ["a", "b"], ["a", "b"]).to_csv(sep="\t")),
    ],
)
def test_a_covariance_as_people_save_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    sizes = verify.bound(2, "0.1", "0.05", covariance=tmp_path / name)
    assert (sizes.isotropic_share, *numbers(sizes)) == (Fraction(1, 2), 464, 230, 297)


def test_the_share_lies_under_the_density_and_nearly_touches_it():
    mean, covariance = np.array([1, -0.5, 0]), np.array([[2, 1, 0], [1, 3, 0.5], [0, 0.5, 1]])
    share = verify.bound(3, "0.1", "0.05", mean=mean, covariance=covariance).isotropic_share

    def least_ratio(variance):
        x = np.linalg.solve(np.eye(3) - covariance / variance, mean)
        normal = stats.multivariate_normal
        return np.exp(normal(mean, covariance).logpdf(x) - normal(np.zeros(3), variance).logpdf(x))

    variances = np.linspace(0.01, 0.999, 2000) * np.linalg.eigvalsh(covariance)[0]
    assert float(share) == pytest.approx(max(map(least_ratio, variances)), rel=1e-4)


def test_discrete_features_have_a_floor():
    sizes = verify.bound(2, "0.1", "0.05", levels=3)
    assert float(sizes.error_floor) == pytest.approx(2 * math.sin(math.atan(1 / 3) / 4))
    assert (*numbers(sizes), sizes.thesis_status) == (464, None, None, "not-enough")
    tail = [stats.binom.cdf(1, k, 0.05) for k in (sizes.prediction, sizes.prediction - 1)]
    assert tail[0] < 0.05 < tail[1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,2\n2,1", "positive definite"),
        ("1,0\n1,4", "symmetric"),
        ("1,0\n0,x", "row 2, column 2"),
        ("1,0\n0,4\n5,5", "3 rows"),
        ("1,0\n0", "row 2"),
    ],
)
def test_a_bad_covariance(cli, tmp_path, text, words):
    (tmp_path / "s.csv").write_text(text)
    assert cli("bound", "--dimension", 2, *USUAL, "--covariance", "s.csv").refused("s.csv", words)


@pytest.mark.parametrize(
    "option", ["dimension=1", "epsilon=1.5", "epsilon=0", "delta=1", "mean=1", "levels=0"]
)
def test_a_bad_option(cli, option):
    assert cli("bound", "--dimension", 2, *USUAL, f"--{option}").refused(option.split("=")[0])


@pytest.mark.parametrize(
    ("epsilon", "delta", "status"),
    [
        ("19/50", "3/5", "open"),  # Two directions, and a guess between them is often enough.
        ("19/50", "1/2", "open"),
        ("19/50", "49/100", "not-enough"),
        ("2/5", "1/20", "open"),  # The middle of the arc is near all of it.
        ("19/100", "3/5", "not-enough"),  # Three directions.
        ("19/100", "7/10", "open"),
    ],
)
def test_an_error_floor_refutes_only_a_confidence_that_guessing_cannot_reach(
    cli, epsilon, delta, status
):
    options = "bound", "--dimension", 2, "--epsilon", epsilon, "--delta", delta, "--levels", 1
    assert cli(*options, "--json").json["thesis_status"] == status
    assert ("proved not to be enough" in cli(*options).out) == (status == "not-enough")


def test_the_text_rounds_each_number_to_its_safe_side():
    assert "with confidence 0.999999999999:" in str(verify.bound(2, "0.1", "1e-20"))
    assert "at least 0.39018." in str(verify.bound(2, "0.1", "0.05", levels=1))  # 0.3901806...
    skewed = verify.bound(2, "0.1", "0.05", covariance=[[1, 0], [0, "1.000000001"]])
    assert "c = 0.999999 " in str(skewed)
    huge = verify.bound(2, "1e-15", "0.05")
    printed = [Fraction(word[1:]) for word in str(huge).split() if word[0] == "~"]
    assert [a >= b for a, b in zip(printed, numbers(huge), strict=True)] == [True] * 3
