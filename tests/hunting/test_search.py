"""Random and exhaustive searches, reduction, and running them on Dask."""

import json
import os
import signal
import threading
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import verify
from verify.hunting import families, grid
from verify.hunting.hunt import Target
from verify.hunting.reduction import size_of
from verify.hunting.screen import direction_instance, margins

SMALL_GRID = {"exhaustive": True, "grid": 2, "voters": 2}


@pytest.mark.parametrize("seed", range(10))
def test_a_violation_is_found_in_the_first_round(seed):
    found = verify.search("po", candidates=4, dimension=2, seed=seed)
    assert verify.check(found.result.certificate).verdict == "violated"
    assert found.tried <= 2048


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sampled
def test_a_find_is_reduced_to_small_integers(seed):
    found = verify.search(seed=seed)
    small = verify.reduce(found.instance)
    assert verify.check(small.certificate).verdict == "violated"
    assert size_of(small.instance) <= size_of(found.instance)
    assert {x for point in small.instance.candidates.values() for x in point} <= set(range(7))


@pytest.mark.parametrize(
    "options",
    [
        {"axiom": "pmc"},
        {"degree": 2, "candidates": 8},
        {"degree": 3, "candidates": 14},
        {"degree": 2, "candidates": 6},
        {"degree": 3, "candidates": 8},
        {"degree": 4, "candidates": 10},
        {"loss": "hinge"},
        {"loss": "exp(x) + x^2", "dimension": 3, "candidates": 5},
        {"ridge": 1, "candidates": 3},
        {"norm_bound": 1, "candidates": 3, "voters": 1},
    ],
)
def test_other_rules_and_sizes(options):
    found = verify.search(**options)
    assert len(found.instance.candidates) == options.get("candidates", 4)
    assert verify.check(found.result.certificate).verdict == "violated"


def test_three_candidates_give_nothing(cli):
    run = cli("search", "--candidates", 3, "--time", 1, "-o", "found.json", "--json")
    assert (run.status, run.json["outcome"], Path("found.json").exists()) == (3, "undecided", False)
    assert run.json["tried"] > 0


def test_the_same_seed_gives_the_same_file(cli):
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        assert cli("search", "--seed", seed, "-o", f"{name}.json").status == 0
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes() != Path("c.json").read_bytes()
    assert not list(Path().glob("*.progress"))


@pytest.mark.parametrize(
    "rule", [{}, {"ridge": 2, "reduction": "mean"}, {"norm_bound": "1/2", "degree": 2}]
)
def test_the_screen_has_the_kernels_sign(rule):
    rule = verify.Instance({}, [{"ranking": []}], rule=rule).rule
    random = np.random.default_rng(0)
    batch = families.rescaled(families.varied(60, 5, 2, 2, random), random)
    scores = margins(batch, rule, "po")
    clear = np.flatnonzero(np.isfinite(scores) & (abs(scores) > 1e-2))
    assert len(clear) > 10
    for k in clear:
        assert verify.certify(batch.instance(k, rule)).verdict == (
            "violated" if scores[k] < 0 else "holds"
        )


def strict_directions(shape):
    return [v for v in grid.directions(shape) if len(set(np.array(shape) @ v)) == len(shape)]


def test_all_rankings_are_listed():
    """In the plane, each direction of a pair bounds two sectors."""
    shape = ((0, 0), (0, 1), (3, 0), (1, 3), (2, 0))
    slopes = {
        np.arctan2(a[1] - b[1], a[0] - b[0]).round(9) % np.round(np.pi, 9)
        for a, b in combinations(shape, 2)
    }
    orders = {tuple(np.argsort(np.array(shape) @ v)) for v in strict_directions(shape)}
    assert len(orders) == len(strict_directions(shape)) == 2 * len({round(s, 6) for s in slopes})


@pytest.mark.parametrize("rule", [{}, {"ridge": 1}, {"ridge": 1, "degree": 2}])
@pytest.mark.sampled
def test_symmetry_loses_no_case(rule):
    """Every set of points has the same least losses as one of the representatives."""
    rule = verify.Instance({}, [{"ranking": []}], rule=rule).rule
    target, seen = Target("po", rule, False, 4, 2, 2), set()

    def losses(shape):
        pairs = combinations(strict_directions(shape), 2)
        fits = [verify.fit(direction_instance(shape, pair, [1, 1], rule)) for pair in pairs]
        return sorted(round(float(fit.objective or -1), 8) for fit in fits)

    shapes = [shape for size in (1, 2) for shape in grid.new_shapes(target, size, seen) if shape]
    for shape in [((2, 2), (0, 1), (1, 0), (2, 1)), ((2, 0), (1, 1), (0, 2), (2, 2))]:
        alike = (
            other for other in shapes if len(grid.directions(other)) == len(grid.directions(shape))
        )
        assert losses(shape) in map(losses, alike)


def test_an_exhaustive_search_proves_none_or_gives_the_smallest(cli):
    run = cli(
        "search",
        "--exhaustive",
        "--grid",
        2,
        "--candidates",
        3,
        "--workers",
        0,
        "-o",
        "x.json",
        "--json",
    )
    assert (run.status, run.json["outcome"], run.json["undecided"]) == (0, "none", 0)
    found = verify.search("pmc", exhaustive=True, grid=2, voters=3)
    assert (found.outcome, found.result.verdict) == ("found", "violated")
    largest = max(x for point in found.instance.candidates.values() for x in point)
    assert largest == found.info.get("cleared_grid", 0) + 1


@pytest.fixture(scope="module")
def alone():
    return verify.search(**SMALL_GRID)


def test_an_interrupted_search_goes_on(tmp_path, monkeypatch, alone):
    calls, real = [], grid.decide_profiles

    def interrupted(*task):
        calls.append(task)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return real(*task)

    monkeypatch.setattr(grid, "decide_profiles", interrupted)
    with pytest.raises(KeyboardInterrupt):
        verify.search(**SMALL_GRID, progress=tmp_path / "p")
    assert verify.search(**SMALL_GRID, progress=tmp_path / "p") == alone
    assert len(calls) == len(set(calls)) + 1
    assert not (tmp_path / "p").exists()


def test_a_killed_worker_changes_nothing(alone):
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        processes, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            for _ in range(3000):
                if busy := [worker for worker, tasks in client.processing().items() if tasks]:
                    os.kill(processes[busy[0]], signal.SIGKILL)
                    killed.append(busy[0])
                    return
                time.sleep(0.01)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        assert verify.search(**SMALL_GRID, scheduler=cluster.scheduler_address) == alone
        killer.join()
        assert killed
        assert verify.search(seed=3, scheduler=cluster.scheduler_address) == verify.search(seed=3)


def test_a_sweep_on_local_workers():
    instances = [verify.generate_polynomial(1, delta=delta) for delta in ("0.01", "0.02")]
    assert [r.verdict for r in verify.sweep([*instances, "chain"], workers=1)] == [
        "violated",
        "holds",
        "no-minimiser",
    ]


@pytest.mark.parametrize("wrong", ["question", "claim"])
def test_a_sweep_takes_only_a_true_answer_to_its_own_question(monkeypatch, wrong):
    given = {"rewards": [0, 1, 0, 0]} if wrong == "question" else {}
    proof = verify.to_dict(verify.certify("four-candidates", **given).certificate)
    proof["claim"]["verdict"] = "holds"
    monkeypatch.setattr("verify.api.sweeping._certified", lambda *_: proof)
    assert [result.verdict for result in verify.sweep(["four-candidates"])] == ["violated"]


def test_reduce_drops_candidates_and_parameters(cli):
    run = cli("reduce", "six-candidates", "-o", "small.json", "--certificate", "proof.json")
    small = verify.check("proof.json").instance
    assert (run.status, len(small.candidates), dict(small.parameters)) == (0, 4, {})
    assert list(small.candidates) == list("abcd")
    assert small == verify.load("small.json")


def test_reduce_keeps_the_kinds_of_voters():
    points = {"a": [0], "b": [10], "c": ["31/3"], "d": [70], "e": [5]}
    voters = [
        {"scores": {"a": 1, "b": 2, "c": 0, "d": 9}, "weight": 7},
        {"ranking": ["e", "b", ["a", "c"], "d"]},
    ]
    small = verify.reduce(verify.Instance(points, voters, groups=[list(points)])).instance
    assert len(small.candidates) <= 3
    assert {voter.direction for voter in small.voters} == {None}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("reduce chain", ["no counterexample", "no-minimiser"]),
        ("search --grid 2", ["--grid"]),
        ("search --candidates 1", ["candidates"]),
        ("search --degree 90", ["limit"]),
        ("search --workers 2 --scheduler x", ["scheduler"]),
        ("search --time 0", ["time"]),
    ],
)
def test_bad_usage(cli, arguments, words):
    assert cli(*arguments.split(), "-o", "out.json").refused(*words)


def test_a_damaged_progress_file_is_named(cli):
    Path("out.json.progress").write_text(json.dumps({"results": []}))
    assert cli("search", "-o", "out.json").refused("out.json.progress", "'format' is missing")
