"""A checked claim about a region as a proposition, and tables of its parts."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from verify.model.system import System
from verify.present.blocks import Block, Line, Math, Proposition, Table
from verify.present.claim_tables import sign
from verify.present.instance_tables import MOST_FEATURES, feature_heading, of_features
from verify.present.numerals import enclosed, fraction, number

_GENERATORS = {"vertices": "vertex", "points": "point", "rays": "ray", "lines": "line"}


def region_blocks(
    system: System, claim: Mapping[str, Any], headline: str, digits: int, top: int
) -> list[Block]:
    features = [[feature_heading(name)] for name in system.features[:MOST_FEATURES]]
    cut = of_features(system.features)
    relations: list[Line] = []
    if claim.get("volume") is not None:
        relations.append(["volume", _exact(claim["volume"], digits, related=True)])
    if claim.get("chebyshev"):
        radius = enclosed(claim["chebyshev"]["radius"], digits, related=True)
        relations.append(["radius of the largest ball", radius])
    text: list[str | Math] = [headline]
    if system.comparisons:
        size = len(system.features)
        box = Math(rf"v \in [-1, 1]^{{{size}}}", f"v ∈ [-1, 1]^{size}")
        text += [" It holds the non-zero ", box, " that agree with every comparison"]
        text += ["." if "conflict" in claim else "; the numbers describe its closure."]
    blocks: list[Block] = [Proposition(text, relations)]
    for key, caption in (("conflict", "Rows in conflict"), ("facets", "Facets")):
        if numbers := claim.get(key):
            header: list[Line] = [["row"], *[["constant"]] * (not system.comparisons), *features]
            beside = " beside the box's" * (key == "facets" and system.comparisons)
            rows = [_row(system, n, digits) for n in numbers[:top]]
            title = f"{caption}{beside}, as coefficients{cut}"
            blocks.append(Table(key, [title], [*header, []], rows, len(numbers[top:])))
    for key, noun in _GENERATORS.items():
        if vectors := claim.get(key):
            rows = [
                [[str(i)], *([_exact(x, digits)] for x in entries[:MOST_FEATURES])]
                for i, entries in enumerate(vectors[:top], start=1)
            ]
            title = key.capitalize() + cut
            blocks.append(Table(key, [title], [[noun], *features], rows, len(vectors[top:])))
    return blocks + _centres(system, claim, digits, top)


def _exact(stated: object, digits: int, related: bool = False) -> Math:
    """A rational as it is, or else bounds on it."""
    return enclosed({"lower": stated, "upper": stated}, digits, related=related)


def _row(system: System, n: int, digits: int) -> list[Line]:
    row, denominator = system.rows[n - 1]
    shown = row[: MOST_FEATURES + (not system.comparisons)]
    relation = "=" if n in system.equations else ">" if system.is_strict(n) else ">="
    entries = ([number(Fraction(x, denominator), digits)] for x in shown)
    return [[str(n)], *entries, [sign(relation) + Math.of("0")]]


def _centres(system: System, claim: Mapping[str, Any], digits: int, top: int) -> list[Block]:
    columns: dict[str, Sequence[Math]] = {}
    if claim.get("centroid"):
        columns["centroid"] = [_exact(fraction(x), digits) for x in claim["centroid"]]
    if claim.get("chebyshev"):
        columns["Chebyshev"] = [enclosed(x, digits) for x in claim["chebyshev"]["centre"]]
    if claim.get("analytic"):
        columns["analytic"] = [enclosed(x, digits) for x in claim["analytic"]]
    rows: list[list[Line]] = [
        [[feature_heading(name)], *([column[i]] for column in columns.values())]
        for i, name in enumerate(system.features[:top])
    ]
    header = [[title] for title in ("feature", *columns)]
    return (
        [Table("centres", ["Centres"], header, rows, len(system.features[top:]))] if columns else []
    )
