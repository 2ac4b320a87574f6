"""Maximal lotteries, and PO for them (Lemma 35 of docs/soundness.md)."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import Enclosed, Findings
from verify.kernel.free import FreeFeatures
from verify.kernel.profile import Pair, Profile
from verify.kernel.rules.lottery import NAME, refuse
from verify.kernel.witness import (
    read,
    reading_input,
    refusing,
    require,
    require_not_negative,
    sized,
)
from verify.model import limits
from verify.model.errors import InputError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import ONE, ZERO

_AXIOMS = (None, "po", "po-strict", "dominance")


class Least(NamedTuple):
    """A maximal lottery that gives some candidates the least, and multipliers that show it."""

    lottery: Sequence[fmpq]
    multipliers: Sequence[fmpq]


class Lottery(NamedTuple):
    lottery: Sequence[fmpq]
    least: Sequence[Least] = ()


class LotteryFindings(Findings, total=False):
    lottery: Mapping[str, Fraction]
    unique: bool


class Game:
    """``leads[a, b]`` is N(a, b) - N(b, a). The loser of a demand is to get probability 0."""

    def __init__(self, instance: Instance, question: Question) -> None:
        plain = Question(question.axiom, question.digits, question.assume_convex)
        if question != plain or question.axiom not in _AXIOMS:
            refuse()
        if not instance.candidates:
            raise InputError("candidates", "a lottery needs at least one candidate")
        limits.MATRIX_CELLS.enforce(len(instance.candidates) ** 2, "candidates")
        profile = Profile(instance)
        self.names, self.size = profile.names, len(profile.names)
        if max(map(len, profile.groups)) < self.size:
            raise InputError("groups", f"{NAME} gives one lottery, so it needs all in one group")
        self.leads = fmpq_mat(self.size, self.size)
        for (a, b), weight in profile.weight.items():
            if not isinstance(weight, fmpq):
                raise UndecidedError(f"{NAME} needs rational weights")
            self.leads[a, b] += weight
            self.leads[b, a] -= weight
        self.demands: list[Pair] = []
        if question.axiom is not None and (demands := AXIOMS[question.axiom].demands):
            self.demands += demands(profile, FreeFeatures(self.size))

    def gains(self, lottery: Sequence[fmpq], place: str) -> list[fmpq]:
        """Its expected lead over each candidate. Refuse unless it is a maximal lottery."""
        require_not_negative(sized(lottery, self.size, place), place)
        require(sum(lottery, ZERO) == 1, place, "does not sum to 1")
        gains = (fmpq_mat(1, self.size, lottery) * self.leads).entries()
        require(min(gains) >= 0, place, "is not maximal: some candidate beats it")
        return gains

    def is_pinned(self, support: Sequence[int]) -> bool:
        """Whether at most one distribution on these candidates ties with each of them."""
        rows = [[ONE, *(self.leads[a, b] for b in support)] for a in support]
        return fmpq_mat(rows).rank() == len(support)

    def suspects(self, support: Collection[int]) -> list[list[int]]:
        """Each demand's loser in the support by itself, and then all of them together."""
        losers = sorted({loser for _, loser in self.demands}.intersection(support))
        return [*([c] for c in losers), losers] if losers else []

    def least(self, members: Collection[int], witness: Least) -> fmpq:
        """The least probability that a maximal lottery gives these candidates together."""
        place = "witness.least"
        self.gains(witness.lottery, f"{place}.lottery")
        multipliers = sized(witness.multipliers, self.size, f"{place}.multipliers")
        require_not_negative(multipliers, f"{place}.multipliers")
        charges = (self.leads * fmpq_mat(self.size, 1, multipliers)).entries()
        floor = min(fmpq(a in members) - charge for a, charge in enumerate(charges))
        reached = sum((witness.lottery[c] for c in members), ZERO)
        require(reached == floor, place, "is not proved to be the least probability")
        return floor


def derive_lottery(instance: Instance, question: Question, given: object) -> LotteryFindings:
    require(instance.rule.name == NAME, "kind", "does not fit the question")
    with reading_input():
        game = Game(instance, question)
    with refusing():
        lottery, listed = read(Lottery, given)
    gains = game.gains(lottery, "witness.lottery")
    widest = all(p + gain > 0 for p, gain in zip(lottery, gains, strict=True))
    require(widest, "witness.lottery", "must beat each candidate to which it gives nothing")
    support = [c for c, p in enumerate(lottery) if p > 0]
    unique, suspects = game.is_pinned(support), game.suspects(support)
    sized(listed, 0 if unique else len(suspects), "witness.least")
    if unique:
        least = [sum((lottery[c] for c in members), ZERO) for members in suspects]
    else:
        least = list(map(game.least, suspects, listed))
    found = LotteryFindings(verdict="fitted")
    if question.axiom is not None:
        found |= _verdict(game, suspects, least)
    chances = dict(zip(game.names, map(to_fraction, lottery), strict=True))
    return found | LotteryFindings(lottery=chances, unique=unique, assumptions=[])


def _verdict(
    game: Game, suspects: Sequence[Sequence[int]], least: Sequence[fmpq]
) -> LotteryFindings:
    """A margin is minus the least probability of the loser."""
    verdict = "holds" if game.demands else "vacuous"
    if suspects:
        verdict = "violated" if least[-1] > 0 else "ambiguous"
    margins = {c: -x for (c,), x in zip(suspects[:-1], least[:-1], strict=True) if x > 0}
    failed = [(margins[b], game.names[a], game.names[b]) for a, b in game.demands if b in margins]
    return LotteryFindings(
        verdict=verdict,
        demanded_count=len(game.demands),
        violation_count=len(failed),
        violations=[{"winner": a, "loser": b, "margin": Enclosed(x)} for x, a, b in sorted(failed)],
        undecided_pairs=[],
    )
