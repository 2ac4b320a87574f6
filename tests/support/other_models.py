"""Plackett-Luce, maximal lotteries and clones in floats, from their definitions.

No package code is used. A judge gives the part of a claim that is false, or None. It raises
ArithmeticError if it cannot tell.
"""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import numpy as np
from scipy.optimize import linprog, minimize
from scipy.special import logsumexp, softmax

from support import brute_force
from support.oracle import ballots, feature_map

SLACK = 1e-6


def groups_of(document):
    return document.get("groups") or [list(document["candidates"])]


class PlackettLuce:
    def __init__(self, document):
        rule = document["rule"]
        self.phi = {c: np.array(x, dtype=float) for c, x in feature_map(document).items()}
        self.stages = []  # The weight, and each rival's features less the winner's.
        for weight, held in ballots(document):
            for winner in dict.fromkeys(a for a, _ in held):
                rivals = [winner, *(b for a, b in held if a == winner)]
                rows = np.array([self.phi[c] - self.phi[winner] for c in rivals])
                self.stages.append((float(weight), rows))
        if not self.stages:
            raise ArithmeticError("nothing is ranked")
        if rule.get("reduction") == "mean":
            count = sum(w * (len(rows) - 1) for w, rows in self.stages)
            self.stages = [(w / count, rows) for w, rows in self.stages]
        self.rows = np.vstack([rows for _, rows in self.stages])
        self.ridge = float(Fraction(rule.get("ridge", 0)))
        self.bound = rule.get("norm_bound") and float(Fraction(rule["norm_bound"]))

    def loss(self, theta):
        value = sum(w * logsumexp(rows @ theta) for w, rows in self.stages)
        slope = sum(w * softmax(rows @ theta) @ rows for w, rows in self.stages)
        return value + self.ridge * theta @ theta / 2, slope + self.ridge * theta

    def runs_off(self):
        if self.ridge or self.bound:
            return False
        return linprog(self.rows.sum(0), self.rows, 0 * self.rows[:, 0], bounds=(-1, 1)).fun < -1e-8

    def least(self, demands=()):
        """SciPy's result, with ``x`` and ``fun``."""
        limits = [lambda t, x=self.phi[a] - self.phi[b]: x @ t for a, b in demands]
        limits += [lambda t: self.bound**2 - t @ t] * bool(self.bound)
        return minimize(
            self.loss,
            0 * self.rows[0],
            jac=True,
            method="SLSQP",
            constraints=[{"type": "ineq", "fun": limit} for limit in limits],
            options={"ftol": 1e-15, "maxiter": 500},
        )


def least_margins(document):
    """As in ``brute_force``, for this loss too."""
    rule = document["rule"]
    if (rule["name"], rule["loss"]) != ("loss", "plackett-luce"):
        return brute_force.least_margins(document)
    if (model := PlackettLuce(document)).runs_off():
        return None
    theta, onto_span = model.least().x, np.linalg.pinv(model.rows, 1e-12) @ model.rows
    gains = {(a, b): model.phi[a] - model.phi[b] for a, b in permutations(model.phi, 2)}
    return {
        pair: gain @ theta if model.ridge or np.allclose(onto_span @ gain, gain) else -np.inf
        for pair, gain in gains.items()
    }


def within(ends, value, slack=SLACK):
    return Fraction(ends["lower"]) - slack <= value <= Fraction(ends["upper"]) + slack


def judge_plackett_luce(document, demands, claim):
    """For demands that no tie meets."""
    model, margins = PlackettLuce(document), least_margins(document)
    priced = "price" in claim and margins
    if priced and not within(claim["price"], model.least(demands).fun - model.least().fun):
        return "price"
    if margins is None or claim["verdict"] == "no-minimiser":
        return None if margins is None and claim["verdict"] == "no-minimiser" else "verdict"
    if model.bound and not brute_force.is_unique(margins):
        raise ArithmeticError("a norm bound may choose among the minimisers")
    first, slack = next(iter(model.phi)), 1e-4
    for c, ends in list(claim.get("rewards", {}).items())[1:]:
        if (
            (margins[c, first] > -np.inf)
            if ends is None
            else not within(ends, margins[c, first], slack)
        ):
            return "rewards"
    if "objective" in claim and not within(claim["objective"], model.least().fun):
        return "objective"
    for entry in claim.get("violations", ()):
        pair = entry["winner"], entry["loser"]
        if pair not in demands or not within(entry["margin"], margins[pair], slack):
            return "violations"
    lowest = min((margins[pair] for pair in demands), default=np.inf)
    wrong = {"holds": lowest < -slack, "violated": lowest > slack, "vacuous": bool(demands)}
    return "verdict" if wrong.get(claim["verdict"]) else None


def judge_lottery(document, demands, claim):
    names, counts = list(document["candidates"]), Counter()
    for weight, held in ballots(document):
        counts.update({pair: weight * times for pair, times in held.items()})
    leads = np.array([[float(counts[a, b] - counts[b, a]) for b in names] for a in names])

    def least(members, side=1):
        costs, ones = [side * (c in members) for c in names], [[1] * len(names)]
        return side * linprog(costs, -leads.T, 0 * leads[0], ones, [1]).fun

    stated = np.array([float(Fraction(claim["lottery"][c])) for c in names])
    if min(stated) < 0 or abs(sum(stated) - 1) > SLACK or min(stated @ leads) < -SLACK:
        return "lottery"
    lows, highs = ({c: least([c], side) for c in names} for side in (1, -1))
    if [highs[c] > 1e-9 for c in names] != list(stated > 0):
        return "lottery"
    if claim["unique"] != all(highs[c] - lows[c] < 1e-9 for c in names):
        return "unique"
    if claim["verdict"] == "fitted":
        return None
    margins = {(x["winner"], x["loser"]): x["margin"] for x in claim["violations"]}
    if margins.keys() != {(a, b) for a, b in demands if lows[b] > 1e-9}:
        return "violations"
    if not all(within(ends, -lows[b]) for (_, b), ends in margins.items()):
        return "violations"
    losers, verdict = {b for _, b in demands}, "holds" if demands else "vacuous"
    if least(losers, -1) > 1e-9:
        verdict = "violated" if least(losers) > 1e-9 else "ambiguous"
    return (
        None
        if (claim["verdict"], claim["demanded_count"]) == (verdict, len(demands))
        else "verdict"
    )


def with_copy(document, original, sides):
    """Each voter as the pairs that it holds. Side 1 puts the copy above."""
    voters = []
    for (weight, held), side, old in zip(ballots(document), sides, document["voters"], strict=True):
        new = {original: "copy"}
        pairs = dict(held) | {(new.get(a, a), new.get(b, b)): n for (a, b), n in held.items()}
        if "comparisons" in old:
            placed = any(original in pair for pair in held)
        else:
            listed = [c for x in old.get("ranking", ()) for c in ([x] if isinstance(x, str) else x)]
            seen = document["candidates"] if "direction" in old else old.get("scores", listed)
            group = next(g for g in groups_of(document) if original in g)
            others = (c for c in group if c in seen and c != original)
            placed = original in seen and all(
                (c, original) in held or (original, c) in held for c in others
            )
        if placed:
            pairs[("copy", original) if side else (original, "copy")] = 1
        voters.append({"weight": weight, "comparisons": [[*p, n] for p, n in pairs.items()]})
    points = document["candidates"]
    return document | {
        "candidates": points | {"copy": points[original]},
        "groups": [[*g, *["copy"] * (original in g)] for g in groups_of(document)],
        "voters": voters,
    }


def judge_clones(document, claim):
    """Every copy is tried in every placement."""
    rule = document["rule"]
    if not brute_force.can_solve(rule) or len(document["voters"]) > 4:
        raise ArithmeticError("no solver for this rule, or too many voters")
    if rule["loss"] not in ("plackett-luce", "hinge", *brute_force.SLOPE_AND_CURVATURE):
        raise ArithmeticError("no solver for this loss")
    before, tiny = least_margins(document), 1e-5
    if before is None or claim["verdict"] in ("no-minimiser", "undecided"):
        return None if (before is None) == (claim["verdict"] == "no-minimiser") else "verdict"
    groups = [group for group in groups_of(document) if len(group) > 1]
    pairs = [pair for group in groups for pair in permutations(group, 2)]
    needed = {pair: tiny for pair in pairs if before[pair] > tiny}
    needed |= {p: -tiny for p in pairs if min(before[p], before[p[::-1]]) > -tiny}
    placements = list(product((0, 1), repeat=len(document["voters"])))
    copies = (with_copy(document, c, x) for group in groups for c in group for x in placements)
    afters = list(filter(None, map(least_margins, copies)))
    for entry in claim["violations"]:
        a, b = pair = entry["winner"], entry["loser"]
        if pair not in needed or not any(within(entry["margin"], -x[b, a], 1e-4) for x in afters):
            return "violations"
    if any(after[pair] < needed[pair] for after in afters for pair in needed):
        return None if claim["verdict"] in ("violated", "ambiguous") else "verdict"
    return None if claim["verdict"] == ("holds" if needed and afters else "vacuous") else "verdict"
