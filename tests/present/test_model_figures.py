"""Figures of a basis, a lottery and the construction for networks."""

from fractions import Fraction

import pytest

import verify
from verify.present.basis_levels import BasisReward
from verify.present.blocks import plain_text
from verify.present.levels import Surface
from verify.present.panels import Panel
from verify.present.scene import Box
from verify.present.views import scene_of

PANEL = Panel.showing([(Fraction(-2), Fraction(-2)), (Fraction(2), Fraction(2))], Box(0, 0, 99, 99))


def points_on(formula, level, across=0):
    reward = BasisReward.read({formula: Fraction(1)}, ("u", "v"), {"k": Fraction(2)}, across)
    curves = Surface(reward, PANEL).curves(Fraction(level))
    return [tuple(map(float, PANEL.data(point))) for curve in curves for point in curve]


def words(scene):
    return " ".join(plain_text(label.line) for label in scene.labels)


@pytest.mark.parametrize(
    ("formula", "function"),
    [
        ("u^k + x2^2", lambda u, v: u * u + v * v),
        ("1/(u - 1/7) + v", lambda u, v: 1 / (u - 1 / 7) + v),
        ("sqrt(u) - v", lambda u, v: u**0.5 - v),
    ],
)
@pytest.mark.parametrize("across", [0, 1])
def test_a_curve_keeps_its_level_and_follows_no_pole(formula, function, across):
    points = [point[:: 1 - 2 * across] for point in points_on(formula, 1, across)]
    assert len(points) > 3
    assert [function(*point) for point in points] == pytest.approx([1] * len(points), abs=0.15)


@pytest.mark.parametrize("formula", ["log(u - 9)", "exp(exp(exp(u + 9)))", "k"])
def test_there_is_no_curve_where_nothing_can_be_drawn(formula):
    assert points_on(formula, 1) == []


def test_a_basis_is_drawn_only_if_the_reward_is_unique():
    assert "Level curves" in words(scene_of(verify.fit("four-candidates", basis="x1,sqrt(x2)")))
    assert "not unique" in scene_of(verify.fit("four-candidates", basis="x1,2*x1")).notes[0]


def test_the_plane_states_the_lottery():
    scene = scene_of(verify.fit("four-candidates", rule="maximal-lottery"))
    assert "The maximal lottery is b: 1" in words(scene)


@pytest.mark.parametrize(
    ("widths", "title"), [([1], "The 3 copies"), ([4096, 4096], "The first 6 of 100,296,177")]
)
def test_a_network_certificate_has_a_figure(widths, title, tmp_path):
    result = verify.generate_network(widths)
    assert title in words(scene_of(result))
    assert "b above a" in words(scene_of(result))
    assert verify.export(result.certificate, "tikz", tmp_path / "f.tex").notes == ()
