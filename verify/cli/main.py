"""The entry point, and the mapping from exceptions to exit statuses."""

import errno
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

import click

import verify
from verify.cli import interrupts
from verify.cli.conduct import add_time_limits, careful_output
from verify.cli.output import Exit, complain

# The module of each command. Only the one that is called is loaded, to start sooner.
_MODULES = {
    "rewards": "certify fit",
    "checking": "check",
    "remedies": "audit repair",
    "gates": "compare",
    "ranking": "rank",
    "instances": "instances schema generate",
    "regions": "region",
    "learning": "learn predict evaluate",
    "eliciting": "elicit",
    "claims": "claims",
    "bounds": "bound",
    "searching": "search reduce",
    "experiments": "experiment",
    "exporting": "export",
    "importing": "import",
}
# The headings of --help. A command that is under none is listed last.
_JOBS = {
    "Get an instance": "import generate instances schema",
    "Certify a reward or a ranking": "certify fit rank",
    "Examine and mend a reward model": "audit compare repair",
    "Find a counterexample": "search reduce",
    "Check and publish a result": "check export",
    "Learn a preference vector": "region learn predict evaluate elicit bound",
    "Reproduce published work": "claims experiment",
}


class _Commands(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the commands by job, where Click would sort them by name."""
        left = dict(self.commands)
        width = max(map(len, left))
        with formatter.section("Commands"):
            for job, names in {**_JOBS, "Other commands": " ".join(left)}.items():
                rows = [
                    (name.ljust(width), left.pop(name).get_short_help_str())
                    for name in names.split()
                    if name in left
                ]
                if rows:
                    with formatter.section(job):
                        formatter.write_dl(rows)


def _application(arguments: Sequence[str]) -> click.Group:
    @click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
    @click.version_option(
        verify.__version__, message="axiomcert %(version)s", help="Print the version."
    )
    def app() -> None:
        """Certified answers about rewards learned from pairwise preferences.

        Most commands take an instance: a file of candidates, voters and a loss, or the name of a
        bundled one.

        To begin, try 'axiomcert certify four-candidates'.
        """

    called = [name for name, own in _MODULES.items() if set(arguments[:1]) & set(own.split())]
    for module in called or _MODULES:
        members = vars(import_module(f"verify.cli.{module}")).values()
        commands = {x.name: x for x in members if isinstance(x, click.Command)}
        for name in _MODULES[module].split():
            app.add_command(commands[name])
    add_time_limits(app)
    _summarise(app)
    return app


def _summarise(group: click.Group) -> None:
    """List each command with its whole first sentence, which Click would cut short."""
    for command in group.commands.values():
        command.short_help = command.get_short_help_str(limit=200)
        if isinstance(command, click.Group):
            _summarise(command)


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    try:
        return _status_of(arguments)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except BrokenPipeError:
        return Exit.CLOSED_PIPE


def _status_of(arguments: Sequence[str]) -> int:
    try:
        app = _application(arguments)
        with careful_output(arguments):
            return int(app(list(arguments), prog_name="axiomcert", standalone_mode=False) or 0)
    except SystemExit as error:
        if error.code == 1:  # Click's answer to a closed pipe. No command exits by itself.
            return Exit.CLOSED_PIPE
        raise
    except BrokenPipeError:
        raise
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.BAD_INPUT
    except click.Abort:
        return Exit.INTERRUPTED
    except click.ClickException as error:
        complain(f"{error.format_message().removesuffix('.')} (see --help)")
        return Exit.BAD_INPUT
    except verify.InputError as error:
        complain(str(error))
        return Exit.BAD_INPUT
    except verify.UndecidedError as error:
        complain(f"undecided: {error}")
        return Exit.UNDECIDED
    except MemoryError:
        complain("undecided: out of memory")
        return Exit.UNDECIDED
    except Exception as error:  # noqa: BLE001  (a bug has a status of its own)
        if interrupts.noticed.is_set():  # A library made another exception of it.
            return Exit.INTERRUPTED
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            complain(f"the output cannot be written ({error.strerror})")
            return Exit.BAD_INPUT
        traceback.print_exc()
        complain("this is a bug in axiomcert; please report it with the lines above")
        return Exit.BUG


def main() -> None:
    interrupts.listen()
    gc.set_threshold(100_000)  # Imports and large instances make many objects, and few cycles.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the locale.
    status = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, complain, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # Nothing needs collecting on the way out.
    sys.exit(status)
