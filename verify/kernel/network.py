"""Networks of one shape fail on enough copies of a base (Lemma 28 of docs/soundness.md)."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import Any, NamedTuple

from flint import arb, fmpq

from verify.kernel.free import FreeFeatures
from verify.kernel.gap import Side, least_loss
from verify.kernel.kinds import examining
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.profile import real_value
from verify.kernel.vectors import Vector, dot
from verify.kernel.witness import Unread, read, reading_input, require
from verify.model.errors import InputError
from verify.model.instance import Instance, Rule
from verify.model.network_question import NetworkQuestion
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import Real

LOSSES = ("bradley-terry", "exponential", "hinge")  # From 0 to 2^-x, at every -x <= -1.
_MOST_CLEARANCE = 100_000


class Bounds(NamedTuple):
    """On the least losses of one copy."""

    linear_above: fmpq
    linear_below: fmpq
    complying_below: fmpq
    free_below: fmpq


class Network(NamedTuple):
    """Copy i is the base, moved by i*step + i^2*bend."""

    linear: Side
    complying: Side
    free: Side
    bounds: Bounds
    copies: fmpq
    step: tuple[fmpq, fmpq]
    bend: tuple[fmpq, fmpq]
    clearance: int  # Of the linear reward, between one copy and the next.
    spill: fmpq  # At least its loss on all pairs from two copies.


class Base:
    """An instance that the theorem is about. Any other raises InputError."""

    def __init__(self, instance: Instance, axiom: str) -> None:
        rule = instance.rule
        if rule.loss not in LOSSES or replace(rule, loss=Rule.loss) != Rule():
            losses = ", ".join(LOSSES)
            raise InputError("rule", f"must be the plain sum for linear rewards, of {losses}")
        if len(instance.features) != 2 or instance.groups or instance.strengths:
            raise InputError("candidates", "need two features, no groups and no strengths")
        self.problem = problem = Problem(instance, Question(axiom))
        self.points = [_rational(point) for point in problem.profile.points]
        self.directions = []
        for i, voter in enumerate(instance.voters):
            if voter.direction is None:
                raise InputError(f"voters[{i}]", "needs a direction, to judge the copies too")
            given = (real_value(x, "", problem.profile.parameters) for x in voter.direction)
            self.directions.append(_rational(list(given)))
        (self.weight,) = _rational([problem.profile.voter_weight])
        free = FreeFeatures(len(self.points))
        self.free = Objective(free, problem.profile.weight, problem.objective.loss, rule)

    def spread(self, direction: Vector) -> fmpq:
        values = _rational([dot(direction, point) for point in self.points])
        return max(values) - min(values)

    def spill(self, copies: fmpq, clearance: int) -> fmpq:
        return self.weight * len(self.points) ** 2 * (copies - 1) * fmpq(2) ** (1 - clearance)


def _rational(values: Sequence[Real]) -> list[fmpq]:
    kept = [value for value in values if isinstance(value, fmpq)]
    if len(kept) < len(values):
        raise InputError("", "a base needs rational coordinates, directions and weights")
    return kept


def bent_copies(question: NetworkQuestion) -> int:
    """A network is affine on all copies but at most this many."""
    return prod(2 * question.breakpoints * width + 1 for width in question.widths) - 1


def derive_network(instance: Instance, question: NetworkQuestion, given: Unread) -> dict[str, Any]:
    with reading_input():
        base = Base(instance, question.axiom)
    with examining(base.problem, given) as parts:
        witness = read(Network, parts)
        _check_bounds(base, witness)
    _check_layout(base, witness)
    above, below, complying, free = witness.bounds
    bar = witness.copies * complying - bent_copies(question) * (complying - free)
    reached = witness.copies * above + witness.spill
    require(reached < bar, "witness.copies", "are too few for these widths")
    forced = {(winner, loser) for winner, loser, _ in witness.complying.forces}
    return {
        "verdict": "violated",
        "copies": to_fraction(witness.copies),
        "step": list(map(to_fraction, witness.step)),
        "bend": list(map(to_fraction, witness.bend)),
        "pairs": base.problem.stated(forced),
        "bar": to_fraction(bar),
        "reached": to_fraction(reached),
        "slack": to_fraction(bar - reached),
        "inverted_at_least": to_fraction(fmpq(((bar - reached) / (complying - below)).ceil())),
    }


def _check_bounds(base: Base, witness: Network) -> None:
    objective, demands = base.problem.objective, base.problem.demands.pairs
    above, below, complying, free = map(arb, witness.bounds)
    linear = least_loss(objective, (), witness.linear, "witness.linear")
    require(below <= linear <= above, "witness.bounds", "do not hold for linear rewards")
    found = least_loss(objective, demands, witness.complying, "witness.complying")
    require(complying <= found, "witness.bounds", "do not hold under the demands")
    found = least_loss(base.free, (), witness.free, "witness.free")
    require(free <= found, "witness.bounds", "do not hold for free rewards")
    require(above < complying, "witness.bounds", "do not show that the demands cost anything")


def _check_layout(base: Base, witness: Network) -> None:
    copies, step, bend, clearance = witness.copies, witness.step, witness.bend, witness.clearance
    require(copies.q == 1 and copies >= 3, "witness.copies", "must be a whole number, at least 3")
    require(1 <= clearance <= _MOST_CLEARANCE, "witness.clearance", "must be 1 to 100,000")
    require(base.spill(copies, clearance) <= witness.spill, "witness.spill", "is too small")

    area = abs(step[0] * bend[1] - step[1] * bend[0])  # Both spreads are this many times too long.
    along, across = base.spread([bend[1], -bend[0]]), base.spread([step[1], -step[0]])
    convex = area - across > 2 * along * (copies - 2)
    require(convex, "witness.bend", "does not put the copies in convex position")

    rising = [(direction, 0) for direction in base.directions] + [(witness.linear.theta, clearance)]
    for direction, room in rising:
        forward, aside = _rational([dot(direction, step), dot(direction, bend)])
        least = forward + min(aside, (2 * copies - 3) * aside)
        require(least > base.spread(direction) + room, "witness.step", "does not part the copies")
