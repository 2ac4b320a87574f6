"""A checked claim about rewards as a proposition, and tables of the numbers that it encloses."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from verify.kernel.axioms import AXIOMS
from verify.model.certificate import Certificate
from verify.model.rationals import to_fmpq
from verify.model.relations import Relations
from verify.present.blocks import Block, Line, Math, Proposition, Table, joined, named
from verify.present.formula_tex import formula
from verify.present.headlines import interval
from verify.present.instance_tables import OVER, vector
from verify.present.numerals import enclosed, ends, fraction, number
from verify.present.text import shown
from verify.results.verdicts import piece_from

_SIGNS = {"<=": Math(r" \leq ", " ≤ "), ">=": Math(r" \geq ", " ≥ ")}
_MOST_DIGITS = 1_100  # The ends of a piece are never rounded.


def sign(relation: str) -> Math:
    return _SIGNS.get(relation, Math.of(f" {relation} "))


def demand_sign(axiom: str) -> Math:
    return Math(r"{} \succeq {}", " ≽ ") if AXIOMS[axiom].ties == "pass" else OVER


def no_chance(name: str) -> Line:
    """What an axiom demands of a lottery."""
    return [Math.of("p("), named(name), Math.of(") = 0")]


def margin_line(violation: Mapping[str, Any], claim: Mapping[str, Any], digits: int) -> Line:
    """r(winner) - r(loser), or its greatest value where minimisers may differ."""
    winner, loser = violation["winner"], violation["loser"]
    if "lottery" in claim:  # Then a margin is minus the loser's least probability.
        lower, upper = (str(-to_fmpq(x)) for x in reversed(ends(violation["margin"])))
        chance = enclosed({"lower": lower, "upper": upper}, digits, related=True)
        start = Math.of("p(") if claim["unique"] else Math(r"\min_p\, p(", "min p(")
        return [start, named(loser), Math.of(")") + chance]
    if "ranking" in claim:  # Then a margin counts places.
        return [named(loser), " is ranked over ", named(winner)]
    rewards = claim.get("rewards") or {}
    unique = rewards.get(winner) is not None and rewards.get(loser) is not None
    value = enclosed(violation["margin"], digits, related=True)
    start, end = (Math.of("r("), ")") if unique else (Math(r"\max_r\,(r(", "max (r("), "))")
    middle = Math(") - r(", ") \N{MINUS SIGN} r(")
    return [start, named(winner), middle, named(loser), Math.of(end) + value]


def _pair(stated: Mapping[str, Any], between: str | Math) -> Line:
    return [named(stated["winner"]), between, named(stated["loser"])]


def claim_blocks(
    certificate: Certificate, sentences: Sequence[str], digits: int, top: int
) -> list[Block]:
    """``sentences`` are the verdict and the terms on which it holds."""
    claim, question = certificate.claim, certificate.question
    violations = claim.get("violations", ())
    relations: list[Line] = []
    if for_all := question.get("for_all"):
        name = formula(for_all["parameter"])
        pieces = claim["pieces"] if claim["pieces"][1:] else ()
        relations += [[f"{piece['verdict']} for ", _span(piece, name)] for piece in pieces]
        for threshold in claim["thresholds"]:
            relations.append(["threshold: ", name + enclosed(threshold, digits, related=True)])
    if ranking := claim.get("ranking"):
        rest = [f" and {len(ranking) - top:,} more"] * (len(ranking) > top)
        relations.append(["ranking: ", *joined(([named(c)] for c in ranking[:top]), OVER), *rest])
    if "cost" in claim:
        relations.append(["cost of the ranking: ", number(fraction(claim["cost"]), digits)])
    if "direction" in claim:
        entries = [number(fraction(x), digits) for x in claim["direction"]]
        relations.append(["it fails in the direction ", vector(entries)])
    conflicts = claim.get("conflicts", ())
    for conflict in conflicts[:top]:
        pairs = (_pair(pair, demand_sign(question["axiom"])) for pair in conflict)
        relations.append(["in conflict: ", *joined(pairs, "; ")])
    for violation in violations[:top]:
        if "case" in claim:  # Then the axiom defines the margin, across several profiles.
            margin = enclosed(violation["margin"], digits, related=True)
            relations.append(["margin of ", *_pair(violation, " over "), margin])
            continue
        pair = [*_pair(violation, demand_sign(question["axiom"])), " is demanded, but "]
        if "lottery" in claim:
            pair = [*_pair(violation, OVER), " demands ", *no_chance(violation["loser"]), ", but "]
        throughout = [" in all of the range"] * bool(for_all)
        relations.append([*pair, *margin_line(violation, claim, digits), *throughout])
    unresolved = claim.get("undecided_pairs", ())
    relations += [[*_pair(pair, OVER), " is undecided"] for pair in unresolved[:top]]
    if "price" in claim:
        price = enclosed(claim["price"], digits, related=True)
        relations.append(["least loss if the demands are met or tied, minus the least loss", price])
    omitted = len(violations[top:]) + len(unresolved[top:]) + len(conflicts[top:])
    text = _statement(sentences, claim, for_all, digits)
    return [Proposition(text, relations, omitted), *_reward_tables(claim, digits, top)]


def _statement(
    sentences: Sequence[str],
    claim: Mapping[str, Any],
    for_all: Mapping[str, Any] | None,
    digits: int,
) -> Line:
    """The sentences, with a range and its parameter set as mathematics."""
    text = " ".join(sentences)
    if not (for_all and claim["pieces"]):
        return [text]
    first, name = claim["pieces"][0], formula(for_all["parameter"])
    word = shown(for_all["parameter"])
    if claim["verdict"] == "mixed":
        before, _, after = text.partition(f" {word}.")
        line: Line = [before, " ", name, ".", after]
    else:
        parts = text.split(interval(piece_from(first), word))
        line = joined(([part] for part in parts), _span(first, name))
    if tolerance := fraction(for_all["tolerance"]):
        allowed = number(tolerance, digits, _MOST_DIGITS)
        return [*line, " Each other parameter may differ from its value by ", allowed, "."]
    return line


def _span(piece: Mapping[str, Any], name: Math) -> Math:
    lower, upper = (number(x, _MOST_DIGITS, _MOST_DIGITS) for x in ends(piece))
    below, above = (sign("<" + "=" * piece[f"includes_{end}"]) for end in ("lower", "upper"))
    return name + sign("=") + lower if lower == upper else lower + below + name + above + upper


def _monomial(name: str) -> str | Math:
    """One in x1, x2 and so on is mathematics, and any other is the user's text."""
    if not re.fullmatch(r"(x[0-9]+(\^[0-9]+)?(\*|$))+", name):
        return name
    subscripted = re.sub("x([0-9]+)", r"x_{\1}", name)
    return Math(re.sub(r"\^([0-9]+)", r"^{\1}", subscripted).replace("*", " "), name)


def _reward_tables(claim: Mapping[str, Any], digits: int, top: int) -> list[Table]:
    def table(key: str, caption: str, header: tuple[str, str]) -> Table:
        rows: list[tuple[Line, Line]] = [
            (
                [_monomial(name) if key == "coefficients" else named(name)],
                ["undetermined" if value is None else enclosed(value, digits)],
            )
            for name, value in islice(claim[key].items(), top)
        ]
        return Table(key, [caption], [[x] for x in header], rows, len(claim[key]) - len(rows))

    tables = []
    if lottery := claim.get("lottery"):
        drawn = [(name, p) for name, x in lottery.items() if (p := fraction(x))]
        chances: list[tuple[Line, Line]] = [
            ([named(name)], [number(p, digits)]) for name, p in drawn[:top]
        ]
        title = f"{'The' if claim['unique'] else 'One'} maximal lottery. Any other candidate gets 0"
        header: list[Line] = [["candidate"], ["probability"]]
        tables.append(Table("lottery", [title], header, chances, len(drawn[top:])))
    if claim.get("coefficients"):
        tables.append(
            table("coefficients", "The coefficients of the reward", ("monomial", "coefficient"))
        )
    if claim.get("strengths"):
        tables.append(table("strengths", "Strengths, relative to the first", ("id", "strength")))
    if claim.get("rewards"):
        caption = "Rewards, relative to the first candidate"
        tables.append(table("rewards", caption, ("candidate", "reward")))
    return tables


def relation_blocks(subject: Relations, top: int) -> list[Block]:
    lines = [[formula(a) + sign(how) + formula(b)] for a, how, b in subject.relations[:top]]
    return [Proposition(["These relations hold."], lines, len(subject.relations[top:]))]
