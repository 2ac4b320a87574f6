"""The kernel accepts up to the very boundaries of Lemmas 39 and 40, and no further.

The lemmas' formulas are written out here in floats, with a row for each single vote.
"""

from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq

from support.small import needs, refused
from verify.kernel.leaderboard.board import Branch, _limit_work, split
from verify.kernel.leaderboard.confinement import Confinement, Fit
from verify.kernel.leaderboard.parting import Parting, check_parting
from verify.kernel.leaderboard.tally import Drops, Metric, Tally, _is_definite
from verify.model.arena import Arena
from verify.model.errors import InputError
from verify.prove.answer import submit


@pytest.fixture(autouse=True)
def precise():
    with ctx.workprec(128):
        yield


def arena(matchups, batches, ids="abc", covariates=""):
    """A batch is a matchup, a score, a weight and a count. Each has a row of its own."""
    rows = [[e, str(y), str(w), [j + 1], [n]] for j, (e, y, w, n) in enumerate(batches)]
    parts = {"ids": list(ids), "covariates": list(covariates), "matchups": matchups}
    return Arena.from_dict({"format": "axiomcert-arena/1", **parts, "batches": rows})


def rationals(values):
    return [fmpq(*Fraction(x).as_integer_ratio()) for x in values]


def logistic(x):
    return 1 / (1 + np.exp(-x))


MATCHUPS = [[0, 1, [1]], [0, 2, [-2]], [1, 2, [0]], [1, 0, [2]]]
BATCHES = [
    *[(0, 1, 2, 30), (0, 0, 3, 12), (1, 1, 0.5, 190), (1, 0, 2, 4), (1, 0.5, 3, 1)],
    *[(2, 1, 3, 45), (2, 0, 0.5, 25), (3, 1, 1.5, 23), (3, 0, 2, 26)],
]
VOTES = arena(MATCHUPS, BATCHES, covariates="x")
MATCHUP, SCORE, WEIGHT = np.repeat([b[:3] for b in BATCHES], VOTES.counts, axis=0).T
MATCHUP = MATCHUP.astype(int)
VECTORS = np.array([[1, -1, 0, 1], [1, 0, -1, -2], [0, 1, -1, 0], [-1, 1, 0, 2]])[MATCHUP]
THETA = np.array([0, -0.45, -2.68, 0.06])  # Near the minimiser.
REACH = np.array([0.45, 0.55, 0.6, 0.5])
MOST = 2


def top(values):
    return np.sort(values.clip(0))[-MOST:].sum()


def least_mean_slope(x, down, up):
    return np.minimum(*((logistic(x + t) - logistic(x)) / t for t in (-down, up)))


def metric(factors, free):
    """The vectors in the free entries, the inverse of M, and each vector's squared norm."""
    rows = VECTORS[:, free]
    inverse = np.linalg.inv(rows.T * factors @ rows)
    return rows, inverse, ((rows @ inverse) * rows).sum(axis=1)


def lemma_39(reach):
    """The norm of g, d, and the least room that is left in any reach."""
    x, reach = VECTORS @ THETA, reach[MATCHUP]
    rows, inverse, squares = metric(WEIGHT * least_mean_slope(x, reach, reach), [1, 2, 3])
    gradient = WEIGHT * (logistic(x) - SCORE) @ rows
    excess = np.maximum(logistic(x + reach) - SCORE, SCORE - logistic(x - reach))
    error = np.sqrt(gradient @ inverse @ gradient)
    radius = error + top(WEIGHT * excess * np.sqrt(squares))
    return error, radius, min(reach - radius * np.sqrt(squares))


def lemma_40(level, probe):
    """The left side of its inequality, less the right."""
    x, c, reach = VECTORS @ level, VECTORS @ probe, REACH[MATCHUP]
    centre, p = VECTORS @ (THETA - level), logistic(x)
    down, up = reach - centre.clip(max=0), reach + centre.clip(0)
    slope, far = p * (1 - p), np.maximum(down, up)
    rest = abs(c) * far * np.minimum(1 / 8, slope * np.exp(far)) / 6
    constant, linear = WEIGHT * c * (p - SCORE), WEIGHT * (c * slope + p - SCORE)
    quadratic = WEIGHT * (least_mean_slope(x, down, up) + c * slope * (1 - 2 * p) / 2 - rest)
    rows, inverse, squares = metric(quadratic, [2, 3])
    b, divisor = linear @ rows, 4 * (1 - top(quadratic * squares))
    dropped = MOST * linear**2 * squares - 2 * linear * (rows @ inverse @ b)
    return constant.sum() - b @ inverse @ b / divisor - top(constant + dropped / divisor)


def around_the_root(room, good, bad):
    """A value that just leaves room, and one that just does not."""
    assert room(good) > 0 > room(bad)
    for _ in range(22):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if room(middle) > 0 else (good, middle)
    return good, bad


DROPS = Drops(VOTES.counts, VOTES.counts, MOST)


def confined(reach=REACH):
    return Confinement(Tally(VOTES), DROPS, Fit(rationals(THETA), rationals(reach)))


def test_the_radius_is_that_of_lemma_39():
    near, (error, radius, _) = confined(), lemma_39(REACH)
    assert (float(near.error), float(near.radius)) == pytest.approx((error, radius))


def test_each_reach_must_hold_the_radius():
    good, bad = around_the_root(lambda size: lemma_39(size * REACH)[2], 1, 0.1)
    confined(good * REACH)
    with refused("within reach"):
        confined(bad * REACH)


@pytest.mark.parametrize("level", [(0, 0, -2.2, -0.08), (1, 1, -1.6, 0.02)])
def test_a_parting_holds_exactly_as_far_as_lemma_40(level):
    level, direction = np.array(level), np.array([0, 0.45, 0.36, -0.1])
    sizes = around_the_root(lambda size: lemma_40(level, size * direction), 1, 0.001)
    good, bad = (Parting(1, rationals(level), rationals(size * direction)) for size in sizes)
    check_parting(Tally(VOTES), DROPS, confined(), 0, good)
    with refused("does not keep the rival"):
        check_parting(Tally(VOTES), DROPS, confined(), 0, bad)


def test_a_split_leaves_out_no_way_to_drop():
    fewer, at_least = split(Drops([9, 8], [7, 6], 5), 1, 2)
    assert (fewer, at_least) == (Drops([9, 8], [7, 1], 5), Drops([9, 6], [7, 4], 3))


def test_a_parting_needs_curvature_that_outlasts_the_drops():
    everything = Drops(VOTES.counts, VOTES.counts, sum(VOTES.counts))
    witness = Parting(1, rationals([0, 0, -1, 0]), rationals([0, 0, 0, 0]))
    with refused("does not keep the rival"):
        check_parting(Tally(VOTES), everything, confined(), 0, witness)


EVEN = arena([[0, 1, []]], [(0, 0.5, 1, 8)], ids="ab")  # All balls at its minimiser are exact.
ORIGIN = rationals([0, 0])


def test_a_tie_is_no_lead():
    tally, drops = Tally(EVEN), Drops([8], [8], 0)
    near = Confinement(tally, drops, Fit(ORIGIN))
    assert near.radius == 0
    assert not near.leads(0, 1)
    assert not near.always_leads(0, 1)
    with refused("does not keep the rival"):
        check_parting(tally, drops, near, 0, Parting(1, ORIGIN, ORIGIN))


def test_a_radius_that_only_touches_the_reach_is_refused(monkeypatch):
    monkeypatch.setattr(Metric, "length", lambda *_: arb(1))
    with refused("within reach"):
        Confinement(Tally(EVEN), Drops([8]), Fit(ORIGIN, rationals([1])))


def test_bounds_are_rounded_up():
    assert Drops([1], [1], 1).top([arb(2, 1)]) >= 3
    assert Metric(Tally(EVEN), [arb(1)], [0]).length([(1, arb(2, 1))]) >= 3


@pytest.mark.parametrize(("corner", "definite"), [(5, True), (4, False), (3, False)])
def test_a_positive_diagonal_is_not_enough(corner, definite):
    assert _is_definite([[arb(1), arb(2)], [arb(2), arb(corner)]]) is definite


def board(votes, theta, tiers, **bracket):
    witness = {"fit": {"theta": theta}, "tiers": tiers} | ({"bracket": bracket} if bracket else {})
    return submit(votes, {"axiom": None, "digits": 1}, ("leaderboard/1", witness)).claim


def logit(p):
    return str(np.log(p / (1 - p)))


@pytest.mark.parametrize(
    ("tiers", "words"),
    [([[0], [1, 2]], "in order"), ([[1], [0, 2]], "that differ"), ([[1], [2, 0]], "that differ")],
)
def test_every_id_of_a_tier_is_compared(tiers, words):
    votes = arena([[1, 0, []], [2, 0, []]], [(0, 0.75, 1, 1), (1, 0.25, 1, 1)])
    theta = [0, logit(0.75), logit(0.25)]
    assert board(votes, theta, [[1], [0], [2]])["ranking"] == tuple("bac")
    with refused(words):
        board(votes, theta, tiers)


def duel(**bracket):
    """Here a has 90 wins in row 1, and b has 2 in row 2. They have 10 ties."""
    votes = arena([[0, 1, []]], [(0, 1, 1, 90), (0, 0, 1, 2), (0, 0.5, 1, 10)], ids="ab")
    leaf = {"fit": {"theta": [logit(95 / 102), 0], "reach": [1]}}
    bracket = {"safe": 0, "branches": [leaf]} | bracket
    return board(votes, leaf["fit"]["theta"], [[0], [1]], **bracket)["fragility"]


@pytest.mark.parametrize(
    ("safe", "cut", "words"),
    [
        (5, [1, 2], "case open"),
        (5, [1, 3], "may be dropped"),
        (5, [0, 5], "case open"),
        (5, [0, 6], "may be dropped"),
    ],
)
def test_a_split_goes_up_to_the_cap_and_the_budget(safe, cut, words):
    with refused(words):
        duel(safe=safe, branches=[{"split": cut}])


def test_an_overturn_drops_some_votes_and_leaves_some():
    overturn = {"rival": 1, "fit": {"theta": [logit(5 / 12), 0]}}
    assert duel(by_votes=overturn | {"votes": [[0, 90]]})["enough"] == 90
    with refused("that the batch has"):
        duel(by_votes=overturn | {"votes": [[0, 90], [1, 0]]})
    with refused("curves upward"):
        duel(by_rows=overturn | {"rows": [1, 2, 3]})


def test_the_size_of_a_leaderboard_is_limited():
    needs("MATRIX_CELLS", 4**2 + 4 * 3**2, lambda: arena(MATCHUPS, BATCHES, covariates="x"))
    branches = [Branch((0, 1)), Branch(partings=[Parting(1, [], [])] * 3)]
    size = 9 + 4**2 + 3 * 3**2 + 2**2
    needs("WORK", 5 * size * 128, lambda: _limit_work(Tally(VOTES), branches))


@pytest.mark.parametrize(
    ("ids", "matchups", "batches", "place"),
    [
        ("a", [], [], "ids"),
        ("ab", [[2, 0, []]], [], "matchups"),
        ("ab", [[1, 0, []]], [(1, 1, 1, 1)], "batches"),
    ],
)
def test_an_arena_holds_no_position_past_its_end(ids, matchups, batches, place):
    with pytest.raises(InputError, match=f"^{place}"):
        arena(matchups, batches, ids)
