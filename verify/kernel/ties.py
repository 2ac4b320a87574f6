"""Exact ties that a symmetry forces (Lemma 3 of docs/soundness.md)."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.kernel.objective import Objective
from verify.kernel.plackett_luce import RankingObjective
from verify.kernel.profile import Pair
from verify.kernel.rank import rank
from verify.kernel.witness import require, sized
from verify.model import limits
from verify.model.symbolic import ONE, Real


def proved_ties(
    objective: Objective, labellings: Sequence[Sequence[int]], *, regularised: bool
) -> list[Pair]:
    """The comparisons whose margin is zero at every minimiser."""
    tied: dict[Pair, None] = {}
    for labels in labellings:
        sized(labels, len(objective.pairs), "witness.ties")
        forced = forces_ties(objective, labels, regularised=regularised)
        require(forced, "witness.ties", "the labels show no symmetry")
        tied |= {
            pair: None for pair, label in zip(objective.pairs, labels, strict=True) if not label
        }
    return list(tied)


def forces_ties(objective: Objective, labels: Sequence[int], *, regularised: bool) -> bool:
    """Whether the minimisers are proved to tie the comparisons with label 0.

    The labels conjecture a subspace on which equal labels mean equal a_j . theta, and
    opposite labels mean opposite ones.
    """
    if isinstance(objective, RankingObjective):
        forces = objective.tie_forces(labels)
    elif objective.ridge != 0 or objective.loss.curvature(arb(0)) > 0:
        forces = _pair_forces(objective, labels)
    else:
        return False
    first: dict[int, tuple[int, Real]] = {}
    equations: list[dict[int, Real]] = []
    for j, label in enumerate(labels):
        side = -ONE if label < 0 else ONE
        other = [first.setdefault(abs(label), (j, -side))] if label else []
        equations.append(objective.combination([(j, side), *other]))
    equations = list({frozenset(e.items()): e for e in equations if e}.values())

    features = objective.features
    if features.orthogonal(equations, forces):
        return True
    if regularised:
        return False
    limits.MATRIX_CELLS.enforce((len(equations) + len(forces)) * features.width, "witness.ties")
    left, right = list(map(features.combine, equations)), list(map(features.combine, forces))
    width = features.width
    return rank(left + right, width) == rank(left, width) + rank(right, width)


def _pair_forces(objective: Objective, labels: Sequence[int]) -> list[dict[int, Real]]:
    """Combinations of candidates that span the gradient, wherever the labels are right."""
    classes: dict[int, list[tuple[int, Real]]] = {}
    for j, (label, weight) in enumerate(zip(labels, objective.weights, strict=True)):
        if objective.loss.balanced and objective.convexity_proved and label <= 0:
            # Here slope(-x) = c - slope(x), so class 0 collects all that is constant.
            classes.setdefault(0, []).append((j, weight if label else weight * fmpq(1, 2)))
            if label:
                classes.setdefault(-label, []).append((j, -weight))
        else:
            classes.setdefault(label, []).append((j, weight))
    return [objective.combination(members) for members in classes.values()]
