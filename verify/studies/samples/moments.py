"""The curvature of the loss and the covariance of its gradient, enclosed.

The letters are those of docs/samples.md: t = |u . x| for a uniform unit x, in n >= 2 dimensions.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flint import acb, arb

from verify.kernel.uniform.integrals import area, integral, power
from verify.kernel.vectors import ball_dot
from verify.model.losses import BRADLEY_TERRY
from verify.studies.samples.limit import Limit, norm

_AIM = {"rel_tol": 2.0**-24, "abs_tol": 2.0**-110, "use_heap": True}
_TAIL = 80  # The margin from which the loss hardly curves.
sigmoid: Callable[[Any], Any] = BRADLEY_TERRY.slope


class Dissent(NamedTuple):
    """A voter's share, its angle to u, and the unit vector across u to which it leans.

    ``side`` is None where the voter cannot be told apart from u or -u.
    """

    share: arb
    angle: arb
    side: list[arb] | None


class Covariance(NamedTuple):
    """Bounds on the gradient's covariance: along u, across it, and between the two."""

    along: arb
    across: arb
    mixed: arb

    def largest(self, stretch: arb) -> arb:
        """A bound on its largest eigenvalue, once the axis u is stretched by this factor."""
        along = stretch**2 * self.along
        return (along + self.across + norm([along - self.across, 2 * stretch * self.mixed])) / 2


def second_moments(f: Callable[[acb], Any], length: arb, n: int) -> tuple[arb, arb]:
    """The eigenvalues of E[f(t) x x^T], along u and across it.

    The function must lie between 0 and exp(-length * t), and must not be finite on a ball where it
    is not analytic. Its far tail is bounded, since balls would have to be tiny to integrate it.
    """
    density, end, tail = 2 * area(n - 1) / area(n), arb.pi() / 2, arb(0)
    if length > 2 * _TAIL:
        end = (_TAIL / length).mid()
        tail = tail.union((-length * end.sin()).exp())
    along = integral(lambda s, c, _: f(s) * s * s * power(c, n - 2), end, **_AIM)
    across = integral(lambda s, c, _: f(s) * power(c, n), end, **_AIM)
    return density * along + tail, density * across / (n - 1) + tail


def rise(start: Any, step: Any) -> Any:
    """sigmoid(start + step) - sigmoid(start), in a form that does not cancel."""
    return -sigmoid(-start) * sigmoid(start + step) * (-step).expm1()


def dissents(limit: Limit) -> list[Dissent]:
    along, found = limit.direction(), []
    for share, unit in limit.voters():
        cosine = ball_dot(along, unit)
        rest = [v - cosine * u for v, u in zip(unit, along, strict=True)]
        sine = norm(rest)
        # Unlike atan2 of the sine and cosine, this has no jump at the angle pi.
        pairs = list(zip(unit, along, strict=True))
        half = arb.atan2(norm([v - u for v, u in pairs]), norm([v + u for v, u in pairs]))
        found.append(Dissent(share, 2 * half, [x / sine for x in rest] if sine > 0 else None))
    return found


def _wedge(steepness: arb, angle: arb, n: int) -> Covariance:
    """What one voter adds, on the comparisons that it labels against the limit."""

    def part(weight: Callable[[acb, acb], Any]) -> arb:
        found = integral(lambda s, c, _: (steepness * s).tanh() * weight(s, c), angle, **_AIM)
        return 2 * found / (n * arb.pi())

    along, across = part(lambda s, _: s * s), part(lambda _, c: c * c)
    if n > 2:
        across = across.max((along + across) / 2)
    return Covariance(along, across, part(lambda s, c: s * c))


def covariance(length: arb, voters: Sequence[Dissent], n: int) -> Covariance:
    radius = 3 * arb.pi().sqrt() / 4 * arb(n / 2 + 1).gamma() / arb(n / 2 + 1.5).gamma()
    along, across = second_moments(lambda t: power(sigmoid(-length * t), 2), length, n)
    mixed, sideless = [arb(0)] * n, arb(0)
    for share, angle, side in voters:
        wedge = _wedge(length * radius / 2, angle, n)
        along += share * wedge.along
        across += share * wedge.across
        if side is None:
            sideless += share * abs(wedge.mixed)
        else:
            mixed = [x + share * wedge.mixed * e for x, e in zip(mixed, side, strict=True)]
    return Covariance(along, across, norm(mixed) + sideless)
