"""The learner against the majority of the judges, on labels from v* and on human votes."""

import logging
from fractions import Fraction

import numpy as np

from verify.analysis.evaluation import Evaluation
from verify.studies.experiments.charts import panels, shared_legend, short
from verify.studies.experiments.contest import (
    Contest,
    contest,
    held_out,
    labels_from,
    roc_curve,
    splits_by_group,
)
from verify.studies.experiments.datasets import Dataset
from verify.studies.experiments.selection import (
    chosen_features,
    exact_target,
    target_in_words,
    unit_floats,
    unit_target,
)
from verify.studies.experiments.study import Experiment, Study

_log = logging.getLogger(__name__)
_EIGHT_TARGETS = (  # Of Tables 5.2 and 5.3, in hundredths.
    *((100, 1), (71, 71), (1, 100), (-70, 72)),
    *((-100, 1), (-71, -71), (1, -100), (72, -70)),
)
_MEASURES = "accuracy precision recall balanced_accuracy roc_auc tn fp fn tp"
_TITLES = {"target": "labels from v*", "human": "human votes"}
_COLOURS = {"learner": "C0", "majority": "C1"}


def _measures(result: Evaluation) -> list[object]:
    return [getattr(result, name) for name in _MEASURES.split()]


def _around_the_circle(study: Study, data: Dataset) -> None:
    tested, records = held_out(data, study.random("split")), []
    accuracies: dict[str, list[float]] = {}
    for i, hundredths in enumerate(_EIGHT_TARGETS, start=1):
        _log.info("majority: v* number %d of %d", i, len(_EIGHT_TARGETS))
        target = tuple(Fraction(x, 100) for x in hundredths)
        outcome = contest(data, labels_from(target, data), tested, study.seed)
        found = unit_floats(outcome.direction)
        learned = (*found, np.linalg.norm(found - unit_floats(target)))
        for method, result in outcome.evaluations.items():
            estimate = learned if method == "learner" else (None,) * 3
            records.append((*target, method, *_measures(result), *estimate))
            accuracies.setdefault(method, []).append(float(result.accuracy or 0))
    study.table("2d", f"v1 v2 method {_MEASURES} estimate1 estimate2 distance", records)
    with study.figure("2d", "Accuracy on held-out pairs, for eight choices of v*", 9, 4) as figure:
        axes, places = figure.add_subplot(ylim=(0, 1.08)), np.arange(len(_EIGHT_TARGETS))
        for i, (method, heights) in enumerate(accuracies.items()):
            shift = 0.4 * (i - (len(accuracies) - 1) / 2)
            bars = axes.bar(places + shift, heights, 0.4, color=_COLOURS[method], label=method)
            axes.bar_label(bars, fmt="%.2f")
        axes.set_xticks(places, [f"({a / 100:g}, {b / 100:g})" for a, b in _EIGHT_TARGETS])
        axes.set(xlabel=f"v* = ({', '.join(map(short, data.features))})", ylabel="accuracy")
        shared_legend(figure)


def _draw_confusion(study: Study, contests: dict[str, Contest]) -> None:
    results = [(key, *entry) for key, c in contests.items() for entry in c.evaluations.items()]
    title = "Confusion matrices on held-out pairs"
    with study.figure("confusion", title, 2 * len(results) + 0.5, 6.6) as figure:
        grid = panels(figure, len(results), len(results) // len(contests))
        for axes, (key, method, result) in zip(grid, results, strict=True):
            counts = np.array([[result.tn, result.fp], [result.fn, result.tp]])
            percent = 100 * counts / counts.sum()
            image = axes.imshow(percent, cmap="Blues", vmin=0, vmax=100)
            for (i, j), count in np.ndenumerate(counts):
                ink = "white" if percent[i, j] > 55 else "black"
                axes.text(j, i, f"{count:,}", ha="center", va="center", color=ink, fontsize=12)
            axes.set(xticks=(0, 1), yticks=(0, 1), title=f"{method}, {_TITLES[key]}")
            axes.set(xlabel="predicted label", ylabel="true label (1: second wins)")
        figure.colorbar(image, ax=grid, shrink=0.7, label="share of the pairs (%)")


def _roc(study: Study, contests: dict[str, Contest]) -> None:
    records = []
    with study.figure("roc", "ROC curves on held-out pairs", 10, 5.8) as figure:
        for axes, (key, outcome) in zip(panels(figure, 2, 2), contests.items(), strict=True):
            for method, result in outcome.evaluations.items():
                if result.roc_auc is None or result.balanced_accuracy is None:
                    continue
                curve, colour = roc_curve(outcome.scores[method], outcome.labels), _COLOURS[method]
                records += [(key, method, *point) for point in curve]
                area, balanced = float(result.roc_auc), float(result.balanced_accuracy)
                axes.plot(*np.transpose(curve), color=colour, label=f"{method}: AUC {area:.4f}")
                rates = result.fp / (result.fp + result.tn), result.tp / (result.tp + result.fn)
                label = f"its labels: balanced accuracy {balanced:.4f}"
                axes.plot(*rates, "o", color=colour, label=label)
            axes.plot((0, 1), (0, 1), ":", color="grey", label="chance")
            axes.set(xlabel="false positive rate", ylabel="true positive rate", title=_TITLES[key])
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.14))
    study.table("roc", "labels method false_positive_rate true_positive_rate", records)


def _run(study: Study, data: Dataset) -> None:
    chosen = chosen_features(data)
    view = data.restricted(chosen)
    tested = held_out(view, study.random("split"))
    settings: dict[str, list[int | None]] = {
        "target": [*labels_from(exact_target(view), view)],
        "human": [pair.human for pair in view.pairs],
    }
    contests = {key: contest(view, labels, tested, study.seed) for key, labels in settings.items()}
    rows = [(k, m, *_measures(e)) for k, c in contests.items() for m, e in c.evaluations.items()]
    study.table("summary", f"labels method {_MEASURES}", rows, summary=True)
    weights = (unit_floats(outcome.direction) for outcome in contests.values())
    estimates = zip(chosen, unit_target(view), *weights, strict=True)
    study.table("estimates", "feature target from_target from_human", estimates, summary=True)
    _draw_confusion(study, contests)
    _roc(study, contests)
    _around_the_circle(study, data.restricted(chosen[:2]))
    human = contests["human"]
    study.notes += [
        target_in_words(view),
        f"One {'group' if splits_by_group(view) else 'pair'} in five is held out. The counts are "
        "exact for this split, but above 3-D the learner's mean is sampled. Nothing is certified.",
        f"To leave a region, a local search dropped {human.dropped:,} of the {human.trained_on:,} "
        "human votes for training.",
        "The target labels are the thesis's setting: they come from v*, which the judges never "
        "see. Only the human labels compare the two methods fairly. What the thesis calls AUC is "
        "balanced_accuracy here."
        if data.judges
        else "The data has no judges, so the learner stands alone.",
    ]


EXPERIMENT = Experiment(
    "majority", "The learner against the judges (Tables 5.2 to 5.7)", _run, 1, needs_data=True
)
