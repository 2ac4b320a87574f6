"""An independent solver for small instances. It shares no code with the package.

Smooth losses are minimised by mpmath at 60 digits, and the hinge by SciPy and cvxpy in floats.
"""

import warnings
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import permutations, product
from math import prod

import cvxpy as cp
import mpmath
import numpy as np
from scipy.optimize import linprog

mp = mpmath.mp.clone()
mp.dps = 60

LOSSES = {
    "bradley-terry": lambda x: mp.log1p(mp.exp(x)),
    "exponential": mp.exp,
    "squared": lambda x: (1 + x) ** 2,
    "probit": lambda x: -mp.log(mp.ncdf(-x)) if x > 0 else -mp.log1p(-mp.ncdf(x)),
    "log(1 + exp(2*x))": lambda x: mp.log1p(mp.exp(2 * x)),
    "exp(x) + x^2": lambda x: mp.exp(x) + x * x,
    "x + sqrt(x^2 + 4)": lambda x: x + mp.sqrt(x * x + 4),
}
NOT_MONOTONE = ("squared", "exp(x) + x^2")


@dataclass
class Answer:
    verdict: str
    demanded: set
    tolerance: float = 0
    margins: dict = field(default_factory=dict)  # The greatest, for each demanded pair.
    rewards: dict = field(default_factory=dict)  # None where minimisers differ.


def real(value):
    value = Fraction(value)
    return mp.mpf(value.numerator) / value.denominator


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def ballots(document):
    """For each voter, the weight and how often each ordered pair is held."""
    points = document["candidates"]
    groups = document.get("groups", [list(points)])
    for voter in document["voters"]:
        held = {}
        for winner, loser, *count in voter.get("comparisons", []):
            held[winner, loser] = held.get((winner, loser), 0) + Fraction(*count or [1])
        scores = {name: Fraction(x) for name, x in voter.get("scores", {}).items()}
        if "direction" in voter:
            scores = {name: dot(voter["direction"], point) for name, point in points.items()}
        for level, tier in enumerate(voter.get("ranking", [])):
            scores |= dict.fromkeys(tier if isinstance(tier, list) else [tier], -level)
        for group in groups:
            for a, b in permutations([name for name in group if name in scores], 2):
                if scores[a] > scores[b]:
                    held[a, b] = 1
        yield Fraction(voter.get("weight", 1)), held


def demanded_pairs(document, axiom):
    votes, demanded = list(ballots(document)), set()
    for group in document.get("groups", [list(document["candidates"])]):
        pairs = list(permutations(group, 2))
        if axiom == "po":
            demanded |= {p for p in pairs if all(p in h and p[::-1] not in h for _, h in votes)}
            continue
        half = sum(weight for weight, _ in votes) / 2
        above = {p for p in pairs if sum(weight for weight, h in votes if p in h) > half}
        complete = all((p in above) != (p[::-1] in above) for p in pairs)
        triples = permutations(group, 3)
        if complete and all((a, c) in above for a, b, c in triples if {(a, b), (b, c)} <= above):
            demanded |= above
    return demanded


def feature_map(document):
    points, degree = document["candidates"], document["rule"]["degree"]
    if "table" in document["rule"]:  # The values of a basis.
        return document["rule"]["table"]
    if degree == "free":
        return {name: [Fraction(name == other) for other in points] for name in points}
    size = len(next(iter(points.values())))
    powers = [p for p in product(range(degree + 1), repeat=size) if 0 < sum(p) <= degree]
    return {
        name: [prod(Fraction(x) ** n for x, n in zip(point, p, strict=True)) for p in powers]
        for name, point in points.items()
    }


def remainder(vector, orthogonal):
    for base in orthogonal:
        share = dot(vector, base) / dot(base, base)
        vector = [a - share * b for a, b in zip(vector, base, strict=True)]
    return vector


class Problem:
    def __init__(self, document, axiom):
        rule, phi = document["rule"], feature_map(document)
        self.names, self.loss = list(phi), rule["loss"]
        self.gain = lambda a, b: [x - y for x, y in zip(phi[a], phi[b], strict=True)]
        self.width, self.weights = len(phi[self.names[0]]), {}
        for weight, held in ballots(document):
            for pair, count in held.items():
                self.weights[pair] = self.weights.get(pair, 0) + weight * count
        if rule.get("reduction") == "mean":
            whole = sum(self.weights.values())
            self.weights = {pair: weight / whole for pair, weight in self.weights.items()}
        self.ridge, self.bound = Fraction(rule.get("ridge", 0)), rule.get("norm_bound")
        self.demanded = demanded_pairs(document, axiom)
        rows = [self.gain(loser, winner) for winner, loser in self.weights]
        self.rows = np.array(rows, dtype=float).reshape(-1, self.width)
        self.span = []
        for row in rows:
            if any(rest := remainder(row, self.span)):
                self.span.append(rest)

    def separable(self):
        if not self.span:
            return False
        zeros = np.zeros(len(self.rows))
        return linprog(self.rows.sum(0), self.rows, zeros, bounds=(-1, 1)).fun < -1e-7

    def verdict(self, margins, tolerance):
        if not self.demanded:
            return "vacuous"
        return "holds" if min(margins.values()) > tolerance else "violated"


def solve(document, axiom):
    problem = Problem(document, axiom)
    return solve_hinge(problem) if problem.loss == "hinge" else solve_smooth(problem)


def newton(rows, weights, loss, ridge, z):
    def objective(z):
        terms = (w * loss(dot(row, z)) for row, w in zip(rows, weights, strict=True))
        return sum(terms) + ridge * dot(z, z) / 2

    for _ in range(2000):
        gradient, hessian = ridge * z, ridge * mp.eye(len(z))
        for row, weight in zip(rows, weights, strict=True):
            _, slope, curvature = mp.diffs(loss, dot(row, z), 2)
            gradient += weight * slope * row
            hessian += weight * curvature * row * row.T
        step, length, before = -mp.lu_solve(hessian, gradient), 1, objective(z)
        while mp.norm(step) * length > 1e-12 and objective(z + length * step) > before:
            length /= 2
        z = z + length * step
        if mp.norm(step) < 1e-20:
            return z
    raise ArithmeticError("the oracle did not converge")


def solve_smooth(problem):
    unbounded = problem.loss not in NOT_MONOTONE and problem.ridge == 0 and problem.separable()
    if unbounded and problem.bound is None:
        return Answer("no-minimiser", problem.demanded)
    frame = [[real(x) / mp.sqrt(real(dot(base, base))) for x in base] for base in problem.span]

    def coordinates(vector):
        return [dot(map(real, vector), base) for base in frame]

    z, pinned = [], problem.ridge > 0
    if frame:
        rows = [mp.matrix(coordinates(problem.gain(b, a))) for a, b in problem.weights]
        weights, loss = list(map(real, problem.weights.values())), LOSSES[problem.loss]
        z = mp.zeros(len(frame), 1)

        def excess(log_multiplier):
            nonlocal z
            z = newton(rows, weights, loss, real(problem.ridge) + mp.exp(log_multiplier), z)
            return mp.log(mp.norm(z) / real(problem.bound))

        if not unbounded:
            z = newton(rows, weights, loss, real(problem.ridge), z)
        if problem.bound is not None and (unbounded or mp.norm(z) > real(problem.bound) - 1e-30):
            pinned = True
            if unbounded or mp.norm(z) > real(problem.bound) + mp.mpf(1e-30):
                high = mp.mpf(12)
                while excess(high - 3) < 0:
                    high -= 3
                excess(mp.findroot(excess, (high - 3, high), "anderson", tol=1e-50, verify=False))
    margins = {pair: dot(coordinates(problem.gain(*pair)), z) for pair in problem.demanded}
    gains = {name: problem.gain(name, problem.names[0]) for name in problem.names}
    rewards = {
        name: dot(coordinates(gain), z)
        if pinned or not any(remainder(gain, problem.span))
        else None
        for name, gain in gains.items()
    }
    return Answer(problem.verdict(margins, 1e-22), problem.demanded, 1e-22, margins, rewards)


def solve_hinge(problem):
    """Optimise over the minimisers, taken as the points within a hair of the least loss."""
    theta = cp.Variable(problem.width)
    weights = np.array(list(problem.weights.values()), dtype=float)
    loss = weights @ cp.pos(1 + problem.rows @ theta) if len(weights) else 0 * cp.sum(theta)
    linear = problem.ridge == 0 and problem.bound is None
    inside = (
        [cp.abs(theta) <= 1e3]
        if problem.bound is None
        else [cp.norm(theta) <= float(Fraction(problem.bound))]
    )
    if problem.ridge:
        loss += float(problem.ridge) / 2 * cp.sum_squares(theta)

    def best(objective, constraints):
        with warnings.catch_warnings(action="ignore"):
            return cp.Problem(cp.Maximize(objective), constraints).solve(
                "SCIPY" if linear else "CLARABEL"
            )

    def gain(a, b):
        return np.array(problem.gain(a, b), dtype=float) @ theta

    tolerance, least = 1e-6 if linear else 3e-3, -best(-loss, inside)
    pushed = problem.bound is not None and inside[0].dual_value > 1e-3
    face = [theta == theta.value] if problem.ridge or pushed else [*inside, loss <= least + 1e-9]
    margins = {pair: best(gain(*pair), face) for pair in problem.demanded}
    rewards = {}
    for name in problem.names:
        high, low = (
            best(gain(name, problem.names[0]), face),
            -best(gain(problem.names[0], name), face),
        )
        rewards[name] = high if high - low < tolerance else None
    verdict = problem.verdict({pair: -best(-gain(*pair), face) for pair in margins}, tolerance)
    if verdict == "violated":
        worst = cp.min(cp.hstack([gain(*pair) for pair in margins]))
        verdict = "ambiguous" if best(worst, face) > tolerance else "violated"
    return Answer(verdict, problem.demanded, tolerance, margins, rewards)
