"""A program's exact numbers as floats."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from verify.kernel.spans import spanning_forest
from verify.solvers.active_set import Program


def ratios(values: Iterable[fmpq], unit: fmpq) -> Any:
    """Each value over the unit. Both may be far outside the range of floats."""
    with ctx.workprec(64):
        divisor = arb(unit)
        return np.clip([float(arb(x) / divisor) for x in values], -1e200, 1e200)


def spread(program: Program) -> fmpq_mat:
    """The points, moved so that they span just what the rows do. The rows stay the same."""
    roots = spanning_forest(program.ends, len(program.points))[1]
    entries = [x for c, root in enumerate(roots) for x in program.difference(c, root)]
    return fmpq_mat(len(roots), program.width, entries)


def float_rows(program: Program, points: fmpq_mat) -> Any:
    """The rows on these points. Each is a sum of two floats, so near ones keep their difference."""
    with ctx.workprec(128):
        balls = arb_mat(points).entries()
        leading = list(map(float, balls))
        rest = [float(x - first) for x, first in zip(balls, leading, strict=True)]
    plus, minus = np.array(program.ends).T
    parts = np.reshape([leading, rest], (2, -1, points.ncols()))
    return sum(part[plus] - part[minus] for part in parts)
