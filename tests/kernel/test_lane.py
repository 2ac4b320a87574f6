"""Lemmas 26 and 27, and what the lane for floats accepts, refuses and states."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx

import verify
from support.lanes import at_any_size, both_objectives, instance_of
from support.small import ends, lowered, needs, question, refused
from verify.kernel.door import Door
from verify.kernel.lane import features, objective, problem
from verify.kernel.lane.comparisons import Comparisons
from verify.kernel.lane.doubles import ROUNDING, Doubles
from verify.kernel.lane.violations import Violations
from verify.kernel.problem import Problem
from verify.kernel.stored import StoredFeatures
from verify.model.lazy import Lazy, SideNames
from verify.model.question import Question
from verify.prove.answer import submit

POINTS = [[0, 0], [0, 1], [1, 3], [4, 0], [0, 1]]  # The last repeats the second.
VOTERS = (
    ([[1, 0, 2], [0, 2, 1], [2, 3, 1], [1, 0, 1], [3, 1, 1], [1, 4, 1], [4, 3, 2]], "2/3"),
    ([[3, 2, 1], [1, 0, 1], [0, 2, 5], [3, 1, 1], [2, 1, 3], [1, 4, 1]], "1/2"),
)


@pytest.fixture(autouse=True)
def _small_arrays_too():
    with at_any_size():
        yield


def small(**rule):
    return instance_of(POINTS, *VOTERS, **rule)


def in_lane(instance, asked, kind, lanes=("floats",), **witness):
    return submit(
        instance, asked.to_dict(), (f"{kind}/1", {"precision": 128, **witness}), Door(lanes)
    )


def given(*theta, axiom="po", instance=None, **terms):
    return in_lane(instance or small(), question(axiom, coefficients=theta, **terms), "given")


def pairs_of(checked):
    return [(entry["winner"], entry["loser"]) for entry in checked.claim["violations"]]


@pytest.mark.parametrize("axiom", ["po", "dominance", "pmc-counts"])
@pytest.mark.parametrize("rule", ["loss", "majority-loss"])
def test_comparisons_and_demands_are_the_exact_kernels(axiom, rule):
    instance = small(name=rule, reduction="mean", ridge=3, norm_bound=5)
    floats, exact = both_objectives(instance)
    for part in ("pairs", "weights"):
        assert list(getattr(floats, part)) == list(getattr(exact, part))
    assert (floats.divisor, floats.ridge, floats.bound) == (exact.divisor, exact.ridge, 5)
    for asked in (Question(axiom), Question(axiom, demands=(("c4", "c2"),))):
        demanded = list(zip(*floats.comparisons.demanded(asked), strict=True))
        assert demanded == list(Problem(instance, asked).demands.pairs)


def test_one_voter_in_order_may_still_repeat_or_reverse_a_pair():
    instance = instance_of(POINTS, [[0, 1, 1], [0, 1, 2], [1, 2, 1], [2, 1, 1], [3, 4, 1]])
    comparisons = Comparisons(instance)
    assert comparisons.counts.tolist() == [3, 1, 1, 1]
    assert np.transpose(comparisons.demanded(Question("po"))).tolist() == [[0, 1], [3, 4]]


def test_voters_that_are_no_plain_arrays_are_read_by_the_exact_kernel():
    first = small().voters[0]
    for other in ({"direction": [1, 2]}, replace(first, tie_wins=[("c0", "c3", 7)])):
        floats, exact = both_objectives(replace(small(), voters=[first, other]))
        assert dict(zip(floats.pairs, floats.weights, strict=True)) == dict(
            zip(exact.pairs, exact.weights, strict=True)
        )


@pytest.mark.parametrize(
    "row", [[0, 0, 1], [-1, 0, 1], [0, -1, 1], [5, 0, 1], [0, 5, 1], [0, 1, 0]]
)
def test_a_row_needs_two_candidates_and_a_count(row):
    instance = instance_of(POINTS, [[0, 1, 1], row])
    with refused("two candidates and a positive count"):
        Comparisons(instance)
    with pytest.raises(verify.InputError, match=r"rows\[1\]"):
        verify.fit(instance)


@pytest.mark.parametrize(
    ("voters", "words"),
    [
        ([([[0, 1, 1]], "sqrt(2)")], "irrational"),
        ([([[0, 1, 1]], 2**53)], "too long"),
        ([([[0, 1, 1]], f"1/{2**106}")], "too long"),
        ([[[0, 1, 2**52], [1, 0, 2**52]]], "too large"),
        ([[]], "compare nothing"),
    ],
)
def test_weights_must_be_exact_in_floats(voters, words):
    assert Comparisons(instance_of(POINTS, ([[0, 1, 2**53 - 1]], f"1/{2**105}"))).counts < 2**53
    with refused(words):
        Comparisons(instance_of(POINTS, *voters))


def test_comparisons_are_limited():
    needs("COMPARISONS", 13, lambda: Comparisons(small()))


@pytest.mark.parametrize("loss", ["bradley-terry", "exponential", "squared"])
def test_the_balls_hold_the_exact_values_at_each_corner_of_a_box(loss):
    floats, exact = both_objectives(small(loss=loss))
    with ctx.workprec(128):
        gradient, arguments = floats.loss_gradient([arb(0.25, 1e-9), arb(-0.5, 1e-9)])
        found = [*gradient, *arguments, floats.total_loss(arguments)]
        assert floats.total_loss(list(arguments)).overlaps(found[-1])
        for step in (1e-9, -1e-9):
            gradient, arguments = exact.loss_gradient([arb(0.25) + step, arb(-0.5) - step])
            truth = [*gradient, *arguments, exact.total_loss(arguments)]
            assert all(x.contains(y) and x.rad() < 1e-3 for x, y in zip(found, truth, strict=True))


def test_the_errors_are_those_of_lemma_26(monkeypatch):
    floats, _ = both_objectives(
        instance_of([[1, -2], [3, 1]], ([[0, 1, 3]], "1/2"), loss="squared")
    )
    monkeypatch.setattr(objective, "SLOPE_ERROR", 1e-6)
    monkeypatch.setattr(objective, "VALUE_ERROR", 1e-3)
    with ctx.workprec(128):
        gradient, arguments = floats.loss_gradient([arb(1, 1e-6), arb(0, 2e-6)])
        argument, slope = 2 * (3e-6 + 2 * 2e-6), 6 * (1e-6 + 4 * 7e-6)
        assert ends(arguments[0].rad() / argument) == (1, 1)
        assert [ends(g.rad() / slope) for g in gradient] == [(9, 9), (6, 6)]
        assert ends(floats.total_loss(arguments).rad()) == (13.5e-3 + 4 * 1.5 * 7 * slope,) * 2
        flat = floats.loss_gradient([arb(-0.5), arb(0)])[0][0]  # The slope is 0 there.
        assert ends(flat.rad() * 1e6) == (9, 9)
        rewards = objective.Near(Doubles(np.array([5.0, -7]), np.zeros(2)), arb(0))
        assert ends(rewards.differences(np.array([0]), np.array([1])).error / ROUNDING) == (28, 28)


def test_rewards_are_worked_out_again_for_another_centre_or_precision():
    floats, _ = both_objectives(small())
    errors = []
    for bits, theta in ((64, 1), (128, 1), (128, 2)):
        with ctx.workprec(bits):
            values, error = floats.rewards([arb(theta), arb(0)])
        assert values.high[3] == 4 * theta
        errors.append(error)
    assert errors[1] < errors[0] / 1000


@pytest.mark.parametrize(
    ("theta", "words"), [(arb(-(2.0**100)), "too large"), (arb(0, 2.0**-12), "too rough")]
)
def test_a_point_must_be_small_and_sharp_enough(theta, words):
    with refused(words):
        both_objectives(small())[0].loss_gradient([theta, arb(0)])


def test_a_combination_holds_every_force_in_its_balls():
    floats, _ = both_objectives(small())
    with ctx.workprec(128):
        combined = floats.features.combine_pairs([(0, 2), (3, 1)], [arb(1, 0.5), arb(2, 0.25)])
        assert list(map(ends, combined)) == [(-7 - 6, -7 + 6), (5 - 4.5, 5 + 4.5)]
        with refused("too large"):
            floats.features.combine_pairs([(0, 2), (3, 1)], [arb(1), arb(-(2.0**100))])


def test_the_bound_on_an_inverse_is_that_of_lemma_27(monkeypatch):
    reach = both_objectives(instance_of([[1, 1], [3, 1], [1, 5]], [[0, 1, 1]]))[0].features.reach
    pairs = [(0, 1), (0, 2)]
    assert list(map(ends, reach(pairs))) == [(0.5, 0.5), (0.25, 0.25)]
    assert not any(x.is_finite() for x in reach([(0, 1), (1, 0)]))
    with refused("too short or long"):
        reach(pairs[:1])
    monkeypatch.setattr(np.linalg, "inv", lambda _: np.diag([0.65, 0.25]))
    assert list(map(ends, reach(pairs))) == [(0.65 / 0.7,) * 2, (0.25 / 0.7,) * 2]
    monkeypatch.setattr(np.linalg, "inv", lambda _: np.diag([0.75, 0.25]))
    assert not any(x.is_finite() for x in reach(pairs))


def test_the_rounding_of_an_inverse_is_counted():
    with ctx.workprec(1200):
        (length,) = features._lengths(np.array([[3.0, 4, 0]]))
        assert ends((length**2 - 25) * 2.0**51) == (75, 75)
        assert ends(features._lengths(np.zeros((1, 3)))[0] ** 2 * 2.0**1000) == (3, 3)
        table = instance_of([[0, 0], [1, 0], [0, 2.0**-44]], [[0, 1, 1]])
        reach = both_objectives(table)[0].features.reach([(0, 1), (0, 2)])
        assert ends(reach[0]) == (32 / 31, 32 / 31)


def test_a_fit_is_stated_as_the_exact_lane_states_it():
    for instance in (small(ridge=1, reduction="mean"), small(loss="exponential")):
        quick, slow = verify.fit(instance), verify.fit(instance, max_precision=512)
        assert (quick.info["lane"], slow.info["lane"]) == ("floats", "exact")
        assert quick.to_dict().keys() == slow.to_dict().keys()
        assert slow.objective.midpoint in quick.objective
        for part in ("rewards", "coefficients"):
            assert all(
                x.midpoint in getattr(quick, part)[k] for k, x in getattr(slow, part).items()
            )


def test_both_lanes_accept_a_certificate_and_refuse_a_forgery():
    result = verify.certify(small(ridge=1))
    document = json.loads(json.dumps(verify.to_dict(result.certificate)))
    assert (result.verdict, "objective" in document["claim"]) == ("violated", False)
    for exact, lane in ((False, "floats"), (True, "exact")):
        checked = verify.check(document, exact=exact)
        assert (checked, checked.info["lane"]) == (result, lane)
    document["claim"]["violations"][0]["margin"] = {"lower": "-9", "upper": "-9"}
    for exact in (False, True):
        with pytest.raises(verify.CertificateError, match="true value"):
            verify.check(document, exact=exact)


def test_open_margins_of_a_given_model_are_settled_exactly():
    checked = given(1, "1e-40")
    assert pairs_of(checked) == [("c0", "c2"), ("c1", "c4")]
    assert checked.claim["violations"][1]["margin"] == {"lower": "0", "upper": "0"}
    assert checked.claim["violation_count"] == 2
    assert ("c1", "c0") in pairs_of(given(1, "-1e-40"))
    assert pairs_of(given(0, 0)) == [("c0", "c2"), ("c1", "c0"), ("c1", "c4"), ("c3", "c1")]


def test_ties_follow_the_axiom():
    def verdict(axiom, pair):
        demands = [{"winner": pair[0], "loser": pair[1]}] if pair else []
        return given(1, 0, axiom=axiom, demands=demands).claim["verdict"]

    assert verdict("pmc-counts", ("c0", "c1")) == verdict("po-ranking", ("c3", "c1")) == "holds"
    assert verdict("po-ranking", ("c1", "c0")) == "violated"
    assert (verdict("pmc-counts", ("c0", "c3")), verdict("po", None)) == ("violated", "vacuous")
    with refused("needs a tie-break"):
        verdict("po-ranking", ("c0", "c1"))


def test_a_fit_may_leave_open_only_the_margin_of_equal_rows(monkeypatch):
    level = instance_of([[0], [1], [2]], [[0, 1, 1], [1, 0, 1]], ridge=1)
    asked = Question("po", demands=(("c2", "c0"),))
    with refused("leaves a margin open"):
        in_lane(level, asked, "strong-convexity", theta=[0], multiplier=0, ties=[])
    monkeypatch.setattr(problem, "_MOST_OPEN", 1)
    assert given(1, 1)
    with refused("too many margins"):
        given(1, 0)


@pytest.mark.parametrize(
    ("rule", "terms"),
    [
        ({"degree": 2}, {}),
        ({"name": "kemeny"}, {}),
        ({"loss": "hinge"}, {}),
        ({}, {"digits": 14}),
        ({}, {"price": True}),
        ({}, {"scope": "space"}),
        ({}, {"axiom": "monotonicity"}),
        ({}, {"rewards": [0] * 5}),
    ],
)
def test_the_lane_takes_only_its_own_questions(rule, terms):
    assert problem.is_for_floats(small(), question(digits=13))
    assert not problem.is_for_floats(small(**rule), question(**terms))


def test_the_lane_takes_only_large_arrays_of_floats_without_strengths(monkeypatch):
    whole = instance_of(np.array(POINTS), *VOTERS)
    strong = replace(small(), strengths=dict.fromkeys(small().candidates, "x"))
    for instance in (whole, strong, verify.load("four-candidates")):
        assert not problem.is_for_floats(instance, question())
    assert in_lane(whole, question(coefficients=[1, 1]), "given").lane == "exact"
    with refused("not one for floats"):
        given(1, 1, instance=small(loss="hinge"))
    assert (
        in_lane(
            small(loss="hinge"), question(coefficients=[1, 1]), "given", ("floats", "exact")
        ).lane
        == "exact"
    )
    for least, is_large in ((10, True), (11, False)):
        monkeypatch.setattr("verify.model.npy.LARGE", least)
        assert problem.is_for_floats(small(), question()) == is_large


@pytest.mark.parametrize(
    ("terms", "kind", "witness", "words"),
    [
        ({"coefficients": [1, 1]}, "curvature", {}, "does not fit"),
        ({"coefficients": [1, 1]}, "given", {"theta": [1, 1]}, "does not fit"),
        ({"coefficients": [1]}, "given", {}, "expected 2"),
        ({}, "given", {}, "not one for floats"),
        ({}, "curvature", {"ties": [[0]]}, "not one for floats"),
        ({"scope": "class"}, "attainment", {}, "not one for floats"),
    ],
)
def test_the_witness_must_fit_the_question(terms, kind, witness, words):
    with refused(words):
        in_lane(small(), question(**terms), kind, **witness)


def test_a_door_forgets_the_last_witness_and_the_last_instance():
    door, proof = Door(["floats"]), verify.fit(small(ridge=1)).certificate
    assert door.check(proof).lane == "floats"
    moved = replace(proof, witness=dict(proof.witness) | {"theta": [5, 5]})
    for other in (moved, replace(proof, input=small(ridge=2))):
        with refused("claim"):
            door.check(other)


def test_rewards_are_listed_for_few_candidates_or_on_request(monkeypatch):
    for most, is_listed in ((5, True), (4, False)):
        monkeypatch.setattr(problem, "LISTED_REWARDS", most)
        assert ("rewards" in given(1, 1).claim) == is_listed
    assert verify.fit(small(ridge=1), all_rewards=True).rewards["c0"].upper == 0


def test_a_margin_has_the_radius_of_its_box_and_of_its_float():
    margins = given(1, 1, digits=3).findings["violations"].margins
    assert margins["c0", "c2"].rad() > np.spacing(4.0) * 0.99
    witness = dict(verify.fit(instance := small(ridge=1)).certificate.witness) | {"radius": "1e-7"}
    rough = in_lane(instance, question(digits=3), "strong-convexity", **witness)
    (radius,) = {float(x.rad()) for x in rough.findings["violations"].margins.values() if x != 0}
    assert radius == pytest.approx(1.01 * 2 * (4 + 3) * 1e-7, rel=1e-6)


def test_violations_are_stated_outward_and_worst_first():
    middles, radii = np.array([-1.0, -3, -1, -1e-9]), np.array([1e-6, 1e-6, 1e-6, 9e-10])
    found = Violations(lambda k: ("dcba"[k], "z"), middles, radii, 5)
    assert [entry["winner"] for entry in found] == list("cbda")
    lower, upper = map(Fraction, found[0]["margin"].values())
    assert 0 < (-3 - 2 * Fraction(1e-6)) - lower < 2e-15
    assert 0 < upper - (-3 + 2 * Fraction(1e-6)) < 2e-15
    assert (found[3]["margin"]["upper"], ends(found.margins["c", "z"])) == (
        "0",
        (-3 - 1e-6, -3 + 1e-6),
    )
    assert Violations(str, np.array([-10.0]), np.array([2.4e-6]), 6)
    for middle, radius, digits in (
        (-10, 2.6e-6, 6),
        (-0.01, 2.6e-7, 6),
        (-1.01, 0, 15),
        (-2.0, 0, 15),
    ):
        with refused("too wide"):
            Violations(str, np.array([middle, -0.0]), np.array([radius, 0.0]), digits)
    around_zero = Violations(lambda _: "ab", np.zeros(1), np.array([1e-9]), 6)
    assert Fraction(around_zero[0]["margin"]["lower"]) < -2e-9


CYCLE = instance_of([[0, 0], [1, 0], [0, 1]], [[0, 1, 1], [1, 2, 1], [2, 0, 1]])


def conflict(lane, multipliers, solved):
    rows = [[a, (a + 1) % 3, y] for a, y in enumerate(multipliers)]
    witness = {"conflicts": [rows], "solved": solved}
    return submit(CYCLE, question(scope="class").to_dict(), ("attainment/1", witness), Door([lane]))


@pytest.mark.parametrize("lane", ["floats", "exact"])
def test_a_conflict_may_be_off_by_less_than_its_solved_multipliers(lane):
    checked = conflict(lane, [1, "1.4", 1], [0, 2])
    assert (checked.claim["verdict"], checked.lane) == ("unattainable", lane)
    for multipliers, solved, words in (
        ([1, "1.5", 1], [0, 2], "not proved to cancel"),
        ([2, 2, "0.9"], [0, 2], "not proved to cancel"),
        ([1, 1, 1], [0, 0], "not proved to cancel"),
        ([1, 1, 1], [0, -1], "at least 0"),
        ([1, 1, 1], [0], "expected 2"),
    ):
        with refused(words):
            conflict(lane, multipliers, solved)


def test_the_exact_lane_converts_a_long_array_a_block_at_a_time():
    proof = verify.certify(small(ridge=1)).certificate
    with lowered("MATRIX_CELLS", 9):
        assert verify.check(proof, exact=True).verdict == "violated"
        assert verify.fit(small(ridge=1)).verdict == "fitted"
        with pytest.raises(verify.LimitError, match="or else fewer rows"):
            verify.fit(small(loss="probit"))
        assert "try a ridge" in verify.fit(instance_of(POINTS, [[1, 0, 1]])).info["reason"]


def test_a_lazy_sequence_passes_for_a_tuple():
    squares = Lazy(4, lambda k: k * k)
    assert (squares, squares[-1], squares[1:3], hash(squares)) == (
        (0, 1, 4, 9),
        9,
        (1, 4),
        hash((0, 1, 4, 9)),
    )
    assert squares == Lazy(4, lambda k: k**2) != (0, 1, 4, 8)
    assert squares != [0, 1, 4, 9]
    assert pickle.loads(pickle.dumps(squares)) == (0, 1, 4, 9)
    assert tuple(SideNames(3)) == ("chosen1", "rejected1", "chosen2")


def test_the_exact_lane_builds_no_table_past_the_limit():
    instance = small(degree=2)
    needs("MATRIX_CELLS", 25, lambda: Problem(instance, question()))
    needs(
        "MATRIX_CELLS", 10, lambda: StoredFeatures(small().candidates.array, "xy").balls().nrows()
    )


def test_comparisons_in_falling_order_are_sorted():
    for rows in ([[2, 1, 1], [1, 0, 1], [0, 1, 1]], [[0, 1, 1], [2, 1, 1], [1, 0, 1]]):
        assert Comparisons(instance_of(POINTS, rows)).winners.tolist() == [0, 1, 2]


def test_a_ball_counts_the_low_part_of_a_number():
    near = objective.Near(Doubles(np.ones(1), np.array([2.0**-60])), arb(0))
    with ctx.workprec(128):
        assert near.ball(0) - 1 == 2.0**-60


def test_a_large_rounding_of_an_inverse_is_counted_on_every_side(monkeypatch):
    reach = both_objectives(instance_of([[0, 0], [4, 0], [0, 4]], [[0, 1, 1]]))[0].features.reach
    monkeypatch.setattr(np.linalg, "inv", lambda _: np.diag([0.25 + 1 / 16, 0.25]))
    with ctx.workprec(1200):
        rounding, widened = arb(2) ** -49, (1 + arb(2) ** -50).sqrt()
        sizes = arb(32).sqrt() * arb(41).sqrt() / 16 * widened**2
        defect = (1 + rounding) * widened / 4 + rounding * sizes + arb(2) ** -900
        excess = reach([(0, 1), (0, 2)])[1] / (widened / 4 / (1 - defect)) - 1
        assert abs(excess) < 2.0**-940
