"""The problems that ranges ask about, where a range may also vary the rule (Lemma 31)."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import product
from typing import Any

from flint import arb, fmpq

from verify.kernel.descent import check_descent
from verify.kernel.positivity import is_convex
from verify.kernel.problem import Problem
from verify.kernel.profile import parameter_values
from verify.kernel.ranges.box import Box, Variables
from verify.kernel.ranges.listed import require_shared_margins
from verify.kernel.ranges.quotients import as_quotient
from verify.kernel.ranges.span import Span
from verify.model.errors import InputError, UndecidedError, quoted, within
from verify.model.functions import derivative
from verify.model.instance import Instance
from verify.model.loss_formulas import parse_loss
from verify.model.losses import EXPONENTIAL, NAMED, Derivatives, Loss
from verify.model.question import Question, Range
from verify.model.rationals import to_fraction
from verify.model.symbolic import (
    NAME,
    ZERO,
    Atom,
    Real,
    X,
    atom,
    ball,
    budgeted,
    exp,
    inverse,
    term,
)

SETTINGS = ("ridge", "norm_bound")
"""A range may name these, unless the instance has a parameter of that name."""


def is_setting(instance: Instance, name: str) -> bool:
    return name in SETTINGS and name not in instance.parameters


def is_in_loss(loss: str, name: str) -> bool:
    return loss not in NAMED and name in re.findall(NAME, loss)


def is_in_rule(instance: Instance, name: str) -> bool:
    return is_setting(instance, name) or is_in_loss(instance.rule.loss, name)


def ranges_of(question: Question) -> list[Range]:
    return [asked for asked in (question.for_all, question.and_for_all) if asked is not None]


def require_ranges(instance: Instance, ranges: Sequence[Range], place: str) -> None:
    for asked in ranges:
        if is_setting(instance, name := asked.parameter):
            if asked.low < 0:
                raise InputError(place, f"the range of {name} must not begin below 0")
        elif name not in instance.parameters:
            known = f"the instance has: {', '.join(instance.parameters) or 'none'}"
            raise InputError(place, f"names no parameter {quoted(name)} ({known})")
    if len({asked.parameter for asked in ranges}) < len(ranges):
        raise InputError(place, f"names {quoted(ranges[0].parameter)} twice; give it one range")
    if len({asked.tolerance for asked in ranges}) > 1:
        raise InputError(place, "both ranges must have the same tolerance")


def loosened(instance: Instance, tolerance: fmpq) -> dict[str, Real]:
    """Each parameter, as any number within the tolerance of its value."""
    return {
        name: value + tolerance * atom("unknown", fmpq(i))
        for i, (name, value) in enumerate(parameter_values(instance).items())
    }


def require_compared(problem: Problem) -> None:
    if problem.question.demands is not None:
        require_shared_margins(problem)
        return
    for pair in problem.demands.pairs:
        if pair not in problem.objective.position:
            names = " over ".join(map(quoted, problem.named(pair)))
            raise UndecidedError(f"{names} is demanded, but this rule's loss leaves it out")


def _with_rule(instance: Instance, changes: Mapping[str, Any]) -> Instance:
    changed = copy(instance)
    vars(changed)["rule"] = replace(instance.rule, **changes)
    return changed


def _in_ball(value: Real, parameters: Mapping[Atom, arb], x: arb) -> arb:
    return ball(value, x, dict(parameters))


def _no_sign(_: Real) -> int:
    raise UndecidedError("its sign may change within the ranges")


class Family:
    """An instance and a question, with the parameters of these ranges left open."""

    def __init__(self, instance: Instance, question: Question, ranges: Sequence[Range]) -> None:
        self.instance, self.question, self.ranges = instance, question, ranges
        self.names = [asked.parameter for asked in ranges]
        self.in_loss = [r for r in ranges if is_in_loss(instance.rule.loss, r.parameter)]
        self.others = loosened(instance, ranges[0].tolerance)

    def settings(self, point: Sequence[fmpq]) -> dict[str, object]:
        named = zip(self.names, point, strict=True)
        return {name: to_fraction(x) for name, x in named if is_setting(self.instance, name)}

    def parameters(self, point: Sequence[Real]) -> dict[str, Real]:
        given = dict(zip(self.names, point, strict=True))
        return {name: given.get(name, value) for name, value in self.others.items()}

    def at(self, point: Sequence[fmpq]) -> Problem:
        instance = _with_rule(self.instance, self.settings(point))
        return Problem(instance, self.question, self.parameters(point))

    def over(self, box: Box) -> "Varying":
        """Raises UndecidedError unless the comparisons and demands are the same in all the box."""
        require_compared(problem := Varying(self, box))
        return problem

    def over_span(self, span: Span) -> Problem:
        """For a single range, whose cells may be single values."""
        if span.low < span.high:
            return self.over((span,))
        require_compared(problem := self.at([span.low]))
        return problem

    @budgeted()
    def derivatives(self, values: Mapping[str, Real], held: Sequence[Atom]) -> Derivatives:
        """Those of the loss in x. The variables ``held`` do not depend on x."""
        with within("rule.loss"):
            formula = parse_loss(self.instance.rule.loss, values)
            value = formula.evaluate({**values, "x": X})
        first = derivative(value, dict.fromkeys(held, ZERO))
        second = derivative(first, dict.fromkeys(held, ZERO))
        return Derivatives(first, second, tuple(formula.conditions))

    @cached_property
    def forms(self) -> list[Derivatives]:
        """Every loss in the ranges has one of these forms, for some reals in place of ``free``."""
        free = [Atom("parameter", ZERO, _no_sign) for _ in self.in_loss]
        choices = []
        for asked, variable in zip(self.in_loss, free, strict=True):
            odds = exp(term([(variable, 1)]))
            inside = (asked.high + asked.low * odds) * inverse(1 + odds)
            choices.append([(asked.parameter, inside), (asked.parameter, asked.high)])
        return [self.derivatives(self.others | dict(each), free) for each in product(*choices)]

    @cached_property
    def is_convex(self) -> bool:
        return all(map(is_convex, self.forms))


class Varying(Problem):
    """The problem in all of a box.

    The objective tells only whether there is a ridge or a bound. Their values are kept here.
    """

    def __init__(self, family: Family, box: Box) -> None:
        self.family, self.variables = family, Variables(box)
        values = family.parameters(self.variables.values)
        ranged = dict(zip(family.names, self.variables.values, strict=True))
        settings = family.settings([span.high for span in box])
        stand_in = {"loss": EXPONENTIAL.name} if family.in_loss else {}
        super().__init__(_with_rule(family.instance, settings | stand_in), Question(None), values)
        objective = self.objective
        self.ridge = ranged["ridge"] * objective.divisor if "ridge" in settings else objective.ridge
        self.bound = ranged["norm_bound"] if "norm_bound" in settings else objective.bound
        self.partials = cache(self.variables.partials)
        formula = (
            family.derivatives(values, self.variables.atoms)
            if family.in_loss
            else objective.loss.formula
        )
        self._formulas = (formula.first, as_quotient(formula.second)) if formula else None
        # How the loss's slope changes with each parameter.
        self.drifts = list(map(as_quotient, self.partials(formula.first if formula else ZERO)))
        if family.in_loss:
            objective.loss = self.loss_at(self.variables.balls(box))
            objective.convexity_proved = family.is_convex
            if not objective.loss.slope(arb(0)) > 0:
                raise UndecidedError("the loss is not proved to rise at x = 0")
        self._ask(family.question)

    def loss_at(self, parameters: Mapping[Atom, arb]) -> Loss:
        """Its slope and its curvature, for all parameters in these balls."""
        if self._formulas is None:
            return self.objective.loss
        slope, curvature = (partial(_in_ball, x, parameters) for x in self._formulas)
        return Loss(self.family.instance.rule.loss, lambda _: arb.nan(), slope, curvature)

    def check_descent(self, given: object) -> None:
        """Lemma 6, for each form that the loss takes."""
        objective, loss = copy(self.objective), self.objective.loss
        for form in self.family.forms if self.family.in_loss else [loss.formula]:
            objective.loss = replace(loss, formula=form)
            check_descent(objective, given)
