"""Witnesses that some drops keep the leader, found by the kernel's own bounds in floats."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from flint import fmpq
from scipy.special import expit

from verify.kernel.leaderboard.board import Branch
from verify.kernel.leaderboard.confinement import USUAL_REACH, Fit
from verify.kernel.leaderboard.parting import Parting
from verify.kernel.leaderboard.tally import Drops
from verify.model.fields import rational
from verify.solvers.arena import Design, Floats, largest

_ROUNDS = 40
_FARTHEST = 20  # A reach that grows past this will not settle.
_WIDE = 1.5  # Past this reach, it is the reach that spoils a parting.
_SLACK = 1.001  # Far more than rounding takes.
_ERROR = 1e-10  # Allowed for the rounding of theta.
_PROBES = (1, 2, 0.5, 3, 1.5, 0.25, 5, 8)  # The longest move of a margin along the probe.


def decimals(values: Floats, digits: int = 15) -> list[fmpq]:
    return [rational(f"{x:.{digits}g}", "") for x in values]


def _secants(margins: Floats, down: Floats, up: Floats) -> tuple[Floats, Floats]:
    win, lose, below, above = expit(margins), expit(-margins), np.expm1(down), np.expm1(up)
    return (
        win * lose * below / (down * (1 + lose * below)),
        win * lose * above / (up * (1 + win * above)),
    )


class _Near(NamedTuple):
    reach: Floats
    inverse: Floats
    radius: float


class Leaf:
    """One case of the tree. ``theta`` is the minimiser before any more votes are dropped."""

    def __init__(self, design: Design, drops: Drops, theta: Floats) -> None:
        self._design, self._theta, self._most = design, theta, drops.most
        self._counts = np.array(drops.counts)
        self._caps = np.array(drops.caps) if drops.most else np.zeros_like(self._counts)
        self.tries = 1  # How many bounds it has worked on.

    def _top(self, values: Floats) -> float:
        return float(largest(values, self._caps, self._most) @ values)

    def _confined(self) -> _Near | None:
        """Widen the reach until the radius that it gives stays inside it."""
        design, e = self._design, self._design.matchup
        margins = design.margins(self._theta)
        excess, reach = expit(margins)[e] - design.score, np.full(len(margins), float(USUAL_REACH))
        gradient = design.combination(self._counts * design.derivatives(self._theta)[0])
        for _ in range(_ROUNDS):
            below, above = _secants(margins, reach, reach)
            inverse = design.inverse(self._counts * design.weight * np.minimum(below, above)[e])
            if inverse is None:
                return None
            lengths = np.sqrt(design.squares(inverse))
            pulls = np.maximum((above * reach)[e] + excess, (below * reach)[e] - excess)
            error = np.sqrt(abs(gradient @ inverse @ gradient))
            radius = _SLACK * (error + self._top(design.weight * lengths[e] * pulls))
            if (radius * lengths < reach).all():
                return _Near(reach, inverse, radius)
            if not radius * lengths.max() < _FARTHEST:
                return None
            reach = np.maximum(1.02 * radius * lengths, float(USUAL_REACH))
        return None

    def leads(self, ahead: int, behind: int) -> bool:
        """Whether the kernel will see this lead, after any of the drops."""
        return (near := self._confined()) is not None and self._clears(near, ahead, behind)

    def _clears(self, near: _Near, ahead: int, behind: int) -> bool:
        q = self._design.lead_vector(ahead, behind)
        return bool(q @ self._theta > near.radius * np.sqrt(q @ near.inverse @ q) + _ERROR)

    def branch(self, leader: int) -> Branch | None:
        """A proof of the case, or else a split on the batch that most stands in its way."""
        design, theta, partings = self._design, self._theta, []
        slopes, curvatures = design.derivatives(theta)
        if (inverse := design.inverse(self._counts * curvatures)) is None:
            return None
        pulls = np.abs(slopes) * np.sqrt(design.squares(inverse))[design.matchup]
        if (near := self._confined()) is None:
            return self._split(pulls)
        for rival in map(int, np.argsort(-theta[: design.size])):
            if rival != leader and not self._clears(near, leader, rival):
                self.tries += 1
                influence = design.influence(theta, inverse, leader, rival)
                if (parting := self._parting(near, influence, leader, rival)) is None:
                    return self._split(pulls if near.reach.max() > _WIDE else influence)
                partings.append(parting)
        reach = decimals(near.reach, 5) if self._caps.any() else ()
        return Branch(None, Fit(decimals(theta), reach), partings or ())

    def _split(self, urgency: Floats) -> Branch | None:
        if not self._caps.any():
            return None
        room = np.minimum(self._caps, self._most)
        batch = int(np.argmax(np.where(room > 0, urgency * np.sqrt(room), -np.inf)))
        return Branch((batch, (int(room[batch]) + 1) // 2))

    def _parting(self, near: _Near, influence: Floats, leader: int, rival: int) -> Parting | None:
        if not self._theta[leader] - self._theta[rival] > _ERROR:
            return None
        for level, direction in self._levels(influence, leader, rival):
            for size in _PROBES:
                if self._parts(near, level, size * direction, [leader, rival]):
                    return Parting(rival, decimals(level, 9), decimals(size * direction, 9))
        return None

    def _levels(
        self, influence: Floats, leader: int, rival: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """Where the two would tie if the worst votes went, and the way that the lead falls."""
        design, start = self._design, self._theta.copy()
        start[[leader, rival]] = start[[leader, rival]].mean()
        worst = largest(influence, self._caps, self._most)
        for share in (0.5, 1, 0):
            level = design.fit(self._counts - share * worst, start, [leader, rival])
            if level is not None:
                inverse = design.inverse(self._counts * design.derivatives(level)[1])
                if inverse is not None:
                    direction = inverse[rival] - inverse[leader]
                    yield level, direction / np.abs(design.margins(direction)).max()

    def _parts(self, near: _Near, level: Floats, probe: Floats, pinned: list[int]) -> bool:
        design, counts, e = self._design, self._counts, self._design.matchup
        margins, probes = design.margins(level), design.margins(probe)
        shifts = design.margins(level - self._theta)
        down, up = near.reach + np.maximum(shifts, 0), near.reach + np.maximum(-shifts, 0)
        win, lose, far = expit(margins), expit(-margins), near.reach + np.abs(shifts)
        third = np.minimum(win * lose * np.exp(far), 1 / 8)
        curves = np.minimum(*_secants(margins, down, up)) + probes * win * lose * (lose - win) / 2
        quadratics = design.weight * (curves - np.abs(probes) * far * third / 6)[e]
        if (inverse := design.inverse(counts * quadratics, pinned)) is None:
            return False
        squares = design.squares(inverse)[e]
        if not (kept := 1 - self._top(quadratics * squares)) > _SLACK - 1:
            return False
        slopes, curvatures = design.derivatives(level)
        constants, linears = probes[e] * slopes, probes[e] * curvatures + slopes
        slope = design.combination(counts * linears)
        moves = design.margins(inverse @ slope)[e]
        rise = counts @ constants - slope @ inverse @ slope / (4 * kept)
        spread = linears * (self._most * linears * squares - 2 * moves) / (4 * kept)
        lost = self._top(constants + spread)
        return bool(rise > _SLACK * lost + 1e-8 * (counts @ np.abs(constants)))
