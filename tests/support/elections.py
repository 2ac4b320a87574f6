"""Every axiom, rule and loss by name, and seeded small documents on which axioms demand much."""

import random
from itertools import count, permutations, product

import verify
from support.brute_force import FORMULA, RANKING_RULES, SEVERAL_PROFILES

BY_PRIORITY = (
    "po-ranking",
    "pmc-feasible",
    "majority-consistency",
    "winner-monotonicity",
    "separability-ranking",
)
AXIOMS = sorted(
    {"po", "po-strict", "po-counts", "dominance", "pmc", "pmc-strict", "pmc-counts"}
    | {*BY_PRIORITY, *SEVERAL_PROFILES}
)
LOSSES = ("bradley-terry", "exponential", "probit", "squared", "hinge", FORMULA)
RULES = {
    **{loss: {"name": "loss", "loss": loss} for loss in LOSSES},
    "majority-loss": {"name": "majority-loss", "loss": "bradley-terry"},
    **{name: {"name": name, "loss": "bradley-terry"} for name in RANKING_RULES},
}
TELLING = ("holds", "violated", "ambiguous")
PENALTIES = ({}, {}, {}, {"ridge": "1/2"}, {"ridge": 1, "reduction": "mean"}, {"norm_bound": 1})


def voter(draw, names, lean):
    """Voters lean the same way, since an axiom demands little of voters who share nothing."""
    kind = draw.choice(["direction", "ranking", "ranking", "scores", "comparisons", "comparisons"])
    order = sorted(names, key=lambda c: lean.index(c) + draw.uniform(0, 3.5))
    if kind == "direction":
        body = [draw.randint(-3, 3), draw.randint(-1, 3)]
    elif kind == "ranking":
        body = draw.choice([order, order, order, order[1:], [order[:2], *order[2:]]])
    elif kind == "scores":
        body = {c: draw.randint(0, 2) - lean.index(c) for c in names}
    else:
        pairs = list(permutations(names, 2))
        pairs = draw.sample(pairs, draw.randint(1, len(pairs)))
        body = [
            [a, b, draw.randint(1, 5 if lean.index(a) < lean.index(b) else 2)] for a, b in pairs
        ]
    return {kind: body, "weight": draw.choice([1, 1, 2, 3, "1/2"])}


def documents(axiom, rule):
    """An endless series, the same in every run."""
    for number in count():
        draw = random.Random(f"{axiom} {rule} {number}")
        names = list("abcd"[: draw.choice([3, 3, 4])])
        points = draw.sample(list(product(range(4), repeat=2)), len(names))
        lean = draw.sample(names, len(names))
        yield {
            "format": "axiomcert-instance/1",
            "candidates": dict(zip(names, map(list, points), strict=True)),
            "voters": [voter(draw, names, lean) for _ in range(draw.choice([2, 3, 3]))],
            "rule": {
                **RULES[rule],
                "degree": draw.choice([1, 1, 2, "free"]),
                **({} if rule in RANKING_RULES else draw.choice(PENALTIES)),
            },
        }


def asked(document, axiom, certify=verify.certify):
    """None if it is undecided, or if a rule that keeps unanimous pairs has no output."""
    try:
        result = certify(document, axiom)
    except verify.InputError as error:
        if "has no output" not in str(error):
            raise
        return None
    return None if result.verdict == "undecided" else result
