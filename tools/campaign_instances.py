"""Random small instances, and the comparison of each certified answer with the truth."""

from fractions import Fraction
from itertools import permutations

import campaign_solver
import verify
from support import oracle

LOSSES = ["bradley-terry"] * 3 + ["exponential", "squared", "probit"] * 2 + ["hinge"]


def random_voter(rng, names, groups, dimension):
    kind = rng.choice(["direction", "scores", "ranking", "comparisons"])
    some = rng.sample(names, len(names))[rng.choice([0, 0, 0, 1]) :]
    voter = {"weight": rng.choice([1, 1, 2, 3, 5, 7, "1/2", "5/4"])}
    if kind == "direction":
        return voter | {kind: [rng.randint(-3, 3) for _ in range(dimension)]}
    if kind == "scores":
        return voter | {kind: {name: rng.randint(0, 5) for name in some}}
    if kind == "ranking":
        return voter | {kind: [some[:2], *some[2:]] if rng.random() < 0.2 else some}
    pairs = [list(pair) for group in groups for pair in permutations(group, 2)]
    listed = [rng.choice(pairs) + rng.choice([[], [], [2], ["1/2"]]) for _ in range(8)]
    return voter | {kind: listed[: rng.randint(2, 8)], "ties": rng.sample(pairs, rng.randint(0, 2))}


def random_instance(rng):
    dimension, names = rng.choice([1, 2, 2, 3]), list("abcdef"[: rng.choice([3, 3, 4, 4, 5, 6])])
    points = {name: [rng.randint(-2, 3) for _ in range(dimension)] for name in names}
    document = {"format": "axiomcert-instance/1", "candidates": points}
    if len(names) > 4 and rng.random() < 0.5:
        document["groups"] = [names[:3], names[3:]]
    groups = document.get("groups", [names])
    voters = [random_voter(rng, names, groups, dimension) for _ in range(rng.choice([1, 2, 2, 3]))]
    rule = {
        "loss": rng.choice(LOSSES),
        "degree": rng.choice([1, 1, 1, 2, "free"]),
        "reduction": rng.choice(["sum", "mean"]),
        **rng.choice([{}, {}, {}, {}, {"ridge": "1/2"}, {"ridge": 3}]),
        **rng.choice([{}] * 12 + [{"norm_bound": bound} for bound in ("1/2", 1, 2)]),
    }
    return document | {"voters": voters, "rule": rule}


def dominant_pairs(document):
    """The pairs that some voter holds, none reverses, and every voter has seen."""
    votes = [held for _, held in oracle.ballots(document)]
    pairs = {pair for held in votes for pair in held if all(pair[::-1] not in h for h in votes)}
    for voter, held in zip(document["voters"], votes, strict=True):
        if "comparisons" in voter:
            seen = [set(pair) for pair in (*held, *voter.get("ties", ()))]
            pairs = {pair for pair in pairs if set(pair) in seen}
        elif "direction" not in voter:
            tiers = voter.get("scores") or voter.get("ranking", ())
            named = {c for tier in tiers for c in (tier if isinstance(tier, list) else [tier])}
            pairs = {pair for pair in pairs if set(pair) <= named}
    return pairs


def holds(enclosure, value, tolerance):
    """Whether the JSON form of an enclosure has the value, or is null where there is none."""
    if enclosure is None or value is None:
        return enclosure is value
    low, high = (enclosure[end] for end in ("lower", "upper"))
    number = float if isinstance(value, float) and tolerance > 1e-12 else oracle.real
    slack = tolerance * max(1, abs(value))
    return number(Fraction(low)) - slack <= value <= number(Fraction(high)) + slack


def fault(claim, truth, may_tie=frozenset()):
    """The first part of a claim on minimisers that is not as the truth has it, or None."""
    slack = truth.tolerance
    if "violations" in claim:
        failing = {p for p, m in truth.margins.items() if m <= (-slack if p in may_tie else slack)}
        stated = {(v["winner"], v["loser"]): v["margin"] for v in claim["violations"]}
        unsure = {(v["winner"], v["loser"]) for v in claim["undecided_pairs"]}
        if (claim["demanded_count"], claim["violation_count"]) != (
            len(truth.demanded),
            len(stated),
        ):
            return "counts"
        if not stated.keys() <= failing <= stated.keys() | unsure:
            return "violations"
        if not all(holds(margin, truth.margins[pair], slack) for pair, margin in stated.items()):
            return "margins"
    if claim["verdict"].replace("fitted", "vacuous") not in (truth.verdict, "undecided"):
        return "verdict"
    for key in ("rewards", "coefficients"):
        for name, value in getattr(truth, key, {}).items():
            if key in claim and not holds(claim[key][name], value, slack):
                return key
    least = getattr(truth, "objective", None)
    wrong = "objective" in claim and least is not None
    return "objective" if wrong and not holds(claim["objective"], least, slack) else None


def judge(document, claim, demanded):
    """Compare with the quick solver, and leave disagreements and near ties to the oracle."""
    try:
        truth = campaign_solver.solve(document, demanded)
        if not truth.near_tie and fault(claim, truth) is None:
            return "agrees with the quick solver"
    except ArithmeticError:
        pass
    return ask_oracle(document, claim, demanded)


def ask_oracle(document, claim, demanded):
    problem = oracle.Problem(document, "po")
    problem.demanded = demanded
    try:
        truth = (oracle.solve_hinge if problem.loss == "hinge" else oracle.solve_smooth)(problem)
    except (ArithmeticError, ValueError, TypeError, KeyError, oracle.cp.SolverError):
        return "not compared: the oracle failed"
    if (part := fault(claim, truth)) is None:
        return "agrees with the oracle"
    small = [abs(m) for m in truth.margins.values() if abs(m) <= truth.tolerance]
    if part in ("violations", "verdict") and any(m > truth.tolerance / 30 for m in small):
        return "not compared: a margin is below the oracle's tolerance"
    return f"FINDING: the oracle disagrees on the {part}"


def instance_case(rng):
    document, axiom = random_instance(rng), rng.choice(["po", "pmc", "dominance"])
    yield {"instance": document, "axiom": axiom}
    result = verify.certify(document, axiom)
    if result.certificate is None or result.verdict == "undecided":
        topic = "undecided"
    else:
        topic = f"{result.certificate.kind} {result.verdict}"
    if result.certificate is None:
        yield topic, "not compared: nothing was certified"
    elif axiom == "dominance":
        yield topic, judge(document, result.to_dict(), dominant_pairs(document))
    else:
        yield topic, judge(document, result.to_dict(), oracle.demanded_pairs(document, axiom))
