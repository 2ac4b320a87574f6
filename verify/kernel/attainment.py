"""Whether any reward of the class meets all demands (Lemma 18 of docs/soundness.md)."""

from verify.kernel import witness
from verify.kernel.outcome import is_met
from verify.kernel.problem import Problem
from verify.kernel.ranking import cancelling_pairs
from verify.kernel.witness import refusing, require
from verify.model import fields
from verify.model.symbolic import ZERO

KIND = "attainment/1"


def derive_attainment(problem: Problem, given: object) -> dict[str, object]:
    """The witness has ``conflicts`` among the demanded pairs, or a ``theta`` that meets all."""
    may_tie = {problem.pairs[j]: j in problem.may_tie for j in problem.demanded}
    conflicts, names = [], problem.names
    with refusing():
        keys = fields.record(given, "witness", [], ["conflicts", "theta"])
        for entry in fields.sequence(keys.get("conflicts", ()), "witness.conflicts"):
            pairs = cancelling_pairs(problem, entry, "witness.conflicts")
            binding = may_tie.keys() >= set(pairs) and not all(may_tie[pair] for pair in pairs)
            require(binding, "witness.conflicts", "must be demanded pairs that cannot all tie")
            conflicts.append([{"winner": names[a], "loser": names[b]} for a, b in pairs])
        if not conflicts:
            x = problem.exact_arguments(witness.point(problem, keys.get("theta"), "witness.theta"))
            met = all(is_met(ZERO - x[j], j in problem.may_tie) for j in problem.demanded)
            require(met, "witness.theta", "does not meet every demand")
    return {
        "verdict": "unattainable" if conflicts else "attainable",
        "demanded_count": len(problem.demanded),
        "conflicts": conflicts,
        "assumptions": [],
    }
