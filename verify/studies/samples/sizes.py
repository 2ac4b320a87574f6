"""The number of samples that brings the estimate within an angle of the limit.

This is Theorem 1 of docs/samples.md, with its letters.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from math import exp, inf
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq
from scipy.optimize import minimize_scalar

from verify.model.errors import LimitError, UndecidedError
from verify.studies.samples.limit import BITS, Limit
from verify.studies.samples.moments import covariance, dissents, rise, second_moments, sigmoid

_BITS = 128
_MOST_DIGITS = 300
_CURVATURE_SHARES = (fmpq(1, 100), fmpq(1, 25), fmpq(1, 10), fmpq(1, 4))  # Of delta.
_CELLS = (*(fmpq(7, 8) ** j for j in range(128)), fmpq(0))  # Of t, from 1 down.


class Size(NamedTuple):
    samples: int
    constants: Mapping[str, arb]


class Ellipsoid(NamedTuple):
    """Its half axes, the curvature and variance in it, and the most that a sample adds to each."""

    A: arb
    B: arb
    mu: arb
    v: arb
    L: arb
    b: arb


class Risks(NamedTuple):
    """``delta_2`` is the risk for the curvature. ``k`` and ``M`` spend the rest on the gradient."""

    delta_2: arb
    k: arb
    M: arb


def short_axis_squared(length: Any, sine: Any, stretch: Any) -> Any:
    """B^2, for the ellipsoid with A = stretch * B that touches the cone of this angle."""
    return (length * sine) ** 2 / (1 + (stretch**2 - 1) * sine**2)


def gradient_size(mu: Any, v: Any, b: Any, k: Any, margin: Any) -> Any:
    """G, the size at which the mean gradient is shorter than mu."""
    return k**2 * v / (2 * margin * mu**2) + k * b / (3 * mu)


def sphere_mean(k: arb, n: int) -> arb:
    """A partial sum, and so a lower bound, of the series for E exp(k x_1) on the unit sphere."""
    total, term, j = arb(1), arb(1), 0
    while term * 2**40 > total:
        j += 1
        term *= k * k / (2 * j * (n + 2 * j - 2))
        total += term
    return total


def risks_to_try(n: int, delta: fmpq) -> Iterator[Risks]:
    """Any k with M > 0 is sound. These are around the best one for a Gaussian."""
    rarity = -arb(delta).log() + fmpq(1, 2)
    excess = 2 * (n * rarity).sqrt() + 2 * rarity
    for tenths in range(4, 12):
        k = (((n + excess) * excess).sqrt() * tenths / 10).mid()
        mean = sphere_mean(k, n)
        for share in _CURVATURE_SHARES:
            if (margin := ((1 - share) * delta * mean).log()) > 0:
                yield Risks(arb(share * delta), k, margin)


def _enough(shape: Ellipsoid, risks: Risks, n: int) -> arb:
    """An upper bound on the theorem's size."""
    for_gradient = gradient_size(shape.mu, shape.v, shape.b, risks.k, risks.M)
    for_curvature = 2 * shape.L * (n / risks.delta_2).log() / shape.mu
    size: arb = (for_gradient.sqrt() + for_curvature.sqrt()) ** 2
    return size.upper() if shape.mu > 0 and size.is_finite() else arb(inf)


def _rounded_up(size: arb) -> int:
    if not size.is_finite():
        raise UndecidedError("the constants of the sample bound could not be enclosed")
    if not size < 10**_MOST_DIGITS:
        raise LimitError("", f"the bound needs more than 1e{_MOST_DIGITS} comparisons")
    return int(size.upper().fmpq().ceil())


class Bound:
    """The bound for one set of voters, whose limit is a reward of this length, above 0."""

    def __init__(self, limit: Limit, length: arb) -> None:
        self.n, self.length = limit.dimension, length
        if self.n > 1:
            with ctx.workprec(BITS):
                voters = dissents(limit)
            with ctx.workprec(_BITS):
                self.covariance = covariance(length, voters, self.n)
                widest = reduce(arb.max, (voter.angle for voter in voters))
                self.most_disputed = widest.min(arb.pi() / 2).sin()

    def samples(self, sine: arb, delta: fmpq) -> Size:
        """Enough for an angle with this sine."""
        if self.n == 1:
            return self._on_a_line(delta)
        with ctx.workprec(_BITS):
            size, shape, risks = self._best(sine, list(risks_to_try(self.n, delta)))
            return Size(_rounded_up(size), {"sine": sine, **shape._asdict(), **risks._asdict()})

    def _best(self, sine: arb, choices: Sequence[Risks]) -> tuple[arb, Ellipsoid, Risks]:
        """Floats choose the stretch, as any from 1 up is sound."""
        tried: list[tuple[arb, Ellipsoid, Risks]] = []

        def cost(log_stretch: float) -> float:
            shape = self.ellipsoid(sine, arb(max(1.0, exp(log_stretch))))
            tried.extend((_enough(shape, risks, self.n), shape, risks) for risks in choices)
            return min(float(size.log()) for size, _, _ in tried[-len(choices) :])

        cost(0)
        longest = float((2 + self.length).log())
        minimize_scalar(cost, bounds=(0, longest), method="bounded", options={"xatol": 0.02})
        return min(tried, key=lambda entry: entry[0])

    def ellipsoid(self, sine: arb, stretch: arb) -> Ellipsoid:
        length, excess = self.length, stretch**2 - 1
        short = short_axis_squared(length, sine, stretch).sqrt()

        def reach(t: arb | fmpq) -> arb:
            found: arb = short * (1 + excess * t * t).sqrt()
            return found

        def secant(t: Any) -> Any:
            step = short * (1 + excess * t * t).sqrt(analytic=True)
            return rise(length * t, step) / step

        along, across = second_moments(secant, length, self.n)
        curvature = short**2 * (stretch**2 * along).min(across)
        variance = short**2 * self.covariance.largest(stretch)
        most_curved = arb(0)
        longest = reach(self.most_disputed) * sigmoid(length * self.most_disputed)
        for high, low in pairwise(_CELLS):
            step = reach(high)
            most_curved = most_curved.max(step * rise(length * low, step))
            longest = longest.max(step * sigmoid(-length * low))
        return Ellipsoid(stretch * short, short, curvature, variance, most_curved, longest)

    def _on_a_line(self, delta: fmpq) -> Size:
        """The sign is right if most samples, but not all, come from the heavier side."""
        with ctx.workprec(BITS):
            heavier = sigmoid(self.length)
            rate = (self.length / 2).cosh().log().min(-heavier.log())
            return Size(_rounded_up(arb(2 / delta).log() / rate), {"p": heavier})


def sine_at_distance(epsilon: fmpq) -> arb:
    """Of the angle between two unit vectors that are this far apart."""
    with ctx.workprec(_BITS):
        return epsilon * arb(1 - epsilon**2 / 4).sqrt()
