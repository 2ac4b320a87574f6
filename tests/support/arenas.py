"""Leaderboards by brute force, with no code of the package.

A vote is (first id, second id, the first's score, weight, differences of covariates).
"""

from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

CLEAR = 1e-9
MOST_WAYS = 300_000


def fitted(ids, votes):
    """Strengths relative to the first id, then coefficients. None if there is no one best fit."""
    if not votes:
        return None
    rows = np.array(
        [[(x == a) - (x == b) for x in ids[1:]] + [*d] for a, b, _, _, d in votes], float
    )
    scores, weights = np.array([vote[2:4] for vote in votes], float).T
    if np.linalg.matrix_rank(rows) < rows.shape[1]:
        return None
    theta = np.zeros(rows.shape[1])
    while np.abs(rows @ theta).max() < 25:
        chances = 1 / (1 + np.exp(-rows @ theta))
        hessian = rows.T * (weights * chances * (1 - chances)) @ rows
        step = np.linalg.solve(hessian, rows.T @ (weights * (scores - chances)))
        theta += step / max(1, move := np.abs(rows @ step).max())
        if move < 1e-8:
            return np.array([0, *theta])
    return None


def lead(ids, votes, leader):
    """Over the best other id, or None."""
    if (theta := fitted(ids, votes)) is None:
        return None
    own = ids.index(leader)
    return theta[own] - np.delete(theta[: len(ids)], own).max()


def without(votes, dropped):
    return list((Counter(votes) - Counter(dropped)).elements())


def leads_after(ids, votes, leader, count):
    """For every way to drop that many votes."""
    stock = Counter(votes)
    for dropped in combinations_with_replacement(stock, count):
        if Counter(dropped) <= stock:
            yield lead(ids, without(votes, dropped), leader)


def keeps(ids, votes, leader, count):
    return all(x is not None and x > CLEAR for x in leads_after(ids, votes, leader, count))


def votes_by_row(stated):
    """From the input of a certificate."""
    ids, rows = stated["ids"], {}
    for matchup, score, weight, numbers, counts in stated["batches"]:
        a, b, differences = stated["matchups"][int(matchup)]
        sides, rest = (ids[int(a)], ids[int(b)]), tuple(map(Fraction, differences))
        for row, count in zip(numbers, counts, strict=True):
            if int(count) > 1_000:
                raise ArithmeticError("too many votes to try")
            vote = *sides, Fraction(score), Fraction(weight), rest
            rows.setdefault(int(row), []).extend([vote] * int(count))
    return rows


def false_part(stated, claim):
    """The key of a claim that is false, if any."""
    ids, rows = list(stated["ids"]), votes_by_row(stated)
    votes = [vote for row in rows.values() for vote in row]
    if (theta := fitted(ids, votes)) is None:
        raise ArithmeticError("no fit in floats")
    bounds = [claim["strengths"][x] for x in ids]
    bounds += [claim["coefficients"][x] for x in stated["covariates"]]
    for x, ends in zip(theta, bounds, strict=True):
        if not Fraction(ends["lower"]) - CLEAR <= x <= Fraction(ends["upper"]) + CLEAR:
            return "strengths"
    if (np.diff([theta[ids.index(x)] for x in claim["ranking"]]) > CLEAR).any():
        return "ranking"
    if (found := claim.get("fragility")) is None:
        return None
    leader = found["leader"]
    if len(set(votes)) ** min(found["safe"], 99) > MOST_WAYS:
        raise ArithmeticError("too many ways to drop votes")
    if not all(keeps(ids, votes, leader, count) for count in range(found["safe"] + 1)):
        return "safe"
    if found["rows"] is not None:
        left = without(votes, [vote for row in found["rows"] for vote in rows[row]])
        if (lead(ids, left, leader) or 0) >= 0:
            return "rows"
    if found["votes"] is not None:
        dropped = [
            next(v for v in rows[x["among"][0]] if v[2] == Fraction(x["score"]))
            for x in found["votes"]
            for _ in range(x["count"])
        ]
        if (lead(ids, without(votes, dropped), leader) or 0) >= 0:
            return "votes"
    return None


def random_votes(rng, ids, count, covariate=False):
    strengths, votes = {x: rng.gauss(0, 0.6) for x in ids}, []
    for _ in range(count):
        a, b = sorted(rng.sample(ids, 2))
        won = rng.random() < 1 / (1 + np.exp(strengths[b] - strengths[a]))
        score = 0.5 if rng.random() < 0.2 else int(won)
        votes.append((a, b, score, 1, (rng.choice([-1, 1]),) * covariate))
    return votes


def table_of(votes):
    """Columns to be read with ``OPTIONS``."""
    a, b, scores, _, differences = zip(*votes, strict=True)
    columns = {"a": list(a), "b": list(b), "label": [{1: "a", 0: "b"}.get(y, "=") for y in scores]}
    if differences[0]:
        columns |= {"size_1": [x for (x,) in differences], "size_2": [0] * len(votes)}
    return columns


OPTIONS = {"ids": "a,b", "first": "a", "second": "b", "tie": "="}
