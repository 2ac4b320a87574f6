"""From an instance and a question to a checked certificate, or to the reason why there is none."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, ctx

from verify.kernel.claim import LISTED_REWARDS, named_pair
from verify.kernel.kinds import confirm
from verify.kernel.problem import Problem
from verify.kernel.uniform.problem import UniformProblem
from verify.kernel.witness import point
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError, LimitError, UndecidedError, quoted
from verify.model.instance import Instance
from verify.model.losses import HINGE, SQUARED
from verify.model.question import Question
from verify.model.symbolic import sign
from verify.rewards.claim import write_claim
from verify.rewards.hinge import prove_hinge
from verify.rewards.proposal import Proof, submit
from verify.rewards.separation import prove_no_minimiser
from verify.rewards.smooth import prove_smooth
from verify.rewards.squared import prove_squared

_log = logging.getLogger(__name__)
_CHEAP_EXACT_CELLS = 20_000
_SHOWN_SEPARATED = 5
_SOMEWHERE = "0.318"  # An analytic curvature is 0 at few points, and hardly at this one.


@dataclass(frozen=True)
class Decision:
    """A certificate that the kernel has accepted, if there is one, and uncertified remarks."""

    certificate: Certificate | None
    info: Mapping[str, object]


def decide(
    instance: Instance, question: Question, *, all_rewards: bool, most_bits: int | None
) -> Decision:
    _log.info("Deriving the comparisons")
    info: dict[str, object] = {
        "candidates": len(instance.candidates),
        "voters": len(instance.voters),
    }
    try:
        problem = Problem(instance, question)
        info |= {"comparisons": len(problem.pairs), "demanded_count": len(problem.demanded)}
        if question.rewards is None:
            require_convexity(problem)
            proof = prove(problem, most_bits)
        else:
            proof = submit(problem, "given/1", 4 * question.digits + 128)
    except UndecidedError as error:
        return Decision(None, info | {"reason": str(error)})
    listed = all_rewards or len(problem.names) <= LISTED_REWARDS
    try:
        claim = write_claim(problem, proof.findings, rewards=listed)
        certificate = Certificate(proof.kind, instance, question.to_dict(), claim, proof.witness)
        confirm(problem, proof.findings, certificate.witness, certificate.claim)
    except LimitError as error:
        return Decision(None, info | {"reason": f"the answer is too large to write ({error})"})
    del info["demanded_count"]
    return Decision(certificate, info | _remarks(problem, proof))


def require_convexity(problem: Problem | UniformProblem) -> None:
    if problem.convexity_proved:
        return
    loss = problem.loss
    with ctx.workprec(256):
        samples = (side * k / 4 for k in (*range(41), 50, 100, 400) for side in (1, -1))
        concave = next((x for x in samples if loss.curvature(arb(x)) < 0), None)
    if concave is not None:
        reason = f"{quoted(loss.name)} is not convex: it curves down at x = {concave:g}"
        raise InputError("rule.loss", reason) if problem.assumptions else UndecidedError(reason)
    if not problem.assumptions:
        reason = f"{quoted(loss.name)} could not be proved defined and convex on the whole line"
        raise UndecidedError(f"{reason}; if you know that it is, pass --assume-convex")


def prove(problem: Problem, most_bits: int | None) -> Proof:
    if problem.loss is HINGE:
        return prove_hinge(problem)
    if problem.ridge == 0 and problem.bound is None and (proof := prove_no_minimiser(problem)):
        return proof
    if problem.loss.formula is not None:
        with suppress(CertificateError):
            bits = 4 * problem.question.digits + 128
            return submit(problem, "origin/1", bits, curved_at=_SOMEWHERE)
    if problem.loss is not SQUARED:
        return prove_smooth(problem, most_bits)
    width = problem.features.width
    if len(problem.pairs) * width < _CHEAP_EXACT_CELLS and width < 100:
        return prove_squared(problem) or prove_smooth(problem, most_bits)
    proof = prove_smooth(problem, most_bits)
    return (proof.findings.undecided and prove_squared(problem)) or proof


def _remarks(problem: Problem, proof: Proof) -> dict[str, object]:
    remarks: dict[str, object] = {"precision": proof.witness["precision"]}
    if proof.findings.undecided or proof.findings.verdict == "undecided":
        remarks["reason"] = (
            f"some margins could not be told apart from 0 at {remarks['precision']} bits, "
            "and no exact tie was found"
        )
    if proof.kind == "descent/1" and "greatest_slope" not in proof.witness:
        direction = point(problem, proof.witness["direction"], "")
        raised = [j for j, x in enumerate(problem.exact_arguments(direction)) if sign(x) < 0]
        remarks["separated_count"] = len(raised)
        remarks["separated"] = [named_pair(problem, j) for j in raised[:_SHOWN_SEPARATED]]
    return remarks
