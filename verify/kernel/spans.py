"""Which vectors lie in the span of some pairs' vectors."""

from collections.abc import Sequence
from typing import Protocol

from verify.kernel.profile import Pair
from verify.kernel.rank import axes_in_span, in_span, rank
from verify.model.symbolic import Real


class Table(Protocol):
    size: int
    width: int

    def vectors(self, pairs: Sequence[Pair]) -> list[list[Real]]: ...


def spanning_forest(pairs: Sequence[Pair], size: int) -> tuple[list[int], list[int]]:
    """The positions of the pairs that close no cycle, and each candidate's component."""
    parent = list(range(size))

    def root(c: int) -> int:
        while parent[c] != c:
            parent[c] = parent[parent[c]]
            c = parent[c]
        return c

    kept = []
    for position, (a, b) in enumerate(pairs):
        if (top := root(a)) != root(b):
            parent[top] = root(b)
            kept.append(position)
    return kept, [root(c) for c in range(size)]


def _generators(features: Table, pairs: Sequence[Pair]) -> list[list[Real]] | None:
    """Vectors with the span of the pairs, or None if that is the whole space."""
    if len(pairs) > features.width:
        pairs = [pairs[j] for j in spanning_forest(pairs, features.size)[0]]
    rows = features.vectors(pairs)
    return None if rank(rows, features.width) == features.width else rows


def pairs_in_span(features: Table, pairs: Sequence[Pair], queries: Sequence[Pair]) -> list[bool]:
    if (rows := _generators(features, pairs)) is None:
        return [True] * len(queries)
    # Queries that close a cycle follow from the others when those all lie in the span.
    forest = [queries[j] for j in spanning_forest(queries, features.size)[0]]
    if len(forest) < len(queries) and all(in_span(rows, features.vectors(forest), features.width)):
        return [True] * len(queries)
    return in_span(rows, features.vectors(queries), features.width)


def spanned_axes(features: Table, pairs: Sequence[Pair]) -> list[bool]:
    if (rows := _generators(features, pairs)) is None:
        return [True] * features.width
    return axes_in_span(rows, features.width)
