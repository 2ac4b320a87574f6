"""The algebraic steps of the paper's proofs, which hold for every loss and every degree.

Each function gives expressions that must simplify to zero. Where a step sums over candidates, both
sides add up term by term, so one candidate of each kind stands for any number of them.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy
from sympy import cos, diff, pi, sin, symbols

from verify.studies.claims.statement import Cases, Outcome, insist


def prove_zero(expressions: dict[str, Any]) -> list[str]:
    """The names of the identities, all of which SymPy has confirmed."""
    for name, expression in expressions.items():
        insist(sympy.simplify(sympy.expand(expression)) == 0, f"this is an identity: {name}")
    return list(expressions)


def by_sympy(steps: Callable[[], dict[str, Any]]) -> Callable[[Cases], Outcome]:
    """The check of a statement that is these identities and no more."""
    return lambda _: Outcome("all cases", None, {"identities": prove_zero(steps())})


def _with_derivative(derivative: Any) -> Any:
    """A function about which nothing is known but its derivative."""
    return type("f", (sympy.Function,), {"fdiff": lambda self, _=1: derivative(self.args[0])})


_slope = sympy.Function("slope")
_f = _with_derivative(_slope)


def three_candidates() -> dict[str, Any]:
    """All voters put a over b. They put c last, between them, or first."""
    a, b, c, last, between, first = symbols("a b c last between first")

    def ranking(x: Any, y: Any, z: Any) -> Any:
        return _f(y - x) + _f(z - x) + _f(z - y)

    loss = last * ranking(a, b, c) + between * ranking(a, c, b) + first * ranking(c, a, b)
    terms = (
        2 * (last + between + first) * _slope(b - a)
        + last * (_slope(c - a) - _slope(c - b))
        + between * (_slope(c - a) + _slope(b - c))
        + first * (_slope(b - c) - _slope(a - c))
    )
    return {"the terms of dL/db - dL/da": diff(loss, b) - diff(loss, a) - terms}


def increasing_rewards() -> dict[str, Any]:
    """Here f is the paper's h. r_i = a and r_(i+1) = b have the masses u and v.

    The candidates below them have the mass p, and those above the mass q.
    """
    a, b, low, high, u, v, p, q = symbols("a b low high u v p q")
    below = p * (u * _f(low - a) + v * _f(low - b))
    above = q * (u * _f(a - high) + v * _f(b - high))
    loss = u * v * _f(a - b) + below + above + p * q * _f(low - high)
    terms = (
        (u + v) * _slope(a - b)
        + p * (_slope(low - b) - _slope(low - a))
        + q * (_slope(a - high) - _slope(b - high))
    )
    alpha, x = symbols("alpha x")
    mixed = alpha * _f(x) + (1 - alpha) * _f(-x)
    return {
        "h'(0) = (2*alpha - 1) loss'(0)": diff(mixed, x).subs(x, 0) - (2 * alpha - 1) * _slope(0),
        "the partial derivatives add up to 0": sum(diff(loss, r) for r in (low, a, b, high)),
        "the difference of neighbouring partial derivatives, each over its mass": (
            diff(loss, a) / u - diff(loss, b) / v - terms
        ),
    }


def squared_closed_form() -> dict[str, Any]:
    alpha, x = symbols("alpha x")
    i, k, m = symbols("i k m", integer=True, positive=True)
    slope = sympy.Lambda(x, diff(alpha * (1 + x) ** 2 + (1 - alpha) * (1 - x) ** 2, x))
    r = sympy.Lambda(k, (2 * alpha - 1) * (2 * k - 1) / (m + 1))
    below = sympy.summation(slope(r(k) - r(i)), (k, 2, i - 1))
    above = sympy.summation(slope(r(i) - r(k)), (k, i + 1, m))
    name = "under the squared loss, r*_i = (2*alpha - 1)(2i - 1)/(m + 1) is stationary for every m"
    return {name: -2 * slope(-r(i)) - below + above}


def positions(place: Any) -> dict[str, Any]:
    """``place`` gives a candidate's coordinates from its reward and its line."""
    reward, line, rise, step = symbols("reward line rise step")
    x, y = place(reward, line)
    next_x, next_y = place(reward + rise, line + step)
    return {
        "-x - y is the reward": -x - y - reward,
        "x grows by the rise in r* plus that in j": next_x - x - (rise + step),
        "y falls by twice the rise in r* plus that in j": y - next_y - (2 * rise + step),
    }


def parallel_lines(place: Any) -> dict[str, Any]:
    """With u = y + 2x, line j is u = j."""
    reward, u = symbols("reward u")
    j, n, degree = symbols("j n d", integer=True, positive=True)
    x, y = place(reward, j)
    division = u ** (n + 1) - j ** (n + 1) - u * (u**n - j**n) - j**n * (u - j)
    at_origin = sympy.product(-j, (j, 1, degree)) - (-1) ** degree * sympy.factorial(degree)
    return {
        "the point is on y = j - 2x": y + 2 * x - j,
        "u - j divides u^(n + 1) - j^(n + 1) if it divides u^n - j^n": division,
        "the product of the d lines' equations is (-1)^d d! at the origin": at_origin,
    }


def tail(delta: Any, degree: Any) -> Any:
    """The sum of (k + 1) delta^k over all k above the degree."""
    return delta ** (degree + 1) * (degree + 2 - (degree + 1) * delta) / (1 - delta) ** 2


def near_the_origin() -> dict[str, Any]:
    """There are k + 1 monomials of degree k, and each is delta^k at c0."""
    delta, k = symbols("delta", positive=True), symbols("k", integer=True, positive=True)
    name = "the sum of (k + 1) delta^k telescopes, for every degree"
    return {name: tail(delta, k - 1) - tail(delta, k) - (k + 1) * delta**k}


def prove_margin(radius: Fraction, reach: Fraction) -> str:
    """Up to delta = reach, every polynomial within the radius of -x - y is negative at c0."""
    delta, room = symbols("delta room")
    highest = -2 * (1 - radius) * delta + radius * tail(delta, 1)
    cleared = sympy.cancel(-highest * (1 - delta) ** 2 / delta)
    coefficients = sympy.Poly(cleared.subs(delta, reach - room), room).all_coeffs()
    name = f"with epsilon = {radius}, the bound on p(c0) is negative for 0 < delta <= {reach}"
    insist(reach < 1 and all(c > 0 for c in coefficients), name)
    return name


def turning() -> dict[str, Any]:
    """The integral of loss(-a*cos(psi - phi)) over a half circle, through its antiderivative."""
    a, phi, psi = symbols("a phi psi")
    loss = sympy.Function("loss")
    antiderivative = _with_derivative(lambda u: loss(-a * cos(u)))
    integral = antiderivative(pi / 2 - phi) - antiderivative(-pi / 2 - phi)
    rate = loss(a * sin(phi)) - loss(-a * sin(phi))
    at_zero = sympy.integrate(diff(_f(-a * cos(psi - phi)), a).subs(a, 0), (psi, -pi / 2, pi / 2))
    return {
        "dI/dphi = loss(a sin phi) - loss(-a sin phi)": diff(integral, phi) - rate,
        "dI/da = -2 slope(0) cos phi at a = 0": at_zero + 2 * _slope(0) * cos(phi),
    }


def growth() -> dict[str, Any]:
    """A unit theta is at the angle phi from a voter. p and q are coordinates of two voters."""
    phi, psi, p, q = symbols("phi psi p q")
    wrong_side = sympy.integrate(-cos(psi - phi), (psi, -pi / 2, phi - pi / 2))
    squares = (p + q) ** 2 + (p - q) ** 2 - 2 * (p**2 + q**2)
    return {
        "where it is positive on a half circle, -theta.x has the integral 1 - cos phi": (
            wrong_side - (1 - cos(phi))
        ),
        "|v + w|^2 + |v - w|^2 = 2|v|^2 + 2|w|^2": squares,
    }


def better_direction() -> dict[str, Any]:
    """theta and x are unit vectors at an angle, and theta' = (1 + delta)*theta + M*delta*x."""
    delta, big, angle = symbols("delta M angle")
    c = cos(angle)
    squared = (1 + delta + big * delta * c) ** 2 + (big * delta * sin(angle)) ** 2
    expansion = 1 + delta**2 * (1 + 2 * big * c + big**2) + delta * (2 + 2 * big * c)
    root = -(2 + 2 * big * c) / (1 + 2 * big * c + big**2)
    return {
        "the expansion of |theta'|^2": squared - expansion,
        "|theta'| = 1 at delta = -(2 + 2Mc)/(1 + 2Mc + M^2)": expansion.subs(delta, root) - 1,
    }
