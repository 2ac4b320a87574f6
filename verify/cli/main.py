"""The entry point, and the mapping from exceptions to exit statuses."""

import io
import sys
import traceback
from collections.abc import Sequence
from typing import Annotated

import typer

import verify
from verify.cli import (
    bounds,
    checking,
    claims,
    eliciting,
    experiments,
    exporting,
    importing,
    instances,
    learning,
    regions,
    remedies,
    rewards,
    searching,
)
from verify.cli.output import Exit, complain

app = typer.Typer(
    help="Certified answers about rewards learned from pairwise preferences.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (
    *(rewards, checking, remedies, instances, regions, learning, eliciting),
    *(claims, bounds, searching, experiments, exporting),
):
    app.add_typer(commands.app)
app.add_typer(importing.app, name="import")


@app.callback(invoke_without_command=True)
def _without_command(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"axiomcert {verify.__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(Exit.BAD_INPUT)


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit status."""
    try:
        return int(app(list(arguments), prog_name="axiomcert", standalone_mode=False) or 0)
    except typer.TyperException as error:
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
    except Exception:  # noqa: BLE001  (anything else is a bug, and has a status of its own)
        traceback.print_exc()
        complain("this is a bug in axiomcert; please report it with the lines above")
        return Exit.BUG


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the locale.
    sys.exit(run(sys.argv[1:]))
