"""Rigorous integrals over half of the unit sphere (Lemma 15 of docs/soundness.md).

A function passed here must be real on the line, and not finite on a ball where it is not analytic.
``tolerance`` is the error aimed at. The result encloses the integral in any case.
"""

from collections.abc import Callable
from typing import Any

from flint import acb, arb

Function = Callable[[Any], Any]


def area(dimension: int) -> arb:
    """Of the unit sphere in R^dimension."""
    half = arb(dimension) / 2
    return 2 * arb.pi() ** half / half.gamma()


def integral(integrand: Callable[[acb, acb, bool], Any], end: arb, **options: Any) -> arb:
    """Over the angles from 0. The integrand gets the sine, the cosine, and FLINT's flag."""
    raised: list[BaseException] = []

    def guarded(angle: acb, analytic: bool) -> Any:
        try:
            return acb(0) if raised else integrand(*angle.sin_cos(), analytic)
        except BaseException as error:  # noqa: BLE001  (it cannot pass through FLINT)
            raised.append(error)
            return acb(0)

    found: arb = acb.integral(guarded, 0, end, **options).real
    if raised:
        raise raised[0]
    return found


def _quadrant(integrand: Callable[[acb, acb, bool], Any], tolerance: arb) -> arb:
    if not tolerance.is_finite():  # As for the hinge. FLINT would search until its own limit.
        return arb.nan()
    return integral(integrand, arb.pi() / 2, abs_tol=tolerance, rel_tol=tolerance.min(2.0**-20))


def half_sphere(f: Function, cosine: arb, sine: arb, dimension: int, tolerance: arb) -> arb:
    """The integral of f(u . x) over the unit x with v . x >= 0, given the angle between u and v."""
    if dimension == 1:
        return arb(f(cosine))
    if dimension == 2:
        return _quadrant(
            lambda s, c, _: f(cosine * c + sine * s) + f(cosine * c - sine * s), tolerance
        )
    if not cosine >= 0:
        mirrored = _acute(lambda t: f(-t), (-cosine).nonnegative_part(), sine, dimension, tolerance)
        if cosine <= 0:
            return mirrored
        return mirrored.union(_acute(f, cosine.nonnegative_part(), sine, dimension, tolerance))
    return _acute(f, cosine, sine, dimension, tolerance)


def _acute(f: Function, cosine: arb, sine: arb, dimension: int, tolerance: arb) -> arb:
    """The half around u, and then the change as one lune is traded for the opposite one."""

    def traded(s: acb, c: acb, analytic: bool) -> Any:
        edge = cosine * s
        squared = edge * edge + c * c
        radius = squared.sqrt(analytic=True)
        if dimension % 2:
            width = ((edge + c * acb(0, 1)) / radius).log(analytic=True) * acb(0, -1)
        else:
            width = radius - edge
        for m in range(2 - dimension % 2, dimension - 3, 2):
            width = (m * squared * width - edge * power(c, m)) / (m + 1)
        if not (analytic or width.is_finite()):
            width = acb(arb(0, 2))  # On the real line it is between 0 and pi/2.
        return (f(-sine * s) - f(sine * s)) * width * sine * c

    aligned = _quadrant(lambda s, c, _: f(c) * power(s, dimension - 2), tolerance)
    return area(dimension - 1) * aligned + area(dimension - 2) * _quadrant(traded, tolerance)


def turning_rate(slope: Function, q: arb, dimension: int, tolerance: arb) -> arb:
    """The derivative of a voter's loss in the angle to theta, divided by q = |theta| * its sine."""
    if dimension == 1:
        return arb(0)
    inner = _quadrant(
        lambda s, c, _: (slope(q * s) + slope(-q * s)) * power(c, dimension - 1), tolerance
    )
    return area(dimension) / (2 * arb.pi()) * inner


def power(base: acb, exponent: int) -> acb:
    """By products, because python-flint gives nan for a power of a ball around zero."""
    if exponent < 2:
        return base if exponent else acb(1)
    half = power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half
