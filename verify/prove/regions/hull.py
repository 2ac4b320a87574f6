"""The span of a cone and a point inside it, or else a minimal set of conflicting rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.kernel.regions.linear import Subspace, negated
from verify.model.system import Integers, primitive
from verify.prove.regions.forms import Forms
from verify.solvers.nearest import float_weights, least_point, nearest

_SAMPLE = 3_000  # Rows that settle most of a question before all are looked at.


@dataclass(frozen=True)
class Constraints:
    """Forms in (t, v), by row number. Row 0 is t > 0."""

    forms: Forms
    strict: Any  # A flag for each form. It is False for a form that is zero.
    equations: Collection[int]
    comparisons: bool

    def pick(self, numbers: Sequence[int]) -> "Constraints":
        """Row 0 and these rows, numbered afresh."""
        kept = [0, *numbers]
        equations = [k for k, i in enumerate(kept) if i in self.equations]
        return Constraints(self.forms.pick(kept), self.strict[kept], equations, self.comparisons)

    def with_row(self, row: Integers, strict: bool) -> "Constraints":
        forms = self.forms.joined(Forms.of([primitive(row)], self.forms.width))
        flags = np.append(self.strict, strict and any(row))
        return Constraints(forms, flags, self.equations, self.comparisons)


@dataclass(frozen=True)
class Hull:
    """``circuits`` narrow space to ``space``. ``point`` is None if the region is empty."""

    space: Subspace
    forms: Forms  # In the coordinates of the space.
    circuits: list[list[int]]
    point: Integers | None


def _tightest(floats: Any, live: Any) -> Any:
    """In floats: the rows that hold up the shortest w with row . w >= 1, or that rule one out."""
    width = floats.shape[1]
    batch, target = 8 * width + 1, np.eye(width + 1)[0]
    working = live[:: max(1, len(live) // batch)]
    for pool in (live[:: max(1, len(live) // _SAMPLE)], live):
        some = floats if pool is live else floats[pool]
        for _ in range(50):
            rows = np.hstack([np.ones((len(working), 1)), floats[working]])
            weights = float_weights(rows, target)
            working, residual = working[weights > 0], target - weights @ rows
            shortfall = some @ residual[1:]
            short = np.flatnonzero(shortfall > -residual[0] / 4)  # Part of the best margin will do.
            short = short[some[short].any(axis=1)]
            if residual[0] < 1e-14 or not len(short):
                break
            short = short[np.argsort(-shortfall[short])[:batch]]
            working = np.union1d(working, short if pool is live else pool[short])
    return working


def _inner_point(forms: Forms) -> Integers | list[int]:
    """A point at which every form that is not zero is positive, or else forms that cancel."""
    live, width = forms.nonzero, forms.width
    working: list[int] = _tightest(forms.floats, live).tolist()
    guess = np.linalg.lstsq(forms.floats[working], np.ones(len(working)))[0]
    point = primitive(int(x) for x in np.rint(guess / (abs(guess).max(initial=0) or 1) * 2.0**60))
    while len(wrong := live[forms.least_signs(live, [point]) <= 0]):
        fresh = wrong[np.argsort(forms.floats[wrong] @ Forms.of([point], width).floats[0])]
        working = list(dict.fromkeys(working + fresh[: 2 * width].tolist()))
        found = least_point(
            [(max(map(abs, row)), *row) for row in map(forms.exact, working)], width
        )
        if not any(found.residual):
            return sorted(working[k] for k in found.support)
        point = primitive(negated(found.residual[1:]))
    return point


def span(forms: Forms, level: Sequence[Integers], strict: Any = None) -> Hull:
    """The span of the y with no form negative and ``level`` zero. It stops if a strict one is 0."""
    level, circuits = list(level), list[list[int]]()
    while True:
        space = Subspace.orthogonal_to(level, forms.width)
        if strict is not None and any(strict[circuit].any() for circuit in circuits):
            return Hull(space, forms, circuits, None)
        restricted = forms.restricted(space)
        if strict is not None and strict[restricted.nonzero].sum() < strict.sum():
            return Hull(space, forms, circuits, None)
        found = _inner_point(restricted)
        if isinstance(found, tuple):
            return Hull(space, restricted, circuits, found)
        circuits.append(found)
        level += map(forms.exact, found)


def find_hull(constraints: Constraints) -> Hull:
    forms = constraints.forms
    hull = span(forms, [forms.exact(i) for i in constraints.equations], constraints.strict)
    if constraints.comparisons and hull.space.rank == 1:
        return Hull(hull.space, forms, hull.circuits, None)
    return hull


def minimal_conflict(constraints: Constraints, hull: Hull) -> list[int]:
    """For an empty region: rows that leave nothing, none of which can be spared."""
    forms, equations = constraints.forms, list(constraints.equations)
    tight = sorted({i for circuit in hull.circuits for i in circuit})
    # The circuits' strict rows come first, which mostly spares restricting all others.
    suspects = [i for i in tight if constraints.strict[i]] or np.flatnonzero(
        constraints.strict
    ).tolist()
    restricted = zip(suspects, hull.space.restrict(list(map(forms.exact, suspects))), strict=True)
    if (broken := next((i for i, row in restricted if not any(row)), None)) is not None:
        numbers = tight + equations * 2
        rows = [forms.exact(i) for i in tight + equations] + [
            negated(forms.exact(i)) for i in equations
        ]
        support = nearest(rows, negated(forms.exact(broken))).support
        return sorted({broken, *(numbers[k] for k in support)} - {0})
    for number in tight[::-1]:
        fewer = [i for i in tight if i != number]
        tight = fewer if find_hull(constraints.pick(fewer)).point is None else tight
    return tight
