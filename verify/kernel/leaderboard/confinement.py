"""Whichever votes are dropped, the minimiser stays near (Lemma 39 of docs/soundness.md)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flint import arb, fmpq

from verify.kernel.leaderboard.tally import Drops, Metric, Sparse, Tally, lead_vector
from verify.kernel.witness import require, sized

USUAL_REACH = fmpq(1, 1000)


class Fit(NamedTuple):
    """No matchup's margin moves from that at ``theta`` by more than its ``reach``."""

    theta: Sequence[fmpq]
    reach: Sequence[fmpq] = ()


class Confinement:
    """After any of the drops, one minimiser exists, and is within ``radius`` of ``theta``.

    With no vote dropped, it is within ``error``.
    """

    def __init__(self, tally: Tally, drops: Drops, fit: Fit) -> None:
        stated = sized(
            fit.reach or [USUAL_REACH] * len(tally.vectors), len(tally.vectors), "witness.reach"
        )
        require(all(x > 0 for x in stated), "witness.reach", "must be positive")
        self.theta, self.reach = tally.point(fit.theta, "witness.theta"), list(map(arb, stated))
        chances = tally.chances(self.theta)
        secants = [p.secants(x, x) for p, x in zip(chances, self.reach, strict=True)]
        least = [below.min(above) for below, above in secants]
        curvatures = (weight * least[e] for e, _, weight in tally.batches)
        self._metric = Metric(tally, tally.totals(drops.counts, curvatures), [0])
        lengths = list(map(self._metric.length, tally.vectors))

        def pulls() -> Iterator[arb]:
            for e, score, weight in tally.batches:
                (below, above), reach, excess = secants[e], self.reach[e], chances[e].win - score
                yield weight * lengths[e] * (above * reach + excess).max(below * reach - excess)

        self.error = self._metric.length(list(enumerate(tally.gradient(drops.counts, chances))))
        self.radius = self.error + drops.top(pulls())
        inside = all(self.radius * x < reach for x, reach in zip(lengths, self.reach, strict=True))
        require(inside, "witness.theta", "is not proved to be within reach of a minimiser")

    def enclose(self, vector: Sparse, radius: arb) -> arb:
        """The vector times any theta within this radius."""
        centre = sum([x * self.theta[i] for i, x in vector], arb(0))
        return centre + arb(0, 1) * radius * self._metric.length(vector)

    def leads(self, ahead: int, behind: int) -> bool:
        """True only if the one is stronger than the other, with no vote dropped."""
        return self.enclose(lead_vector(ahead, behind), self.error) > 0

    def always_leads(self, ahead: int, behind: int) -> bool:
        return self.enclose(lead_vector(ahead, behind), self.radius) > 0
