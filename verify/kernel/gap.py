"""What the demands cost in loss, by weak duality (Lemma 22 of docs/soundness.md)."""

from collections.abc import Sequence
from dataclasses import replace
from operator import mul
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.claim import Enclosed, Findings
from verify.kernel.kinds import examining, findings_of, outcome_of
from verify.kernel.objective import Objective, combination
from verify.kernel.outcome import Outcome
from verify.kernel.plackett_luce import RankingObjective
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.vectors import ball_dot, ball_inverse, ball_matrix, dot
from verify.kernel.witness import (
    Proof,
    Unread,
    read,
    require,
    require_not_negative,
    require_positions,
    sized,
)
from verify.model.errors import CertificateError
from verify.model.losses import BRADLEY_TERRY, EXPONENTIAL, HINGE, PROBIT, SQUARED, Loss
from verify.model.symbolic import ZERO, ball, sign

_COMPLYING = ("holds", "vacuous", "ambiguous")  # Some minimiser then meets every demand.


class Side(NamedTuple):
    """A point bounds a least loss from above, and a line under each term bounds it from below."""

    theta: Sequence[fmpq]
    slopes: Sequence[fmpq]
    forces: Sequence[tuple[int, int, fmpq]] = ()  # A demand's winner, loser and multiplier.
    multiplier: fmpq = ZERO  # That of the norm bound.
    brackets: Sequence[tuple[fmpq, fmpq]] = ()  # Around where each line touches the loss.
    solved: Sequence[int] = ()  # Comparisons whose slopes the checker corrects.


class Gap(NamedTuple):
    optimum: Proof | None = None
    free: Side | None = None
    complying: Side | None = None


def derive_gap(problem: Problem, given: Unread) -> Findings:
    with examining(problem, given) as parts:
        optimum, free, complying = read(Gap, parts)
        found = Findings()
        if optimum is not None:
            outcome = outcome_of(problem, optimum)
            found = findings_of(problem, outcome, all_rewards=True)
            if found["verdict"] in _COMPLYING or _complies_with_ties(problem, outcome):
                return found | Findings(price=Enclosed(ZERO))
        if free is None or complying is None:
            raise CertificateError("witness", "needs the sides 'free' and 'complying'")
        price = enclosed_price(problem, free, complying)
        if optimum is None:
            require(price > 0, "witness", "does not show that the demands cost anything")
            require(_attained(problem.objective, free), "witness.free", "shows no minimiser")
            count, assumptions = len(problem.demands.pairs), problem.assumptions
            found = Findings(verdict="violated", demanded_count=count, assumptions=assumptions)
        return found | Findings(price=Enclosed(price))


def _complies_with_ties(problem: Problem, outcome: Outcome | None) -> bool:
    if outcome is None:
        return False
    with ctx.workprec(outcome.bits):
        return outcome.judge(replace(problem.demands, ties="pass")).verdict in _COMPLYING


def enclosed_price(problem: Problem, free: Side, complying: Side) -> arb:
    objective = problem.objective
    least = least_loss(objective, (), free, "witness.free")
    least_complying = least_loss(objective, problem.demands.pairs, complying, "witness.complying")
    return (least_complying - least) / ball(objective.divisor)


def least_loss(objective: Objective, demands: Sequence[Pair], side: Side, place: str) -> arb:
    """Enclose the infimum of L over the points in the bound that meet the demands, or tie."""
    return loss_floor(objective, demands, side, place).union(
        loss_at(objective, demands, side.theta, f"{place}.theta")
    )


def loss_at(
    objective: Objective, demands: Sequence[Pair], theta: Sequence[fmpq], place: str
) -> arb:
    rewards = objective.features.exact_rewards(sized(theta, objective.features.width, place))
    square, bound = dot(theta, theta), objective.bound
    require(bound is None or sign(bound**2 - square) >= 0, place, "is outside the norm bound")
    require(all(sign(rewards[a] - rewards[b]) >= 0 for a, b in demands), place, "fails a demand")
    arguments = [ball(rewards[b] - rewards[a]) for a, b in objective.pairs]
    return objective.total_loss(arguments) + ball(objective.ridge * square) / 2


def loss_floor(objective: Objective, demands: Sequence[Pair], side: Side, place: str) -> arb:
    """This ball holds a number that L is not below, at any of those points."""
    count, features = len(objective.pairs), objective.features
    forces = [((winner, loser), force) for winner, loser, force in side.forces]
    demanded = set(demands).issuperset(pair for pair, _ in forces)
    require(demanded, f"{place}.forces", "must be on demanded pairs")
    require_not_negative([force for _, force in forces], f"{place}.forces")
    require_not_negative([side.multiplier], f"{place}.multiplier")
    bounded = objective.bound is not None
    require(bounded or side.multiplier == 0, f"{place}.multiplier", "needs a norm bound")

    stated = sized(side.slopes, count, f"{place}.slopes")
    pulls = zip(objective.pairs, map(mul, objective.weights, stated), strict=True)
    residual = list(map(ball, features.combine(combination([*pulls, *forces]))))
    slopes, stiffness, cost = list(map(arb, stated)), objective.ridge + side.multiplier, arb(0)
    if stiffness != 0:
        cost = ball_dot(residual, residual) / ball(2 * stiffness)
        cost += arb(side.multiplier * (objective.bound or ZERO) ** 2 / 2)
    elif side.solved:
        solve_slopes(objective, slopes, residual, side.solved, f"{place}.solved")
    else:
        require(all(x.is_zero() for x in residual), f"{place}.slopes", "do not cancel exactly")

    if isinstance(objective, RankingObjective):
        lines = [h for stage in objective.stages for h in _entropy(slopes[stage])]
    else:
        lines = heights(objective.loss, slopes, side.brackets, place)
    require(all(h.is_finite() for h in lines), f"{place}.slopes", "are not all slopes of the loss")
    return ball_dot(objective.weight_balls(), lines) - cost


def solve_slopes(
    objective: Objective, slopes: list[arb], residual: list[arb], solved: Sequence[int], place: str
) -> None:
    """Replace some slopes by balls around those that make the residual 0."""
    width = objective.features.width
    require_positions(sized(solved, width, place), len(slopes), place)
    vectors = objective.features.vectors([objective.pairs[j] for j in solved])
    excess = arb_mat(1, width, residual) * ball_inverse(ball_matrix(vectors, width))
    for j, pull in zip(solved, excess.entries(), strict=True):
        slopes[j] -= pull / ball(objective.weights[j])
        slopes[j] += arb(0, arb(2) ** -ctx.prec)  # So it cannot be exactly an end of its range.


def heights(
    loss: Loss, slopes: Sequence[arb], brackets: Sequence[tuple[fmpq, fmpq]], place: str
) -> list[arb]:
    """For each slope s, an h with loss(x) >= s*x + h for all x. It is not finite if s is unfit."""
    if loss is BRADLEY_TERRY:
        return [-_x_log_x(s) - _x_log_x(1 - s) for s in slopes]
    if loss is EXPONENTIAL:
        return [s - _x_log_x(s) for s in slopes]
    if loss is SQUARED:
        return [s - s * s / 4 for s in slopes]
    if loss is HINGE:
        return [s if 0 <= s <= 1 else arb.nan() for s in slopes]
    ends = zip(slopes, sized(brackets, len(slopes), f"{place}.brackets"), strict=True)
    return [_bracketed(loss, s, arb(left), arb(right)) for s, (left, right) in ends]


def _entropy(chances: Sequence[arb]) -> list[arb]:
    """Its terms, for the losers of one stage. The first also has the term of the winner."""
    first, *others = (-_x_log_x(s) for s in chances)
    return [first - _x_log_x(1 - sum(chances, start=arb(0))), *others]


def _x_log_x(x: arb) -> arb:
    return x if x.is_zero() else x * x.log()


def _bracketed(loss: Loss, s: arb, left: arb, right: arb) -> arb:
    """loss(x) - s*x is least between the ends, and there it is above its tangent at the left."""
    if loss is PROBIT and s.is_zero():
        return s
    if not loss.slope(left) < s < loss.slope(right):
        return arb.nan()
    return loss.value(left) - s * left + (loss.slope(left) - s) * (right - left)


def _attained(objective: Objective, free: Side) -> bool:
    """Whether there is a minimiser, once the free side has been accepted."""
    if objective.ridge != 0 or objective.bound is not None or not objective.loss.increasing:
        return True
    ends = (0, 1) if objective.loss is BRADLEY_TERRY else (0,)
    return all(s not in ends for s in free.slopes)
