"""A judge of claims about networks, which lists the copies and shares no code with the package."""

from fractions import Fraction
from itertools import pairwise, product
from math import prod

import cvxpy as cp
import numpy as np

from support.prices import LOSSES

MOST_COPIES = 30
SLACK = 1e-4


def least_loss(loss, points, voters, features, kept=()):
    """With a margin of at least 0 for the pairs of rows that are ``kept``."""
    wins = sum(float(w) * ((points @ v)[:, None] > points @ v).astype(float) for w, v in voters)
    winners, losers = np.nonzero(wins)
    rewards = (features / abs(features).max(axis=0)).astype(float) @ cp.Variable(features.shape[1])
    total = wins[winners, losers] @ LOSSES[loss](rewards[losers] - rewards[winners])
    problem = cp.Problem(
        cp.Minimize(total), [1e4 * (rewards[a] - rewards[b]) >= 0 for a, b in kept]
    )
    problem.solve(solver=cp.CLARABEL)
    if problem.status != cp.OPTIMAL:
        raise ArithmeticError(problem.status)
    return problem.value


def _exact(values):
    return np.vectorize(Fraction, otypes=[object])(values)


def _turn(a, b, c):
    (x, y), (z, w) = b - a, c - b
    return np.sign(x * w - y * z)


def false_part(base, question, claim):
    """The part of the claim that Theorem 1 does not give, if any."""
    count, names = int(claim["copies"]), list(base["candidates"])
    if count > MOST_COPIES:
        raise ArithmeticError("too many copies to list")
    points, step, bend = map(
        _exact, (list(base["candidates"].values()), claim["step"], claim["bend"])
    )
    voters = [(Fraction(v.get("weight", 1)), _exact(v["direction"])) for v in base["voters"]]
    copies = [points + i * step + i * i * bend for i in range(count)]
    if any(max(a @ v) >= min(b @ v) for _, v in voters for a, b in pairwise(copies)):
        return "step"
    triples = (product(*copies[i : i + 3]) for i in range(count - 2))
    if {_turn(*triple) for some in triples for triple in some} not in ({1}, {-1}):
        return "bend"
    pairs = [(names.index(x["winner"]), names.index(x["loser"])) for x in claim["pairs"]]
    needed = sum(w for w, _ in voters) * (1 if question["axiom"] == "po" else Fraction(1, 2))
    if any(sum(w for w, v in voters if (points[a] - points[b]) @ v > 0) < needed for a, b in pairs):
        return "pairs"
    terms = base["rule"]["loss"], points, voters
    linear, complying = least_loss(*terms, points), least_loss(*terms, points, pairs)
    free = least_loss(*terms, np.eye(len(points))[:, 1:])
    bent = (
        prod(2 * int(question.get("breakpoints", 1)) * int(w) + 1 for w in question["widths"]) - 1
    )
    bar, reached, slack = (Fraction(claim[key]) for key in ("bar", "reached", "slack"))
    truths = {
        "bar": bar <= count * complying - bent * (complying - free) + SLACK * bar,
        "reached": reached * (1 + SLACK) >= count * linear,
        "slack": 0 < slack <= bar - reached,
        "inverted_at_least": int(claim["inverted_at_least"]) - 1 < slack / (complying - linear),
    }
    return next((key for key, true in truths.items() if not true), None)
