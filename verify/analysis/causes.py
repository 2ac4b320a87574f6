"""Why a demanded pair is violated: the reward class, the loss, or the user's model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from flint import arb, ctx

from verify.analysis.influence import Influence
from verify.kernel.door import Checked
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair
from verify.kernel.witness import real
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, UndecidedError
from verify.model.question import Question
from verify.model.symbolic import ball
from verify.prove.answer import Prover
from verify.prove.attainment import conflicts_proof, conflicts_with
from verify.prove.feasible import Conflict
from verify.solvers.floats import to_floats

Named: TypeAlias = tuple[str, str]
_PULLS = 3
_MOST_COUPLINGS = 30_000_000


@dataclass(frozen=True)
class Cause:
    word: str
    conflict: tuple[Named, ...]
    pulls: Sequence[tuple[str, str, float]]


class Explainer:
    """Explains the violations on one instance."""

    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._found: dict[object, dict[Pair, Conflict]] = {}  # Axioms often demand the same.

    def explain(
        self, question: Question, judged: Checked, optimum: Checked | None
    ) -> tuple[Checked | None, list[Cause]]:
        """The checked conflicts, and each violation's cause. ``question`` is about the optimum."""
        problem = self._prover.problem(question)
        suspects = _pairs(problem, judged.claim["violations"])
        traded = set(_pairs(problem, optimum.claim["violations"])) if optimum else set()
        blamed = "rule" if problem.rule.ranks else "loss"
        words = {pair: blamed if pair in traded else "unknown" for pair in suspects}
        if optimum is not None and optimum is not judged:
            words |= dict.fromkeys(_respected(problem, optimum.certificate, suspects), "model")
        open_pairs = [pair for pair in suspects if words[pair] != "model"]
        try:
            proof, conflicts = self._conflicts(problem, open_pairs)
        except (UndecidedError, CertificateError):  # Then the loss cannot be told from the class.
            proof, conflicts = None, {}
            words |= dict.fromkeys(open_pairs, "unknown")
        words |= dict.fromkeys(conflicts, "class")
        pulls = {}
        if optimum is not None and not problem.rule.ranks:
            wanted = sorted((p for p in suspects if p in traded), key=conflicts.__contains__)
            pulls = _wrong_pulls(problem, optimum.certificate, wanted)
        return proof, [Cause(words[p], conflicts.get(p, ()), pulls.get(p, ())) for p in suspects]

    def _conflicts(
        self, problem: Problem, suspects: Sequence[Pair]
    ) -> tuple[Checked | None, dict[Pair, tuple[Named, ...]]]:
        """The checked conflict of each suspect for which one is found."""
        key = tuple(problem.demands.pairs), tuple(suspects)
        found = self._found[key] = self._found.get(key) or conflicts_with(problem.features, *key)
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
        return checked, {p: named[tuple(found[p].pairs)] for p in suspects if p in found}


def _pairs(problem: Problem, stated: Sequence[Mapping[str, Any]]) -> list[Pair]:
    index = problem.profile.index
    return [(index[pair["winner"]], index[pair["loser"]]) for pair in stated]


def _respected(problem: Problem, optimum: Certificate, suspects: Sequence[Pair]) -> set[Pair]:
    """The suspects that every minimiser respects, or whose margin training raises without end."""
    claim, objective = optimum.claim, problem.objective
    if claim["verdict"] == "no-minimiser":
        compared = [pair for pair in suspects if pair in objective.position]
        with suppress(UndecidedError):
            if "greatest_slope" not in optimum.witness:
                return (
                    set(compared)
                    - conflicts_with(problem.features, objective.pairs, compared).keys()
                )
        return set()
    if optimum.kind == "hinge-face/1" and claim["verdict"] != "holds":
        return set()  # Its minimisers may differ on a pair that is not listed.
    return set(suspects).difference(
        _pairs(problem, (*claim["violations"], *claim["undecided_pairs"]))
    )


def _wrong_pulls(
    problem: Problem, optimum: Certificate, suspects: Sequence[Pair]
) -> dict[Pair, list[tuple[str, str, float]]]:
    """The comparisons that lower each margin most, with the change per unit of log weight."""
    objective, found = problem.objective, {}
    most = max(10, _MOST_COUPLINGS // (len(objective.pairs) + len(problem.names)))
    positions = [objective.position[p] for p in suspects[:most] if p in objective.position]
    with suppress(UndecidedError):
        rows = Influence.at(objective, optimum).on(positions) if positions else np.zeros(0)
        for j, row in zip(positions, rows, strict=True):
            lowest = np.argpartition(row, min(_PULLS, len(row) - 1))[:_PULLS].tolist()
            strongest = [k for _, k in sorted(zip(row[lowest], lowest, strict=True))]
            found[objective.pairs[j]] = [
                (*problem.named(objective.pairs[k]), float(row[k]))
                for k in strongest
                if row[k] < -1e-9 * abs(row).max()
            ]
    return found


def demanded_margins(problem: Problem, certificate: Certificate) -> list[float]:
    """In floats, for a plot. It is empty where the certificate has no rewards."""
    question, witness, pairs = problem.question, certificate.witness, problem.demands.pairs
    fitted = () if "ranking" in witness else witness.get("theta", ())
    with ctx.workprec(int(witness["precision"])):
        theta = [ball(t) for t in question.coefficients or (real(t, "") for t in fitted)]
        rewards = [arb(r) for r in question.rewards or ()]
        rewards = problem.features.rewards(theta) if theta and pairs else rewards
        margins = to_floats([rewards[a] - rewards[b] for a, b in (pairs if rewards else ())])
    return [float(margin) for margin in margins if np.isfinite(margin)]
