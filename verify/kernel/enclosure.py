"""Enclose the minimisers of a smooth convex loss in a box (Lemmas 1 and 2 of docs/soundness.md)."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.objective import Objective
from verify.kernel.outcome import Minimisers
from verify.kernel.profile import Pair
from verify.kernel.values import Value
from verify.kernel.vectors import dot, length
from verify.kernel.witness import read, require, require_not_negative, require_positions, sized
from verify.model.symbolic import ZERO, Real, ball, sign

_TOO_FAR = "is not proved to be within the radius of a minimiser"


class Curvature(NamedTuple):
    theta: Sequence[Real]
    basis: Sequence[int]
    ties: Sequence[Sequence[int]]
    radius: fmpq | None = None


class StrongConvexity(NamedTuple):
    theta: Sequence[Real]
    multiplier: fmpq
    ties: Sequence[Sequence[int]]
    radius: fmpq | None = None


class _Centre:
    """The witness's point, with the gradient of the loss and every a_j . theta there."""

    def __init__(self, objective: Objective, theta: Sequence[Real]) -> None:
        self.theta = list(map(ball, sized(theta, objective.features.width, "witness.theta")))
        self.gradient, self.arguments = objective.loss_gradient(self.theta)


def _radius(stated: fmpq | None, distance: arb) -> arb:
    """Any positive number is sound here, so one that is left out is made to suit the distance."""
    if stated is None:
        return (2 * distance).abs_upper() + arb(2) ** (-2 * ctx.prec)
    require(stated > 0, "witness.radius", "must be positive")
    return arb(stated)


def check_curvature(objective: Objective, given: object) -> Minimisers:
    """No ridge, and no bound that bites: a basis of comparisons supplies the curvature."""
    witness, features = read(Curvature, given), objective.features
    require(objective.ridge == 0, "kind", "does not apply with a ridge")
    require_positions(witness.basis, len(objective.pairs), "witness.basis")
    pairs = [objective.pairs[j] for j in witness.basis]
    reach = features.reach(pairs)
    require(all(r.is_finite() for r in reach), "witness.basis", "is not proved independent")
    everything = len(pairs) == features.width
    spanning = everything or all(features.spanned(pairs, objective.pairs))
    require(spanning, "witness.basis", "does not span all comparisons")

    centre = _Centre(objective, witness.theta)
    pull = sum((r * abs(g) for r, g in zip(reach, centre.gradient, strict=True)), start=arb(0))
    curvatures = partial(objective.curvatures, witness.basis, centre.arguments)
    weakest = min((c.lower() for c in curvatures(arb(0))), default=arb(1))
    radius = _radius(witness.radius, pull / weakest)
    require(all(pull < c * radius for c in curvatures(radius)), "witness.theta", _TOO_FAR)
    box = [t + arb(0, r * radius) for t, r in zip(centre.theta, reach, strict=True)]
    if objective.bound is not None:
        inside = length(box) < arb(objective.bound)
        require(inside, "witness.theta", "is not strictly inside the norm bound")
    tied = _tied(objective, witness.ties, regularised=False)
    return _Box(objective, centre, box, None if everything else pairs, tied)


def check_strong_convexity(objective: Objective, given: object) -> Minimisers:
    """A ridge, or the multiplier of a norm bound, supplies the curvature."""
    exact, multiplier, ties, stated_radius = read(StrongConvexity, given)
    require_not_negative([multiplier], "witness.multiplier")
    require(sign(objective.ridge + multiplier) > 0, "witness.multiplier", "must be positive")
    if objective.bound is None:
        require(multiplier == 0, "witness.multiplier", "must be 0 without a norm bound")
    room = ZERO if objective.bound is None else objective.bound**2 - dot(exact, exact)
    require(sign(room) >= 0, "witness.theta", "is outside the norm bound")

    centre, stiffness = _Centre(objective, exact), ball(objective.ridge + multiplier)
    residual = length(
        [g + stiffness * t for g, t in zip(centre.gradient, centre.theta, strict=True)]
    )
    distance = 2 * residual / stiffness + (ball(multiplier * room) / stiffness).abs_upper().sqrt()
    radius = _radius(stated_radius, distance)
    require(distance <= radius, "witness.theta", _TOO_FAR)
    box = [t + arb(0, radius) for t in centre.theta]
    found = _Box(objective, centre, box, None, _tied(objective, ties, regularised=True))
    found.may_be_several = objective.ridge == 0
    return found


def _tied(objective: Objective, ties: Sequence[Sequence[int]], *, regularised: bool) -> list[Pair]:
    if not ties:
        return []
    from verify.kernel.ties import proved_ties

    return proved_ties(objective, ties, regularised=regularised)


class _Box(Minimisers):
    """All minimisers give every comparison one margin, and those in ``tied`` the margin 0."""

    def __init__(
        self,
        objective: Objective,
        centre: _Centre,
        box: Sequence[arb],
        fixed: Sequence[Pair] | None,
        tied: Sequence[Pair],
    ) -> None:
        super().__init__(objective, box, fixed)
        self._centre, self._box, self._tied = centre, box, tied

    @cached_property
    def _arguments(self) -> list[arb]:
        return self.objective.arguments(self._box)

    @cached_property
    def _rewards(self) -> list[arb]:
        return self.objective.features.rewards(self._box)

    def _margin(self, pair: Pair) -> arb:
        if (j := self.objective.position.get(pair)) is not None:
            return -self._arguments[j]
        return self._rewards[pair[0]] - self._rewards[pair[1]]

    def at_theta(self, pairs: Sequence[Pair]) -> list[Value]:
        """A ball cannot show a tie, but equal features or the tied comparisons can."""
        features, margins = self.objective.features, list(map(self._margin, pairs))
        near = [pair for pair, x in zip(pairs, margins, strict=True) if x.contains(0)]
        ties = {pair for pair in near if features.alike(*pair)}.union(self._tied)
        rest = [pair for pair in near if pair not in self.objective.position]
        if self._tied and rest:
            ties.update(compress(rest, features.spanned(self._tied, rest)))
        return [ZERO if pair in ties else x for pair, x in zip(pairs, margins, strict=True)]

    def shared(self, pairs: Sequence[Pair]) -> Sequence[bool]:
        if self.fixed is not None and all(pair in self.objective.position for pair in pairs):
            return [True] * len(pairs)
        return super().shared(pairs)

    def relative_rewards(self) -> Sequence[Value]:
        return [ZERO, *(reward - self._rewards[0] for reward in self._rewards[1:])]

    def least_loss(self) -> arb:
        """At most the value at the centre, and at least the tangent's somewhere in the box."""
        objective, centre, ridge = self.objective, self._centre, ball(self.objective.ridge)
        value = objective.total_loss(centre.arguments)
        for t, g, around in zip(centre.theta, centre.gradient, self._box, strict=True):
            value += ridge * t * t / 2 + (g + ridge * t) * (around - t)
        return value / ball(objective.divisor)
