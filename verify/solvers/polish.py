"""One Newton step in NumPy's long doubles, which on large data saves a pass in ball arithmetic."""

from collections.abc import Sequence

import numpy as np
from flint import arb

from verify.formats.sidecars import to_numpy
from verify.kernel.stored import StoredFeatures
from verify.solvers.floats import FloatNewton, float_derivatives, to_floats

_LOSSES = ("bradley-terry", "exponential", "squared")  # Their slopes take long doubles.
_BLOCK_CELLS = 2**15


@np.errstate(all="ignore")
def polished(floats: FloatNewton, theta: Sequence[arb], ridge: arb) -> list[arb] | None:
    """About three more digits of a minimiser in floats. None if this cannot save time."""
    objective, features = floats.objective, floats.objective.features
    if not isinstance(features, StoredFeatures) or objective.loss.name not in _LOSSES:
        return None
    if len(objective.pairs) > 4 * features.size:
        return None
    table, slope = to_numpy(features.array), float_derivatives(objective.loss)[0]
    point, step = to_floats(theta).astype(np.longdouble), _BLOCK_CELLS // features.width + 1
    parts = []
    for first in range(0, len(objective.pairs), step):
        winners, losers = floats.ends[first : first + step].T
        rows = np.subtract(table[losers], table[winners], dtype=np.longdouble)
        forces = floats.weights[first : first + step] * slope(rows @ point)
        parts.append(np.multiply(rows.T, forces, order="C").sum(axis=1))  # Summed pairwise.
    total = np.stack(parts, axis=1).sum(axis=1)
    gradient = [
        arb(float(g)) + float(g - float(g)) + ridge * t for g, t in zip(total, theta, strict=True)
    ]
    correction = floats.solver(theta, ridge)(gradient)
    result = [(t - c).mid() for t, c in zip(theta, correction, strict=True)]
    return result if all(t.is_finite() for t in result) else None
