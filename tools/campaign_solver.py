"""A quick solver in floats. Like ``oracle``, it shares no code with the package."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np
from scipy import optimize, special

from support import oracle

FAR = 1e3  # Stands in for no bound, where the minimisers of the hinge go on for ever.


def _probit(x):
    value = -special.log_ndtr(-x)
    slope = np.exp(value - x * x / 2) / np.sqrt(2 * np.pi)
    return value, slope, slope * (slope - x)


def _logistic(x):
    slope = special.expit(x)
    return np.logaddexp(0, x), slope, slope * special.expit(-x)


SMOOTH = {  # The value and two derivatives.
    "bradley-terry": _logistic,
    "exponential": lambda x: (np.exp(x),) * 3,
    "squared": lambda x: ((1 + x) ** 2, 2 + 2 * x, 2 + 0 * x),
    "probit": _probit,
    "x + x^4": lambda x: (x + x**4, 1 + 4 * x**3, 12 * x**2),
}


@dataclass
class Solution:
    """What all minimisers share. None marks a value on which they differ."""

    verdict: str
    demanded: set
    tolerance: float = 0
    margins: dict = field(default_factory=dict)  # The greatest, for each demanded pair.
    rewards: dict = field(default_factory=dict)
    coefficients: dict = field(default_factory=dict)
    objective: float | None = None
    near_tie: bool = False  # A demanded margin is too small for floats, and not plainly 0.
    least: Callable | None = None  # The least margin of a over b, among the minimisers.


def counts(document):
    """N(a, b): the weight of the comparisons that put a above b."""
    total = {}
    for weight, held in oracle.ballots(document):
        for pair, count in held.items():
            total[pair] = total.get(pair, 0) + weight * count
    for voter in document["voters"]:
        for a, b, *count in voter.get("tie_wins") or ():
            worth = Fraction(voter.get("weight", 1)) * Fraction(*count or [1])
            total[a, b] = total.get((a, b), 0) + worth
    return total


def monomials(document):
    """The names of the coefficients, in the order of ``oracle.feature_map``."""
    if basis := document["rule"].get("basis"):
        return list(basis)
    if (degree := document["rule"]["degree"]) == "free":
        return []
    size = len(next(iter(document["candidates"].values())))
    axes = document.get("features") or [f"x{i + 1}" for i in range(size)]
    return [
        "*".join(x + f"^{n}" * (n > 1) for x, n in zip(axes, powers, strict=True) if n)
        for powers in product(range(degree + 1), repeat=size)
        if 0 < sum(powers) <= degree
    ]


def frame_of(rows):
    """Orthonormal rows with the same span."""
    if not rows.any():
        return rows[:0]
    _, sizes, frame = np.linalg.svd(rows, full_matrices=False)
    return frame[sizes > 1e-11 * sizes[0]]


def _newton(rows, weights, loss, ridge, z):
    def at(z):
        value, slope, curvature = loss(rows @ z)
        return weights @ value + ridge * (z @ z) / 2, slope, curvature

    here, identity = at(z), np.eye(len(z))
    for _ in range(300):
        gradient = (weights * here[1]) @ rows + ridge * z
        if not gradient.any():
            return z
        step = -np.linalg.solve((rows.T * (weights * here[2])) @ rows + ridge * identity, gradient)
        if (size := step @ step) < 1e-20:
            return z + step
        length = 1.0
        while not (there := at(z + length * step))[0] <= here[0] and size * length**2 > 1e-10:
            length /= 2
        z, here = z + length * step, there
    raise ArithmeticError("Newton's method did not settle")


def _smooth(rows, weights, name, ridge, bound):
    """The minimiser in the rows' span, or None, and whether it is the only one."""
    loss, z = SMOOTH[name], np.zeros(rows.shape[1])
    falls = name not in ("squared", "x + x^4") and not ridge
    # Some direction raises a margin and lowers none, unless positive multiples of all rows cancel.
    if falls and optimize.nnls(rows.T, -rows.sum(0))[1] > 1e-8:
        if bound is None:
            return None, False
    else:
        z = _newton(rows, weights, loss, ridge, z)
        if bound is None or z @ z < bound**2 * (1 + 1e-11):
            return z, ridge > 0 or (bound is not None and z @ z > bound**2 * (1 - 1e-11))

    def excess(level):
        nonlocal z
        z = _newton(rows, weights, loss, ridge + np.exp(level), z)
        return np.log(z @ z / bound**2)

    high = np.log(np.linalg.norm((weights * loss(0 * weights)[1]) @ rows) / bound) + 0.1
    while excess(high - 3) < 0:
        if (high := high - 3) < -600:
            raise ArithmeticError("the multiplier is too small for floats")
    excess(optimize.brentq(excess, high - 3, high, xtol=1e-10))
    return z, True


def _hinge(rows, weights, ridge, bound):
    """A point well inside the set of minimisers, by following a barrier's central path."""
    z, identity = np.zeros(rows.shape[1]), np.eye(rows.shape[1])
    for barrier in 10.0 ** np.arange(0, -11, -2):
        scale = weights / (2 * barrier)

        def local(z, scale=scale, barrier=barrier):
            u, room = scale * (1 + rows @ z), bound**2 - z @ z
            root, pull = np.hypot(1, u), ridge + 2 * barrier / room
            share = (1 + np.where(u > 0, root + u, 1 / (root + abs(u)))) / (1 + root)
            return (weights * share / 2) @ rows + pull * z, root, pull, room

        for _ in range(200):
            gradient, root, pull, room = local(z)
            curved = np.sqrt(weights * scale / (2 * root * (1 + root)))[:, None] * rows
            parts = [curved, np.sqrt(pull) * identity, [2 * np.sqrt(barrier) / room * z]]
            _, sizes, frame = np.linalg.svd(np.concatenate(parts), full_matrices=False)
            scaled = frame @ gradient / sizes
            step, decrement = -(scaled / sizes) @ frame, np.sqrt(scaled @ scaled / barrier)
            length, safe = 1.0, 1 / (1 + decrement)
            while length > safe and not (
                (there := z + length * step) @ there < bound**2 and local(there)[0] @ step <= 0
            ):
                length /= 2
            z = z + max(length, safe) * step
            if decrement < 0.3:
                break
        else:
            raise ArithmeticError("the central path was lost")
    return z


def _greatest(gains, rows, theta, kinks, bound):
    """The greatest value, over the hinge's minimisers, of the least of some margins."""
    free = np.linalg.svd(np.vstack([rows[kinks], 0 * theta]))[2][len(frame_of(rows[kinks])) :].T
    sides = np.sign(1 + rows[~kinks] @ theta)
    walls = np.vstack([sides[:, None] * rows[~kinks], gains]) @ free
    walls = np.column_stack([walls, [0] * len(sides) + [-1] * len(gains)])
    slacks = np.concatenate([abs(1 + rows[~kinks] @ theta), gains @ theta])
    aim = -np.eye(walls.shape[1])[-1]
    constraints = [
        {"type": "ineq", "fun": lambda u: slacks + walls @ u, "jac": lambda _: walls},
        {
            "type": "ineq",
            "fun": lambda u: 1 - np.sum((theta + free @ u[:-1]) ** 2) / bound**2,
            "jac": lambda u: np.append(-2 * (theta + free @ u[:-1]) @ free / bound**2, 0),
        },
        {"type": "ineq", "fun": lambda u: 1 - u[-1], "jac": lambda _: aim},  # 1 is positive enough.
    ]
    start = -aim * min(1, *gains @ theta)
    return -optimize.minimize(
        aim.__matmul__, start, jac=lambda _: aim, constraints=constraints, tol=1e-10
    ).fun


@np.errstate(all="ignore")
def solve(document, demanded, may_tie=frozenset(), weights=None):
    """Raises ArithmeticError where floats fail. Positive margins of the hinge are capped at 1."""
    try:
        return _solve(document, demanded, may_tie, counts(document) if weights is None else weights)
    except (ValueError, RuntimeError) as error:  # From NumPy's and SciPy's own solvers.
        raise ArithmeticError(error) from error


def _solve(document, demanded, may_tie, held):
    rule = document["rule"]
    phi = {c: np.array(x, dtype=float) for c, x in oracle.feature_map(document).items()}
    first, hinge = next(iter(phi.values())), rule["loss"] == "hinge"
    rows = np.array([phi[b] - phi[a] for a, b in held]).reshape(-1, len(first))
    weights = np.array(list(held.values()), dtype=float)
    plainly_zero = not (weights @ rows).any()
    weights /= weights.sum() if rule.get("reduction") == "mean" else 1
    ridge, bound = float(Fraction(rule.get("ridge", 0))), rule.get("norm_bound")
    bound = bound and float(Fraction(bound))
    frame, theta, unique, tolerance = frame_of(rows), 0 * first, ridge > 0, 2e-5 if hinge else 1e-8
    kinks = np.zeros(len(rows), dtype=bool)
    if len(frame) and hinge:
        theta = _hinge(rows @ frame.T, weights, ridge, bound or FAR) @ frame
        unique |= bound is not None and theta @ theta > bound**2 * (1 - 1e-4)
        frame = frame_of(rows[kinks := abs(1 + rows @ theta) < 1e-4])
    elif len(frame):
        z, unique = _smooth(rows @ frame.T, weights, rule["loss"], ridge, bound)
        if z is None:
            return Solution("no-minimiser", demanded)
        theta = z @ frame

    def shared(q):
        return q @ theta if unique or abs(q - (frame @ q) @ frame).max() < 1e-9 else None

    def least(a, b):
        if (margin := shared(gain := phi[a] - phi[b])) is not None:
            return margin
        if hinge:
            raise ArithmeticError("the minimisers of the hinge differ")
        room = np.sqrt(bound**2 - theta @ theta) if bound else np.inf
        return gain @ theta - room * np.linalg.norm(gain - (frame @ gain) @ frame)

    def met(pair, margin):
        return margin > (-tolerance if pair in may_tie else tolerance)

    gains = {pair: phi[pair[0]] - phi[pair[1]] for pair in demanded}
    margins = {pair: shared(gain) for pair, gain in gains.items()}
    verdict = "holds" if demanded else "vacuous"
    loose = sorted(pair for pair, margin in margins.items() if margin is None)
    if not hinge:  # Each margin is taken alone, so "ambiguous" may stand for "violated".
        margins |= {(a, b): -least(b, a) for a, b in loose}
        verdict = verdict if all(met(pair, least(*pair)) for pair in loose) else "ambiguous"
    elif loose:
        face, doubtful = (rows, theta, kinks, bound or FAR), []
        for pair in loose:
            # At every minimiser, a comparison's margin stays on its side of the kink.
            margins[pair] = min(1, gains[pair] @ theta)
            clear = margins[pair] == 1 and pair in held
            if not clear and not met(pair, -_greatest(-gains[pair][None], *face)):
                doubtful.append(pair)
                margins[pair] = _greatest(gains[pair][None], *face)
        if doubtful:
            best = _greatest(np.array([gains[pair] for pair in doubtful]), *face)
            if len({met(pair, best) for pair in doubtful}) > 1:
                raise ArithmeticError("it depends on which pairs may tie")
            verdict = "ambiguous" if met(doubtful[0], best) else "violated"
    x = rows @ theta
    losses = np.maximum(0, 1 + x) if hinge else SMOOTH[rule["loss"]](x)[0]
    return Solution(
        verdict if all(met(*entry) for entry in margins.items()) else "violated",
        demanded,
        tolerance,
        margins,
        {c: shared(point - first) for c, point in phi.items()},
        dict(zip(monomials(document), map(shared, np.eye(len(first))), strict=False)),
        weights @ losses + ridge * (theta @ theta) / 2,
        not (hinge or plainly_zero)
        and any(abs(margins[pair]) < 10 * tolerance and gains[pair].any() for pair in demanded),
        least,
    )
