"""The BFGS method, for functions whose gradient is costly and whose Hessian is not at hand."""

from collections.abc import Sequence

from flint import arb

from verify.kernel.vectors import ball_dot
from verify.solvers.newton import Gradient, descend, moved

_MOST_STEPS = 200


class Secants:
    """The curvature seen so far. It is kept from one accuracy to the next."""

    def __init__(self, stiffness: arb) -> None:
        self.stiffness = stiffness
        self.pairs: list[tuple[list[arb], list[arb]]] = []

    def _step(self, gradient: Sequence[arb]) -> list[arb]:
        step, shares = [-g for g in gradient], []
        for move, change in reversed(self.pairs):
            shares.append(ball_dot(move, step) / ball_dot(move, change))
            step = moved(step, -shares[-1], change)
        step = [s / self.stiffness for s in step]
        for move, change in self.pairs:
            step = moved(step, shares.pop() - ball_dot(change, step) / ball_dot(move, change), move)
        return [s.mid() for s in step]

    def minimise(self, gradient_at: Gradient, point: list[arb], bits: int) -> list[arb]:
        """Stop when the gradient is about 2^-bits of its natural size."""
        last = point, [arb(0)] * len(point)

        def advice(point: list[arb], gradient: list[arb]) -> tuple[list[arb], bool]:
            nonlocal last
            move, change = moved(point, -1, last[0]), moved(gradient, -1, last[1])
            if ball_dot(move, change) > 0:
                self.pairs.append((move, change))
            last, size = (point, gradient), ball_dot(gradient, gradient).sqrt().mid()
            if size <= self.stiffness * ball_dot(point, point).sqrt().min(1) * arb(2) ** (4 - bits):
                return [arb(0)] * len(point), True
            return self._step(gradient), False

        return descend(gradient_at, advice, point, _MOST_STEPS, slack=3)
