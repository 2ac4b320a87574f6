"""Certifying axioms and optimal rewards."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from verify.api.arguments import digit_option, require_known
from verify.api.files import InstanceLike, load, origin
from verify.api.own import AxiomLike, own_parts
from verify.api.timing import so_far, time_limited
from verify.formats.own import Function
from verify.formats.tables import TableOptions
from verify.formats.trained import read_values
from verify.kernel.axioms import AXIOMS
from verify.kernel.features import PolynomialFeatures
from verify.kernel.rules import RULES
from verify.model import fields, limits
from verify.model.display import spelt
from verify.model.errors import InputError, quoted, within
from verify.model.instance import Instance, Rule, quantity, read_rule
from verify.model.question import SCOPES, Question, Range
from verify.model.rationals import to_fraction
from verify.model.symbolic import FUNCTIONS, ZERO
from verify.prove.answer import Prover, answer
from verify.prove.decision import Decision
from verify.results.verdicts import Result, result_from

if TYPE_CHECKING:
    from verify.analysis.training import Training

_log = logging.getLogger(__name__)
Number: TypeAlias = int | float | str | Fraction | Decimal
_Range: TypeAlias = str | tuple[str, Number, Number]
Ranges: TypeAlias = _Range | Sequence[_Range]


class FitOptions(TypedDict, total=False):
    """The keyword arguments of ``certify`` and ``fit``. None keeps the instance's own value."""

    rule: str | None
    loss: str | None
    degree: int | str | None
    basis: str | Iterable[Any] | None  # Formulas, in a list or with commas, in place of the degree.
    ridge: Number | None
    norm_bound: Number | None  # "none" lifts the instance's bound.
    reduction: str | None
    parameters: Mapping[str, Number] | None
    assume_convex: bool
    data: str | None  # "finite" or "uniform".
    digits: int
    all_rewards: bool  # List the rewards even of more than 5,000 candidates.
    max_precision: int | None  # In bits. The default depends on the size of the problem.


@time_limited()
def certify(
    instance: InstanceLike,
    axiom: AxiomLike = "po",
    *,
    trainer: Function | None = None,
    for_all: Ranges | None = None,
    tolerance: Number = 0,
    rewards: object = None,
    coefficients: object = None,
    scope: str = "pairs",
    table: TableOptions | None = None,
    price: bool = False,
    trained_on: InstanceLike | None = None,
    time: Number | None = None,
    **options: Unpack[FitOptions],
) -> Result:
    """Decide whether every optimal reward satisfies the axiom, such as "po" or "pmc".

    Your own axiom is a list of pairs (winner, loser), the ``Path`` of a table of them, or a
    function from the instance to pairs. A ``trainer`` is a function from the instance to rewards,
    which are judged in place of the optimal ones.

    ``for_all`` is "NAME=LOW..HIGH" or those three values, for every LOW < NAME <= HIGH. NAME is
    a parameter, "ridge" or "norm_bound". A list of two ranges gives a phase diagram, in ``cells``.
    ``tolerance`` then also lets each other parameter be anywhere that near to its value.
    ``rewards`` or ``coefficients``, by name, in order or in a file, are judged as they are, and
    nothing is fitted. The ``scope`` "class" asks whether any reward of the class meets the
    axiom, and "space" whether a linear reward is PO in every direction. With ``price``, the result
    also encloses how much more loss a reward must have if it is to meet the axiom. With
    ``trained_on``, the rule and the optimum are that instance's, and the demands are this one's.
    After ``time`` seconds, the verdict is "undecided".

    >>> result = certify("four-candidates")
    >>> result.verdict, result.violations[0].winner, round(float(result.violations[0].margin), 6)
    ('violated', 'b', -0.01182)
    >>> certify("four-candidates", degree=2).verdict
    'holds'
    """
    if for_all is None and fields.rational(tolerance, "the option tolerance"):
        raise InputError("the option tolerance", "applies only with --for-all")
    ranges = [] if for_all is None else _ranges(for_all, tolerance)
    fields.choice(scope, "the option scope", SCOPES)
    name, own = own_parts(axiom, trainer, table)
    if trainer is not None and (rewards is not None or coefficients is not None):
        raise InputError("the option trainer", "cannot be combined with rewards or coefficients")
    declared = _with_constants(instance, ranges, options.get("loss"))
    loaded, question, data = prepare_held_out(declared, trained_on, axiom_option(name), options)
    given = trained(loaded, rewards, coefficients, table)
    given |= dict(zip(("for_all", "and_for_all"), ranges, strict=False))
    question = own.asking(loaded, replace(question, scope=scope, price=bool(price), **given))
    if data is not None and question.gives_model:
        _log.warning("The model is given, so --trained-on changes no verdict; 'audit' uses it.")
    elif data is not None:
        _undecided_so_far(loaded, question)
        training = training_for(loaded, data, trained_on, [question], options)
        with within(origin(instance)):
            return result_from(training.answer(Prover(loaded).problem(question)))
    return answered(instance, loaded, question, options)


@time_limited()
def fit(
    instance: InstanceLike, *, time: Number | None = None, **options: Unpack[FitOptions]
) -> Result:
    """Enclose the optimal reward and the least loss, with no axiom.

    >>> fit("four-candidates", loss="squared").coefficients["x2"].lower
    Fraction(-3, 484)
    """
    return answered(instance, *prepare(instance, None, options), options)


def axiom_option(axiom: object) -> str:
    name = axiom.lower() if isinstance(axiom, str) else axiom
    return fields.choice(name, "the option axiom", sorted(AXIOMS))


def trained(
    instance: Instance, rewards: object, coefficients: object, table: TableOptions | None
) -> dict[str, Any]:
    """The user's own model, as fields of a question."""
    given = {}
    if rewards is not None:
        given["rewards"] = read_values(rewards, list(instance.candidates), "rewards", table)
    if coefficients is not None:
        if (degree := instance.rule.degree) == "free":
            raise InputError("the option coefficients", "free rewards have none; use --rewards")
        if instance.strengths is not None:
            raise InputError("the option coefficients", "leaves out the strengths; use --rewards")
        axes = instance.rule.basis or instance.features
        names = PolynomialFeatures([[ZERO] * len(axes)], axes, degree or 1).names
        given["coefficients"] = read_values(coefficients, names or (), "coefficients", table)
    return given


def _ranges(given: object, tolerance: object) -> list[Range]:
    place = "the option for-all"
    listed = [given] if isinstance(given, str) else fields.sequence(given, place)
    if len(listed) == 3 and isinstance(name := spelt(listed[0], place), str) and "=" not in name:
        listed = [given]
    if len(listed) not in (1, 2):
        raise InputError(place, f"takes one range or two, not {len(listed)}")
    return [_range(one, tolerance) for one in listed]


def _with_constants(source: InstanceLike, ranges: Sequence[Range], loss: object) -> InstanceLike:
    """A range declares a constant that only the option's loss has."""
    if not ranges or not isinstance(loss := spelt(loss, "the option loss"), str):
        return source
    from verify.kernel.ranges.family import is_in_loss

    instance = load(source)
    taken = (*instance.parameters, *FUNCTIONS, "pi", "x")
    new = {
        asked.parameter: to_fraction(asked.high)
        for asked in ranges
        if asked.parameter not in taken and is_in_loss(loss, asked.parameter)
    }
    changed = copy(instance)
    vars(changed)["parameters"] = fields.FrozenDict({**instance.parameters, **new})
    return changed if new else instance


def _range(given: object, tolerance: object) -> Range:
    place = "the option for-all"
    if isinstance(given, str):
        if (match := re.fullmatch(r"\s*([^=]+?)\s*=(.+?)\.\.(.+)", given)) is None:
            raise InputError(place, f"{quoted(given)} is not NAME=LOW..HIGH")
        given = match.groups()
    name, *ends = (spelt(part, place) for part in (*fields.sequence(given, place, 3), tolerance))
    parts = ["norm_bound" if name == "norm-bound" else name, *ends]
    return Range.from_dict(
        dict(zip(("parameter", "low", "high", "tolerance"), parts, strict=True)), place
    )


def _require_parameter(instance: Instance, name: str, place: str) -> None:
    if name not in instance.parameters:
        known = ", ".join(instance.parameters) or "none"
        raise InputError(place, f"no parameter {quoted(name)} (the instance has: {known})")


def prepare(
    source: InstanceLike, axiom: str | None, options: FitOptions
) -> tuple[Instance, Question]:
    """The instance as the options change it, and the question that they ask."""
    require_known(options, FitOptions.__optional_keys__)
    digits = digit_option(options.get("digits", 12))
    data = fields.choice(options.get("data") or "finite", "the option data", ["finite", "uniform"])
    question = Question(axiom, digits, bool(options.get("assume_convex")), data)
    return with_options(load(source), options), question


def prepare_held_out(
    source: InstanceLike, trained_on: InstanceLike | None, axiom: str, options: FitOptions
) -> tuple[Instance, Question, Instance | None]:
    """Also the training data, if any. Then both instances have its rule."""
    if trained_on is None:
        return *prepare(source, axiom, options), None
    judged, data = load(source), load(trained_on)
    settings = fields.mapping(spelt(options.get("parameters") or {}, "parameters"), "parameters")
    own = {name: x for name, x in settings.items() if name in judged.parameters}
    others: Any = {
        name: x for name, x in settings.items() if name in data.parameters or name not in own
    }
    data, question = prepare(data, axiom, options | {"parameters": others})
    judged = copy(with_options(judged, {"parameters": own}))
    parameters = fields.FrozenDict({**data.parameters, **judged.parameters})  # A loss may use them.
    vars(judged).update(rule=data.rule, parameters=parameters)
    return judged, question, data


def training_for(
    judged: Instance,
    data: Instance,
    source: object,
    questions: Iterable[Question],
    options: FitOptions,
) -> "Training":
    from verify.analysis.training import Training, require_pairs_to_judge

    for question in questions:
        require_pairs_to_judge(question, data)
    title, listed = origin(source) or "the training data", options.get("all_rewards", False)
    return Training(judged, data, title, all_rewards=listed, most_bits=precision_option(options))


def precision_option(options: FitOptions) -> int | None:
    if (bits := options.get("max_precision")) is None:
        return None
    return fields.integer(bits, "the option max-precision", 64, limits.PRECISION)


def _undecided_so_far(instance: Instance, question: Question) -> None:
    stopped = Decision(instance, question, None, {"reason": "the time ran out"})
    so_far(certify if question.axiom else fit, lambda: result_from(stopped))


def answered(
    source: InstanceLike, instance: Instance, question: Question, options: FitOptions
) -> Result:
    started, most_bits = perf_counter(), precision_option(options)
    # Free rewards are all that a fit has to show.
    listed = options.get("all_rewards", False) or (
        question.axiom is None and instance.rule.degree == "free"
    )
    with within(origin(source)):
        if question.for_all is not None:
            from verify.kernel.ranges.family import ranges_of, require_ranges

            require_ranges(instance, ranges_of(question), "the option for-all")
        _undecided_so_far(instance, question)
        decision = answer(instance, question, all_rewards=listed, most_bits=most_bits)
    info = {**decision.info, "seconds": round(perf_counter() - started, 3)}
    return result_from(replace(decision, info=info))


def _reward_class(changes: Mapping[str, Any]) -> dict[str, object]:
    """A basis replaces the instance's degree, and a degree its basis."""
    if (basis := changes.get("basis")) is None:
        return {"basis": None} if "degree" in changes else {}
    if "degree" in changes:
        raise InputError("the option basis", "takes the place of the degree; give only one of them")
    if isinstance(basis, str):
        basis = [formula.strip() for formula in basis.split(",")]
    elif hasattr(basis, "free_symbols"):  # One expression, or SymPy's matrix or tuple.
        basis = list(basis) if hasattr(basis, "__len__") else [basis]
    return {"basis": basis, "degree": None}


def with_options(instance: Instance, options: Mapping[str, object]) -> Instance:
    """The instance with the rule and the parameters as they are to be used."""
    parameters = dict(instance.parameters)
    settings = spelt(options.get("parameters") or {}, "parameters")
    for name, value in fields.mapping(settings, "parameters").items():
        _require_parameter(instance, name, "the option set")
        parameters[name] = quantity(value, f"the value of {name}", ())
    changes = {key: options[key] for key in vars(Rule()) if options.get(key) is not None}
    if options.get("rule") is not None:
        changes["name"] = fields.choice(options["rule"], "the option rule", sorted(RULES))
    changes |= _reward_class(changes)
    changes = {key: spelt(value, f"the option {key}") for key, value in changes.items()}
    if isinstance(changes.get("norm_bound"), str) and changes["norm_bound"] == "none":
        changes["norm_bound"] = None
    try:
        rule = read_rule(vars(instance.rule) | changes, "", parameters)
    except InputError as error:
        raise type(error)(f"the option {error.place[1:].replace('_', '-')}", error.reason) from None
    if rule == instance.rule and parameters == instance.parameters:
        return instance
    changed = copy(instance)  # The names of the parameters stay, so the rest is still valid.
    vars(changed).update(rule=rule, parameters=fields.FrozenDict(parameters))
    return changed
