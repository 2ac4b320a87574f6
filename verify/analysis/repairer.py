"""New weights for the comparisons, under which the optimal reward meets an axiom."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import combinations

import numpy as np

from verify.analysis.influence import Influence
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile
from verify.model.certificate import Certificate
from verify.model.errors import UndecidedError
from verify.model.instance import Instance, Voter
from verify.model.losses import HINGE
from verify.model.rationals import to_fmpq, to_fraction
from verify.model.symbolic import ZERO, sign, total
from verify.prove.decide import Decision, decide
from verify.prove.smooth import rough_minimiser
from verify.solvers.floats import Array
from verify.solvers.reweighting import least_change

_log = logging.getLogger(__name__)
_ROOM = 1e-4  # The repair still holds if every factor is off by about this much.
_ROUNDS, _NEW_ROWS = 40, 100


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
    factor, voters = dict(zip(problem.pairs, factors, strict=True)), []
    for i, voter in enumerate(profile.instance.voters):
        held = profile.held(voter, f"voters[{i}]").items()
        listed = tuple(
            (names[a], names[b], factor[a, b] * to_fraction(ZERO + n)) for (a, b), n in held
        )
        ties = _ties(profile, voter, f"voters[{i}]")
        voters.append(Voter(voter.name, voter.weight, comparisons=listed, ties=ties))
    name = profile.instance.name and f"{profile.instance.name}-reweighted"
    return Instance(
        **vars(profile.instance) | {"voters": voters, "name": name, "description": None}
    )


class Repairer:
    """``run`` gives the smallest factors that were certified, or None."""

    def __init__(
        self, problem: Problem, proof: Certificate, seconds: float, most_bits: int | None
    ) -> None:
        self.problem, self._proof, self._most_bits = problem, proof, most_bits
        self._deadline = time.monotonic() + seconds

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _decide(self, logs: Array) -> Decision:
        instance = reweighted(self.problem, rounded_factors(np.exp(logs)))
        return decide(instance, self.problem.question, all_rewards=False, most_bits=self._most_bits)

    def _holds(self, logs: Array) -> bool:
        certificate = self._decide(logs).certificate
        return certificate is not None and certificate.claim["verdict"] == "holds"

    def run(self) -> list[Fraction] | None:
        steps: list[Array] = []
        with suppress(UndecidedError):
            steps.extend(() if self.problem.loss is HINGE else self._linearised())
        found = next(filter(self._holds, sorted(steps, key=lambda u: abs(u).max())[:3]), None)
        found = self._boosted() if found is None else found
        return None if found is None else rounded_factors(np.exp(found))

    def _linearised(self) -> Iterator[Array]:
        """Log factors that seem to do. Each round linearises stationarity at the new optimum."""
        problem, demanded = copy(self.problem), np.array(self.problem.demanded)
        at, logs = Influence.at(problem, self._proof), np.zeros(len(problem.pairs))
        watched, reach, previous = np.zeros(0, dtype=int), 0.5, logs
        for number in range(_ROUNDS):
            _log.info("Reweighting, round %d", number + 1)
            lowest = demanded[np.argsort(at.margins[demanded], kind="stable")]
            fresh = np.setdiff1d(lowest, watched, assume_unique=True)
            wanted = max(3, min(_NEW_ROWS, 2 * int((at.margins[fresh] <= 0).sum())))
            watched = np.concatenate([watched, fresh[:wanted]])
            rows = at.on(watched.tolist())
            sizes = np.maximum(abs(rows).sum(axis=1), 1e-300)
            room = at.margins[watched] / sizes
            met = at.margins[demanded].min() > 0 and room.min() > _ROOM / 2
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
            at = self._refitted(problem, logs, at)

    def _refitted(self, problem: Problem, logs: Array, near: Influence) -> Influence:
        factors = map(to_fmpq, rounded_factors(np.exp(logs)))
        problem.weights = [w * f for w, f in zip(self.problem.weights, factors, strict=True)]
        rule = problem.profile.instance.rule
        if rule.reduction == "mean":
            problem.ridge = to_fmpq(rule.ridge) * total(problem.weights)
        return Influence(problem, *rough_minimiser(problem, near.theta, near.bits))

    def _boosted(self) -> Array | None:
        """Raise the failing pairs' weights until none fails, then scale them back."""
        problem, logs = self.problem, np.zeros(len(self.problem.pairs))
        position = {tuple(problem.names[c] for c in problem.pairs[j]): j for j in problem.demanded}
        claim, step = self._proof.claim, 0.05
        while claim["verdict"] != "holds":
            failing = [*claim["violations"], *claim["undecided_pairs"]]
            chosen = [position.get((pair["winner"], pair["loser"])) for pair in failing]
            logs[[j for j in chosen if j is not None] or problem.demanded] += step
            _log.info("Raising the weights of %d pairs", len(failing))
            step, proof = min(1.5 * step, 1.0), self._decide(logs).certificate
            if (
                proof is None
                or logs.max() > 100
                or (self._seconds_left() < 0 and proof.claim["verdict"] != "holds")
            ):
                return None
            claim = proof.claim
        low, high = 0.0, 1.0
        while high - low > 0.005 and self._seconds_left() > 0:
            middle = (low + high) / 2
            low, high = (low, middle) if self._holds(middle * logs) else (middle, high)
        return high * logs
