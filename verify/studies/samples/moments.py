"""The curvature of the loss and the covariance of its gradient, enclosed.

The letters are those of docs/samples.md: t = |u . x| for a uniform unit x, in n >= 2 dimensions.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from flint import acb, arb

from verify.kernel.uniform.integrals import _power, area
from verify.kernel.vectors import ball_dot
from verify.model.losses import BRADLEY_TERRY
from verify.studies.samples.limit import Limit, norm

_RELATIVE, _ABSOLUTE = 2.0**-24, 2.0**-110
sigmoid: Callable[[Any], Any] = BRADLEY_TERRY.slope


class Covariance(NamedTuple):
    """Bounds on the gradient's covariance: along u, across it, and between the two."""

    along: arb
    across: arb
    mixed: arb

    def largest(self, stretch: arb) -> arb:
        """A bound on its largest eigenvalue, once the axis u is stretched by this factor."""
        along = stretch**2 * self.along
        return (along + self.across + norm([along - self.across, 2 * stretch * self.mixed])) / 2


def _integral(integrand: Callable[[acb, acb], Any], end: arb) -> arb:
    """Over the angles from 0. The integrand gets the sine and the cosine.

    It must not be finite on a ball where it is not analytic.
    """
    found: arb = acb.integral(
        lambda angle, _: integrand(*angle.sin_cos()),
        0,
        end,
        rel_tol=_RELATIVE,
        abs_tol=_ABSOLUTE,
        use_heap=True,
    ).real
    return found


def second_moments(f: Callable[[acb], Any], n: int) -> tuple[arb, arb]:
    """The eigenvalues of E[f(t) x x^T], along u and across it."""
    density, quarter = 2 * area(n - 1) / area(n), arb.pi() / 2
    along = _integral(lambda s, c: f(s) * s * s * _power(c, n - 2), quarter)
    across = _integral(lambda s, c: f(s) * _power(c, n), quarter)
    return density * along, density * across / (n - 1)


def rise(start: Any, step: Any) -> Any:
    """sigmoid(start + step) - sigmoid(start), in a form that does not cancel."""
    return -sigmoid(-start) * sigmoid(start + step) * (-step).expm1()


def _wedge(steepness: arb, angle: arb, n: int) -> Covariance:
    """What one voter adds, on the comparisons that it labels against the limit."""

    def part(weight: Callable[[acb, acb], Any]) -> arb:
        found = _integral(lambda s, c: (steepness * s).tanh() * weight(s, c), angle)
        return found / (n * arb.pi())

    along, across = part(lambda s, _: 2 * s * s), part(lambda _, c: 2 * c * c)
    if n > 2:
        across = across.max((along + across) / 2)
    return Covariance(along, across, part(lambda s, c: 2 * s * c))


def voter_angles(limit: Limit) -> list[tuple[arb, arb]]:
    """Each voter's share, and its angle to the limit."""
    along, found = limit.direction(), []
    for share, unit in limit.voters():
        cosine = ball_dot(along, unit)
        sine = norm([v - cosine * u for v, u in zip(unit, along, strict=True)])
        angle = arb.atan2(sine, abs(cosine))  # Folded, since atan2 jumps at the angle pi.
        found.append((share, angle if cosine > 0 else _obtuse(angle, cosine)))
    return found


def _obtuse(folded: arb, cosine: arb) -> arb:
    return arb.pi() - folded if cosine < 0 else folded.union(arb.pi() - folded)


def covariance(length: arb, angles: list[tuple[arb, arb]], n: int) -> Covariance:
    radius = 3 * arb.pi().sqrt() / 4 * arb(n / 2 + 1).gamma() / arb(n / 2 + 1.5).gamma()
    along, across = second_moments(lambda t: _power(sigmoid(-length * t), 2), n)
    mixed = arb(0)
    for share, angle in angles:
        wedge = _wedge(length * radius / 2, angle, n)
        along += share * wedge.along
        across += share * wedge.across
        mixed += share * wedge.mixed
    return Covariance(along, across, mixed)
