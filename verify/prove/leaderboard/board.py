"""From an arena to the witness of its leaderboard."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
from flint import arb, ctx, fmpq
from scipy import sparse

from verify.kernel.leaderboard.board import Board, Bracket, Overturn
from verify.kernel.leaderboard.confinement import Fit
from verify.kernel.leaderboard.tally import Tally
from verify.model.arena import Arena
from verify.prove.leaderboard.leaves import decimals
from verify.prove.leaderboard.obstacles import require_connected, why_no_fit
from verify.prove.leaderboard.overturns import Search, Upset
from verify.prove.leaderboard.safety import Safety
from verify.prove.proposal import decimal
from verify.solvers.arena import Design, Floats
from verify.solvers.threads import one_thread

_log = logging.getLogger(__name__)
_REFINEMENTS = 6
_SETTLED = 1e-18  # What remains after such a step is far less than _APART.
_APART = fmpq(1, 10**20)


def boards(arena: Arena, *, fragility: bool) -> Iterator[Board]:
    """The witness, and then plainer ones in case the kernel refuses it."""
    design = Design(arena)
    require_connected(arena, design)
    with one_thread(), np.errstate(all="ignore"):
        if (theta := design.fit(design.counts, np.zeros(design.width))) is None:
            raise why_no_fit(arena, design)
        exact = _refined(arena, design, theta)
        plain = Board(Fit(exact), _tiers(exact[: design.size]))
        sole = fragility and len(plain.tiers[0]) == 1
        bracket = _bracket(arena, design, theta, plain.tiers[0][0]) if sole else None
    if bracket is not None:
        yield plain._replace(bracket=bracket)
    yield plain


def _refined(arena: Arena, design: Design, start: Floats) -> list[fmpq]:
    """Newton's steps with the gradient in balls go past the precision of floats."""
    inverse = design.inverse(design.counts * design.derivatives(start)[1])
    with ctx.workprec(192):
        tally, theta = Tally(arena), list(map(arb, start.tolist()))
        for _ in range(0 if inverse is None else _REFINEMENTS):
            gradient = tally.gradient(design.counts.tolist(), tally.chances(theta))
            step = inverse @ np.array(list(map(float, gradient)))
            theta = [t - x for t, x in zip(theta, step.tolist(), strict=True)]
            if np.abs(design.margins(step)).max() < _SETTLED:
                break
        return [decimal(t, 32) for t in theta]


def _tiers(strengths: Sequence[fmpq]) -> list[list[int]]:
    tiers: list[list[int]] = []
    for i in sorted(range(len(strengths)), key=lambda i: -strengths[i]):
        if not tiers or strengths[tiers[-1][-1]] - strengths[i] > _APART:
            tiers.append([])
        tiers[-1].append(i)
    return list(map(sorted, tiers))


def _bracket(arena: Arena, design: Design, theta: Floats, leader: int) -> Bracket | None:
    _log.info("Looking for few votes that change the leader")
    single = sparse.eye_array(len(design.counts), dtype=int, format="csr")
    search = Search(design, theta, leader, single, design.counts)
    upset = search.fewest()
    _log.info("Looking for a proof that fewer do not")
    safety = Safety(design, theta, leader)
    if (kept := safety.greatest(int((upset.taken if upset else design.counts).sum()))) is None:
        return None
    upsets = [upset, *(search.upset(design.counts - left, theta) for left in safety.upsets)]
    upset = min(filter(None, upsets), key=lambda found: found.taken.sum(), default=None)

    rows, batches, counts = np.array(list(arena.entries())).T
    if len(set(rows.tolist())) == counts.sum():  # Each row is one vote.
        by_rows = upset and _overturn(upset, rows=_first_rows(arena, upset))
        return Bracket(*kept, by_rows)
    numbers, bundles = np.unique(rows, return_inverse=True)
    contents = sparse.csr_array((counts, (bundles, batches)))
    whole = Search(design, theta, leader, contents, np.ones_like(numbers)).fewest()
    return Bracket(
        *kept,
        whole and _overturn(whole, rows=numbers[whole.taken > 0].tolist()),
        upset and _overturn(upset, votes=[x for x in enumerate(upset.taken.tolist()) if x[1]]),
    )


def _first_rows(arena: Arena, upset: Upset) -> list[int]:
    taken = zip(arena.batches, upset.taken.tolist(), strict=True)
    return sorted(row for batch, count in taken for row in batch.rows[:count])


def _overturn(
    upset: Upset, rows: Sequence[int] = (), votes: Sequence[tuple[int, int]] = ()
) -> Overturn:
    return Overturn(upset.rival, Fit(decimals(upset.theta)), rows, votes)
