"""Whether any reward of the class meets all demands (Lemma 18 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.kernel.claim import Findings
from verify.kernel.given import Scores
from verify.kernel.problem import Problem
from verify.kernel.ranking import Conflict, cancelling_pairs
from verify.kernel.witness import read, refusing, require, sized
from verify.model.symbolic import Real


class Attainment(NamedTuple):
    """Conflicts among the demanded pairs, or else a reward that meets all."""

    conflicts: Sequence[Conflict] = ()
    theta: Sequence[Real] = ()


@refusing()
def derive_attainment(problem: Problem, given: object) -> Findings:
    demands, features, names = problem.demands, problem.features, problem.names
    witness, demanded = read(Attainment, given), set(demands.pairs)
    conflicts = [cancelling_pairs(problem, conflict) for conflict in witness.conflicts]
    for pairs in conflicts:
        binding = demanded.issuperset(pairs) and not all(map(demands.may_tie, pairs))
        require(binding, "witness.conflicts", "must be demanded pairs that cannot all tie")
    if not conflicts:
        rewards = features.exact_rewards(sized(witness.theta, features.width, "witness.theta"))
        met = Scores(rewards).judge(demands).verdict in ("holds", "vacuous")
        require(met, "witness.theta", "does not meet every demand")
    return Findings(
        verdict="unattainable" if conflicts else "attainable",
        demanded_count=len(demanded),
        conflicts=[
            [{"winner": names[a], "loser": names[b]} for a, b in pairs] for pairs in conflicts
        ],
        assumptions=[],
    )
