"""PO over all of R^n for a linear reward and voters with directions (Lemma 21 of soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.claim import Findings
from verify.kernel.kinds import outcome_of
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile, real_value
from verify.kernel.values import NO, Value, as_ball, is_met
from verify.kernel.vectors import Vector, ball_inverse, ball_matrix, dot
from verify.kernel.witness import (
    Proof,
    read,
    refusing,
    require,
    require_not_negative,
    require_positions,
    sized,
)
from verify.model.errors import InputError, quoted
from verify.model.rationals import to_fraction
from verify.model.symbolic import ZERO, sign


class Space(NamedTuple):
    reward: Proof
    direction: Sequence[fmpq] | None = None  # A unanimous one, unless there is none.
    multipliers: Sequence[fmpq] = ()
    basis: Sequence[int] | None = None


def voter_directions(problem: Problem) -> list[Vector]:
    instance, parameters = problem.profile.instance, problem.profile.parameters
    linear = instance.rule.degree == 1 and not problem.rule.ranks and instance.strengths is None
    directions = [voter.direction or voter.kept_direction or () for voter in instance.voters]
    if problem.question.axiom != "po" or not linear or not all(directions):
        raise InputError("", "the scope 'space' needs PO, a linear reward and voters' directions")
    return [[real_value(x, "voters", parameters) for x in direction] for direction in directions]


def require_true_directions(profile: Profile) -> None:
    """A kept direction speaks for its voter only if it gives that voter's own answers."""
    for i, voter in enumerate(profile.instance.voters):
        if voter.kept_direction is None:
            continue
        place = f"voters[{i}].kept_direction"
        direction = [real_value(x, place, profile.parameters) for x in voter.kept_direction]
        scores = [dot(direction, point) for point in profile.points]
        answers = [(a, b, 1) for a, b in profile.held(voter, place)]
        answers += [(profile.index[a], profile.index[b], 0) for a, b in voter.ties or ()]
        for a, b, order in answers:
            if sign(scores[a] - scores[b]) != order:
                both = f"{quoted(profile.names[a])} and {quoted(profile.names[b])}"
                remedy = "make any change to the original instance, and repair that again"
                raise InputError(place, f"contradicts the voter's answer on {both}; {remedy}")


def derive_space(problem: Problem, given: object) -> Findings:
    voters = voter_directions(problem)
    with refusing():
        require_true_directions(problem.profile)
        return _derive(problem, voters, read(Space, given))


def _derive(problem: Problem, voters: Sequence[Vector], witness: Space) -> Findings:
    found = Findings(verdict="no-minimiser", assumptions=problem.assumptions)
    if (outcome := outcome_of(problem, witness.reward)) is None:
        return found
    if witness.direction is None:
        opposed = combines_to(voters, witness.multipliers, [ZERO] * problem.features.width)
        require(opposed, "witness.multipliers", "do not make the voters cancel")
        return found | Findings(verdict="vacuous")
    x = sized(witness.direction, width := problem.features.width, "witness.direction")
    require(all(sign(dot(v, x)) > 0 for v in voters), "witness.direction", "is not unanimous")
    with ctx.workprec(outcome.bits):
        theta = [arb.nan() if t is None else t for t in outcome.coefficients() or ()]
    exact = [t for t in theta if not isinstance(t, arb)]
    column = arb_mat(width, 1, list(map(as_ball, theta)))
    gain: Value = dot(exact, x) if len(exact) == width else (ball_matrix([x], width) * column)[0, 0]
    if is_met(gain, tie_allowed=False) is NO:
        return found | Findings(verdict="violated", direction=list(map(to_fraction, x)))
    if witness.basis is None:
        inside = len(exact) == width and combines_to(voters, witness.multipliers, exact)
    else:
        require_positions(
            sized(witness.basis, width, "witness.basis"), len(voters), "witness.basis"
        )
        distinct = len(set(witness.basis)) == width
        require(distinct, "witness.basis", "lists a voter twice, so its cone is flat")
        rows = ball_matrix([voters[i] for i in witness.basis], width)
        inside = all(share > 0 for share in (ball_inverse(rows.transpose()) * column).entries())
    require(inside, "witness", "does not put the reward inside the voters' cone")
    return found | Findings(verdict="holds")


def combines_to(voters: Sequence[Vector], shares: Sequence[fmpq], target: Vector) -> bool:
    """Whether the shares, none negative and not all zero, take the voters to the target."""
    require_not_negative(sized(shares, len(voters), "witness"), "witness")
    sums = (dot(shares, column) for column in zip(*voters, strict=True))
    return any(shares) and all(sign(a - b) == 0 for a, b in zip(sums, target, strict=True))
