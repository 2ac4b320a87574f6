"""What an experiment is given, and how it hands back its figures, tables and notes."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter
from numpy.typing import NDArray

from verify.formats.spreadsheets import csv_text
from verify.present.figures import drawing, rendered
from verify.present.text import shown
from verify.results.runs import Cell, ExperimentTable

_log = logging.getLogger(__name__)

Array: TypeAlias = NDArray[Any]

SAMPLED = "The numbers are sampled in floating point, and are not certified."


def _cell(value: Any) -> Cell:
    if isinstance(value, float | Fraction):
        return None if value != value else float(f"{float(value):.6g}") + 0.0  # No NaN, no -0.
    return value if value is None or isinstance(value, str) else int(value)


class _PlainLogLabels(LogFormatter):
    """The usual labels of a log axis are formulas, which our figures would show as their source."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos) and f"{x:,g}"


def _label_log_axes(figure: Figure) -> None:
    for axes in figure.axes:
        for axis, scale in (axes.xaxis, axes.get_xscale()), (axes.yaxis, axes.get_yscale()):
            if scale == "log":
                axis.set_major_formatter(_PlainLogLabels())
                axis.set_minor_formatter(_PlainLogLabels())


@dataclass
class Study:
    """One experiment under way. Its results are kept by the name of their file."""

    name: str
    seed: int
    runs: int
    picture_format: str
    figures: dict[str, bytes] = field(default_factory=dict)
    tables: dict[str, ExperimentTable] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def random(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose, so that no result depends on what else was run."""
        return np.random.default_rng([self.seed, *f"{self.name}/{purpose}".encode()])

    def repetitions(self, purpose: str) -> Iterator[np.random.Generator]:
        """The stream once for each run, with progress."""
        random = self.random(purpose)
        for run in range(self.runs):
            _log.info("%s: %s, run %d of %d", self.name, purpose, run + 1, self.runs)
            yield random

    @contextmanager
    def figure(self, part: str, title: str, width: float, height: float) -> Iterator[Figure]:
        _log.info("%s: drawing %s", self.name, part)
        with drawing(width, height) as figure:
            figure.suptitle(title, fontsize=11)
            yield figure
            _label_log_axes(figure)
            picture = rendered(figure, self.picture_format, dpi=130)
        self.figures[f"{self.name}-{part}.{self.picture_format}"] = picture

    def table(
        self, part: str, columns: str, rows: Iterable[Sequence[object]], *, summary: bool = False
    ) -> None:
        """The names in ``columns`` are separated by spaces."""
        cells = tuple(tuple(map(_cell, row)) for row in rows)
        table = ExperimentTable(tuple(columns.split()), cells, summary)
        self.tables[f"{self.name}-{part}.csv"] = table

    def files(self) -> dict[str, str | bytes]:
        notes = [f"Seed: {self.seed}. Runs: {self.runs}.", *map(shown, self.notes), ""]
        tables = {name: csv_text(table.columns, table.rows) for name, table in self.tables.items()}
        return {**self.figures, **tables, f"{self.name}-notes.txt": "\n".join(notes)}


@dataclass(frozen=True, slots=True)
class Experiment:
    """``run`` takes a Study, and then a Dataset if it ``needs_data``. ``runs`` is the default."""

    name: str
    description: str
    run: Callable[..., None] = field(repr=False)
    runs: int = 1000
    needs_data: bool = False
