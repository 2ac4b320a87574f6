"""The entry point, and the mapping from exceptions to exit statuses."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

import verify
from verify.cli.output import Exit, complain

# The module of each command. Only the one that is called is loaded, to start sooner.
_MODULES = {
    "rewards": "certify fit",
    "checking": "check",
    "remedies": "audit repair",
    "instances": "generate instances schema",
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


def _application(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        help="Certified answers about rewards learned from pairwise preferences.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_without_command)
    called = [name for name, own in _MODULES.items() if set(arguments[:1]) & set(own.split())]
    for name in called or _MODULES:
        commands = import_module(f"verify.cli.{name}").app
        app.add_typer(commands, name="import" if name == "importing" else None)
    return app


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
        app = _application(arguments)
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
    gc.set_threshold(100_000)  # Imports and large instances make many objects, and few cycles.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Typer would scan every package.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names may not fit the locale.
    status = run(sys.argv[1:])
    gc.freeze()  # Nothing needs collecting on the way out.
    sys.exit(status)
