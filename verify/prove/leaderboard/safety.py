"""The greatest number of dropped votes that can be proved to keep the leader."""

from collections.abc import Sequence

import numpy as np

from verify.kernel.leaderboard.board import Branch, split
from verify.kernel.leaderboard.tally import Drops
from verify.prove.leaderboard.leaves import Leaf
from verify.solvers.arena import Design, Floats

# Cases are split while the number of bounds, times the size of one, stays below this.
_WORK = 120_000
_LEAST_SIZE = 100


class Safety:
    """``upsets`` gets what is left of the votes in each case that proved not to keep the leader."""

    def __init__(self, design: Design, theta: Floats, leader: int) -> None:
        self._design, self._theta, self._leader = design, theta, leader
        self._tries = _WORK // (_LEAST_SIZE + len(design.counts) + design.width**2)
        self.upsets: list[Floats] = []

    def greatest(self, too_many: int) -> tuple[int, Sequence[Branch]] | None:
        """Bisect with one leaf, and then go on with trees of cases while the work allows."""
        safe, branches, high = -1, list[Branch](), too_many
        most = high - 1  # It often works.
        while safe + 1 < high:
            leaf = Leaf(self._design, self._root(most), self._theta).branch(self._leader)
            if leaf is not None and leaf.split is None:
                safe, branches = most, [leaf]
            else:
                high = most
            most = (safe + high) // 2
        step = 1
        while 0 < safe + 1 < too_many and self._tries > 0:
            most = min(safe + step, too_many - 1)
            if (tree := self._tree(most)) is None:
                too_many, step = most, 1
            else:
                safe, branches, step = most, tree, max(1, min(2 * step, (too_many - most) // 2))
        return (safe, branches) if branches else None

    def _root(self, most: int) -> Drops:
        counts = self._design.counts.tolist()
        return Drops(counts, counts, most)

    def _tree(self, most: int) -> list[Branch] | None:
        design, branches, cases = self._design, [], [(self._root(most), self._theta)]
        while cases and self._tries > 0:
            drops, start = cases.pop()
            if (theta := design.fit(counts := np.array(drops.counts), start)) is None:
                return None
            if np.argmax(theta[: design.size]) != self._leader:
                self.upsets.append(counts)
                return None
            leaf = Leaf(design, drops, theta)
            branch = leaf.branch(self._leader)
            self._tries -= leaf.tries
            if branch is None:
                return None
            branches.append(branch)
            if branch.split is not None:
                cases += [(case, theta) for case in split(drops, *branch.split)]
        return None if cases else branches
