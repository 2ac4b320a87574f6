"""Pairwise majority consistency: where the majority pairs form a total order, it is followed."""

from collections.abc import Iterable
from itertools import combinations

from verify.kernel.axioms import Axiom
from verify.kernel.feasibility import is_feasible
from verify.kernel.features import Features
from verify.kernel.profile import Pair, Profile
from verify.kernel.tallies import held_by_most, outnumbers, total_orders


def _pairs(orders: Iterable[list[int]]) -> list[Pair]:
    return [pair for order in orders for pair in combinations(order, 2)]


def _strict(profile: Profile, _: Features) -> list[Pair]:
    return _pairs(total_orders(profile, held_by_most(profile)))


def _feasible(profile: Profile, features: Features) -> list[Pair]:
    orders = total_orders(profile, held_by_most(profile))
    return _pairs(order for order in orders if is_feasible(features, order))


def _by_counts(profile: Profile, _: Features) -> list[Pair]:
    wins = [(a, b) for a, b in profile.weight if outnumbers(profile, (a, b), (b, a))]
    return _pairs(total_orders(profile, wins))


STRICT = Axiom(_strict)
FEASIBLE = Axiom(_feasible, ties="priority")
COUNTS = Axiom(_by_counts, ties="pass")
