"""Listed demands in a range, which nobody need have compared (Lemma 30 of docs/soundness.md)."""

from verify.kernel.problem import Problem
from verify.kernel.rank import most_rank
from verify.kernel.spans import spanning_forest
from verify.model.errors import UndecidedError


def require_shared_margins(problem: Problem) -> None:
    """Enough columns for the comparisons must be enough for the demands too."""
    objective, features = problem.objective, problem.features
    kept, component = spanning_forest(objective.pairs, features.size)
    apart = [(a, b) for a, b in problem.demands.pairs if component[a] != component[b]]
    if apart and objective.ridge == 0:
        forest = [objective.pairs[j] for j in kept]
        if most_rank(features.vectors(forest + apart)) > most_rank(features.vectors(forest)):
            raise UndecidedError("the comparisons may leave a listed pair open; add a ridge")
