"""The BFGS method, for functions whose gradient is costly and whose Hessian is not at hand."""

from collections.abc import Callable, Sequence

from flint import arb

from verify.solvers.line_search import StallError, step_length
from verify.solvers.newton import inner, moved

Gradient = Callable[[Sequence[arb]], list[arb]]
_MOST_STEPS = 200


class Secants:
    """The curvature seen so far. It is kept from one accuracy to the next."""

    def __init__(self, stiffness: arb) -> None:
        self.stiffness = stiffness
        self.pairs: list[tuple[list[arb], list[arb]]] = []

    def _step(self, gradient: Sequence[arb]) -> list[arb]:
        step, shares = [-g for g in gradient], []
        for move, change in reversed(self.pairs):
            shares.append(inner(move, step) / inner(move, change))
            step = moved(step, -shares[-1], change)
        step = [s / self.stiffness for s in step]
        for move, change in self.pairs:
            step = moved(step, shares.pop() - inner(change, step) / inner(move, change), move)
        return [s.mid() for s in step]

    def minimise(self, gradient_at: Gradient, point: list[arb], bits: int) -> list[arb]:
        """Stop when the gradient is about 2^-bits of its natural size."""
        gradient = gradient_at(point)
        for _ in range(_MOST_STEPS):
            if not all(g.is_finite() for g in gradient):
                break
            size = inner(gradient, gradient).sqrt().mid()
            if size <= self.stiffness * inner(point, point).sqrt().min(1) * arb(2) ** (4 - bits):
                return point
            step, trials = self._step(gradient), list[tuple[list[arb], list[arb]]]()

            def slope(
                length: float,
                point: list[arb] = point,
                step: list[arb] = step,
                before: list[arb] = gradient,
                trials: list[tuple[list[arb], list[arb]]] = trials,
            ) -> float:
                trials.append((there := moved(point, length, step), gradient_at(there)))
                return float(inner(trials[-1][1], step) / abs(inner(before, step))) / 3

            step_length(slope)
            move, change = moved(trials[-1][0], -1, point), moved(trials[-1][1], -1, gradient)
            self.pairs += [(move, change)] if inner(move, change) > 0 else []
            point, gradient = trials[-1]
        raise StallError("the search for the minimiser did not settle")
