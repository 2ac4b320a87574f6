"""The objective on a large array of floats (Lemma 26 of docs/floats.md).

Lemmas 1 and 2 run on it unchanged. Whatever it does not override is inherited, and is exact.
"""

from collections.abc import Sequence
from math import fsum
from typing import Any, NamedTuple

import numpy as np
from flint import arb, fmpq

from verify.kernel.lane.comparisons import Comparisons
from verify.kernel.lane.doubles import ROUNDING, Doubles, add, from_balls, multiply
from verify.kernel.lane.features import FloatFeatures, lane_bits
from verify.kernel.lane.losses import LOSSES, SLOPE_ERROR, VALUE_ERROR
from verify.kernel.lane.products import SPAN, around_zero, blocks, largest_size
from verify.kernel.objective import Objective
from verify.kernel.vectors import ball_dot
from verify.kernel.witness import require
from verify.model.lazy import Lazy
from verify.model.losses import NAMED
from verify.model.npy import Array
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ONE

_MOST_ERROR = 2.0**-10  # Of an argument.


class Near(NamedTuple):
    """Each true value is within ``error`` of its entry."""

    values: Doubles
    error: arb

    def ball(self, j: int) -> arb:
        return around_zero(self.error) + float(self.values.high[j]) + float(self.values.low[j])

    def differences(self, plus: Any, minus: Any) -> "Near":
        result, values = Doubles(np.empty(len(plus)), np.empty(len(plus))), self.values
        for j in blocks(len(plus)):
            result.high[j], result.low[j] = add(values.at(plus[j]), values.at(minus[j]).times(-1.0))
        return Near(result, 2 * self.error + 4 * ROUNDING * largest_size(values.high))


class _Arguments(Lazy[arb]):
    """Every a_j . theta, with the loss's slopes there."""

    def __init__(self, arguments: Near, slopes: Near) -> None:
        super().__init__(len(arguments.values.high), arguments.ball)
        self.arguments, self.slopes = arguments, slopes


class FloatObjective(Objective):
    def __init__(self, array: Array, comparisons: Comparisons) -> None:
        instance, counts, denominator = (
            comparisons.instance,
            comparisons.counts,
            comparisons.denominator,
        )
        rule, winners, losers = instance.rule, comparisons.winners, comparisons.losers
        self.features = features = FloatFeatures(array, instance.features)
        self.table, self.comparisons, self.loss = features.table, comparisons, NAMED[rule.loss]
        self.pairs = Lazy(len(counts), lambda j: (int(winners[j]), int(losers[j])))
        self.weights = Lazy(len(counts), lambda j: fmpq(int(counts[j]), denominator))
        self._weight = fmpq(int(counts.sum()), denominator)
        self.divisor = self._weight if rule.reduction == "mean" else ONE
        self.ridge = to_fmpq(rule.ridge) * self.divisor
        self.bound = None if rule.norm_bound is None else to_fmpq(rule.norm_bound)
        self.convexity_proved = True
        self._largest = features.largest
        self._last: tuple[object, Near] | None = None

    @property
    def size(self) -> int:
        return self.features.width

    def rewards(self, theta: Sequence[arb]) -> Near:
        """For every point of the box. Boxes with one centre share the work."""
        require(all(abs(t) < SPAN for t in theta), "witness.theta", "is too large for floats")
        centre, distances = from_balls(theta)
        key = centre.high.tobytes(), centre.low.tobytes(), lane_bits()
        if self._last is None or self._last[0] != key:
            self._last = key, Near(*self.table.times(centre, lane_bits()))
        values, error = self._last[1]
        return Near(values, error + ball_dot(self._largest, distances))

    def loss_gradient(self, theta: Sequence[arb]) -> tuple[list[arb], Sequence[arb]]:
        comparisons, slope = self.comparisons, LOSSES[self.loss.name].slope
        arguments = self.rewards(theta).differences(comparisons.losers, comparisons.winners)
        require(arguments.error < _MOST_ERROR, "witness.theta", "is too rough for floats")
        count = len(self.pairs)
        slopes, forces = (Doubles(np.empty(count), np.empty(count)) for _ in range(2))
        for j in blocks(count):
            slopes.high[j], slopes.low[j] = own = slope(arguments.values.at(j))
            forces.high[j], forces.low[j] = multiply(own, Doubles(comparisons.counts[j], 0.0))
        error = largest_size(slopes.high).max(1) * (SLOPE_ERROR + 2 * arguments.error)
        pulled = self.table.pulled(comparisons.winners, comparisons.losers, forces, lane_bits())
        slack = 2 * self._weight * around_zero(error)
        gradient = [
            g / comparisons.denominator + slack * largest
            for g, largest in zip(pulled, self._largest, strict=True)
        ]
        return gradient, _Arguments(arguments, Near(slopes, error))

    def total_loss(self, arguments: Sequence[arb]) -> arb:
        if not isinstance(arguments, _Arguments):
            return super().total_loss(arguments)
        (x, _), (slopes, error) = arguments.arguments, arguments.slopes
        value, counts = LOSSES[self.loss.name].value, self.comparisons.counts
        terms = (counts[j] * value(x.at(j), slopes.at(j)) for j in blocks(len(counts)))
        total = arb(fsum(fsum(block.tolist()) for block in terms)) / self.comparisons.denominator
        slack = total * VALUE_ERROR + 4 * self._weight * (1 + largest_size(slopes.high)) * error
        return total + around_zero(slack)
