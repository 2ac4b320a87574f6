"""What the commands print, write and exit with."""

import errno
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from support.places import FROZEN


def test_json_has_the_claim_and_its_context(cli):
    shown = cli("certify", "four-candidates", "--json").json
    assert (shown["verdict"], shown["checked_by"]) == ("violated", "kernel")
    assert (shown["question"]["axiom"], shown["assumptions"]) == ("po", [])
    margin = shown["violations"][0]["margin"]
    assert Fraction(margin["lower"]) < Fraction("-0.01182007072515623") < Fraction(margin["upper"])


def test_expect_sets_the_exit_status(cli):
    assert cli("certify", "four-candidates", "--expect", "violated").status == 0
    assert cli("certify", "four-candidates", "--expect", "holds").status == 1
    assert cli("certify", "chain", "--loss", "x*exp(x)", "--expect", "holds").status == 3


def test_a_certificate_is_the_same_on_each_run_and_records_the_options(cli):
    for name in ("a.json", "b.json"):
        cli("certify", "one-voter", "--set", "delta=1/20", "--loss", "probit", "-o", name)
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()
    used = verify.check("a.json").instance
    assert (used.parameters["delta"], used.rule.loss) == (Fraction(1, 20), "probit")


def test_check_tells_a_false_proof_from_an_unreadable_file(cli):
    cli("certify", "four-candidates", "-o", "good.json")
    Path("false.json").write_text(Path("good.json").read_text().replace('"violated"', '"holds"'))
    run = cli("check", "good.json", "false.json", "--json")
    assert (run.status, [report["accepted"] for report in run.json]) == (1, [True, False])
    assert cli("check", "absent.json").status == 2


def test_no_minimiser_comes_with_advice(cli):
    assert "--ridge" in cli("certify", "chain").out


def test_the_input_is_never_overwritten(cli):
    verify.save(verify.load("chain"), "chain.json")
    assert cli("certify", "chain.json", "-o", "chain.json").refused("also the input")
    assert verify.load("chain.json") == verify.load("chain")


def test_names_cannot_disturb_the_terminal(cli):
    names = ["\x1b[2Ja", "[red]b\n"]
    verify.save(verify.Instance({n: [0] for n in names}, [{"ranking": names}]), "odd.json")
    out = cli("certify", "odd.json").out
    assert all(repr(name) in out for name in names)
    assert "\x1b" not in out


def test_instances_lists_what_can_be_loaded(cli):
    names = [entry["name"] for entry in cli("instances", "--json").json]
    assert "four-candidates" in names
    assert [verify.load(name).name for name in names] == names


def test_check_loads_no_solver():
    frozen = sorted(FROZEN.glob("certificate-*"))
    script = (
        "import json, sys; from verify.cli.main import run; status = run(sys.argv[1:]); "
        "print(json.dumps([status, list(sys.modules)]))"
    )
    command = [sys.executable, "-O", "-c", script, "check", *frozen]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    status, modules = json.loads(output.splitlines()[-1])
    heavy = {"numpy", "scipy", "sympy", "cvxpy", "highspy", "pyomo", "verify.solvers"}
    assert (status, heavy & set(modules)) == (0, set())


def test_an_interrupted_command_has_the_usual_status(cli, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(verify, "certify", interrupt)
    assert cli("certify", "four-candidates").status == 130


def test_a_repeated_list_option_adds_to_the_list(cli):
    Path("r.csv").write_text("id,helpful,safe\na,1,2\nb,2,3\n")
    twice = cli(
        "import", "ratings", "r.csv", "--voters", "helpful", "--voters", "safe", "-o", "r.json"
    )
    assert twice.status == 0
    assert [voter.name for voter in verify.load("r.json").voters] == ["helpful", "safe"]
    audit = cli("audit", "four-candidates", "--axiom", "pmc", "--axiom", "po", "--json")
    assert list(audit.json["axioms"]) == ["pmc", "po"]


@pytest.mark.parametrize("group", [(), ("import",), ("generate",)])
def test_no_summary_in_the_help_is_cut_short(cli, group):
    listing = cli(*group, "--help").out.partition("Commands:")[2]
    assert listing
    assert "..." not in listing


def test_a_full_disk_is_not_called_a_bug(cli, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(verify, "instance_schema", fail)
    assert cli("schema").refused("No space left")


def test_a_table_in_another_encoding_names_the_remedy(cli):
    Path("w.csv").write_text("winner,loser\né,b\n", encoding="utf-16")
    assert cli("import", "wins", "w.csv", "-o", "w.json").refused("line 1", "--encoding")
    assert cli("import", "wins", "w.csv", "-o", "w.json", "--encoding", "utf-16").status == 0
