"""Hunting counterexamples, making them small, and certifying many instances at once."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any, TypeAlias, Unpack

import verify
from verify.api.arguments import digit_option, require_known, seconds_option, seed_option
from verify.api.checking import check
from verify.api.files import FilePath, InstanceLike, load, origin
from verify.api.fitting import (
    FitOptions,
    Number,
    answered,
    axiom_option,
    certify,
    prepare,
    with_options,
)
from verify.api.own import AxiomLike, own_parts
from verify.api.timing import so_far, time_limited
from verify.formats.demands import DemandList
from verify.formats.documents import plain, to_dict
from verify.formats.own import Function, Own
from verify.hunting import keeping
from verify.hunting.hunt import Target
from verify.hunting.reduction import Reduction
from verify.hunting.screen import can_screen, candidate_names
from verify.hunting.searches import Search
from verify.hunting.sieve import Sieve
from verify.hunting.workers import Workers
from verify.kernel.axioms import AXIOMS
from verify.kernel.basis import axes_in
from verify.kernel.problem import Problem
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError, UndecidedError, within
from verify.model.instance import Instance, Rule
from verify.model.question import Question
from verify.prove.optimum import require_convexity
from verify.results.runs import SearchResult
from verify.results.verdicts import Result

Kept: TypeAlias = str | Function | Sequence[str | Function] | None

_PATIENCE = 2.0  # Seconds of work before local workers are worth starting.
_PROOF = ("kind", "question", "claim", "witness")
_MOST = {"candidates": 200, "dimension": 50, "voters": 50, "grid": 1_000, "workers": 1_000}
_MOST_ON_A_GRID = {"candidates": 8, "dimension": 4, "grid": 20}


def _bounded(most: Mapping[str, int], **values: object) -> list[int]:
    return [
        fields.integer(x, f"the option {key}", 2 if key == "candidates" else 1, most[key])
        for key, x in values.items()
    ]


def _workers(
    job: object,
    seconds: float,
    workers: int | None,
    scheduler: str | None,
    progress: FilePath | None,
    patience: float,
) -> Workers:
    if workers and scheduler:
        raise InputError("the option workers", "cannot be combined with a scheduler")
    count = fields.integer(workers or 0, "the option workers", 0, _MOST["workers"])
    # A rule with no basis is written as before there were any, so that saved progress matches.
    described = repr((verify.__version__, job)).replace(", basis=None", "")
    name = hashlib.sha256(described.encode()).hexdigest()
    path = None if progress is None else Path(progress)
    return Workers(name, count, scheduler, patience, seconds, path)


def _only_rule_options(options: FitOptions) -> None:
    require_known(options, FitOptions.__optional_keys__)
    if options.get("data") not in (None, "finite"):
        raise InputError("the option data", "this works on finite data only")


def search(
    axiom: AxiomLike = "po",
    *,
    trainer: Function | None = None,
    strategy: object = None,
    keep: Kept = (),
    candidates: int = 4,
    dimension: int = 2,
    voters: int | None = None,
    seed: int = 0,
    time: Number | None = None,
    exhaustive: bool = False,
    grid: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: FilePath | None = None,
    **options: Unpack[FitOptions],
) -> SearchResult:
    """Look for an instance on which the rule violates the axiom, for ``time`` seconds (30).

    ``exhaustive`` instead covers all distinct candidates with integer coordinates in 0..grid, and
    up to ``voters`` (4) directions of weight 1, with no time limit unless one is given.
    ``info["covered"]`` then says how far it got without a find.

    The axiom may be your own, and the rule your ``trainer``, as in ``certify``. With a Hypothesis
    ``strategy``, its instances are tried, and a find is reduced, with ``keep`` as in ``reduce``.

    The work runs in this process, unless it is given local Dask ``workers`` or the address of a
    ``scheduler``. A ``progress`` file lets an interrupted run go on.

    >>> search("po", candidates=4).result.verdict
    'violated'
    """
    _only_rule_options(options)
    seed = seed_option(seed)
    if exhaustive != (grid is not None):
        raise InputError("the option exhaustive", "goes with --grid, and only with it")
    name, own = own_parts(axiom, trainer)
    axiom = axiom_option(name)
    if strategy is not None:
        unfit: dict[str, object] = {"candidates": candidates != 4, "dimension": dimension != 2}
        unfit |= {"voters": voters, "grid": grid}
        unfit |= {"workers": workers, "scheduler": scheduler, "progress": progress}
        for key in filter(unfit.get, unfit):
            raise InputError(f"the option {key}", "cannot be combined with a strategy")
        seconds = seconds_option(30 if time is None else time)
        return _search_drawn(strategy, axiom, own, _kept(keep), seconds, seed, options)
    if keep:
        raise InputError("the option keep", "applies only with a strategy, whose finds are reduced")
    if own and exhaustive:
        reason = "rests on symmetries that your own demands or trainer need not have"
        raise InputError("the option exhaustive", f"{reason}; search at random")
    if own.runs_code and progress is not None:
        raise InputError("the option progress", "cannot tell whether your function has changed")
    # Two voters show most faults of the standard loss. Other rules and axioms need more.
    plain = options.get("rule") in (None, "loss") and can_screen(Rule(), axiom)
    usual = 4 if exhaustive else 5 if not plain else 2 if own.demands is None else 3
    most = _MOST | (_MOST_ON_A_GRID if exhaustive else {})
    sizes = _bounded(
        most,
        candidates=candidates,
        dimension=dimension,
        voters=usual if voters is None else voters,
        grid=1 if grid is None else grid,
    )
    if isinstance(own.demands, DemandList):
        _require_searched_names(own.demands, candidate_names(sizes[0]))
    sample = with_options(Instance({"a": [0] * sizes[1]}, [{"ranking": ["a"]}]), options)
    target = Target(axiom, sample.rule, bool(options.get("assume_convex")), *sizes[:3])
    for k, formula in enumerate(basis := sample.rule.basis or ()):
        with within(f"the option basis[{k}]"):
            axes_in(formula, sample.features, ())
    if basis:  # It need not be defined at the sample's one point.
        limits.SEARCH_MONOMIALS.enforce(len(basis), "the option basis")
        sample = with_options(sample, {"degree": 1})
    if (problem := Problem(sample, target.question)).minimises and trainer is None:
        proved, assumed = problem.objective.convexity_proved, target.assume_convex
        require_convexity(problem.objective.loss, proved=proved, assumed=assumed)
    limits.SEARCH_MONOMIALS.enforce(problem.features.width, "the option degree")
    seconds = seconds_option((10**9 if exhaustive else 30) if time is None else time)
    hunt = Search(target, sizes[3] if exhaustive else None, seed, own)
    with _workers(hunt.job, seconds, workers, scheduler, progress, _PATIENCE) as pool:
        found = hunt.run(pool)
        result = None
        if found and own.runs_code:  # A second call might give another answer.
            result = answered(found, found, Question.from_dict(hunt.asked, "", AXIOMS), {})
        elif found:
            result = answered(found, found, own.asking(found, target.question), {})
        if result and result.verdict != "violated":
            reason = "holds a counterexample that is none; remove the file"
            raise InputError(origin(progress), reason)
        if hunt.complete:
            pool.finish()
    return hunt.report(result, problem.assumptions)


def _require_searched_names(demands: DemandList, names: Sequence[str]) -> None:
    try:
        demands.among(names)
    except InputError as error:
        hint = f"a search names its {len(names)} candidates {names[0]} to {names[-1]}"
        raise InputError(error.place, f"{error.reason}; {hint}") from None


def _search_drawn(
    strategy: object,
    axiom: str,
    own: Own,
    keep: Sequence[str | Function],
    seconds: float,
    seed: int,
    options: FitOptions,
) -> SearchResult:
    from verify.hunting.drawing import PLACE, draw_until_found  # It loads Hypothesis.

    def prepared(drawn: Any) -> Instance:
        with within(f"{PLACE}: a drawn value"):
            instance = load(drawn)
        return with_options(instance, options)

    started, digits = monotonic(), digit_option(options.get("digits", 12))
    sieve = Sieve(Question(axiom, digits, bool(options.get("assume_convex"))), own, keep)
    complete = draw_until_found(strategy, prepared, sieve, seed, started + seconds)
    result, counts, info = None, sieve.counts, dict[str, object](complete=complete)
    if sieve.found is not None:
        drawn, question = sieve.found
        result, info["drawn"] = answered(drawn, drawn, question, {}), to_dict(drawn)
        with suppress(UndecidedError):  # Then the find stays as it was drawn.
            result = _reduced(result, own, keep, started + seconds - monotonic(), seed, "")
        info["reduced"] = result.info.get("finished", False)
    if sieve.refusal is not None:
        info |= {"refused": counts["refused"], "refusal": str(sieve.refusal)}
    info["seconds"] = round(monotonic() - started, 3)
    return SearchResult(
        "found" if result else "undecided",
        result.instance if result else None,
        result,
        counts["tried"],
        counts["decided"],
        counts["undecided"],
        fields.frozen(info, "info"),
    )


def _kept(keep: Kept) -> list[str | Function]:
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
    _only_rule_options(options)
    kept, seconds, seed = _kept(keep), seconds_option(time), seed_option(seed)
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
    return _reduced(start, own, kept, seconds, seed, origin(instance))


def _reduced(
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


def _certified(instance: Instance, axiom: AxiomLike, options: FitOptions) -> dict[str, Any]:
    """The certificate without its input, which the caller has, arrays and all."""
    proof = certify(instance, axiom, **options).certificate
    return {} if proof is None else {key: plain(getattr(proof, key)) for key in _PROOF}


def _accepted(proof: Mapping[str, Any], instance: Instance, question: Question) -> Result | None:
    """What a worker's certificate proves, if it answers just this question on this instance."""
    with suppress(CertificateError, InputError, KeyError):
        result = check(Certificate(input=instance, **{key: proof[key] for key in _PROOF}))
        asked = instance, question.to_dict()
        if isinstance(result, Result) and (result.instance, result.question) == asked:
            return result
    return None


def sweep(
    instances: Iterable[InstanceLike],
    axiom: AxiomLike = "po",
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: FilePath | None = None,
    **options: Unpack[FitOptions],
) -> tuple[Result, ...]:
    """``certify`` for each instance, in order. The workers' certificates are checked again here."""
    require_known(options, FitOptions.__optional_keys__)
    if origin(instances) or isinstance(instances, Instance | Mapping):
        raise InputError("instances", "expected a list of instances, found one; put it in [ ]")
    name, own = own_parts(axiom)
    prepared = [prepare(instance, axiom_option(name), options) for instance in instances]
    asked = [(instance, own.asking(instance, question)) for instance, question in prepared]
    # A function is called here, once, and the workers get its pairs.
    tasks = [(x, name if q.demands is None else q.demands, options) for x, q in asked]
    job = [(to_dict(instance), demanded, options) for instance, demanded, _ in tasks]
    with _workers(job, 10**9, workers, scheduler, progress, patience=0) as pool:
        proofs = list(pool.results(_certified, tasks))
        pool.finish()
    return tuple(
        _accepted(proof, instance, question) or certify(instance, demanded, **options)
        for proof, (instance, question), (_, demanded, _) in zip(proofs, asked, tasks, strict=True)
    )
