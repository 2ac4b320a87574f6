"""Proposals for the axioms that relate several profiles."""

import logging
from collections.abc import Callable

from flint import ctx

from verify.kernel.axioms import AXIOMS
from verify.kernel.cases import cases_of, demanded_margins, outcome_of
from verify.kernel.outcome import is_met
from verify.kernel.problem import Problem
from verify.model import limits
from verify.model.errors import UndecidedError
from verify.model.question import Question
from verify.prove.proposal import Proof

_log = logging.getLogger(__name__)


def propose_cases(
    problem: Problem, prove: Callable[[Problem], Proof]
) -> tuple[dict[str, object], str]:
    """A witness with the first case that fails, or else with all; and why some may be open."""
    question = problem.question
    axiom, alone = (
        AXIOMS[question.axiom or ""],
        Question(None, question.digits, question.assume_convex),
    )

    def proved(part: Problem) -> list[object]:
        proof = prove(part)
        return [proof.kind, proof.witness]

    own, listed = proved(problem.asking(alone)), list[object]()
    reason = "some margins could not be told apart from 0"
    with ctx.workprec(4 * question.digits + 128):
        outcome = outcome_of(problem, own)
        for number, case in enumerate(cases_of(problem, outcome) if outcome else ()):
            if number == limits.CASES.most:
                reason = f"none of the first {number:,} cases fails, and there are more"
                break
            _log.info("Case %d: %s", number + 1, case.words)
            try:
                listed.append([proved(Problem(other, alone)) for other in case.others])
            except UndecidedError as error:
                listed.append(None)
                reason = f"with {case.words}, {error}"
                continue
            margins = demanded_margins(problem, case, listed[-1]) or {}
            if any(is_met(m, axiom.allows_tie(pair)) is False for pair, m in margins.items()):
                return {"own": own, "cases": [None] * number + listed[-1:]}, reason
    return {"own": own, "cases": listed}, reason
