"""Numbers of uniform comparisons in words."""

from decimal import ROUND_CEILING, ROUND_FLOOR
from textwrap import fill

from verify.present.bound_report import size_text
from verify.present.numerals import approximately, rounded
from verify.results.uniform_sizes import UniformSizes

_WIDTH = 92
_NO_LIMIT = {
    "no-minimiser": "there is neither an estimate nor a limit to compare",
    "no-direction": "the voters cancel, so the limit is 0 and has no direction to come near",
}


def _pareto(sizes: UniformSizes) -> list[str]:
    if sizes.po_status == "vacuous":
        return ["PO needs no comparisons. No direction is unanimous, so it demands nothing."]
    if sizes.po_status == "no-minimiser":
        return [
            "No number is enough for PO. All voters have one direction, which almost surely "
            "separates the sample, so the loss has no minimiser."
        ]
    if sizes.po is not None:
        return [f"{size_text(sizes.po)} are enough for a reward that satisfies PO."]
    lines = [
        f"No number is enough for PO. The voters span only {sizes.rank} of {sizes.dimension} "
        "dimensions. PO needs a reward in that span, and a minimiser is almost never in it."
    ]
    if sizes.po_in_span is not None:
        lines.append(
            f"{size_text(sizes.po_in_span)} are enough for PO on the directions in that span. "
            "The reward's projection onto the span then satisfies PO everywhere."
        )
    return lines


def _nearness(sizes: UniformSizes) -> list[str]:
    if sizes.near_status is None:
        hint = "With --epsilon, it also says how many bring the reward near to its limit."
        return [hint] if sizes.po_status == "never" else []
    if sizes.near is None:
        return [f"The distance to the limit is not defined: {_NO_LIMIT[sizes.near_status]}."]
    lines = [
        f"{size_text(sizes.near)} are enough to bring the unit estimate within {sizes.epsilon} "
        "of the limit's."
    ]
    if sizes.po_status == "never":
        sine = rounded(sizes.constants["near"]["sine"].upper, 4, ROUND_CEILING)
        lines.append(
            "The reward then rises along every direction whose cosine with each voter is at "
            f"least {sine}."
        )
    return lines


def _notes(sizes: UniformSizes) -> list[str]:
    certified = "that the limit of infinite data has no minimiser."
    if sizes.length is not None:
        length = approximately(sizes.length.lower, sizes.length.upper, 6)
        verdict = "PO is vacuous" if sizes.po_status == "vacuous" else "it satisfies PO"
        certified = f"the limit of infinite data: its length is {length}, and {verdict}."
    notes = [
        "Each comparison is an independent, uniform direction, labelled by a voter drawn by "
        "weight. PO is over all of space, so no candidates are used.",
        f"The kernel certifies only {certified}",
        "The rest follows by the written arguments of docs/samples.md, which no program checks.",
    ]
    if sizes.constants:
        notes.append("Their constants are enclosed in ball arithmetic. Fewer comparisons may do.")
    if sizes.exact_angle is False:
        notes.append("The cone's facets could not be listed, so the size for PO is looser.")
    return notes


def describe_uniform_sizes(sizes: UniformSizes) -> str:
    confidence = rounded(1 - sizes.delta, 12, ROUND_FLOOR)
    findings = [*_pareto(sizes), *_nearness(sizes)]
    lines = [f"Uniform comparisons for the Bradley-Terry reward, with confidence {confidence}:", ""]
    lines += [fill(x, _WIDTH, initial_indent="  ", subsequent_indent="  ") for x in findings]
    return "\n".join([*lines, "", *(fill(note, _WIDTH) for note in _notes(sizes))])
