"""Labels for new pairs, and whether every vector of the region gives the same one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from flint import arb, fmpq

from verify.kernel.regions.linear import inner, negated
from verify.model.display import display
from verify.model.system import Integers, System, primitive
from verify.prove.regions.analysis import Analysis
from verify.prove.regions.forms import Forms
from verify.prove.regions.hull import find_hull


@dataclass(frozen=True, slots=True)
class Prediction:
    """0 if the first side wins, and 1 if the second does.

    ``forced`` says that the whole region agrees, and ``tie`` that the estimate scores both alike.
    """

    label: int
    forced: bool
    tie: bool

    def _repr_html_(self) -> str:
        return display(self, "html")


def label_of(score: int, tie_label: int) -> int:
    return tie_label if score == 0 else int(score < 0)


def second_leads(differences: Sequence[tuple[Integers, int]], direction: Integers) -> list[float]:
    """The second side's score minus the first's, for the direction at length 1."""
    length = arb(inner(direction, direction)).sqrt()
    return [float(arb(fmpq(-inner(x, direction), scale)) / length) for x, scale in differences]


def predictions(
    region: Analysis, direction: Integers, differences: Sequence[Integers], tie_label: int
) -> list[Prediction]:
    scores = [inner(x, direction) for x in differences]
    labels = [label_of(score, tie_label) for score in scores]
    rows = [negated(x) if label else x for x, label in zip(differences, labels, strict=True)]
    forced = implied(region, rows, [label != tie_label for label in labels])
    return [
        Prediction(label, sure, score == 0)
        for label, sure, score in zip(labels, forced, scores, strict=True)
    ]


def implied(region: Analysis, rows: Sequence[Integers], strict: Sequence[bool]) -> list[bool]:
    """For each row d, whether d . v >= 0 all over the region, or > 0 where it is strict."""
    space, cone = region.hull.space, region.outline.cone
    lifted = [primitive((0, *row)) for row in rows]

    @cache
    def without_exception(row: Integers, strictly: bool) -> bool:
        if not any(row):
            return not strictly
        return find_hull(region.constraints.with_row(negated(row), not strictly)).point is None

    if cone is None:
        return list(map(without_exception, lifted, strict))
    points = [ray for ray in cone.generators() if any(ray[1:])]
    signs = Forms.of(space.restrict(lifted), space.rank).least_signs(np.arange(len(rows)), points)
    return [
        without_exception(row, True) if sign == 0 and strictly else sign >= 0
        for row, strictly, sign in zip(lifted, strict, signs.tolist(), strict=True)
    ]


def essential_rows(region: Analysis) -> System:
    """Few rows that give the same region, down to which parts of its boundary belong to it."""
    forms, outline = region.hull.forms, region.outline
    touching = set(map(forms.exact, outline.touching))
    # All strict rows that do not touch the cone rule out the same thing: its lines.
    strict: dict[Integers | None, int] = {}
    for i in np.flatnonzero(region.constraints.strict)[1:].tolist():
        strict.setdefault(forms.exact(i) if forms.exact(i) in touching else None, i)
    tight = (i for circuit in region.hull.circuits for i in circuit)
    numbers = sorted({*outline.facets, *strict.values(), *tight} - {0})
    return System(
        True,
        region.rows.header.features,
        tuple(region.rows.row(i - 1) for i in numbers),
        frozenset(k for k, i in enumerate(numbers, start=1) if region.constraints.strict[i]),
    )
