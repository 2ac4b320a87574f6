"""Pairs of rated items, each with a human's vote and the judges' votes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.formats.comparisons import difference
from verify.formats.dissection import Dissection
from verify.formats.dissection_properties import CHOSEN_BY_THE_THESIS
from verify.formats.sides import Point
from verify.model import limits
from verify.model.errors import InputError, quoted
from verify.model.system import Integers
from verify.studies.experiments.study import Array

PAIRS = limits.Limit(200_000, "pairs in an experiment")
FEATURES = limits.Limit(40, "features in an experiment")
_FEWEST_PAIRS = 10
_LARGEST = 10**15


@dataclass(frozen=True, slots=True)
class Pair:
    """A label is 0 if the first side wins, 1 if the second does, and None for a tie.

    ``lead`` is the judges' votes for the first side less those for the second. Pairs of one
    ``group`` may share an item.
    """

    first: Point
    second: Point
    human: int | None
    lead: int
    group: object


def _floats(feature: str, exact: Array) -> Array:
    with suppress(OverflowError):
        values = exact.astype(float)
        if 1 / _LARGEST <= abs(values).max() <= _LARGEST or not any(exact.flat):
            return values
    reason = "has values beyond 1e15, or all within 1e-15; rescale it"
    raise InputError(f"the feature {quoted(feature)}", reason)


@dataclass(frozen=True)
class Dataset:
    """``notes`` say where the pairs are from, and the last three fields how to use the features.

    ``preferred`` are features to use instead of those that correlation would select, and
    ``target`` has v*'s weight for each feature.
    """

    features: tuple[str, ...]
    pairs: Sequence[Pair]
    judges: tuple[str, ...]
    notes: tuple[str, ...]
    preferred: tuple[str, ...] = ()
    keep: int = 7
    target: tuple[Fraction, ...] | None = None

    def __post_init__(self) -> None:
        FEATURES.enforce(len(self.features), "the option features")
        if (count := sum(pair.human is not None for pair in self.pairs)) < _FEWEST_PAIRS:
            reason = f"an experiment needs {_FEWEST_PAIRS} pairs that the human does not tie"
            raise InputError("", f"{reason}, and there are {count}")

    @cached_property
    def sides(self) -> Array:
        """Floats, by pair, side and feature."""
        exact = np.array([(pair.first, pair.second) for pair in self.pairs])
        return np.stack([_floats(name, exact[..., i]) for i, name in enumerate(self.features)], -1)

    @cached_property
    def differences(self) -> list[tuple[Integers, int]]:
        return [difference(pair.first, pair.second) for pair in self.pairs]

    @cached_property
    def selected_and_discarded(self) -> tuple[Array, Array]:
        """The features of the sides that the human chose, and of the others."""
        rows = [i for i, pair in enumerate(self.pairs) if pair.human is not None]
        winners = np.array([self.pairs[i].human for i in rows])
        return self.sides[rows, winners], self.sides[rows, 1 - winners]

    def restricted(self, features: Sequence[str]) -> Dataset:
        """With these features only, and without the pairs whose sides they do not tell apart."""
        columns = list(map(self.features.index, features))

        def part(values: Point) -> Point:
            return tuple([values[i] for i in columns])

        pairs = (Pair(part(p.first), part(p.second), p.human, p.lead, p.group) for p in self.pairs)
        differing = [pair for pair in pairs if pair.first != pair.second]
        target = self.target and part(self.target)
        names = ", ".join(map(quoted, features))
        if target is not None and not any(target):
            raise InputError("the option target", f"is 0 on all of {names}")
        if sum(pair.human is not None for pair in differing) < _FEWEST_PAIRS:
            reason = f"fewer than {_FEWEST_PAIRS} pairs with a human vote differ in {names}"
            raise InputError("the option data", reason)
        return replace(self, features=tuple(features), pairs=differing, target=target)


def dissection_dataset(source: Dissection) -> Dataset:
    pairs = [
        Pair(pair.first, pair.second, pair.human, sum(1 - 2 * v for v in pair.votes), pair.position)
        for pair in source.pairs
    ]
    notes = (
        f"Data: {len(pairs):,} pairs of Preference Dissection (Li, Zhou, Sun, Zhang, Zhao and Liu, "
        "ACL 2024; CC-BY-NC-4.0). The human votes are by users of Chatbot Arena. The features and "
        "the judges' votes are model-labelled.",
        f"Judges found in the folder: {len(source.judges)}. The thesis has 31.",
    )
    preferred = CHOSEN_BY_THE_THESIS if set(CHOSEN_BY_THE_THESIS) <= set(source.features) else ()
    return Dataset(source.features, pairs, source.judges, notes, preferred)
