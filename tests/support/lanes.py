"""Small arrays in the kernel's lane for floats."""

from contextlib import contextmanager

import numpy as np
import pytest

from verify.formats.sidecars import to_array
from verify.kernel.lane.comparisons import Comparisons
from verify.kernel.lane.objective import FloatObjective
from verify.kernel.problem import Problem
from verify.model import npy
from verify.model.arrays import Listed, Points
from verify.model.instance import Instance
from verify.model.question import Question


@contextmanager
def at_any_size():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(npy, "LARGE", 0)
        yield


def instance_of(table, *voters, **rule):
    """A voter is rows of a winner, a loser and a count, or those and a weight."""
    table = table if isinstance(table, np.ndarray) else np.array(table, float)
    names = tuple(f"c{i}" for i in range(len(table)))
    weighted = (voter if isinstance(voter, tuple) else (voter, 1) for voter in voters)
    listed = [
        {
            "comparisons": Listed(to_array(np.reshape(rows, (-1, 3)).astype(int)), names, "rows"),
            "weight": str(weight),
        }
        for rows, weight in weighted
    ]
    return Instance(Points(to_array(table), names), listed, rule=rule)


def both_objectives(instance):
    floats = FloatObjective(instance.candidates.array, Comparisons(instance))
    return floats, Problem(instance, Question(None)).objective
