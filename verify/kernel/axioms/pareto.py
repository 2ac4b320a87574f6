"""Pareto optimality: a pair that every voter holds is respected."""

from dataclasses import replace

from verify.kernel.axioms import Axiom
from verify.kernel.tallies import unanimous_pairs

STRICT = Axiom(lambda profile, _: unanimous_pairs(profile))
RANKING = replace(STRICT, ties="priority")
