"""How each comparison's weight moves a margin at the optimum. Nothing here is certified."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy

import numpy as np
from flint import arb, ctx

from verify.kernel.objective import Objective
from verify.kernel.profile import Pair
from verify.kernel.witness import real
from verify.model.certificate import Certificate
from verify.model.losses import HINGE, SQUARED
from verify.model.symbolic import ball
from verify.solvers.floats import Array, to_floats
from verify.solvers.large import LargeNewton
from verify.solvers.line_search import StallError
from verify.solvers.newton import Newton


class Influence:
    """Raising log(weight j) by t moves margin p by t * a_p . H^-1 a_j * weight_j * slope_j.

    The margins are those of the comparisons, and then of the ``others``, which nobody holds.
    """

    def __init__(
        self,
        objective: Objective,
        theta: Sequence[arb],
        multiplier: arb,
        bits: int,
        others: Sequence[Pair] = (),
    ) -> None:
        self.objective, self.bits, self.theta, self._others = objective, bits, theta, others
        with ctx.workprec(bits):
            self._stiffness = (ball(objective.ridge) + multiplier).mid()
            arguments = objective.arguments(theta)
            self.margins = -to_floats([*arguments, *objective.features.arguments(others, theta)])
            kinked = objective.loss is HINGE
            slopes = to_floats(
                [arb(x > -1.0001) if kinked else objective.loss.slope(x) for x in arguments]
            )
        self._forces = to_floats(objective.weights) * slopes

    @classmethod
    def at(
        cls, objective: Objective, certificate: Certificate, others: Sequence[Pair] = ()
    ) -> "Influence":
        """At the minimiser that a certificate for this problem has found."""
        witness, width = certificate.witness, objective.features.width
        with ctx.workprec(bits := int(witness["precision"])):
            theta = [ball(real(t, "")).mid() for t in witness.get("theta", [0] * width)]
            return cls(objective, theta, ball(real(witness.get("multiplier", 0), "")), bits, others)

    def on(self, positions: Sequence[int]) -> Array:
        """A row for each of these margins, and a column for each comparison."""
        return np.array(list(self.rows(positions)))

    def rows(self, positions: Sequence[int]) -> Iterator[Array]:
        smooth, features, done = copy(self.objective), self.objective.features, 0
        if smooth.loss is HINGE:  # It has no curvature, so that of a square stands in.
            smooth.loss = SQUARED
        with ctx.workprec(self.bits):
            newton = Newton(smooth)
        with suppress(StallError):  # Then floats are not enough.
            if newton.floats is not None and max(positions, default=0) < len(smooth.pairs):
                for row in newton.floats.couplings(self.theta, self._stiffness, positions):
                    done += 1
                    yield row * self._forces
                return
        with ctx.workprec(self.bits):
            solve = newton.hessian.solver(self.theta, self._stiffness)
            pairs = [*smooth.pairs, *self._others]
            vectors = features.vectors([pairs[j] for j in positions[done:]])
            found = [to_floats(smooth.arguments(solve(list(map(ball, x))))) for x in vectors]
        yield from (row * self._forces for row in found)


def large_influences(newton: LargeNewton, positions: Sequence[int]) -> Iterator[Array]:
    """The same rows, at the optimum that was found for a large array."""
    forces = newton.weights * newton.slope(newton.arguments)
    return (row * forces for row in newton.couplings(positions))
