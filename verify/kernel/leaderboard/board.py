"""The claim of a leaderboard: strengths, their order, and how few votes decide the leader."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.claim import Enclosed
from verify.kernel.leaderboard.confinement import Confinement, Fit
from verify.kernel.leaderboard.parting import Parting, check_parting
from verify.kernel.leaderboard.tally import Drops, Tally, lead_vector
from verify.kernel.witness import Unread, read, refusing, require, require_positions
from verify.model import limits
from verify.model.arena import Arena
from verify.model.errors import CertificateError
from verify.model.question import Question
from verify.model.rationals import to_fraction

_LEVEL = fmpq(1, 10**15)


class Branch(NamedTuple):
    """A node of a tree of cases: a split on one batch, or a leaf with its proof."""

    split: tuple[int, int] | None = None  # A batch, and a number of its votes.
    fit: Fit | None = None
    partings: Sequence[Parting] = ()


class Overturn(NamedTuple):
    """Without these rows and votes, the rival is stronger than the leader."""

    rival: int
    fit: Fit
    rows: Sequence[int] = ()
    votes: Sequence[tuple[int, int]] = ()  # A batch, and how many of its votes.


class Bracket(NamedTuple):
    safe: int
    branches: Sequence[Branch]
    by_rows: Overturn | None = None
    by_votes: Overturn | None = None


class Board(NamedTuple):
    fit: Fit
    tiers: Sequence[Sequence[int]]
    bracket: Bracket | None = None


def derive_leaderboard(arena: Arena, question: Question, given: Unread) -> dict[str, Any]:
    require(question == Question(None, question.digits), "question", "may only set the digits")
    with refusing():
        witness = read(Board, given)
    tally, order = Tally(arena), [i for tier in witness.tiers for i in tier]
    _limit_work(tally, witness.bracket.branches if witness.bracket else ())
    listed = all(witness.tiers) and sorted(order) == list(range(tally.size))
    require(listed, "witness.tiers", "must list each id once")
    near = Confinement(tally, Drops(arena.counts), witness.fit)
    for above, below in pairwise(witness.tiers):
        ordered = all(near.leads(a, b) for a, b in product(above, below))
        require(ordered, "witness.tiers", "are not proved to be in order")
    for first, *rest in witness.tiers:
        gaps = (abs(near.enclose(lead_vector(i, first), near.error)) for i in rest)
        require(all(gap < arb(_LEVEL) for gap in gaps), "witness.tiers", "join ids that differ")
    strengths = {
        name: Enclosed(near.enclose(lead_vector(i, 0), near.error) if i else fmpq(0))
        for i, name in enumerate(arena.ids)
    }
    found = {
        "verdict": "fitted",
        "ranking": [arena.ids[i] for i in order],
        "tiers": [[arena.ids[i] for i in tier] for tier in witness.tiers],
        "strengths": strengths,
        "coefficients": {
            name: Enclosed(near.enclose([(i, arb(1))], near.error))
            for i, name in enumerate(arena.covariates, tally.size)
        },
    }
    if witness.bracket is None:
        return found
    require(len(witness.tiers[0]) == 1, "witness.bracket", "needs a sole leader")
    return found | {"fragility": _fragility(arena, tally, order[0], witness.bracket)}


def _limit_work(tally: Tally, branches: Sequence[Branch]) -> None:
    passes = sum(1 + len(branch.partings) for branch in branches)
    size = len(tally.batches) + tally.width**2 + sum(len(a) ** 2 for a in tally.vectors)
    limits.WORK.enforce(passes * size * ctx.prec, "witness.bracket")


def _fragility(arena: Arena, tally: Tally, leader: int, witness: Bracket) -> dict[str, Any]:
    _check_safe(tally, arena.counts, leader, witness)
    found: dict[str, Any] = {"leader": arena.ids[leader], "safe": witness.safe}
    found |= dict.fromkeys(["enough", "rows", "rival", "votes"])
    sizes = []
    if (whole := witness.by_rows) is not None:
        require(not whole.votes, "witness.by_rows", "may drop only whole rows")
        sizes.append(_check_overturn(arena, tally, leader, whole))
        found |= {"rows": sorted(whole.rows), "rival": arena.ids[whole.rival]}
    if (single := witness.by_votes) is not None:
        require(not single.rows, "witness.by_votes", "may drop only single votes")
        sizes.append(_check_overturn(arena, tally, leader, single))
        found["votes"] = [_stated(arena, batch, count) for batch, count in single.votes]
    return found | {"enough": min(sizes, default=None)}


def _stated(arena: Arena, position: int, count: int) -> dict[str, object]:
    batch = arena.batches[position]
    first, second, _ = arena.matchups[batch.matchup]
    sides = {"first": arena.ids[first], "second": arena.ids[second]}
    return {**sides, "score": to_fraction(batch.score), "count": count, "among": batch.rows}


def _check_overturn(arena: Arena, tally: Tally, leader: int, witness: Overturn) -> int:
    """This gives the number of votes that are dropped."""
    rows, left = set(witness.rows), arena.counts
    known = rows <= {row for row, _, _ in arena.entries()} and len(rows) == len(witness.rows)
    require(known, "witness.rows", "must be different rows that hold votes")
    require_positions([witness.rival], tally.size, "witness.rival")
    require_positions([j for j, _ in witness.votes], len(left), "witness.votes")
    dropped = [*witness.votes, *((j, count) for row, j, count in arena.entries() if row in rows)]
    for j, count in dropped:
        require(0 < count <= left[j], "witness.votes", "must be votes that the batch has")
        left[j] -= count
    overturned = Confinement(tally, Drops(left), witness.fit).leads(witness.rival, leader)
    require(overturned, "witness.rival", "is not proved to overtake the leader")
    return sum(count for _, count in dropped)


def split(drops: Drops, batch: int, count: int) -> list[Drops]:
    """Fewer than ``count`` of the batch are dropped, or at least so many. That case is first."""
    counts, spared, rest = list(drops.counts), list(drops.caps), list(drops.caps)
    counts[batch], spared[batch], rest[batch] = (
        counts[batch] - count,
        count - 1,
        rest[batch] - count,
    )
    return [Drops(drops.counts, spared, drops.most), Drops(counts, rest, drops.most - count)]


def _check_safe(tally: Tally, counts: Sequence[int], leader: int, witness: Bracket) -> None:
    place, cases = "witness.branches", [Drops(counts, counts, witness.safe)]
    require(witness.safe >= 0, "witness.safe", "must not be negative")
    for branch in witness.branches:
        require(bool(cases), place, "go on after the last case")
        drops = cases.pop()
        if branch.fit is not None and branch.split is None:
            _check_leaf(tally, drops, leader, branch.fit, branch.partings)
        elif branch.split is not None and branch == Branch(branch.split):
            batch, count = branch.split
            require_positions([batch], len(counts), place)
            possible = 0 < count <= min(drops.most, drops.caps[batch])
            require(possible, place, "must split on votes that may be dropped")
            cases += split(drops, batch, count)
        else:
            raise CertificateError(place, "must each be either a split or a leaf")
    require(not cases, place, "leave a case open")


def _check_leaf(
    tally: Tally, drops: Drops, leader: int, fit: Fit, partings: Sequence[Parting]
) -> None:
    near, rivals = Confinement(tally, drops, fit), set(range(tally.size)) - {leader}
    for parting in partings:
        ahead = parting.rival in rivals and near.leads(leader, parting.rival)
        require(ahead, "witness.partings", "must name different ids that are behind the leader")
        check_parting(tally, drops, near, leader, parting)
        rivals.remove(parting.rival)
    behind = all(near.always_leads(leader, rival) for rival in rivals)
    require(behind, "witness.safe", "is not proved to keep the leader")
