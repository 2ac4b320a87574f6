"""Rewards or coefficients that the question gives, judged as they are. No loss is minimised."""

from collections.abc import Sequence

from verify.kernel.findings import Findings, Optimum, judge
from verify.kernel.problem import Problem
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import Real


def check_given(problem: Problem, given: object) -> Findings:
    fields.record(given, "witness", [])
    theta, features = problem.question.coefficients, problem.features
    rewards: Sequence[Real] = problem.question.rewards or ()
    if theta is not None:
        fitting = len(theta) == len(features.names or ()) > 0
        require(fitting, "question.coefficients", "needs one for each monomial")
        rewards = features.exact_rewards(theta)
    require(len(rewards) == len(problem.names), "question.rewards", "needs one for each candidate")
    margins = {
        j: rewards[problem.pairs[j][0]] - rewards[problem.pairs[j][1]] for j in problem.demanded
    }
    return judge(problem, Optimum([r - rewards[0] for r in rewards], theta, None), margins)
