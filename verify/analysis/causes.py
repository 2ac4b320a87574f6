"""Why a demanded pair is violated: the reward class, the loss, or the user's model."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from flint import arb, ctx

from verify.analysis.influence import Influence
from verify.kernel.problem import Problem
from verify.kernel.witness import point
from verify.model.certificate import Certificate
from verify.model.errors import UndecidedError
from verify.model.symbolic import ball
from verify.prove.attainment import conflicts_with
from verify.solvers.floats import to_floats

_PULLS = 3
_MOST_COUPLINGS = 30_000_000


def respected_by_training(
    problem: Problem, optimum: Certificate, suspects: Sequence[int]
) -> set[int]:
    """The suspects that every minimiser respects, or whose margin training raises without end."""
    if optimum.claim["verdict"] == "no-minimiser":
        with suppress(UndecidedError):
            held = conflicts_with(
                problem.features, problem.pairs, [problem.pairs[j] for j in suspects]
            )
            if "greatest_slope" not in optimum.witness:
                return {j for j in suspects if problem.pairs[j] not in held}
        return set()
    if optimum.kind == "hinge-face/1" and optimum.claim["verdict"] != "holds":
        return set()  # Its minimisers may differ on a pair that is not listed.
    listed = (*optimum.claim["violations"], *optimum.claim["undecided_pairs"])
    doubtful = {(pair["winner"], pair["loser"]) for pair in listed}
    return {
        j for j in suspects if tuple(problem.names[c] for c in problem.pairs[j]) not in doubtful
    }


def wrong_pulls(
    problem: Problem, optimum: Certificate, suspects: Sequence[int]
) -> Mapping[int, list[tuple[int, float]]]:
    """The comparisons that lower each margin most, with the change per unit of log weight."""
    suspects = suspects[: max(10, _MOST_COUPLINGS // (len(problem.pairs) + len(problem.names)))]
    found = {}
    with suppress(UndecidedError):
        rows = Influence.at(problem, optimum).on(suspects) if suspects else np.zeros(0)
        for j, row in zip(suspects, rows, strict=True):
            lowest = np.argpartition(row, min(_PULLS, len(row) - 1))[:_PULLS].tolist()
            strongest = [k for _, k in sorted(zip(row[lowest], lowest, strict=True))]
            found[j] = [(k, float(row[k])) for k in strongest if row[k] < -1e-9 * abs(row).max()]
    return found


def demanded_margins(problem: Problem, certificate: Certificate) -> list[float]:
    """In floats, for a plot. It is empty where the certificate has no rewards."""
    question, witness = problem.question, certificate.witness
    with ctx.workprec(int(witness["precision"])):
        theta = question.coefficients or (
            "theta" in witness and "ranking" not in witness and point(problem, witness["theta"], "")
        )
        rewards = [arb(r) for r in question.rewards or ()]
        rewards = problem.features.rewards(list(map(ball, theta))) if theta else rewards
        pairs = [problem.pairs[j] for j in problem.demanded] if rewards else []
        margins = to_floats([rewards[winner] - rewards[loser] for winner, loser in pairs])
    return [float(margin) for margin in margins if np.isfinite(margin)]
