"""Pareto optimality: a pair that every voter holds is respected."""

from dataclasses import replace

from verify.kernel.axiom import Axiom
from verify.kernel.tallies import (
    unanimous_pairs,
)

PO = Axiom(
    "po",
    "Pareto optimality",
    "unanimous pair",
    "no pair is held by every voter without dissent",
    lambda profile, _: unanimous_pairs(profile),
)
STRICT = replace(PO, name="po-strict")
RANKING = replace(PO, name="po-ranking", title="Pareto optimality of the ranking", ties="priority")
