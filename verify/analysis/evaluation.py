"""How well an estimate predicts labels. The positive class is 1: the second side won."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from verify.analysis.prediction import label_of
from verify.kernel.regions.linear import inner
from verify.model.display import display
from verify.model.system import Integers

_RATES = ("accuracy", "precision", "recall", "balanced_accuracy", "roc_auc")


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Exact rates, each None where the rows do not define it, and the confusion matrix.

    ``roc_auc`` ranks the rows by score. ``dropped_count`` counts ties and equal features.
    """

    accuracy: Fraction | None
    precision: Fraction | None
    recall: Fraction | None
    balanced_accuracy: Fraction | None
    roc_auc: Fraction | None
    tn: int
    fp: int
    fn: int
    tp: int
    dropped_count: int

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        rates = {key: None if (x := getattr(self, key)) is None else str(x) for key in _RATES}
        confusion = {key: getattr(self, key) for key in ("tn", "fp", "fn", "tp")}
        return {**rates, "confusion": confusion, "dropped_count": self.dropped_count}

    def _repr_html_(self) -> str:
        return display(self, "html")


def _ratio(top: int, bottom: int) -> Fraction | None:
    return Fraction(top, bottom) if bottom else None


def evaluation(
    direction: Integers,
    differences: Sequence[tuple[Integers, int]],
    labels: Sequence[int | None],
    tie_label: int,
    counts: Sequence[int] | None = None,
) -> Evaluation:
    scored = [
        (Fraction(inner(x, direction), denominator), label, count)
        for (x, denominator), label, count in zip(
            differences, labels, counts or [1] * len(labels), strict=True
        )
        if label is not None and any(x)
    ]
    cells = Counter[tuple[int, int]]()
    for score, label, count in scored:
        cells[label, label_of(score.numerator, tie_label)] += count
    tn, fp, fn, tp = cells[0, 0], cells[0, 1], cells[1, 0], cells[1, 1]
    negatives, positives = tn + fp, fn + tp
    # Twice the number of (positive, negative) pairs in the right order, a tie counting half.
    ordered = lower = 0
    for _, group in groupby(sorted(scored), key=lambda entry: entry[0]):
        level = [0, 0]
        for _, label, count in group:
            level[label] += count
        ordered += level[0] * (2 * lower + level[1])
        lower += level[1]
    return Evaluation(
        accuracy=_ratio(tn + tp, negatives + positives),
        # With one class only, it would be 0 or 1 whatever the model.
        precision=_ratio(tp, tp + fp) if positives and negatives else None,
        recall=_ratio(tp, positives),
        balanced_accuracy=_ratio(tp * negatives + tn * positives, 2 * positives * negatives),
        roc_auc=_ratio(ordered, 2 * positives * negatives),
        tn=tn,
        fp=fp,
        fn=fn,
        tp=tp,
        dropped_count=len(labels) - len(scored),
    )
