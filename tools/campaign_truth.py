"""Whether a certificate's claim is true, by brute force from the definitions in docs/.

The witness is never read, and no code is shared with the package. Each judge gives the part of
the claim that is false, or None. It raises ArithmeticError if it cannot tell.
"""

import json
import shutil
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations, pairwise, permutations

import numpy as np
import sympy
from scipy import optimize, spatial

import campaign_solver as quick
from campaign_instances import ask_oracle, dominant_pairs, fault, holds
from support import arenas, brute_force, lrs, networks, oracle, other_models, prices

SLACK = 1e-7
BY_PRIORITY = ("po-ranking", "pmc-feasible", "majority-consistency")
RELATING = tuple(brute_force.SEVERAL_PROFILES)


@cache
def number(text, parameters=()):
    """Exact if it is rational, and otherwise to 60 digits."""
    try:
        return Fraction(text)
    except ValueError:
        known = {name: sympy.Rational(x) for name, x in parameters}
        value = sympy.sympify(text, known, rational=True)
        return Fraction(str(value if value.is_Rational else value.evalf(60)))


def numeric(document, **changed):
    """The instance with every default filled in and every formula worked out."""
    given = {name: number(x) for name, x in (document.get("parameters") or {}).items()}
    parameters = tuple((given | changed).items())

    def exact(values):
        return [number(x, parameters) for x in values]

    voters = []
    for stated in document["voters"]:
        voters.append(voter := stated | {"weight": exact([stated.get("weight", 1)])[0]})
        if "direction" in voter:
            voter["direction"] = exact(voter["direction"])
        if scores := voter.get("scores"):
            voter["scores"] = dict(zip(scores, exact(scores.values()), strict=True))
    rule = {"loss": "bradley-terry", "degree": 1, "name": "loss"} | (document.get("rule") or {})
    rule["degree"] = "free" if rule["degree"] == "free" else int(number(rule["degree"]))
    points = {name: exact(point) for name, point in document["candidates"].items()}
    kept = {key: document[key] for key in ("groups", "features") if document.get(key) is not None}
    return kept | {"candidates": points, "voters": voters, "rule": rule}


def can_meet(strict, weak=()):
    """Whether some vector is positive on the strict rows and not negative on the weak ones."""
    if not len(strict):
        return True
    rows = np.array([*strict, *weak], dtype=float)
    rows /= np.maximum(abs(rows).max(1, keepdims=True), 1e-300)
    system = np.vstack([rows.T, [1] * len(strict) + [0] * len(weak)])
    gap = optimize.nnls(system, np.eye(len(system))[-1])[1]
    if 1e-13 < gap < 1e-9:
        raise ArithmeticError("too near to call")
    return gap > 1e-11


def pairs_in(entries):
    return {(entry["winner"], entry["loser"]) for entry in entries}


class Election:
    """The rules and axioms of docs/rules.md."""

    def __init__(self, document):
        self.document, self.names = document, list(document["candidates"])
        self.groups = document.get("groups", [self.names])
        self.votes, self.counts = list(oracle.ballots(document)), quick.counts(document)
        self.phi, self.half = oracle.feature_map(document), sum(w for w, _ in self.votes) / 2

    def count(self, a, b):
        return self.counts.get((a, b), 0)

    def gains(self, pairs):
        return [[x - y for x, y in zip(self.phi[a], self.phi[b], strict=True)] for a, b in pairs]

    def feasible(self, ranking):
        return can_meet(self.gains(pairwise(ranking)))

    def majority(self):
        most = {p for p in self.counts if sum(w for w, h in self.votes if p in h) > self.half}
        return {
            (a, b) for a, b in most if (b, a) not in most or self.count(a, b) > self.count(b, a)
        }

    def firsts(self, c, of_all):
        """The weight of the voters who put c above the rest, or above all that they compare."""
        group, total = next((g for g in self.groups if c in g), ()), 0
        for weight, held in self.votes:
            rest = [x for x in group if x != c and (of_all or any(x in pair for pair in held))]
            total += weight * (
                bool(rest) and all((c, x) in held and (x, c) not in held for x in rest)
            )
        return total

    def order(self, group, pairs):
        """The group, best first, if the pairs are a strict total order on it."""
        ranked = sorted(group, key=lambda a: -sum((a, b) in pairs for b in group))
        inside = {(a, b) for a, b in pairs if a in group}
        return ranked if inside == set(combinations(ranked, 2)) else []

    def demands(self, question):
        """The demanded pairs, and those among them that may tie."""
        axiom, listed = question["axiom"], question.get("demands")
        pairs = self.demanded_by(axiom) if listed is None else pairs_in(listed)
        if axiom in BY_PRIORITY:
            return pairs, pairs & set(combinations(self.names, 2))
        return pairs, pairs if axiom in ("po-counts", "pmc-counts") else set()

    def demanded_by(self, axiom):
        n, base = self.count, (axiom or "").partition("-")[0]
        wins = {(a, b) for a, b in self.counts if n(a, b) > n(b, a)}
        if axiom == "po-counts":
            pairs = {
                (a, b)
                for group in self.groups
                for a, b in wins & set(permutations(group, 2))
                if all(n(a, x) > n(b, x) and n(x, a) < n(x, b) for x in set(group) - {a, b})
            }
        elif axiom == "pmc-counts":
            pairs = {p for group in self.groups for p in combinations(self.order(group, wins), 2)}
        elif axiom == "majority-consistency":
            every = (pair for group in self.groups for pair in permutations(group, 2))
            pairs = {(a, b) for a, b in every if self.firsts(a, True) > self.half}
        elif axiom == "dominance":
            pairs = dominant_pairs(self.document)
        else:
            pairs = oracle.demanded_pairs(self.document, base) if axiom else set()
        if axiom == "pmc-feasible":
            orders = filter(self.feasible, (self.order(group, pairs) for group in self.groups))
            pairs = {pair for order in orders for pair in combinations(order, 2)}
        return pairs

    def cost(self, ranking):
        return sum(self.count(b, a) for a, b in combinations(ranking, 2))

    def ranking(self):
        rule, majority = self.document["rule"]["name"], self.majority()
        scores = {
            c: self.firsts(c, False) if "plurality" in rule else sum(a == c for a, _ in majority)
            for c in self.names
        }
        if len(self.names) > 7:
            raise ArithmeticError("too many rankings")
        if "kemeny" in rule:
            rankings = sorted(permutations(self.names), key=self.cost)
        else:
            rankings = permutations(sorted(self.names, key=lambda c: -scores[c]))
        kept = self.demanded_by("po") if rule in ("lcpo", "pareto-kemeny") else set()
        return next(r for r in rankings if kept <= set(combinations(r, 2)) and self.feasible(r))

    def weights(self):
        plain = self.document["rule"]["name"] == "loss"
        return self.counts if plain else dict.fromkeys(self.majority(), 1)

    def solve(self, demanded=frozenset(), may_tie=frozenset(), question=None):
        """What the rule gives, or the model in the question."""
        rule, question, theta = self.document["rule"], question or {}, {}
        if question.get("rewards") is not None:
            rewards = dict(zip(self.names, map(number, question["rewards"]), strict=True))
        elif question.get("coefficients") is not None:
            names = quick.monomials(self.document)
            # By degree, and within one degree the reverse of the oracle's order.
            listed = sorted(names, key=lambda name: (degree_of(name), -names.index(name)))
            theta = dict(zip(listed, map(number, question["coefficients"]), strict=True))
            rewards = {c: oracle.dot(map(theta.get, names), x) for c, x in self.phi.items()}
        elif rule["name"] not in ("loss", "majority-loss"):
            rewards = {c: -place for place, c in enumerate(self.ranking())}
        elif rule["loss"] in (*quick.SMOOTH, "hinge"):
            return quick.solve(self.document, demanded, may_tie, self.weights())
        else:
            raise ArithmeticError("no solver for this loss")
        margins = {(a, b): rewards[a] - rewards[b] for a, b in demanded}
        met = all(m > 0 or (m == 0 and pair in may_tie) for pair, m in margins.items())
        return quick.Solution(
            "violated" if not met else "holds" if demanded else "vacuous",
            demanded,
            1e-40,
            {pair: oracle.real(m) for pair, m in margins.items()},
            {c: oracle.real(r - rewards[self.names[0]]) for c, r in rewards.items()},
            {name: oracle.real(t) for name, t in theta.items()},
            least=lambda a, b: float(rewards[a] - rewards[b]),
        )


def degree_of(monomial):
    return sum(int(factor.partition("^")[2] or 1) for factor in monomial.split("*"))


def judge_pairs(document, question, claim):
    election = Election(document)
    demanded, may_tie = election.demands(question)
    if "price" in claim:
        price = prices.price(document, election.weights(), demanded)
        if not holds(claim["price"], price, prices.SLACK * max(1, price)):
            return "price"
        if claim["demanded_count"] != len(demanded):
            return "demanded_count"
    if "ranking" in claim:
        ranking = election.ranking()
        if tuple(claim["ranking"]) != ranking:
            return "ranking"
        if "cost" in claim and number(claim["cost"]) != election.cost(ranking):
            return "cost"
    by_priority = claim["verdict"] == "holds" and question["axiom"] in BY_PRIORITY
    if not (tied := pairs_in(claim.get("tied_pairs", ()))) <= (may_tie if by_priority else set()):
        return "tied_pairs"
    may_tie = tied if by_priority else may_tie  # So every other pair must be strictly in order.
    truth = election.solve(demanded, may_tie, question)
    for first, *others in claim.get("components", ()):
        stated = claim["component_rewards"]
        known = (c for c in others if stated[c] is not None)
        if not all(holds(stated[c], truth.least(c, first), truth.tolerance) for c in known):
            return "component_rewards"
    if (part := fault(claim, truth, may_tie)) is None or truth.tolerance < 1e-12:
        return part
    if document["rule"]["loss"] == "hinge":  # A degenerate minimiser is found to few digits.
        return fault(claim, replace(truth, tolerance=1e-3), may_tie)
    if part in ("verdict", "violations") and document["rule"]["name"] == "loss" and not may_tie:
        return second_opinion(document, claim, demanded)
    return part


def second_opinion(document, claim, demanded):
    if (outcome := ask_oracle(document, claim, demanded)).startswith("not compared"):
        raise ArithmeticError(outcome)
    return "verdict" if outcome.startswith("FINDING") else None


def judge_class(document, question, claim):
    election = Election(document)
    demanded, may_tie = election.demands(question)

    def attainable(pairs):
        return can_meet(election.gains(pairs - may_tie), election.gains(pairs & may_tie))

    for conflict in claim["conflicts"]:
        pairs = pairs_in(conflict)
        if not pairs <= demanded or attainable(pairs):
            return "conflicts"
    truth = "attainable" if attainable(demanded) else "unattainable", len(demanded)
    return None if (claim["verdict"], claim["demanded_count"]) == truth else "verdict"


def judge_space(document, question, claim):
    truth = Election(document).solve(question=question)
    voters = [voter["direction"] for voter in document["voters"]]
    if truth.verdict == "no-minimiser" or not can_meet(voters):
        return None if claim["verdict"] == truth.verdict else "verdict"
    theta = [truth.coefficients[name] for name in reversed(quick.monomials(document))]
    if None in theta or claim["verdict"] not in ("holds", "violated"):
        return "verdict"
    theta = np.array(theta, dtype=float)
    if claim["verdict"] == "holds":
        outside = optimize.nnls(np.array(voters, dtype=float).T, theta)[1]
        return None if outside < 1e-5 < abs(theta).max() else "verdict"
    x = list(map(number, claim["direction"]))
    rises = oracle.dot(theta, x) > (truth.tolerance + SLACK) * max(map(abs, x))
    return "direction" if rises or min(oracle.dot(v, x) for v in voters) <= 0 else None


def least_margins(document):
    """As in ``brute_force``, and also with groups and a norm bound."""
    rule = document["rule"]
    plain = not number(rule.get("ridge", 0)) and brute_force.can_solve(rule)
    if plain and rule["loss"] == "hinge" and rule["name"] not in brute_force.RANKING_RULES:
        return brute_force.least_margins(document)
    least = Election(document).solve().least
    return least and {pair: least(*pair) for pair in permutations(document["candidates"], 2)}


def judge_cases(document, question, claim):
    slack, verdict = 1e-4 if document["rule"]["loss"] == "hinge" else SLACK, claim["verdict"]
    if (least_margins(document) is None) != (verdict == "no-minimiser"):
        return "verdict"
    if verdict in ("no-minimiser", "undecided"):
        return None
    truth = brute_force.judged(document, question["axiom"], least_margins, slack)
    named = truth.cases.get(claim.get("case")) or {}
    if "case" in claim and not any(low < needed for low, _, needed in named.values()):
        return "case"
    if verdict == "violated":
        for entry in claim["violations"]:
            _, high, needed = named.get((entry["winner"], entry["loser"]), (0, 0, 0))
            if not (high < needed and holds(entry["margin"], high, slack)):
                return "violations"
        if not claim["violations"] and truth.verdict == "ambiguous":
            raise ArithmeticError("minimisers may each fail another demand")
    elif claim["demanded_count"] not in (None, truth.demanded):
        return "demanded_count"
    skipped = list(truth.cases.values()).count(None) if verdict in ("holds", "vacuous") else 0
    if claim.get("no_minimiser_cases", 0) != skipped:
        return "no_minimiser_cases"
    return None if verdict == truth.verdict else "verdict"


def judge_range(stated, question, claim):
    """At three values in each piece."""
    asked = question["for_all"]
    ends = [number(asked["low"]), number(asked["high"])]
    parts = [
        [number(p["lower"]), number(p["upper"])] for p in (*claim["pieces"], *claim["thresholds"])
    ]
    covered = [ends[0], *(end for part in sorted(parts) for end in part), ends[1]]
    if covered[::2] != covered[1::2]:
        return "pieces"
    decided = {piece["verdict"] for piece in claim["pieces"]} - {"undecided"}
    if claim["verdict"] != "undecided" and {claim["verdict"]} != (
        {"mixed"} if len(decided) > 1 else decided
    ):
        return "verdict"
    for piece, (low, high) in zip(claim["pieces"], parts, strict=False):
        for share in map(Fraction, ("1/20", "1/2", "19/20")):
            election = Election(numeric(stated, **{asked["parameter"]: low + share * (high - low)}))
            truth = election.solve(*election.demands(question))
            stated_here = {"verdict": piece["verdict"]}
            if fault(stated_here, truth) and (
                not truth.near_tie or second_opinion(election.document, stated_here, truth.demanded)
            ):
                return "pieces"
            for entry in claim["violations"]:
                margin = truth.margins.get((entry["winner"], entry["loser"]))
                if not holds(entry["margin"], margin, SLACK):
                    return "violations"
    return None


def judge_uniform(document, question, claim):
    """In the plane, by Gauss-Legendre quadrature over each voter's half of the circle."""
    rule, voters = document["rule"], document["voters"]
    if len(voters[0]["direction"]) != 2 or rule["loss"] not in quick.SMOOTH:
        raise ArithmeticError("no solver for this dimension or loss")

    def unit(angle):
        return np.array([np.cos(angle), np.sin(angle)])

    angles = [np.arctan2(*map(float, voter["direction"][::-1])) for voter in voters]
    shares, (nodes, masses) = np.array([float(v["weight"]) for v in voters]), _legendre()
    points, held = {"origin": [0, 0]}, {}
    for i, angle in enumerate(angles):
        for k, (node, mass) in enumerate(zip(nodes, masses, strict=True)):
            points[i, k] = unit(angle + node * np.pi / 2)
            held[(i, k), "origin"] = shares[i] * mass * np.pi / 2
    truth = quick.solve(document | {"candidates": points}, set(), weights=held)
    if truth.verdict != "no-minimiser" and question["axiom"]:
        cuts = sorted(
            (angle + side * np.pi / 2) % (2 * np.pi) for angle in angles for side in (1, -1)
        )
        needed = shares.sum() * (1 - 1e-12 if question["axiom"] == "po" else 0.5 + 1e-12)
        arcs = [
            (low, high)
            for low, high in pairwise([*cuts, cuts[0] + 2 * np.pi])
            if high - low > 1e-12 and shares @ (np.cos((low + high) / 2 - angles) > 0) > needed
        ]
        middles, edges = (
            [unit(sum(arc) / 2) for arc in arcs],
            [unit(e) for arc in arcs for e in arc],
        )
        theta = np.array(list(truth.coefficients.values())[::-1])
        if arcs and can_meet(middles, edges):
            met = min(np.array(edges) @ theta) > -SLACK and min(np.array(middles) @ theta) > SLACK
            truth.verdict = "holds" if met else "violated"
    return fault(claim, truth)


@cache
def _legendre():
    return np.polynomial.legendre.leggauss(48)


def judge_relations(stated, claim):
    for left, relation, right in stated["relations"]:
        gap = number(left) - number(right)
        if ("=" if abs(gap) < 1e-50 else "<" if gap < 0 else ">") not in relation:
            return "verdict"
    right = claim == {"verdict": "holds", "relation_count": len(stated["relations"])}
    return None if right else "verdict"


def judge_region(stated, claim):
    if not shutil.which("lrs"):
        raise ArithmeticError("the program lrs is not installed")
    size, boxed = len(stated["features"]), "comparisons" in stated
    rows = [list(map(number, row)) for row in stated["comparisons" if boxed else "inequalities"]]
    marked = set(map(number, stated["strict" if boxed else "equations"]))

    def system(numbers):
        chosen = [rows[i - 1] for i in numbers]
        mirrored = [[-x for x in rows[i - 1]] for i in numbers if i in marked]
        return lrs.boxed(chosen, size) if boxed else [*chosen, *mirrored, [0] * (size + 1)]

    def empty(numbers):
        found = _generators(tuple(map(tuple, system(numbers)))).points
        level = (rows[i - 1] for i in numbers if boxed and i in marked and any(rows[i - 1]))
        return len(found) <= boxed or any(
            not any(oracle.dot(r, p[1:]) for p in found) for r in level
        )

    everything = range(1, len(rows) + 1)
    if claim.get("dropped_count", 0) != sum(boxed and not any(row) for row in rows):
        return "dropped_count"
    if empty(everything) or claim["status"] == "empty":
        conflict = claim.get("conflict", ())
        fewer = (empty([i for i in conflict if i != spared]) for spared in conflict)
        nothing = all(claim.get(key) in (None, []) for key in ("facets", "vertices", "centroid"))
        return None if conflict and empty(conflict) and not any(fewer) and nothing else "conflict"
    whole = system(everything)
    found = _generators(tuple(map(tuple, whole)))
    dimension, bounded = lrs.rank(found.all) - 1, not (found.rays or found.lines)
    facets = [i for i in lrs.facets(whole, found) if i <= len(rows)]
    shape = "full-dimensional" if dimension == size else "lower-dimensional"
    truth = {"status": shape if bounded else "unbounded", "dimension": dimension, "facets": facets}
    if any(claim.get(key, value) != value for key, value in truth.items()):
        return "status, dimension or facets"
    if "vertices" in claim:
        points = {(1, *map(number, x)) for x in claim["vertices"] + claim["points"]}
        rays, lines = ({(0, *map(number, x)) for x in claim[key]} for key in ("rays", "lines"))
        inside = all(oracle.dot(row, x) >= 0 for row in whole for x in points | rays | lines)
        sizes = [list(map(len, x)) for x in ((points, rays, lines), vars(found).values())]
        same = found.lines or (points, rays) == (found.points, found.rays)
        if not (inside and same and sizes[0] == sizes[1]):
            return "vertices"
    if not bounded:
        measures = ("volume", "centroid", "chebyshev", "analytic")
        return "volume or centres" if any(map(claim.get, measures)) else None
    walls = [whole[i - 1] for i in facets] + whole[len(rows) :] * boxed
    walls = [[Fraction(x) / max(map(abs, wall)) for x in wall] for wall in walls]
    return _judge_measures(claim, found.points, np.array(walls, dtype=float), dimension)


@lru_cache(4096)
def _generators(rows):
    return lrs.generators(list(map(list, rows)))


def _judge_measures(claim, points, walls, dimension):
    corners = np.array([point[1:] for point in points], dtype=float)
    along = quick.frame_of(corners - corners[0])
    if len(along) != dimension:
        raise ArithmeticError("too thin for floats")
    flat, volume, centroid = (corners - corners[0]) @ along.T, 0, corners[0]
    if dimension:
        ends = [[flat.argmin(), flat.argmax()]]
        cells = np.array(ends) if dimension == 1 else spatial.Delaunay(flat).simplices
        sizes = abs(np.linalg.det(flat[cells[:, 1:]] - flat[cells[:, :1]]))
        centroid = sizes @ corners[cells].mean(1) / sizes.sum()
        volume = sizes.sum() / np.prod(range(1, dimension + 1)) * (dimension == corners.shape[1])
    for key, value in (("volume", volume), ("centroid", centroid)):
        if key in claim and not np.allclose(
            np.vectorize(lambda x: float(number(x)))(claim[key]), value
        ):
            return key
    if not dimension:
        return None
    normals, slacks = walls[:, 1:] @ along.T, walls[:, 0] + walls[:, 1:] @ centroid
    lengths = np.linalg.norm(normals, axis=1)
    if "chebyshev" in claim:
        aim, sides = -np.eye(dimension + 1)[-1], np.column_stack([-normals, lengths])
        radius = -optimize.linprog(aim, sides, slacks, bounds=(None, None)).fun
        # The centre nearest to 0 solves a least-distance problem.
        offset = along @ centroid
        needed = radius * (1 - 1e-10) * lengths - slacks + normals @ offset
        matrix = np.vstack([normals.T, needed])
        rest = matrix @ optimize.nnls(matrix, -aim)[0] + aim
        centre = centroid + (-rest[:-1] / rest[-1] - offset) @ along
        stated = [claim["chebyshev"]["radius"], *claim["chebyshev"]["centre"]]
        if not all(map(holds, stated, [radius, *centre], [1e-6] * len(stated))):
            return "chebyshev"
    if "analytic" in claim:
        z = np.zeros(dimension)
        for _ in range(60):
            scaled = normals / (slacks + normals @ z)[:, None]
            step = np.linalg.lstsq(scaled, np.ones(len(scaled)), rcond=None)[0]
            z += step / (1 + np.linalg.norm(scaled @ step))
        if not all(map(holds, claim["analytic"], centroid + z @ along, [SLACK] * len(centroid))):
            return "analytic"
    return None


def is_other_model(stated, question):
    rule = {"name": "loss"} | (stated.get("rule") or {})
    given = any(question.get(key) is not None for key in ("rewards", "coefficients"))
    fitted = rule["name"] == "loss" and not given and question.get("scope") != "class"
    whole_rankings = fitted and rule.get("loss") == "plackett-luce"
    return whole_rankings or rule["name"] == "maximal-lottery" or question["axiom"] == "clones"


def judge_other_model(document, question, claim):
    tie_wins = any(voter.get("tie_wins") for voter in document["voters"])
    if tie_wins or question["axiom"] in RELATING or question.get("scope") == "space":
        raise ArithmeticError("no solver for this question about this model")
    if question["axiom"] == "clones":
        return other_models.judge_clones(document, claim)
    demanded, _ = Election(document).demands(question)
    if document["rule"]["name"] == "maximal-lottery":
        return other_models.judge_lottery(document, demanded, claim)
    return other_models.judge_plackett_luce(document, demanded, claim)


@lru_cache(20_000)
def _judged(text):
    stated, question, claim = json.loads(text)
    if "relations" in stated:
        return judge_relations(stated, claim)
    if "matchups" in stated:
        return arenas.false_part(stated, claim)
    if "voters" not in stated:
        return judge_region(stated, claim)
    if "widths" in question:
        return networks.false_part(numeric(stated), question, claim)
    if stated.get("strengths") is not None:
        raise ArithmeticError("no solver for strengths")
    if question["axiom"] in RELATING and any(v.get("tie_wins") for v in stated["voters"]):
        raise ArithmeticError("no solver for cases with ties that count")
    if is_other_model(stated, question):
        return judge_other_model(numeric(stated), question, claim)
    if question.get("for_all") is not None:
        return judge_range(stated, question, claim)
    if question.get("data") == "uniform":
        return judge_uniform(numeric(stated), question, claim)
    scopes = {"class": judge_class, "space": judge_space}
    usual = judge_cases if question["axiom"] in RELATING else judge_pairs
    return scopes.get(question.get("scope"), usual)(numeric(stated), question, claim)


def false_part(certificate):
    stated = certificate["input"]
    if "order" in certificate:
        stated = stated | {"candidates": {c: stated["candidates"][c] for c in certificate["order"]}}
    return _judged(json.dumps([stated, certificate["question"], certificate["claim"]]))
