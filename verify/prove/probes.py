"""Unchecked minimisers at single values of a parameter, each started from the nearest so far."""

from contextlib import suppress
from dataclasses import dataclass, field

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.kinds import outcome_of
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.profile import parameter_values
from verify.kernel.ranges.cell import CellWitness
from verify.kernel.ranges.span import Span
from verify.kernel.vectors import ball_matrix
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.proposal import decimal, proof
from verify.prove.separation import descent_proof
from verify.prove.smooth import rough_minimiser
from verify.solvers.hessian import Hessian, approximate_solve
from verify.solvers.independence import independent_rows

_MOST_ROOT_STEPS = 80


def simplest_between(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator. Comparisons tend to change at such values."""
    wholes = []
    while low.ceil() > high:
        wholes.append(low.floor())
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    found = fmpq(min(max(0, int(low.ceil())), int(high.floor())))
    for whole in reversed(wholes):
        found = whole + 1 / found
    return found


@dataclass(frozen=True)
class _Probe:
    proposal: Proof | None = None
    least_margin: fmpq | None = None
    theta: list[arb] = field(default_factory=list)
    bits: int | None = None


class Probes:
    def __init__(self, instance: Instance, question: Question, parameter: str) -> None:
        self.instance, self.question, self.parameter = instance, question, parameter
        self._known: dict[fmpq, _Probe] = {}

    def problem(self, value: fmpq) -> Problem:
        values = parameter_values(self.instance) | {self.parameter: value}
        return Problem(self.instance, self.question, values)

    def proposal(self, value: fmpq) -> Proof | None:
        """The kind and the witness for a cell around the value."""
        return self._at(value).proposal

    def least_margin(self, value: fmpq) -> fmpq | None:
        return self._at(value).least_margin

    def _at(self, value: fmpq) -> _Probe:
        if value not in self._known:
            self._known[value] = _Probe()
            with suppress(UndecidedError, CertificateError):
                self._known[value] = self._solve(value)
        return self._known[value]

    def _solve(self, value: fmpq) -> _Probe:
        problem = self.problem(value)
        objective, digits = problem.objective, self.question.digits
        if descent := descent_proof(objective):
            with suppress(CertificateError):
                outcome_of(problem, descent)
                return _Probe(descent)
        solved = [x for x, probe in self._known.items() if probe.theta]
        nearest = self._known[min(solved, key=lambda x: abs(x - value))] if solved else _Probe()
        try:
            theta, multiplier, bits = rough_minimiser(
                objective, digits, nearest.theta, nearest.bits
            )
        except UndecidedError:
            theta, multiplier, bits = rough_minimiser(objective, digits, None, None)
        with ctx.workprec(bits):
            margins = [-x for x in objective.features.arguments(problem.demands.pairs, theta)]
            least = min(
                (m.mid().fmpq() * (abs(m) > arb(2) ** -(bits // 2)) for m in margins), default=None
            )
            columns, kept = list(range(len(theta))), theta
            if objective.ridge == 0 == multiplier:
                columns, kept = _independent(objective, theta)
            tiny = arb(2) ** (-4 * bits)
            first, *rest = (
                fmpq(0) if abs(x) < tiny else decimal(x, bits * 30103 // 100000)
                for x in (multiplier, *kept)
            )
        return _Probe(
            proof("cell/1", bits + 32, CellWitness(columns, rest, first)), least, theta, bits
        )

    def threshold(self, span: Span) -> Span | None:
        """A gap of the allowed width in which the least margin changes sign, if one is seen."""
        inset = (span.high - span.low) / 1024
        a, b = span.low + inset, span.high - inset
        at_a, at_b = self.least_margin(a), self.least_margin(b)
        if not at_a or not at_b or at_a * at_b > 0:
            return None
        unit = fmpq(10) ** -(self.question.digits + 2)
        while 1000 * unit > max(abs(a), abs(b)) / 10**6:  # A small threshold still gets its digits.
            unit /= 10
        for _ in range(_MOST_ROOT_STEPS):  # The Illinois method.
            root = (((a * at_b - b * at_a) / (at_b - at_a)) / unit + fmpq(1, 2)).floor() * unit
            value = self.least_margin(root)
            if value is None:
                return None
            if value == 0 or abs(root - b) <= unit:
                half = 40 * unit * max(1, int(abs(root).floor()))
                return (
                    Span(root - half, root + half, True)
                    if span.low < root - half < root + half < span.high
                    else None
                )
            a, at_a = (b, at_b) if value * at_b < 0 else (a, at_a / 2)
            b, at_b = root, value
        return None


def _independent(objective: Objective, theta: list[arb]) -> tuple[list[int], list[arb]]:
    """Enough coefficients to give any margins, and their values when the others are 0."""
    basis, features = Hessian(objective).basis, objective.features
    if len(basis) in (0, features.width):
        return list(range(len(basis))), theta[: len(basis)]
    rows = features.vectors([objective.pairs[j] for j in basis])
    columns = independent_rows(list(zip(*rows, strict=True)), len(rows))
    square = ball_matrix([[row[i] for i in columns] for row in rows], len(columns))
    margins = ball_matrix(rows, features.width) * arb_mat(features.width, 1, theta)
    return columns, approximate_solve(square, margins).entries()
