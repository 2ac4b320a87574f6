"""Exact minimisers (Lemma 4 of docs/soundness.md)."""

from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import NamedTuple

from flint import arb, fmpq

from verify.kernel.objective import Objective
from verify.kernel.outcome import Minimisers
from verify.kernel.profile import Pair
from verify.kernel.values import Value
from verify.kernel.vectors import dot
from verify.kernel.witness import read, require, require_positions, sized
from verify.model.losses import HINGE, SQUARED
from verify.model.symbolic import ONE, ZERO, Real, ball, inverse, sign, terms, total


class Stationary(NamedTuple):
    theta: Sequence[Real]
    multiplier: Real
    kinks: Sequence[tuple[int, Real]]  # A comparison at the hinge's kink, and its slope.


class Origin(NamedTuple):
    curved_at: fmpq


def _cleared(values: Sequence[Real]) -> tuple[list[Real], fmpq]:
    """The values times a positive common denominator, and that. Then sums have little to cancel."""
    scale = fmpq(lcm(*{int(c.q) for value in values for c in terms(value).values()}))
    return [value * scale for value in values], scale


def exact_rewards(objective: Objective, theta: Sequence[Real]) -> list[Real]:
    scaled, scale = _cleared(theta)
    return [reward * (1 / scale) for reward in objective.features.exact_rewards(scaled)]


def kink_sides(objective: Objective, theta: Sequence[Real]) -> list[int]:
    """The sign of each 1 + a_j . theta."""
    scaled, scale = _cleared(theta)
    return [sign(scale + x) for x in objective.exact_arguments(scaled)]


class Exact(Minimisers):
    """Minimisers, of which one is known exactly."""

    def __init__(
        self, objective: Objective, theta: Sequence[Real], fixed: Sequence[Pair] | None
    ) -> None:
        super().__init__(objective, theta, fixed)
        self._exact = theta

    @cached_property
    def _rewards(self) -> list[Real]:
        return exact_rewards(self.objective, self._exact)

    def at_theta(self, pairs: Sequence[Pair]) -> list[Real]:
        return [self._rewards[winner] - self._rewards[loser] for winner, loser in pairs]

    def least_loss(self) -> Value:
        objective = self.objective
        gaps = [1 - margin for margin in self.at_theta(objective.pairs)]
        losses = (x * x if objective.loss is SQUARED else x * int(sign(x) > 0) for x in gaps)
        penalty = objective.ridge * dot(self._exact, self._exact) * fmpq(1, 2)
        return (dot(objective.weights, losses) + penalty) * inverse(objective.divisor)


def stationary_slopes(objective: Objective, witness: Stationary) -> list[Real]:
    """Check the Karush-Kuhn-Tucker conditions exactly, and give each comparison's slope."""
    theta, multiplier, kinks = witness
    require(objective.loss in (HINGE, SQUARED), "kind", "needs the hinge or the squared loss")
    room = room_left(objective, sized(theta, objective.features.width, "witness.theta"))
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")
    require(sign(multiplier) >= 0, "witness.multiplier", "must not be negative")
    require(sign(multiplier * room) == 0, "witness.multiplier", "must be 0 off the norm bound")

    sides = kink_sides(objective, theta) if objective.loss is HINGE else []
    slopes: list[Real] = [fmpq(side > 0) for side in sides]
    if objective.loss is SQUARED:
        slopes = [2 * (1 + x) for x in objective.exact_arguments(theta)]
    require_positions([j for j, _ in kinks], len(slopes), "witness.kinks")
    for j, slope in kinks:
        at_kink = objective.loss is HINGE and sides[j] == 0
        require(at_kink, "witness.kinks", f"comparison {j} is not at the kink")
        require(sign(slope * (1 - slope)) >= 0, "witness.kinks", "a slope is outside [0, 1]")
        slopes[j] = slope
    scaled, scale = _cleared(slopes)
    forces = enumerate(w * slope for w, slope in zip(objective.weights, scaled, strict=True))
    gradient = objective.features.combine(objective.combination(forces))
    stiffness = (objective.ridge + multiplier) * scale
    balanced = all(sign(g + stiffness * t) == 0 for g, t in zip(gradient, theta, strict=True))
    require(balanced, "witness.theta", "is not a stationary point")
    return slopes


def room_left(objective: Objective, theta: Sequence[Real]) -> Real:
    """Positive strictly inside the norm bound, and 0 on it."""
    return ONE if objective.bound is None else objective.bound**2 - dot(theta, theta)


def check_stationary(objective: Objective, given: object) -> Minimisers:
    """The squared loss or the hinge, where all minimisers agree on every comparison."""
    witness = read(Stationary, given)
    stationary_slopes(objective, witness)
    if sign(objective.ridge + witness.multiplier) > 0:
        return Exact(objective, witness.theta, None)
    require(objective.loss is SQUARED, "kind", "the hinge may have other minimisers")
    inside = sign(room_left(objective, witness.theta)) > 0
    pinned = inside or all(objective.features.spanned_axes(objective.pairs))
    require(pinned, "witness.theta", "is not strictly inside the norm bound")
    return Exact(objective, witness.theta, objective.pairs)


class _Zero(Exact):
    def least_loss(self) -> arb:
        objective = self.objective
        return (
            ball(total(objective.weights)) * objective.loss.value(arb(0)) / ball(objective.divisor)
        )


def check_origin(objective: Objective, given: object) -> Minimisers:
    """Comparisons that cancel. An analytic loss needs curvature only somewhere, and not at 0."""
    curvature = objective.loss.curvature(arb(read(Origin, given).curved_at))
    require(objective.convexity_proved and curvature > 0, "kind", "needs a strictly convex loss")
    force = objective.features.combine(objective.combination(enumerate(objective.weights)))
    require(all(sign(x) == 0 for x in force), "kind", "the comparisons do not cancel")
    fixed = objective.pairs if objective.ridge == 0 else None
    return _Zero(objective, [ZERO] * objective.features.width, fixed)
