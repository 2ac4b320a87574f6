"""What is asked of a reward, apart from how it is fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from verify.kernel.profile import Pair

Ties: TypeAlias = Literal["fail", "pass", "priority"]  # Priority puts the earlier candidate first.


@dataclass(frozen=True)
class Demands:
    """Each winner is to be above its loser."""

    pairs: Sequence[Pair] = ()
    ties: Ties = "fail"

    def may_tie(self, pair: Pair) -> bool:
        return self.ties == "pass" or (self.ties == "priority" and pair[0] < pair[1])
