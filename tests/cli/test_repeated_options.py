"""An option that is given twice adds up or is refused. None is dropped."""

import click
import pytest

from verify.cli.main import _application

LISTS = {"--features", "--label", "--ids", "--lower-is-better", "--judges", "--human", "--only"}
REPEATED = {"--set", "--tie", "--skip"}  # Their values may hold commas.
LISTS |= {"--widths"}
LISTS |= {"--axes", "--wins", *REPEATED, ("audit", "--axiom"), ("import", "ratings", "--voters")}
LISTS |= {("audit", "--text"), ("audit", "--by")}


def options_of(command, path=()):
    for name, member in getattr(command, "commands", {}).items():
        yield from options_of(member, (*path, name))
    for parameter in command.params:
        if isinstance(parameter, click.Option) and not parameter.is_flag:
            yield path, command, parameter


def test_every_option_of_every_command(cli):
    options = list(options_of(_application([])))
    assert len(options) > 200
    for path, command, parameter in options:
        flag = parameter.opts[-1]
        twice = [parameter.opts[0], "1", flag, "2"]
        if flag in LISTS or (*path, flag) in LISTS:
            given = command.make_context("", twice, resilient_parsing=True).params[parameter.name]
            assert given == (("1", "2") if flag in REPEATED else "1,2"), (path, flag)
        else:
            assert cli(*path, *twice).refused(f"{flag} is given 2 times"), (path, flag)


@pytest.mark.parametrize(
    ("flag", "first", "second"),
    [("--for-all", "delta=0..1", "epsilon=0..2"), ("--rewards", "a.csv", "b.csv")],
)
def test_certify_drops_no_question(cli, flag, first, second):
    assert cli("certify", "four-candidates", flag, first, flag, second).refused(flag, "once")
