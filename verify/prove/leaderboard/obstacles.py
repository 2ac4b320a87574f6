"""Why some tables have no leaderboard, and what to do about it."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from verify.model.arena import Arena
from verify.model.errors import AxiomcertError, InputError, UndecidedError, quoted
from verify.solvers.arena import Design, Floats

_RIDGE = "or use 'import pairs' and then 'fit --ridge 1/100'"
_NAMED = 5


def _names(arena: Arena, chosen: Floats) -> str:
    names = [quoted(arena.ids[i]) for i in np.flatnonzero(chosen)]
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)


def require_connected(arena: Arena, design: Design) -> None:
    """Strengths are finite and comparable only if every set of ids both scores and concedes."""
    batches = arena.batches
    scored = design.sides[[batch.score > 0 for batch in batches]]
    conceded = design.sides[[batch.score < 1 for batch in batches], ::-1]
    winners, losers = np.vstack([scored, conceded]).T
    graph = sparse.csr_array((np.ones(len(winners)), (winners, losers)), (design.size,) * 2)
    count, part = connected_components(graph, connection="weak")
    if count > 1:
        apart = _names(arena, part == np.bincount(part).argmin())
        reason = f"no vote connects {apart} with the other ids"
        raise InputError("", f"{reason}; rank each part by itself, or add votes between them")
    count, part = connected_components(graph, connection="strong")
    across = part[winners] != part[losers]
    extremes = [
        (np.count_nonzero(part == k), k, verb)
        for ends, verb in ((losers, "won"), (winners, "lost"))
        for k in set(range(count)).difference(part[ends[across]].tolist())
    ]
    if count > 1:
        _, k, verb = min(extremes)
        reason = f"{_names(arena, part == k)} {verb} every vote against the other ids"
        remedy = f"leave out those votes, {_RIDGE}"
        raise InputError("", f"{reason}, so no finite strengths fit best; {remedy}")


def why_no_fit(arena: Arena, design: Design) -> AxiomcertError:
    weights = design.counts * design.weight
    for last, name in enumerate(arena.covariates, design.size):
        earlier, with_it = ([0, *range(start, design.width)] for start in (last, last + 1))
        if (
            design.inverse(weights, with_it) is None
            and design.inverse(weights, earlier) is not None
        ):
            reason = "cannot be told apart from the strengths and the covariates before it"
            remedy = 'name the others with --features, or none with --features ""'
            return InputError(f"the covariate {quoted(name)}", f"{reason}; {remedy}")
    if not arena.covariates:
        return UndecidedError("the fit did not converge; use 'import pairs' and then 'fit'")
    reason = "the fit did not converge, as when a covariate predicts some votes perfectly"
    return UndecidedError(f"{reason}; name fewer with --features, {_RIDGE}")
