"""Each hypothesis of Lemmas 13 and 14, and how cells add up to a claim about a range."""

from dataclasses import replace
from math import sqrt

import pytest
from flint import arb, arb_mat, ctx, fmpq

from support.small import ends, exact, instance, lowered, matrix, named, needs, question, refused
from verify.kernel.claim import Bounded
from verify.kernel.free import laplacian
from verify.kernel.ranges import bowl, cell
from verify.kernel.ranges.cover import (
    Cell,
    Spans,
    _can_be_stated,
    derive_range,
    judge_cell,
    summarise,
    varying,
)
from verify.kernel.ranges.span import Span
from verify.model.errors import InputError, UndecidedError
from verify.model.symbolic import ZERO, atom, ball


def span(low, high, closed=True):
    return Span(exact(low), exact(high), closed)


@pytest.mark.parametrize(
    ("text", "closed", "expected"),
    [
        ("-2", True, -1),
        ("x + 1/9", True, 1),
        ("x - 10/9", True, -1),
        ("(x^2 - x + 9)/99", True, 1),
        ("(x - x^2 - 9)/99", True, -1),
        ("x", True, 1),
        ("-x", True, -1),
        ("x^6", True, 1),
        ("x^7", True, None),
        ("1 - x", False, 1),
        ("x - 1", False, -1),
        ("1 - x", True, None),
        ("x - 1/2", False, None),
        ("(x - 1/2)^2", True, None),
        ("x*(x - 1/2)", True, None),
        ("x^2 - 2*x + 1 + 1/99", True, 1),
        ("1/(2*x - 1)^2", True, None),
        ("(x + 1)/(x + 1) - 1", True, 0),
    ],
)
def test_the_sign_between_0_and_1(text, closed, expected):
    if expected is None:
        with pytest.raises(UndecidedError, match="may change within the range"):
            span(0, 1, closed).sign(exact(text))
    else:
        assert span(0, 1, closed).sign(exact(text)) == expected


@pytest.mark.parametrize("side", [1, -1])
def test_a_ball_that_touches_zero_gives_no_sign(monkeypatch, side):
    touching = arb(0, 1).nonnegative_part()
    monkeypatch.setattr(
        "verify.kernel.ranges.span.ball", lambda *_: -touching if side < 0 else touching
    )
    with pytest.raises(UndecidedError, match="may change within the range"):
        span(0, 1, True).sign(side * exact("(x - 1/2)^2"))


def test_moving_rows_cover_the_span():
    assert ends(span(1, 4).ball()) == (1, 4)
    assert ends(cell._Moving.of(matrix("3*x"), span(1, 4)).times(arb_mat([[2]]))[0, 0]) == (6, 24)


@pytest.mark.parametrize(
    ("row", "closed", "expected"),
    [
        ("x 0", True, "1 0"),
        ("x 1", True, ""),
        ("x^2", True, "2"),
        ("1-x", True, ""),
        ("1-x", False, "1"),
        ("x-x^2", False, "1-2*x; 2*x-1"),
        ("sqrt(x)", True, ""),
    ],
)
def test_a_row_is_divided_only_at_an_open_end_where_it_vanishes(row, closed, expected):
    assert cell._divided(matrix(row)[0], span(0, 1, closed)) == matrix(expected)


def setting(points, *voters, low=0, high=1, tolerance=0, axiom="po", **rule):
    given = instance(points, *voters, parameters={"e": 1, "k": 2}, **{"loss": "squared"} | rule)
    ends = {"parameter": "e", "low": low, "high": high, "tolerance": tolerance}
    asked = question(axiom, digits=1, for_all=ends)
    return given, asked, asked.for_all


def check(points, *voters, theta, columns=(0,), multiplier=0, low=0, high=1, **rule):
    asked = varying(*setting(points, *voters, **rule), span(low, high))
    witness = {"columns": columns, "theta": theta, "multiplier": multiplier}
    found = cell.check_cell(asked.objective, asked.demands, span(low, high), witness)
    return found.verdict, named(asked, found.violations), named(asked, found.undecided)


def distance(points, *voters, theta, multiplier=0, room=ZERO, low=0, high=1, **rule):
    """How far the first coefficient of the minimiser may be from theta."""
    between = span(low, high)
    objective = varying(*setting(points, *voters, **rule), between).objective
    table = cell._Moving.of(objective.features.rows, between)
    point = arb_mat([[exact(t)] for t in theta])
    frame, found = cell._enclose(objective, between, table, point, fmpq(multiplier), room)
    return float(cell.length(frame.tolist()[0]) * found)


def test_the_distance_to_the_minimiser_is_that_of_lemma_14():
    # 3 * (1 - 2*theta)^2 has the slope -6 at 1/4, and the curvature 24.
    given, near = ([1, 3], "ba3"), pytest.approx
    assert distance(*given, theta=["1/4"]) == near(1 / 4)
    assert distance(*given, theta=["1/4"], ridge=8) == near(4 / 32)
    found = distance(*given, theta=["1/4"], ridge=4, multiplier=4, room=fmpq(2), norm_bound=9)
    assert found == near(2 * 4 / 32 + sqrt(4 * 2 / 32))
    # With a weight w in [3, 5], the slope is at most 10 and the curvature at least 24.
    heavy = {"weight": "3 + 2*e", "comparisons": [["b", "a"]]}
    assert distance([1, 3], heavy, theta=["1/4"]) == near(10 / 24)
    found = distance(
        [1, 3], heavy, theta=["1/4"], multiplier=8, room=1 + atom("unknown"), norm_bound=9
    )
    assert found == near(2 * 8 / 32 + sqrt(8 * 2 / 32))
    square = [[0, 0], [1, 0], [1, 1]], "ba ca"  # The Hessian is [[4, 2], [2, 2]].
    assert distance(*square, theta=[0, 0]) == near(sqrt(4 / 2))


@pytest.fixture
def plain_frame(monkeypatch):
    """Any frame is sound. Under the identity, the numbers can be followed exactly."""

    def identity(hessian):
        size = range(hessian.nrows())
        return arb_mat([[i == j for j in size] for i in size])

    monkeypatch.setattr(bowl, "_frame", identity)


@pytest.mark.usefixtures("plain_frame")
def test_the_curvature_is_the_least_of_gershgorins_discs():
    square = [[0, 0], [1, 0], [1, 1], [0, 1]], "ba ca"  # The Hessian is [[4, 2], [2, 2]].
    assert distance(*square, theta=[0, 0], ridge=1) == pytest.approx(sqrt(4**2 + 2**2) / 1)
    with refused("curve enough"):
        distance(*square, theta=[0, 0])
    assert distance([0, 1], "ba3/8", theta=[0]) == pytest.approx(1)
    with lowered("PRECISION", 0), refused("stay near"):  # The radius and the distance are 2.
        distance([0, 1], "ba1/8", theta=[-1])
    # A mean scales the ridge by the weight, which is in [3, 5].
    heavy = {"weight": "3 + 2*e", "comparisons": [["b", "a"]]}
    found = distance([0, 1], heavy, theta=[0], ridge=1, reduction="mean")
    assert found == pytest.approx(2 * 5 / (2 * 3 + 3))


@pytest.mark.usefixtures("plain_frame")
def test_curvature_is_rounded_down_and_distance_up(monkeypatch):
    def enclose(votes, **rule):
        objective, seen = varying(*setting([0, 1], votes, **rule), span(0, 1)).objective, []
        monkeypatch.setattr(
            bowl, "laplacian", lambda c, size: seen.extend(c.values()) or laplacian(c, size)
        )
        table = cell._Moving.of(objective.features.rows, span(0, 1))
        found = cell._enclose(objective, span(0, 1), table, arb_mat([[0]]), ZERO, ZERO)[1]
        return seen[-1].fmpq(), found.fmpq()

    assert enclose("ba", ridge=1)[1] >= fmpq(2, 3)
    weight = 1 - fmpq(1, 2**53)
    assert enclose(f"ba{weight}", loss="x + 3/2*x^2")[0] <= 3 * weight


def test_the_distance_covers_every_value_of_the_parameter():
    # The minimiser is 1/e.
    for points in ([0, "e"], ["e", "2*e"], ["-e", 0]):
        assert 1 / 49 <= distance(points, "ba", theta=[1], low="0.98", high="1.02") < 0.03


def test_a_cell_needs_curvature_all_the_way_to_the_minimiser():
    assert 0.1 <= distance([0, 1], "ab ba", theta=["0.1"], loss="exponential") < 0.15
    with refused("stay near"):
        distance([0, 1], "ab ba", theta=["0.5"], loss="exponential")
    with refused("curve enough"):
        distance([0, "e"], "ba", theta=[1], low=-1, high=2)
    with refused("curve enough"):
        distance([[0, 0], [1, "e"], ["e", 1]], "ba ca", theta=[1, 1], low=-1, high=1)


def test_the_verdict_of_a_cell():
    assert check([0, 1], "ba", theta=[1]) == ("holds", [], [])
    assert check([0, 1], "ba", theta=["1/2"], ridge=2) == ("holds", [], [])
    assert check([0, 1], "ba", theta=["0.4"]) == ("undecided", [], ["ba"])
    assert check([0, 1, 1], "ba bc", theta=[1]) == ("violated", ["bc"], [])
    small = {"theta": [1], "high": "0.01"}
    assert check([0, 1, "e"], "ba ca", **small) == ("holds", [], [])
    assert check([0, 1, "e"], "ba ac", **small) == ("violated", ["ac"], [])
    assert check(2, "ab", theta=[-1], columns=[1]) == ("holds", [], [])
    assert check([0, 0], "ab", theta=[], columns=[]) == ("violated", ["ab"], [])
    needs("MATRIX_CELLS", 4, lambda: check([0, 1], "ba", theta=[1]))
    plane = [[0, 0], [1, 0], [0, 1]], "ba ca"
    needs("WORK", ctx.prec * 2**3, lambda: check(*plane, theta=[1, 1], columns=[0, 1]))


def test_with_no_demand_a_cell_must_still_show_a_minimiser():
    votes = [0, 1, 0], "ba", "bc"
    for rule in ({"loss": "squared"}, {"ridge": 1}, {"norm_bound": 1}):
        assert check(*votes, theta=[], **{"loss": "exponential"} | rule)[0] == "vacuous"
    with refused("witness.theta"):
        check(*votes, theta=[0], loss="exponential")


FLAT = [[0, 0], [1, 0]]


@pytest.mark.parametrize(
    ("points", "change", "words"),
    [
        ([0, 1], {"columns": [0, 0], "theta": [1, 1]}, "distinct"),
        ([0, 1], {"columns": [1]}, "at most 0"),
        ([0, 1], {"columns": [], "theta": []}, "too few"),
        ([0, 1], {"multiplier": 1}, "must be 0"),
        ([0, 1], {"multiplier": -1, "norm_bound": 9}, "negative"),
        ([0, 1], {"theta": ["1/2"], "norm_bound": "0.49"}, "outside"),
        (FLAT, {"multiplier": 1, "norm_bound": 9}, "must be 0"),
        (FLAT, {"ridge": 1}, "all columns"),
        (FLAT, {"theta": ["0.9"], "norm_bound": "1.09"}, "strictly inside"),
        (FLAT, {"norm_bound": 1}, "strictly inside"),
    ],
)
def test_a_false_cell_is_refused(points, change, words):
    with refused(words):
        check(points, "ba", **{"theta": [1]} | change)


def test_a_cell_may_touch_the_bound_only_with_all_columns():
    assert check([0, 1], "ba", theta=["1/2"], norm_bound="1/2", multiplier=2)[0] == "holds"
    assert check(FLAT, "ba", theta=["0.9"], norm_bound="1.11")[0] == "holds"


def test_other_parameters_vary_within_the_tolerance():
    given = setting(["e", "k"], "ab", tolerance="1/4")
    asked = varying(*given, span("1/2", "1/2"))
    assert [ends(ball(x)) for (x,) in asked.features.rows] == [(0.5, 0.5), (1.75, 2.25)]
    asked = varying(*setting(["sqrt(e)", 0], "ab"), span(1, 2))
    (root,) = asked.features.rows[0]
    assert (root * root, ball(root, arb(4))) == (asked.profile.parameters["e"], 2)
    for point in ("sqrt(e - 2)", "sqrt(e + 1) + sqrt(e - e^2*(1/e))"):
        given = setting([point, 0], "ab")
        with pytest.raises(InputError, match="all of the range"):
            varying(*given, span(1, "3/2"))


def test_a_range_needs_every_demanded_pair_in_the_loss():
    given = setting(2, "ab3", "ba", "ba", axiom="pmc-counts", name="majority-loss")
    with pytest.raises(UndecidedError, match="leaves it out"):
        varying(*given, span(0, 1))


def cover(*cells, points=(0, 1), votes="ba", **rule):
    listed = [dict(zip(("upper", "closed", "kind", "witness"), c, strict=False)) for c in cells]
    return derive_range(*setting(points, votes, **rule)[:2], {"cells": listed})


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([], "cover"),
        ([(1, False)], "cover"),
        ([(2, True)], "cover"),
        ([(0, True), (1, True)], "follow"),
        ([(2, True), (1, True)], "follow"),
        ([("1/2", False), (1, True)], "follow"),
        ([(1, False), (1, False), (1, True)], "follow"),
    ],
)
def test_cells_follow_one_another_and_cover_the_range(cells, words):
    with refused(words):
        cover(*cells)


def test_a_span_and_a_single_value_each_take_their_own_kinds():
    inside = "cell/1", {"precision": 64, "columns": [0], "theta": [1], "multiplier": 0}
    at_end = "stationary/1", {"precision": 64, "theta": [1], "multiplier": 0, "kinks": []}
    falls = "descent/1", {"precision": 64, "direction": [1], "least_slope": 0}
    assert cover((1, False, *inside), (1, True, *at_end))["verdict"] == "holds"
    assert cover((1, True, *falls), loss="exponential")["verdict"] == "no-minimiser"
    assert cover((1, True))["demanded_count"] == 1
    with refused("cells.kind"):
        cover((1, True, *at_end))
    _, asked, _ = setting([0, 1], "ba")
    with refused("names no parameter"):
        derive_range(instance([0, 1], "ba"), asked, {"cells": []})


def test_a_margin_over_a_span_is_bounded_on_both_sides():
    inside = "cell/1", {"precision": 64, "columns": [0], "theta": [1], "multiplier": 0}
    for low, least_top in [(0, 0), ("0.005", fmpq(-1, 200))]:
        given = {"points": [0, 1, "e"], "votes": "ba ac", "low": low, "high": "0.01"}
        found = cover(("0.01", True, *inside), **given)
        (violation,) = found["violations"]
        assert violation["margin"].lower <= fmpq(-1, 101)
        assert least_top <= violation["margin"].upper <= 0
        assert found["undecided_pairs"] == []


def test_a_margin_is_stated_only_if_both_ends_are_short():
    from_zero = arb(0, 2.0**-50).nonnegative_part()
    with lowered("DIGITS", 10):
        assert _can_be_stated(arb(2.0**-39))
        assert not any(map(_can_be_stated, [arb(2.0**-40), from_zero, -from_zero, arb.nan()]))


def outline(*cells):
    """Cells are given by their upper ends and verdicts. An end that is repeated is one value."""
    uppers = [0, *(upper for upper, _ in cells), None]
    listed = [
        Cell(span(uppers[k], upper, upper != uppers[k + 2]), verdict)
        for k, (upper, verdict) in enumerate(cells)
    ]
    found = summarise(listed, 1)
    pieces = [
        f"{'(['[p['includes_lower']]}{p['lower']} {p['upper']}{')]'[p['includes_upper']]}"
        for p in found["pieces"]
    ]
    thresholds = [f"{t['lower']} {t['upper']}" for t in found["thresholds"]]
    return found["verdict"], "".join(pieces), thresholds


def test_only_a_narrow_gap_between_different_verdicts_is_a_threshold():
    h, v, u = "holds", "violated", "undecided"
    assert outline((1, h), (2, h)) == (h, "(0 2]", [])
    assert outline((1, h), (2, v), (3, v)) == ("mixed", "(0 1](1 3]", ["1 1"])
    assert outline((1, h), (1, v), (2, h)) == ("mixed", "(0 1)[1 1](1 2]", ["1 1"])
    assert outline((1, h), (2, h), (2, v)) == ("mixed", "(0 2)[2 2]", ["2 2"])
    assert outline((1, h), (2, v), (3, h), (4, v))[2] == ["1 1", "2 2", "3 3"]
    assert outline((20, h), (21, u), (30, v)) == ("mixed", "(0 20](21 30]", ["20 21"])
    assert outline((20, h), (21, u), (22, u), (30, v))[2] == ["20 22"]
    assert outline((20, h), (21, u), (25, u), (30, v)) == ("mixed", "(0 20](20 25](25 30]", [])
    assert outline((20, h), (21, u), (30, h)) == (u, "(0 20](20 21](21 30]", [])
    assert outline((20, h), (21, u)) == (u, "(0 20](20 21]", [])
    assert outline(("1/20", u), (1, h), (2, v)) == ("mixed", "(0 1/20](1/20 1](1 2]", ["1 1"])
    assert outline((20, h), (21, v), (30, "vacuous"))[1] == "(0 20](20 21](21 30]"


def test_a_pair_is_violated_in_a_range_only_if_it_is_in_every_cell():
    ab, bc, cd = ("a", "b"), ("b", "c"), ("c", "d")
    low, high = Bounded(fmpq(-4), fmpq(-3)), Bounded(fmpq(-2), fmpq(-1))
    first = Cell(span(0, 1), "violated", 3, {ab: low, bc: low, cd: low}, (), frozenset())
    second = Cell(span(1, 2), "violated", 2, {ab: high}, (), frozenset([bc]))
    found = summarise([first, second], 1)
    margin = Bounded(fmpq(-4), fmpq(-1))
    assert found["violations"] == [{"winner": "a", "loser": "b", "margin": margin}]
    assert found["undecided_pairs"] == [{"winner": "b", "loser": "c"}]
    assert found["demanded_count"] is None


def test_a_span_without_a_minimiser_needs_a_true_descent():
    asked = varying(*setting([0, "1 + e"], "ab ba", loss="exponential"), span(0, 1))
    descent = "descent/1", {"precision": 64, "direction": [1], "least_slope": 0}
    with refused("witness"):
        judge_cell(asked, span(0, 1), descent)


def test_cells_share_a_problem_only_if_its_signs_hold_in_all_of_the_range():
    left, right, end = span(0, "1/2"), span("1/2", 1), span(1, 1)
    spans = Spans(*setting([0, "e"], "ba"))
    shared = spans.problem(left, "cell/1")
    assert spans.problem(right, "cell/1") is shared
    assert spans.problem(right, "descent/1") is not shared
    assert spans.problem(end, "cell/1").features.rows[1] == [1]
    given, asked, whole = setting([0, "e - 3/4"], "ba")
    spans = Spans(replace(given, voters=[{"direction": [1]}]), asked, whole)
    pairs = [spans.problem(part, "cell/1").objective.pairs for part in (left, span("3/4", 1))]
    assert pairs == [[(0, 1)], [(1, 0)]]


def test_a_shared_problem_covers_the_upper_end_too():
    given, asked, whole = setting([0, "1 - e"], "ba")
    spans = Spans(replace(given, voters=[{"direction": [1]}]), asked, whole)
    with pytest.raises(UndecidedError, match="may change within the range"):
        spans.problem(span("1/2", 1), "cell/1")
