"""How far a search got, in words."""

from collections.abc import Mapping
from typing import Any

from verify.model.instance import Instance
from verify.present.terms import rule_in_words
from verify.results.runs import SearchResult

_NOT_COUNTEREXAMPLES = {
    "ambiguous": "some minimisers violate the axiom and some do not",
    "no-minimiser": "the loss has no minimiser",
}


def effort(found: SearchResult, to_go_on: str = "") -> str:
    """``to_go_on`` is added if the search could find more."""
    return (_grid_effort if "covered" in found.info else _random_effort)(found, to_go_on)


def _random_effort(found: SearchResult, to_go_on: str) -> str:
    tried = f"Of {found.tried:,} instances, the kernel saw {found.decided + found.undecided:,}"
    if found.result is not None:
        return f"{tried}. 'axiomcert reduce' makes this one smaller."
    left = f"{found.undecided:,} stayed undecided"
    return f"No counterexample was found, which proves nothing. {tried}, and {left}.{to_go_on}"


def _grid_effort(found: SearchResult, to_go_on: str) -> str:
    """What was covered without a find, and how the instances came out."""
    lines = [] if found.info["complete"] else ["The time ran out."]
    if found.info["covered"]["grids"]:
        lines += _coverage(found.info["covered"])
    lines.append(
        f"Counting equivalent instances once, {found.decided:,} were decided, "
        f"and {found.undecided:,} stayed undecided."
    )
    for verdict, words in _NOT_COUNTEREXAMPLES.items():
        if count := found.info.get(verdict):
            lines.append(f"In {count:,}, {words}. That does not count as a counterexample.")
    return "\n".join(lines) + ("" if found.info["complete"] else to_go_on)


def _coverage(covered: Mapping[str, Any]) -> list[str]:
    which = "No decided instance" if covered["undecided"] else "No instance"
    reach = ", or ".join(
        f"on the grid 0..{entry['grid']} with {_up_to(entry['most_voters'])}"
        for entry in covered["grids"]
    )
    ties = "may tie some candidates or all" if covered["ties"] else "ties no two candidates"
    rule = rule_in_words(Instance({}, [{"ranking": []}], rule=covered["rule"]))
    return [
        f"{which} of {covered['distinct_candidates']} distinct candidates in dimension "
        f"{covered['dimension']} is a counterexample to {covered['axiom']} {reach}.",
        f"Each voter has weight 1 and ranks by a direction, which {ties}.",
        f"Rule: {rule}.",
        *(f"Assumed, not proved: {assumption}." for assumption in covered["assumptions"]),
        "This has no certificate. It rests on a written argument that equivalent instances "
        "stand or fall together, and on the kernel's verdict for one of each class.",
    ]


def _up_to(voters: int) -> str:
    return "1 voter" if voters == 1 else f"up to {voters} voters"
