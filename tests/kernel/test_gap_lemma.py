"""Lemma 22, on problems small enough to solve on paper."""

from math import e, log

import pytest
from flint import ctx, fmpq

from support.small import ends, problem, refused
from verify.kernel import kinds
from verify.kernel.gap import Side, derive_gap, loss_at, loss_floor
from verify.kernel.witness import read

REVERSED = {"demands": [{"winner": "a", "loser": "b"}]}


def line(*voters, points=(0, 1), **rule):
    """With theta = r(b), b beats a three times and loses once, and a over b is demanded."""
    return problem(list(points), *(voters or ["ab ba3"]), terms=REVERSED, **rule)


def floor(asked, slopes, **more):
    side = read(Side, {"theta": [], "slopes": slopes, **more})
    with ctx.workprec(128):
        return loss_floor(asked.objective, asked.demands.pairs, side, "side")


def value(asked, theta, demands=()):
    with ctx.workprec(128):
        return loss_at(asked.objective, demands, [fmpq(x) for x in theta], "theta")


def gap(asked, **witness):
    return derive_gap(asked, {"precision": 128, **witness})


FREE = {"theta": ["1.0986122887"], "slopes": ["3/4", "1/4"]}
TIED = {"theta": [0], "slopes": ["1/2", "1/2"], "forces": [[0, 1, 1]]}
PRICE = 4 * log(2) - log(4) - 3 * log(4 / 3)


def test_the_price_lies_between_the_two_pairs_of_bounds():
    found = gap(line(), free=FREE, complying=TIED)
    assert (found["verdict"], found["demanded_count"]) == ("violated", 1)
    assert ends(found["price"].value) == (PRICE, PRICE)
    rough = gap(line(), free=FREE | {"theta": [1]}, complying=TIED | {"theta": [-1]})
    least, most = 4 * log(2) - log(1 + e) - 3 * log(1 + 1 / e), log(1 + 1 / e) + 3 * log(1 + e)
    assert ends(rough["price"].value) == (least, most - 4 * log(2) + PRICE)


def test_a_mean_has_the_price_divided():
    found = gap(line(reduction="mean"), free=FREE, complying=TIED)
    assert ends(found["price"].value) == (PRICE / 4, PRICE / 4)


@pytest.mark.parametrize(
    ("loss", "slopes", "least"),
    [
        ("bradley-terry", ["3/4", "1/4"], log(4) + 3 * log(4 / 3)),
        ("bradley-terry", [1, "1/3"], log(3) + 2 * log(3 / 2)),
        ("bradley-terry", [0, 0], 0),
        ("exponential", [6, 2], 12 - 6 * log(6) - 6 * log(2)),
        ("exponential", [0, 0], 0),
        ("squared", [3, 1], 3),
        ("squared", [-3, -1], -9),
        ("hinge", [1, "1/3"], 2),
        ("hinge", [0, 0], 0),
    ],
)
def test_each_named_loss_has_its_lines(loss, slopes, least):
    assert ends(floor(line(loss=loss), slopes)) == (least, least)


@pytest.mark.parametrize(
    ("loss", "slopes"),
    [
        ("bradley-terry", ["3/2", "1/2"]),
        ("bradley-terry", ["-3/4", "-1/4"]),
        ("exponential", [-3, -1]),
        ("hinge", ["3/2", "1/2"]),
        ("hinge", ["-3/4", "-1/4"]),
    ],
)
def test_a_slope_must_be_one_of_the_loss(loss, slopes):
    with refused("are not all slopes"):
        floor(line(loss=loss), slopes)


def test_a_formula_is_bounded_by_its_tangent_over_the_bracket():
    asked = line(loss="(1 + x)^2")
    # The slope 3 is at 1/2, and 1 at -1/2. The bounds are 1/4 - 2*5/4 + 3/2 and 1 - 2*3/2.
    assert ends(floor(asked, [3, 1], brackets=[["-1/2", "3/4"], [-1, "1/2"]])) == (-0.75 - 1.5,) * 2
    for bracket in (["1/2", 1], [0, "1/2"], [1, 2], [-1, 0], [1, 0]):
        with refused("are not all slopes"):
            floor(asked, [3, 1], brackets=[bracket, [-1, 0]])
    with refused("expected 2 entries"):
        floor(asked, [3, 1])


def test_only_probit_has_the_slope_0_without_a_bracket():
    anywhere = [[5, 6], [5, 6]]
    assert ends(floor(line(loss="probit"), [0, 0], brackets=anywhere)) == (0, 0)
    for asked, slopes in ((line(loss="exp(x) - 9"), [0, 0]), (line(loss="probit"), [3, 1])):
        with refused("are not all slopes"):
            floor(asked, slopes, brackets=anywhere)


def test_slopes_and_forces_cancel_in_every_coordinate():
    with refused("do not cancel"):
        floor(line(points=([0, 0], [1, 0])), ["1/2", "1/2"])


@pytest.mark.parametrize(
    ("forces", "words"), [([[1, 0, 1]], "demanded pairs"), ([[0, 1, -1]], "negative")]
)
def test_a_force_pushes_a_demand_the_right_way(forces, words):
    with refused(words):
        floor(line("ab3 ba"), ["1/2", "1/2"], forces=forces)


def test_the_free_side_has_no_forces():
    with refused("witness.free.forces"):
        gap(line(), free=TIED, complying=TIED)


def test_a_ridge_and_a_multiplier_pay_for_the_residual():
    hinge = {"loss": "hinge", "points": (0, 3)}  # With both slopes 1, the residual is -6.
    assert ends(floor(line(**hinge, ridge=1), [1, 1])) == (4 - 18,) * 2
    bounded = line(**hinge, ridge=1, norm_bound=3)
    assert ends(floor(bounded, [1, 1], multiplier=2)) == (4 - 6 - 9,) * 2
    with refused("needs a norm bound"):
        floor(line(**hinge), [1, 1], multiplier=1)
    with refused("negative"):
        floor(bounded, [1, 1], multiplier="-1/2")


def test_a_point_keeps_the_bound_and_the_demands():
    asked = line(loss="squared", ridge=3, norm_bound=3)
    assert ends(value(asked, [3])) == (16 + 12 + 13.5,) * 2
    with refused("outside the norm bound"):
        value(asked, ["301/100"])
    moved = line(loss="squared", points=(5, 6))
    assert ends(value(moved, [-1], [(0, 1)])) == (12, 12)
    with refused("fails a demand"):
        value(moved, ["-1/100"], [(0, 1), (1, 0)])


def test_irrational_slopes_are_solved_for():
    asked, least = line(points=(0, "sqrt(2)")), log(4) + 3 * log(4 / 3)
    assert ends(floor(asked, ["3/4", "2/5"], solved=[1])) == (least, least)
    for solved in ([2], [0, 1]):
        with refused("side.solved"):
            floor(asked, ["3/4", "1/2"], solved=solved)
    with refused("are not all slopes"):  # Or a slope of 0 would hide behind the stated one.
        floor(line("ba"), ["1/2"], solved=[0])


def test_a_gap_alone_needs_a_positive_price():
    with refused("cost anything"):
        gap(line(), free=FREE | {"theta": [0]}, complying=TIED)
    for half in ({"free": FREE}, {"complying": TIED}, {}):
        with refused("needs the sides"):
            gap(line(), **half)


APART = [[0, 0], [1, 0], [0, 1]]  # Here c is only ever beaten, so its reward can fall for ever.
SIDES = {
    "bradley-terry": (["3/4", 0, "1/4"], ["1/2", 0, "1/2"], 1),
    "exponential": (["3/2", 0, "1/2"], [1, 0, 1], 2),
    "hinge": ([1, 0, "1/3"], [1, 0, 1], 2),
}


def separated(loss, **rule):
    free, tied, force = SIDES[loss]
    return gap(
        line("ab ac ba3", points=APART, loss=loss, **rule),
        free={"theta": ["0.9", -20], "slopes": free},
        complying={"theta": [0, -20], "slopes": tied, "forces": [[0, 1, force]]},
    )


@pytest.mark.parametrize("loss", ["bradley-terry", "exponential"])
def test_a_gap_alone_needs_a_minimiser(loss):
    with refused("shows no minimiser"):
        separated(loss)
    assert separated(loss, norm_bound=30)["verdict"] == "violated"
    assert separated(loss, ridge="1e-6")["verdict"] == "violated"


def test_the_hinge_always_has_a_minimiser():
    assert separated("hinge")["verdict"] == "violated"


def test_a_slope_of_1_shows_no_minimiser_for_bradley_terry_alone():
    with refused("shows no minimiser"):
        gap(line(), free=FREE | {"slopes": [1, "1/3"]}, complying=TIED)
    free, tied = {"theta": ["1/2"], "slopes": [3, 1]}, {"slopes": [1, 1], "forces": [[0, 1, 2]]}
    assert gap(line(loss="exponential"), free=free, complying=TIED | tied)["verdict"] == "violated"


def exact(theta):
    return ["stationary/1", {"precision": 64, "theta": [theta], "multiplier": 0, "kinks": []}]


def test_a_minimiser_that_complies_or_ties_makes_the_price_0():
    for voter, theta, verdict in (("ab3 ba", "-1/2", "holds"), ("ab ba", 0, "violated")):
        found = gap(line(voter, loss="squared"), optimum=exact(theta))
        assert (found["verdict"], found["price"].value) == (verdict, 0)
    with refused("needs the sides"):
        gap(line(loss="squared"), optimum=exact("1/2"))


def test_an_ambiguous_verdict_makes_the_price_0():
    face = {"precision": 64, "theta": [0], "kinks": [], "points": [["-1/2"]], "bounds": []}
    found = gap(line("ab ba", loss="hinge"), optimum=["hinge-face/1", face])
    assert (found["verdict"], found["price"].value) == ("ambiguous", 0)


def test_without_a_minimiser_the_price_is_that_of_the_infima():
    descent = ["descent/1", {"precision": 64, "direction": [1], "least_slope": 0}]
    with refused("needs the sides"):
        gap(line("ba"), optimum=descent)
    sides = {"theta": [40], "slopes": [0]}, TIED | {"slopes": ["1/2"], "forces": [[0, 1, "1/2"]]}
    found = gap(line("ba"), optimum=descent, free=sides[0], complying=sides[1])
    assert (found["verdict"], ends(found["price"].value)) == ("no-minimiser", (log(2), log(2)))


def test_a_gap_of_exactly_0_is_no_violation():
    flat = {"theta": [0], "slopes": [1, 1]}
    with refused("cost anything"):
        gap(line("ab ba", loss="hinge"), free=flat, complying=flat)


def test_a_priced_claim_lists_the_rewards_at_any_size(monkeypatch):
    monkeypatch.setattr(kinds, "LISTED_REWARDS", 1)
    assert list(gap(line("ab3 ba", loss="squared"), optimum=exact("-1/2"))["rewards"]) == ["a", "b"]
