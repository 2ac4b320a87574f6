"""Rewards that the question gives, judged as they are. No loss is minimised."""

from verify.kernel.findings import Findings, Optimum, judge
from verify.kernel.problem import Problem
from verify.kernel.witness import require
from verify.model import fields


def check_given(problem: Problem, given: object) -> Findings:
    fields.record(given, "witness", [])
    rewards = problem.question.rewards or ()
    require(len(rewards) == len(problem.names), "question.rewards", "needs one for each candidate")
    margins = {
        j: rewards[problem.pairs[j][0]] - rewards[problem.pairs[j][1]] for j in problem.demanded
    }
    return judge(problem, Optimum([r - rewards[0] for r in rewards], None, None), margins)
