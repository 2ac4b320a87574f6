"""The comparisons that the voters hold, derived from an instance."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import combinations
from math import comb
from typing import Any, TypeAlias

from flint import fmpq

from verify.kernel.vectors import dot
from verify.model import limits
from verify.model.arrays import Listed, Points
from verify.model.errors import InputError, UndecidedError, quoted, within
from verify.model.instance import Instance, Quantity, Voter
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ONE, ZERO, Real, sign, total

Pair: TypeAlias = tuple[int, int]
"""The positions of a winner and a loser among the candidates."""


def real_value(value: Quantity, place: str, parameters: Mapping[str, Real]) -> Real:
    if isinstance(value, Fraction):
        return to_fmpq(value)
    from verify.model.formulas import Formula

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
    return ONE if weight == 1 else weight  # One shared object, which large data makes use of.


def _add(totals: dict[Pair, Real], more: Mapping[Pair, Real]) -> None:
    sums = {pair: totals[pair] + more[pair] for pair in more.keys() & totals.keys()}
    totals.update(more)
    totals.update(sums)


class Profile:
    """Every ordered pair that some voter holds.

    ``support`` is the weight of the voters who hold a pair. ``weight`` is its weight in the
    loss, which also counts repeats and the wins that ties are worth.
    """

    def __init__(self, instance: Instance, parameters: Mapping[str, Real] | None = None) -> None:
        self.instance, self.names = instance, list(instance.candidates)
        self.parameters = parameters or parameter_values(instance)
        self._real = partial(real_value, parameters=self.parameters)
        self.points: Sequence[Sequence[Real]]
        if isinstance(instance.candidates, Points):
            from verify.model.npy import Rows

            self.points = Rows(instance.candidates.array)
        else:
            self.points = [
                [self._real(entry, f"candidates[{quoted(name)}]") for entry in point]
                for name, point in instance.candidates.items()
            ]
        self.groups = [list(range(len(self.names)))]
        if instance.groups is not None:
            self.groups = [[self.index[name] for name in group] for group in instance.groups]
        limits.COMPARISONS.enforce(sum(map(self._most_comparisons, instance.voters)), "voters")

        self.weights = [voter_weight(v, i, self.parameters) for i, v in enumerate(instance.voters)]
        self.voter_weight = total(self.weights)
        self.support: dict[Pair, Real] = {}
        self.weight: dict[Pair, Real] = {}
        for i, (voter, weight) in enumerate(zip(instance.voters, self.weights, strict=True)):
            held = self.held(voter, f"voters[{i}]")
            _add(self.support, dict.fromkeys(held, weight))
            _add(self.weight, {pair: weight if n == 1 else weight * n for pair, n in held.items()})
            for a, b, n in voter.tie_wins or ():
                _add(self.weight, {(self.index[a], self.index[b]): weight * to_fmpq(n)})

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.names)}

    @cached_property
    def group_of(self) -> dict[int, int]:
        return {c: g for g, members in enumerate(self.groups) for c in members}

    def held(self, voter: Voter, place: str) -> Mapping[Pair, int | fmpq]:
        """The pairs that one voter holds, and how many times."""
        if voter.comparisons is None:
            return dict.fromkeys(self.ordered(voter, place), 1)
        rows: Iterable[tuple[Any, ...]]
        if isinstance(voter.comparisons, Listed):
            rows = voter.comparisons.rows()
        else:
            rows = ((self.index[a], self.index[b], to_fmpq(n)) for a, b, n in voter.comparisons)
        counts: dict[Pair, int | fmpq] = {}
        for winner, loser, count in rows:
            pair = winner, loser
            counts[pair] = counts[pair] + count if pair in counts else count
        return counts

    def _most_comparisons(self, voter: Voter) -> int:
        """An upper bound, found before any pair is listed."""
        if voter.direction is not None:
            return sum(comb(len(members), 2) + len(members) for members in self.groups)
        named = [*(voter.scores or ()), *(c for tier in voter.ranking or () for c in tier)]
        sizes = Counter(self.group_of.get(self.index[name]) for name in named)
        listed = len(voter.comparisons or ()) + len(voter.tie_wins or ())
        return sum(comb(size, 2) for size in sizes.values()) + listed

    def scores(self, voter: Voter, place: str) -> Mapping[int, Real]:
        """What a voter who scores or ranks gives to each candidate that it has seen."""
        if voter.direction is not None:
            direction = [self._real(entry, f"{place}.direction") for entry in voter.direction]
            return {c: dot(direction, self.points[c]) for c in self.group_of}
        if voter.scores is not None:
            given = voter.scores.items()
            return {self.index[c]: self._real(score, f"{place}.scores") for c, score in given}
        tiers: Sequence[Sequence[str]] = voter.ranking or ()
        return {self.index[c]: ZERO - level for level, tier in enumerate(tiers) for c in tier}

    def ordered(self, voter: Voter, place: str) -> Iterator[Pair]:
        """The strict comparisons of a voter who scores or ranks."""
        scores = self.scores(voter, place)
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
