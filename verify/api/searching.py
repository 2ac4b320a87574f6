"""Hunting counterexamples."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any, Unpack

from verify.api.arguments import digit_option, seconds_option, seed_option
from verify.api.files import FilePath, load, origin
from verify.api.fitting import (
    FitOptions,
    Number,
    answered,
    axiom_option,
    with_options,
)
from verify.api.own import AxiomLike, own_parts
from verify.api.reducing import Kept, kept_traits, reduced, require_rule_options
from verify.api.sweeping import workers_for
from verify.formats.demands import DemandList
from verify.formats.documents import to_dict
from verify.formats.own import Function, Own
from verify.hunting.hunt import Target
from verify.hunting.screen import can_screen, candidate_names
from verify.hunting.searches import Search
from verify.hunting.sieve import Sieve
from verify.kernel.axioms import AXIOMS
from verify.kernel.basis import axes_in
from verify.kernel.problem import Problem
from verify.model import fields, limits
from verify.model.errors import InputError, UndecidedError, within
from verify.model.instance import Instance, Rule
from verify.model.question import Question
from verify.prove.optimum import require_convexity
from verify.results.runs import SearchResult

_PATIENCE = 2.0  # Seconds of work before local workers are worth starting.
_MOST = {"candidates": 200, "dimension": 50, "voters": 50, "grid": 1_000}
_MOST_ON_A_GRID = {"candidates": 8, "dimension": 4, "grid": 20}


def _bounded(most: Mapping[str, int], **values: object) -> list[int]:
    return [
        fields.integer(x, f"the option {key}", 2 if key == "candidates" else 1, most[key])
        for key, x in values.items()
    ]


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
    require_rule_options(options)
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
        return _search_drawn(strategy, axiom, own, kept_traits(keep), seconds, seed, options)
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
    with workers_for(hunt.job, seconds, workers, scheduler, progress, _PATIENCE) as pool:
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
            result = reduced(result, own, keep, started + seconds - monotonic(), seed, "")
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
