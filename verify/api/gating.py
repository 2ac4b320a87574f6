"""Gates for a pipeline: a budget of violations, and what a new model changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from verify.api.files import InstanceLike, origin
from verify.api.fitting import Number, axiom_option, prepare, trained
from verify.api.own import AxiomLike, own_parts
from verify.api.timing import time_limited
from verify.formats.tables import TableOptions
from verify.model import fields
from verify.model.errors import InputError, LimitError, UndecidedError, within
from verify.model.instance import Instance
from verify.prove.answer import Prover
from verify.results.budgets import Budget
from verify.results.model_comparisons import ModelComparison
from verify.results.verdicts import Result, result_from

if TYPE_CHECKING:
    from verify.results.audits import Audit

_KINDS = ("rewards", "coefficients")


def within_budget(report: "Result | Audit | ModelComparison", budget: int | str) -> bool:
    """Whether at most so many pairs fail, or at most a share such as "5%" of those demanded.

    In an audit, each axiom must be within it. Of two models, only the new violations count.
    If neither answer is proved, this raises UndecidedError.

    >>> import verify
    >>> result = verify.certify("four-candidates")
    >>> within_budget(result, 0), within_budget(result, 1)
    (False, True)
    """
    answers = {spent.is_within for spent in Budget.read(budget, "budget").spendings(report)}
    if None in answers and False not in answers:
        raise UndecidedError("the number of violations is not known well enough for this budget")
    return False not in answers


@time_limited()
def compare(
    instance: InstanceLike,
    old: object,
    new: object,
    axiom: AxiomLike = "po",
    *,
    kind: str | None = None,
    degree: int | str | None = None,
    basis: str | Sequence[Any] | None = None,
    parameters: Mapping[str, Number] | None = None,
    table: TableOptions | None = None,
    time: Number | None = None,
) -> ModelComparison:
    """The violations that a new model adds, those that it mends, and those that both have.

    Each model is rewards or coefficients, as ``certify`` takes them. ``kind`` says which, and is
    needed only if a model could be either. After ``time`` seconds, it raises UndecidedError.

    >>> compare("four-candidates", [1, 1], [1, -1]).new
    (('b', 'a'),)
    """
    kinds = _KINDS if kind is None else [fields.choice(kind, "the option kind", _KINDS)]
    options: Any = {"degree": degree, "basis": basis, "parameters": parameters}
    name, own = own_parts(axiom, None, table)
    loaded, question = prepare(instance, axiom_option(name), options)
    question = own.asking(loaded, question)
    models = [_model(loaded, given, kinds, table) for given in (old, new)]
    with within(origin(instance)):
        prover = Prover(loaded)
        results = [result_from(prover.answer(replace(question, **model))) for model in models]
    for result in results:
        if result.certificate is None:
            raise UndecidedError(result.info["reason"])
    return ModelComparison(*results)


def _model(
    instance: Instance, given: object, kinds: Sequence[str], table: TableOptions | None
) -> dict[str, Any]:
    """It is read in both ways, and must make sense in just one."""
    if given is None:
        raise fields.expected("rewards or coefficients", given, "a model")
    if kinds[1:] and (instance.rule.degree == "free" or instance.strengths is not None):
        kinds = ["rewards"]
    readings, faults = [], {}
    for kind in kinds:
        rewards, coefficients = (given, None) if kind == "rewards" else (None, given)
        try:
            readings.append(trained(instance, rewards, coefficients, table))
        except LimitError:
            raise
        except InputError as error:
            faults[kind] = error
    if readings[1:]:
        reason = "could be rewards or coefficients; say which with --kind"
        raise InputError(origin(given) or "a model", reason)
    if readings:
        return readings[0]
    if len({error.reason for error in faults.values()}) == 1:
        raise next(iter(faults.values()))
    raise InputError("", "; ".join(f"as {kind}, {error}" for kind, error in faults.items()))
