"""A range of the variable x, and the sign of a formula over it (Lemma 13 of docs/soundness.md)."""

from dataclasses import dataclass

from flint import arb, ctx, fmpq

from verify.model.errors import UndecidedError
from verify.model.functions import derivative, substitute
from verify.model.symbolic import Real, ball, numerator, sign, varies

MOST_DERIVATIVES = 6


@dataclass(frozen=True)
class Span:
    """The x with low < x < high, and x = high too if ``closed``."""

    low: fmpq
    high: fmpq
    closed: bool

    def ball(self) -> arb:
        """It contains both ends."""
        return arb((self.low + self.high) / 2, (self.high - self.low) / 2)

    def sign(self, value: Real, depth: int = 0) -> int:
        """The one sign that the value has all over the span."""
        if not varies(value):
            return sign(value)
        with ctx.workprec(256):
            enclosure = ball(value, self.ball())
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        if numerator(value) == 0:
            return 0
        if enclosure.is_finite() and depth < MOST_DERIVATIVES:
            left, right = (sign(substitute(value, end)) for end in (self.low, self.high))
            if left == right or left == 0 or (right == 0 and not self.closed):
                # This raises unless the value is constant or strictly monotone.
                Span(self.low, self.high, False).sign(derivative(value), depth + 1)
                return left or right
        raise UndecidedError("its sign may change within the range")
