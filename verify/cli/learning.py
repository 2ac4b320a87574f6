"""The commands ``learn``, ``predict`` and ``evaluate``."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import verify
from verify.cli import table_input
from verify.cli.output import print_json, progress, require_writable
from verify.cli.parameters import argument, flag, json_flag, option, output_option
from verify.present.model_report import estimate_lines
from verify.present.region_report import rows_named
from verify.present.text import columns, counted

model_output = output_option("MODEL", "The file to write.", required=True)
seed_option = option("--seed", "S", "For whatever is sampled.", default=0)
_model = argument("model", "MODEL", "From learn or elicit.")
_pairs = argument("pairs", "[PAIRS]", "A table with the model's features.", required=False)
_tie_label = option("--tie-label", "0|1", "Where the estimate scores both sides alike.", default=0)


def outline(model: "verify.Model", output: Path) -> dict[str, object]:
    return {
        "file": str(output),
        "estimate": model.estimate,
        "features": model.features,
        "estimator": model.estimator,
        "approximate": model.approximate,
        "row_count": model.row_count,
    }


@click.command()
@model_output
@argument("data", "[DATA]", "A pairs table or an instance.", required=False)
@option("--estimator", "NAME", "mean, centroid, chebyshev, analytic or max-margin.", default="mean")
@flag("--tolerate", "Drop rows that contradict the rest.")
@option("--time", "SECONDS", "For finding the fewest rows to drop.", type=float, default=20)
@seed_option
@table_input.strict
@table_input.pairs_group
@json_flag
def learn(output: Path, data: str | None, as_json: bool, **given: Any) -> None:
    """Learn a preference vector that agrees with the comparisons."""
    require_writable(output, *table_input.inputs(given, data))
    with progress():
        model = verify.learn(data, **table_input.with_table(given))
    verify.save(model, output)
    count, least = len(model.dropped), model.dropped_at_least
    if as_json:
        drops = {"dropped": model.dropped, "dropped_at_least": least, "least": count == least}
        print_json(outline(model, output) | drops | {"checked_by": "solver" if count else "kernel"})
        return
    print(*estimate_lines(model), "", sep="\n")
    unmet = "only those dropped" if count else "none"
    print(f"Of the {counted(model.row_count, 'row')}, it contradicts {unmet}.")
    print("That is checked exactly, before the estimate is rounded, and has no certificate.")
    if count:
        rest = "; the model lists them all" if count > 30 else ""
        print(f"Dropped {count:,}: {rows_named(model.dropped)}{rest}.")
        doubt = f"Fewer may do: in the time, the solver showed only that {least:,} must go."
        print("The solver found that no fewer will do." if count == least else doubt)
    print(f"The model is in {output}.")


@click.command()
@_model
@_pairs
@_tie_label
@table_input.chosen
@table_input.rejected
@table_input.decimal
@table_input.encoding
@json_flag
def predict(model: str, pairs: str | None, as_json: bool, **given: Any) -> None:
    """Say which side wins in each row, and whether the whole region agrees."""
    with progress():
        found = verify.predict(model, pairs, **table_input.with_table(given))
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


@click.command()
@_model
@_pairs
@_tie_label
@table_input.pairs_group
@json_flag
def evaluate(model: str, pairs: str | None, as_json: bool, **given: Any) -> None:
    """Compare a model's labels with a table's."""
    with progress():
        found = verify.evaluate(model, pairs, **table_input.with_table(given))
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
    one_sided = found.accuracy is not None and found.balanced_accuracy is None
    if one_sided:
        rates = {"Accuracy": found.accuracy}
    texts = [(name, "undefined" if x is None else f"{float(x):.4f}") for name, x in rates.items()]
    matrix = [
        ("", "predicted first", "predicted second"),
        ("first won", str(found.tn), str(found.fp)),
        ("second won", str(found.fn), str(found.tp)),
    ]
    print(*columns(texts, indent=""), "", *columns(matrix, indent=""), "", sep="\n")
    if one_sided:
        print("The same side won every row, so only the accuracy has a meaning.")
    else:
        print("Precision and recall are for 'the second won'.")
    if found.dropped_count:
        dropped = counted(found.dropped_count, "row")
        print(f"Dropped: {dropped} with a tie, equal features or no vote.")
