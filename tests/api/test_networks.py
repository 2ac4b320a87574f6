"""generate network, against published values, a separate judge and trained networks."""

import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import network_bases
import verify
from support import networks
from verify.prove import network as proposer
from verify.solvers import relu
from verify.studies.experiments import networks as experiment

OTHER_BASE = verify.Instance(
    {"a": [18, 20], "b": [18, 19], "c": [0, 0], "d": [20, 0]},
    [{"direction": [12, 1], "weight": 9}, {"direction": [-2, 1]}],
)


def judged(result, **changes):
    document = json.loads(json.dumps(verify.to_dict(result.certificate)))
    return networks.false_part(document["input"], document["question"], document["claim"] | changes)


@pytest.mark.parametrize(
    ("base", "losses", "copies"),
    [
        (OTHER_BASE, (24.4920157749, 28.7134292860, 20.4648775910), [8, 16, 47, 32515]),
        ("network-base-5", (40.0651878198, 51.7669315526, 36.2890633557), [6, 11, 32, 22010]),
        ("network-base-4", (54.48333014, 98.63701865, 32.66413593), [6, 12, 36, 24863]),
    ],
)
def test_known_bases(base, losses, copies):
    results = [verify.generate_network(w, base=base) for w in ("2", 4, [2, 2], "64,64")]
    assert [result.copies for result in results] == copies
    _, *bounds = map(Fraction, results[0].certificate.witness["bounds"].values())
    assert list(map(float, bounds)) == pytest.approx(losses, abs=2e-8)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"loss": "exponential"},
        {"loss": "hinge"},
        {"axiom": "pmc"},
        {"copies": 9},
        {"breakpoints": 2},
    ],
    ids=str,
)
def test_a_separate_judge_agrees(options):
    assert judged(verify.generate_network([1], base="network-base-5", **options)) is None


def test_the_judge_can_disagree():
    result = verify.generate_network([2], base="network-base-5")
    lies = {"step": [1, 1], "bend": [0, 0], "bar": 249, "reached": 240, "inverted_at_least": 2}
    assert [judged(result, **{key: lie}) for key, lie in lies.items()] == list(lies)


def test_the_written_instance_has_the_linear_reward_of_the_claim(cli):
    run = cli(
        "generate", "network", "--widths", 2, "-o", "all.json", "--certificate", "c.json", "--json"
    )
    assert (run.json["copies"], run.json["inverted_at_least"]) == (6, 1)
    assert verify.check("c.json").slack == Fraction(run.json["slack"]) > 0
    found = verify.certify("all.json")
    assert {(x.winner, x.loser) for x in found.violations} == {
        (f"a#{i}", f"b#{i}") for i in range(6)
    }
    points = np.array(list(found.instance.candidates.values()), dtype=float)
    wins = (points[:, None] > points) @ [40, 1]
    theta = [float(x) for x in found.coefficients.values()]
    assert relu.loss(points @ theta, wins) <= Fraction(run.json["reached"])


def test_a_huge_instance_is_certified_and_not_written(cli, tmp_path):
    run = cli(
        "generate", "network", "--widths", "4096,4096", "-o", "all.json", "--certificate", "c.json"
    )
    assert (run.status, [path.name for path in tmp_path.iterdir()]) == (0, ["c.json"])
    assert "all.json was not written" in run.err
    assert verify.check("c.json").copies == 100_296_177


def test_more_copies_force_more_inversions():
    assert verify.generate_network([2], copies=1000).inverted_at_least == 995


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["--widths", "0"], "widths"),
        (["--widths", "two"], "widths"),
        (["--widths", "2", "--copies", "5"], "copies"),
        (["--widths", "2", "--loss", "squared"], "loss"),
        (["--widths", "2", "--base", "one-voter"], "one-voter"),
    ],
)
def test_bad_options(cli, arguments, reason):
    run = cli("generate", "network", *arguments)
    assert (run.status, reason in run.err) == (2, True)


def test_a_faulty_proposer_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(proposer, "bent_copies", lambda _: 2)
    with pytest.raises(verify.UndecidedError, match="too few"):
        verify.generate_network([2])


def test_the_search_measures_the_ratio_that_is_certified():
    points = np.array(list(verify.load("network-base-4").candidates.values()), dtype=float)
    assert network_bases.ratio(points, 40) == pytest.approx(1.49417, abs=1e-4)


def test_the_derivatives_of_a_network():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(9, 2))
    layers = relu._start(inputs, [3, 2], random)
    rewards, slopes = relu._evaluated(layers, inputs)
    step = 1e-7 * random.normal(size=slopes.shape[1])
    change = relu._evaluated(relu._moved(layers, step), inputs)[0] - rewards
    assert change == pytest.approx(slopes @ step, abs=1e-11)


def test_trained_networks_pass_the_bar_only_by_inverting_pairs(tmp_path):
    result = verify.run_experiment("networks", tmp_path, runs=3)
    *certified, control = result.tables["networks-summary.csv"].rows
    assert any(best < bar for _, _, bar, best, *_ in certified)
    assert all(inverted and not keeps for *_, inverted, keeps, _ in certified)
    assert control[4:6] == (0, 1)


def test_a_run_that_would_refute_the_theorem_fails_loudly(cli, monkeypatch):
    true = experiment._setting
    monkeypatch.setattr(experiment, "_setting", lambda *given: replace(true(*given), bar=1e4))
    run = cli("experiment", "networks", "--runs", 1, "-o", "out")
    assert (run.status, "contradicts the theorem" in run.err) == (70, True)
