"""The four axioms on several profiles, decided by trying everything. No package code is used.

Rules that rank try every permutation. Losses are minimised in floats, which is enough for the
small integers of the tests: a margin within ``TINY`` of 0 counts as a tie.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, permutations, product

import numpy as np
from scipy.optimize import linprog
from scipy.special import expit, log_ndtr

from support.oracle import ballots, feature_map

TINY = 1e-8
FORMULA = "exp(x) + x^2"
RANKING_RULES = ("leximax-copeland", "lcpo", "leximax-plurality", "kemeny", "pareto-kemeny")


def mills(x):
    return np.exp(-x * x / 2 - log_ndtr(-x)) / np.sqrt(2 * np.pi)


SLOPE_AND_CURVATURE = {
    "bradley-terry": lambda x: (expit(x), expit(x) * expit(-x)),
    "exponential": lambda x: (np.exp(x), np.exp(x)),
    "probit": lambda x: (mills(x), mills(x) * (mills(x) - x)),
    "squared": lambda x: (2 + 2 * x, 2 + 0 * x),
    FORMULA: lambda x: (np.exp(x) + 2 * x, np.exp(x) + 2),
}


def can_solve(rule):
    return not rule.get("norm_bound")


class Tally:
    def __init__(self, document):
        self.votes = list(ballots(document))
        self.counts, support = Counter(), Counter()
        for weight, held in self.votes:
            self.counts.update({pair: weight * times for pair, times in held.items()})
            support.update(dict.fromkeys(held, weight))
        whole = sum(weight for weight, _ in self.votes)
        self.unanimous = [p for p in support if support[p] == whole and not support[p[::-1]]]
        most = [p for p in support if 2 * support[p] > whole]
        self.majority = [
            p for p in most if p[::-1] not in most or self.counts[p] > self.counts[p[::-1]]
        ]

    def first_places(self):
        places = Counter()
        for weight, held in self.votes:
            seen = {c for pair in held for c in pair}
            for c in seen:
                if all((c, x) in held and (x, c) not in held for x in seen - {c}):
                    places[c] += weight
        return places


@cache
def descends(points):
    """Whether some linear function falls strictly along these points."""
    rows = np.diff(np.array(points, dtype=float), axis=0)
    return linprog(0 * rows[0], rows, [-1] * len(rows), bounds=(None, None)).success


def feasible_rankings(document):
    """In the order of priority."""
    phi = feature_map(document)
    return [order for order in permutations(phi) if descends(tuple(tuple(phi[c]) for c in order))]


def ranking_by_rule(document):
    """None if no feasible ranking keeps the pairs that the rule keeps."""
    rule, tally, names = document["rule"]["name"], Tally(document), list(document["candidates"])
    kept = set(tally.unanimous if rule in ("lcpo", "pareto-kemeny") else ())
    score = Counter(winner for winner, _ in tally.majority)
    if rule == "leximax-plurality":
        score = tally.first_places()

    def cost(order):
        if "kemeny" in rule:
            return sum(tally.counts[b, a] for a, b in combinations(order, 2))
        return [(-score[c], names.index(c)) for c in order]

    orders = [o for o in feasible_rankings(document) if kept <= set(combinations(o, 2))]
    return min(orders, key=cost, default=None)


def hinge_extent(rows, weights):
    """The variables are theta and each comparison's loss."""
    count, width = rows.shape
    bounds = [(None, None)] * width + [(0, None)] * count
    cost = np.concatenate([np.zeros(width), weights])
    left, right = np.hstack([rows, -np.eye(count)]), -np.ones(count)
    least = linprog(cost, left, right, bounds=bounds).fun

    def lowest(gain):
        goal = np.concatenate([gain, np.zeros(count)])
        found = linprog(goal, np.vstack([left, cost]), [*right, least], bounds=bounds)
        return found.fun if found.success else -np.inf

    return lowest


def ridged_hinge_extent(rows, weights, ridge):
    """Coordinate ascent on the dual, in which each comparison's force is at most its weight."""
    theta, forces, lengths = np.zeros(rows.shape[1]), 0 * weights, (rows**2).sum(axis=1)
    for _ in range(100_000):
        before = forces.copy()
        for j in np.flatnonzero(lengths):
            wanted = forces[j] + ridge * (1 + rows[j] @ theta) / lengths[j]
            forces[j] = min(max(wanted, 0), weights[j])
            theta -= (forces[j] - before[j]) * rows[j] / ridge
        if abs(forces - before).max() < 1e-14:
            return lambda gain: gain @ theta
    raise ArithmeticError("the oracle did not converge")


def smooth_extent(rows, weights, loss, ridge):
    may_run_off = ridge == 0 and loss not in ("squared", FORMULA)
    if may_run_off and linprog(rows.sum(axis=0), rows, 0 * weights, bounds=(-1, 1)).fun < -TINY:
        return None
    theta = np.zeros(rows.shape[1])
    for _ in range(500):
        slope, curvature = SLOPE_AND_CURVATURE[loss](rows @ theta)
        hessian = rows.T * (weights * curvature) @ rows + ridge * np.eye(len(theta))
        step = np.linalg.pinv(hessian, 1e-12) @ (rows.T @ (weights * slope) + ridge * theta)
        change = abs(rows @ step).max()
        theta -= step / max(1, change)
        if change < 1e-11:
            break
    else:
        raise ArithmeticError("the oracle did not converge")
    onto_span = np.linalg.pinv(rows, 1e-12) @ rows

    def lowest(gain):
        return gain @ theta if ridge or np.allclose(onto_span @ gain, gain) else -np.inf

    return lowest


def least_margins(document):
    """The least r(a) - r(b) among the rule's outputs, for each (a, b). None if it has none."""
    rule, phi, tally = document["rule"], feature_map(document), Tally(document)
    if rule["name"] in RANKING_RULES:
        order = ranking_by_rule(document)
        return order and {(a, b): order.index(b) - order.index(a) for a, b in permutations(phi, 2)}
    phi = {name: np.array(vector, dtype=float) for name, vector in phi.items()}
    counts = tally.counts if rule["name"] == "loss" else dict.fromkeys(tally.majority, 1)
    counts = counts or {(next(iter(phi)),) * 2: 1}  # A constant loss.
    rows = np.array([phi[b] - phi[a] for a, b in counts])
    weights = np.array(list(counts.values()), dtype=float)
    if rule.get("reduction") == "mean":
        weights /= weights.sum()
    ridge = float(Fraction(rule.get("ridge", 0)))
    if rule["loss"] != "hinge":
        lowest = smooth_extent(rows, weights, rule["loss"], ridge)
    else:
        lowest = ridged_hinge_extent(rows, weights, ridge) if ridge else hinge_extent(rows, weights)
    return lowest and {(a, b): lowest(phi[a] - phi[b]) for a, b in permutations(phi, 2)}


def is_unique(margins, tiny=TINY):
    return all(low + margins[b, a] > -tiny for (a, b), low in margins.items())


def may_tie(margins):
    return any(low < TINY and margins[b, a] < TINY for (a, b), low in margins.items())


@dataclass
class Judgement:
    """What an axiom demands of one document over all its cases, and what of that fails."""

    document: dict
    solve: Callable = least_margins
    tiny: float = TINY
    demanded: int = 0
    failed: set = field(default_factory=set)  # By every output: a pair and its greatest margin.
    disputed: bool = False  # Some outputs fail a demand, and some do not.
    close: bool = False  # A tie, or a choice among outputs, was met on the way.
    profiles: list = field(default_factory=list)  # Each list of voters, with its margins.
    # By a case's words: the least and greatest margin of each demand, and what it must exceed.
    cases: dict = field(default_factory=dict)  # None for a case that lacks an output.

    @property
    def groups(self):
        return self.document.get("groups", [list(self.document["candidates"])])

    def begin(self, words, *profiles):
        """Start a case. This gives its profiles' margins, or nothing if one has no output."""
        found = list(map(self.margins, profiles))
        self.cases[words] = None if None in found else {}
        return [] if None in found else [found]

    def margins(self, voters):
        found = self.solve(self.document | {"voters": voters})
        self.profiles.append((voters, found))
        self.close |= bool(found) and (may_tie(found) or not is_unique(found))
        return found

    def earlier(self, a, b):
        names = list(self.document["candidates"])
        return names.index(a) < names.index(b)

    def above(self, margins, a, b):
        """Whether every output ranks a above b, with ties going by priority."""
        return margins[a, b] > (-self.tiny if self.earlier(a, b) else self.tiny)

    def ranking(self, margins):
        for order in permutations(self.document["candidates"]):
            if all(self.above(margins, *pair) for pair in pairwise(order)):
                return order
        return None

    def demand(self, pair, low, high, tie_passes):
        self.demanded += 1
        self.close |= abs(low) < self.tiny
        needed = -self.tiny if tie_passes else self.tiny
        next(reversed(self.cases.values()))[pair] = low, high, needed
        if high < needed:
            self.failed.add((pair, high))
        self.disputed |= low < needed <= high

    def demand_above(self, margins, a, b):
        self.demand((a, b), margins[a, b], -margins[b, a], self.earlier(a, b))

    @property
    def lacks_an_output(self):
        return any(found is None for _, found in self.profiles)

    @property
    def verdict(self):
        if self.profiles[0][1] is None:
            return "no-minimiser"
        if self.failed or self.disputed:
            return "violated" if self.failed else "ambiguous"
        return "holds" if self.demanded else "vacuous"


def monotonicity(judge, before):
    for names, a, b in ((g, *pair) for g in judge.groups for pair in permutations(g, 2)):
        voters = [*judge.document["voters"], {"comparisons": [[a, b]]}]
        for (after,) in judge.begin(f"one more win of {a!r} over {b!r}", voters):
            if is_unique(before, judge.tiny) and is_unique(after, judge.tiny):
                for pair in {(a, x) for x in names if x != a} | {(x, b) for x in names if x != b}:
                    gain = after[pair] - before[pair]
                    judge.demand(pair, gain, gain, tie_passes=True)


def winner_monotonicity(judge, before):
    names, voters = judge.document["candidates"], judge.document["voters"]
    winners = [c for c in names if all(judge.above(before, c, x) for x in names if x != c)]
    judge.disputed |= not winners
    for first, (i, (weight, held)) in product(winners, enumerate(ballots(judge.document))):
        for old, new in product(permutations(names), feasible_rankings(judge.document)):
            same_rest = [c for c in old if c != first] == [c for c in new if c != first]
            raised = same_rest and new.index(first) < old.index(first)
            if not raised or held != dict.fromkeys(combinations(old, 2), 1):
                continue
            stay = [voters[i] | {"weight": weight - 1}] if weight > 1 else []
            move = {"ranking": list(new), "weight": min(weight, 1)}
            words = f"voter {i + 1} moves {first!r} up to place {new.index(first) + 1}"
            for (after,) in judge.begin(words, [*voters[:i], *voters[i + 1 :], *stay, move]):
                for other in new[: new.index(first)] + new[new.index(first) + 1 :]:
                    judge.demand_above(after, first, other)


def halves(judge):
    voters = judge.document["voters"]
    for sides in product([0, 1], repeat=len(voters) - 1):
        parts = [[i for i, side in enumerate([0, *sides]) if side == k] for k in (0, 1)]
        if all(parts):
            words = " against ".join(", ".join(str(i + 1) for i in part) for part in parts)
            yield from judge.begin(f"voters {words}", *([voters[i] for i in p] for p in parts))


def separability_ranking(judge, whole):
    for left, right in halves(judge):
        if (ranking := judge.ranking(left)) and ranking == judge.ranking(right):
            for a, b in pairwise(ranking):
                judge.demand_above(whole, a, b)


def separability_pair(judge, whole):
    for left, right in halves(judge):
        for a, b in (pair for group in judge.groups for pair in permutations(group, 2)):
            if left[a, b] > judge.tiny and right[a, b] > judge.tiny:
                judge.demand((a, b), whole[a, b], -whole[b, a], tie_passes=False)


SEVERAL_PROFILES = {
    "monotonicity": monotonicity,
    "winner-monotonicity": winner_monotonicity,
    "separability-ranking": separability_ranking,
    "separability-pair": separability_pair,
}


def judged(document, axiom, solve=least_margins, tiny=TINY):
    """For an axiom on one profile, only ``profiles`` means anything."""
    judge = Judgement(document, solve, tiny)
    if (own := judge.margins(document["voters"])) and axiom in SEVERAL_PROFILES:
        SEVERAL_PROFILES[axiom](judge, own)
    return judge


def priority_matters(document, reordered, axiom):
    """Whether the two orders may break a tie differently, in a profile that the axiom reads."""
    if document["rule"]["name"] in RANKING_RULES:
        return any(
            least_margins(reordered | {"voters": voters}) != margins
            for voters, margins in judged(document, axiom).profiles
        )
    if not can_solve(document["rule"]):
        return True
    return any(margins and may_tie(margins) for _, margins in judged(document, axiom).profiles)
