"""Generated families, sweeps and random instances."""

import shlex
from fractions import Fraction
from pathlib import Path

import pytest

import verify


@pytest.mark.parametrize(
    ("arguments", "verdict"),
    [
        ("polynomial --degree 1 --alpha 3/4", "violated"),
        ("four-candidates --loss 'log(1 + exp(x))'", "violated"),
        ("six-candidates --epsilon 1/30", "violated"),
        ("one-copy", "violated"),
        ("three-candidates --t 2", "holds"),
        ("one-voter --epsilon 0.9 --delta 1/3", "violated"),
        ("one-voter --epsilon 1.1", "holds"),
        ("uniform --alpha 0.6 --dimension 3", "holds"),
        ("random --seed 7 --voters 1", "no-minimiser"),
    ],
)
def test_each_family_has_its_verdict_and_records_its_command(arguments, verdict, cli):
    assert cli("generate", *shlex.split(arguments), "-o", "first.json").status == 0
    instance = verify.load("first.json")
    data = "finite" if instance.candidates else "uniform"
    assert verify.certify(instance, data=data).verdict == verdict
    program, *recorded = shlex.split(instance.description.split("Made by: ")[1])
    assert (program, cli(*recorded, "-o", "again.json").status) == ("axiomcert", 0)
    assert Path("again.json").read_bytes() == Path("first.json").read_bytes()


def test_a_sweep_writes_every_combination(cli):
    options = ["--epsilon", "0.5..1.5:3", "--delta", "1/3,0.1", "--loss", "hinge,exp(x)/2"]
    listed = cli("generate", "one-voter", *options, "-o", "sweep", "--json").json
    found = [verify.load(path) for path in Path("sweep").iterdir()]
    assert len(listed) == len(found) == 12
    assert {(*i.parameters.values(), i.rule.loss) for i in found} == {
        (Fraction(k, 2), Fraction(1, n), loss)
        for k in (1, 2, 3)
        for n in (3, 10)
        for loss in ("hinge", "exp(x)/2")
    }


def test_random_instances_follow_their_seed_and_sizes():
    options = {"candidates": 8, "voters": 4, "dimension": 3, "grid": 1}
    first, *others = verify.generate_sweep("random", seed="0..9", **options).values()
    assert first == verify.generate("random", **options)
    assert len({instance.voters for instance in (first, *others)}) == 10
    for instance in others:
        assert (len(set(instance.candidates.values())), len(instance.voters)) == (8, 4)
        assert all(any(voter.direction) for voter in instance.voters)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("one-copy --epsilon 0.1,-1", ["epsilon", "positive"]),
        ("one-copy --epsilon 0.1..0.2", ["epsilon", "COUNT"]),
        ("one-copy --epsilon small", ["epsilon", "small"]),
        ("one-copy --loss nonsense", ["loss", "nonsense"]),
        ("random --seed 5..1", ["seed", "rising"]),
        ("random --seed 1..1e30", ["seed", "10,000"]),
        ("random --seed 1..200 --grid 1..200", ["sweep", "10,000"]),
        ("random --candidates 5 --grid 1", ["grid", "room"]),
        ("random --candidates 2.5", ["candidates"]),
        ("uniform --alpha 1", ["alpha"]),
    ],
)
def test_bad_options_are_refused_before_any_file_is_written(arguments, words, cli):
    assert cli("generate", *arguments.split(), "-o", "out").refused(*words)
    assert not Path("out").exists()


def test_a_sweep_does_not_replace_a_file(cli):
    Path("mine").write_text("notes")
    assert cli("generate", "random", "--seed", "1,2", "-o", "mine").refused("mine", "folder")
    assert Path("mine").read_text() == "notes"
