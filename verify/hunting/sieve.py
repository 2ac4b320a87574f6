"""Instances one at a time, for what a batch cannot do: users' functions, and users' strategies."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import inf, nan
from typing import Any

import numpy as np

from verify.formats.documents import to_dict
from verify.formats.own import Function, Own, OwnCodeError
from verify.hunting import families
from verify.hunting.hunt import SUSPECT, Target, verdict_of
from verify.hunting.keeping import has
from verify.hunting.screen import least_margin
from verify.kernel.problem import Problem
from verify.model.errors import InputError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.present.terms import describe_instance

_DRAWN, _PARENTS, _GENERATIONS = 64, 8, 4


def on_instance(error: OwnCodeError, instance: Instance) -> OwnCodeError:
    """The user has not seen the instance, so the error shows it."""
    reason = f"{error.reason}\nThe instance was:\n{describe_instance(instance)}"
    return OwnCodeError(error.place, reason)


class Sieve:
    """Floats pass over what is clearly no violation, and the kernel decides the rest."""

    def __init__(self, question: Question, own: Own, keep: Sequence[str | Function] = ()) -> None:
        self._keep = keep
        self.question, self.own, self.counts = question, own, Counter[str]()
        self.found: tuple[Instance, Question] | None = None
        self.refusal: InputError | None = None  # The first, of an instance that the rule refuses.

    def examine(self, instance: Instance) -> float:
        """The least margin in floats, or infinity if it leads nowhere."""
        try:
            question = self.own.asking(instance, self.question)
        except OwnCodeError as error:
            raise on_instance(error, instance) from error.__cause__
        self.counts["tried"] += 1
        try:
            margin = nan
            with suppress(UndecidedError):
                margin = least_margin(Problem(instance, question))
            if margin >= SUSPECT:
                return margin
            verdict = verdict_of(instance, question)
        except InputError as error:
            self.refusal = self.refusal or error
            self.counts["refused"] += 1
            return inf
        self.counts["undecided" if verdict == "undecided" else "decided"] += 1
        if verdict == "violated" and all(has(kept, instance) for kept in self._keep):
            self.found = instance, question
        return inf


def hunt_own(target: Target, own: Own, until: float, seed: int, number: int) -> dict[str, Any]:
    """A round like ``hunt``. A user's function may be slow, so it stops at the time ``until``."""
    random, rule = np.random.default_rng([seed, number]), target.rule
    sizes = _DRAWN, target.candidates, target.dimension, target.voters
    batch = families.varied(*sizes, random).joined(families.scattered(*sizes, random))
    batch = batch.take(random.permutation(2 * _DRAWN))
    if rule.ridge or rule.norm_bound or rule.basis or own.trainer:
        batch = families.rescaled(batch, random)
    sieve = Sieve(target.question, own)
    for _ in range(_GENERATIONS):
        batch = batch.take(families.strict(batch)[:_DRAWN])
        shown = families.with_ties(batch, random) if target.draws_ties else batch
        margins = []
        for k in range(len(batch.points)):
            margins.append(sieve.examine(shown.instance(k, rule)))
            if sieve.found:
                instance, asked = sieve.found
                return {**sieve.counts, "found": to_dict(instance), "asked": asked.to_dict()}
            if time.time() > until:
                return dict(sieve.counts)
        if sieve.refusal and sieve.counts["refused"] == sieve.counts["tried"] and not rule.basis:
            raise sieve.refusal
        if not margins:
            break
        best = np.argsort(margins, kind="stable")[:_PARENTS]
        batch = families.nudged(batch.take(np.resize(best, _DRAWN)), random)
    return dict(sieve.counts)
