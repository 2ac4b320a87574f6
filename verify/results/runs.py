"""What ``search``, ``export`` and ``run_experiment`` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from verify.formats.documents import to_dict
from verify.model.display import display
from verify.model.instance import Instance
from verify.results.verdicts import Result

Cell: TypeAlias = str | int | float | None


@dataclass(frozen=True)
class SearchResult:
    """What ``search`` returns.

    ``outcome`` is "found", "none" if nothing in ``info["covered"]`` is one, or "undecided".

    ``result`` certifies the counterexample. Of the ``tried`` instances, the kernel saw those
    that are ``decided`` or ``undecided``; a random search screens out the rest in floats.
    """

    outcome: str
    instance: Instance | None = field(repr=False)
    result: Result | None = field(repr=False)
    tried: int
    decided: int
    undecided: int
    info: Mapping[str, Any] = field(compare=False)

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        found = (
            {}
            if self.result is None
            else self.result.to_dict() | {"instance": to_dict(self.result.instance)}
        )
        counts = {key: getattr(self, key) for key in ("outcome", "tried", "decided", "undecided")}
        return found | counts | {"info": dict(self.info)}

    def _repr_html_(self) -> str:
        return display(self, "html")


@dataclass(frozen=True)
class ExportResult:
    """What ``export`` returns.

    ``notes`` say what the export drops. If ``partial``, a verdict or a part is missing.
    """

    path: Path
    notes: tuple[str, ...]
    partial: bool

    def _repr_html_(self) -> str:
        return display(self, "html")


@dataclass(frozen=True, slots=True)
class ExperimentTable:
    """The numbers in one CSV file. A ``summary`` is short, and the command prints it."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...] = field(repr=False)
    summary: bool = False

    def records(self) -> list[dict[str, Cell]]:
        """Each row as a dict from column to value."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


@dataclass(frozen=True, slots=True)
class ExperimentResult:
    """What was written to ``folder``. ``tables`` has the numbers of each CSV file, by its name.

    ``runs`` has each experiment that ran, with its number of runs. Nothing here is certified.
    """

    folder: str
    seed: int
    runs: Mapping[str, int]
    files: tuple[str, ...]
    tables: Mapping[str, ExperimentTable] = field(repr=False)
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return {
            "folder": self.folder,
            "seed": self.seed,
            "runs": dict(self.runs),
            "certified": False,
            "files": list(self.files),
            "notes": list(self.notes),
            "tables": {name: table.records() for name, table in self.tables.items()},
        }

    def __str__(self) -> str:
        return display(self, "text")

    def _repr_html_(self) -> str:
        return display(self, "html")
