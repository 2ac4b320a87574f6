"""Proposals for the axioms that relate several profiles."""

import logging
from dataclasses import replace
from itertools import permutations

from flint import ctx

from verify.kernel.cases import Cases, cases_of, judge_case
from verify.kernel.demands import Demands
from verify.kernel.outcome import Outcome
from verify.kernel.problem import Problem
from verify.kernel.witness import Proof
from verify.model import limits
from verify.model.errors import InputError, UndecidedError
from verify.prove.optimum import outcome_proofs, rehearsed
from verify.prove.proposal import written
from verify.prove.smooth import Effort

_log = logging.getLogger(__name__)


def cases_proof(problem: Problem, effort: Effort, info: dict[str, object]) -> Proof:
    """It has the first case that fails, or else all. ``info`` says why some may be open."""
    question, effort = problem.question, replace(effort, each_pair=True)
    groups = problem.profile.groups
    if question.axiom == "separability-ranking":
        groups = [list(range(len(problem.names)))]
    elif question.axiom == "monotonicity":  # It compares margins, and asks for none's sign.
        groups = []

    def proved(part: Problem) -> tuple[Proof, Outcome | None]:
        pairs = [pair for members in groups for pair in permutations(members, 2)]
        part.demands = Demands(pairs, problem.demands.ties)
        return rehearsed(part, outcome_proofs(part, effort))

    limits.COMPARISONS.enforce(sum(len(members) ** 2 for members in groups) // 2, "candidates")
    (own, outcome), listed = proved(problem.asking(question)), list[list[Proof] | None]()
    info["reason"] = "some margins could not be told apart from 0, or minimisers may differ in them"
    with ctx.workprec(max(4 * question.digits + 128, outcome.bits if outcome else 0)):
        for number, case in enumerate(cases_of(problem, outcome) if outcome else ()):
            if number == limits.CASES.most:
                info["reason"] = f"none of the first {number:,} cases fails, and there are more"
                break
            _log.info("Case %d: %s", number + 1, case.words)
            try:
                found = [proved(Problem(other, question)) for other in case.others]
            except (UndecidedError, InputError) as error:  # A rule may refuse a part of the voters.
                listed.append(None)
                info["reason"] = f"in the case '{case.words}', {error}"
                continue
            listed.append([proof for proof, _ in found])
            if judge_case(problem, case, [x for _, x in found]).judged.verdict == "violated":
                listed[:-1] = [None] * number
                break
    return "cases/1", written(Cases(own, listed))
