"""An experiment's summary tables and notes, in words."""

from verify.formats.written import wrapped
from verify.present.text import columns, shown
from verify.results.runs import Cell, ExperimentResult


def describe_experiment(result: ExperimentResult) -> str:
    lines = []
    for name, table in result.tables.items():
        if table.summary:
            rows = [table.columns, *(list(map(_in_text, row)) for row in table.rows)]
            lines += [name, *columns(rows), ""]
    lines += [line for note in result.notes for line in wrapped(shown(note), 2)]
    return "\n".join([*lines, f"Wrote {len(result.files)} files to {shown(result.folder)}."])


def _in_text(cell: Cell) -> str:
    return "-" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else shown(str(cell))
