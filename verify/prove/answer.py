"""From a question to a checked certificate. This is the one place that assembles certificates."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from verify.formats.enclosures import written_findings
from verify.kernel.door import Checked, Door, fitting_kinds
from verify.kernel.kinds import LISTED_REWARDS, MINIMISING
from verify.kernel.problem import Problem
from verify.kernel.vectors import length
from verify.kernel.witness import Proof, real
from verify.model import fields, limits
from verify.model.arrays import Points
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError, LimitError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.relations import Relations
from verify.model.symbolic import sign
from verify.model.system import System
from verify.prove.decision import Decision
from verify.prove.optimum import outcome_proofs, require_convexity
from verify.prove.proposal import Proofs, SolverOnlyError, is_sharp, proof, sharpest
from verify.prove.smooth import Effort

if TYPE_CHECKING:
    from verify.model.arena import Arena
    from verify.prove.large import LargeFit

_log = logging.getLogger(__name__)
_SHOWN_SEPARATED = 5
_EASIER = "try a ridge, or fewer --digits"
_ONLY_IN_FLOATS = (
    f"past the limit of {limits.MATRIX_CELLS.most:,} {limits.MATRIX_CELLS.what}, which only a "
    "linear fit in floats may pass; use the bradley-terry, exponential or squared loss, an axiom "
    "on pairs and at most 13 digits, or else fewer rows"
)


class _Draft(Certificate):
    """Its claim is written from the kernel's findings, and then compared like any other."""

    def claim_for(self, findings: Mapping[str, object]) -> Mapping[str, Any]:
        digits = fields.integer(self.question.get("digits", 1), "digits", 1, limits.RESULT_DIGITS)
        return dict(written_findings(findings, digits))


def submit(
    subject: "Instance | System | Relations | Arena",
    question: Mapping[str, object],
    proof: Proof,
    door: Door | None = None,
    *,
    all_rewards: bool = False,
) -> Checked:
    """Raises CertificateError if the kernel refuses the proof."""
    kind, witness = proof
    wanted = {"rewards": None} if all_rewards else {}
    return (door or Door()).check(_Draft(kind, subject, question, wanted, witness))


def answer(
    instance: Instance,
    question: Question,
    *,
    all_rewards: bool = False,
    most_bits: int | None = None,
) -> Decision:
    return Prover(instance, all_rewards=all_rewards, most_bits=most_bits).answer(question)


class Prover:
    """Answers questions about one instance. Its last fit is tried first for the next question."""

    def __init__(
        self, instance: Instance, *, all_rewards: bool = False, most_bits: int | None = None
    ) -> None:
        self.instance, self._effort = instance, Effort(most_bits, all_rewards)
        self._door, self._float_door = Door(["exact"]), Door(["floats"])
        self.large: LargeFit | None = None
        self._base: Problem | None = None
        self._fit: list[Proof] = []

    def problem(self, question: Question) -> Problem:
        """The proposers' own copy. The kernel derives another from the certificate."""
        if self._base is None:
            _log.info("Deriving the comparisons")
            self._base = Problem(self.instance, Question(None))
        return self._base.asking(question)

    def submit(self, question: Question, proof: Proof, *, in_floats: bool = False) -> Checked:
        _log.info("Checking the proof in the kernel")
        door, listed = self._float_door if in_floats else self._door, self._effort.all_rewards
        return submit(self.instance, question.to_dict(), proof, door, all_rewards=listed)

    def answer(self, question: Question) -> Decision:
        fitting_kinds(question)  # It refuses terms that do not go together.
        if question.price:
            return self._priced(question)
        if (quick := self.in_floats(question)) is not None:
            return quick
        info: dict[str, object] = {}

        def examine(proof: Proof) -> tuple[Checked, bool]:
            checked = self.submit(question, proof)
            return checked, is_sharp(checked.findings, question.digits)

        try:
            checked = sharpest(self._proofs(question, info), examine)
        except SolverOnlyError as error:
            claim = written_findings(error.findings, question.digits)
            return Decision(self.instance, question, None, info | {"reason": str(error)}, claim)
        except UndecidedError as error:
            return Decision(self.instance, question, None, info | {"reason": str(error)})
        info.pop("demanded_count", None)  # The claim has it.
        if checked.claim["verdict"] != "undecided":
            info.pop("reason", None)
        return Decision(self.instance, question, checked, info | self._remarks(checked))

    def in_floats(self, question: Question) -> Decision | None:
        """The answer from the kernel's lane for large arrays, if that can give it."""
        instance, points, listed = self.instance, self.instance.candidates, self._effort.all_rewards
        if not (isinstance(points, Points) and points.array.is_large):
            return None
        from verify.kernel.lane.problem import is_for_floats
        from verify.prove.large import LargeFit

        only_way = points.array.height * points.array.width > limits.MATRIX_CELLS.most
        if not is_for_floats(instance, question) or question.scope != "pairs":
            if only_way and not question.gives_model:
                raise LimitError("candidates", _ONLY_IN_FLOATS)
            return None
        if self._effort.most_bits is not None and not only_way:
            return None

        def examine(attempt: Proof) -> tuple[Checked, bool]:
            return self.submit(question, attempt, in_floats=True), True

        try:
            large = self.large = self.large or LargeFit(instance, points)
            lists_rewards = listed or len(points) <= LISTED_REWARDS
            checked = sharpest(large.proofs(question, lists_rewards=lists_rewards), examine)
        except (UndecidedError, CertificateError) as error:
            if only_way and not question.gives_model:
                reason = f"floats are not enough for so large an array ({error}); {_EASIER}"
                return Decision(instance, question, None, {"reason": reason})
            _log.info("Floats are not enough: %s", error)
            return None
        info = {"candidates": len(points), "voters": len(instance.voters)}
        if instance.rule.name == "loss":
            info["comparisons"] = len(large.objective.pairs)
        return Decision(instance, question, checked, info | self._remarks(checked))

    def _priced(self, question: Question) -> Decision:
        """If the price cannot be proved, the answer is the one without it."""
        from verify.kernel.gap import Gap
        from verify.prove.gap import gap_proof

        problem = self.problem(question)  # It refuses a rule that has no loss.
        plain = self.answer(replace(question, price=False))
        try:
            if (certificate := plain.certificate) is None:
                raise UndecidedError("there is no verdict")
            optimum = certificate.kind, certificate.witness
            try:  # If a minimiser meets the demands, its proof is enough.
                checked = self.submit(question, proof("gap/1", 64, Gap(optimum)))
            except CertificateError:
                checked = self.submit(question, gap_proof(problem, optimum))
        except (UndecidedError, CertificateError, LimitError) as error:
            return replace(plain, info={**plain.info, "left_out": {"price": str(error)}})
        return Decision(self.instance, question, checked, plain.info)

    def gap_alone(self, question: Question) -> Checked:
        """A violation, proved by its price and nothing else. Raises UndecidedError if it is not."""
        from verify.prove.gap import gap_proof

        fitting_kinds(question := replace(question, price=True))
        try:
            return self.submit(question, gap_proof(self.problem(question), None))
        except CertificateError as error:
            raise UndecidedError(f"the kernel refused the proposal ({error})") from None

    def _proofs(self, question: Question, info: dict[str, object]) -> Proofs:
        """Most proposers are loaded late, for a quick start. They may add to ``info``."""
        instance, effort = self.instance, self._effort
        if instance.rule.name == "maximal-lottery":
            from verify.prove.lottery import lottery_proof

            return iter([lottery_proof(instance, question)])
        if question.and_for_all is not None:
            from verify.prove.phases import phases_proof

            return iter([phases_proof(instance, question, info)])
        if question.for_all is not None:
            from verify.prove.ranges import range_proof

            return iter([range_proof(instance, question, question.for_all, info)])
        if question.data == "uniform":
            from verify.prove.uniform import uniform_proofs

            return uniform_proofs(instance, question, info)
        info |= {"candidates": len(instance.candidates), "voters": len(instance.voters)}
        problem = self.problem(question)
        info["comparisons"] = len(problem.profile.weight)
        info["demanded_count"] = len(problem.demands.pairs)
        if problem.minimises:
            proved, assumed = problem.objective.convexity_proved, question.assume_convex
            require_convexity(problem.objective.loss, proved=proved, assumed=assumed)
        if question.scope == "class":
            from verify.prove.attainment import attainment_proof

            return iter([attainment_proof(problem)])
        if "cases/1" in fitting_kinds(question):
            from verify.prove.cases import cases_proof

            return iter([cases_proof(problem, effort, info)])
        proofs = chain(self._fit if problem.minimises else (), outcome_proofs(problem, effort))
        if question.scope == "space":
            from verify.prove.space import space_proofs

            return space_proofs(problem, proofs, info)
        return proofs

    def _remarks(self, checked: Checked) -> dict[str, object]:
        kind, witness, claim = checked.certificate.kind, checked.certificate.witness, checked.claim
        remarks: dict[str, object] = {}
        if "precision" in witness:
            remarks["precision"] = bits = witness["precision"]
            if claim["verdict"] == "undecided" or claim.get("undecided_pairs"):
                values = (
                    *claim.get("rewards", {}).values(),
                    *claim.get("coefficients", {}).values(),
                )
                other = (
                    "or minimisers differ in them"
                    if None in values
                    else "and no exact tie was found"
                )
                remarks["reason"] = (
                    f"some margins could not be told apart from 0 at {bits} bits, {other}"
                )
        if any(piece["verdict"] == "undecided" for piece in claim.get("pieces", ())):
            remarks["reason"] = "part of the range could not be decided"
        if any(cell["verdict"] == "undecided" for cell in claim.get("cells", ())):
            remarks["reason"] = "part of the box could not be decided"
        if (wrong := checked.aside.get("wrong")) is not None:
            remarks["direction"] = [float(x / length(wrong)) for x in wrong]
        if kind in MINIMISING and kind != "hinge-face/1":  # That witness serves one axiom only.
            self._fit = [(kind, witness)]
        if kind == "descent/1" and "greatest_slope" not in witness:
            problem, direction = self.problem(Question(None)), witness["direction"]
            steps = problem.objective.exact_arguments([real(x, "") for x in direction])
            raised = [p for p, x in zip(problem.objective.pairs, steps, strict=True) if sign(x) < 0]
            raised = list(dict.fromkeys(raised))  # Plackett-Luce has a pair once for each ranking.
            remarks["separated_count"] = len(raised)
            remarks["separated"] = list(map(problem.named, raised[:_SHOWN_SEPARATED]))
        return remarks
