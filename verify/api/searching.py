"""Hunting counterexamples, making them small, and certifying many instances at once."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import verify
from verify.api.arguments import require_known, seconds_option, seed_option
from verify.api.checking import check
from verify.api.files import FilePath, InstanceLike, origin
from verify.api.fitting import FitOptions, Number, axiom_option, certify, prepare, with_options
from verify.api.timing import so_far, time_limited
from verify.formats.documents import plain, to_dict
from verify.hunting.hunt import Target
from verify.hunting.reduction import Reduction
from verify.hunting.screen import can_screen
from verify.hunting.searches import Search
from verify.hunting.workers import Workers
from verify.kernel.problem import Problem
from verify.model import fields, limits
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError, UndecidedError, within
from verify.model.instance import Instance, Rule
from verify.model.question import Question
from verify.prove.optimum import require_convexity
from verify.results.runs import SearchResult
from verify.results.verdicts import Result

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
    name = hashlib.sha256(repr((verify.__version__, job)).encode()).hexdigest()
    path = None if progress is None else Path(progress)
    return Workers(name, count, scheduler, patience, seconds, path)


def _only_rule_options(options: FitOptions) -> None:
    require_known(options, FitOptions.__optional_keys__)
    if options.get("data") not in (None, "finite"):
        raise InputError("the option data", "this works on finite data only")


def search(
    axiom: str = "po",
    *,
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

    The work runs in this process, unless it is given local Dask ``workers`` or the address of a
    ``scheduler``. A ``progress`` file lets an interrupted run go on.

    >>> search("po", candidates=4).result.verdict
    'violated'
    """
    _only_rule_options(options)
    seed = seed_option(seed)
    if exhaustive != (grid is not None):
        raise InputError("the option exhaustive", "goes with --grid, and only with it")
    axiom = axiom_option(axiom)
    # Two voters show most faults of the standard loss. Other rules and axioms need more.
    plain = options.get("rule") in (None, "loss") and can_screen(Rule(), axiom)
    most = _MOST | (_MOST_ON_A_GRID if exhaustive else {})
    sizes = _bounded(
        most,
        candidates=candidates,
        dimension=dimension,
        voters=(4 if exhaustive else 2 if plain else 5) if voters is None else voters,
        grid=1 if grid is None else grid,
    )
    sample = with_options(Instance({"a": [0] * sizes[1]}, [{"ranking": ["a"]}]), options)
    target = Target(axiom, sample.rule, bool(options.get("assume_convex")), *sizes[:3])
    if (problem := Problem(sample, target.question)).minimises:
        proved, assumed = problem.objective.convexity_proved, target.assume_convex
        require_convexity(problem.objective.loss, proved=proved, assumed=assumed)
    limits.SEARCH_MONOMIALS.enforce(problem.features.width, "the option degree")
    seconds = seconds_option((10**9 if exhaustive else 30) if time is None else time)
    hunt = Search(target, sizes[3] if exhaustive else None, seed)
    with _workers(hunt.job, seconds, workers, scheduler, progress, _PATIENCE) as pool:
        found = hunt.run(pool)
        result = certify(found, axiom, assume_convex=target.assume_convex) if found else None
        if result and result.verdict != "violated":
            reason = "holds a counterexample that is none; remove the file"
            raise InputError(origin(progress), reason)
        if hunt.complete:
            pool.finish()
    return hunt.report(result, problem.assumptions)


@time_limited(at_least=4)
def reduce(
    instance: InstanceLike,
    axiom: str = "po",
    *,
    time: Number = 60,
    seed: int = 0,
    **options: Unpack[FitOptions],
) -> Result:
    """A smaller counterexample: fewest candidates, least weight, then smallest integer coordinates.

    The result certifies ``result.instance``. ``info["finished"]`` is False if the time ran out.
    """
    _only_rule_options(options)
    start = certify(instance, axiom, **options)
    if start.verdict == "undecided":
        reason = start.info["reason"]
        raise UndecidedError(f"the instance is not proved to violate the axiom: {reason}")
    if start.verdict != "violated":
        reason = f"is no counterexample: its verdict is {start.verdict!r}"
        raise InputError(origin(instance), reason)
    assumed = bool(options.get("assume_convex"))
    question = Question(start.question["axiom"], assume_convex=assumed)
    with within(origin(instance)):
        reduction = Reduction(start.instance, question, seconds_option(time), seed_option(seed))

    def certified(small: Instance) -> Result:
        return certify(small, axiom, assume_convex=assumed, digits=start.question["digits"])

    def marked(result: Result, finished: bool) -> Result:
        return replace(result, info=fields.FrozenDict({**result.info, "finished": finished}))

    def unfinished(small: Instance) -> Result | None:
        return marked(r, False) if (r := certified(small)).verdict == "violated" else None

    so_far(reduce, lambda: marked(start, False))
    reduction.on_smaller = lambda small: so_far(reduce, lambda: unfinished(small))
    if (result := certified(reduction.run())).verdict != "violated":
        raise UndecidedError("the violation does not survive the rounding of irrational numbers")
    return marked(result, reduction.finished)


def _certified(instance: Instance, axiom: str, options: FitOptions) -> dict[str, Any]:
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
    axiom: str = "po",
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
    asked = [prepare(instance, axiom_option(axiom), options) for instance in instances]
    tasks = [(instance, axiom, options) for instance, _ in asked]
    job = [(to_dict(instance), axiom, options) for instance, _ in asked]
    with _workers(job, 10**9, workers, scheduler, progress, patience=0) as pool:
        proofs = list(pool.results(_certified, tasks))
        pool.finish()
    return tuple(
        _accepted(proof, instance, question) or certify(instance, axiom, **options)
        for proof, (instance, question) in zip(proofs, asked, strict=True)
    )
