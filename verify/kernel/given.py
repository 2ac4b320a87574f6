"""Rewards or coefficients that the question gives, judged as they are. No loss is minimised."""

from collections.abc import Sequence

from verify.kernel.outcome import Outcome
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import require
from verify.model import fields
from verify.model.symbolic import Real


class Scores(Outcome):
    """One reward, known exactly."""

    def __init__(self, rewards: Sequence[Real], theta: Sequence[Real] | None = None) -> None:
        super().__init__()
        self._rewards, self._theta = rewards, theta

    def margins(self, pairs: Sequence[Pair]) -> list[Real]:
        return [self._rewards[winner] - self._rewards[loser] for winner, loser in pairs]

    def rewards(self) -> Sequence[Real] | None:
        return [reward - self._rewards[0] for reward in self._rewards]

    def coefficients(self) -> Sequence[Real] | None:
        return self._theta


def check_given(problem: Problem, given: object) -> Outcome:
    fields.record(given, "witness", [])
    theta, features = problem.question.coefficients, problem.features
    rewards: Sequence[Real] = problem.question.rewards or ()
    if theta is not None:
        fitting = len(theta) == len(features.names or ()) > 0
        require(fitting, "question.coefficients", "needs one for each monomial")
        rewards = features.exact_rewards(theta)
    require(len(rewards) == len(problem.names), "question.rewards", "needs one for each candidate")
    return Scores(rewards, theta)
