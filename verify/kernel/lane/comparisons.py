"""The comparisons and the demands of an instance, as arrays."""

from collections.abc import Sequence
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq

from verify.kernel.problem import Problem
from verify.kernel.profile import parameter_values, voter_weight
from verify.kernel.witness import require
from verify.model import limits
from verify.model.arrays import Listed
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import Real

_UNANIMOUS = ("po", "po-ranking", "po-strict")
_EXACT = 2**53  # A float holds every whole number up to this.


def _whole(weights: Sequence[Real]) -> tuple[list[int], int]:
    """Numerators over one denominator."""
    rational = [weight for weight in weights if isinstance(weight, fmpq)]
    require(len(rational) == len(weights), "input.voters", "have irrational weights")
    denominator = 1
    for other in {int(weight.q) for weight in rational}:
        denominator = lcm(denominator, other)
        require(denominator < _EXACT**2, "input.voters", "have weights too long for floats")
    numerators = [int(weight * denominator) for weight in rational]
    require(sum(numerators) < _EXACT, "input.voters", "have weights too long for floats")
    return numerators, denominator


class Comparisons:
    """In the kernel's order. A weight is its entry of ``counts``, divided by ``denominator``.

    Where all voters list their comparisons in arrays, no pair becomes an object of Python.
    Otherwise the exact kernel derives them.
    """

    def __init__(self, instance: Instance) -> None:
        self.instance, self._size = instance, len(instance.candidates)
        self._places: list[Any] | None = None  # Of each voter's comparisons, among all.
        voters = instance.voters
        listed = [v.comparisons for v in voters if isinstance(v.comparisons, Listed)]
        plain = instance.rule.name == "loss" and not any(voter.tie_wins for voter in voters)
        if plain and len(listed) == len(voters):
            self._from_arrays(listed)
        else:
            objective = self.exact.objective
            self.winners, self.losers = np.array(objective.pairs, int).reshape(-1, 2).T
            counts, self.denominator = _whole(objective.weights)
            self.counts = np.array(counts, float)
        require(len(self.counts) > 0, "input.voters", "compare nothing")

    @cached_property
    def exact(self) -> Problem:
        return Problem(self.instance, Question(None))

    def _from_arrays(self, listed: list[Listed]) -> None:
        limits.COMPARISONS.enforce(sum(map(len, listed)), "input.voters")
        parameters, size = parameter_values(self.instance), self._size
        weights = [voter_weight(v, i, parameters) for i, v in enumerate(self.instance.voters)]
        numerators, self.denominator = _whole(weights)
        arrays = (comparisons.array for comparisons in listed)
        rows = [np.frombuffer(x.data, f"<{x.code}", offset=x.start) for x in arrays]
        winners, losers, counts = np.concatenate(rows, dtype=np.int64).reshape(-1, 3).T
        inside = (winners >= 0) & (winners < size) & (losers >= 0) & (losers < size)
        valid = inside & (winners != losers) & (counts > 0)
        require(valid.all(), "input.voters", "need two candidates and a positive count in a row")
        lengths = list(map(len, listed))
        counts = counts * np.repeat(np.array(numerators, float), lengths)
        require(counts.sum() < _EXACT, "input.voters", "have counts too large for floats")
        self._keys, places = winners * size + losers, np.arange(len(counts))
        if not (self._keys[:-1] < self._keys[1:]).all():
            self._keys, places = np.unique(self._keys, return_inverse=True)
        self.winners, self.losers = np.divmod(self._keys, size)
        self.counts = np.bincount(places, counts)
        self._places = np.split(places, np.cumsum(lengths)[:-1])

    def demanded(self, question: Question) -> tuple[Any, Any]:
        """The winners and the losers of the demanded pairs."""
        if self._places is None or question.demands is not None or question.axiom not in _UNANIMOUS:
            pairs = self.exact.asking(question).demands.pairs
            winners, losers = np.array(pairs, int).reshape(-1, 2).T
            return winners, losers
        holders = np.zeros(len(self.counts), int)
        for places in self._places:
            holders[places] += 1  # Once, even for a place that is repeated.
        reverse = self.losers * self._size + self.winners
        nearest = np.searchsorted(self._keys, reverse).clip(max=len(reverse) - 1)
        unanimous = (holders == len(self._places)) & (self._keys[nearest] != reverse)
        return self.winners[unanimous], self.losers[unanimous]
