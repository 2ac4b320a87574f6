"""Proposals for maximal lotteries, by exact linear programs."""

import logging
from collections.abc import Collection, Sequence
from functools import partial

from flint import fmpq

from verify.kernel.lottery import Game, Least, Lottery
from verify.kernel.witness import Proof
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import ONE, ZERO
from verify.prove.proposal import rationals, written
from verify.solvers.active_set import Program, Row
from verify.solvers.piecewise import minimise, widest_descent

_log = logging.getLogger(__name__)
_exact = partial(rationals, purpose="a lottery")


def lottery_proof(instance: Instance, question: Question) -> Proof:
    game = Game(instance, question)
    _log.info("Looking for a maximal lottery")
    everyone = range(game.size)
    # Times a maximal lottery, none of these is positive. The first give minus its gains.
    walls = [*game.leads.tolist(), *([-fmpq(a == b) for b in everyone] for a in everyone)]
    ray = _exact(widest_descent(walls, [], game.size)[0])
    whole = sum(ray, ZERO)
    support = [c for c in everyone if ray[c] > 0]
    suspects = [] if game.is_pinned(support) else game.suspects(support)
    least = [_least(walls, members) for members in suspects]
    return "lottery/1", written(Lottery([x / whole for x in ray], least or ()))


def _least(walls: Sequence[Sequence[fmpq]], members: Collection[int]) -> Least:
    size = len(walls[0])
    rows = [Row(wall, ZERO, ZERO, None) for wall in walls]
    rows.append(Row([ONE] * size, -ONE, None, None))
    rows.append(Row([fmpq(c in members) for c in range(size)], ZERO, ONE, ONE))
    found = minimise(Program(rows, size))
    return Least(_exact(found.theta), _exact(found.duals[:size]))
