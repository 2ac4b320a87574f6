"""What PO and PMC demand over all of R^n (Lemma 17 of docs/soundness.md)."""

from collections.abc import Iterator, Sequence
from typing import Any

from flint import arb, fmpq

from verify.kernel.rank import rational_matrix
from verify.kernel.regions.cone import Cone
from verify.kernel.regions.linear import directions, inner
from verify.kernel.uniform.spread import UniformProblem, is_zero
from verify.kernel.vectors import ball_dot, dot
from verify.model import limits
from verify.model.rationals import digit_count
from verify.model.symbolic import ONE, ZERO, Real, ball, sign, terms, total


class RealCone(Cone):
    """The same method on formulas, which cannot be divided by a common factor."""

    sign = staticmethod(lambda value: sign(ONE * value))
    length = staticmethod(
        lambda *values: (
            300
            * max(len(terms(x)) + sum(map(digit_count, terms(x).values())) // 1000 for x in values)
        )
    )
    shortened = staticmethod(tuple)


def _coordinates(problem: UniformProblem) -> tuple[type[Cone], list[Any], list[int]]:
    """The voters in enough columns to tell the members of their span apart."""
    width = len(problem.names)
    if (matrix := rational_matrix(problem.directions, width)) is None:
        return RealCone, [tuple(v) for v in problem.directions], list(range(width))
    echelon, rank = matrix.rref()
    columns = [next(j for j, x in enumerate(row) if x) for row in echelon.tolist()[:rank]]
    return Cone, [tuple(v[j] for j in columns) for v in directions(matrix)], columns


def _winning_cells(
    cone: Cone, voters: Sequence[Any], weights: Sequence[Real], unanimous: bool
) -> Iterator[Cone]:
    """Solid cones that together are the closure of the directions on which enough voters agree."""
    whole, steps = total(weights), 0
    waiting: list[tuple[Cone, int, Real, Real]] = [(cone, 0, ZERO, ZERO)]
    while waiting:
        cone, k, won, lost = waiting.pop()
        limits.CELLS.enforce(steps := steps + 1)
        if sign(won - whole) == 0 if unanimous else sign(2 * won - whole) > 0:
            yield cone
        elif lost == 0 if unanimous else sign(2 * lost - whole) < 0:
            sides = {cone.sign(inner(voters[k], g)) for g in cone.generators()} - {0}
            for side in sides:
                part = cone
                if len(sides) > 1:
                    part = cone.copy()
                    part.cut(tuple(side * x for x in voters[k]))
                waiting.append(
                    (part, k + 1, won + weights[k] * (side > 0), lost + weights[k] * (side < 0))
                )


def symmetric_sums(problem: UniformProblem) -> list[list[Real]]:
    """Vectors whose span holds the minimiser: one for each class of voters that look alike."""
    if problem.balanced:
        return [problem.pull]
    units, voters = problem.units, range(len(problem.units))
    classes, keys = list[list[int]](), list[object](problem.weights)
    while True:
        groups: dict[object, list[int]] = {}
        for i in voters:
            groups.setdefault(keys[i], []).append(i)
        sums = list(map(problem.resultant, groups.values()))
        if len(groups) in (len(classes), len(units)):
            return sums
        classes = list(groups.values())
        keys = [(keys[i], *(dot(units[i], s) for s in sums)) for i in voters]


def judge_directions(
    problem: UniformProblem, box: Sequence[arb] | None
) -> tuple[str, list[arb] | None]:
    """The verdict for a minimiser in the box (None: at 0), and a direction that it gets wrong."""
    kind, voters, columns = _coordinates(problem)
    allowed, demands = kind(len(columns)), dict[Any, None]()
    for cell in _winning_cells(
        kind(len(columns)), voters, problem.weights, problem.question.axiom == "po"
    ):
        for x in cell.generators():
            if x not in demands:
                demands[x] = None
                allowed.cut(x)
        if not allowed.generators():
            return "vacuous", None
    if not demands or box is None:
        return "violated" if demands else "vacuous", None
    theta, unclear = [box[j] for j in columns], []
    for x in demands:
        exact = [ONE * entry for entry in x]
        margin = ball_dot(theta, list(map(ball, exact)))
        if margin < 0:
            given = dict(zip(columns, exact, strict=True))
            return "violated", [ball(given.get(j, fmpq(0))) for j in range(len(box))]
        unclear += [] if margin > 0 else [exact]
    sums = [[s[j] for j in columns] for s in symmetric_sums(problem)] if unclear else []
    level = all(is_zero(dot(x, s)) for x in unclear for s in sums)
    return "holds" if level and any(t > 0 or t < 0 for t in box) else "undecided", None
