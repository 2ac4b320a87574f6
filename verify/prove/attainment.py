"""Proposals on whether any reward of the class meets an axiom's demands."""

import logging
from collections.abc import Iterable, Sequence
from itertools import pairwise

from flint import fmpq

from verify.kernel.attainment import Attainment
from verify.kernel.features import Features
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import Proof
from verify.model.symbolic import sign
from verify.prove.feasible import Conflict, Respecter
from verify.prove.proposal import written

_log = logging.getLogger(__name__)
_NARROW = 40  # With more features, each conflict is large and costly, so pairs share them.
_MOST_CONFLICTS = 1_000


def attainment_proof(problem: Problem) -> Proof:
    _log.info("Looking for a reward that meets every demand")
    demands, respecter = problem.demands, Respecter(problem.features)
    found = respecter.solve(demands.pairs)
    if isinstance(found, Conflict) and (tying := set(filter(demands.may_tie, demands.pairs))):
        found = respecter.solve(demands.pairs, tying)
    if isinstance(found, Conflict):
        return conflicts_proof([found])
    return "attainment/1", written(Attainment(theta=found))


def conflicts_proof(conflicts: Iterable[Conflict]) -> Proof:
    return "attainment/1", written(Attainment([conflict.rows() for conflict in conflicts]))


def conflicts_with(
    features: Features, pairs: Sequence[Pair], suspects: Sequence[Pair]
) -> dict[Pair, Conflict]:
    """For each suspect that cannot be respected unless another of the pairs is reversed: why.

    The conflict holds the suspect, or else the suspect is a combination of its pairs.
    """
    if not suspects or features.names is None:
        return cycles_through(pairs, suspects)
    respecter = Respecter(features)
    theta, tying = respecter.guess(pairs, ())[0], set(pairs)
    if theta is not None and respecter.respects(theta, pairs, ()):
        return {}
    found: dict[Pair, Conflict] = {}
    pool: dict[Pair, None] = {}  # The pairs of earlier conflicts usually serve again.
    cleared: set[Pair] = set()
    for number, suspect in enumerate(suspects):
        if suspect in found or suspect in cleared:
            continue
        _log.info("Explaining violation %d of %d", number + 1, len(suspects))
        answer = respecter.solve(list(pool | {suspect: None}), pool.keys() - {suspect})
        if not isinstance(answer, Conflict):
            answer = respecter.solve(pairs, tying - {suspect})
            pool |= dict.fromkeys(answer.pairs if isinstance(answer, Conflict) else ())
        if not isinstance(answer, Conflict):
            rewards = features.exact_rewards(answer)
            cleared |= {(a, b) for a, b in suspects if sign(rewards[a] - rewards[b]) > 0}
            continue
        found[suspect] = answer
        if features.width > _NARROW or number >= _MOST_CONFLICTS:
            rest = [pair for pair in suspects[number:] if pair not in found]
            shared = zip(rest, features.spanned(answer.pairs, rest), strict=True)
            found |= {pair: answer for pair, spanned in shared if spanned}
    return found


def cycles_through(pairs: Sequence[Pair], suspects: Sequence[Pair]) -> dict[Pair, Conflict]:
    """A shortest cycle is a conflict in every class, and free rewards have no other."""
    if not suspects:
        return {}
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, connected_components

    size = max(map(max, pairs)) + 1
    graph = csr_array(([1] * len(pairs), tuple(zip(*pairs, strict=True))), shape=(size, size))
    found, component = {}, connected_components(graph, connection="strong")[1].tolist()
    for winner, loser in (pair for pair in suspects if component[pair[0]] == component[pair[1]]):
        before = breadth_first_order(graph, loser)[1].tolist()
        path = [winner]
        while before[path[-1]] >= 0:
            path.append(before[path[-1]])
        if path[-1] == loser:
            cycle = [(winner, loser), *pairwise(reversed(path))]
            found[winner, loser] = Conflict(cycle, [fmpq(1)] * len(cycle))
    return found
