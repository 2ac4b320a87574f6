"""Witnesses of ``patch/1``: a minimiser, and how it moves with the parameters."""

from contextlib import suppress
from math import ceil

from flint import arb, ctx, fmpq

from verify.kernel.ranges.box import Box
from verify.kernel.ranges.cell import CellWitness, kept_columns
from verify.kernel.ranges.family import Varying
from verify.kernel.ranges.patch import Patch, PatchWitness
from verify.kernel.ranges.span import Span
from verify.kernel.witness import Proof
from verify.model.errors import CertificateError, UndecidedError
from verify.model.symbolic import Real
from verify.prove.probes import Probe
from verify.prove.proposal import decimal, proof

_Numbers = list[list[arb]]  # Each is a value and its slopes.
_PLAIN_BITS = 128  # A probe takes more than these only for more digits, or for bad conditioning.
_MOST_SHRINKINGS = 4


def shrunk(span: Span, share: fmpq) -> Span:
    """A span with the same middle."""
    middle, half = (span.low + span.high) / 2, (span.high - span.low) / 2 * share
    return Span(middle - half, middle + half, True)


class Tangent:
    """The probe must be in the middle of the box. It serves for any box with that middle."""

    def __init__(self, problem: Varying, box: Box, probe: Probe) -> None:
        self.problem, self.probe, self._bits = problem, probe, (probe.bits or 0) + 32
        self._numbers: _Numbers | None = None
        if probe.minimiser is not None:
            with suppress(CertificateError), ctx.workprec(self._bits):
                self._numbers = self._following(box, probe.minimiser)

    def _following(self, box: Box, minimiser: CellWitness) -> _Numbers:
        """The multiplier and theta, by the implicit function theorem."""
        share = fmpq(1, 2**40)
        patch = Patch(self.problem, tiny := tuple(shrunk(span, share) for span in box))
        values = [minimiser.multiplier, *minimiser.theta]
        numbers = [[arb(x), *(arb(0) for _ in box)] for x in values]
        if not minimiser.columns:
            return numbers
        table = patch.jet(kept_columns(self.problem.objective, minimiser.columns))
        theta = patch.affine(numbers[1:])
        _, frame, _, gradient = patch.gradient(table, theta, patch.affine(numbers[:1]))
        point, bound = theta.parts[0], self.problem.bound
        yielding = frame * frame.transpose() * point  # How theta falls as the multiplier rises.
        for i, span in enumerate(tiny, start=1):
            half = arb((span.high - span.low) / 2)
            slope, change = -frame * gradient.parts[i].mid().transpose() / half, arb(0)
            if bound is not None and minimiser.multiplier > 0:  # Then theta stays on the sphere.
                wanted = patch.jet([[bound * bound]]).parts[i][0, 0] / half / 2
                outward = (point.transpose() * slope)[0, 0] - wanted
                change = outward / (point.transpose() * yielding)[0, 0]
            moves = [change, *(slope - yielding * change).entries()]
            for number, move in zip(numbers, moves, strict=True):
                number[i] = move.mid()
        return numbers

    def proof(self, box: Box) -> Proof | None:
        if self.probe.minimiser is None:
            return self.probe.proposal
        if self._numbers is None:
            return None
        patch, (multiplier, *theta) = Patch(self.problem, box), self._numbers
        with suppress(UndecidedError), ctx.workprec(self._bits):
            digits = self._digits(box)
            if not patch.affine([[multiplier[0] * 0.99, *multiplier[1:]]]).whole[0, 0] >= 0:
                multiplier = [multiplier[0], *(arb(0) for _ in box)]
            if self.problem.bound is not None and theta:
                theta = _inside(patch, theta, self.problem.bound, digits)
            factor, *rest = (
                [decimal(x, digits) for x in number] for number in (multiplier, *theta)
            )
            return proof(
                "patch/1", self._bits, PatchWitness(self.probe.minimiser.columns, rest, factor)
            )
        return None

    def _digits(self, box: Box) -> int:
        """Enough that rounding is small beside the error of a straight line."""
        ranges = zip(box, self.problem.family.ranges, strict=True)
        least = min((s.high - s.low) / (asked.high - asked.low) for s, asked in ranges)
        wanted = 6 - 2 * float(arb(least).log_base(10)) + (self._bits - 32 - _PLAIN_BITS) * 0.3
        return min(ceil(wanted), self._bits * 3 // 10)


def _inside(patch: Patch, theta: _Numbers, bound: Real, digits: int) -> _Numbers:
    """A tangent leaves the sphere, so it is scaled down until it is within the norm bound."""
    for _ in range(_MOST_SHRINKINGS):
        room, square = patch.room(patch.affine(theta), bound), patch.ball(bound).mid() ** 2
        if (lack := (square * arb(10) ** (2 - digits) - room.lower()).mid()) < 0:
            break
        scale = (1 / (1 + 2 * lack / square).sqrt()).mid()
        theta = [[(x * scale).mid() for x in number] for number in theta]
    return theta
