"""The command ``elicit``."""

import signal
import sys
from pathlib import Path
from typing import Any, TextIO

import click

import verify
from verify.cli import table_input
from verify.cli.learning import model_output, outline, seed_option
from verify.cli.output import Exit, complain, print_json, progress, require_writable
from verify.cli.parameters import argument, flag, json_flag, list_option, option
from verify.formats.drafts import all_or_none
from verify.formats.reading import is_standard_input
from verify.formats.writing import require_file
from verify.present.model_report import estimate_lines
from verify.present.numerals import rounded
from verify.present.text import columns, counted, shown

_REPLIES = {"1": "1", "2": "2", "s": "s", "skip": "s", "q": "q", "quit": "q"}
_ENDINGS = {
    "small": "The region is within epsilon of the estimate.",
    "exhausted": "No other pair of these candidates would narrow the region.",
    "skipped": "No pair was found that would narrow the region, other than any you skipped.",
    "budget": "That was the last question.",
    "quit": "Stopped. Run the same command to go on.",
    "interrupted": "Interrupted. Run the same command to go on.",
}


@click.command()
@argument("candidates", "CANDIDATES", "A table with a row for each.")
@model_output
@list_option("--features", "COLS", "Default: all columns of numbers.")
@option("--id", "COL", "Names.")
@option("--epsilon", "Q", "Stop when the region is this near the estimate.", default="0.1")
@option("--max-questions", "N", "Stop after N answers.", type=click.IntRange(min=1))
@flag("--restart", "Discard the answers in MODEL.")
@seed_option
@table_input.decimal
@table_input.encoding
@json_flag
def elicit(
    candidates: str,
    output: Path,
    max_questions: int | None,
    restart: bool,
    as_json: bool,
    **given: Any,
) -> int:
    """Learn a person's preference vector by asking about pairs. Each answer is saved at once."""
    require_writable(output, candidates)
    require_file(output, "a model that is saved after each answer")
    if is_standard_input(Path(candidates)):
        raise verify.InputError(candidates, "standard input is needed for the answers; name a file")
    screen = sys.stderr if as_json else sys.stdout
    resumes = not restart and output.is_file() and output.stat().st_size > 0
    if resumes:
        _require_answers(output)
    with progress():
        resume = output if resumes else None
        asking = verify.Elicitation(candidates, resume=resume, **table_input.with_table(given))
    if asking.model is not None:
        print(
            f"Going on from {counted(len(asking.model.answers), 'answer')} in {output}.",
            file=screen,
        )
    try:
        ending = _converse(asking, output, max_questions, screen)
    except KeyboardInterrupt:
        ending = "interrupted"
    if (model := asking.model) is None:
        complain(f"no question was answered, so {output} was not written")
        return Exit.UNDECIDED
    if as_json:
        print_json(outline(model, output) | {"answers": model.answers, "stopped": ending})
    else:
        print("", _ENDINGS[ending], "", *estimate_lines(model), "", sep="\n")
        print(f"The model, with {counted(len(model.answers), 'answer')}, is in {output}.")
    return Exit.UNDECIDED if ending == "interrupted" else Exit.ANSWER


def _require_answers(output: Path) -> None:
    try:
        if verify.load_model(output).answers:
            return
        reason = "holds a model from 'learn'"
    except verify.InputError as error:
        reason = f"holds no model to go on from ({error.reason})"
    raise verify.InputError(str(output), f"{reason}; --restart replaces it")


def _converse(asking: "verify.Elicitation", output: Path, most: int | None, screen: TextIO) -> str:
    """Ask until there is a reason to stop, and give that reason."""
    without_pair = "exhausted"
    while True:
        answered = len(asking.model.answers) if asking.model else 0
        if most is not None and answered >= most:
            return "budget"
        if (pair := asking.question()) is None:
            return "small" if asking.is_small() else without_pair
        sides = (
            [f"[{k}] {shown(name)}", *(rounded(x, 15) for x in asking.candidates[name])]
            for k, name in enumerate(pair, start=1)
        )
        table = list(zip(["", *map(shown, asking.features)], *sides, strict=True))
        print(f"\nQuestion {answered + 1}", *columns(table), sep="\n", file=screen)
        reply = _reply(screen)
        if reply == "q":
            return "quit"
        if reply == "s":
            asking.skip(*pair)
            without_pair = "skipped"
        else:
            _record(asking, pair if reply == "1" else pair[::-1], output)


def _record(asking: "verify.Elicitation", pair: tuple[str, ...], output: Path) -> None:
    """Save an answer, even if the person interrupts while the estimate is being updated."""
    interrupts = []
    usual = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        asking.answer(*pair)
        if asking.model is not None:
            with all_or_none(at_once=True):
                verify.save(asking.model, output)
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupts:
        raise KeyboardInterrupt


def _reply(screen: TextIO) -> str:
    while True:
        print("Which do you prefer? 1, 2, s to skip, q to quit: ", end="", file=screen, flush=True)
        line = sys.stdin.readline()
        if reply := _REPLIES.get(line.strip().lower() if line else "q"):
            return reply
