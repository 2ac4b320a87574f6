"""Under faults, no file is lost or exposed, and no status or sentence misleads."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import verify
from verify.formats import drafts
from verify.formats.writing import write_whole

FOUR = "four-candidates"
COMMAND = [sys.executable, "-m", "verify"]


def files():
    return {str(path): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("second", ["a.json", "sub/../a.json", "link.json"])
@pytest.mark.parametrize(
    "command", ["search", f"reduce {FOUR}", f"repair {FOUR}", "generate network --widths 1"]
)
def test_two_outputs_cannot_share_a_file(cli, command, second):
    Path("sub").mkdir()
    Path("a.json").write_text("old")
    Path("link.json").symlink_to("a.json")
    before = files()
    assert cli(*command.split(), "-o", "a.json", "--certificate", second).refused("two outputs")
    assert files() == before


def test_a_clash_that_shows_only_after_the_work_writes_nothing(cli):
    Path("c").mkdir()
    run = cli("audit", FOUR, "-o", "c/po.certificate.json", "--certificates", "c")
    assert run.refused("two outputs")
    assert files() == {"c": False}


def test_a_certificate_on_standard_output_is_not_mixed_with_the_report(cli):
    network = "generate", "network", "--widths", 1, "--certificate", "-"
    assert cli(*network).json["kind"] == "network/1"
    assert cli(*network, "-o", "-").refused("two outputs")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_repair_that_cannot_write_its_certificate_writes_and_claims_nothing(cli):
    Path("r.json").write_text("old")
    run = cli("repair", FOUR, "--method", "length", "-o", "r.json", "--certificate", "/dev/full")
    assert run.refused("No space left")
    assert files() == {"r.json": b"old"}


@pytest.mark.parametrize("fault", [OSError(errno.EIO, "broken"), KeyboardInterrupt()], ids=repr)
@pytest.mark.parametrize("has_links", [True, False])
def test_a_fault_at_the_last_rename_puts_the_others_back(cli, monkeypatch, fault, has_links):
    def replace(draft, place):
        if place.name == "r.certificate.json" and draft.read_text() != "old":
            raise fault
        return usual(draft, place)

    def link(*_):
        raise OSError(errno.EPERM, "no links here")

    for name in ("r.json", "r.certificate.json"):
        Path(name).write_text("old")
    before, usual = files(), Path.replace
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(os, "link", os.link if has_links else link)
    run = cli("repair", FOUR, "--method", "length", "-o", "r.json")
    assert (run.status, run.out) == (2 if isinstance(fault, OSError) else 130, "")
    assert files() == before


def test_a_sweep_that_fails_half_way_leaves_no_folder(cli, monkeypatch):
    def add(self, name, *rest):
        if "seed=2" in name.name:
            raise verify.InputError(str(name), "cannot be written")
        usual(self, name, *rest)

    usual = drafts.Drafts.add
    monkeypatch.setattr(drafts.Drafts, "add", add)
    assert cli("generate", "random", "--seed", "1..2", "-o", "new/sweep").refused("seed=2")
    assert files() == {}


def test_an_old_file_beside_new_ones_is_pointed_out(cli):
    Path("r.json").write_text("old")
    verify.save(verify.Instance({"a": [0], "b": [0]}, [{"ranking": ["a", "b"]}]), "tie.json")
    run = cli("repair", "tie.json", "--axiom", "pmc", "-o", "r.json", "--json")
    assert run.json["outcome"] == "impossible"
    assert "r.json was not replaced" in run.err


@pytest.mark.parametrize("before", [0o600, 0o640, 0o666])
def test_a_replaced_file_keeps_its_mode(tmp_path, before):
    (path := tmp_path / "a.json").write_text("old")
    path.chmod(before)
    os.utime(path, (0, 0))
    write_whole(path, "new")
    assert (mode(path), path.read_text()) == (before, "new")
    assert path.stat().st_mtime > 0


def test_a_read_only_file_is_not_replaced(cli, monkeypatch):
    Path("a.json").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # Root may write to anything.
    assert cli("certify", FOUR, "-o", "a.json").refused("read-only")
    assert files() == {"a.json": b"old"}


@pytest.mark.parametrize("given", [0o600, 0o640, 0o644])
def test_a_new_output_is_as_private_as_the_input(cli, given):
    verify.save(verify.load(FOUR), "data.json")
    os.chmod("data.json", given)
    assert cli("certify", "data.json", "-o", "proof.json").status == 0
    assert mode("proof.json") == given
    assert os.umask(0o022) == 0o022


def test_a_named_tensor_of_a_private_file_stays_private(cli):
    np.savez("model.npz", head=[1, 2])
    os.chmod("model.npz", 0o600)
    assert cli("certify", FOUR, "--coefficients", "model.npz:head", "-o", "p.json").status == 0
    assert mode("p.json") == 0o600


def test_arrays_are_as_private_as_their_document_and_go_with_it(tmp_path):
    sides = np.random.default_rng(0).normal(size=(2, 1500, 8))
    instance = verify.import_pairs(chosen=sides[0], rejected=sides[1])
    (path := tmp_path / "a.json").mkdir()
    with pytest.raises(verify.InputError, match="cannot be written"):
        verify.save(instance, path)
    assert list(tmp_path.iterdir()) == [path]
    (path := tmp_path / "b.json").touch(0o600)
    verify.save(instance, path)
    assert {mode(array) for array in tmp_path.glob("*.npy")} == {0o600}


@pytest.mark.parametrize(
    ("command", "written"),
    [("schema", 0), ("--version", 0), (f"certify {FOUR} -o -", 0), (f"certify {FOUR} -o p", 1)],
)
def test_a_closed_pipe_is_no_rejection_and_costs_no_file(tmp_path, command, written):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as closed:
        streams = {"stdout": closed, "stderr": subprocess.PIPE}
        run = subprocess.run([*COMMAND, *command.split()], cwd=tmp_path, check=False, **streams)
    assert (run.returncode, len(list(tmp_path.iterdir()))) == (141, written)
    assert b"Error" not in run.stderr


def started(set_up, *arguments):
    script = (
        "import os, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"{set_up}\nfrom verify.cli.start import start; start()"
    )
    command = [sys.executable, "-c", script, *arguments]
    run = subprocess.run(command, capture_output=True, check=False, timeout=120)
    return run.returncode, run.stderr.strip()


@pytest.mark.parametrize("module", ["click", "verify.cli.rewards", "verify.prove.answer"])
def test_ctrl_c_during_start_up_gives_no_traceback(module):
    hook = f"e == 'import' and a[0] == {module!r} and signal.raise_signal(signal.SIGINT)"
    if module.startswith("verify.cli"):  # import_module raises no audit event.
        hook = "e == 'exec' and 'rewards' in a[0].co_filename and signal.raise_signal(2)"
    assert started(f"sys.addaudithook(lambda e, a: {hook})", "certify", FOUR) == (130, b"")


@pytest.mark.parametrize(
    "work",
    [
        # As in a solver: the main thread is in C, and runs no handler.
        "signal.pthread_sigmask(signal.SIG_BLOCK, [2]); os.kill(os.getpid(), 2); signal.pause()",
        "try: signal.raise_signal(2)\n    except BaseException: raise ImportError from None",
    ],
    ids=["deaf", "disguised"],
)
def test_ctrl_c_ends_a_command_whatever_a_library_does_with_it(work):
    set_up = f"def work():\n    {work}\nimport verify; verify.instance_schema = work"
    assert started(set_up, "schema") == (130, b"")


def test_ctrl_c_comes_out_of_highs(monkeypatch):
    import highspy

    from verify.solvers.covering import Covering
    from verify.solvers.ordering import Ordering

    def run(solver):
        solver.cbMipInterrupt += lambda _: signal.raise_signal(signal.SIGINT)
        solver.setOptionValue("presolve", "off")
        return usual(solver)

    usual, covering = highspy.Highs.run, Covering([1] * 5)
    monkeypatch.setattr(highspy.Highs, "run", run)
    for i in range(5):
        covering.require([i, (i + 1) % 5])
    ordering = Ordering([[0, 1, 2], [2, 0, 1], [1, 2, 0]], [], lambda _: [], 60)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for solve in (lambda: covering.solve(60), ordering.cheapest):
            with pytest.raises(KeyboardInterrupt):
                solve()
    finally:
        signal.signal(signal.SIGINT, before)
