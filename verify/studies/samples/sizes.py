"""The number of samples that brings the estimate within an angle of the limit."""

from collections.abc import Mapping
from itertools import pairwise
from math import exp, inf
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq
from scipy.optimize import minimize_scalar

from verify.model.errors import LimitError, UndecidedError
from verify.model.losses import BRADLEY_TERRY
from verify.studies.claims.sample_sizes import least_size
from verify.studies.samples.limit import BITS, Limit
from verify.studies.samples.moments import covariance, rise, second_moments, sigmoid, voter_angles

_BITS = 128
_MOST_DIGITS = 300
_CURVATURE_RISK = fmpq(1, 10)  # The share of delta for the curvature. The gradient has the rest.
_CELLS = (*(fmpq(7, 8) ** j for j in range(128)), fmpq(0))  # Of t, from 1 down.


class Size(NamedTuple):
    samples: int
    constants: Mapping[str, arb]


def _sphere_mean(k: arb, n: int) -> arb:
    """A partial sum, and so a lower bound, of the series for E exp(k x_1) on the unit sphere."""
    total, term, j = arb(1), arb(1), 0
    while term * 2**40 > total:
        j += 1
        term *= k * k / (2 * j * (n + 2 * j - 2))
        total += term
    return total


def tail_constants(n: int, risk: fmpq) -> tuple[arb, arb]:
    """The theorem's k and M. Any k is sound, and this one is about the best for a Gaussian."""
    rarity = -arb(risk).log()
    excess = 2 * (n * rarity).sqrt() + 2 * rarity
    k = ((n + excess) * excess).sqrt().mid()
    return k, (risk * _sphere_mean(k, n)).log()


def _log_size(constants: Mapping[str, arb]) -> float:
    size = constants["size"]
    return float(size.upper().log()) if size.is_finite() else inf


class Bound:
    """The bound for one set of voters, whose limit is a reward of this length, above 0."""

    def __init__(self, limit: Limit, length: arb) -> None:
        self.n, self.length = limit.dimension, length
        if self.n > 1:
            with ctx.workprec(BITS):
                angles = voter_angles(limit)
            with ctx.workprec(_BITS):
                self.covariance = covariance(length, angles, self.n)

    def samples(self, sine: arb, delta: fmpq) -> Size:
        """Enough for an angle with this sine. Floats choose the stretch, as any is sound."""
        if self.n == 1:
            return self._on_a_line(delta)
        with ctx.workprec(_BITS):
            tail = tail_constants(self.n, (1 - _CURVATURE_RISK) * delta)
            tried = [self.constants(sine, delta, arb(1), tail)]

            def cost(log_stretch: float) -> float:
                tried.append(self.constants(sine, delta, arb(exp(log_stretch)), tail))
                return _log_size(tried[-1])

            longest = float((2 + self.length).log())
            minimize_scalar(cost, bounds=(0, longest), method="bounded", options={"xatol": 0.02})
            best = min(tried, key=_log_size)
            size = best.pop("size")
            if not size.is_finite():
                raise UndecidedError("the constants of the sample bound could not be enclosed")
            if not size < 10**_MOST_DIGITS:
                raise LimitError("", f"the bound needs more than 1e{_MOST_DIGITS} comparisons")
            return Size(int(size.upper().ceil().fmpz()), {"sine": sine, **best})

    def constants(
        self, sine: arb, delta: fmpq, stretch: arb, tail: tuple[arb, arb]
    ) -> dict[str, arb]:
        """The theorem's constants, and its size, for an ellipsoid with A = stretch * B >= B."""
        n, length, (k, margin) = self.n, self.length, tail
        excess = stretch**2 - 1
        short = length * sine / (1 + excess * sine**2).sqrt()
        long = stretch * short

        def secant(t: Any) -> Any:
            reach = short * (1 + excess * t * t).sqrt(analytic=True)
            return rise(length * t, reach) / reach

        along, across = second_moments(secant, n)
        curvature = (long**2 * along).min(short**2 * across)
        variance = short**2 * self.covariance.largest(stretch)
        largest = arb(0)
        for high, low in pairwise(_CELLS):
            reach = short * (1 + excess * high**2).sqrt()
            largest = largest.max(reach * rise(length * low, reach))
        for_gradient = k**2 * variance / (2 * margin * curvature**2) + k * long / (3 * curvature)
        for_curvature = 2 * largest * arb(n / (_CURVATURE_RISK * delta)).log() / curvature
        size = (for_gradient.sqrt() + for_curvature.sqrt()) ** 2
        return {
            "size": size if curvature > 0 and margin > 0 else arb.nan(),
            "A": long,
            "B": short,
            "mu": curvature,
            "v": variance,
            "L": largest,
            "k": k,
            "M": margin,
        }

    def _on_a_line(self, delta: fmpq) -> Size:
        """The sign is right if most samples, but not all, come from the heavier side."""
        with ctx.workprec(BITS):
            tie, heavier = -(self.length / 2).cosh().log(), sigmoid(self.length)
            size = least_size(lambda k: (k * tie).exp() + (k * heavier.log()).exp(), 1, delta)
        return Size(size, {"p": heavier})

    def plain(self, sine: arb, delta: fmpq) -> arb:
        """The bound from the worst gradient and the least curvature in a ball, for comparison."""
        with ctx.workprec(_BITS):
            n, radius = self.n, self.length * sine
            least = BRADLEY_TERRY.curvature(self.length + radius)
            for_gradient = 8 * n**2 * arb(4 / delta).log() / (least * radius) ** 2
            return for_gradient.max(2 * n * arb(2 * n / delta).log() / (1 - arb(2).log()))


def sine_at_distance(epsilon: fmpq) -> arb:
    """Of the angle between two unit vectors that are this far apart."""
    with ctx.workprec(_BITS):
        return epsilon * arb(1 - epsilon**2 / 4).sqrt()
