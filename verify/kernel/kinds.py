"""The kinds of witness for the outcome of one rule on one profile, and the claim that follows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from flint import ctx

from verify.kernel.claim import Enclosed, Findings, WorstFirst, enclosed_table
from verify.kernel.objective import Objective
from verify.kernel.outcome import Judgement, Outcome
from verify.kernel.problem import Problem
from verify.kernel.values import YES
from verify.kernel.witness import Proof, Unread, refusing, require
from verify.model import fields, limits
from verify.model.fields import FrozenDict
from verify.model.registry import Registry

MINIMISING = Registry[Callable[[Objective, object], Outcome | None]](
    "verify.kernel",
    ("curvature/1", "enclosure:check_curvature"),
    ("strong-convexity/1", "enclosure:check_strong_convexity"),
    ("stationary/1", "stationary:check_stationary"),
    ("origin/1", "stationary:check_origin"),
    ("hinge-face/1", "face:check_face"),
    ("descent/1", "descent:check_descent"),
)
"""These see the objective alone. None means that it is proved to have no minimiser."""

WITHOUT_LOSS = Registry[Callable[[Problem, object], Outcome]](
    "verify.kernel",
    ("given/1", "given:check_given"),
    ("ranking/1", "ranking:check_ranking"),
)
LISTED_REWARDS = 5_000  # With more candidates than this, a claim may leave the rewards out.


@contextmanager
def examining(problem: Problem, witness: Unread) -> Iterator[Unread]:
    """Work at the witness's precision, on its other parts."""
    convex = problem.objective.convexity_proved or bool(problem.assumptions)
    require(convex or not problem.minimises, "input.rule.loss", "is not proved to be convex")
    with refusing():
        bits = fields.integer(witness.get("precision"), "witness.precision", 32, limits.PRECISION)
        limits.WORK.enforce(bits * problem.objective.size, "witness.precision")
        with ctx.workprec(bits):
            yield {key: part for key, part in witness.items() if key != "precision"}


def outcome_of(problem: Problem, proof: Proof) -> Outcome | None:
    """What the proof shows that the rule gives. None means no minimiser."""
    kind, witness = proof
    lossless = "given/1" if problem.question.gives_model else "ranking/1"
    fitting = kind in MINIMISING if problem.minimises else kind == lossless
    require(fitting, "kind", "does not fit the question")
    with examining(problem, witness) as parts:
        if not problem.minimises:
            return WITHOUT_LOSS[kind](problem, parts)
        if problem.last_outcome[0] != proof:
            problem.last_outcome = proof, MINIMISING[kind](problem.objective, parts)
        return problem.last_outcome[1]


def findings_of(problem: Problem, outcome: Outcome | None, *, all_rewards: bool) -> Findings:
    found = Findings(verdict="no-minimiser" if outcome is None else "fitted")
    with refusing(), ctx.workprec(ctx.prec if outcome is None else outcome.bits):
        if problem.question.axiom is not None:
            found |= _verdict(problem, outcome)
        if outcome is not None:
            found |= _optimum(problem, outcome, all_rewards)
    return found | Findings(assumptions=problem.assumptions, aside={"demands": problem.demands})


def _verdict(problem: Problem, outcome: Outcome | None) -> Findings:
    demands = problem.demands
    judged = Judgement("no-minimiser") if outcome is None else outcome.judge(demands)
    margins = FrozenDict((problem.named(pair), x) for pair, x in judged.violations.items())
    found = Findings(
        verdict=judged.verdict,
        demanded_count=len(demands.pairs),
        violation_count=len(margins),
        violations=WorstFirst(margins),
        undecided_pairs=problem.stated(judged.undecided),
    )
    if outcome is not None and judged.verdict == "holds" and demands.ties == "priority":
        ahead = zip(demands.pairs, outcome.always(replace(demands, ties="fail")), strict=True)
        if tied := [pair for pair, truth in ahead if truth is not YES]:
            found["tied_pairs"] = problem.stated(tied)
    return found


def _optimum(problem: Problem, outcome: Outcome, all_rewards: bool) -> Findings:
    found, names, monomials = Findings(), problem.names, problem.features.names
    if (all_rewards or len(names) <= LISTED_REWARDS) and (rewards := outcome.rewards()):
        found["rewards"] = enclosed_table(names, rewards)
    if monomials is not None and (theta := outcome.coefficients()) is not None:
        found["coefficients"] = enclosed_table(monomials, theta)
    if problem.question.axiom is None and (least := outcome.least_loss()) is not None:
        found["objective"] = Enclosed(least)
    if monomials is None or problem.profile.instance.strengths is not None:
        from verify.kernel.relative import relative_findings

        found |= relative_findings(problem, outcome, found)
    if outcome.ranking is not None:
        found["ranking"] = [names[c] for c in outcome.ranking]
        if problem.rule.cost is not None:
            found["cost"] = problem.rule.cost(problem.profile, outcome.ranking)
    return found
