"""Lemmas 23 to 25: each result is within its bound, and each bound is that of its lemma."""

import numpy as np
import pytest
from flint import arb, ctx

from support.small import array, ends, refused
from verify.kernel.lane import doubles, losses, products
from verify.kernel.lane.doubles import Doubles, exact_sum
from verify.kernel.lane.products import Slicing, Table
from verify.model.losses import NAMED


@pytest.fixture(autouse=True)
def _many_bits():
    with ctx.workprec(600):
        yield


def drawn(count, reach, seed=0):
    random = np.random.default_rng(seed)
    high = random.uniform(-reach, reach, count)
    return exact_sum(high, high * random.uniform(-1, 1, count) * 2.0**-53)


def balls(values):
    return [arb(high) + low for high, low in zip(*(x.tolist() for x in values), strict=True)]


def worst(found, truth, scale=abs):
    return max(float(abs(x - y) / scale(y)) for x, y in zip(balls(found), truth, strict=True))


def test_sums_products_and_reciprocals_are_within_the_rounding():
    a, b = drawn(200, 9), drawn(200, 1e-3, 1)
    pairs = list(zip(balls(a), balls(b), strict=True))
    assert worst(doubles.add(a, b), [x + y for x, y in pairs], lambda y: abs(y) + 1e-3) < 2.0**-103
    assert worst(doubles.multiply(a, b), [x * y for x, y in pairs]) < 2.0**-102
    assert worst(doubles.reciprocal(a), [1 / x for x, _ in pairs]) < 2.0**-102
    exact = doubles.exact_product(a.high, b.high)
    assert (
        worst(exact, [arb(x) * y for x, y in zip(a.high.tolist(), b.high.tolist(), strict=True)])
        == 0
    )
    assert worst(exact_sum(b.high, a.high), balls(Doubles(b.high, a.high))) == 0


def test_exp_is_within_its_error_up_to_the_ends_of_its_tables():
    edges = np.array([64, -64, 0.5, -0.5, 2.0**-10, -(2.0**-10), 2.0**-19, -(2.0**-19), 0])
    for x in (drawn(300, 64), Doubles(edges, 0 * edges)):
        assert worst(doubles.exp(x), [y.exp() for y in balls(x)]) < doubles.EXP_ERROR / 2


def test_a_table_of_exp_that_is_off_is_refused(monkeypatch):
    honest = doubles.from_balls

    def one_off(values):
        table, errors = honest(values)
        return table, [*errors[:-1], errors[-1] + 2.0**-99]

    monkeypatch.setattr(doubles, "from_balls", one_off)
    with refused("this machine's floats"):
        doubles._exp_table.__wrapped__(2.0**-9, 2)


def test_the_distance_from_a_ball_counts_its_radius_and_the_rounding():
    (near, (error,)) = doubles.from_balls([arb(1) / 3 + arb(0, 2.0**-120)])
    assert abs(balls(near)[0] - arb(1) / 3) + 2.0**-121 < error < 2.0**-105


def test_this_machine_has_standard_floats_and_one_that_flushes_has_not(monkeypatch):
    assert doubles.is_standard()
    ones = np.ones
    monkeypatch.setattr(np, "ones", lambda n, kind=float: ones(n, kind) * (kind is float))
    assert not doubles.is_standard()
    monkeypatch.setattr(np, "ones", lambda n, kind=float: ones(n, kind) * (1 + (kind is float)))
    assert not doubles.is_standard()


@pytest.mark.parametrize("name", losses.LOSSES)
def test_slopes_and_values_are_within_their_errors(name):
    x = drawn(300, 64 if name == "exponential" else 90)
    x = Doubles(*(np.concatenate([a, a / 64, [-1000, 64]]) for a in x))
    x.low[-2:] = -1e-14, 0
    loss, truth = losses.LOSSES[name], NAMED[name]
    slopes = loss.slope(x)
    assert worst(slopes, map(truth.slope, balls(x)), lambda y: abs(y).max(1)) < losses.SLOPE_ERROR
    for value, argument in zip(loss.value(x, slopes).tolist(), balls(x), strict=True):
        assert abs(truth.value(argument) - value) < value * 2.0**-49 + 2.0**-85


def test_the_exponential_loss_is_refused_past_its_reach():
    with refused("too large for floats"):
        losses.LOSSES["exponential"].slope(Doubles(np.array([0, 64.5]), np.zeros(2)))


@pytest.mark.parametrize(
    ("count", "bits", "base", "levels"), [(1, 0, 24, 1), (16, 80, 22, 2), (2**21, 999, 13, 7)]
)
def test_the_error_of_a_slicing_is_that_of_lemma_24(count, bits, base, levels):
    slicing = Slicing(count, 100, bits)
    assert (slicing.base, slicing.levels) == (2.0**base, levels)
    roundings = 100 + (levels + 1) ** 2 + 1
    scaled = (slicing.error - count * 2.0**-600) * 2.0 ** (51 + base * levels)
    assert scaled == count * 4 * (levels + 1) * roundings


@pytest.mark.parametrize("kind", ["<f4", "<f8"])
@pytest.mark.parametrize("bits", [10, 70, 100])
def test_products_are_within_their_errors(kind, bits, monkeypatch):
    monkeypatch.setattr(products, "_BLOCK", 1)  # Several blocks, and a short last one.
    random = np.random.default_rng(bits)
    table = Table(array(random.normal(size=(37, 3)) * [1, 1e9, 1e-9], kind))
    rows, theta = [list(map(arb, row)) for row in table.entries.tolist()], drawn(3, 5)
    assert table.largest.tolist() == abs(table.entries).max(axis=0).tolist()
    values, error = table.times(theta, bits)
    truth = [sum(x * t for x, t in zip(row, balls(theta), strict=True)) for row in rows]
    assert worst(values, truth, lambda _: error) < 1
    assert error < 2.0 ** (42 - min(bits, 95))
    winners, losers, forces = *random.integers(37, size=(2, 50)), drawn(50, 1000)
    for i, pulled in enumerate(table.pulled(winners, losers, forces, bits)):
        ends_ = zip(winners, losers, balls(forces), strict=True)
        assert pulled.contains(sum(y * (rows[b][i] - rows[a][i]) for a, b, y in ends_))
        assert pulled.rad() < table.largest[i] * 2.0 ** (22 - min(bits, 95))


def test_the_bounds_on_products_are_scaled_back():
    table, one = Table(array([[3, 0], [-5, 1], [0, 0]])), np.ones(1)
    theta = Doubles(np.array([3.0, 0]), np.zeros(2))
    adding = 2 * doubles.ROUNDING
    expected = (
        Slicing(2, 2, 0).error + adding * 15 / 32
    ) * 32  # 3 times the column's 8 is below 32.
    assert ends(table.times(theta, 0)[1] / expected) == (1, 1)
    pulled = table.pulled(
        np.array([0, 0]), np.array([1, 2]), Doubles(3 * np.ones(2), np.zeros(2)), 0
    )
    expected = Slicing(4, 2 + 1 + 3 + 1 + 1, 0).error * 4 * 8 * one[0]
    assert ends(pulled[0].rad() / expected) == (1, 1)
    assert ends(
        products._total_error(np.array([[1.0, -3], [0, 2], [0, 0]])) / doubles.ROUNDING
    ) == (15, 15)


def test_the_error_of_adding_the_levels_is_counted(monkeypatch):
    monkeypatch.setattr(products, "ROUNDING", 1.0)
    monkeypatch.setattr(products, "_UNDERFLOW", 1.0)
    table, zero = Table(array([[0.5], [0]])), np.zeros(1)
    assert ends(table.times(Doubles(zero + 0.5, zero), -9)[1]) == (1 + 0.5,) * 2
    (pulled,) = table.pulled(np.array([0]), np.array([1]), Doubles(zero + 0.5, zero), -9)
    assert ends(pulled.rad()) == (2 + 0.5,) * 2


@pytest.mark.parametrize("entry", [2.0**101, np.inf, np.nan])
def test_entries_must_be_far_from_overflow(entry):
    assert Table(array([[1, -(2.0**100)]])).largest[1] == products.SPAN
    with refused("too large for floats"):
        Table(array([[1, 2], [3, -entry]]))


def test_a_scale_is_never_below_the_span():
    assert products.scale_above(np.array([0, 1e-300, 1.0, 3])).tolist() == [
        2.0**-99,
        2.0**-99,
        2,
        4,
    ]


class Rounding(np.ndarray):
    """Its sums, or its differences, go to the next float."""

    upward = True

    def __add__(self, other):
        return np.nextafter(np.asarray(self), 2) if self.upward else np.asarray(self) + other

    def __sub__(self, other):
        return np.asarray(self) - other if self.upward else np.nextafter(np.asarray(self), 0)


@pytest.mark.parametrize("upward", [True, False])
def test_floats_that_round_one_way_are_not_standard(upward, monkeypatch):
    ones = np.ones
    monkeypatch.setattr(Rounding, "upward", upward)
    monkeypatch.setattr(np, "ones", lambda n, kind=float: ones(n, kind).view(Rounding))
    assert not doubles.is_standard()
