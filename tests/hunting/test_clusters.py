"""Dask, on clusters that these tests start on this machine."""

import os
import signal
import subprocess
import sys

import numpy as np
import pytest
from dask import config
from distributed import LocalCluster

import verify
from verify.hunting import workers
from verify.hunting.workers import Workers


@pytest.fixture(scope="module")
def address():
    """Its worker is a thread of this process, so it needs the turn that the caller holds."""
    with LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def test_a_worker_in_this_process_gets_its_turn(address):
    assert verify.sweep(["four-candidates"], scheduler=address)[0].verdict == "violated"


def test_a_worker_with_other_code_is_refused(cli, monkeypatch, address):
    versions = iter(["ours"])
    monkeypatch.setattr(workers, "release", lambda: next(versions, "theirs"))
    run = cli("search", "--scheduler", address, "-o", "found.json")
    assert run.refused("(theirs) is not this one")
    monkeypatch.delattr(workers, "release")
    assert workers._envoy()("ours", b"") == "older, or missing"


def test_a_local_worker_takes_arrays_and_opens_no_fixed_port_and_its_death_is_undecided():
    sides = np.random.default_rng(0).normal(size=(2, 1500, 8))
    instance = verify.import_pairs(chosen=sides[0], rejected=sides[1])
    no_retry = config.set({"distributed.scheduler.allowed-failures": 0})
    with no_retry, Workers("job", 1, None, 0, 600, None) as pool:
        [result] = verify.sweep([instance], scheduler=pool._dask().scheduler.address)
        assert (result.instance, result.checked_by) == (instance, "kernel")
        assert "seconds" not in result.info  # So it is the worker's proof, and not one made here.
        assert pool._dask().cluster.scheduler.http_server.port != 8787
        mask = pool._dask().submit(signal.pthread_sigmask, signal.SIG_BLOCK, []).result()
        assert signal.SIGINT in mask  # Ctrl-C is for the command, which then stops the workers.
        with pytest.raises(verify.UndecidedError, match="workers keep dying"):
            next(pool.results(os._exit, [(1,)]))
        pool._dask().close()
        with pytest.raises(verify.UndecidedError, match="the scheduler was lost"):
            next(pool.results(dict, [()]))


def test_a_script_with_no_main_guard_is_told_so(tmp_path):
    (script := tmp_path / "a.py").write_text("import verify; verify.sweep(['chain'], workers=1)")
    run = subprocess.run(
        [sys.executable, script], capture_output=True, text=True, check=False, timeout=120
    )
    assert '__name__ == "__main__"' in run.stderr.splitlines()[-1]
