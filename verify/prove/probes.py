"""Unchecked minimisers at single values of the parameters, each started from the nearest so far."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from flint import arb, arb_mat, ctx, fmpq

from verify.kernel.kinds import outcome_of
from verify.kernel.objective import Objective
from verify.kernel.problem import Problem
from verify.kernel.ranges.cell import CellWitness
from verify.kernel.ranges.family import Family, ranges_of
from verify.kernel.ranges.span import Span
from verify.kernel.vectors import ball_matrix
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.symbolic import ZERO
from verify.prove.proposal import decimal, proof
from verify.prove.separation import descent_proof
from verify.prove.smooth import rough_minimiser
from verify.solvers.hessian import Hessian, approximate_solve
from verify.solvers.independence import independent_rows

Point: TypeAlias = tuple[fmpq, ...]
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
class Probe:
    """``proposal`` is the kind and the witness for a span around the value."""

    proposal: Proof | None = None
    least_margin: fmpq | None = None
    theta: list[arb] = field(default_factory=list)
    bits: int | None = None
    minimiser: CellWitness | None = None


class Probes:
    def __init__(self, instance: Instance, question: Question) -> None:
        self.question = question
        exact = [replace(asked, tolerance=ZERO) for asked in ranges_of(question)]
        self._family = Family(instance, question, exact)
        self._known: dict[Point, Probe] = {}

    def problem(self, *point: fmpq) -> Problem:
        return self._family.at(point)

    def least_margin(self, value: fmpq) -> fmpq | None:
        return self.at((value,)).least_margin

    def at(self, point: Point, near: Probe | None = None) -> Probe:
        """The search starts from ``near``, or else from the nearest point so far."""
        if point not in self._known:
            self._known[point] = Probe()
            with suppress(UndecidedError, CertificateError):
                self._known[point] = self._solve(point, near or self._nearest(point))
        return self._known[point]

    def _nearest(self, point: Point) -> Probe:
        solved = [x for x, probe in self._known.items() if probe.theta]
        return self._known[min(solved, key=lambda x: abs(x[0] - point[0]))] if solved else Probe()

    def _solve(self, point: Point, nearest: Probe) -> Probe:
        problem = self.problem(*point)
        objective, digits = problem.objective, self.question.digits
        if descent := descent_proof(objective):
            with suppress(CertificateError):
                outcome_of(problem, descent)
                return Probe(descent)
        near_multiplier = None if nearest.minimiser is None else nearest.minimiser.multiplier
        try:
            theta, multiplier, bits = rough_minimiser(
                objective, digits, nearest.theta, nearest.bits, near_multiplier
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
        witness = CellWitness(columns, rest, first)
        return Probe(proof("cell/1", bits + 32, witness), least, theta, bits, witness)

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
