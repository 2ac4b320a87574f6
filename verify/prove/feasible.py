"""A reward that respects some pairs, or a conflict among them. Floats only guess."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.features import Features, PolynomialFeatures
from verify.kernel.profile import Pair
from verify.kernel.rank import rational_matrix
from verify.kernel.regions.linear import directions
from verify.kernel.vectors import dot
from verify.model.errors import UndecidedError
from verify.model.symbolic import Real, sign
from verify.solvers.floats import float_table
from verify.solvers.nearest import Nearest, float_weights, least_point, normalised
from verify.solvers.whitening import dyadic


@dataclass(frozen=True)
class Conflict:
    """Pairs whose differences of features cancel under these positive multipliers."""

    pairs: list[Pair]
    multipliers: list[fmpq]

    def rows(self) -> list[tuple[int, int, fmpq]]:
        return [(*pair, y) for pair, y in zip(self.pairs, self.multipliers, strict=True)]


class Respecter:
    """Solves for one reward class, as often as it is asked."""

    def __init__(self, features: Features) -> None:
        self.features = features
        if isinstance(features, PolynomialFeatures):
            table = np.nan_to_num(float_table(features, [0] * features.size), posinf=0, neginf=0)
            self._scale = np.maximum(np.abs(table).max(axis=0), 1e-150)
            self._table = table / self._scale

    def respects(
        self, theta: Sequence[Real], pairs: Sequence[Pair], tying: Collection[Pair]
    ) -> bool:
        features = self.features
        rewards: Any
        if isinstance(features, PolynomialFeatures) and 20 * len(pairs) < features.size:
            rewards = {c: dot(features.rows[c], theta) for pair in pairs for c in pair}
        else:
            rewards = features.exact_rewards(theta)
        return all(sign(rewards[a] - rewards[b]) >= ((a, b) not in tying) for a, b in pairs)

    def solve(self, pairs: Sequence[Pair], tying: Collection[Pair] = ()) -> list[fmpq] | Conflict:
        """Every winner is to be strictly ahead, except in the pairs that are ``tying``."""
        if not isinstance(self.features, PolynomialFeatures) or not pairs:
            return self._by_graph(pairs)
        theta, support = self.guess(pairs, tying)
        if theta is not None and self.respects(theta, pairs, tying):
            return theta
        chosen = [pairs[i] for i in support]
        if chosen and isinstance(found := self._exactly(chosen, tying), Conflict):
            return found
        return self._exactly(pairs, tying)

    def guess(
        self, pairs: Sequence[Pair], tying: Collection[Pair]
    ) -> tuple[list[fmpq] | None, list[int]]:
        """A theta if floats find one, and the positions of the pairs that bind it or conflict."""
        winners, losers = np.transpose(pairs)
        heights = [float(pair not in tying) for pair in pairs]
        rows = normalised(
            np.column_stack([heights, normalised(self._table[winners] - self._table[losers])])
        )
        weights = float_weights(rows, np.eye(1, rows.shape[1])[0])
        theta = (weights @ rows)[1:]
        found = dyadic(theta / self._scale) if np.abs(theta).max() > 1e-12 else None
        return found, np.flatnonzero(weights > 0).tolist()

    def _exactly(self, pairs: Sequence[Pair], tying: Collection[Pair]) -> list[fmpq] | Conflict:
        width = self.features.width
        matrix = rational_matrix(self.features.vectors([pair[::-1] for pair in pairs]), width)
        if matrix is None:
            raise UndecidedError("showing that pairs conflict needs rational coordinates")
        whole = [tuple(map(int, row)) for row in matrix.numer_denom()[0].tolist()]
        rows = [
            (0 if pair in tying else max(map(abs, row)) or 1, *row)
            for pair, row in zip(pairs, whole, strict=True)
        ]
        return _read(least_point(rows, width), pairs)

    def _by_graph(self, pairs: Sequence[Pair]) -> list[fmpq] | Conflict:
        """Free rewards can respect any pairs that form no cycle."""
        sorter = TopologicalSorter[int]()
        for winner, loser in pairs:
            sorter.add(loser, winner)
        try:
            place = {c: i for i, c in enumerate(sorter.static_order())}
        except CycleError as error:
            cycle = list(pairwise(error.args[1]))
            return Conflict(cycle, [fmpq(1)] * len(cycle))
        return [fmpq(-place.get(c, 0)) for c in range(self.features.width)]


def _read(found: Nearest, pairs: Sequence[Pair]) -> list[fmpq] | Conflict:
    if any(found.residual):
        return [fmpq(-x) for x in found.residual[1:]]
    (whole,) = directions(fmpq_mat([found.weights]))
    return Conflict([pairs[i] for i in found.support], list(map(fmpq, whole)))
