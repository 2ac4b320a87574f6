"""The experiments of the CPPL thesis, and the data set that it uses."""

import os
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from verify.api.arguments import seed_option
from verify.api.files import FilePath, origin
from verify.api.importing import Columns, column_list, optional_list
from verify.formats.dissection import read_dissection
from verify.formats.drafts import all_or_none
from verify.formats.tables import TableOptions
from verify.formats.writing import make_folder, write_whole
from verify.formats.written import refuse_input
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within
from verify.model.system import exact_row
from verify.results.runs import ExperimentResult
from verify.studies.experiments.datasets import FEATURES, Dataset, dissection_dataset
from verify.studies.experiments.rated_pairs import RatingsLayout, ratings_dataset
from verify.studies.experiments.registry import EXPERIMENTS, studied
from verify.studies.experiments.study import Experiment

_RUNS = limits.Limit(20_000, "runs")


def list_experiments() -> dict[str, str]:
    """The name of each experiment, and what it shows."""
    return {
        name: experiment.description + "; needs --data" * experiment.needs_data
        for name, experiment in EXPERIMENTS.items()
    }


def _named(name: str, has_data: bool) -> list[Experiment]:
    if name == "all":
        return [e for e in EXPERIMENTS.values() if has_data or not e.needs_data]
    if name not in EXPERIMENTS:
        hint = fields.suggestion(str(name), EXPERIMENTS) or f"; try {', '.join(EXPERIMENTS)} or all"
        raise InputError("", f"no experiment is called {quoted(name)}{hint}")
    if EXPERIMENTS[name].needs_data and not has_data:
        raise InputError(name, "needs --data: a ratings table or a Preference Dissection folder")
    if has_data and not EXPERIMENTS[name].needs_data:
        raise InputError(name, "is a simulation, so --data does not apply")
    return [EXPERIMENTS[name]]


def _dataset(data: FilePath, layout: RatingsLayout, table: TableOptions | None) -> Dataset:
    with within(origin(data)):
        if not os.path.isdir(data):
            return ratings_dataset(Path(data), layout, table)
        if layout.human or layout.group:
            raise InputError("", "is a folder, so --human and --group do not apply")
        return dissection_dataset(read_dissection(Path(data), layout.features, layout.judges))


def _tuned(dataset: Dataset, keep: int | None, target: str | Sequence[object] | None) -> Dataset:
    if keep is not None:
        most = fields.integer(keep, "the option keep", 2, FEATURES)
        dataset = replace(dataset, keep=most, preferred=())
    if target is not None:
        given = column_list(target) if isinstance(target, str) else target
        weights = exact_row(given, "the option target", len(dataset.features))
        dataset = replace(dataset, target=tuple(map(Fraction, weights)))
    return dataset


def run_experiment(
    name: str,
    folder: FilePath,
    *,
    seed: int = 0,
    runs: int | None = None,
    figures: str = "png",
    data: FilePath | None = None,
    features: Columns | None = None,
    human: Columns | None = None,
    judges: Columns | None = None,
    group: str | None = None,
    keep: int | None = None,
    target: str | Sequence[object] | None = None,
    table: TableOptions | None = None,
) -> ExperimentResult:
    """Run one experiment, or "all", and write its figures, CSV files and notes to a folder.

    ``data`` is a ratings table or a Preference Dissection folder, and the arguments after it say
    how to use it. Without it, "all" runs the simulations only.
    """
    experiments, seed = _named(name, data is not None), seed_option(seed)
    runs = None if runs is None else fields.integer(runs, "the option runs", 1, _RUNS)
    fields.choice(figures, "the option figures", ("png", "svg", "pdf"))
    layout = RatingsLayout(
        optional_list(features), optional_list(human), optional_list(judges), group
    )
    dataset = None
    if data is not None:
        dataset = _tuned(_dataset(data, layout, table), keep, target)
    elif layout != RatingsLayout() or keep is not None or target is not None:
        raise InputError(name, "the options that describe a table need --data")
    make_folder(Path(folder))

    studies, files = [], list[str]()
    for experiment in experiments:
        studies.append(study := studied(experiment, seed, runs, figures, dataset))
        contents = study.files()
        for file in contents:
            refuse_input(Path(folder, file), origin(data))
        with all_or_none(at_once=True):  # A later experiment's failure must not cost this one.
            for file, content in contents.items():
                write_whole(Path(folder, file), content)
        files += contents
    notes = list(dict.fromkeys(note for study in studies for note in study.notes))
    if name == "all" and dataset is None:
        skipped = ", ".join(key for key, e in EXPERIMENTS.items() if e.needs_data)
        notes.append(f"Left out, as they need --data: {skipped}.")
    return ExperimentResult(
        origin(folder),
        seed,
        fields.FrozenDict({study.name: study.runs for study in studies}),
        tuple(files),
        fields.FrozenDict(entry for study in studies for entry in study.tables.items()),
        tuple(notes),
    )
