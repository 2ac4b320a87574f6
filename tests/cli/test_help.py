"""--help lists every command once, under its job."""

import re

from verify.cli import main


def listed(cli):
    """Each heading, with the commands under it."""
    parts = re.split(r"^  (\S.*):$", cli("--help").out.partition("Commands:")[2], flags=re.M)
    return {
        job: re.findall(r"^    (\S+)", rows, re.M)
        for job, rows in zip(parts[1::2], parts[2::2], strict=True)
    }


def test_every_command_is_listed_once(cli):
    jobs = listed(cli)
    assert jobs["Find a counterexample"] == ["search", "reduce"]
    shown = [name for names in jobs.values() for name in names]
    assert sorted(shown) == sorted(" ".join(main._MODULES.values()).split())


def test_a_command_with_no_job_is_listed_last(cli, monkeypatch):
    monkeypatch.setitem(main._JOBS, "Find a counterexample", "search")
    job, names = listed(cli).popitem()
    assert job == "Other commands"
    assert "reduce" in names


def test_a_job_with_no_command_is_left_out(cli, monkeypatch):
    monkeypatch.setitem(main._JOBS, "Brew", "tea")
    assert "Brew" not in listed(cli)
