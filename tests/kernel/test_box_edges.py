"""The hypotheses of Lemmas 30 to 32 at their boundaries, on boxes that can be solved on paper."""

from contextlib import nullcontext
from dataclasses import replace

import pytest
from flint import arb, arb_mat, fmpq

from support.small import ends, instance, needs, problem, question, refused
from verify.kernel.ranges.box import Variables, halves
from verify.kernel.ranges.cover import derive_range
from verify.kernel.ranges.family import Family, Varying, is_in_loss, ranges_of
from verify.kernel.ranges.listed import require_shared_margins
from verify.kernel.ranges.patch import Patch, check_patch
from verify.kernel.ranges.phases import derive_phases, whole_box
from verify.kernel.ranges.span import Span
from verify.model.errors import InputError, UndecidedError
from verify.model.formulas import Formula
from verify.model.functions import substitute
from verify.model.symbolic import ONE, ZERO, X, atoms, sign

CLOSED, OPEN = Span(ZERO, ONE, True), Span(ZERO, ONE, False)


def formula(text, variables):
    return Formula(text, "st").evaluate(dict(zip("st", variables.values, strict=True)))


def sign_in_square(text):
    variables = Variables((CLOSED, CLOSED))
    return variables.sign(formula(text, variables))


@pytest.mark.parametrize(
    ("text", "expected"), [("s - s^2 - 9", -1), ("(s + 1)/(s + 1) - 1", 0), ("s^6", 1)]
)
def test_a_sign_comes_from_a_ball_a_numerator_or_a_few_derivatives(text, expected):
    assert sign_in_square(text) == expected


def test_the_derivatives_are_limited():
    with pytest.raises(UndecidedError, match="may change"):
        sign_in_square("s^7")


@pytest.mark.parametrize("side", [1, -1])
def test_a_ball_that_touches_zero_gives_no_sign(monkeypatch, side):
    touching = arb(0, 1).nonnegative_part()
    monkeypatch.setattr(
        "verify.kernel.ranges.box.ball", lambda *_: -touching if side < 0 else touching
    )
    with pytest.raises(UndecidedError, match="may change"):
        sign_in_square(f"{side}*(s - 1/2)^2")


def family(points, *voters, s=(0, 1), t=(0, 1), axiom="po", **rule):
    given = instance(points, *voters, parameters={"s": 1, "t": 1}, **{"loss": "squared"} | rule)
    first, second = (
        {"parameter": name, "low": low, "high": high, "tolerance": 0}
        for name, (low, high) in (("s", s), ("t", t))
    )
    asked = question(axiom, for_all=first, and_for_all=second)
    return Family(given, asked, ranges_of(asked))


def test_upper_ends_belong_to_the_box_and_a_cut_to_its_lower_half():
    half = fmpq(1, 2)
    assert whole_box(family([0, 1], "ba")) == (CLOSED, CLOSED)
    lower, upper = halves((OPEN, OPEN), 1, half)
    assert (lower, upper) == ((OPEN, Span(ZERO, half, True)), (OPEN, Span(half, ONE, False)))


def test_only_a_name_in_a_formula_is_in_the_loss():
    assert is_in_loss("s*exp(x)", "s")
    assert not is_in_loss("exp(x)", "s")
    assert not is_in_loss("hinge", "hinge")


def test_the_forms_of_a_loss_take_its_constant_inside_the_range_and_at_its_end():
    inside, at_end = family([0, 1], "ba", s=(1, 3), loss="s*exp(x)").forms
    assert [substitute(form.first, ZERO) for form in (inside, at_end)] == [2, 3]
    with pytest.raises(UndecidedError, match="may change"):
        sign(substitute(inside.first, ZERO, *atoms(X)) - 2)


def test_a_loss_that_varies_must_rise_at_zero():
    with pytest.raises(UndecidedError, match="to rise"):
        family([0, 1], "ba", loss="s*x^2").over((CLOSED, CLOSED))


def test_a_single_value_has_a_plain_problem_that_compares_every_demand():
    def at_one(*voters, **terms):
        both = family(2, *voters, loss="s*exp(x)", **terms)
        alone = Family(both.instance, both.question, both.ranges[:1])
        return alone.over_span(Span(ONE, ONE, True))

    assert not isinstance(at_one("ab"), Varying)
    with pytest.raises(UndecidedError, match="leaves it out"):
        at_one("ab3", "ba", "ba", axiom="pmc-counts", name="majority-loss")


def test_a_listed_pair_must_lie_in_the_span_of_the_comparisons():
    listed = {"terms": {"demands": [{"winner": "c", "loser": "a"}]}}
    require_shared_margins(problem([[0, 0], [1, 0], [2, 0]], "ba", **listed))
    with pytest.raises(UndecidedError, match="leave a listed pair open"):
        require_shared_margins(problem([[0, 0], [1, 0], [2, 1]], "ba", **listed))


def patch_of(given, box=(CLOSED, CLOSED)):
    return Patch(given.over(box), box)


def test_the_room_covers_the_square_of_the_step():
    """Theta is 3, and moves by up to 2."""
    patch = patch_of(family([0, 1], "ba"))
    room = patch.room(patch.affine([[3, 0, 0]]), arb_mat([[2]]), arb(1), fmpq(7))
    assert ends(room) == (49 - 25, 49 - 9 + 16)


def test_the_vectors_of_a_patch_are_limited():
    patch = patch_of(family([[0, 0], [1, 0], [0, 1]], "ba ca cb"))
    needs("MATRIX_CELLS", 3 * 2, lambda: patch.vectors(patch.problem.features.rows))


@pytest.mark.parametrize(
    ("row", "expected"), [("1 + s", []), ("1 - s", ["1"]), ("s", ["1"]), ("s*t", ["t", "1"])]
)
def test_a_row_is_divided_once_for_each_open_end_where_it_vanishes(row, expected):
    patch = patch_of(family([0, 1], "ba"), (OPEN, CLOSED))
    variables = patch.problem.variables
    assert patch.divided([formula(row, variables)]) == [[formula(x, variables)] for x in expected]


def judged(given, theta, multiplier):
    witness = {"columns": [0] * len(theta), "theta": theta, "multiplier": multiplier}
    return check_patch(given.over(whole_box(given)), whole_box(given), witness)


def test_with_no_columns_every_margin_is_zero():
    assert judged(family([0, 0, 0], "ab bc"), [], [0, 0, 0]).violations == {(0, 1): 0, (1, 2): 0}


def test_a_point_that_follows_the_constant_of_a_loss_is_exact():
    """The minimiser of 3*(s - theta)^2 + (s + theta)^2 is s/2."""
    given = family([0, 1, 1], "ba3 ac", s=(2, 4), loss="(s + x)^2")
    assert ends(judged(given, [["3/2", "1/2", 0]], [0, 0, 0]).violations[0, 2]) == (-2, -1)


def test_a_minimiser_on_the_sphere_is_not_inside_it():
    at_one = [[1, 0, 0, 0]], [0, 0, 0, 0]
    assert judged(family([0, 1], "ba", norm_bound="1.001"), *at_one).verdict == "holds"
    with refused("end inside"):
        judged(family([0, 1], "ba", norm_bound=1), *at_one)


@pytest.mark.parametrize(
    ("multiplier", "room", "words"),
    [
        ([1, 0, 0, 1], 1, None),
        ([2, 0, 0, 1], 1, "begin outside"),
        ([1, 0, 0, -1], 1, "begin outside"),
        ([2, 0, 0, 1], 0, "begin outside"),
        ([2, 2, 0, 1], -1, None),
        ([2, 0, "-2.001", 1], -1, "must not be negative"),
    ],
)
def test_the_path_begins_outside_the_bound_or_with_no_multiplier(
    monkeypatch, multiplier, room, words
):
    rooms = iter([1, room])  # At the end of the path, and at its beginning.
    monkeypatch.setattr(Patch, "room", lambda *_: arb(next(rooms)))
    with refused(words) if words else nullcontext():
        found = judged(family([0, 0, 1], "ca9 ab", norm_bound=1), [[1, 0, 0, 0]], multiplier)
        assert found.verdict == "violated"


def diagram(given, *steps):
    found = derive_phases(given.instance, given.question, {"steps": list(steps)})
    return [cell["verdict"] for cell in found["cells"]]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ({"cut": [0, 0]}, "inside its box"),
        ({"cut": [0, 1]}, "inside its box"),
        ({"cut": [0, "1/2"], "kind": "patch/1"}, "takes no proof"),
        ({"cut": [0, "1/2"], "witness": {"precision": 64}}, "takes no proof"),
    ],
)
def test_a_cut_lies_inside_its_box_and_has_no_proof(step, words):
    with refused(words):
        diagram(family([0, 1], "ba"), step, {}, {})


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([], "do not cover"),
        ([{"cut": [0, "1/2"]}, {}], "do not cover"),
        ([{}, {}], "go on after"),
        ([{"cut": [2, "1/2"]}, {}, {}], "at most 1"),
        ([{"cut": [-1, "1/2"]}, {}, {}], "at least 0"),
    ],
)
def test_the_steps_cover_the_box_once(steps, words):
    with refused(words):
        diagram(family([0, 1], "ba"), *steps)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"tolerance": ONE}, "same tolerance"),
        ({"parameter": "s"}, "twice"),
        ({"parameter": "q"}, "no parameter"),
        ({"parameter": "ridge", "low": -ONE}, "below 0"),
    ],
)
def test_the_second_range_must_fit_the_first_and_the_instance(change, words):
    given = family([0, 1], "ba")
    asked = replace(given.question, and_for_all=replace(given.ranges[1], **change))
    with refused(words):
        derive_phases(given.instance, asked, {"steps": [{}]})


def test_a_descent_needs_its_signs_only_in_its_own_cell():
    given = family([0, "t - 1/2"], "ba", loss="exponential")
    falls = {"kind": "descent/1", "witness": {"precision": 64, "direction": [1], "least_slope": 0}}
    assert diagram(given, {"cut": [1, "1/2"]}, {}, falls) == ["undecided", "no-minimiser"]


def test_a_cover_needs_a_range():
    with refused("names no parameter"):
        derive_range(instance([0, 1], "ba"), question(), {"cells": []})


def test_a_second_range_needs_a_first():
    with pytest.raises(InputError, match="needs for_all"):
        question(and_for_all={"parameter": "t", "low": 0, "high": 1, "tolerance": 0})
