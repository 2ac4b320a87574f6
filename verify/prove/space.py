"""Proposals for PO over all of R^n: a wrong direction, or a place in the voters' cone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import asin, degrees

import numpy as np
from flint import ctx, fmpq, fmpq_mat

from verify.kernel.outcome import Value, as_ball
from verify.kernel.problem import Problem
from verify.kernel.regions.linear import directions, negated
from verify.kernel.space import derive_space, voter_directions
from verify.model.errors import CertificateError, UndecidedError
from verify.model.system import Integers
from verify.prove.proposal import Proof
from verify.solvers.nearest import least_point, nearest, unit_rows


def _whole(vector: Sequence[Value]) -> tuple[Integers, fmpq]:
    """An integer vector that is exactly or nearly this one times the factor."""
    with ctx.workprec(192):
        near = [x if isinstance(x, fmpq) else as_ball(x).mid().fmpq() for x in vector]
    (whole,) = directions(fmpq_mat([near]))
    return whole, next((a / b for a, b in zip(whole, near, strict=True) if a), fmpq(1))


def _strict(rows: Sequence[Integers]) -> list[Integers]:
    return [(max(map(abs, row)) or 1, *row) for row in rows]


def _simplified(direction: Integers) -> Iterator[list[str]]:
    """Short forms of a direction, and at last itself."""
    largest = max(map(abs, direction))
    for scale in (1, 2, 3, 5, 10, 30, 100, 10**3, 10**6, 10**12):
        yield [str((2 * x * scale + largest) // (2 * largest)) for x in direction]
    yield [str(fmpq(x)) for x in direction]


def propose_space(problem: Problem, proof: Proof) -> tuple[dict[str, object], dict[str, object]]:
    """A witness, and the uncertified angle between the reward and the voters' cone."""
    voters, factors = zip(*map(_whole, voter_directions(problem)), strict=True)
    width, optimum = problem.features.width, proof.findings.optimum
    witness: dict[str, object] = {"reward": [proof.kind, proof.witness]}

    def multipliers(support: list[int], weights: list[fmpq], scale: fmpq) -> dict[str, object]:
        shares = dict(zip(support, weights, strict=True))
        return {"multipliers": [str(shares.get(i, 0) * f / scale) for i, f in enumerate(factors)]}

    if optimum is None:
        return witness, {}
    agreed = least_point(_strict(voters), width)
    if not any(agreed.residual):
        return witness | multipliers(agreed.support, agreed.weights, fmpq(1)), {}
    coefficients = [t for t in optimum.coefficients or () if t is not None]
    if len(coefficients) < width:
        raise UndecidedError("the comparisons leave a coefficient open; add a ridge")
    theta, scale = _whole(coefficients)
    closest = nearest(voters, theta)
    sine = np.prod(unit_rows([closest.residual, theta], width), axis=0).sum()
    notes: dict[str, object] = {"angle_degrees": degrees(asin(min(1.0, abs(sine))))}
    if not closest.support and any(theta):  # The reward is more than a right angle from them all.
        cosines = unit_rows(voters, width) @ unit_rows([theta], width)[0]
        notes["angle_degrees"] = degrees(float(np.arccos(cosines.max().clip(-1, 1))))
    trials: list[dict[str, object]]
    if any(closest.residual):
        wrong = least_point(_strict([*voters, negated(theta)]), width).residual[1:]
        trials = [{"direction": x} for x in _simplified(negated(wrong))]
    else:
        inside: dict[str, object] = {"direction": [str(fmpq(-x)) for x in agreed.residual[1:]]}
        exact = multipliers(closest.support, closest.weights, scale)
        trials = [inside | exact, inside | {"basis": closest.support}]
    for trial in trials:
        with suppress(CertificateError):
            derive_space(problem, witness | trial)
            return witness | trial, notes
    raise UndecidedError("the reward could not be told apart from the edge of the voters' cone")
