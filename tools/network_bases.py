"""Search, in floats, for bases that need few copies (docs/networks.md). It certifies nothing.

    python tools/network_bases.py --candidates 4 --seed 0

Up to an affine map, two voters point along the axes, and the unanimous pair is (1, 1) over (0, 0).
A base needs a little over ratio * N copies, so the search makes the ratio small.
"""

import argparse

import numpy as np
from scipy.optimize import differential_evolution

HOPELESS = 100.0
MOST_WEIGHT = 10_000


def least_loss(rows, weights):
    """Of Bradley-Terry, with its minimiser. Without one, the loss is near its infimum."""
    theta, damping = np.zeros(rows.shape[1]), 1e-9 * np.eye(rows.shape[1])
    value = weights.sum() * np.log(2)
    for _ in range(30):
        slopes = (1 + np.tanh(rows @ theta / 2)) / 2
        hessian = (rows.T * (weights * slopes * (1 - slopes))) @ rows + damping
        step = np.linalg.solve(hessian, (weights * slopes) @ rows)
        while (lower := weights @ np.logaddexp(0, rows @ (theta - step))) > value + 1e-12:
            step /= 2
        theta, gain, value = theta - step, value - lower, lower
        if gain < 1e-7:
            break
    return value, theta


def ratio(points, weight):
    """(P - F)/(P - U), from the least losses under PO, of free rewards and of linear ones."""
    counts = (points[:, None] > points[None]) @ np.array([weight, 1.0])
    winners, losers = np.nonzero(counts)
    weights, rows = counts[winners, losers], points[losers] - points[winners]
    linear, theta = least_loss(rows, weights)
    gain = points[0] - points[1]
    if gain @ theta >= 0 or theta.max() <= 0:
        return HOPELESS + gain @ theta / np.linalg.norm(gain) / np.linalg.norm(theta)
    tied = least_loss(rows @ np.array([[gain[1]], [-gain[0]]]), weights)[0]
    units = np.eye(len(points))[:, 1:]
    free = least_loss(units[losers] - units[winners], weights)[0]
    return min((tied - free) / max(tied - linear, 1e-9), HOPELESS - 1)


def base_of(genes):
    """The genes are the logarithms of the weight, and of the other candidates' coordinates."""
    weight, *sizes = np.exp(genes)
    others = np.reshape(sizes, (-1, 2))
    sides = np.resize([[-1, 1], [1, -1]], others.shape)  # The voters disagree on each of these.
    return np.vstack([[1, 1], [0, 0], sides * others]), weight


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--candidates", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--generations", type=int, default=100)
    parser.add_argument("--reach", type=float, default=14, help="of the coordinates' logarithms")
    options = parser.parse_args()
    bounds = [
        (0, np.log(MOST_WEIGHT)),
        *[(-2, options.reach)] * (2 * options.candidates - 4),
    ]
    found = differential_evolution(
        lambda genes: ratio(*base_of(genes)),
        bounds,
        rng=options.seed,
        maxiter=options.generations,
        popsize=8,
        tol=1e-4,
        polish=False,
    )
    points, weight = base_of(found.x)
    print(f"ratio {found.fun:.4f}, weights {weight:.3g} and 1, points:")
    print(*(f"{x:.3g}, {y:.3g}" for x, y in points), sep="\n")


if __name__ == "__main__":
    main()
