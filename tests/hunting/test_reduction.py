"""Reduction from starts that are far from small, and the coordinates that it tries."""

from dataclasses import replace
from fractions import Fraction

import verify
from verify.cli import output
from verify.hunting.coordinates import moves, reframings, roundings
from verify.hunting.reshaping import whole_weight
from verify.kernel.profile import Profile

VOTERS = [{"direction": [1, 0], "weight": "2/3"}, {"direction": [-3, 1], "weight": "1/3"}]
THIN = verify.Instance({"a": [0, 0], "b": [2, 10], "c": [400, 1210], "d": [1000, 2980]}, VOTERS)


def test_a_near_copy_ends_on_a_small_grid_and_progress_shows_its_size(cli, monkeypatch):
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(output, "_SECONDS_BETWEEN_LINES", 0)
    cli("generate", "polynomial", "--degree", 1, "--delta", "1/1000", "-o", "start.json")
    run = cli("reduce", "start.json", "-o", "small.json", "--time", 600)
    small = verify.load("small.json")
    assert (run.status, verify.certify(small).verdict) == (0, "violated")
    assert {x for point in small.candidates.values() for x in point} <= set(range(5))
    lines = [line.partition("] ")[2] for line in run.err.splitlines()]
    assert all(line.startswith("Best so far: 4 candidates, weight 3, ") for line in lines)
    assert lines[0].endswith("fractional coordinates up to 2.75")
    assert lines[-1].endswith("whole coordinates up to 4")


def test_shares_count_as_whole_weights():
    assert whole_weight(THIN) == 3


def test_a_rounding_can_keep_near_points_apart():
    tried = [list(changes["candidates"].values()) for changes in roundings(THIN)]
    assert [(0, 0), (0, 0), (1, 4), (3, 10)] in tried
    assert [(0, 0), (1, 1), (2, 4), (3, 10)] in tried


def test_a_new_frame_keeps_the_comparisons():
    others = [replace(THIN, **changes) for changes in reframings(THIN)]
    assert [Profile(other).weight for other in others] == [Profile(THIN).weight] * 3
    assert [y for _, y in others[-1].candidates.values()] == [20, 24, 30, 0]


def test_a_coordinate_moves_by_halves():
    start = verify.Instance({"a": [Fraction(-35, 4)]}, [{"direction": [1]}])
    assert [m["candidates"]["a"][0] for m in moves(start, "a", 0)] == [0, -4, -6, -7, -8, -9]
