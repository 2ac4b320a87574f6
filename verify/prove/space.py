"""Proposals for PO over all of R^n: a wrong direction, or a place in the voters' cone."""

from collections.abc import Iterator, Sequence
from math import asin, degrees

import numpy as np
from flint import ctx, fmpq, fmpq_mat

from verify.kernel.problem import Problem
from verify.kernel.regions.linear import directions, negated
from verify.kernel.space import Space, require_true_directions, voter_directions
from verify.kernel.values import Value, as_ball
from verify.model.errors import UndecidedError
from verify.model.system import Integers
from verify.prove.optimum import rehearsed
from verify.prove.proposal import Proofs, written
from verify.solvers.nearest import Nearest, least_point, nearest, unit_rows


def _whole(vector: Sequence[Value]) -> tuple[Integers, fmpq]:
    """An integer vector that is exactly or nearly this one times the factor."""
    with ctx.workprec(192):
        near = [x if isinstance(x, fmpq) else as_ball(x).mid().fmpq() for x in vector]
    (whole,) = directions(fmpq_mat([near]))
    return whole, next((a / b for a, b in zip(whole, near, strict=True) if a), fmpq(1))


def _strict(rows: Sequence[Integers]) -> list[Integers]:
    return [(max(map(abs, row)) or 1, *row) for row in rows]


def _simplified(direction: Integers) -> Iterator[list[fmpq]]:
    """Short forms of a direction, and at last itself."""
    largest = max(map(abs, direction))
    for scale in (1, 2, 3, 5, 10, 30, 100, 10**3, 10**6, 10**12):
        yield [fmpq((2 * x * scale + largest) // (2 * largest)) for x in direction]
    yield list(map(fmpq, direction))


def space_proofs(problem: Problem, fits: Proofs, info: dict[str, object]) -> Proofs:
    """``info`` gets the angle between the reward and the voters' cone, which is not certified."""
    voters, factors = zip(*map(_whole, voter_directions(problem)), strict=True)
    require_true_directions(problem.profile)
    (reward, outcome), width = rehearsed(problem, fits), problem.features.width

    def shares(found: Nearest, scale: fmpq) -> list[fmpq]:
        weights = dict(zip(found.support, found.weights, strict=True))
        return [weights.get(i, 0) * factor / scale for i, factor in enumerate(factors)]

    agreed = least_point(_strict(voters), width)
    if outcome is None or not any(agreed.residual):
        cancelling = () if outcome is None else shares(agreed, fmpq(1))
        yield "space/1", written(Space(reward, multipliers=cancelling))
        return
    with ctx.workprec(outcome.bits):
        coefficients = [t for t in outcome.coefficients() or () if t is not None]
    if len(coefficients) < width:
        raise UndecidedError("the comparisons leave a coefficient open; add a ridge")
    theta, scale = _whole(coefficients)
    closest = nearest(voters, theta)
    sine = np.prod(unit_rows([closest.residual, theta], width), axis=0).sum()
    info["angle_degrees"] = degrees(asin(min(1.0, abs(sine))))
    if not closest.support and any(theta):  # The reward is more than a right angle from them all.
        cosines = unit_rows(voters, width) @ unit_rows([theta], width)[0]
        info["angle_degrees"] = degrees(float(np.arccos(cosines.max().clip(-1, 1))))
    if any(closest.residual):
        wrong = least_point(_strict([*voters, negated(theta)]), width).residual[1:]
        trials = [Space(reward, x) for x in _simplified(negated(wrong))]
    else:
        inside = Space(reward, [fmpq(-x) for x in agreed.residual[1:]])
        trials = [
            inside._replace(multipliers=shares(closest, scale)),
            inside._replace(basis=closest.support),
        ]
    for trial in trials:
        yield "space/1", written(trial)
    raise UndecidedError("the reward could not be told apart from the edge of the voters' cone")
