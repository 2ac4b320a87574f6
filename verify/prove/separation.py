"""Proposals that there is no minimiser, because some direction only lowers the loss."""

import logging
from collections.abc import Sequence

from flint import arb, ctx, fmpq

from verify.kernel.descent import Descent
from verify.kernel.free import FreeFeatures
from verify.kernel.objective import Objective
from verify.kernel.rank import rational_matrix
from verify.kernel.vectors import Vector, dot
from verify.kernel.witness import Proof
from verify.model.losses import Loss
from verify.model.rationals import to_fmpq, to_fraction
from verify.model.symbolic import ONE, ZERO, Real, ball, sign
from verify.prove.proposal import proof, rationals
from verify.solvers.active_set import Program, Row
from verify.solvers.independence import independent_rows, shuffled, spanning_comparisons
from verify.solvers.piecewise import box, minimise, widest_descent

_log = logging.getLogger(__name__)
_BITS = 128


def descent_proof(objective: Objective) -> Proof | None:
    """A direction along which the loss seems to fall for ever, if one is found."""
    if objective.ridge != 0 or objective.bound is not None:
        return None
    least, greatest = slope_limits(objective.loss)
    if least is None or least < 0:
        return None
    if least > 0 and greatest is not None:
        steepest = _steepest_direction(objective, least, greatest)
        return proof("descent/1", _BITS, Descent(steepest, least, greatest))
    direction = separating_direction(objective)
    return None if direction is None else proof("descent/1", _BITS, Descent(direction, least))


def slope_limits(loss: Loss) -> tuple[fmpq | None, fmpq | None]:
    """Guess the slope of the loss at minus and plus infinity. None stands for no limit."""
    if loss.formula is None:
        return ZERO if loss.increasing else None, None

    def limit(side: int) -> fmpq | None:
        with ctx.workprec(1024):
            near, far = (loss.slope(arb(side * 2**bits)) for bits in (120, 150))
            if not abs(near - far) < 1e-25:
                return None
            rounded = (far.mid() * 2**200).floor().mid().fmpq() / 2**200
        return to_fmpq(to_fraction(rounded).limit_denominator(10**12))

    return limit(-1), limit(1)


def separating_direction(objective: Objective) -> list[Real] | None:
    """A u that raises the margin of some comparison and lowers none, if there is one."""
    if isinstance(objective.features, FreeFeatures):
        return _by_components(objective)
    held, order = set(objective.pairs), shuffled(len(objective.pairs))
    contested = {j for j, (a, b) in enumerate(objective.pairs) if (b, a) in held}
    level = spanning_comparisons(objective, [j for j in order if j in contested])
    if len(level) == objective.features.width:
        return None
    one_way = [j for j in order if j not in contested]
    extra = spanning_comparisons(objective, level + one_way)[len(level) :]
    if not extra:
        return None
    # A sample that spans all comparisons and cannot be separated settles the question.
    sample = list(dict.fromkeys(extra + one_way[: 200 + 10 * objective.features.width]))
    while True:
        _log.info("Testing %d comparisons for a separating direction", len(sample))
        direction = _separate(objective, sample, level)
        if all(x == 0 for x in direction):
            return None
        signs = [sign(x) for x in objective.exact_arguments(direction)]
        wrong = [j for j in one_way if signs[j] > 0]
        if not wrong or any(signs[j] > 0 for j in sample):
            return direction if any(signs) else None
        sample += wrong[: len(sample)]


def _by_components(objective: Objective) -> list[Real] | None:
    """Free rewards are separable exactly when some component is not strongly connected."""
    size = objective.features.size
    beaten_by: list[list[int]] = [[] for _ in range(size)]
    beats: list[list[int]] = [[] for _ in range(size)]
    for winner, loser in objective.pairs:
        beaten_by[loser].append(winner)
        beats[winner].append(loser)
    seen: set[int] = set()
    for start in range(size):
        if start not in seen:
            above, below = _reachable(beaten_by, start), _reachable(beats, start)
            # Nobody outside `above` beats a member, and no member of `below` beats an outsider.
            if above != below:
                lifted, height = (above, ONE) if below - above else (below, -ONE)
                return [height if c in lifted else ZERO for c in range(size)]
            seen |= above
    return None


def _reachable(neighbours: Sequence[Sequence[int]], start: int) -> set[int]:
    found, frontier = {start}, [start]
    while frontier:
        fresh = set(neighbours[frontier.pop()]) - found
        found |= fresh
        frontier += fresh
    return found


def _separate(objective: Objective, sample: list[int], level: list[int]) -> list[Real]:
    width = objective.features.width
    rows = objective.features.vectors([objective.pairs[j] for j in sample + level])
    if (matrix := rational_matrix(rows, width)) is None:
        return _separate_irrational(
            rows + [[-x for x in row] for row in rows[len(sample) :]], width
        )
    exact = matrix.tolist()
    return widest_descent(exact[: len(sample)], exact[len(sample) :], width)[0]


def _separate_irrational(rows: Sequence[Vector], width: int) -> list[Real]:
    """Solve a rounded problem with some give, then make the nearly level rows exactly level."""
    with ctx.workprec(_BITS):
        rounded = [[ball(x).mid().fmpq() for x in row] for row in rows]
    firm = fmpq(2) ** 24
    hinges = [Row(a, ONE, ZERO, ONE) for a in rounded] + [Row(a, ZERO, ZERO, firm) for a in rounded]
    found = minimise(Program(hinges + box(width, firm), width))
    speeds = (dot(a, found.theta) for a in rounded)
    flat = [row for row, x in zip(rows, speeds, strict=True) if sign(2 * x + 1) > 0]
    pending = [*(flat[i] for i in independent_rows(flat, width)), found.theta]
    while len(pending) > 1:  # Gram-Schmidt without division.
        first, *others = pending
        size = dot(first, first)
        pending = [
            [size * b - dot(first, row) * a for a, b in zip(first, row, strict=True)]
            for row in others
        ]
    return list(pending[0])


def _steepest_direction(objective: Objective, least: fmpq, greatest: fmpq) -> list[Real]:
    """Minimise the slope at infinity over a box, for a loss that is not bounded below."""
    width, purpose = objective.features.width, "a loss that is not bounded below"
    weights = rationals(objective.weights, purpose)
    rows = [
        Row(rationals(vector, purpose), ZERO, weight * least, weight * greatest)
        for vector, weight in zip(objective.features.vectors(objective.pairs), weights, strict=True)
    ]
    return minimise(Program(rows + box(width, ONE), width)).theta
