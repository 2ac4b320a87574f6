"""What an exhaustive search covers, and what it says that it covered."""

import json
import shutil
import time
from collections import Counter
from itertools import combinations_with_replacement, product
from pathlib import Path

import numpy as np
import pytest

import verify
from support.places import FROZEN
from verify.hunting import grid, hunt
from verify.hunting.screen import direction_instance
from verify.hunting.workers import Workers

TINY = {"exhaustive": True, "grid": 1, "candidates": 3, "voters": 2}
COMMAND = "search --exhaustive --workers 0 -o out.json"


def weak_order(shape, direction):
    scores = (np.array(shape) @ direction).tolist()
    return tuple(map(sorted(scores).index, scores))


@pytest.mark.parametrize(
    "shape",
    [
        ((0,), (1,), (3,)),
        ((0, 0), (1, 1), (2, 2)),
        ((0, 0), (0, 1), (3, 0), (1, 3), (2, 0)),
        ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 0)),
        ((0, 0, 0), (0, 1, 0), (1, 0, 0), (0, 0, 1), (1, 1, 1)),
    ],
)
def test_every_weak_order_is_listed_once(shape):
    every = {weak_order(shape, v) for v in product(range(-8, 9), repeat=len(shape[0]))}
    assert sorted(weak_order(shape, v) for v in grid.directions(shape)) == sorted(every)


@pytest.mark.parametrize(
    ("axiom", "rule"),
    [
        ("po", {"norm_bound": 1}),
        ("dominance", {"ridge": 1}),
        ("dominance", {"ridge": 1, "reduction": "mean"}),
        ("pmc", {"loss": "squared"}),
        ("pmc-feasible", {"name": "majority-loss", "ridge": 1}),
        ("po-counts", {"loss": "squared"}),
        ("dominance", {"name": "lcpo"}),
        ("pmc-counts", {"name": "kemeny"}),
    ],
)
def test_equivalent_profiles_hide_no_answer(axiom, rule, thorough):
    shape, sizes = ((0, 0), (3, 0), (4, 1)), range(1, 5 if thorough else 3)
    rule = verify.Instance({}, [{"ranking": []}], rule=rule).rule
    target = hunt.Target(axiom, rule, False, 3, 2, max(sizes))

    def answer(profile):
        result = verify.certify(direction_instance(shape, profile, [1] * len(profile), rule), axiom)
        sizes = (round(abs(float(x)), 7) for x in (result.rewards or {}).values() if x)
        return result.demanded_count and (
            result.verdict,
            result.demanded_count,
            result.ranking,
            *sizes,
        )

    def answers(profiles):
        return set(filter(None, map(answer, profiles)))

    every = [p for n in sizes for p in combinations_with_replacement(grid.directions(shape), n)]
    kept = [p for n in sizes for p in grid.new_profiles(target, shape, n) if p]
    assert len(kept) < len(every)
    assert answers(kept) == answers(every) != set()


def test_dominance_fails_on_grid_2_through_a_voter_who_ties(monkeypatch, thorough):
    def three_against_one(target, shape, profiles, real=grid.decide_profiles):
        return real(target, shape, [p for p in profiles if set(Counter(p).values()) == {1, 3}])

    if not thorough:  # The whole search takes over a minute.
        monkeypatch.setattr(grid, "decide_profiles", three_against_one)
    found = verify.search("dominance", exhaustive=True, grid=2)
    assert verify.check(found.result.certificate).verdict == "violated"
    assert verify.certify(found.instance, "po").verdict == "vacuous"
    reach = [(entry["grid"], entry["most_voters"]) for entry in found.info["covered"]["grids"]]
    assert reach == [(1, 4), (2, 3)]


@pytest.mark.parametrize("rule", ["loss", "leximax-plurality"])
def test_the_random_search_draws_ties_for_dominance(monkeypatch, rule):
    def tied(instance, question):
        points = list(instance.candidates.values())
        orders = (weak_order(points, voter.direction) for voter in instance.voters)
        seen.extend(len(set(order)) < len(order) for order in orders)
        return "holds"

    seen = []
    monkeypatch.setattr(hunt, "verdict_of", tied)
    rule = verify.Instance({}, [{"ranking": []}], rule={"name": rule}).rule
    for round_number in range(2):
        hunt.hunt(hunt.Target("dominance", rule, False, 4, 2, 3), 0, round_number)
    assert set(seen) == {True, False}


def test_none_states_what_was_covered(cli):
    arguments = f"{COMMAND} --grid 1 --candidates 3 --voters 2 --loss squared".split()
    run = cli(*arguments)
    assert run.status == 0
    assert run.out.splitlines()[:3] == [
        "No instance of 3 distinct candidates in dimension 2 is a counterexample to po "
        "on the grid 0..1 with up to 2 voters.",
        "Each voter has weight 1 and ranks by a direction, which may tie some candidates or all.",
        "Rule: linear rewards, loss squared.",
    ]
    assert "This has no certificate" in run.out
    assert cli(*arguments, "--json").json["info"]["covered"] == {
        "axiom": "po",
        "rule": {"loss": "squared", "degree": 1, "ridge": 0, "reduction": "sum"},
        "assumptions": [],
        "distinct_candidates": 3,
        "dimension": 2,
        "grids": [{"grid": 1, "most_voters": 2}],
        "voter_weight": 1,
        "ties": True,
        "undecided": 0,
    }


@pytest.mark.parametrize(
    ("verdict", "status", "words"),
    [
        ("undecided", 3, "No decided instance of 3"),
        ("ambiguous", 0, "In 1, some minimisers violate the axiom and some do not."),
        ("no-minimiser", 0, "In 1, the loss has no minimiser."),
    ],
)
def test_one_odd_verdict_is_not_lost(cli, monkeypatch, verdict, status, words):
    verdicts = iter(["holds", verdict])
    monkeypatch.setattr(hunt, "verdict_of", lambda *_: next(verdicts, "holds"))
    run = cli(*f"{COMMAND} --grid 2 --candidates 3 --voters 2".split())
    assert (run.status, words in run.out) == (status, True)


def test_a_grid_with_an_undecided_instance_is_not_cleared():
    """This rule's loss leaves out a dominant pair that only one of two voters holds."""
    found = verify.search("dominance", rule="majority-loss", **TINY)
    assert (found.outcome, found.info["complete"]) == ("undecided", True)
    assert found.info["covered"]["undecided"] == found.undecided > 0
    assert "cleared_grid" not in found.info


def test_a_search_that_is_cut_short_claims_only_what_it_finished(cli, monkeypatch):
    def slow(target, shape, profiles):
        if profiles and len(profiles[0]) == 2:
            monkeypatch.setattr(time, "monotonic", lambda: float("inf"))
        return {}

    monkeypatch.setattr(grid, "decide_profiles", slow)
    run = cli(*f"{COMMAND} --grid 2 --candidates 3 --time 600".split())
    assert (run.status, run.out.splitlines()[0]) == (3, "The time ran out.")
    assert "on the grid 0..1 with 1 voter." in run.out


def test_released_progress_on_a_grid_is_not_resumed(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(verify, "__version__", "0.1.0")
    monkeypatch.setattr(hunt, "verdict_of", lambda *_: "holds")
    path = shutil.copy(FROZEN / "progress-1-grid.json", tmp_path)
    asked = {"exhaustive": True, "grid": 1, "voters": 4}
    found = verify.search("dominance", **asked, progress=path)
    assert "starts afresh" in caplog.text
    assert found == verify.search("dominance", **asked)


def test_released_progress_of_a_random_search_is_resumed(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(verify, "__version__", "0.1.0")
    path = Path(shutil.copy(FROZEN / "progress-1-random.json", tmp_path))
    found = verify.search(candidates=3, time="1/1000", progress=path)
    assert "Going on" in caplog.text
    assert (found.outcome, found.tried >= 4096) == ("undecided", True)


def test_reading_progress_does_not_use_up_the_time(tmp_path, monkeypatch):
    def slow_tasks():
        for _ in range(3):
            now[0] += 40
            yield ()

    now, path = [0], tmp_path / "p"
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    path.write_text(json.dumps({"format": "axiomcert-progress/1", "job": "j", "results": [{}, {}]}))
    with Workers("j", 0, None, 0, 60, path) as workers:
        assert next(filter(None, workers.results(lambda: {"new": 1}, slow_tasks())))
