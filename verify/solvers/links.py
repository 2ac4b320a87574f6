"""The comparisons as Newton's method needs them: one link serves a pair and its reverse."""

from collections.abc import Sequence
from itertools import islice

from flint import arb, ctx

from verify.kernel.features import net_forces
from verify.kernel.objective import Objective
from verify.kernel.plackett_luce import RankingObjective
from verify.kernel.profile import Pair

_FLAT_CURVATURE = 2.0**-20


class Links:
    """The force on a link is weight * slope - offset. Only a balanced loss allows merging."""

    def __init__(self, objective: Objective) -> None:
        self.objective, self._precision = objective, 0
        self._terms: dict[Pair, tuple[arb, arb]] = {}

    def terms(self) -> dict[Pair, tuple[arb, arb]]:
        """Each link's weight and offset, to at least the current precision."""
        if self._precision < ctx.prec:
            objective, zero = self.objective, arb(0)
            weights = dict(zip(objective.pairs, objective.weight_balls(), strict=True))
            constant, self._terms, self._precision = 2 * objective.loss.slope(zero), {}, ctx.prec
            for (a, b), weight in weights.items():
                reverse = weights.get((b, a)) if objective.loss.balanced else None
                if reverse is None:
                    self._terms[a, b] = weight, zero
                # The lighter side makes the offset, so that little cancels.
                elif (b, a) not in self._terms and not weight < reverse:
                    self._terms[a, b] = weight + reverse, reverse * constant
        return self._terms

    def net_forces(self, rewards: Sequence[arb]) -> list[arb]:
        terms, slope = self.terms(), self.objective.loss.slope
        forces = (
            weight * slope(rewards[loser] - rewards[winner]) - offset
            for (winner, loser), (weight, offset) in terms.items()
        )
        return net_forces(terms, forces, len(rewards))

    def curvatures(self, theta: Sequence[arb]) -> dict[Pair, arb]:
        """Positive stand-ins for each link's weighted second derivative."""
        if isinstance(self.objective, RankingObjective):
            return _ranking_curvatures(self.objective, theta)
        rewards, curvature = self.objective.features.rewards(theta), self.objective.loss.curvature
        found = {}
        for (winner, loser), (weight, _) in self.terms().items():
            value = curvature(rewards[loser] - rewards[winner]).abs_upper()
            flat = value.is_zero() or value.is_nan()
            found[winner, loser] = weight * (_FLAT_CURVATURE if flat else value)
        return found


def _ranking_curvatures(objective: RankingObjective, theta: Sequence[arb]) -> dict[Pair, arb]:
    """A pair has the product of its two chances, from each stage in which both take part."""
    chances, weights = objective.chances(objective.arguments(theta)), objective.weight_balls()
    found: dict[Pair, arb] = {}
    stages = iter(objective.stages)
    for ranking in objective.rankings:
        earlier = arb(0)  # The squares of the winner's chances in the stages before its own.
        for stage in islice(stages, len(ranking) - 1):
            winner, follower = chances[stage.start]
            squares = earlier + winner * winner
            factor = weights[stage.start] * squares / winner
            for pair, (_, loser) in zip(objective.pairs[stage], chances[stage], strict=True):
                found[pair] = found.get(pair, arb(0)) + factor * loser
            earlier = squares * (follower / winner) ** 2
    return {pair: curvature.mid() for pair, curvature in found.items()}
