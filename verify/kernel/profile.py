"""The comparisons that the voters hold, derived from an instance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb
from typing import TypeAlias

from verify.model import limits
from verify.model.errors import InputError, UndecidedError, quoted, within
from verify.model.formulas import Formula
from verify.model.instance import Instance, Quantity, Voter
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ZERO, Real, sign

Pair: TypeAlias = tuple[int, int]
"""The positions of a winner and a loser among the candidates."""


def dot(left: Iterable[Real], right: Iterable[Real]) -> Real:
    return sum((a * b for a, b in zip(left, right, strict=True)), start=ZERO)


def real_value(value: Quantity, place: str, parameters: Mapping[str, Real]) -> Real:
    if isinstance(value, Fraction):
        return to_fmpq(value)
    with within(place):
        formula = Formula(value, parameters)
        result = formula.evaluate(parameters)
        if not all(sign(condition) > 0 for condition in formula.conditions):
            raise InputError("", f"{quoted(value)} is not defined in all of the range")
    return result


def parameter_values(instance: Instance) -> dict[str, Real]:
    return {k: real_value(x, f"parameters.{k}", {}) for k, x in instance.parameters.items()}


def voter_weight(voter: Voter, position: int, parameters: Mapping[str, Real]) -> Real:
    place = f"voters[{position}].weight"
    if sign(weight := real_value(voter.weight, place, parameters)) <= 0:
        raise InputError(place, f"{quoted(voter.weight)} is not positive")
    return weight


class Profile:
    """Every ordered pair that some voter holds.

    ``support`` is the weight of the voters who hold a pair. ``weight`` is its weight in the
    loss, which also counts repeats.
    """

    def __init__(self, instance: Instance, parameters: Mapping[str, Real] | None = None) -> None:
        self.names = list(instance.candidates)
        self._index = {name: i for i, name in enumerate(self.names)}
        self.parameters = parameters or parameter_values(instance)
        self._real = partial(real_value, parameters=self.parameters)
        self.points = [
            [self._real(entry, f"candidates[{quoted(name)}]") for entry in point]
            for name, point in instance.candidates.items()
        ]
        groups = [self.names] if instance.groups is None else instance.groups
        self.groups = [[self._index[name] for name in group] for group in groups]
        self.group_of = {c: g for g, members in enumerate(self.groups) for c in members}
        limits.COMPARISONS.enforce(sum(map(self._most_comparisons, instance.voters)), "voters")

        self.voter_weight: Real = ZERO
        self.support: dict[Pair, Real] = {}
        self.weight: dict[Pair, Real] = {}
        for i, voter in enumerate(instance.voters):
            weight = voter_weight(voter, i, self.parameters)
            self.voter_weight += weight
            if voter.comparisons is None:
                held = dict.fromkeys(self.ordered(voter, f"voters[{i}]"), weight)
            else:
                held = {}
                for winner, loser, count in voter.comparisons:
                    pair = self._index[winner], self._index[loser]
                    held[pair] = held.get(pair, ZERO) + weight * to_fmpq(count)
            for pair, amount in held.items():
                self.support[pair] = self.support.get(pair, ZERO) + weight
                self.weight[pair] = self.weight.get(pair, ZERO) + amount

    def _most_comparisons(self, voter: Voter) -> int:
        """An upper bound, found before any pair is listed."""
        if voter.direction is not None:
            return sum(comb(len(members), 2) + len(members) for members in self.groups)
        named = [*(voter.scores or ()), *(c for tier in voter.ranking or () for c in tier)]
        sizes = Counter(self.group_of.get(self._index[name]) for name in named)
        return sum(comb(size, 2) for size in sizes.values()) + len(voter.comparisons or ())

    def _scores(self, voter: Voter, place: str) -> Mapping[int, Real]:
        if voter.direction is not None:
            direction = [self._real(entry, f"{place}.direction") for entry in voter.direction]
            return {c: dot(direction, self.points[c]) for c in self.group_of}
        if voter.scores is not None:
            given = voter.scores.items()
            return {self._index[c]: self._real(score, f"{place}.scores") for c, score in given}
        tiers: Sequence[Sequence[str]] = voter.ranking or ()
        return {self._index[c]: ZERO - level for level, tier in enumerate(tiers) for c in tier}

    def ordered(self, voter: Voter, place: str) -> Iterator[Pair]:
        """The strict comparisons of a voter who scores or ranks."""
        scores = self._scores(voter, place)
        rated: dict[int, list[int]] = {}
        for c in scores.keys() & self.group_of.keys():
            rated.setdefault(self.group_of[c], []).append(c)
        for members in rated.values():
            for a, b in combinations(members, 2):
                try:
                    order = sign(scores[a] - scores[b])
                except UndecidedError as error:
                    who = f"{place} ({quoted(voter.name)})" if voter.name else place
                    pair = f"{quoted(self.names[a])} with {quoted(self.names[b])}"
                    raise UndecidedError(f"{who} cannot compare {pair}: {error}") from None
                if order:
                    yield (a, b) if order > 0 else (b, a)
