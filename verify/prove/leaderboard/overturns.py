"""Few votes, or few rows, without which another id leads: drop the most telling, and fit again."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from verify.kernel.leaderboard.tally import Drops
from verify.prove.leaderboard.leaves import Leaf
from verify.solvers.arena import Design, Floats, largest

_RIVALS = 6
_FITS = 150  # For each rival.
_MOST_RETURNED = 40


class Upset(NamedTuple):
    taken: Floats  # How many of each bundle are dropped.
    rival: int
    theta: Floats


class Search:
    """A bundle is dropped whole: one vote, or one row. It has a row in ``contents``, by batch."""

    def __init__(
        self, design: Design, theta: Floats, leader: int, contents: sparse.csr_array, stock: Floats
    ) -> None:
        self._design, self._theta, self._leader = design, theta, leader
        self._contents, self._stock = contents, stock

    def fewest(self) -> Upset | None:
        design, best = self._design, None
        rivals = [i for i in range(design.size) if i != self._leader]
        if (inverse := self._inverse(design.counts, self._theta)) is None:
            return None
        needs = {
            rival: self._needed(self._gains(self._theta, inverse, rival), self._theta, rival)
            for rival in rivals
        }
        for rival in sorted(rivals, key=lambda i: (needs[i], -self._theta[i]))[:_RIVALS]:
            most = int(self._stock.sum() if best is None else best.taken.sum() - 1)
            if best is None or needs[rival] <= 2 * most + 2:
                best = self._greedy(rival, most) or best
        return best and self._pruned(best)

    def upset(self, taken: Floats, start: Floats) -> Upset | None:
        """If the kernel will see that another id leads without these bundles."""
        theta = self._design.fit(self._left(taken), start)
        return None if theta is None else self._judged(taken, theta)

    def _left(self, taken: Floats) -> Floats:
        return np.asarray(self._design.counts - taken @ self._contents)

    def _judged(self, taken: Floats, theta: Floats) -> Upset | None:
        rival = int(np.argmax(theta[: self._design.size]))
        if rival == self._leader:
            return None
        leaf = Leaf(self._design, Drops(self._left(taken).tolist()), theta)
        return Upset(taken, rival, theta) if leaf.leads(rival, self._leader) else None

    def _inverse(self, counts: Floats, theta: Floats) -> Floats | None:
        return self._design.inverse(counts * self._design.derivatives(theta)[1])

    def _gains(self, theta: Floats, inverse: Floats, rival: int) -> Floats:
        """A vote's own curvature goes with it, so it moves the lead by more than its influence."""
        design = self._design
        leverage = design.derivatives(theta)[1] * design.squares(inverse)[design.matchup]
        influence = design.influence(theta, inverse, self._leader, rival)
        return np.asarray(self._contents @ (influence / np.maximum(1 - leverage, 0.1)))

    def _needed(self, gains: Floats, theta: Floats, rival: int, stock: Floats | None = None) -> int:
        """To first order. If even all that help would not do, it is their number."""
        order = np.argsort(-gains)[: np.count_nonzero(gains > 0)]
        gains, stock = gains[order], (self._stock if stock is None else stock)[order]
        before = np.cumsum(gains * stock) - gains * stock
        wanted = np.ceil((theta[self._leader] - theta[rival] - before) / gains)
        return int(np.clip(wanted, 0, stock).sum())

    def _greedy(self, rival: int, most: int) -> Upset | None:
        taken, stock, theta = np.zeros_like(self._stock), self._stock.copy(), self._theta
        share = 4  # Far from the goal, one step drops this part of what is needed.
        for _ in range(_FITS):
            if (inverse := self._inverse(self._left(taken), theta)) is None:
                return None
            gains = self._gains(theta, inverse, rival)
            step = largest(gains, stock, max(1, self._needed(gains, theta, rival, stock) // share))
            if not step.any() or (taken + step).sum() > most:
                return None
            if (refit := self._design.fit(self._left(taken + step), theta)) is not None:
                taken, stock, theta = taken + step, stock - step, refit
                if (found := self._judged(taken, theta)) is not None:
                    return found
            elif step.sum() > 1:
                share *= 2
            else:  # Without that bundle no minimiser is left.
                stock[step > 0] = 0
        return None

    def _pruned(self, found: Upset) -> Upset:
        """Put back what is not needed."""
        for bundle in np.flatnonzero(found.taken)[:_MOST_RETURNED]:
            fewer = found.taken.copy()
            fewer[bundle] -= 1
            found = self.upset(fewer, found.theta) or found
        return found
