"""The algebra of the CPPL thesis. Each function gives expressions that must simplify to zero."""

from typing import Any

import sympy
from sympy import cos, diff, exp, integrate, oo, pi, sin, sqrt, symbols

from verify.studies.claims import thesis_formulas as stated


def chord() -> dict[str, Any]:
    theta = symbols("theta", real=True)
    gap = stated.longest_chord(theta) - 2 * sin(theta / 2)
    squared = (cos(theta) - 1) ** 2 + sin(theta) ** 2
    return {
        "the squared chord is (2 sin(theta/2))^2": squared - 4 * sin(theta / 2) ** 2,
        "the gap theta - 2 sin(theta/2) is 0 at 0": gap.subs(theta, 0),
        "its derivative is the square 2 sin(theta/4)^2": diff(gap, theta) - 2 * sin(theta / 4) ** 2,
    }


def uniform_angle() -> dict[str, Any]:
    radius, angle = symbols("radius angle", positive=True)
    x, y = radius * sin(angle), radius * cos(angle)
    jacobian = -sympy.Matrix([x, y]).jacobian([radius, angle]).det()
    first, second = stated.VARIANCES
    density = stated.normal_density(x, 0, first) * stated.normal_density(y, 0, second)
    polar = sympy.simplify(density * jacobian)
    marginal = integrate(polar.subs(angle, 0), (radius, 0, oo))
    return {
        "the density in polar coordinates has no term in the angle": diff(polar, angle),
        "the angle has the density 1/(2 pi)": marginal - 1 / (2 * pi),
    }


def both_sides_hit() -> dict[str, Any]:
    """The chances that k draws miss one interval, and both, are (1 - r)^k and (1 - 2r)^k."""
    theta, delta = symbols("theta delta", positive=True)
    rate, k = theta / (4 * pi), stated.planar_size(theta, delta)
    return {"2 exp(-rk) = delta at the theorem's k": 2 * exp(-rate * k) - delta}


def equal_masses() -> dict[str, Any]:
    """Along its principal axes, a Gaussian density is a product of such factors."""
    x, mean = symbols("x mean", real=True)
    ours, theirs = symbols("ours theirs", positive=True)
    factors = {"g": stated.normal_density(x, mean, ours), "z": stated.dominated(x, theirs)}
    return {
        f"{name} has the integral 1": integrate(factor, (x, -oo, oo)) - 1
        for name, factor in factors.items()
    }


def least_density_ratio() -> dict[str, Any]:
    """On one axis, g has the variance s + t and z has s."""
    x, mean = symbols("x mean", real=True)
    s, t = symbols("s t", positive=True)
    exponent = x**2 / (2 * s) - (x - mean) ** 2 / (2 * (s + t))
    square = t * (x + s * mean / t) ** 2 / (2 * s * (s + t))
    name = "log(g/z) is a square plus the logarithm of the repair's c"
    return {name: exponent - square + mean**2 / (2 * t)}


def rearranged_hoelder() -> dict[str, Any]:
    """In logarithms: z of P_Z(E), g of P_G(E), m of the moment."""
    z, g, m, alpha = symbols("z g m alpha")
    lemma_gap = m / alpha + (1 - 1 / alpha) * g - z
    stated_gap = g - stated.least_log_chance(z, m, alpha)
    name = "the slack in (4.9) is alpha/(alpha - 1) times that in Lemma 3"
    return {name: stated_gap - alpha / (alpha - 1) * lemma_gap}


def arctan_gradient() -> dict[str, Any]:
    x = symbols("x1:5", real=True)
    a, b = x[0] - x[1], x[2] - x[3]
    squared, r = sum(diff(sympy.atan(a / b), axis) ** 2 for axis in x), a / b
    printed = (2 * r**2 / b**2 + 2 / b**2) / (1 + r**2) ** 2
    room = 2 * (a**2 + b**2 - 1) / (a**2 + b**2)
    return {
        "|grad f|^2 = 2/(a^2 + b^2)": sympy.together(squared - 2 / (a**2 + b**2)),
        "that is the square of (4.14)": sympy.together(squared - printed),
        "the bound's square exceeds it by 2(a^2 + b^2 - 1)/(a^2 + b^2)": sympy.together(
            stated.GRADIENT_BOUND**2 - squared - room
        ),
    }


def tie_term() -> dict[str, Any]:
    d, i = symbols("d i", integer=True, nonnegative=True)
    m, rest = symbols("m rest", positive=True)
    chance, ways = sympy.binomial(d, i) * m**i * rest ** (d - i), sympy.binomial(d, i)
    printed = stated.tie_term(ways, d, i, m, rest)
    return {"P(X1 = i) P(X2 = i) is the i-th term of (4.16)": chance**2 - printed}


def berry_esseen_ratios() -> dict[str, Any]:
    """The third absolute moment over the variance, of one centred summand."""
    m = symbols("m", positive=True)
    one = [(1 - m, m), (m, 1 - m)]  # The size of each value, and its chance.
    difference = [(1, 2 * m * (1 - m))]

    def ratio(law: list[Any]) -> Any:
        return sum(x**3 * p for x, p in law) / sum(x**2 * p for x, p in law)

    return {
        "for a coin, E|X|^3 / Var X = 1 - 2m(1 - m)": ratio(one) - 1 + 2 * m * (1 - m),
        "for the difference of two, it is 1": ratio(difference) - 1,
    }


def wedge_means() -> dict[str, list[Any]]:
    """Readings of "the mean" of the region 0 <= y <= x, z >= 0, up to scale."""
    azimuth, polar, x, y, z = symbols("azimuth polar x y z")
    unit = [sin(polar) * cos(azimuth), sin(polar) * sin(azimuth), cos(polar)]
    patch = (azimuth, 0, pi / 4), (polar, 0, pi / 2)
    rays = sympy.Matrix([[1, 0, 0], [1 / sqrt(2), 1 / sqrt(2), 0], [0, 0, 1]])
    return {
        "the centroid on the sphere": [integrate(u * sin(polar), *patch) for u in unit],
        "the centroid in the box": [
            integrate(u, (y, 0, x), (x, 0, 1), (z, 0, 1)) for u in (x, y, z)
        ],
        "the mean of the unit rays": [sum(rays.col(axis)) for axis in range(3)],
        "the middle of each range on the sphere": [max(rays.col(axis)) for axis in range(3)],
        "the middle of each range in the box": [1, 1, 1],
    }
