"""Choosing features that are nearly uncorrelated, as Assumption 4 asks, and a v* for them."""

from fractions import Fraction

import numpy as np

from verify.model.errors import InputError
from verify.studies.experiments.datasets import Dataset
from verify.studies.experiments.patches import tie_free_target, unit
from verify.studies.experiments.study import Array

MATRICES = ("selected", "discarded", "selected vs discarded")


def correlations(data: Dataset) -> Array:
    """Pearson's coefficients for each of the MATRICES. They are NaN for a constant feature."""
    selected, discarded = (
        (side - side.mean(axis=0)) / np.where(np.ptp(side, axis=0) > 0, side.std(axis=0), np.nan)
        for side in data.selected_and_discarded
    )
    products = [selected.T @ selected, discarded.T @ discarded, selected.T @ discarded]
    return np.asarray(np.array(products) / len(selected))


def ranking(data: Dataset) -> dict[str, float]:
    """The features that vary, best first, each with its largest correlation with those before.

    Of the two most correlated features, the one that is more correlated with the rest goes last.
    """
    strength = np.nan_to_num(abs(correlations(data))).max(axis=0)
    strength = np.maximum(strength, strength.T).round(12)  # Rounding errors break no ties.
    np.fill_diagonal(strength, 0)
    left = np.flatnonzero(np.ptp(np.vstack(data.selected_and_discarded), axis=0) > 0).tolist()
    if len(left) < 2:
        raise InputError("the option features", "an experiment needs two features that vary")
    removed = {}
    while left:
        among = strength[np.ix_(left, left)]
        worst = max(range(len(left)), key=lambda i: (among[i].max(), among[i].sum(), i))
        removed[data.features[left.pop(worst)]] = float(among[worst].max())
    return dict(reversed(removed.items()))


def chosen_features(data: Dataset) -> list[str]:
    """The features to learn from. The first two serve for 2-D, and the first three for 3-D."""
    ranked = ranking(data)
    preferred = [name for name in data.preferred if name in ranked]
    return (preferred if len(preferred) > 1 else list(ranked))[: data.keep]


def exact_target(data: Dataset) -> tuple[Fraction, ...]:
    return data.target or tuple(map(Fraction, tie_free_target(len(data.features))))


def unit_target(data: Dataset) -> Array:
    return unit_floats(exact_target(data))


def unit_floats(direction: tuple[Fraction | int, ...]) -> Array:
    largest = max(abs(Fraction(x)) for x in direction)  # Exact entries can be too long for a float.
    return unit(np.array([float(x / largest) for x in direction]))


def target_in_words(data: Dataset) -> str:
    weights = zip(data.features, unit_target(data), strict=True)
    return f"In {len(data.features)}-D, v* is {', '.join(f'{n} {x:.3f}' for n, x in weights)}."
