"""Handing a loss, its gradient and exact results to SymPy."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import Any, Unpack

import sympy

from verify.api.checking import check
from verify.api.files import InstanceLike, origin
from verify.api.fitting import FitOptions, prepare
from verify.kernel.basis import axes_in
from verify.kernel.problem import Problem
from verify.kernel.profile import Pair, Profile
from verify.kernel.witness import real
from verify.model.certificate import Certificate
from verify.model.errors import InputError, quoted, within
from verify.model.fields import FrozenDict
from verify.model.instance import Instance
from verify.model.limits import Limit
from verify.model.question import Question
from verify.model.symbolic import ZERO
from verify.results.symbolic_form import SymbolicForm
from verify.results.verdicts import Result
from verify.solvers import algebra
from verify.solvers.formula_algebra import expression

_SIZE = Limit(20_000, "comparisons times coefficients, for SymPy")
_LOSSES: dict[str, Callable[[Any], Any]] = {
    "bradley-terry": lambda x: sympy.log(1 + sympy.exp(x)),
    "exponential": sympy.exp,
    "squared": lambda x: (1 + x) ** 2,
    "hinge": lambda x: sympy.Max(0, 1 + x),
    "probit": lambda x: -sympy.log(sympy.erfc(x / sympy.sqrt(2)) / 2),
}
_EXACT_KINDS = ("stationary/1", "hinge-face/1", "origin/1")


def to_sympy(source: InstanceLike | Result, **options: Unpack[FitOptions]) -> SymbolicForm:
    """The loss and its gradient, in the coefficients and the instance's parameters.

    A result adds ``bounds`` on its coefficients, and a ``minimiser`` if its proof has one exactly.

    >>> from verify import fit
    >>> form = to_sympy(fit("four-candidates", loss="squared"))
    >>> form.minimiser[form.coefficients["x2"]], form.gradient.subs(form.minimiser).T
    (-3/484, Matrix([[0, 0]]))
    """
    if isinstance(source, Result) and options:
        raise InputError(f"the option {min(options)}", "applies only to an instance")
    if isinstance(source, Result):
        instance, data = source.instance, source.question.get("data", "finite")
    else:
        instance, question = prepare(source, None, options)
        data = question.data
    with within(origin(source)):
        if data != "finite":
            raise InputError("", "the loss on uniform data is an integral, and has no SymPy form")
        form = _form(Problem(instance, Question(None)))
    if isinstance(source, Result) and source.certificate is not None:
        return _with_optimum(form, source.certificate)
    return form


def _form(problem: Problem) -> SymbolicForm:
    instance, width = problem.profile.instance, problem.features.width
    rule = instance.rule
    if problem.rule.ranks:
        raise InputError("rule.name", f"{quoted(rule.name)} gives a ranking, and has no loss")
    _SIZE.enforce(max(len(problem.objective.pairs), len(problem.names)) * width)
    named = {name: sympy.Symbol(name) for name in instance.parameters}
    theta = [sympy.Symbol(f"theta[{k}]") for k in range(width)]  # No parameter has such a name.
    rewards = [sympy.Add(*map(sympy.Mul, theta, row)) for row in _features(instance, named)]
    loss = _total_loss(problem, rewards, named)
    square = sympy.Add(*(t**2 for t in theta))
    loss += expression(rule.ridge, named) * square / 2
    bound = rule.norm_bound
    return SymbolicForm(
        coefficients=FrozenDict(zip(problem.features.names or problem.names, theta, strict=True)),
        parameters=FrozenDict(
            (named[k], expression(x, {})) for k, x in instance.parameters.items()
        ),
        rewards=FrozenDict(zip(problem.names, rewards, strict=True)),
        loss=loss,
        gradient=sympy.ImmutableMatrix([loss.diff(t) for t in theta]),
        constraint=sympy.true if bound is None else square <= expression(bound, named) ** 2,
    )


def _features(instance: Instance, named: Mapping[str, Any]) -> list[list[Any]]:
    """A row for each candidate, in the kernel's order of the coefficients."""
    rule, names, ids = instance.rule, list(instance.candidates), instance.strengths or {}
    if rule.degree == "free":
        return [[int(name == other) for other in names] for name in names]
    basis = {text: axes_in(text, instance.features, named) for text in rule.basis or ()}
    rows = []
    for name in names:
        point = [expression(x, named) for x in instance.candidates[name]]
        row = [
            expression(text, {**named, **{axis: point[i] for axis, i in axes.items()}})
            for text, axes in basis.items()
        ]
        for power in range(1, (rule.degree or 0) + 1):
            row += [sympy.Mul(*part) for part in combinations_with_replacement(point, power)]
        rows.append(row + [int(ids[name] == other) for other in dict.fromkeys(ids.values())])
    return rows


def _weights(problem: Problem, named: Mapping[str, Any]) -> dict[Pair, Any]:
    profile, objective = problem.profile, problem.objective
    if profile.instance.rule.name != "loss":
        return dict(zip(objective.pairs, map(algebra.to_sympy, objective.weights), strict=True))
    weights = dict.fromkeys(objective.pairs, sympy.Integer(0))
    for i, voter in enumerate(profile.instance.voters):
        weight = expression(voter.weight, named)
        for pair, count in profile.held(voter, f"voters[{i}]").items():
            weights[pair] += weight * algebra.to_sympy(ZERO + count)
        for a, b, share in voter.tie_wins or ():
            weights[profile.index[a], profile.index[b]] += weight * expression(share, {})
    return weights


def _stages(profile: Profile, rewards: list[Any], named: Mapping[str, Any]) -> Iterator[Any]:
    """What each voter's choice of a candidate over all those below it costs."""
    for i, voter in enumerate(profile.instance.voters):
        odds: dict[int, list[Any]] = {}
        for a, b in profile.held(voter, f"voters[{i}]"):
            odds.setdefault(a, []).append(sympy.exp(rewards[b] - rewards[a]))
        weight = expression(voter.weight, named)
        yield from (weight * sympy.log(sympy.Add(1, *others)) for others in odds.values())


def _total_loss(problem: Problem, rewards: list[Any], named: Mapping[str, Any]) -> Any:
    rule, weights, x = problem.profile.instance.rule, _weights(problem, named), sympy.Dummy("x")
    if rule.loss == "plackett-luce":
        terms = list(_stages(problem.profile, rewards, named))
    else:
        known = _LOSSES.get(rule.loss)
        one = known(x) if known else expression(rule.loss, {**named, "x": x})
        terms = [w * one.xreplace({x: rewards[b] - rewards[a]}) for (a, b), w in weights.items()]
    divisor = sympy.Add(*weights.values()) if rule.reduction == "mean" and weights else 1
    return sympy.Add(*terms) / divisor


def _with_optimum(form: SymbolicForm, certificate: Certificate) -> SymbolicForm:
    """The certificate is checked again, since its witness is read here."""
    result, theta = check(certificate), list(form.coefficients.values())
    if not isinstance(result, Result) or "coefficients" in result.question:
        return form
    bounds = {
        form.coefficients[name]: sympy.Interval(expression(x.lower, {}), expression(x.upper, {}))
        for name, x in (result.coefficients or {}).items()
        if x is not None
    }
    kind, witness, minimiser = certificate.kind, certificate.witness, None
    if kind == "gap/1" and "optimum" in witness:
        kind, witness = witness["optimum"]
    if kind in _EXACT_KINDS:
        exact = (algebra.to_sympy(real(t, "")) for t in witness.get("theta", [0] * len(theta)))
        minimiser = FrozenDict(zip(theta, exact, strict=True))
    return replace(form, minimiser=minimiser, bounds=FrozenDict(bounds) or None)
