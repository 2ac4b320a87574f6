"""The edges of Lemmas 29, 33 and 35: what each takes as input, and its numbers on paper."""

from math import log

import pytest
from flint import arb, fmpq

from support.small import instance, needs, problem, question
from verify.kernel.basis import basis_table
from verify.kernel.lottery import Game
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile
from verify.kernel.ranges.span import Span
from verify.kernel.uniform.spread import UniformProblem
from verify.model.basis import read_basis
from verify.model.errors import InputError
from verify.model.instance import Instance
from verify.model.symbolic import ONE, ZERO, variable

PL = {"loss": "plackett-luce"}


def test_a_basis_must_be_defined_in_all_of_a_range():
    def table(point):
        given = instance([point, 1], "ab", parameters={"e": 1})
        x = variable(Span(ZERO, ONE, True).sign)
        return basis_table(Profile(given, {"e": x}), ["log(x1)"])

    assert table("e + 1")[1] == [0]
    for point in ("e - 2", "(e + 1)/(e + 1) - 1"):
        with pytest.raises(InputError, match="not defined in all of the range"):
            table(point)


def test_the_size_of_a_basis_is_limited():
    profile, basis = Profile(instance([1, 10, 1000], "ab")), ["x1", "x1^2"]
    needs("MONOMIALS", 2, lambda: read_basis(basis, None, "basis"))
    needs("MATRIX_CELLS", 3 * 2, lambda: basis_table(profile, basis))
    needs("MATRIX_DIGITS", (1 + 2 + 4) + (1 + 3 + 7), lambda: basis_table(profile, basis))


def test_a_lottery_needs_one_group_of_all_candidates():
    def game(**terms):
        return Game(instance(3, "ab", name="maximal-lottery", **terms), question())

    assert game(groups=[[], ["a", "b", "c"]]).size == 3
    with pytest.raises(InputError, match="all in one group"):
        game(groups=[["a", "b"], ["c"]])
    with pytest.raises(InputError, match="at least one candidate"):
        Game(Instance({}, [{"direction": [1]}]), question())
    needs("MATRIX_CELLS", 3**2, game)


def test_plackett_luce_takes_only_rankings_of_two_or_more():
    with pytest.raises(InputError, match="lists comparisons"):
        problem(2, "a>b", "ba", **PL)
    with pytest.raises(InputError, match="weighs pairs"):
        problem(2, "a>b", name="majority-loss", **PL)
    assert problem(2, "a>b", {"ranking": ["b"]}, **PL).objective.rankings == [(0, 1)]


def test_a_stage_curves_by_the_chances_of_winner_and_loser():
    objective = problem(3, "a>b>c", **PL).objective
    arguments = [arb(log(odds)) for odds in (2, 4, 2)]
    found = objective.curvatures([0, 1, 2], arguments, arb(0))
    assert list(map(float, found)) == pytest.approx([2 / 49, 4 / 49, 2 / 9])


def test_the_forces_of_the_stages_where_the_last_two_are_level():
    """The base is b and c in both stages."""
    objective = problem(3, {"ranking": list("abc"), "weight": 3}, **PL).objective
    half = fmpq(3, 2)
    assert objective.tie_forces([1, 1, 0]) == [{0: -3, 2: 3}, {0: 3, 1: -half, 2: -half}]


def test_a_reversed_comparison_has_the_opposite_label():
    """So a and c, which are level, have one view in the first stage."""
    forces = problem(3, "a>b>c", **PL).objective.tie_forces([1, 0, -1])
    assert forces == [{0: -1, 1: 1}, {0: 1, 1: -2, 2: 1}, {1: -1, 2: 1}]


def test_plackett_luce_has_no_range_and_no_uniform_data():
    given = instance([0, 1], {"direction": [1]}, parameters={"e": 1}, **PL)
    asked = question(for_all={"parameter": "e", "low": 0, "high": 1, "tolerance": 0})
    with pytest.raises(InputError, match="a range needs a loss on pairs"):
        Problem(given, asked)
    with pytest.raises(InputError, match="uniform data has only pairs"):
        UniformProblem(given, question(data="uniform"))
