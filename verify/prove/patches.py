"""Witnesses of ``patch/1``: a minimiser, and how it moves with the parameters."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil

from flint import arb, ctx, fmpq

from verify.kernel.ranges.box import Box
from verify.kernel.ranges.cell import CellWitness, kept_columns
from verify.kernel.ranges.family import Varying
from verify.kernel.ranges.patch import Patch, PatchWitness
from verify.kernel.ranges.span import Span
from verify.kernel.vectors import ball_dot
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, UndecidedError
from verify.model.symbolic import Real
from verify.prove.probes import Probe
from verify.prove.proposal import decimal, proof

_Numbers = list[list[arb]]  # Each is a value and its slopes.
_PLAIN_BITS = 128  # A probe takes more than these only for more digits, or for bad conditioning.
_TINY = fmpq(1, 2**40)
_SAFETY = 2  # The spread adds to the error that it has to cover.


def shrunk(span: Span, share: fmpq) -> Span:
    """A span with the same middle."""
    middle, half = (span.low + span.high) / 2, (span.high - span.low) / 2 * share
    return Span(middle - half, middle + half, True)


class Tangent:
    """The probe must be in the middle of the box. It serves for any box with that middle."""

    def __init__(self, problem: Varying, box: Box, probe: Probe) -> None:
        self.problem, self.probe, self._bits = problem, probe, (probe.bits or 0) + 32
        self._table: list[list[Real]] = []
        # The multiplier and then theta, at first with the multiplier held.
        self._numbers: _Numbers = []
        # How they change with the multiplier, and how that must change to stay on the sphere.
        self._yielding: list[arb] = []
        self._changes: list[arb] = []
        if probe.minimiser is not None:
            with suppress(CertificateError), ctx.workprec(self._bits):
                self._differentiate(box, probe.minimiser)

    def _differentiate(self, box: Box, minimiser: CellWitness) -> None:
        """By the implicit function theorem."""
        bound = self.problem.bound
        patch = Patch(self.problem, tiny := tuple(shrunk(span, _TINY) for span in box))
        self._table = kept_columns(self.problem.objective, minimiser.columns)
        still = [arb(0)] * (len(box) + (bound is not None))
        numbers = [[arb(x), *still] for x in (minimiser.multiplier, *minimiser.theta)]
        if minimiser.columns:
            theta, multiplier = patch.affine(numbers[1:]), patch.affine(numbers[:1])
            _, frame, _, gradient = patch.gradient(patch.vectors(self._table), theta, multiplier)
            point = theta.parts[0]
            yielding = -frame * frame.transpose() * point
            self._yielding = [arb(1), *yielding.mid().entries()]
            for i, span in enumerate(tiny, start=1):
                half = arb((span.high - span.low) / 2)
                slope = -frame * gradient.parts[i].mid().transpose() / half
                for number, entry in zip(numbers[1:], slope.mid().entries(), strict=True):
                    number[i] = entry
                if bound is not None:
                    wanted = patch.jet([[bound * bound]]).parts[i][0, 0] / half / 2
                    lack = wanted - (point.transpose() * slope)[0, 0]
                    self._changes.append((lack / (point.transpose() * yielding)[0, 0]).mid())
        self._numbers = numbers

    def proof(self, box: Box) -> Proof | None:
        if (minimiser := self.probe.minimiser) is None:
            return self.probe.proposal
        numbers, bound = self._numbers, self.problem.bound
        if not numbers:
            return None
        with suppress(CertificateError, UndecidedError), ctx.workprec(self._bits):
            bites = len(minimiser.columns) == self.problem.features.width
            if bound is not None and bites and self.problem.demands.pairs:
                numbers = self._across_sphere(Patch(self.problem, box), bound)
            digits = self._digits(box)
            factor, *theta = ([decimal(x, digits) for x in number] for number in numbers)
            return proof("patch/1", self._bits, PatchWitness(minimiser.columns, theta, factor))
        return None

    def _moved(self, changes: Sequence[arb]) -> _Numbers:
        """The numbers, if the multiplier's value and slopes change by so much."""
        return [
            [(x + change * rate).mid() for x, change in zip(number, changes, strict=True)]
            for number, rate in zip(self._numbers, self._yielding, strict=True)
        ]

    def _across_sphere(self, patch: Patch, bound: Real) -> _Numbers:
        """A spread of multipliers that holds the true one, about its tangent or else from 0."""
        multiplier, zero = self._numbers[0][0], arb(0)
        if multiplier > 0:
            following = self._moved([zero, *self._changes, zero])
            spread = _SAFETY * self._excess(patch, following, bound).abs_upper()
            numbers = self._moved([zero, *self._changes, spread])
            if patch.affine(numbers[:1]).whole[0, 0] > multiplier / 100:
                return numbers
        excess = self._excess(patch, self._numbers, bound)
        if multiplier == 0 and not excess.upper() > 0:
            return self._numbers
        half = ((multiplier + _SAFETY * excess.abs_upper()) / 2).mid()
        numbers = self._moved([half - multiplier, *(zero for _ in self._changes), half])
        numbers[0][0] = numbers[0][-1]
        return numbers

    def _excess(self, patch: Patch, numbers: _Numbers, bound: Real) -> arb:
        """About how far the multiplier may be from the one that reaches the sphere."""
        theta = patch.affine(numbers[1:])
        frame, distance = patch.enclose(
            patch.vectors(self._table), theta, patch.affine(numbers[:1])
        )
        rate = ball_dot([number[0] for number in numbers[1:]], self._yielding[1:]).mid()
        room = patch.room(theta, frame, distance, bound)
        rounding = arb(0, patch.ball(bound * bound) * arb(10) ** (2 - self._digits(patch.box)))
        return (room + rounding) / (2 * rate)

    def _digits(self, box: Box) -> int:
        """Enough that rounding is small beside the error of a straight line."""
        ranges = zip(box, self.problem.family.ranges, strict=True)
        least = min((s.high - s.low) / (asked.high - asked.low) for s, asked in ranges)
        wanted = 6 - 2 * float(arb(least).log_base(10)) + (self._bits - 32 - _PLAIN_BITS) * 0.3
        return min(ceil(wanted), self._bits * 3 // 10)
