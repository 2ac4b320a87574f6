"""A bundle splices what follows the import into check_gap.py, if its certificate needs that."""

import ast
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import inf
from typing import Any

from check_gap import LOSSES, OPERATORS, Problem, check, dot, exp, ln, number, require, x_ln_x

# The second page. It adds listed demands, a basis of formulas with whole powers, and Plackett-Luce.
#
# In Plackett-Luce, a stage is one candidate of a ranking and all below it. It costs
# w*ln(1 + sum exp(x)), with an x for each of those. Give them slopes s >= 0, and let the winner
# have what is left of 1. The stage costs at least w*(sum s*x + the entropy of these chances).
# So R is as before, and the entropies take the place of h.


def whole_power(base: Fraction, exponent: Fraction) -> Fraction:
    require(exponent.denominator == 1 and abs(exponent) <= 1000, "a power is not whole and small")
    return base ** int(exponent)


OPERATORS[ast.Pow] = whole_power
NO_LOSS = {"plackett-luce": (lambda _: 0, lambda _: 0, (0, inf))}  # The stages are added apart.


class OwnProblem(Problem):
    def __init__(self, instance: Any, order: list[str], axiom: str, listed: Any) -> None:
        rule = dict(instance.get("rule", {}))
        self.instance, self.basis = instance, rule.pop("basis", None)
        require(isinstance(self.basis, list | None), "the basis is not a list")
        require(self.basis is None or rule.get("degree", 1) == 1, "a basis comes with a degree")
        super().__init__(instance | {"rule": rule}, order, axiom)
        if listed is not None:
            self.title = "the list of demands"
            self.demands = sorted({(pair["winner"], pair["loser"]) for pair in listed})
            require(all(a != b for a, b in self.demands), "a demand has one candidate twice")

    def features(self, c: str, x: list[Fraction], degree: Any) -> list[Any]:
        if self.basis is None:
            return super().features(c, x, degree)
        named = self.instance.get("features", [])
        values = {f"x{i + 1}": entry for i, entry in enumerate(x)}
        values |= dict(zip(named, x, strict=bool(named))) | self.names
        return [number(text.strip().replace("^", "**"), values) for text in self.basis]

    def stages(self) -> list[tuple[Fraction, str, list[str]]]:
        """The weight, winner and losers of each. Equal rankings are merged, and sorted by place."""
        order = list(self.points)
        rankings: dict[tuple[int, ...], Fraction] = {}
        for voter in self.instance["voters"]:
            require("comparisons" not in voter, "a voter does not rank")
            held = self.ballot(voter)
            for group in self.instance.get("groups", [order]):
                ranked = [c for c in group if any(held[c, d] or held[d, c] for d in group)]
                ranked.sort(key=lambda c: sum(held[d, c] for d in group))
                require(all(held[pair] for pair in combinations(ranked, 2)), "a voter has a tie")
                key, weight = tuple(map(order.index, ranked)), voter.get("weight", 1)
                rankings[key] = rankings.get(key, 0) + number(weight, self.names)
        return [
            (weight, order[key[k]], [order[c] for c in key[k + 1 :]])
            for key, weight in sorted(rankings.items())
            for k in range(len(key) - 1)
        ]

    def least_loss(self, side: Any, demands: Any, losses: Any = LOSSES) -> tuple[Any, Any, bool]:
        if self.rule["loss"] != "plackett-luce":
            return super().least_loss(side, demands, losses)
        stages, slopes = self.stages(), self.vector(side["slopes"])
        require(len(slopes) == sum(len(losers) for _, _, losers in stages), "slopes are miscounted")
        r = {c: dot(self.vector(side["theta"]), row) for c, row in self.phi.items()}
        pulls = dict.fromkeys(self.weights, Fraction(0))
        entropy = cost = Fraction(0)
        for w, a, losers in stages:
            chances, slopes = slopes[: len(losers)], slopes[len(losers) :]
            require(min(chances) >= 0 and sum(chances) <= 1, "a stage's slopes are no chances")
            entropy -= w * sum(map(x_ln_x, [*chances, 1 - sum(chances, Fraction(0))]))
            cost += w * ln(sum((exp(r[b] - r[a]) for b in losers), Fraction(1)))
            for b, s in zip(losers, chances, strict=True):
                pulls[a, b] += w * s
        pooled = side | {"slopes": [pulls[pair] / w for pair, w in self.weights.items()]}
        lower, upper, attained = super().least_loss(pooled, demands, NO_LOSS)
        return lower + entropy / self.scale, upper + cost / self.scale, attained


def check_more(document: Any) -> str:
    question = dict(document["question"])
    build = partial(OwnProblem, listed=question.pop("demands", None))
    return check(document | {"question": question}, build)
