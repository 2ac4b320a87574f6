"""A checked claim about rewards as a proposition, and tables of the numbers that it encloses."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from verify.kernel.axioms import AXIOMS
from verify.model.certificate import Certificate
from verify.model.relations import Relations
from verify.present.blocks import Block, Line, Math, Proposition, Table, joined
from verify.present.instance_tables import OVER, feature_heading, vector
from verify.present.numerals import enclosed, ends, formula, fraction, number

_SIGNS = {"<=": Math(r" \leq ", " ≤ "), ">=": Math(r" \geq ", " ≥ ")}
_MOST_DIGITS = 1_100  # The ends of a piece are never rounded.


def sign(relation: str) -> Math:
    return _SIGNS.get(relation, Math.of(f" {relation} "))


def demand_sign(axiom: str) -> Math:
    return Math(r"{}\succeq{}", " ≽ ") if AXIOMS[axiom].ties == "pass" else OVER


def margin_line(violation: Mapping[str, Any], claim: Mapping[str, Any], digits: int) -> Line:
    """r(winner) - r(loser), or its greatest value where minimisers may differ."""
    winner, loser = violation["winner"], violation["loser"]
    if "ranking" in claim:  # Then a margin counts places.
        return [loser, " is ranked over ", winner]
    rewards = claim.get("rewards") or {}
    unique = rewards.get(winner) is not None and rewards.get(loser) is not None
    value = enclosed(violation["margin"], digits, related=True)
    start, end = (Math.of("r("), ")") if unique else (Math(r"\max_r\,(r(", "max (r("), "))")
    return [start, winner, Math(") - r(", ") \N{MINUS SIGN} r("), loser, Math.of(end) + value]


def claim_blocks(
    certificate: Certificate, sentences: Sequence[str], digits: int, top: int
) -> list[Block]:
    """``sentences`` are the verdict and the terms on which it holds."""
    claim, question = certificate.claim, certificate.question
    violations = claim.get("violations", ())
    relations: list[Line] = []
    if for_all := question.get("for_all"):
        name = formula(for_all["parameter"])
        relations += [_piece(piece, name) for piece in claim["pieces"] if claim["pieces"][1:]]
        for threshold in claim["thresholds"]:
            relations.append(["threshold: ", name + enclosed(threshold, digits, related=True)])
    if ranking := claim.get("ranking"):
        rest = [f" and {len(ranking) - top:,} more"] * (len(ranking) > top)
        relations.append(["ranking: ", *joined(([c] for c in ranking[:top]), OVER), *rest])
    if "cost" in claim:
        relations.append(["cost of the ranking: ", number(fraction(claim["cost"]), digits)])
    if "direction" in claim:
        entries = [number(fraction(x), digits) for x in claim["direction"]]
        relations.append(["it fails in the direction ", vector(entries)])
    conflicts = claim.get("conflicts", ())
    for conflict in conflicts[:top]:
        pairs = ([p["winner"], demand_sign(question["axiom"]), p["loser"]] for p in conflict)
        relations.append(["in conflict: ", *joined(pairs, "; ")])
    for violation in violations[:top]:
        if "case" in claim:  # Then the axiom defines the margin, across several profiles.
            margin = enclosed(violation["margin"], digits, related=True)
            relations.append([f"margin of {violation['winner']} over {violation['loser']}", margin])
            continue
        demand = demand_sign(question["axiom"])
        pair = [violation["winner"], demand, violation["loser"], " is demanded, but "]
        throughout = [" in all of the range"] * bool(for_all)
        relations.append([*pair, *margin_line(violation, claim, digits), *throughout])
    unresolved = claim.get("undecided_pairs", ())
    relations += [[p["winner"], OVER, p["loser"], " is undecided"] for p in unresolved[:top]]
    omitted = len(violations[top:]) + len(unresolved[top:]) + len(conflicts[top:])
    text = " ".join(sentences).replace(" <= ", " ≤ ")
    return [Proposition([text], relations, omitted), *_reward_tables(claim, digits, top)]


def _piece(piece: Mapping[str, Any], name: Math) -> Line:
    lower, upper = (number(x, _MOST_DIGITS, _MOST_DIGITS) for x in ends(piece))
    below, above = (sign("<" + "=" * piece[f"includes_{end}"]) for end in ("lower", "upper"))
    span = name + sign("=") + lower if lower == upper else lower + below + name + above + upper
    return [f"{piece['verdict']} for ", span]


def _reward_tables(claim: Mapping[str, Any], digits: int, top: int) -> list[Table]:
    def table(key: str, caption: str, header: tuple[str, str]) -> Table:
        rows: list[tuple[Line, Line]] = [
            (
                [feature_heading(name) if key == "coefficients" else name],
                ["undetermined" if value is None else enclosed(value, digits)],
            )
            for name, value in islice(claim[key].items(), top)
        ]
        return Table([caption], [[x] for x in header], rows, len(claim[key]) - len(rows))

    tables = []
    if claim.get("coefficients"):
        tables.append(table("coefficients", "The reward", ("monomial", "coefficient")))
    if claim.get("strengths"):
        tables.append(table("strengths", "Strengths, relative to the first", ("id", "strength")))
    if claim.get("rewards"):
        caption = "Rewards, relative to the first candidate"
        tables.append(table("rewards", caption, ("candidate", "reward")))
    return tables


def relation_blocks(subject: Relations, top: int) -> list[Block]:
    lines = [[formula(a) + sign(how) + formula(b)] for a, how, b in subject.relations[:top]]
    return [Proposition(["These relations hold."], lines, len(subject.relations[top:]))]
