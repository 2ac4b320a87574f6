"""No dropped votes bring a rival level with the leader (Lemma 40 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import arb, fmpq

from verify.kernel.leaderboard.confinement import Confinement
from verify.kernel.leaderboard.tally import Chance, Drops, Metric, Tally
from verify.kernel.vectors import ball_dot
from verify.kernel.witness import require

_TOO_CLOSE = "does not keep the rival from the leader"


class Parting(NamedTuple):
    """At ``level`` the two are equal. From ``level`` + u, the loss rises along ``probe`` + u."""

    rival: int
    level: Sequence[fmpq]
    probe: Sequence[fmpq]


def check_parting(
    tally: Tally, drops: Drops, near: Confinement, leader: int, witness: Parting
) -> None:
    level = tally.point(witness.level, "witness.level")
    equal = witness.level[leader] == witness.level[witness.rival]
    require(equal, "witness.level", "must give the leader and the rival one strength")
    chances = tally.chances(level)
    probes = tally.margins(tally.point(witness.probe, "witness.probe"))
    shifts = tally.margins([a - b for a, b in zip(level, near.theta, strict=True)])
    curves = list(map(_least_curve, chances, probes, shifts, near.reach))

    # If its margin moves by t, a vote adds at least constant + linear*t + quadratic*t^2.
    constants, linears, quadratics = [], [], []
    for e, score, weight in tally.batches:
        win, lose = chances[e]
        constants.append(weight * probes[e] * (win - score))
        linears.append(weight * (probes[e] * win * lose + win - score))
        quadratics.append(weight * curves[e])
    metric = Metric(tally, tally.totals(drops.counts, quadratics), [leader, witness.rival])
    squares = list(map(metric.square, tally.vectors))
    matchups = [e for e, _, _ in tally.batches]
    kept = 1 - drops.top(x * squares[e] for x, e in zip(quadratics, matchups, strict=True))
    require(kept > 0, "witness.probe", _TOO_CLOSE)

    slope = tally.combination(tally.totals(drops.counts, linears))
    step = metric.solve(slope)
    moves = tally.margins(step)
    rise = sum(tally.totals(drops.counts, constants), arb(0)) - ball_dot(slope, step) / (4 * kept)
    lost = drops.top(
        constant + linear * (drops.most * linear * squares[e] - 2 * moves[e]) / (4 * kept)
        for constant, linear, e in zip(constants, linears, matchups, strict=True)
    )
    require(rise > lost, "witness.probe", _TOO_CLOSE)


def _least_curve(chance: Chance, probe: arb, shift: arb, reach: arb) -> arb:
    """The factor of t^2, for every t within ``reach`` of minus ``shift``."""
    below, above = chance.secants(reach + shift.max(0), reach + (-shift).max(0))
    slope, far = chance.win * chance.lose, reach + abs(shift)
    third = (slope * far.exp()).min(arb(1) / 8)  # It bounds the logistic's third derivative.
    second = slope * (chance.lose - chance.win)
    return below.min(above) + probe * second / 2 - abs(probe) * far * third / 6
