"""What a witness establishes about every minimiser, before it is compared with a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from verify.kernel.outcome import Value, is_met
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.model.symbolic import ZERO, Real


@dataclass(frozen=True)
class Optimum:
    """What all minimisers share. None marks a value on which they differ."""

    rewards: Sequence[Value | None]  # Relative to the first candidate. Empty if not needed.
    coefficients: Sequence[Value | None] | None  # None if the rewards were given.
    objective: Value | None  # The minimum. It is worked out only when no axiom is asked.


@dataclass(frozen=True)
class Findings:
    """A verdict and its evidence. Comparisons are given by their positions in the problem."""

    verdict: str
    optimum: Optimum | None = None
    violations: Mapping[int, Value] = field(default_factory=dict)  # The greatest margins.
    undecided: Sequence[int] = ()
    ranking: Sequence[int] | None = None
    cost: Real | None = None


def shared_optimum(
    problem: Problem,
    theta: Sequence[Value],
    relative_rewards: Sequence[Value],
    objective: Value | None,
    fixed: Sequence[Pair] | None,
) -> Optimum:
    """Keep the values that the ``fixed`` comparisons determine. None means that all are."""
    rewards: list[Value | None] = [ZERO, *relative_rewards[1:]] if relative_rewards else []
    if fixed is None:
        return Optimum(rewards, theta, objective)
    features = problem.features
    known = features.spanned(fixed, [(0, c) for c in range(len(rewards))])
    return Optimum(
        [value if kept else None for value, kept in zip(rewards, known, strict=True)],
        [t if kept else None for t, kept in zip(theta, features.spanned_axes(fixed), strict=True)],
        objective,
    )


def judge(problem: Problem, optimum: Optimum | None, margins: Mapping[int, Value]) -> Findings:
    """The verdict when ``margins`` covers the demanded margins of every minimiser."""
    violations, undecided = {}, []
    for j in problem.demanded:
        met = is_met(margins[j], j in problem.may_tie)
        if met is None:
            undecided.append(j)
        elif not met:
            violations[j] = margins[j]
    verdict = "violated" if violations else "undecided" if undecided else satisfied(problem)
    return Findings(verdict, optimum, violations, undecided)


def satisfied(problem: Problem) -> str:
    """The verdict when every minimiser meets every demand."""
    if problem.question.axiom is None:
        return "fitted"
    return "holds" if problem.demanded else "vacuous"
