"""What a witness proves of every optimum of a rule, and the verdict of that on any demands."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flint import ctx

from verify.kernel.demands import Demands
from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.values import NO, UNKNOWN, Truth, Value, is_met


@dataclass(frozen=True)
class Judgement:
    """``violations`` has the greatest margin of each pair that every optimum fails."""

    verdict: str
    violations: Mapping[Pair, Value] = field(default_factory=dict)
    undecided: Sequence[Pair] = ()


def judge(demands: Demands, margins: Sequence[Value | None]) -> Judgement:
    """The verdict, if all optima have these margins. None is one on which they differ."""
    violations, undecided = {}, []
    for pair, margin in zip(demands.pairs, margins, strict=True):
        if margin is None or (met := is_met(margin, demands.may_tie(pair))) is UNKNOWN:
            undecided.append(pair)
        elif met is NO:
            violations[pair] = margin
    return judgement(demands, violations, undecided)


def judgement(
    demands: Demands, violations: Mapping[Pair, Value], undecided: Sequence[Pair]
) -> Judgement:
    """The verdict, if every optimum meets all the other demands."""
    if violations or undecided:
        return Judgement("violated" if violations else "undecided", violations, undecided)
    return Judgement("holds" if demands.pairs else "vacuous")


class Outcome(ABC):
    """Its methods need ``bits`` of precision. None marks a value on which optima differ."""

    ranking: Sequence[int] | None = None

    def __init__(self) -> None:
        self.bits: int = ctx.prec

    @abstractmethod
    def margins(self, pairs: Sequence[Pair]) -> Sequence[Value | None]:
        """For each pair, r(winner) - r(loser)."""

    def rewards(self) -> Sequence[Value | None] | None:
        """Relative to the first candidate's. None if there is only a ranking."""
        return None

    def coefficients(self) -> Sequence[Value | None] | None:
        """None if the reward has no coefficients."""
        return None

    def least_loss(self) -> Value | None:
        """None if no loss is minimised."""
        return None

    def judge(self, demands: Demands) -> Judgement:
        return judge(demands, self.margins(demands.pairs))

    def always(self, demands: Demands) -> list[Truth]:
        """For each demand, whether every optimum meets it."""
        return [
            UNKNOWN if margin is None else is_met(margin, demands.may_tie(pair))
            for pair, margin in zip(demands.pairs, self.margins(demands.pairs), strict=True)
        ]


class Minimisers(Outcome):
    """``theta`` is or encloses a minimiser. If ``fixed`` is None, it encloses them all.

    Otherwise it is strictly inside any norm bound. All minimisers give the ``fixed`` pairs one
    margin, and every short step from theta that keeps those margins leads to another minimiser.
    """

    may_be_several = False  # Whether a shared value may yet differ within its enclosure.

    def __init__(
        self, objective: Objective, theta: Sequence[Value], fixed: Sequence[Pair] | None
    ) -> None:
        super().__init__()
        self.objective, self.theta, self.fixed = objective, theta, fixed

    @abstractmethod
    def at_theta(self, pairs: Sequence[Pair]) -> Sequence[Value]:
        """The pairs' margins at that one minimiser."""

    def relative_rewards(self) -> Sequence[Value]:
        return self.at_theta([(c, 0) for c in range(self.objective.features.size)])

    def shared(self, pairs: Sequence[Pair]) -> Sequence[bool]:
        """For each pair, whether all minimisers give it one margin."""
        if self.fixed is None or not pairs:
            return [True] * len(pairs)
        return self.objective.features.spanned(self.fixed, pairs)

    def margins(self, pairs: Sequence[Pair]) -> list[Value | None]:
        found = zip(self.at_theta(pairs), self.shared(pairs), strict=True)
        return [margin if shared else None for margin, shared in found]

    def rewards(self) -> list[Value | None]:
        rewards = self.relative_rewards()
        shared = self.shared([(c, 0) for c in range(len(rewards))])
        return [reward if same else None for reward, same in zip(rewards, shared, strict=True)]

    def coefficients(self) -> Sequence[Value | None]:
        if self.fixed is None:
            return self.theta
        spanned = self.objective.features.spanned_axes(self.fixed)
        return [t if shared else None for t, shared in zip(self.theta, spanned, strict=True)]

    def always(self, demands: Demands) -> list[Truth]:
        """With no norm bound, a margin on which minimisers differ takes every value."""
        answers, pairs = [], demands.pairs
        for pair, margin, shared in zip(
            pairs, self.at_theta(pairs), self.shared(pairs), strict=True
        ):
            met = is_met(margin, demands.may_tie(pair))
            if not shared and met is not NO:
                met = NO if self.objective.bound is None else UNKNOWN
            answers.append(met)
        return answers
