"""Exact ties that a symmetry forces (Lemma 3 of docs/soundness.md)."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.kernel.problem import Problem
from verify.kernel.rank import rank
from verify.kernel.witness import require
from verify.model import fields, limits
from verify.model.symbolic import ONE, Real


def proved_ties(problem: Problem, given: object, *, regularised: bool) -> set[int]:
    """The comparisons whose margin is zero at every minimiser."""
    tied: set[int] = set()
    count = len(problem.pairs)
    for labelling in fields.sequence(given, "witness.ties"):
        listed = fields.sequence(labelling, "witness.ties", count)
        labels = [fields.integer(label, "witness.ties", -count, count) for label in listed]
        forced = forces_ties(problem, labels, regularised=regularised)
        require(forced, "witness.ties", "the labels show no symmetry")
        tied.update(j for j, label in enumerate(labels) if label == 0)
    return tied


def forces_ties(problem: Problem, labels: Sequence[int], *, regularised: bool) -> bool:
    """Whether the minimisers are proved to tie the comparisons with label 0.

    The labels conjecture a subspace on which equal labels mean equal a_j . theta, and
    opposite labels mean opposite ones.
    """
    if problem.ridge == 0 and not problem.loss.curvature(arb(0)) > 0:
        return False
    first: dict[int, tuple[int, Real]] = {}
    equations: list[dict[int, Real]] = []
    classes: dict[int, list[tuple[int, Real]]] = {}
    for j, (label, weight) in enumerate(zip(labels, problem.weights, strict=True)):
        side = -ONE if label < 0 else ONE
        other = [first.setdefault(abs(label), (j, -side))] if label else []
        equations.append(problem.combination([(j, side), *other]))
        if problem.loss.balanced and problem.convexity_proved and label <= 0:
            # Here slope(-x) = c - slope(x), so class 0 collects all that is constant.
            classes.setdefault(0, []).append((j, weight if label else weight * fmpq(1, 2)))
            if label:
                classes.setdefault(-label, []).append((j, -weight))
        else:
            classes.setdefault(label, []).append((j, weight))
    equations = list({frozenset(e.items()): e for e in equations if e}.values())
    forces = [problem.combination(members) for members in classes.values()]

    features = problem.features
    if features.orthogonal(equations, forces):
        return True
    if regularised:
        return False
    limits.MATRIX_CELLS.enforce((len(equations) + len(forces)) * features.width, "witness.ties")
    left, right = list(map(features.combine, equations)), list(map(features.combine, forces))
    width = features.width
    return rank(left + right, width) == rank(left, width) + rank(right, width)
