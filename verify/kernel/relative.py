"""Findings that have a meaning only relative to one id or candidate."""

from verify.kernel.claim import Findings, enclosed_table
from verify.kernel.outcome import Minimisers, Outcome
from verify.kernel.problem import Problem
from verify.kernel.spans import spanning_forest
from verify.kernel.strengths import StrengthFeatures
from verify.model.symbolic import ZERO


def relative_findings(problem: Problem, outcome: Outcome, found: Findings) -> Findings:
    features = problem.features
    if isinstance(features, StrengthFeatures) and "coefficients" in found:
        return Findings(
            coefficients={name: found["coefficients"][name] for name in features.monomials},
            strengths=enclosed_table(features.ids, features.strengths(outcome)),
        )
    fitted = problem.question.axiom is None and isinstance(outcome, Minimisers)
    return _components(problem, outcome) if fitted and "rewards" in found else Findings()


def _components(problem: Problem, outcome: Outcome) -> Findings:
    """The sets of candidates that comparisons connect, and the free rewards within each."""
    members: dict[int, list[int]] = {}
    for c, root in enumerate(spanning_forest(problem.objective.pairs, len(problem.names))[1]):
        members.setdefault(root, []).append(c)
    if len(members) == 1:
        return Findings()
    others = [(c, first) for first, *rest in members.values() for c in rest]
    rewards = dict(zip((c for c, _ in others), outcome.margins(others), strict=True))
    everyone = range(len(problem.names))
    return Findings(
        components=[[problem.names[c] for c in component] for component in members.values()],
        component_rewards=enclosed_table(problem.names, [rewards.get(c, ZERO) for c in everyone]),
    )
