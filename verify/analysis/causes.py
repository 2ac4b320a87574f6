"""Why a demanded pair is violated: the data, the reward class, the loss, or the user's model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx

from verify.analysis.influence import Influence, large_influences
from verify.analysis.training import Training
from verify.kernel.door import Checked
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.stored import StoredFeatures
from verify.kernel.witness import Proof, real
from verify.model.arrays import Points
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError
from verify.model.losses import PLACKETT_LUCE
from verify.model.question import Question
from verify.model.symbolic import ball
from verify.prove.answer import Prover
from verify.prove.attainment import conflicts_proof, conflicts_with, cycles_through
from verify.prove.feasible import Conflict
from verify.prove.large import LargeFit
from verify.solvers.floats import to_floats
from verify.solvers.large import float_rewards

Named: TypeAlias = tuple[str, str]
Pulls: TypeAlias = dict[Pair, list[tuple[str, str, float]]]
_PULLS = 3
_MOST_COUPLINGS = 30_000_000
_MOST_FEATURES = 1_024  # With more, an exact conflict is out of reach.


@dataclass(frozen=True)
class Cause:
    word: str
    conflict: tuple[Named, ...]
    pulls: Sequence[tuple[str, str, float]]
    on_cycle: bool


class Explainer:
    """Explains the violations on one instance. With ``training``, the optimum is of other data."""

    def __init__(self, prover: Prover, training: Training | None) -> None:
        self._prover, self._training = prover, training
        self._fitter = prover if training is None else training.prover
        self._found: dict[object, dict[Pair, Conflict]] = {}  # Axioms often demand the same.
        self._found_in_floats: dict[object, Proof | None] = {}
        self._pulls: dict[object, Pulls] = {}

    def explain(
        self, question: Question, judged: Checked, optimum: Checked | None
    ) -> tuple[Checked | None, list[Cause]]:
        """The checked conflicts, and each violation's cause. ``question`` is about the optimum."""
        problem = self._prover.problem(question)
        suspects = _pairs(problem, judged.claim["violations"])
        traded = set(_pairs(problem, optimum.claim["violations"])) if optimum else set()
        blamed = "rule" if problem.rule.ranks else "loss"
        words = {pair: blamed if pair in traded else "unknown" for pair in suspects}
        twins = {pair: self._training.twin(pair) if self._training else pair for pair in suspects}
        seen = {pair: twin for pair, twin in twins.items() if twin is not None}
        words |= dict.fromkeys(traded.intersection(suspects).difference(seen), "unseen")
        fitted = self._fitter.problem(Question(None))
        if optimum is not None and optimum is not judged:
            words |= dict.fromkeys(_respected(fitted, optimum.certificate, twins), "model")
        open_pairs = [pair for pair in suspects if words[pair] not in ("model", "unseen")]
        cycles = cycles_through(problem.demands.pairs, open_pairs)
        try:
            proof, conflicts = self._conflicts(problem, open_pairs, cycles)
        except (UndecidedError, CertificateError):  # Then the loss cannot be told from the class.
            proof, conflicts = None, {}
            words |= dict.fromkeys(open_pairs, "unknown")
        words |= dict.fromkeys(conflicts, "class")
        pulls: Pulls = {}
        on_pairs = not problem.rule.ranks and problem.objective.loss is not PLACKETT_LUCE
        if optimum is not None and on_pairs:
            pulled = sorted((p for p in seen if p in traded), key=conflicts.__contains__)
            wanted = tuple(seen[pair] for pair in pulled)
            if wanted not in self._pulls:
                self._pulls[wanted] = self._wrong_pulls(fitted, optimum, wanted)
            pulls = {pair: self._pulls[wanted].get(seen[pair], []) for pair in pulled}
        return proof, [
            Cause(words[p], conflicts.get(p, ()), pulls.get(p, ()), p in cycles and p in conflicts)
            for p in suspects
        ]

    def explain_scores(
        self, question: Question, judged: Checked
    ) -> tuple[Checked | None, list[Cause]]:
        """The same for a model of unknown class. Only a cycle is a cause in every class."""
        problem = self._prover.problem(question)
        suspects = _pairs(problem, judged.claim["violations"])
        try:
            proof, cycles = self._checked(problem, cycles_through(problem.demands.pairs, suspects))
        except (UndecidedError, CertificateError):
            proof, cycles = None, {}
        return proof, [
            Cause("class" if p in cycles else "unknown", cycles.get(p, ()), (), p in cycles)
            for p in suspects
        ]

    def _conflicts(
        self, problem: Problem, suspects: Sequence[Pair], cycles: Mapping[Pair, Conflict]
    ) -> tuple[Checked | None, dict[Pair, tuple[Named, ...]]]:
        """The checked conflict of each suspect for which one is found."""
        rest = tuple(pair for pair in suspects if pair not in cycles)
        if rest and (large := self._large()) is not None and large.newton.is_wide:
            try:
                return self._one_conflict(large, problem, suspects)
            except (UndecidedError, CertificateError):
                if problem.features.width > _MOST_FEATURES:
                    raise
        key = tuple(problem.demands.pairs), rest
        found = self._found[key] = self._found.get(key) or conflicts_with(problem.features, *key)
        return self._checked(problem, {**cycles, **found})

    def _large(self) -> LargeFit | None:
        """With training data and no given model, nothing has looked at this instance's array."""
        prover, points = self._prover, self._prover.instance.candidates
        is_missing = prover.large is None and self._fitter.large is not None
        if is_missing and isinstance(points, Points) and points.array.is_large:
            with suppress(CertificateError):
                prover.large = LargeFit(prover.instance, points)
        return prover.large

    def _checked(
        self, problem: Problem, found: Mapping[Pair, Conflict]
    ) -> tuple[Checked | None, dict[Pair, tuple[Named, ...]]]:
        distinct = {tuple(conflict.pairs): conflict for conflict in found.values()}
        if not distinct:
            return None, {}
        question = replace(problem.question, scope="class")
        checked = self._prover.submit(question, conflicts_proof(distinct.values()))
        stated = (
            tuple((pair["winner"], pair["loser"]) for pair in pairs)
            for pairs in checked.claim["conflicts"]
        )
        named = dict(zip(distinct, stated, strict=True))
        return checked, {pair: named[tuple(conflict.pairs)] for pair, conflict in found.items()}

    def _one_conflict(
        self, large: LargeFit, problem: Problem, suspects: Sequence[Pair]
    ) -> tuple[Checked | None, dict[Pair, tuple[Named, ...]]]:
        """With many features, any conflict is too long to read, so all demands serve as one."""
        demands, position = tuple(problem.demands.pairs), problem.objective.position
        if not all(pair in position for pair in demands):
            raise UndecidedError("some demands are no comparisons")
        if demands not in self._found_in_floats:
            self._found_in_floats[demands] = large.conflict([position[pair] for pair in demands])
        if (proof := self._found_in_floats[demands]) is None:
            return None, {}
        question = replace(problem.question, scope="class")
        checked = self._prover.submit(question, proof, in_floats=True)
        stated = tuple((pair["winner"], pair["loser"]) for pair in checked.claim["conflicts"][0])
        return checked, dict.fromkeys(suspects, stated)

    def _wrong_pulls(self, problem: Problem, optimum: Checked, suspects: Sequence[Pair]) -> Pulls:
        """The comparisons that lower each margin most, with the change per unit of log weight."""
        objective, found, large = problem.objective, {}, self._fitter.large
        most = max(10, _MOST_COUPLINGS // (len(objective.pairs) + len(problem.names)))
        positions = [objective.position[p] for p in suspects[:most] if p in objective.position]
        if not positions:
            return {}
        with suppress(UndecidedError):
            if large is not None and optimum.lane == "floats":
                rows = large_influences(large.newton, positions)
            else:
                rows = Influence.at(objective, optimum.certificate).rows(positions)
            for j, row in zip(positions, rows, strict=True):
                lowest = np.argpartition(row, min(_PULLS, len(row) - 1))[:_PULLS].tolist()
                strongest = [k for _, k in sorted(zip(row[lowest], lowest, strict=True))]
                found[objective.pairs[j]] = [
                    (*problem.named(objective.pairs[k]), float(row[k]))
                    for k in strongest
                    if row[k] < -1e-9 * abs(row).max()
                ]
        return found


def _pairs(problem: Problem, stated: Sequence[Mapping[str, Any]]) -> list[Pair]:
    index = problem.profile.index
    return [(index[pair["winner"]], index[pair["loser"]]) for pair in stated]


def _respected(
    problem: Problem, optimum: Certificate, suspects: Mapping[Pair, Pair | None]
) -> set[Pair]:
    """The suspects that every minimiser respects, or whose margin training raises without end.

    Each comes with the comparison that stands for it in the problem, if there is one.
    """
    claim, objective = optimum.claim, problem.objective
    if claim["verdict"] == "no-minimiser":
        compared = [twin for twin in suspects.values() if twin and twin in objective.position]
        with suppress(UndecidedError):
            if "greatest_slope" not in optimum.witness:
                blocked = conflicts_with(problem.features, objective.pairs, compared)
                rising = set(compared).difference(blocked)
                return {pair for pair, twin in suspects.items() if twin in rising}
        return set()
    if optimum.kind == "hinge-face/1" and claim["verdict"] != "holds":
        return set()  # Its minimisers may differ on a pair that is not listed.
    return set(suspects).difference(
        _pairs(problem, (*claim["violations"], *claim["undecided_pairs"]))
    )


def demanded_margins(problem: Problem, certificate: Certificate) -> list[float]:
    """In floats, for a plot. It is empty where the certificate has no rewards."""
    question, witness, pairs = problem.question, certificate.witness, problem.demands.pairs
    fitted = () if "ranking" in witness else witness.get("theta", ())
    with ctx.workprec(int(witness["precision"])):
        theta = [ball(t) for t in question.coefficients or (real(t, "") for t in fitted)]
        rewards = [arb(r) for r in question.rewards or ()]
        features = problem.features
        if theta and pairs and isinstance(features, StoredFeatures) and features.array.is_large:
            rewards = list(map(arb, float_rewards(features.array, to_floats(theta)).tolist()))
        elif theta and pairs:
            rewards = features.rewards(theta)
        margins = to_floats([rewards[a] - rewards[b] for a, b in (pairs if rewards else ())])
    return [float(margin) for margin in margins if np.isfinite(margin)]
