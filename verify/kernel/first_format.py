"""A claim in the format axiomcert-certificate/1 may say less than the kernel finds today."""

from collections.abc import Mapping
from typing import Any

from verify.kernel.witness import require
from verify.model import fields

_LATER_KEYS = ("tied_pairs", "no_minimiser_cases")


def reconcile(
    kind: str, found: Mapping[str, Any], claim: Mapping[str, Any]
) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    """The findings and the claim to compare. What comes out says nothing that was not found."""
    claim = {key: found[key] for key in _LATER_KEYS if key in found} | dict(claim)
    found = {key: x for key, x in found.items() if key not in ("components", "component_rewards")}
    if kind != "cases/1":
        return found, claim
    # Such a claim passes over each pair with a reward on which minimisers differ.
    unproved = (claim.get("verdict"), found["verdict"]) == ("vacuous", "undecided")
    require(not unproved, "claim.verdict", "a pair may be demanded; certify the instance again")
    count, most = claim.get("demanded_count"), found["demanded_count"]
    cut_short = (claim.get("verdict"), found["verdict"]) == ("undecided", "violated")
    if type(count) is int and count >= 0 and (most is None or count <= most or cut_short):
        claim["demanded_count"] = most
    listed = fields.sequence(claim.get("violations"), "claim.violations")
    entries = [fields.mapping(entry, "claim.violations") for entry in listed]
    stated = [(entry.get("winner"), entry.get("loser")) for entry in entries]
    kept = [entry for entry in found["violations"] if (entry["winner"], entry["loser"]) in stated]
    if claim.get("verdict") == "undecided":
        found = {key: x for key, x in found.items() if key not in ("case", *_LATER_KEYS)}
        claim = {key: x for key, x in claim.items() if key not in _LATER_KEYS}
        return {**found, "verdict": "undecided", "violation_count": 0, "violations": ()}, claim
    return {**found, "violation_count": len(kept), "violations": kept} if kept else found, claim
