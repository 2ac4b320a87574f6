"""Check a gap certificate with the standard library alone:  python check_gap.py FILE

A reward r = theta.phi, with |theta| <= B, has the loss L = sum w*l(x) + mu/2*|theta|^2, summed over
the comparisons, where x = r(loser) - r(winner). The function l lies above each line s*x + h(s).
Give each comparison a slope s and each demand a force y >= 0, and take nu >= 0. Let R be the sum of
phi(loser) - phi(winner) times w*s or y. Then every reward that meets the demands, or ties, has
L >= sum w*h(s) + R.theta + mu/2*|theta|^2 >= sum w*h(s) - |R|^2/(2*(mu + nu)) - nu*B^2/2.

This applies to rational data, the axioms po and pmc, and the four losses below. Unless a second
page adds them, it takes no other axioms, rules, losses, powers, arrays, strengths or counted ties.
"""

import ast
import json
import re
import sys
from collections import Counter
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement, permutations
from math import inf, prod
from operator import add, mul, sub, truediv
from typing import Any

UP = Context(prec=80, rounding=ROUND_CEILING, Emin=-9999, Emax=9999)
DOWN = Context(prec=12, rounding=ROUND_FLOOR)
OPERATORS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv}
KEYS = "format name description parameters features candidates groups voters rule"
RULE = {"loss": "bradley-terry", "degree": 1, "ridge": 0, "norm_bound": None, "reduction": "sum"}


def above(function: Any, x: Fraction) -> Fraction:
    """An upper bound on exp(x) or ln(x). Both rise, and Decimal rounds them to nearest."""
    return Fraction(UP.next_plus(function(UP.divide(x.numerator, x.denominator))))


def x_ln_x(x: Fraction) -> Fraction:
    return x * ln(x) if x else x


exp, ln = partial(above, UP.exp), partial(above, UP.ln)
LOSSES: dict[str, Any] = {  # An upper bound on l(x), a lower bound on h(s), and the range of s.
    "bradley-terry": (lambda x: ln(1 + exp(x)), lambda s: -x_ln_x(s) - x_ln_x(1 - s), (0, 1)),
    "exponential": (exp, lambda s: s - x_ln_x(s), (0, inf)),
    "squared": (lambda x: (1 + x) ** 2, lambda s: s - s * s / 4, (-inf, inf)),
    "hinge": (lambda x: max(0, 1 + x), lambda s: s, (0, 1)),
}


def dot(u: Any, v: Any) -> Fraction:
    return sum((a * b for a, b in zip(u, v, strict=True)), Fraction(0))


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def unique(entries: list[Any]) -> dict[Any, Any]:
    require(len(dict(entries)) == len(entries), "a name or a key is repeated")
    return dict(entries)


def evaluate(node: Any, text: str, names: Any) -> Fraction:
    if isinstance(node, ast.BinOp):
        left, right = evaluate(node.left, text, names), evaluate(node.right, text, names)
        return Fraction(OPERATORS[type(node.op)](left, right))
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return -evaluate(node.operand, text, names)
    word = str(ast.get_source_segment(text, node))
    return Fraction(names[word[1:]] if isinstance(node, ast.Name) else word)


def number(value: Any, names: Any = None) -> Fraction:
    """The exact value of a number, or of a formula with + - * / in the given names."""
    require(re.fullmatch(r"[-+*/(). \w]+", str(value)), "a formula has other signs than + - * /")
    text = re.sub(r"(?<![\w.])(?=[^\W\d])", "_", str(value))  # So that lambda is a name too.
    return evaluate(ast.parse(text, mode="eval").body, text, names)


class Problem:
    """The loss and the demands, derived from the candidates and the voters."""

    def __init__(self, instance: Any, order: list[str], axiom: str) -> None:
        self.rule = rule = RULE | instance.get("rule", {})
        self.title = f"the axiom {axiom}"
        require(set(instance) <= set(KEYS.split()) and set(rule) == set(RULE), "a key is unknown")
        require(sorted(order) == sorted(instance["candidates"]), "the order lists other candidates")
        self.names = {name: number(x) for name, x in instance.get("parameters", {}).items()}
        self.points = {c: self.vector(instance["candidates"][c]) for c in order}
        groups = instance.get("groups", [order])
        unique([(c, self.points[c]) for group in groups for c in group])
        self.pairs = {pair for group in groups for pair in permutations(group, 2)}
        weights = [number(voter.get("weight", 1), self.names) for voter in instance["voters"]]
        require(min(weights) > 0, "a voter's weight is not positive")
        ballots = list(map(self.ballot, instance["voters"]))
        counts = {p: dot(weights, [ballot[p] for ballot in ballots]) for p in self.pairs}
        self.weights = {p: counts[p] for p in permutations(order, 2) if counts.get(p)}

        share = {p: dot(weights, [p in b for b in ballots]) / sum(weights) for p in self.pairs}
        self.demands = [(a, b) for a, b in self.pairs if share[a, b] == 1 and share[b, a] == 0]
        require(axiom in ("po", "po-strict", "po-ranking", "pmc", "pmc-strict"), "another axiom")
        if axiom.startswith("pmc"):  # The majority pairs, in each group that they order totally.
            self.demands = []
            for group in groups:
                won = {pair for pair in permutations(group, 2) if 2 * share[pair] > 1}
                ranked = sorted(group, key=Counter(a for a, _ in won).__getitem__, reverse=True)
                self.demands += won if won == set(combinations(ranked, 2)) else []

        self.scale = {"sum": 1, "mean": sum(self.weights.values())}[rule["reduction"]]
        self.ridge = number(rule["ridge"]) * self.scale
        self.bound = None if rule["norm_bound"] is None else number(rule["norm_bound"])
        require(self.ridge >= 0 and (self.bound is None or self.bound > 0), "the rule is invalid")
        self.phi = {c: self.features(c, x, rule["degree"]) for c, x in self.points.items()}

    def vector(self, entries: Any) -> list[Fraction]:
        require(isinstance(entries, list), "a vector is not a list")
        return [number(x, self.names) for x in entries]

    def ballot(self, voter: Any) -> Counter[Any]:
        """How often the voter prefers one candidate to another."""
        (kind,) = set(voter) - {"name", "weight", "ties"}
        if kind == "comparisons":
            held: Any = Counter()
            for a, b, count in ((*entry, 1) if len(entry) == 2 else entry for entry in voter[kind]):
                require((a, b) in self.pairs and number(count) > 0, "a comparison is invalid")
                held[a, b] += number(count)
            return Counter(held)
        if kind == "direction":
            score = {c: dot(self.vector(voter[kind]), point) for c, point in self.points.items()}
        elif kind == "scores":
            score = {c: number(x, self.names) for c, x in voter[kind].items()}
        else:
            tiers = [tier if isinstance(tier, list) else [tier] for tier in voter["ranking"]]
            score = unique([(c, -place) for place, tier in enumerate(tiers) for c in tier])
        require(set(score) <= set(self.points), "a voter names an unknown candidate")
        return Counter((a, b) for a, b in self.pairs if score.get(a, -inf) > score.get(b, inf))

    def features(self, c: str, x: list[Fraction], degree: Any) -> list[Any]:
        if degree == "free":
            return [int(c == other) for other in self.points]
        require(degree <= 100, "the degree is above 100")
        return [prod(m) for n in range(1, degree + 1) for m in combinations_with_replacement(x, n)]

    def least_loss(self, side: Any, demands: Any, losses: Any = LOSSES) -> tuple[Any, Any, bool]:
        """Bounds on the least loss under these demands, and whether some reward attains it."""
        require(self.rule["loss"] in losses, f"this page covers only the losses {list(losses)}")
        loss, height, (low, high) = losses[self.rule["loss"]]
        theta, slopes = self.vector(side["theta"]), self.vector(side["slopes"])
        order, phi, nu = dict(enumerate(self.phi)), self.phi, number(side.get("multiplier", 0))
        r, square = {c: dot(theta, phi[c]) for c in phi}, dot(theta, theta)
        require(self.bound is None or square <= self.bound**2, "theta is outside the norm bound")
        require(all(r[a] >= r[b] for a, b in demands), "theta fails a demand")
        upper = sum(w * loss(r[b] - r[a]) for (a, b), w in self.weights.items())

        forces = [((order[a], order[b]), number(y)) for a, b, y in side.get("forces", [])]
        require(all(pair in demands and y >= 0 for pair, y in forces), "a force is invalid")
        require(all(low <= s <= high for s in slopes), "a slope is out of range")
        require(nu == 0 or (nu > 0 and self.bound), "the multiplier is invalid")
        forces += [(p, self.weights[p] * s) for p, s in zip(self.weights, slopes, strict=True)]
        rest = [sum(y * (phi[b][k] - phi[a][k]) for (a, b), y in forces) for k in range(len(theta))]
        require(self.ridge + nu > 0 or not any(rest), "the slopes and the forces do not cancel")
        cost = dot(rest, rest) / (2 * (self.ridge + nu) or 1) + nu * (self.bound or 0) ** 2 / 2
        lower = dot(self.weights.values(), map(height, slopes)) - cost
        inside = self.rule["loss"] == "hinge" or all(low < s < high for s in slopes)
        attained = bool(inside or self.ridge or self.bound)
        return lower / self.scale, (upper + self.ridge * square / 2) / self.scale, attained


def check(document: Any, build: Any = Problem) -> str:
    """What is proved. Any exception means that nothing is."""
    question, claim, witness = document["question"], document["claim"], document["witness"]
    require(document["kind"] == "gap/1" and "free" in witness, "this is no gap certificate")
    require(set(question) <= {"axiom", "digits", "assume_convex", "price"}, "another question")
    problem = build(document["input"], document["order"], question["axiom"])
    least_low, least_high, attained = problem.least_loss(witness["free"], [])
    bar_low, bar_high, _ = problem.least_loss(witness["complying"], problem.demands)
    low, high = number(claim["price"]["lower"]), number(claim["price"]["upper"])
    require(0 < low <= bar_low - least_high and bar_high - least_low <= high, "price not proved")
    require(claim["verdict"] == "violated" and attained, "the verdict is not proved")
    require(claim["demanded_count"] == len(problem.demands), "the count of demands is wrong")
    others = sorted(set(claim) - {"verdict", "demanded_count", "price", "assumptions"})
    require("optimum" in witness or not others, "the claim says more than a gap proves")
    bar, price = (DOWN.divide(x.numerator, x.denominator) for x in (bar_low, low))
    return (
        f"Proved: {problem.title} is violated. Demanded pairs: {len(problem.demands)}.\n"
        f"Within any norm bound, every reward with a loss below {bar} reverses such a pair.\n"
        f"So does every one that is less than {price} above the least loss."
    ) + (f"\nNot checked here: the claim's keys {others}." if others else "")


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    try:
        with open(sys.argv[1], "rb") as file:
            print(check(json.load(file, parse_float=str, object_pairs_hook=unique)))
    except Exception as error:  # noqa: BLE001  (whatever goes wrong, nothing is proved)
        sys.exit(f"Nothing is proved. The file is false, or out of scope: {error!r}")
