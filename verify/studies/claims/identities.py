"""The algebraic steps of the paper's proofs, which hold for every loss and every degree.

Each function gives expressions that must simplify to zero. Where a step sums over candidates, both
sides add up term by term, so one candidate of each kind stands for any number of them.
"""

from collections.abc import Callable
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
    return {
        "dL/db - dL/da is a sum of terms that are positive if r(a) <= r(b)": diff(loss, b)
        - diff(loss, a)
        - terms
    }


def increasing_rewards() -> dict[str, Any]:
    """Here f is the paper's h. r_i = a and r_(i+1) = b have p candidates below and q above."""
    a, b, low, high, p, q = symbols("a b low high p q")
    pair = 2 * _f(-a) + 2 * _f(-b) + _f(a - b)
    loss = pair + p * (_f(low - a) + _f(low - b)) + q * (_f(a - high) + _f(b - high))
    neighbours = (
        2 * (_slope(-a) - _slope(-b) - _slope(a - b))
        + p * (_slope(low - a) - _slope(low - b))
        + q * (_slope(b - high) - _slope(a - high))
    )
    whole = pair + 2 * _f(-high) + _f(a - high) + _f(b - high)
    lowest = -6 * _slope(-a) + 2 * sum(_slope(a - r) - _slope(-r) for r in (b, high))
    return {
        "the difference of neighbouring partial derivatives": diff(loss, b)
        - diff(loss, a)
        - neighbours,
        "the sum of all partial derivatives": 3 * diff(whole, a)
        + diff(whole, b)
        + diff(whole, high)
        - lowest,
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
    reward, line = symbols("reward line")
    x, y = place(reward, line)
    return {"-x - y is the reward": -x - y - reward, "the point is on y = j - 2x": y + 2 * x - line}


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
