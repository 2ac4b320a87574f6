"""The multiplier of a norm bound: the extra ridge that puts the minimiser on the sphere."""

from flint import arb, ctx

from verify.kernel.vectors import ball_dot
from verify.model import limits
from verify.model.symbolic import ball
from verify.solvers.hessian import mids
from verify.solvers.line_search import DivergenceError, StallError
from verify.solvers.newton import Newton, moved

_SETTLED = 2.0**-64


def onto_sphere(newton: Newton, theta: list[arb], multiplier: arb) -> tuple[list[arb], arb]:
    """Solve |theta(multiplier)| = bound by a safeguarded Newton iteration, from a guess."""
    objective = newton.objective
    bound, ridge = arb(objective.bound or 0), ball(objective.ridge).mid()
    tolerance = arb(2) ** (56 - ctx.prec)
    low, high, previous = arb(0), arb.pos_inf(), arb.pos_inf()
    for _ in range(200):
        stiffness = (ridge + multiplier).mid()
        if stiffness < arb(10) ** -limits.EXPONENT.most:
            raise DivergenceError("the loss is too flat at the norm bound; try a smaller bound")
        theta = newton.minimise(newton.rough_start(theta, stiffness), stiffness)
        norm = ball_dot(theta, theta).sqrt().mid()
        excess = (norm / bound - 1).mid()
        # A tiny multiplier magnifies rounding, so the excess may stop falling above the tolerance.
        if abs(excess) < tolerance or previous / 2 < abs(excess) < _SETTLED:
            return theta, multiplier
        previous = abs(excess)
        low, high = (multiplier, high) if excess > 0 else (low, multiplier)
        drift = newton.solver(theta, stiffness)(theta)  # Minus d theta / d multiplier.
        sensitivity = (ball_dot(theta, drift) / (norm * norm)).mid()
        if not sensitivity > 0 or (high - low < tolerance * low):
            break
        # 1/|theta| is nearly linear in the multiplier, unless the data is separable: then
        # |theta| is nearly linear in its logarithm.
        proposal = (multiplier + excess / sensitivity).mid()
        if not proposal > multiplier / 2:
            leap = (excess / (1 + excess) / sensitivity / multiplier).max(-ctx.prec // 4)
            proposal = (multiplier * leap.mid().exp()).mid()
        if not low < proposal < high:
            proposal = ((low * high).sqrt() if low > 0 else high / 16).mid()
        if proposal < multiplier:
            theta = moved(theta, multiplier * (multiplier / proposal).log(), mids(drift))
        multiplier = proposal
    raise StallError("the multiplier of the norm bound was not found")
