"""Making a counterexample small."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias, Unpack

from verify.api.arguments import require_known, seconds_option, seed_option
from verify.api.files import InstanceLike, origin
from verify.api.fitting import (
    FitOptions,
    Number,
    answered,
    axiom_option,
    prepare,
)
from verify.api.own import AxiomLike, own_parts
from verify.api.timing import so_far, time_limited
from verify.formats.own import Function, Own
from verify.hunting import keeping
from verify.hunting.reduction import Reduction
from verify.kernel.axioms import AXIOMS
from verify.model import fields
from verify.model.errors import InputError, UndecidedError, within
from verify.model.instance import Instance
from verify.model.question import Question
from verify.results.verdicts import Result

Kept: TypeAlias = str | Function | Sequence[str | Function] | None


def require_rule_options(options: FitOptions) -> None:
    require_known(options, FitOptions.__optional_keys__)
    if options.get("data") not in (None, "finite"):
        raise InputError("the option data", "this works on finite data only")


def kept_traits(keep: Kept) -> list[str | Function]:
    if isinstance(keep, str):
        keep = [name.strip() for name in keep.split(",")]
    listed: list[Any] = [keep] if callable(keep) else fields.sequence(keep or (), keeping.PLACE)
    return [x if callable(x) else fields.choice(x, keeping.PLACE, keeping.TRAITS) for x in listed]


@time_limited(at_least=1)
def reduce(
    instance: InstanceLike,
    axiom: AxiomLike = "po",
    *,
    trainer: Function | None = None,
    keep: Kept = (),
    time: Number = 60,
    seed: int = 0,
    **options: Unpack[FitOptions],
) -> Result:
    """A smaller counterexample: fewest candidates, least weight, then smallest integer coordinates.

    The result certifies ``result.instance``. ``info["finished"]`` is False if the time ran out.
    It can ``keep`` a "disagreement" between two voters, the violation of the worst "pair", and
    whatever a function of the instance says is true. Your own axiom or ``trainer``, as in
    ``certify``, is asked again about each smaller instance.
    """
    require_rule_options(options)
    kept, seconds, seed = kept_traits(keep), seconds_option(time), seed_option(seed)
    name, own = own_parts(axiom, trainer)
    loaded, question = prepare(instance, axiom_option(name), options)
    start = answered(instance, loaded, own.asking(loaded, question), options)
    if start.verdict == "undecided":
        reason = start.info["reason"]
        raise UndecidedError(f"the instance is not proved to violate the axiom: {reason}")
    if start.verdict != "violated":
        reason = f"is no counterexample: its verdict is {start.verdict!r}"
        hint = "; if it is one for your own trainer or axiom, give that too"
        raise InputError(origin(instance), reason + hint * (not own))
    return reduced(start, own, kept, seconds, seed, origin(instance))


def reduced(
    start: Result, own: Own, keep: Sequence[str | Function], seconds: float, seed: int, place: str
) -> Result:
    asked = Question.from_dict(start.question, "question", AXIOMS)
    traits = keeping.traits(keep, start)
    functions = Own(own.demands if callable(own.demands) else None, own.trainer)
    with within(place):
        quick = replace(asked, digits=Question.digits)
        reduction = Reduction(start.instance, quick, seconds, seed, functions, traits)

    def marked(result: Result, finished: bool) -> Result:
        info = {"finished": finished, "voters_before": len(start.instance.voters)}
        return replace(result, info=fields.FrozenDict({**result.info, **info}))

    def certified(small: Instance, finished: bool = False) -> Result | None:
        result = answered(small, small, replace(reduction.question, digits=asked.digits), {})
        return marked(result, finished) if result.verdict == "violated" else None

    so_far(reduce, lambda: marked(start, False))
    reduction.on_smaller = lambda small: so_far(reduce, lambda: certified(small))
    if (result := certified(reduction.run(), reduction.finished)) is None:
        raise UndecidedError("the violation does not survive the rounding of irrational numbers")
    return result
