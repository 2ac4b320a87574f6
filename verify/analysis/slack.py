"""How far a reward can move before it fails a demand (Lemma 37 of docs/repair.md).

All of it follows from the enclosures in a checked claim, by exact or ball arithmetic.
"""

from collections.abc import Mapping, Sequence
from decimal import ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from verify.kernel.problem import Problem
from verify.kernel.vectors import length
from verify.model import fields
from verify.model.rationals import to_fraction
from verify.model.symbolic import ball

_BITS = 192
_ROUNDING_DOWN = Context(prec=4, rounding=ROUND_FLOOR)


class Slack(NamedTuple):
    """Lower bounds. A reward meets every demand if it is nearer than these to an optimum."""

    least_margin: Fraction
    distance: Fraction  # Euclidean, between the coefficients.
    relative: Fraction | None  # The distance, divided by the length of the optimum.
    gradient: Fraction | None  # With a ridge: a shorter gradient proves a shorter distance.


def _bounds(table: Mapping[str, Any] | None) -> list[tuple[fmpq, fmpq]] | None:
    """None unless all minimisers share every value."""
    if table is None or None in table.values():
        return None
    return [
        (fields.rational(x["lower"], ""), fields.rational(x["upper"], "")) for x in table.values()
    ]


def _balls(bounds: Sequence[tuple[fmpq, fmpq]]) -> list[arb]:
    return [arb(lower).union(arb(upper)) for lower, upper in bounds]


def _coefficients(claim: Mapping[str, Any]) -> list[tuple[fmpq, fmpq]] | None:
    """With any strengths. Those are relative to the first, which changes no margin."""
    monomials, strengths = _bounds(claim.get("coefficients")), _bounds(claim.get("strengths", {}))
    return None if monomials is None or strengths is None else monomials + strengths


def least_margins(problem: Problem, claim: Mapping[str, Any]) -> list[fmpq] | None:
    """A lower bound on each demanded margin, or None if the claim leaves the rewards open."""
    rewards = _bounds(claim.get("rewards"))
    compared = all(pair in problem.objective.position for pair in problem.demands.pairs)
    if rewards is None and compared and (within := claim.get("component_rewards")):
        # The two sides of a comparison are in one component. Those of a listed pair need not be.
        rewards = _bounds({name: within[name] for name in problem.names})
    if rewards is None and (theta := _coefficients(claim)):
        with ctx.workprec(_BITS):
            balls = problem.features.rewards(_balls(theta))
            rewards = [(x.lower().fmpq(), x.upper().fmpq()) for x in balls]
    if rewards is None:
        return None
    return [rewards[winner][0] - rewards[loser][1] for winner, loser in problem.demands.pairs]


def slack(problem: Problem, claim: Mapping[str, Any]) -> Slack | None:
    """None unless every demanded margin is proved positive."""
    margins, features = least_margins(problem, claim), problem.features
    if not margins or min(margins) <= 0:
        return None
    with ctx.workprec(_BITS):
        lengths = (
            arb(2).sqrt()
            if features.names is None
            else length(list(map(ball, features.vectors([pair])[0])))
            for pair in problem.demands.pairs
        )
        distance = min(m / x.upper().fmpq() for m, x in zip(margins, lengths, strict=True))
        # Strengths are stated only up to a shift, so the optimum's length is then unknown.
        theta = None if "strengths" in claim else _bounds(claim.get("coefficients"))
        relative = _down(distance / length(_balls(theta)).upper().fmpq()) if theta else None
    rule = problem.profile.instance.rule
    gradient = rule.ridge * _down(distance) if rule.ridge and rule.norm_bound is None else None
    return Slack(_down(min(margins)), _down(distance), relative, gradient)


def _down(value: fmpq) -> Fraction:
    exact = to_fraction(value)
    return Fraction(_ROUNDING_DOWN.divide(Decimal(exact.numerator), Decimal(exact.denominator)))
