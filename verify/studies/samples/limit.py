"""The voters, and the reward that infinitely many uniform comparisons give them."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import arb, ctx

from verify.kernel.uniform.minimiser import has_no_minimiser
from verify.kernel.uniform.spread import UniformProblem, is_zero
from verify.kernel.vectors import ball_dot
from verify.model import fields
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.instance import Instance
from verify.model.losses import BRADLEY_TERRY
from verify.model.question import Question
from verify.model.symbolic import ball, total
from verify.prove.answer import answer

BITS = 512  # For the geometry, in which nearly parallel or opposite voters cancel.
_DIGITS = (14, 100)
_LENGTH_BITS = 30
_LONGEST = 50_000


@dataclass(frozen=True)
class Limit:
    """``verdict`` is the kernel's, on PO. ``length`` is rho, and None if there is no minimiser."""

    problem: UniformProblem
    certificate: Certificate
    verdict: str
    length: arb | None

    @property
    def dimension(self) -> int:
        return len(self.problem.names)

    def direction(self) -> list[arb]:
        """The unit vector u along the minimiser, if that is not 0."""
        pull = list(map(ball, self.problem.pull))
        size = norm(pull)
        return [x / size for x in pull]

    def voters(self) -> list[tuple[arb, list[arb]]]:
        """Each distinct direction's share of the weight, and its unit vector."""
        whole = ball(total(self.problem.weights))
        pairs = zip(self.problem.weights, self.problem.units, strict=True)
        return [(ball(weight) / whole, list(map(ball, unit))) for weight, unit in pairs]


def norm(vector: Sequence[arb]) -> arb:
    return ball_dot(vector, vector).nonnegative_part().sqrt()


def _require_plain_rule(instance: Instance) -> None:
    rule, proved = instance.rule, "the sample bound is proved only"
    if rule.name != "loss":
        raise InputError("rule.name", f"{proved} for the rule 'loss', not {quoted(rule.name)}")
    if rule.loss != BRADLEY_TERRY.name:
        raise InputError("rule.loss", f"{proved} for 'bradley-terry', not {quoted(rule.loss)}")
    if rule.ridge:
        raise InputError("rule.ridge", f"{proved} without a ridge")
    if rule.norm_bound is not None:
        raise InputError("rule.norm_bound", f"{proved} without a norm bound")


def _certified_length(certificate: Certificate) -> arb:
    coordinates = []
    for ends in certificate.claim["coefficients"].values():
        lower, upper = (arb(fields.rational(ends[key], key)) for key in ("lower", "upper"))
        coordinates.append(lower.union(upper))
    return norm(coordinates)


def _refuse_if_far_out(problem: UniformProblem) -> None:
    """Spares a search of minutes, as the kernel's integrals grow slow with the length.

    For nearly parallel voters, 1 - |m| is about (n - 1) pi^2 / (6 rho^2).
    """
    with ctx.workprec(BITS):
        dissent = 1 - norm(list(map(ball, problem.pull))) / ball(total(problem.weights))
        least = (len(problem.names) - 1) * arb.pi() ** 2 / (6 * _LONGEST**2)
        if len(problem.names) > 1 and dissent < least and not has_no_minimiser(problem):
            reason = "nearly all of the voters' weight has one direction, so the limit is"
            raise UndecidedError(
                f"{reason} about {_LONGEST:,} long or more, too far out to certify"
            )


def certified_limit(instance: Instance) -> Limit:
    """Raises UndecidedError unless the kernel gives a verdict, and encloses the length well."""
    _require_plain_rule(instance)
    problem = UniformProblem(instance, Question("po", data="uniform"))
    _refuse_if_far_out(problem)
    for digits in _DIGITS:
        decision = answer(instance, Question("po", digits, data="uniform"))
        certificate, verdict = decision.certificate, decision.verdict
        if certificate is None or verdict not in ("holds", "vacuous", "no-minimiser"):
            reason = decision.info.get("reason", verdict)
            raise UndecidedError(f"the limit of uniform data is not certified: {reason}")
        if verdict == "no-minimiser":
            return Limit(problem, certificate, verdict, None)
        if all(map(is_zero, problem.pull)):
            return Limit(problem, certificate, verdict, arb(0))
        with ctx.workprec(BITS):
            length = _certified_length(certificate)
        if length.rel_accuracy_bits() >= _LENGTH_BITS:
            return Limit(problem, certificate, verdict, length)
    raise UndecidedError("the limit's minimiser is too near 0 to enclose its length")
