"""A span for each parameter, and the sign of a formula there (Lemma 31 of docs/soundness.md)."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from flint import arb, ctx, fmpq

from verify.kernel.ranges.span import MOST_DERIVATIVES, Span
from verify.model.errors import UndecidedError
from verify.model.functions import derivative, substitute
from verify.model.symbolic import ONE, ZERO, Atom, Real, X, atoms, ball, numerator, term

Box: TypeAlias = tuple[Span, ...]


def with_span(box: Box, axis: int, span: Span) -> Box:
    return (*box[:axis], span, *box[axis + 1 :])


def halves(box: Box, axis: int, at: fmpq) -> tuple[Box, Box]:
    """The value ``at`` belongs to the lower half."""
    lower, upper = Span(box[axis].low, at, True), replace(box[axis], low=at)
    return with_span(box, axis, lower), with_span(box, axis, upper)


@dataclass(frozen=True)
class Axis:
    """One parameter, as a variable beside the others and beside the x of a loss."""

    atom: Atom
    all_atoms: tuple[Atom, ...]

    def derivative(self, value: Real) -> Real:
        if isinstance(value, fmpq):
            return ZERO
        known: dict[Atom, Real] = dict.fromkeys((*self.all_atoms, *atoms(X)), ZERO)
        return derivative(value, known | {self.atom: ONE})

    def at(self, value: Real, end: fmpq) -> Real:
        """Only where a ball has shown the value to be finite."""
        return substitute(value, end, self.atom)


class Variables:
    """The parameters of a box. Every sign of a formula in them is one for the whole box."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.atoms = tuple(Atom("parameter", ZERO, self.sign) for _ in box)
        self.values = [term([(a, 1)]) for a in self.atoms]
        self.axes = [Axis(a, self.atoms) for a in self.atoms]

    def balls(self, box: Box) -> dict[Atom, arb]:
        return {a: span.ball() for a, span in zip(self.atoms, box, strict=True)}

    def partials(self, value: Real) -> list[Real]:
        return [axis.derivative(value) for axis in self.axes]

    def sign(self, value: Real, depth: int = 0) -> int:
        if isinstance(value, fmpq):
            return (value > 0) - (value < 0)
        with ctx.workprec(256):
            enclosure = ball(value, None, self.balls(self.box))
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if numerator(value) == 0:
            return 0
        if enclosure.is_finite() and depth < MOST_DERIVATIVES:
            for found in self._by_monotony(value, depth + 1):
                return found
        raise UndecidedError("its sign may change within the ranges")

    def _by_monotony(self, value: Real, depth: int) -> Iterator[int]:
        for axis, span in zip(self.axes, self.box, strict=True):
            if (slope := axis.derivative(value)) == 0:
                continue
            with suppress(UndecidedError):
                left, right = (self.sign(axis.at(value, e), depth) for e in (span.low, span.high))
                if left == right or left == 0 or (right == 0 and not span.closed):
                    # This raises unless the value is constant or strictly monotone on each line.
                    self.sign(slope, depth)
                    yield left or right
