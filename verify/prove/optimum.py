"""Proposals for the outcome of a rule on one profile, by the method that fits its loss."""

from flint import arb, ctx, fmpq

from verify.kernel.kinds import findings_of, outcome_of
from verify.kernel.outcome import Outcome
from verify.kernel.problem import Problem
from verify.kernel.stationary import Origin
from verify.kernel.witness import Proof
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.losses import HINGE, SQUARED, Loss
from verify.prove.hinge import hinge_proof
from verify.prove.proposal import Proofs, is_sharp, proof, sharpest
from verify.prove.separation import descent_proof
from verify.prove.smooth import Effort, smooth_proofs
from verify.prove.squared import squared_proofs

_CHEAP_EXACT_CELLS = 20_000
_SOMEWHERE = fmpq(159, 500)  # An analytic curvature is 0 at few points, and hardly at this one.


def require_convexity(loss: Loss, *, proved: bool, assumed: bool) -> None:
    if proved:
        return
    with ctx.workprec(256):
        samples = (side * k / 4 for k in (*range(41), 50, 100, 400) for side in (1, -1))
        concave = next((x for x in samples if loss.curvature(arb(x)) < 0), None)
    if concave is not None:
        reason = f"{quoted(loss.name)} is not convex: it curves down at x = {concave:g}"
        raise InputError("rule.loss", reason) if assumed else UndecidedError(reason)
    if not assumed:
        reason = f"{quoted(loss.name)} could not be proved defined and convex on the whole line"
        raise UndecidedError(f"{reason}; if you know that it is, pass --assume-convex")


def outcome_proofs(problem: Problem, effort: Effort) -> Proofs:
    question, objective = problem.question, problem.objective
    if question.gives_model:
        yield proof("given/1", 4 * question.digits + 128)
    elif problem.rule.ranks:
        from verify.prove.ranking import ranking_proof  # It loads NumPy.

        yield ranking_proof(problem)
    elif objective.loss is HINGE:
        yield hinge_proof(objective, problem.demands, each=effort.each_pair)
    else:
        if descent := descent_proof(objective):
            yield descent
        if objective.loss.formula is not None:
            yield proof("origin/1", 4 * question.digits + 128, Origin(_SOMEWHERE))
        yield from _minimiser_proofs(problem, effort)


def _minimiser_proofs(problem: Problem, effort: Effort) -> Proofs:
    """The squared loss has an exact minimiser, which on large data is tried last."""
    objective, width = problem.objective, problem.features.width
    cheap = len(objective.pairs) * width < _CHEAP_EXACT_CELLS and width < 100
    if objective.loss is SQUARED and cheap:
        yield from squared_proofs(objective)
    try:
        yield from smooth_proofs(problem, effort)
    except UndecidedError:
        if objective.loss is SQUARED and not cheap:
            yield from squared_proofs(objective)
        raise


def rehearsed(problem: Problem, proofs: Proofs) -> tuple[Proof, Outcome | None]:
    """A proof and its outcome, from which a larger witness is built. Nothing is certified yet."""

    def examine(attempt: Proof) -> tuple[tuple[Proof, Outcome | None], bool]:
        outcome = outcome_of(problem, attempt)
        found = findings_of(problem, outcome, all_rewards=False)
        return (attempt, outcome), is_sharp(found, problem.question.digits)

    return sharpest(proofs, examine)
