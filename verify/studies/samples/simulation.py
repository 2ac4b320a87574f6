"""Uniform samples and their Bradley-Terry fits, in floats. Many runs are fitted at once."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

Array: TypeAlias = NDArray[Any]

_STEPS, _SETTLED = 40, 1e-6


def drawn(random: np.random.Generator, voters: Array, shares: Array, runs: int, size: int) -> Array:
    """For each run, unit vectors that are turned to the side of a random voter."""
    samples = random.standard_normal((runs, size, voters.shape[1]))
    judges = voters[random.choice(len(voters), (runs, size), p=shares)]
    sides = np.sign(np.einsum("rjk,rjk->rj", samples, judges))
    return np.asarray(samples * (sides / np.linalg.norm(samples, axis=2))[..., None])


def fitted(samples: Array) -> Array:
    """Each run's minimiser, or NaN where Newton's method does not settle, as if there is none."""
    runs, _, n = samples.shape
    rewards, moving = np.zeros((runs, n)), np.arange(runs)
    for _ in range(_STEPS):
        slopes = expit(-samples @ rewards[moving, :, None])
        columns = samples.transpose(0, 2, 1)
        hessians = columns @ (slopes * (1 - slopes) * samples)
        steps = (np.linalg.pinv(hessians, hermitian=True) @ (columns @ slopes))[..., 0]
        rewards[moving] += steps
        if not (unsettled := np.abs(steps).max(axis=1) > _SETTLED).all():
            # A step is also 0 where the curvature has underflowed.
            flat = ~unsettled & (np.linalg.matrix_rank(hessians, hermitian=True) < n)
            rewards[moving[flat]] = np.nan
            moving, samples = moving[unsettled], samples[unsettled]
        if not len(moving):
            break
    rewards[moving] = np.nan
    return rewards
