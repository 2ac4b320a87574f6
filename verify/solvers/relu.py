"""Small ReLU networks, trained in floats on Bradley-Terry comparisons of all their inputs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Array: TypeAlias = NDArray[Any]
_MOST_STEPS = 150
_MOST_DAMPING = 1e9
_LEAST_GAIN = 1e-8


def loss(rewards: Array, wins: Array) -> float:
    """``wins[a, b]`` is the weight of the voters who prefer a to b."""
    return float((wins * np.logaddexp(0, rewards - rewards[:, None])).sum())


def trained(
    points: Array, wins: Array, widths: Sequence[int], random: np.random.Generator
) -> Array:
    """The points' rewards, after damped Gauss-Newton steps from a random start.

    Copies of a base are tiny beside the distances between them, which stalls gradient descent.
    """
    inputs = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0]  # An affine map.
    layers, damping = _start(inputs, widths, random), 1.0
    rewards, slopes = _evaluated(layers, inputs)
    value = loss(rewards, wins)
    for _ in range(_MOST_STEPS):
        upsets = expit(rewards - rewards[:, None])
        forces, bends = wins * upsets, wins * upsets * (1 - upsets)
        bends += bends.T
        gradient = (forces.sum(axis=0) - forces.sum(axis=1)) @ slopes
        curvature = slopes.T @ (np.diag(bends.sum(axis=1)) - bends) @ slopes
        scales = np.diag(curvature.diagonal() + 1e-9 * curvature.max() + 1e-30)
        while damping < _MOST_DAMPING:
            moved = _moved(layers, np.linalg.solve(curvature + damping * scales, -gradient))
            found = _evaluated(moved, inputs)
            if (lower := loss(found[0], wins)) < value:
                break
            damping *= 10
        else:
            break
        layers, (rewards, slopes), damping = moved, found, max(damping / 10, 1e-12)
        gain, value = value - lower, lower
        if gain < _LEAST_GAIN:
            break
    return rewards


def _with_ones(values: Array) -> Array:
    return np.column_stack([values, np.ones(len(values))])


def _start(inputs: Array, widths: Sequence[int], random: np.random.Generator) -> list[Array]:
    """A matrix for each layer, with the biases last. Each neuron bends near some input."""
    layers, values = [], inputs
    for before, width in pairwise([inputs.shape[1], *widths, 1]):
        weights = random.normal(size=(before, width))
        sums = values @ weights
        biases = sums.std(axis=0) * random.exponential(0.3, width)
        biases -= sums[random.integers(len(sums), size=width), range(width)]
        layers.append(np.vstack([weights, biases]))
        values = np.maximum(sums + biases, 0)
    return layers


def _evaluated(layers: Sequence[Array], inputs: Array) -> tuple[Array, Array]:
    """The rewards, and their derivatives by all weights."""
    entering = [_with_ones(inputs)]
    for layer in layers[:-1]:
        entering.append(_with_ones(np.maximum(entering[-1] @ layer, 0)))
    effect = np.ones((len(inputs), 1))
    parts: list[Array] = []
    for layer, values in zip(layers[::-1], entering[::-1], strict=True):
        parts.insert(0, (values[:, :, None] * effect[:, None]).reshape(len(inputs), -1))
        effect = (effect @ layer[:-1].T) * (values[:, :-1] > 0)
    return (entering[-1] @ layers[-1])[:, 0], np.hstack(parts)


def _moved(layers: Sequence[Array], step: Array) -> list[Array]:
    parts = np.split(step, np.cumsum([layer.size for layer in layers])[:-1])
    return [layer + part.reshape(layer.shape) for layer, part in zip(layers, parts, strict=True)]
