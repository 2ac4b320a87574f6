"""The commands ``learn``, ``predict`` and ``evaluate``."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import verify
from verify.api.region_report import rows_named
from verify.api.text import columns, counted, shown
from verify.cli import tables
from verify.cli.output import Json, print_json, progress, require_writable
from verify.cli.regions import Strict
from verify.cli.sharing import taking

app = typer.Typer()

Output = Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The file to write.")]
Seed = Annotated[int, tables.option("S", "For whatever is sampled.")]
Saved = Annotated[str, typer.Argument(metavar="MODEL", help="From learn or elicit.")]
Pairs = Annotated[
    str | None, typer.Argument(metavar="PAIRS", help="A table with the model's features.")
]
TieLabel = Annotated[int, tables.option("0|1", "Where the estimate scores both sides alike.")]


def outline(model: "verify.Model", output: Path) -> dict[str, object]:
    return {
        "file": str(output),
        "estimate": model.estimate,
        "features": model.features,
        "estimator": model.estimator,
        "approximate": model.approximate,
        "row_count": model.row_count,
    }


def estimate_lines(model: "verify.Model") -> list[str]:
    how = "mean, sampled and so approximate" if model.approximate else model.estimator
    rows = [
        (shown(name), f"{x: .6g}") for name, x in zip(model.features, model.estimate, strict=True)
    ]
    return [f"Estimate ({how}):", *columns(rows)]


@app.command()
@taking(tables.pairs_group)
def learn(
    context: typer.Context,
    output: Output,
    data: Annotated[
        str | None, typer.Argument(metavar="DATA", help="A pairs table or an instance.")
    ] = None,
    estimator: Annotated[
        str, tables.option("NAME", "mean, centroid, chebyshev, analytic or max-margin.")
    ] = "mean",
    tolerate: Annotated[
        bool, typer.Option("--tolerate", help="Drop rows that contradict the rest.")
    ] = False,
    time: Annotated[float, tables.option("SECONDS", "For finding the fewest rows to drop.")] = 20,
    seed: Seed = 0,
    strict: Strict = False,
    as_json: Json = False,
) -> None:
    """Learn a preference vector that agrees with the comparisons."""
    require_writable(output, *tables.inputs(context.params, data))
    with progress():
        options = tables.pairs_options(context.params)
        model = verify.learn(
            data,
            estimator=estimator,
            tolerate=tolerate,
            time=time,
            seed=seed,
            strict=strict,
            **options,
        )
    verify.save(model, output)
    count, least = len(model.dropped), model.dropped_at_least
    if as_json:
        drops = {"dropped": model.dropped, "dropped_at_least": least, "least": count == least}
        print_json(outline(model, output) | drops | {"checked_by": "solver" if count else "kernel"})
        return
    print(*estimate_lines(model), "", sep="\n")
    unmet = "only those dropped" if count else "none"
    print(f"Of the {counted(model.row_count, 'row')}, it contradicts {unmet}.")
    if count:
        rest = "; the model lists them all" if count > 30 else ""
        print(f"Dropped {count:,}: {rows_named(model.dropped)}{rest}.")
        doubt = f"Fewer may do: in the time, the solver showed only that {least:,} must go."
        print("The solver found that no fewer will do." if count == least else doubt)
    print(f"The model is in {output}.")


@app.command()
def predict(
    context: typer.Context,
    model: Saved,
    pairs: Pairs = None,
    tie_label: TieLabel = 0,
    chosen: tables.Chosen = None,
    rejected: tables.Rejected = None,
    decimal: tables.DecimalMark = None,
    encoding: tables.Encoding = "utf-8",
    as_json: Json = False,
) -> None:
    """Say which side wins in each row, and whether the whole region agrees."""
    with progress():
        found = verify.predict(
            model, pairs, tie_label=tie_label, **tables.pairs_options(context.params)
        )
    if as_json:
        print_json(list(map(asdict, found)))
        return
    rows = [
        (
            str(i),
            str(p.label),
            ("first", "second")[p.label] + " (a tie)" * p.tie,
            "yes" if p.forced else "no",
        )
        for i, p in enumerate(found, start=1)
    ]
    print(*columns([("row", "label", "winner", "forced"), *rows], indent=""), sep="\n")
    forced = sum(prediction.forced for prediction in found)
    print(f"\nThe whole region agrees on {forced:,} of {counted(len(found), 'row')}.")


@app.command()
@taking(tables.pairs_group)
def evaluate(
    context: typer.Context,
    model: Saved,
    pairs: Pairs = None,
    tie_label: TieLabel = 0,
    as_json: Json = False,
) -> None:
    """Compare a model's labels with a table's."""
    with progress():
        found = verify.evaluate(
            model, pairs, tie_label=tie_label, **tables.pairs_options(context.params)
        )
    if as_json:
        print_json(found.to_dict())
        return
    rates = {
        "Accuracy": found.accuracy,
        "Precision": found.precision,
        "Recall": found.recall,
        "Balanced accuracy": found.balanced_accuracy,
        "ROC AUC": found.roc_auc,
    }
    texts = [(name, "undefined" if x is None else f"{float(x):.4f}") for name, x in rates.items()]
    matrix = [
        ("", "predicted first", "predicted second"),
        ("first won", str(found.tn), str(found.fp)),
        ("second won", str(found.fn), str(found.tp)),
    ]
    print(*columns(texts, indent=""), "", *columns(matrix, indent=""), "", sep="\n")
    print("Precision and recall are for 'the second won'.")
    if found.dropped_count:
        print(f"Dropped: {counted(found.dropped_count, 'row')} with a tie or equal features.")
