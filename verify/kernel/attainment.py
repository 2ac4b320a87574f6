"""Whether any reward of the class meets all demands (Lemma 18 of docs/soundness.md)."""

from collections.abc import Sequence
from typing import NamedTuple

from flint import ctx

from verify.kernel.claim import Findings
from verify.kernel.given import Scores
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.ranking import Conflict, cancelling_pairs, conflict_pairs
from verify.kernel.vectors import ball_dot
from verify.kernel.witness import read, refusing, require, require_positions, sized
from verify.model.symbolic import Real, ball

_BITS = 112


class Attainment(NamedTuple):
    """Conflicts among the demanded pairs, or else a reward that meets all."""

    conflicts: Sequence[Conflict] = ()
    theta: Sequence[Real] = ()
    solved: Sequence[
        int
    ] = ()  # Entries of the one conflict, whose multipliers may be a little off.


@refusing()
def derive_attainment(problem: Problem, given: object) -> Findings:
    demands, features, names = problem.demands, problem.features, problem.names
    witness, demanded = read(Attainment, given), set(demands.pairs)
    if witness.solved:
        (conflict,) = sized(witness.conflicts, 1, "witness.conflicts")
        conflicts = [_nearly_cancelling(problem, conflict, witness.solved)]
    else:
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


def _nearly_cancelling(problem: Problem, conflict: Conflict, solved: Sequence[int]) -> list[Pair]:
    """A change of the solved multipliers, too small to take one to 0, makes the pairs cancel."""
    features, pairs = problem.features, conflict_pairs(problem, conflict)
    require_positions(sized(solved, features.width, "witness.solved"), len(pairs), "witness.solved")
    with ctx.workprec(_BITS):
        multipliers = [ball(y) for _, _, y in conflict]
        rest = features.combine_pairs(pairs, multipliers)
        change = ball_dot(features.reach([pairs[j] for j in solved]), list(map(abs, rest)))
        small = all(change < multipliers[j] for j in solved)
    require(small, "witness.conflicts", "the pairs are not proved to cancel")
    return pairs
