"""Search and reduction with a user's axiom, basis, trainer or strategy."""

import re
from itertools import count

import pytest
from hypothesis import strategies as st

import verify
from verify.hunting import grid, reshaping
from verify.hunting.hunt import Target
from verify.hunting.screen import least_margin
from verify.hunting.workers import Workers
from verify.kernel.problem import Problem
from verify.model.question import Question
from verify.strategies import instances
from verify.testing import assert_holds, training_data

FOUR = "four-candidates"
# The first voter alone is a counterexample: no line puts b above a and c.
DISPUTE = verify.Instance(
    {"a": [0], "b": [1], "c": [5], "d": [7]},
    [{"ranking": list("bacd")}, {"ranking": list("badc")}, {"ranking": list("bacd")}],
)


@pytest.fixture(autouse=True)
def without_breeding(monkeypatch):
    """It takes most of a reduction's time."""
    monkeypatch.setattr(reshaping, "_GRIDS", (2, 2, 2, 2, 2))
    monkeypatch.setattr(reshaping, "_GENERATIONS", 0)
    monkeypatch.setattr(reshaping, "batch_size", lambda *_: 8)


def unanimous(instance):
    return frozenset.intersection(*verify.ballots(instance))


def average(instance):
    features, differences, weights = training_data(instance)
    return features @ (weights @ differences)


@pytest.mark.parametrize(
    "own",
    [
        {"axiom": unanimous, "loss": "squared"},
        {"axiom": [("b", "a")]},
        {"trainer": average},
        {"basis": ["log(x1)", "sqrt(x2)"]},
        {"axiom": unanimous, "trainer": average, "basis": "x1,x1*x2"},
    ],
    ids="-".join,
)
def test_what_is_found_and_reduced_is_a_counterexample_on_the_same_terms(own):
    found = verify.search(**own)
    assert found.result == verify.certify(found.instance, **own)
    small = verify.reduce(found.instance, **own)
    assert verify.check(small.certificate) == verify.certify(small.instance, **own)
    assert small.violations[0].margin.upper < 0
    assert len(str(verify.to_dict(small.instance))) < len(str(verify.to_dict(found.instance)))


def test_a_trainer_that_meets_the_axiom_is_never_blamed():
    def borda(instance):
        wins = [a for ballot in verify.ballots(instance) for a, _ in ballot]
        return {name: wins.count(name) for name in instance.candidates}

    assert verify.search(trainer=borda, time="0.2").outcome == "undecided"


def test_a_trainer_need_not_repeat_itself():
    calls = count()

    def moody(instance):
        sign = -1 if next(calls) == 3 else 1
        return [sign * sum(a == c for a, _ in unanimous(instance)) for c in instance.candidates]

    assert verify.search(trainer=moody).result.verdict == "violated"


def test_what_assert_holds_saved_for_a_trainer_can_be_reduced(tmp_path):
    with pytest.raises(AssertionError, match="trainer=your_trainer") as failure:
        assert_holds(FOUR, trainer=average, degree=2, save_to=tmp_path)
    path = re.search(r"Saved as (.*), with", str(failure.value))[1]
    with pytest.raises(verify.InputError, match="your own trainer"):
        verify.reduce(path)
    small = verify.reduce(path, trainer=average)
    assert len(small.instance.candidates) < 4
    assert verify.certify(small.instance, trainer=average).verdict == "violated"


def test_a_function_that_fails_on_smaller_instances_is_passed_over(caplog):
    def needs_all(instance):
        return [("b", "a")] * len(instance.candidates["d"] + instance.candidates["c"])

    assert len(verify.reduce(FOUR, needs_all).instance.candidates) == 4
    assert re.search("passed over.*needs_all", caplog.text)


def test_reduce_keeps_what_it_is_told_to(cli):
    verify.save(DISPUTE, "in.json")
    assert "--keep disagreement" in cli("reduce", "in.json", "-o", "one.json").out
    assert len(verify.load("one.json").voters) == 1
    assert cli("reduce", "in.json", "--keep", "disagreement", "-o", "two.json").status == 0
    first, second = verify.ballots("two.json")
    assert any((b, a) in second for a, b in first)
    assert cli("reduce", "one.json", "--keep", "disagreement", "-o", "x.json").refused("no two")
    assert cli("reduce", "in.json", "--keep", "voters", "-o", "x.json").refused("'pair'")


def test_reduce_keeps_a_pair_or_what_a_function_asks():
    instance = verify.Instance(
        {"a": [0], "b": [1], "c": [2], "d": [3], "e": [9]}, [{"ranking": list("beacd")}]
    )

    def failing(result):
        return [(v.winner, v.loser) for v in result.violations]

    worst = failing(verify.certify(instance))[0]
    assert worst in failing(verify.reduce(instance, keep="pair"))
    kept = verify.reduce(instance, keep=lambda smaller: len(smaller.candidates) > 3)
    assert (len(verify.reduce(instance).instance.candidates), len(kept.instance.candidates)) == (
        2,
        4,
    )


def test_a_strategy_is_screened_certified_and_reduced():
    found = verify.search(strategy=instances(candidates=5), loss="squared", seed=1)
    drawn = verify.load(found.info["drawn"])
    assert (
        verify.certify(drawn).verdict
        == verify.check(found.result.certificate).verdict
        == "violated"
    )
    assert (len(drawn.candidates), drawn.rule.loss, found.info["reduced"]) == (5, "squared", True)
    assert len(found.instance.candidates) < 5


@pytest.mark.parametrize("loss", ["bradley-terry", "plackett-luce"])
def test_the_screen_for_one_instance_is_near_the_kernel(loss):
    result = verify.fit(FOUR, loss=loss, basis="x1+x2,x2", ridge=1, reduction="mean")
    problem = Problem(result.instance, Question("po"))
    # The features span a box of 4 by 3, and those of b and a differ by (1, 1).
    assert least_margin(problem) == pytest.approx(float(result.rewards["b"]) * 5 / 2**0.5)


def test_a_finite_strategy_ends_and_proves_nothing():
    found = verify.search(strategy=st.sampled_from([FOUR, "one-copy"]), degree=2, ridge="1/100")
    assert (found.outcome, found.info["complete"]) == ("undecided", True)
    assert (found.tried, found.decided) == (2, 0)


def test_a_strategy_may_draw_any_voters_for_any_axiom():
    ballots = st.lists(st.permutations("abcd"), min_size=2, max_size=3)
    drawn = ballots.map(lambda b: verify.Instance(DISPUTE.candidates, [{"ranking": x} for x in b]))
    found = verify.search(unanimous, strategy=drawn, keep="disagreement")
    assert verify.certify(found.instance).verdict == "violated"
    assert len(found.instance.voters) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"strategy": instances}, "expected a Hypothesis strategy"),
        ({"strategy": st.integers()}, "a drawn value: expected an instance"),
        ({"strategy": st.just(0).map(lambda n: 1 / n)}, "strategy: raised ZeroDivisionError"),
        ({"strategy": st.just(FOUR).filter(lambda _: False)}, "draws nothing"),
        ({"strategy": st.just(FOUR), "basis": "x9"}, "'x9'"),
        ({"strategy": st.just(FOUR), "trainer": lambda _: 1 / 0}, "The instance was"),
        ({"strategy": instances(), "candidates": 5}, "cannot be combined with a strategy"),
        ({"keep": "pair"}, "only with a strategy"),
        ({"axiom": unanimous, "exhaustive": True, "grid": 1}, "symmetries"),
        ({"trainer": average, "progress": "p"}, "has changed"),
        ({"axiom": [("a", "z")]}, "unknown candidate 'z'"),
        ({"axiom": "monotonicity", "trainer": average}, "several profiles"),
        ({"basis": "x1,x3"}, "'x3'"),
    ],
)
def test_a_search_that_cannot_work_says_why(options, words):
    with pytest.raises(verify.InputError, match=words):
        verify.search(**options)


def test_on_a_grid_a_basis_has_no_symmetries():
    def shapes(**rule):
        target = Target("po", verify.fit(FOUR, **rule).instance.rule, False, 2, 2, 1)
        return len(list(filter(None, grid.new_shapes(target, 1, set()))))

    assert (shapes(), shapes(basis="x1,x1*x2")) == (1, 6)


def test_progress_for_one_basis_or_list_does_not_serve_another(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(Workers, "finish", lambda _: None)
    for own in ({"basis": "x1,x2"}, {"basis": "x2,x1"}, {}, {"axiom": [("b", "a")]}):
        verify.search(**own, progress=tmp_path / "p")
    assert caplog.text.count("starts afresh") == 3
