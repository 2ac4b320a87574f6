"""Hunting counterexamples, making them small, and certifying many instances at once."""

import hashlib
import re
import time as clock
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Unpack

from flint import fmpq

import verify
from verify.api.arguments import require_known, seconds_option, seed_option
from verify.api.checking import check
from verify.api.files import FilePath, InstanceLike, load, origin
from verify.api.fitting import FitOptions, Number, axiom_option, certify, with_options
from verify.formats.documents import to_dict
from verify.hunting import searches
from verify.hunting.hunt import Target
from verify.hunting.reduction import Reduction
from verify.hunting.screen import can_screen
from verify.hunting.workers import OutOfTimeError, Workers
from verify.kernel.problem import Problem
from verify.kernel.profile import parameter_values, real_value
from verify.model import fields, limits
from verify.model.errors import InputError, UndecidedError, within
from verify.model.instance import Instance, Quantity, Rule, Voter
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import ball
from verify.prove.decide import require_convexity
from verify.results.runs import SearchResult
from verify.results.verdicts import Result

_PATIENCE = 2.0  # Seconds of work before local workers are worth starting.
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
    eager: bool,
) -> Workers:
    if workers and scheduler:
        raise InputError("the option workers", "cannot be combined with a scheduler")
    count = fields.integer(workers or 0, "the option workers", 0, _MOST["workers"])
    name = hashlib.sha256(repr((verify.__version__, job)).encode()).hexdigest()
    return Workers(
        name,
        count,
        scheduler,
        0 if eager else _PATIENCE,
        seconds,
        None if progress is None else Path(progress),
    )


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
    started, seed = clock.perf_counter(), seed_option(seed)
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
    target = Target(
        axiom,
        sample.rule,
        bool(options.get("assume_convex")),
        *sizes[:3],
    )
    if (problem := Problem(sample, target.question)).minimises:
        require_convexity(problem)
    limits.SEARCH_MONOMIALS.enforce(problem.features.width, "the option degree")
    seconds = seconds_option((10**9 if exhaustive else 30) if time is None else time)
    counts, found, complete = Counter[str](), None, False
    cleared: dict[int, int] = {}
    job: tuple[object, ...] = (target, grid, seed)
    if exhaustive or target.draws_ties:  # Progress that was made without ties must not count.
        job += ("ties",)
    with _workers(job, seconds, workers, scheduler, progress, eager=False) as pool:
        try:
            found = (
                searches.exhaustively(target, sizes[3], pool, counts, cleared)
                if exhaustive
                else searches.at_random(target, seed, pool, counts)
            )
            complete = True
            pool.finish()
        except OutOfTimeError:
            pass
    result = None if found is None else certify(found, axiom, assume_convex=target.assume_convex)
    if result is not None and result.verdict != "violated":
        raise InputError(origin(progress), "holds a counterexample that is none; remove the file")
    outcome = "found" if found else "none" if complete and not counts["undecided"] else "undecided"
    tried, decided, undecided = (counts.pop(key, 0) for key in ("tried", "decided", "undecided"))
    seconds = round(clock.perf_counter() - started, 3)
    info: dict[str, object] = {**counts, "complete": complete, "seconds": seconds}
    if exhaustive:
        info["covered"] = searches.coverage(target, cleared, problem.assumptions)
    return SearchResult(outcome, found, result, tried, decided, undecided, fields.FrozenDict(info))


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
        raise UndecidedError(
            f"the instance is not proved to violate the axiom: {start.info['reason']}"
        )
    if start.verdict != "violated":
        raise InputError(
            origin(instance), f"is no counterexample: its verdict is {start.verdict!r}"
        )
    assumed = bool(options.get("assume_convex"))
    question = Question(start.question["axiom"], assume_convex=assumed)
    with within(origin(instance)):
        reduction = Reduction(
            _in_numbers(start.instance), question, seconds_option(time), seed_option(seed)
        )
    result = certify(reduction.run(), axiom, assume_convex=assumed, digits=start.question["digits"])
    if result.verdict != "violated":
        raise UndecidedError(
            "the violation does not survive the rounding of the irrational numbers"
        )
    return replace(result, info=fields.FrozenDict({**result.info, "finished": reduction.finished}))


def _in_numbers(instance: Instance) -> Instance:
    """With each formula worked out, and rounded if it is irrational."""
    values = parameter_values(instance)

    def number(x: Quantity) -> Fraction:
        exact = real_value(x, "", values)
        return to_fraction(exact if isinstance(exact, fmpq) else ball(exact).mid().fmpq())

    def voter(v: Voter) -> Voter:
        scores = v.scores and {name: number(x) for name, x in v.scores.items()}
        return replace(
            v,
            weight=number(v.weight),
            direction=v.direction and tuple(map(number, v.direction)),
            scores=scores,
        )

    points = {name: list(map(number, point)) for name, point in instance.candidates.items()}
    used = {
        name: x
        for name, x in instance.parameters.items()
        if name in re.findall(r"\w+", instance.rule.loss)
    }
    changes = {
        "candidates": points,
        "voters": list(map(voter, instance.voters)),
        "parameters": used,
    }
    return Instance(
        **(
            vars(instance)
            | changes
            | {"name": instance.name and f"{instance.name}-reduced", "description": None}
        )
    )


def _certified(document: dict[str, Any], axiom: str, options: FitOptions) -> dict[str, Any]:
    result = certify(document, axiom, **options)
    return {} if result.certificate is None else to_dict(result.certificate)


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
    loaded = [with_options(load(instance), options) for instance in instances]
    tasks = [(to_dict(instance), axiom, options) for instance in loaded]
    with _workers(tasks, 10**9, workers, scheduler, progress, eager=True) as pool:
        proofs = list(pool.results(_certified, tasks))
        pool.finish()
    results = []
    for instance, proof in zip(loaded, proofs, strict=True):
        checked = check(proof) if proof else None
        matches = isinstance(checked, Result) and (checked.instance, checked.question["axiom"]) == (
            instance,
            axiom,
        )
        results.append(
            checked
            if matches and isinstance(checked, Result)
            else certify(instance, axiom, **options)
        )
    return tuple(results)
