"""The HANNA ratings, and an exact test of a conflict among pairs."""

import numpy as np
from sympy import Matrix

import verify

CRITERIA = "relevance,coherence,empathy,surprise,engagement,complexity"


def hanna(shared):
    features = [f"mistral_{name}" for name in ("re", "ch", "em", "su", "eg", "cx")]
    path = shared / "data/hanna/ratings.csv"
    return verify.import_ratings(
        path, voters=CRITERIA, features=features, id="story", group="prompt"
    )


def differences(instance, pairs):
    return np.array([np.subtract(*(instance.candidates[c] for c in pair)) for pair in pairs], float)


def cancel(instance, pairs):
    """Whether positive multiples of the differences sum to zero, exactly."""
    rows = Matrix([np.subtract(*(instance.candidates[c] for c in pair)) for pair in pairs])
    (multipliers,) = rows.T.to_DM().nullspace().to_Matrix().tolist()
    return min(multipliers) * max(multipliers) > 0
