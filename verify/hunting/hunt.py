"""One round of the random search: draw, screen, breed from the best, and certify what survives."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import comb
from typing import Any

import numpy as np

from verify.formats.documents import to_dict
from verify.hunting import families
from verify.hunting.screen import can_screen, margins, takes_ties
from verify.kernel.axioms import AXIOMS
from verify.kernel.rules import RULES
from verify.model.instance import Instance, Rule
from verify.model.question import Question
from verify.prove.answer import answer

SUSPECT = 1e-9  # A float margin below this may be a violation or an exact tie.
_GENERATIONS = 3
_CERTIFIED_PER_ROUND = 3
_UNSCREENED_PER_ROUND = 12
_MOST_BITS = 1024


@dataclass(frozen=True)
class Target:
    """What a counterexample is sought for, and its size."""

    axiom: str
    rule: Rule
    assume_convex: bool
    candidates: int
    dimension: int
    voters: int

    @property
    def question(self) -> Question:
        return Question(self.axiom, assume_convex=self.assume_convex)

    @property
    def relates_profiles(self) -> bool:
        return AXIOMS[self.axiom].cases is not None

    @property
    def heeds_order(self) -> bool:
        """Whether the order of the candidates, which breaks ties, may change a verdict."""
        return AXIOMS[self.axiom].ties == "priority" or RULES[self.rule.name].ranks

    @property
    def draws_ties(self) -> bool:
        """Whether the random search draws voters who tie, without whom dominance is just PO."""
        return self.axiom == "dominance" and takes_ties(self.rule)


def verdict_of(instance: Instance, question: Question) -> str:
    """Every verdict in this package comes from here. What has no certificate is undecided."""
    return answer(instance, question, most_bits=_MOST_BITS).verdict


def first_violation(instances: Iterable[Instance], question: Question) -> dict[str, Any]:
    """The count of each verdict up to the first violation, and that instance's JSON form."""
    counts = Counter[str]()
    for instance in instances:
        verdict = verdict_of(instance, question)
        counts.update(["tried", verdict])
        if verdict != "undecided":
            counts["decided"] += 1
        if verdict == "violated":
            return {**counts, "found": to_dict(instance)}
    return dict(counts)


def batch_size(size: int, dimension: int, rule: Rule) -> int:
    """So that a round takes a fraction of a second."""
    width = size if rule.degree == "free" else comb(dimension + rule.degree, dimension)
    return max(4, min(512, 100_000 // (size * (size + width) + width * width // 4)))


def hunt(target: Target, seed: int, round_number: int) -> dict[str, Any]:
    """The counts of what was tried, and the JSON form of a certified counterexample if any."""
    random, rule = np.random.default_rng([seed, round_number]), target.rule
    if not can_screen(rule, target.axiom):
        return _unscreened(target, random)
    count = batch_size(target.candidates, target.dimension, rule)
    sizes = count, target.candidates, target.dimension, target.voters
    batch = families.varied(*sizes, random)
    if rule.name != "loss":  # Majorities become cyclic only among scattered voters.
        batch = batch.joined(families.scattered(*sizes, random)).take(slice(None, None, 2))
    if target.draws_ties:
        batch = families.with_ties(batch, random)
    if rule.ridge or rule.norm_bound:
        batch = families.rescaled(batch, random)
    scores, tried = margins(batch, rule, target.axiom), count
    for _ in range(_GENERATIONS):
        if scores.min() < -SUSPECT:
            break
        best = np.argsort(scores, kind="stable")[: max(1, count // 8)]
        children = families.nudged(batch.take(np.resize(best, count)), random)
        batch, tried = batch.take(best).joined(children), tried + count
        scores = np.concatenate([scores[best], margins(children, rule, target.axiom)])
    suspects = np.flatnonzero(scores < SUSPECT)
    # Clear violations with small numbers are the likeliest to be real, and the easiest to read.
    order = np.lexsort((abs(batch.points[suspects]).max(axis=(1, 2)), scores[suspects] > -1e-4))
    chosen = suspects[order][:_CERTIFIED_PER_ROUND].tolist()
    counts = first_violation((batch.instance(k, rule) for k in chosen), target.question)
    return counts | {"tried": tried}


def _unscreened(target: Target, random: np.random.Generator) -> dict[str, Any]:
    """The kernel decides a few instances, with no screen."""
    voters = int(random.integers(min(2, target.voters), target.voters + 1))
    family = families.scattered if random.random() < 0.7 else families.varied
    batch = family(8 * _UNSCREENED_PER_ROUND, target.candidates, target.dimension, voters, random)
    scores = np.sort(batch.directions.astype(float) @ batch.points.transpose(0, 2, 1))
    # This also keeps out equal candidates, which a rule that ranks refuses.
    strict = np.flatnonzero((np.diff(scores) > 0).all(axis=(1, 2)))[:_UNSCREENED_PER_ROUND].tolist()
    if target.draws_ties:
        batch = families.with_ties(batch, random)
    return first_violation((batch.instance(k, target.rule) for k in strict), target.question)
