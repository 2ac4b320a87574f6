"""The whole set of minimisers of the hinge loss, by duality (Lemma 5 of docs/soundness.md)."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from verify.kernel.demands import Demands
from verify.kernel.objective import Objective, combination
from verify.kernel.outcome import Judgement, judgement
from verify.kernel.profile import Pair
from verify.kernel.stationary import (
    Exact,
    Stationary,
    exact_rewards,
    kink_sides,
    room_left,
    stationary_slopes,
)
from verify.kernel.values import NO, UNKNOWN, YES, Truth, is_met
from verify.kernel.vectors import dot
from verify.kernel.witness import read, require, require_positions, sized
from verify.model.losses import HINGE
from verify.model.symbolic import ONE, ZERO, Real, sign, total


class DualBound(NamedTuple):
    margins: Sequence[tuple[int, Real]]
    multipliers: Sequence[tuple[int, Real]]
    residual: Real


class HingeFace(NamedTuple):
    theta: Sequence[Real]
    kinks: Sequence[tuple[int, Real]]
    points: Sequence[Sequence[Real]]
    bounds: Sequence[DualBound]
    pairs: Sequence[tuple[int, int]] = ()  # In ``margins``, these follow the comparisons.


def check_face(objective: Objective, given: object) -> Exact:
    """No ridge, and no bound that bites: the minimisers may disagree."""
    witness = read(HingeFace, given)
    require(
        objective.loss is HINGE and objective.ridge == 0, "kind", "needs the hinge and no ridge"
    )
    slopes = stationary_slopes(objective, Stationary(witness.theta, ZERO, witness.kinks))
    inside = sign(room_left(objective, witness.theta)) > 0
    require(inside, "witness.theta", "is not strictly inside the norm bound")
    sides = kink_sides(objective, witness.theta)
    kinks = [j for j, side in enumerate(sides) if side == 0]
    strict = all(sign(slopes[j] * (1 - slopes[j])) > 0 for j in kinks)
    require(strict, "witness.kinks", "every slope at the kink must be strictly between 0 and 1")

    ends = [c for pair in witness.pairs for c in pair]
    require_positions(ends, objective.features.size, "witness.pairs")
    pairs = [*objective.pairs, *witness.pairs]
    points = [_point_on_face(objective, sides, theta) for theta in (witness.theta, *witness.points)]
    bounds = [_dual_bound(objective, sides, pairs, bound) for bound in witness.bounds]
    return _Face(objective, witness.theta, sides, points, bounds)


def _point_on_face(objective: Objective, sides: Sequence[int], theta: Sequence[Real]) -> list[Real]:
    """Check that a point is a minimiser, and give its rewards."""
    sized(theta, objective.features.width, "witness.points")
    inside = sign(room_left(objective, theta)) >= 0
    require(inside, "witness.points", "a point is outside the norm bound")
    own = kink_sides(objective, theta)
    on_face = all(here in (0, side) for here, side in zip(own, sides, strict=True))
    require(on_face, "witness.points", "a point is not a minimiser")
    return exact_rewards(objective, theta)


def _dual_bound(
    objective: Objective, sides: Sequence[int], pairs: Sequence[Pair], bound: DualBound
) -> tuple[dict[Pair, Real], Real]:
    """A weighted sum of margins, and a number that it exceeds at no minimiser."""
    place, multipliers, residual = "witness.bounds", dict(bound.multipliers), bound.residual
    require(bool(bound.margins), place, "must be about some pairs")
    require_positions([j for j, _ in bound.margins], len(pairs), place)
    require_positions(multipliers, len(sides), place)
    factors = {pairs[j]: factor for j, factor in bound.margins}
    signed = all(sign(z) * sides[j] >= 0 for j, z in multipliers.items())
    require(signed, place, "a multiplier has the wrong sign")
    terms = [(pairs[j], z) for j, z in multipliers.items()]
    terms += [(pair, -factor) for pair, factor in factors.items()]
    rest = objective.features.combine(combination(terms))
    covered = sign(residual) >= 0 and sign(residual * residual - dot(rest, rest)) >= 0
    require(covered, place, "the multipliers leave more than the stated residual")
    require(objective.bound is not None or residual == 0, place, "a residual needs a norm bound")
    return factors, total(multipliers.values()) + residual * (objective.bound or ZERO)


class _Face(Exact):
    """``points`` has the rewards of some minimisers."""

    def __init__(
        self,
        objective: Objective,
        theta: Sequence[Real],
        sides: Sequence[int],
        points: Sequence[Sequence[Real]],
        bounds: Sequence[tuple[Mapping[Pair, Real], Real]],
    ) -> None:
        side_of = dict(zip(objective.pairs, sides, strict=True))
        super().__init__(objective, theta, [pair for pair in side_of if side_of[pair] == 0])
        self._points, self._bounds = points, bounds
        # No minimiser has a margin below its floor or above its ceiling.
        self._floors: dict[Pair, Real] = {pair: ONE for pair in side_of if side_of[pair] < 0}
        self._ceilings: dict[Pair, Real] = {}
        for factors, ceiling in bounds:
            (pair, factor), *others = factors.items()
            if not others and factor == 1:
                self._ceilings[pair] = ceiling
            if not others and factor == -1 and side_of.get(pair, 0) >= 0:
                self._floors[pair] = -ceiling

    def _met(self, demands: Demands, pair: Pair) -> list[bool]:
        """Whether each of the points meets the demand."""
        margins = (rewards[pair[0]] - rewards[pair[1]] for rewards in self._points)
        return [is_met(margin, demands.may_tie(pair)) is YES for margin in margins]

    def _limits(self, pairs: Sequence[Pair], proved: Mapping[Pair, Real]) -> dict[Pair, Real]:
        """The floors or the ceilings of these pairs. A shared margin is both."""
        found = {pair: proved[pair] for pair in pairs if pair in proved}
        return found | dict(
            compress(zip(pairs, self.at_theta(pairs), strict=True), self.shared(pairs))
        )

    def always(self, demands: Demands) -> list[Truth]:
        floors = self._limits(demands.pairs, self._floors)

        def truth(pair: Pair) -> Truth:
            if pair in floors and is_met(floors[pair], demands.may_tie(pair)) is YES:
                return YES
            return UNKNOWN if all(self._met(demands, pair)) else NO

        return list(map(truth, demands.pairs))

    def judge(self, demands: Demands) -> Judgement:
        met = {pair: self._met(demands, pair) for pair in demands.pairs}
        violations = {
            (a, b): ceiling
            for (a, b), ceiling in self._limits(demands.pairs, self._ceilings).items()
            if is_met(ceiling, demands.may_tie((a, b))) is NO
            and any(sign(rewards[a] - rewards[b] - ceiling) == 0 for rewards in self._points)
        }
        undecided = [pair for pair in met if pair not in violations and not any(met[pair])]
        always_some_fails = any(
            all(pair in met and sign(factor) > 0 for pair, factor in factors.items())
            and is_met(ceiling, all(map(demands.may_tie, factors))) is NO
            for factors, ceiling in self._bounds
        )
        if violations or always_some_fails:
            return Judgement("violated", violations, undecided)
        if all(truth is YES for truth in self.always(demands)):
            return judgement(demands, {}, [])
        all_met = {all(at_point) for at_point in zip(*met.values(), strict=True)}
        return Judgement("ambiguous" if len(all_met) == 2 else "undecided", {}, undecided)
