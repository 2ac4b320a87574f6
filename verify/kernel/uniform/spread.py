"""The objective when each voter compares along every direction of the unit sphere."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from flint import arb, fmpq

from verify.kernel.objective import is_proved_convex, make_loss
from verify.kernel.problem import assumed
from verify.kernel.profile import parameter_values, real_value, voter_weight
from verify.kernel.uniform.integrals import Function, area, half_sphere, turning_rate
from verify.kernel.vectors import ball_dot, dot
from verify.model import limits
from verify.model.errors import InputError, UndecidedError, within
from verify.model.functions import sqrt
from verify.model.instance import Instance
from verify.model.losses import PLACKETT_LUCE
from verify.model.question import Question
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ONE, ZERO, Real, ball, inverse, sign, total


def is_zero(value: Real) -> bool:
    """True only if that is proved."""
    with suppress(UndecidedError):
        return ball(value).contains(0) and sign(value) == 0
    return False


class UniformProblem:
    """Minimise sum_i weights[i] * L_i(theta) + ridge/2 * |theta|^2 over |theta| <= bound.

    L_i integrates loss(-theta . x) over the unit x with directions[i] . x >= 0. Voters who are
    seen to have the same unit vector are merged.
    """

    def __init__(self, instance: Instance, question: Question) -> None:
        rule, parameters = instance.rule, parameter_values(instance)
        if rule.name != "loss" or question.axiom not in (None, "po", "pmc"):
            raise InputError("", "uniform data needs the rule 'loss', and the axiom 'po' or 'pmc'")
        if rule.degree != 1 or instance.strengths is not None:
            raise InputError("rule.degree", "uniform data needs linear rewards")
        self.question, self.names, self.rule = question, instance.features, rule
        limits.UNIFORM_CELLS.enforce(len(instance.voters) * len(self.names), "voters")
        with within("rule.loss"):
            self.loss = make_loss(rule.loss, parameters)
        if self.loss is PLACKETT_LUCE:
            raise InputError("rule.loss", "uniform data has only pairs, so not plackett-luce")
        self.convexity_proved = is_proved_convex(self.loss)
        self.assumptions = assumed(question, self.convexity_proved)
        self.balanced = self.loss.balanced and self.convexity_proved
        self.bound = None if rule.norm_bound is None else to_fmpq(rule.norm_bound)
        merged: dict[tuple[Real, ...], tuple[list[Real], Real]] = {}
        for i, voter in enumerate(instance.voters):
            place = f"voters[{i}].direction"
            direction = [real_value(x, place, parameters) for x in voter.direction or ()]
            if not any(map(sign, direction)):
                raise InputError(place, "uniform data needs a direction that is not zero")
            # Multiples of one rational vector then get the same form.
            lead = next((abs(x) for x in direction if isinstance(x, fmpq) and x), ONE)
            scale = inverse(sqrt(dot(direction, direction) * (1 / lead**2))) * (1 / lead)
            unit = tuple(x * scale for x in direction)
            first, weight = merged.get(unit, (direction, ZERO))
            merged[unit] = first, weight + voter_weight(voter, i, parameters)
        self.units = list(merged)
        self.directions = [direction for direction, _ in merged.values()]
        self.weights = [weight for _, weight in merged.values()]

    def divisor(self) -> arb:
        """A mean is minimised as this multiple of itself, which scales the ridge."""
        return (
            ball(total(self.weights)) * area(len(self.names)) / 2
            if self.rule.reduction == "mean"
            else arb(1)
        )

    def ridge(self) -> arb:
        return self.divisor() * to_fmpq(self.rule.ridge)

    def resultant(self, members: Sequence[int]) -> list[Real]:
        """The weighted sum of these voters' unit vectors."""
        return [
            total(self.weights[i] * self.units[i][k] for i in members)
            for k in range(len(self.names))
        ]

    @cached_property
    def pull(self) -> list[Real]:
        return self.resultant(range(len(self.units)))

    def _terms(self) -> list[tuple[arb, list[arb]]]:
        """Weights and unit vectors. A balanced loss sees only their sum, so two will do."""
        pull, whole = [ball(x) for x in self.pull], ball(total(self.weights))
        size = ball_dot(pull, pull).sqrt()
        if self.balanced and size > 0:
            return [((whole + s * size) / 2, [s * x / size for x in pull]) for s in (1, -1)]
        return [
            (ball(w), list(map(ball, unit)))
            for w, unit in zip(self.weights, self.units, strict=True)
        ]

    def _tolerance(self, bits: int) -> arb:
        return self.loss.slope(arb(0)).mid() * arb(2) ** -bits / len(self.names)

    def gradient(self, theta: Sequence[arb], bits: int) -> list[arb]:
        """Of the loss without the ridge. ``bits`` is the accuracy aimed at."""
        size, tolerance, slope = len(theta), self._tolerance(bits), self.loss.slope
        result = [arb(0)] * size
        for weight, unit in self._terms():
            norm, along, cosine, sine = _polar(theta, unit)
            radial = half_sphere(partial(_radial, slope, norm), cosine, sine, size, tolerance)
            turning = turning_rate(slope, norm * sine, size, tolerance)
            parts = zip(result, along, unit, strict=True)
            result = [g + weight * (radial * u + turning * (cosine * u - v)) for g, u, v in parts]
        return result

    def value(self, theta: Sequence[arb], bits: int) -> arb:
        """The objective, with the ridge and the reduction."""
        result, loss = self.ridge() * ball_dot(theta, theta) / 2, self.loss.value
        for weight, unit in self._terms():
            norm, _, cosine, sine = _polar(theta, unit)
            result += weight * half_sphere(
                partial(_scaled, loss, norm), cosine, sine, len(theta), self._tolerance(bits)
            )
        return result / self.divisor()


def _scaled(function: Function, norm: arb, t: Any) -> Any:
    return function(-norm * t)


def _radial(slope: Function, norm: arb, t: Any) -> Any:
    return -t * slope(-norm * t)


def _polar(theta: Sequence[arb], unit: Sequence[arb]) -> tuple[arb, list[arb], arb, arb]:
    """The length and direction of theta, and the cosine and sine of its angle to ``unit``."""
    if all(t == 0 for t in theta):
        return arb(0), list(unit), arb(1), arb(0)
    norm = ball_dot(theta, theta).sqrt()
    along = [t / norm for t in theta]
    cosine = ball_dot(along, unit)
    rest = [u - cosine * v for u, v in zip(along, unit, strict=True)]
    return norm, along, cosine, ball_dot(rest, rest).nonnegative_part().sqrt()
