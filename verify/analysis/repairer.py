"""New weights for the comparisons, under which the optimal reward meets an axiom."""

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq

from verify.analysis.influence import Influence
from verify.analysis.slack import least_margins
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile
from verify.model.certificate import Certificate
from verify.model.errors import UndecidedError
from verify.model.instance import Instance, Voter
from verify.model.losses import HINGE
from verify.model.rationals import to_fmpq, to_fraction
from verify.model.symbolic import ZERO, sign
from verify.prove.answer import Prover
from verify.prove.decision import Decision
from verify.prove.smooth import rough_minimiser
from verify.solvers.floats import Array
from verify.solvers.reweighting import least_change

_log = logging.getLogger(__name__)
_ROOM = 1e-4  # The repair still holds if every factor is off by about this much.
_ROUNDS, _NEW_ROWS = 40, 100
_FAR = fmpq(10**300)  # A larger margin does not fit a float.


def rounded_factors(factors: Array) -> list[Fraction]:
    return [Fraction(f"{factor:.7g}") for factor in np.clip(factors, 1e-300, 1e300).tolist()]


def _ties(profile: Profile, voter: Voter, place: str) -> tuple[tuple[str, str], ...] | None:
    if voter.comparisons is not None:
        return voter.ties
    scores, names = profile.scores(voter, place), profile.names
    seen = ([c for c in members if c in scores] for members in profile.groups)
    pairs = (pair for members in seen for pair in combinations(members, 2))
    return tuple((names[a], names[b]) for a, b in pairs if not sign(scores[a] - scores[b])) or None


def reweighted(problem: Problem, factors: Sequence[Fraction]) -> Instance:
    """Each voter lists the pairs that it held before, with every count times its pair's factor."""
    profile, names = problem.profile, problem.names
    factor, voters = dict(zip(problem.objective.pairs, factors, strict=True)), []
    for i, voter in enumerate(profile.instance.voters):
        held = profile.held(voter, f"voters[{i}]").items()
        listed = tuple(
            (names[a], names[b], factor[a, b] * to_fraction(ZERO + n)) for (a, b), n in held
        )
        ties = _ties(profile, voter, f"voters[{i}]")
        index = profile.index
        halves = [(a, b, n * factor[index[a], index[b]]) for a, b, n in voter.tie_wins or ()]
        voters.append(
            Voter(
                voter.name,
                voter.weight,
                comparisons=listed,
                ties=ties,
                tie_wins=halves,
                kept_direction=voter.direction or voter.kept_direction,
            )
        )
    name = profile.instance.name and f"{profile.instance.name}-reweighted"
    return Instance(
        **vars(profile.instance) | {"voters": voters, "name": name, "description": None}
    )


def judged_as_before(
    before: Decision, instance: Instance, most_bits: int | None, *, all_rewards: bool = False
) -> Decision:
    """The verdict on the demands as they were. New weights can change those that rest on counts."""
    prover, question = (
        Prover(instance, all_rewards=all_rewards, most_bits=most_bits),
        before.question,
    )
    demands = None if before.checked is None else before.checked.aside["demands"]
    if demands is not None and (problem := prover.problem(question)).demands != demands:
        question = replace(question, demands=tuple(map(problem.named, demands.pairs)))
    after = prover.answer(question)
    if after.checked is not None and after.checked.aside["demands"] != demands:
        raise UndecidedError("the repair was judged on other demands")
    return after


def is_met(problem: Problem, claim: Mapping[str, Any], margin: fmpq) -> bool:
    """Whether a checked claim meets the demands, each by at least ``margin`` if that is not 0."""
    if claim["verdict"] != "holds" or not margin:
        return claim["verdict"] in ("holds", "vacuous")
    margins = least_margins(problem, claim)
    return margins is not None and min(margins) >= margin


class Repairer:
    """``run`` gives the smallest factors that were certified, or None."""

    def __init__(
        self,
        problem: Problem,
        before: Decision,
        margin: fmpq,
        seconds: float,
        most_bits: int | None,
    ) -> None:
        self._margin = margin
        self.problem, self._before, self._most_bits = problem, before, most_bits
        position = problem.objective.position
        self._others = [pair for pair in problem.demands.pairs if pair not in position]
        self._pairs = [*problem.objective.pairs, *self._others]  # A listed pair may have no weight.
        place = {pair: j for j, pair in enumerate(self._pairs)}
        self._demanded = [place[pair] for pair in problem.demands.pairs]
        self._deadline = time.monotonic() + seconds

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _decide(self, logs: Array) -> Decision:
        instance = reweighted(self.problem, rounded_factors(np.exp(logs)))
        listed = bool(self._margin) and self.problem.features.names is None
        return judged_as_before(self._before, instance, self._most_bits, all_rewards=listed)

    def _holds(self, logs: Array) -> bool:
        proof = self._decide(logs).certificate
        return proof is not None and is_met(self.problem, proof.claim, self._margin)

    def run(self, proof: Certificate) -> list[Fraction] | None:
        steps: list[Array] = []
        with suppress(UndecidedError):
            steps.extend(() if self.problem.objective.loss is HINGE else self._linearised(proof))
        found = next(filter(self._holds, sorted(steps, key=lambda u: abs(u).max())[:3]), None)
        found = self._boosted(proof.claim) if found is None else found
        return None if found is None else rounded_factors(np.exp(found))

    def _linearised(self, proof: Certificate) -> Iterator[Array]:
        """Log factors that seem to do. Each round linearises stationarity at the new optimum."""
        objective, demanded = self.problem.objective, np.array(self._demanded)
        at, logs = Influence.at(objective, proof, self._others), np.zeros(len(objective.pairs))
        watched, reach, previous = np.zeros(0, dtype=int), 0.5, logs
        for number in range(_ROUNDS):
            _log.info("Reweighting, round %d", number + 1)
            excess = at.margins - float(min(self._margin, _FAR))
            lowest = demanded[np.argsort(excess[demanded], kind="stable")]
            fresh = np.setdiff1d(lowest, watched, assume_unique=True)
            wanted = max(3, min(_NEW_ROWS, 2 * int((excess[fresh] <= 0).sum())))
            watched = np.concatenate([watched, fresh[:wanted]])
            rows = at.on(watched.tolist())
            sizes = np.maximum(abs(rows).sum(axis=1), 1e-300)
            room = excess[watched] / sizes
            met = excess[demanded].min() > 0 and room.min() > _ROOM / 2
            if met:
                yield logs
            if (
                met and abs(abs(logs).max() - abs(previous).max()) < _ROOM
            ) or self._seconds_left() < 0:
                return
            step = (
                least_change(rows / sizes[:, None], _ROOM - room, logs, reach, self._seconds_left())
                - logs
            )
            reach *= 0.6 if step @ (logs - previous) < 0 else 1  # It overshot.
            previous, logs = logs, logs + step
            at = self._refitted(logs, at)

    def _refitted(self, logs: Array, near: Influence) -> Influence:
        problem, old = self.problem, self.problem.objective
        factors = map(to_fmpq, rounded_factors(np.exp(logs)))
        weights = {p: w * f for p, w, f in zip(old.pairs, old.weights, factors, strict=True)}
        new = Objective(old.features, weights, old.loss, problem.profile.instance.rule)
        found = rough_minimiser(new, problem.question.digits, near.theta, near.bits)
        return Influence(new, *found, self._others)

    def _push(self, chosen: Sequence[int]) -> Array:
        """More weight for these pairs, or less for the reverse of one that has none."""
        position, push = (
            self.problem.objective.position,
            np.zeros(len(self.problem.objective.pairs)),
        )
        for pair in map(self._pairs.__getitem__, chosen):
            if pair in position:
                push[position[pair]] = 1
            elif pair[::-1] in position:
                push[position[pair[::-1]]] = -1
        return push

    def _boosted(self, claim: Mapping[str, Any]) -> Array | None:
        """Raise the failing pairs' weights until none fails, then scale them back."""
        problem, logs = self.problem, np.zeros(len(self.problem.objective.pairs))
        position = {problem.named(self._pairs[j]): j for j in self._demanded}
        step = 0.05
        while not is_met(problem, claim, self._margin):
            failing = [*claim["violations"], *claim["undecided_pairs"]]
            chosen = [position[pair["winner"], pair["loser"]] for pair in failing]
            if self._margin and (margins := least_margins(problem, claim)):
                short = zip(self._demanded, margins, strict=True)
                chosen = [j for j, margin in short if margin < self._margin]
            if not (push := self._push(chosen or self._demanded)).any():
                return None
            logs += step * push
            _log.info("Raising the weights of %d pairs", len(chosen))
            step, proof = min(1.5 * step, 1.0), self._decide(logs).certificate
            if proof is None or abs(logs).max() > 100:
                return None
            claim = proof.claim
            if self._seconds_left() < 0 and not is_met(problem, claim, self._margin):
                return None
        low, high = 0.0, 1.0
        while high - low > 0.005 and self._seconds_left() > 0:
            middle = (low + high) / 2
            low, high = (low, middle) if self._holds(middle * logs) else (middle, high)
        return high * logs
