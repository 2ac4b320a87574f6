"""From an instance and a question to a checked certificate, or to the reason why there is none."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from flint import arb, ctx

from verify.formats.enclosures import written_findings
from verify.kernel.check import SPECIAL, special_kind
from verify.kernel.claim import lists_rewards, named_pair
from verify.kernel.kinds import confirm, derive
from verify.kernel.problem import Problem
from verify.kernel.space import voter_directions
from verify.kernel.statement import confirm_found
from verify.kernel.uniform.problem import UniformProblem
from verify.kernel.witness import point
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, InputError, LimitError, UndecidedError, quoted
from verify.model.instance import Instance
from verify.model.losses import HINGE, SQUARED
from verify.model.question import Question
from verify.model.symbolic import sign
from verify.prove.claim import is_sharp, is_writable, write_claim
from verify.prove.hinge import prove_hinge
from verify.prove.proposal import Proof, SolverOnlyError, submit
from verify.prove.separation import prove_no_minimiser
from verify.prove.smooth import prove_smooth
from verify.prove.squared import prove_squared

_log = logging.getLogger(__name__)
_CHEAP_EXACT_CELLS = 20_000
_SHOWN_SEPARATED = 5
_SOMEWHERE = "0.318"  # An analytic curvature is 0 at few points, and hardly at this one.


@dataclass(frozen=True)
class Decision:
    """A certificate that the kernel has accepted, if there is one, and uncertified remarks."""

    certificate: Certificate | None
    info: Mapping[str, object]
    solver_claim: Mapping[str, object] | None = None  # An answer that rests on a solver alone.


def decide(
    instance: Instance, question: Question, *, all_rewards: bool, most_bits: int | None
) -> Decision:
    _log.info("Deriving the comparisons")
    try:
        problem = Problem(instance, question)
    except UndecidedError as error:
        return Decision(None, _sizes(instance) | {"reason": str(error)})
    return settle(problem, all_rewards=all_rewards, most_bits=most_bits)


def _sizes(instance: Instance) -> dict[str, object]:
    return {"candidates": len(instance.candidates), "voters": len(instance.voters)}


def settle(
    problem: Problem,
    *,
    all_rewards: bool = False,
    most_bits: int | None = None,
    earlier: Certificate | None = None,
) -> Decision:
    """``earlier`` may answer another question about the same data. Its witness is tried first."""
    instance, question = problem.profile.instance, problem.question
    info = _sizes(instance) | {"comparisons": len(problem.profile.weight)}
    try:
        if problem.minimises:
            require_convexity(problem)
        if (kind := special_kind(question)) is not None:
            return _settle_special(problem, kind, most_bits, earlier, info)
        problem.needs_rewards = lists_rewards(problem, all_rewards)
        proof = _reused(problem, earlier) or prove(problem, most_bits)
    except SolverOnlyError as error:
        claim = write_claim(problem, error.findings, rewards=False)
        return Decision(None, info | {"reason": str(error)}, claim)
    except UndecidedError as error:
        return Decision(
            None, info | {"demanded_count": len(problem.demanded), "reason": str(error)}
        )
    try:
        claim = write_claim(problem, proof.findings, rewards=problem.needs_rewards)
        certificate = Certificate(proof.kind, instance, question.to_dict(), claim, proof.witness)
        confirm(problem, proof.findings, certificate.witness, certificate.claim)
    except LimitError as error:
        return Decision(None, info | {"reason": f"the answer is too large to write ({error})"})
    return Decision(certificate, info | _remarks(problem, proof))


def _reused(problem: Problem, earlier: Certificate | None) -> Proof | None:
    if earlier is None or earlier.kind == "hinge-face/1":  # That witness serves one axiom only.
        return None
    findings = derive(problem, earlier.kind, earlier.witness)
    serves = is_sharp(findings) and is_writable(problem, findings)
    return Proof(earlier.kind, earlier.witness, findings) if serves else None


def _settle_special(
    problem: Problem,
    kind: str,
    most_bits: int | None,
    earlier: Certificate | None,
    info: dict[str, object],
) -> Decision:
    # Two of these load NumPy.
    from verify.prove import attainment, cases, space

    reason = ""
    if problem.question.scope == "class":
        witness = attainment.propose_attainment(problem)
    elif problem.question.scope == "space":
        voter_directions(problem)  # It refuses other voters before the fit is paid for.
        witness, notes = space.propose_space(
            problem, _reused(problem, earlier) or prove(problem, most_bits)
        )
        info |= notes
    else:
        witness, reason = cases.propose_cases(problem, partial(prove, most_bits=most_bits))
    certificate = special_certificate(problem, kind, witness)
    undecided = certificate.claim["verdict"] == "undecided"
    return Decision(certificate, info | ({"reason": reason} if undecided else {}))


def special_certificate(problem: Problem, kind: str, witness: Mapping[str, object]) -> Certificate:
    question = problem.question
    try:
        found = SPECIAL[kind](problem, witness)
        claim = written_findings(found, question.digits)
        confirm_found(found, claim, question.digits)
    except CertificateError as error:
        raise UndecidedError(f"the kernel refused the proposal ({error})") from None
    return Certificate(kind, problem.profile.instance, question.to_dict(), claim, witness)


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
    question = problem.question
    if question.gives_model:
        return submit(problem, "given/1", 4 * question.digits + 128)
    if problem.rule.rank is not None:
        from verify.prove.ranking import prove_ranking  # It loads NumPy.

        return prove_ranking(problem)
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
