"""The experiments, against closed forms, the exact regions, and their own promises."""

import csv
import json
from math import asin, pi
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binomtest

import verify
from verify.studies.experiments import study
from verify.studies.experiments.charts import Disc
from verify.studies.experiments.cone_angles import angle_to_cone, fitted_reward
from verify.studies.experiments.contest import held_out
from verify.studies.experiments.distributions import Binomial
from verify.studies.experiments.failure_rates import against_bound, max_margin, worst_error
from verify.studies.experiments.patches import (
    analytic_centres,
    labelled,
    patches,
    tie_free_target,
    unit,
)
from verify.studies.experiments.rated_pairs import RatingsLayout, ratings_dataset
from verify.studies.experiments.selection import ranking

RUNS = {"laws": 200, "cuts": 200, "angles": 200, "failure-rates": 60, "coverage": 2}
COLUMNS = {"features": "a,b,echo,flat", "human": "vote", "judges": "judge_*,contrary"}
LAYOUT = RatingsLayout(["a", "b", "echo", "flat"], ["vote"], ["judge_*"], "prompt")


@pytest.fixture(scope="module")
def ratings(tmp_path_factory):
    """The human and the judges follow 2a - b. ``echo`` nearly repeats a; ``flat`` is constant."""
    random, lines = np.random.default_rng(0), ["prompt,a,b,echo,flat,vote,judge_1,judge_2,contrary"]
    for row, (a, b, noise) in enumerate(random.integers(0, 6, (60, 3)).tolist()):
        score = 2 * a - b
        lines.append(f"p{row // 6},{a},{b},{5 * a + noise},1,{score},{score},{score},{-score}")
    path = tmp_path_factory.mktemp("data") / "ratings.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def figures(monkeypatch):
    """The figures as they are drawn. Rendering them is most of a short run's time."""
    drawn = []
    monkeypatch.setattr(study, "rendered", lambda figure, *_, **__: drawn.append(figure) or b"")
    return drawn


@pytest.fixture
def run(tmp_path, figures):
    """Runs an experiment, checks its files and figures, and gives the records of its tables."""

    def call(name, **options):
        result = verify.run_experiment(name, tmp_path, **{"runs": RUNS.get(name, 5)} | options)
        assert {path.name for path in tmp_path.iterdir()} == set(result.files)
        assert result.tables
        for file, table in result.tables.items():
            rows = list(csv.reader((tmp_path / file).read_text(encoding="utf-8").splitlines()))
            assert (tuple(rows[0]), len(rows) - 1) == (table.columns, len(table.rows))
        assert figures
        for figure in figures:
            assert is_labelled(figure), figure.get_suptitle()
        tables = json.loads(json.dumps(result.to_dict(), allow_nan=False))["tables"]
        return {file[len(name) + 1 : -4]: records for file, records in tables.items()}

    return call


def is_labelled(figure):
    """Panels that share their axes may be labelled on the outer ones only."""
    bars = [axes for axes in figure.axes if axes.get_label() == "<colorbar>"]
    plots = [axes for axes in figure.axes if axes not in bars]
    return (
        figure.get_suptitle()
        and plots
        and all(any(a.get_xlabel() for a in p.get_shared_x_axes().get_siblings(p)) for p in plots)
        and all(any(a.get_ylabel() for a in p.get_shared_y_axes().get_siblings(p)) for p in plots)
        and all(bar.get_ylabel() for bar in bars)
        and (figure.legends or bars or all(axes.get_legend() for axes in plots))
    )


def pick(records, **wanted):
    (record,) = (r for r in records if wanted.items() <= r.items())
    return record


def integer_rows(dimension, seed, count=12, most=3):
    rows = np.random.default_rng(seed).integers(-most, most + 1, (count, dimension))
    rows = rows[rows.any(axis=1)]
    return rows * np.sign(rows @ tie_free_target(dimension)).astype(int)[:, None]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dimension", [2, 3])
def test_float_regions_agree_with_the_exact_ones(dimension, seed):
    rows, target, sizes = integer_rows(dimension, seed), tie_free_target(dimension), [1, 2, 4, 9]
    regions = list(patches(labelled(rows, target), target, sizes))
    disc = Disc(target, 300)
    for k, patch, centre in zip(sizes, regions, analytic_centres(regions), strict=True):
        exact = verify.feasible_region(rows[:k])
        assert len(patch.normals) == len(exact.facets)
        assert patch.mean == pytest.approx(verify.learn(exact).estimate, abs=1e-7)
        assert centre == pytest.approx(verify.learn(exact, estimator="analytic").estimate, abs=1e-6)
        inside = (disc.directions @ rows[:k].T > 0).all(axis=1)
        assert patch.share == pytest.approx(inside.mean(), abs=0.003)


def test_a_tie_cuts_nothing():
    target = unit(np.ones(2))
    rows = labelled(np.array([[0, 0], [1, -1], [-2, 0]]), target)
    assert [patch.share for patch in patches(rows, target, [1, 2, 3])] == [1, 1, 0.5]


@pytest.mark.parametrize("dimension", [2, 3, 4])
def test_the_errors_behind_the_failure_rates_agree_with_the_exact_region(dimension):
    rows = np.random.default_rng(dimension).integers(-999, 1000, (40, dimension))
    rows[:, 0] = abs(rows[:, 0]) + 1
    exact = verify.feasible_region(rows)
    corners = unit(np.array([v for v in exact.vertices if any(v)], dtype=float))
    farthest = np.linalg.norm(corners - np.eye(dimension)[0], axis=1).max()
    assert worst_error(rows) == pytest.approx(farthest)
    assert max_margin(rows) == pytest.approx(verify.learn(exact, estimator="max-margin").estimate)


def test_a_rate_well_above_its_bound_would_be_reported():
    assert [against_bound(count, 1000, 0.05)[-1] for count in (0, 60, 100)] == ["no", "no", "yes"]


def test_failure_rates_keep_to_the_bounds_and_match_the_law_in_the_plane(run):
    records, runs = run("failure-rates")["curves"], RUNS["failure-rates"]
    assert {record["contradicts"] for record in records} == {"no"}
    sizes = {r["size_from"]: r["k"] for r in records if r["n"] == 7 and r["size_from"]}
    assert sizes == {"thesis": 1276, "any_consistent": 587, "max_margin": 369}
    e = 2 * asin(0.05) / pi
    for k in 14, 42, 85:
        failures = pick(records, n=2, k=k, estimate="any_consistent")["failures"]
        assert binomtest(failures, runs, 2 * (1 - e) ** k - (1 - 2 * e) ** k).pvalue > 0.001


def test_the_second_parameter_of_a_gaussian_is_its_variance(run):
    moments = run("laws")["moments"]
    for law, side, expected in [
        ("gaussian-same-narrow", "c1", (1.5, 0.1)),
        ("gaussian-apart-wide", "c1", (3, 3)),
        ("binomial-apart", "c2", (0.6, 0.48)),
    ]:
        record = pick(moments, law=law, side=side)
        assert (record["mean"], record["variance"]) == pytest.approx(expected, rel=0.1)


def test_binomial_cuts_fall_on_16_lines(run):
    record = pick(run("cuts")["summary"], law="binomial-same")
    assert record["distinct_cuts"] == 16
    assert record["equal_pairs"] / record["pairs"] == pytest.approx((5 / 16) ** 2, abs=0.015)


def test_only_the_isotropic_angle_is_uniform(run):
    flat = {r["case"] for r in run("angles")["summary"] if r["kolmogorov_distance"] < 0.05}
    assert flat == {"isotropic"}


@pytest.mark.parametrize("name", ["shrinkage-2d", "shrinkage-3d"])
def test_gaussians_with_equal_means_shrink_fastest(run, name):
    left = {r["law"]: r["percent_remaining"] for r in run(name)["summary"] if r["k"] == 1000}
    order = sorted(left, key=left.get)
    assert set(order[:2]) == {"gaussian-same-narrow", "gaussian-same-wide"}
    assert order[-1] == "gaussian-apart-narrow"


def test_the_angle_to_a_cone():
    rewards = np.array([[1, 2, 0], [1, 0, 1], [1, -1, 0], [-1, -1, 0]])
    angles = [angle_to_cone(reward, np.eye(3)[:2]) for reward in rewards]
    assert angles == pytest.approx([0, 45, 45, 90])


def test_the_float_reward_is_the_certified_one():
    samples = np.random.default_rng(1).integers(1, 9, (20, 3)) * 2 - 9
    points = {"o": [0, 0, 0]} | {f"s{i}": row for i, row in enumerate(samples.tolist())}
    voters = [
        {
            "weight": weight,
            "comparisons": [
                [f"s{i}", "o"] if x > 0 else ["o", f"s{i}"] for i, x in enumerate(samples[:, axis])
            ],
        }
        for axis, weight in enumerate([3, 1])
    ]
    rewards = verify.fit(verify.Instance(points, voters)).rewards
    exact = [float(rewards[f"s{i}"]) - float(rewards["o"]) for i in range(len(samples))]
    assert samples @ fitted_reward(samples, np.ones(20)) == pytest.approx(exact, abs=1e-4)
    assert fitted_reward(abs(samples), np.ones(20)) is None  # No sample is disputed.


def test_balancing_the_directions_removes_the_bias_and_normalising_does_not(run):
    degrees = {record["data"]: record["degrees"] for record in run("coverage")["summary"]}
    assert max(degrees["uniform"], degrees["balanced"]) < 1
    assert min(degrees["skewed"], degrees["normalised"]) > 4


def test_a_binomial_fit_follows_the_steps_of_the_scale():
    fit = Binomial.fitted(np.array([1.5, 2.5]), np.array([1, 1.5, 2.5, 5]))
    assert fit == Binomial(trials=8, success=0.25, lowest=1, step=0.5)


def test_a_copy_ranks_last_and_a_constant_is_never_used(run, ratings):
    records = run("features", data=ratings, group="prompt", keep=2, **COLUMNS)["ranking"]
    used = {record["feature"] for record in records if record["used"] == "yes"}
    assert used in ({"a", "b"}, {"echo", "b"})
    assert pick(records, rank=3)["correlation"] > 0.9
    assert pick(records, feature="flat")["rank"] is None


def test_no_group_is_on_both_sides_of_the_split(ratings):
    data = ratings_dataset(ratings, LAYOUT, None)
    tested = held_out(data, np.random.default_rng(0))
    sides = {(pair.group, side) for pair, side in zip(data.pairs, tested, strict=True)}
    assert sorted(side for _, side in sides) == [False] * 8 + [True] * 2


def test_the_unit_of_a_feature_does_not_change_its_rank_unless_floats_fail(ratings, tmp_path):
    header, *rows = (line.split(",") for line in ratings.read_text().splitlines())

    def ranked(exponent):
        lines = [header, *([row[0], f"{row[1]}e{exponent}", *row[2:]] for row in rows)]
        (tmp_path / "scaled.csv").write_text("\n".join(map(",".join, lines)))
        return ranking(ratings_dataset(tmp_path / "scaled.csv", LAYOUT, None))

    assert ranked(-9) == pytest.approx(ranked(0))
    for exponent in -400, -20, 20, 400:
        with pytest.raises(verify.InputError, match=r"'a'.*rescale"):
            ranked(exponent)


def test_a_linear_human_keeps_the_region_alive(run, ratings):
    options = {"features": "a,b", "human": "vote", "group": "prompt", "runs": 2}
    tables = run("convergence", data=ratings, **options)
    assert {record["percent_not_empty"] for record in tables["human"]} == {100}
    table, gaussian = (pick(tables["summary"], source=s) for s in ("table", "Gaussian fit"))
    assert table["percent_remaining_sd"] == 0  # All orders end in the same region.
    assert gaussian["percent_remaining_sd"] > 0


def test_the_judges_never_see_the_target(run, ratings):
    options = {"features": "a,b", "human": "vote", "judges": "judge_1,judge_2,contrary"}
    summary = run("majority", data=ratings, group="prompt", target="-2,1", **options)["summary"]
    scores = {(r["labels"], r["method"]): r["accuracy"] for r in summary}
    assert scores["human", "majority"] == 1
    assert scores["target", "majority"] < 0.2
    assert min(scores["human", "learner"], scores["target", "learner"]) > 0.9


def test_hanna_in_both_settings(shared, tmp_path, figures):
    result = verify.run_experiment("majority", tmp_path, data=shared / "data/hanna/ratings.csv")
    scores = {row[:2]: row[2] for row in result.tables["majority-summary.csv"].rows}
    assert scores["target", "learner"] > 0.99
    assert 0.6 < scores["human", "learner"] < scores["human", "majority"] < 0.75
    assert all(words in str(result) for words in ("5,280 pairs", "five model judges stand in"))


def test_the_command_writes_the_same_files_for_the_same_seed(cli):
    for folder in "a", "b/c":
        options = "--seed", 1, "--runs", 1, "--figures", "svg", "--json"
        answer = cli("experiment", "coverage", "-o", folder, *options).json
    assert (answer["certified"], answer["runs"]) == (False, {"coverage": 1})
    a, b = ([Path(f, name).read_bytes() for name in answer["files"]] for f in ("a", "b/c"))
    assert a == b
    assert b"<svg" in a[0]


def test_another_seed_gives_other_numbers(run):
    assert run("cuts", seed=1, runs=1)["gaussian"] != run("cuts", seed=2, runs=1)["gaussian"]


def test_the_command_lists_the_experiments(cli):
    assert [e["name"] for e in cli("experiment", "--json").json] == list(verify.list_experiments())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["angels"], ["angels", "angles"]),
        (["majority"], ["needs --data"]),
        (["laws", "--runs", 0], ["runs"]),
        (["laws", "--figures", "gif"], ["figures", "gif"]),
        (["laws", "--keep", 3], ["need --data"]),
        (["laws", "--data", "any.csv"], ["simulation"]),
        (["features", "--data", "absent.csv"], ["absent.csv"]),
    ],
)
def test_bad_options_are_refused_before_any_file_is_made(cli, arguments, words):
    assert cli("experiment", *arguments, "-o", "out").refused(*words)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", ["--features", "--human"]),
        ("--features a,x* --human vote", ["x*"]),
        ("--features a,a --human vote", ["twice"]),
        ("--features a,flat --human vote", ["two features that vary"]),
        ("--features a,b --human flat", ["does not tie"]),
        ("--features a,b --human vote --target 1,2,3", ["target"]),
        ("--features a,b --human vote --target 0,0", ["target", "is 0"]),
    ],
)
def test_a_table_that_cannot_serve_is_refused(cli, ratings, options, words):
    result = cli("experiment", "majority", "--data", ratings, *options.split(), "-o", "out")
    assert result.refused(*words), result.err


def test_no_file_is_overwritten_by_the_folder_or_its_contents(cli, ratings, figures):
    data = Path("features-fits.csv")
    data.write_bytes(ratings.read_bytes())
    options = "--data", data, "--features", "a,b", "--human", "vote", "--group", "prompt"
    assert cli("experiment", "features", *options, "-o", data).refused("cannot be made a folder")
    assert cli("experiment", "features", *options, "-o", ".").refused("also the input")
    assert data.read_bytes() == ratings.read_bytes()
