"""Floats find the hinge's basis on badly conditioned features, so that few exact pivots remain."""

import pytest
from flint import fmpq

import verify
from verify.prove import hinge
from verify.solvers import active_set, highs
from verify.solvers.active_set import Program, Row
from verify.solvers.piecewise import minimise


@pytest.fixture
def pieces(monkeypatch):
    """An entry for each step of the exact method."""
    made, usual = [], active_set.Piece
    monkeypatch.setattr(active_set, "Piece", lambda *given: made.append(1) or usual(*given))
    return made


def test_degree_8_needs_no_exact_pivot(pieces):
    result = verify.certify(verify.generate_polynomial(8), loss="hinge")
    assert (result.verdict, result.checked_by, pieces) == ("holds", "kernel", [])


@pytest.mark.parametrize("sign", [1, -1])
def test_refinement_sees_weights_that_differ_far_below_the_floats(pieces, sign):
    one, zero = fmpq(1), fmpq(0)
    rows = [Row([-one], one, zero, one + sign * fmpq(1, 10**40)), Row([one], one, zero, one)]
    assert (minimise(Program(rows, 1)).theta, pieces) == ([sign], [])


@pytest.mark.parametrize(
    "options", [{}, {"ridge": 1}, {"norm_bound": "1/10"}, {"ridge": "1/1000", "norm_bound": "1/10"}]
)
def test_a_start_from_inside_gives_what_the_other_starts_give(monkeypatch, pieces, options):
    monkeypatch.setattr(highs, "_MANY", 0)
    quick = verify.certify("polynomial-3", loss="hinge", **options)
    assert len(pieces) < 10
    monkeypatch.setattr(highs, "_MANY", 10**9)
    monkeypatch.setattr(hinge, "_CROWDED", 10**9)
    plain = verify.certify("polynomial-3", loss="hinge", **options)
    assert quick.checked_by == "kernel"
    assert (quick.verdict, quick.rewards) == (plain.verdict, plain.rewards)
