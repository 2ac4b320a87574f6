"""Certifying axioms and optimal rewards."""

import re
import time
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, TypedDict, Unpack

from flint import fmpq

from verify.api.arguments import digit_option, require_known
from verify.api.files import InstanceLike, load, origin
from verify.api.results import Result, result_from
from verify.kernel.axioms import AXIOMS
from verify.model import fields, limits
from verify.model.errors import InputError, quoted, within
from verify.model.instance import Instance, Rule, quantity, read_rule
from verify.model.question import Question, Range
from verify.rewards.answer import answer

Number: TypeAlias = int | float | str | Fraction | Decimal


class FitOptions(TypedDict, total=False):
    """The keyword arguments of ``certify`` and ``fit``. None keeps the instance's own value."""

    rule: str | None
    loss: str | None
    degree: int | str | None
    ridge: Number | None
    norm_bound: Number | None  # "none" lifts the instance's bound.
    reduction: str | None
    parameters: Mapping[str, Number] | None
    assume_convex: bool
    data: str | None  # "finite" or "uniform".
    digits: int
    all_rewards: bool  # List the rewards even of more than 5,000 candidates.
    max_precision: int | None  # In bits. The default depends on the size of the problem.


def certify(
    instance: InstanceLike,
    axiom: str = "po",
    *,
    for_all: str | tuple[str, Number, Number] | None = None,
    tolerance: Number = 0,
    rewards: object = None,
    **options: Unpack[FitOptions],
) -> Result:
    """Decide whether every optimal reward satisfies the axiom, "po" or "pmc".

    ``for_all`` is "NAME=LOW..HIGH" or those three values, for every LOW < NAME <= HIGH. With it,
    ``tolerance`` also lets each other parameter be anywhere that near to its value.
    ``rewards``, by name or in order, are judged as they are, and nothing is fitted.

    >>> result = certify("four-candidates")
    >>> result.verdict, result.violations[0].winner, round(float(result.violations[0].margin), 6)
    ('violated', 'b', -0.01182)
    >>> certify("four-candidates", degree=2).verdict
    'holds'
    """
    axiom = axiom.lower() if isinstance(axiom, str) else axiom
    if for_all is None and fields.rational(tolerance, "the option tolerance"):
        raise InputError("the option tolerance", "applies only with --for-all")
    asked = None if for_all is None else _range(for_all, tolerance)
    return _answer(
        instance, fields.choice(axiom, "the option axiom", AXIOMS), options, asked, rewards
    )


def fit(instance: InstanceLike, **options: Unpack[FitOptions]) -> Result:
    """Enclose the optimal reward and the least loss, with no axiom.

    >>> fit("four-candidates", loss="squared").coefficients["x2"].lower
    Fraction(-3, 484)
    """
    return _answer(instance, None, options)


def reward_list(instance: Instance, rewards: Any) -> tuple[fmpq, ...]:
    """One exact number for each candidate, from a mapping, a list, an array or a tensor."""
    if hasattr(rewards, "keys"):
        named = fields.record(dict(rewards), "rewards", instance.candidates)
        rewards = [named[name] for name in instance.candidates]
    listed = fields.sequence(rewards, "rewards", len(instance.candidates))
    plain = (x.item() if hasattr(x, "item") else x for x in listed)
    return tuple(
        fields.rational(x, f"rewards[{quoted(c)}]")
        for c, x in zip(instance.candidates, plain, strict=True)
    )


def _range(given: object, tolerance: object) -> Range:
    place = "the option for-all"
    if isinstance(given, str):
        if (match := re.fullmatch(r"\s*([^=]+?)\s*=(.+?)\.\.(.+)", given)) is None:
            raise InputError(place, f"{quoted(given)} is not NAME=LOW..HIGH")
        given = match.groups()
    parts = [*fields.sequence(given, place, 3), tolerance]
    return Range.from_dict(
        dict(zip(("parameter", "low", "high", "tolerance"), parts, strict=True)), place
    )


def _require_parameter(instance: Instance, name: str, place: str) -> None:
    if name not in instance.parameters:
        known = ", ".join(instance.parameters) or "none"
        raise InputError(place, f"no parameter {quoted(name)} (the instance has: {known})")


def _answer(
    source: InstanceLike,
    axiom: str | None,
    options: FitOptions,
    asked: Range | None = None,
    rewards: object = None,
) -> Result:
    require_known(options, FitOptions.__optional_keys__)
    started = time.perf_counter()
    fields.choice(options.get("rule") or "loss", "the option rule", ["loss"])
    digits = digit_option(options.get("digits", 12))
    data = fields.choice(options.get("data") or "finite", "the option data", ["finite", "uniform"])
    if asked is not None and data != "finite":
        raise InputError("the option for-all", "applies to finite data only")
    question = Question(axiom, digits, bool(options.get("assume_convex")), data, asked)
    if (most_bits := options.get("max_precision")) is not None:
        most_bits = fields.integer(most_bits, "the option max-precision", 64, limits.PRECISION)
    instance = with_options(load(source), options)
    if rewards is not None:
        if asked is not None or data != "finite":
            raise InputError("rewards", "cannot be combined with a range or with uniform data")
        question = replace(question, rewards=reward_list(instance, rewards))
    # Free rewards are all that a fit has to show.
    listed = options.get("all_rewards", False) or (axiom is None and instance.rule.degree == "free")
    with within(origin(source)):
        if asked is not None:
            _require_parameter(instance, asked.parameter, "the option for-all")
        decision = answer(instance, question, all_rewards=listed, most_bits=most_bits)
    info = {**decision.info, "seconds": round(time.perf_counter() - started, 3)}
    return result_from(instance, question, decision.certificate, info)


def with_options(instance: Instance, options: Mapping[str, object]) -> Instance:
    """The instance with the rule and the parameters as they are to be used."""
    parameters = dict(instance.parameters)
    for name, value in fields.mapping(options.get("parameters") or {}, "parameters").items():
        _require_parameter(instance, name, "the option set")
        parameters[name] = quantity(value, f"the value of {name}", ())
    changes = {key: options[key] for key in vars(Rule()) if options.get(key) is not None}
    if isinstance(changes.get("norm_bound"), str) and changes["norm_bound"] == "none":
        changes["norm_bound"] = None
    try:
        rule = read_rule(vars(instance.rule) | changes, "", parameters)
    except InputError as error:
        raise type(error)(f"the option {error.place[1:].replace('_', '-')}", error.reason) from None
    if rule == instance.rule and parameters == instance.parameters:
        return instance
    return Instance(**(vars(instance) | {"rule": rule, "parameters": parameters}))
