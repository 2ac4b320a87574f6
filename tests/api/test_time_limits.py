"""A limit ends work that would never end, and changes no answer that comes in time."""

import io
import itertools
import json
import logging
import os
import threading
from pathlib import Path

import numpy as np
import pytest

import verify
from verify.api.public import public
from verify.api.timing import Deadline, time_limited

FOUR = "four-candidates"


def stuck(act):
    """A path whose arrival in the other process calls ``act``."""

    class Stuck(str):
        def __reduce__(self):
            return act

    return Stuck(FOUR)


@pytest.fixture
def at_the_first_answer(monkeypatch):
    """The time is up as soon as there is something to show."""
    monkeypatch.setattr(
        Deadline, "after", lambda *_, usual=Deadline.after: usual(600, 600)._replace(at=0)
    )


def test_a_step_that_heeds_no_signal_is_stopped():
    with pytest.raises(verify.UndecidedError, match="the time ran out"):
        verify.audit(stuck((sum, (itertools.repeat(0),))), time=0.5)


def test_a_process_that_dies_is_undecided():
    with pytest.raises(verify.UndecidedError, match=r"died \(status 9\)"):
        verify.check(stuck((os._exit, (9,))), time=600)


@pytest.mark.parametrize("command", ["certify", "fit", "audit", "region"])
def test_a_command_out_of_time_writes_nothing(cli, command):
    os.mkfifo("endless.csv" if command == "region" else "endless")
    run = cli(command, *os.listdir(), "--time", "0.05", "-o", "out")
    assert (run.status, run.out, run.err) == (3, "", "axiomcert: undecided: the time ran out\n")
    assert not Path("out").exists()


def test_a_check_out_of_time_neither_accepts_nor_rejects(cli):
    run = cli("check", FOUR, "polynomial-2", "--time", "1e-6", "--json")
    assert (run.status, [report["accepted"] for report in run.json]) == (3, [None, None])


def test_certify_out_of_time_is_undecided(cli, at_the_first_answer):
    run = cli("certify", FOUR, "--time", 1, "--expect", "holds", "--json")
    assert (run.status, run.json["verdict"]) == (3, "undecided")
    assert run.json["info"]["reason"] == "the time ran out"


def test_reduce_out_of_time_gives_a_certified_counterexample(at_the_first_answer):
    result = verify.reduce("six-candidates")
    assert (result.verdict, result.info["finished"]) == ("violated", False)
    assert verify.check(result.certificate).instance == result.instance


@pytest.mark.parametrize(("seconds", "start", "last"), [(2, 0.5, 2), (0.1, 0.5, 1.5), (2, 9, 5)])
def test_a_first_answer_gets_extra_time_only_for_a_late_start(monkeypatch, seconds, start, last):
    monkeypatch.setattr("verify.api.timing.monotonic", lambda: 0)
    end = Deadline.after(seconds, 1)
    monkeypatch.setattr("verify.api.timing.monotonic", lambda: start)
    assert end.once_started()[:2] == (seconds, last)


def test_reduce_does_not_wait_for_a_first_proof_that_never_ends(cli, monkeypatch):
    monkeypatch.setattr("verify.api.timing._SLOW_START", 10**6)
    os.mkfifo("endless")
    with pytest.raises(verify.UndecidedError, match="the time ran out"):
        verify.reduce("endless", time=0.01)


def test_what_an_inner_call_has_so_far_is_not_the_answer(at_the_first_answer):
    report = verify.audit(FOUR, "po", data="uniform", digits=3, time=1)
    assert report.axioms["po"].result.verdict == "violated"


def test_an_answer_in_time_is_the_same_with_its_progress(caplog):
    caplog.set_level(logging.INFO, "verify")
    result = verify.certify(FOUR, time=600)
    assert "Checking the proof in the kernel" in caplog.text
    assert result == verify.certify(FOUR)
    wedge = verify.feasible_region([[1, -2], [1, 3]])
    assert isinstance(wedge, verify.Region)  # Handing out the class must not change its methods.
    assert wedge.certify("volume", time=600).volume == wedge.volume


def test_a_rejection_and_standard_input_cross_over(cli, monkeypatch):
    document = verify.to_dict(verify.check(FOUR).certificate)
    document["claim"]["verdict"] = "holds"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(document).encode())))
    Path("verify").mkdir()  # As in a bundle. It must not be what the other process runs.
    Path("verify/__init__.py").write_text("raise SystemExit(5)")
    assert cli("check", "-", "--time", 600).status == 1


def test_arrays_that_are_only_in_memory_cross_over():
    sides = np.random.default_rng(0).normal(size=(2, 1500, 8))
    kept = verify.import_pairs(chosen=sides[0], rejected=sides[1])
    assert verify.fit(verify.to_dict(kept), time=600).instance == kept


@pytest.mark.parametrize("options", [{"time": 0}, {"time": 9, "rewards": threading.Lock()}])
def test_a_limit_that_cannot_be_kept_is_refused(options):
    with pytest.raises(verify.InputError, match="the option time"):
        verify.certify(FOUR, **options)


def test_a_users_function_stays_in_this_process_if_the_work_watches_the_clock(monkeypatch):
    @public
    @time_limited(at_least=1)
    def work(*, keep, time=60):
        return "here"

    monkeypatch.setattr("verify.api.apart.call_apart", lambda *_: "apart")
    assert (work(keep=[len]), work(keep=[])) == ("here", "apart")
