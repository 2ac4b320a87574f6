"""What the columns of a pairs table mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field

SUFFIXES = (("_1", "_2"), ("_a", "_b"), ("1", "2"))


@dataclass(frozen=True, kw_only=True)
class PairsLayout:
    """Which columns and labels mean what. None leaves the usual layout."""

    labels: Sequence[str] = ("label",)
    first: str | None = None
    tie: str | None = None
    features: Sequence[str] | None = None
    voter: str | None = None
    ids: Sequence[str] | None = None
    group: str | None = None
    # The first and the second side: prefixes of columns, .npy files or arrays.
    chosen: object = field(default=None, compare=False)
    rejected: object = field(default=None, compare=False)

    def columns(self) -> list[str]:
        return [*self.labels, *(self.ids or ()), *filter(None, (self.voter, self.group))]

    def feature_names(self) -> list[str]:
        """Columns that may hold features."""
        if isinstance(self.chosen, str) and isinstance(self.rejected, str):
            return [self.chosen, self.rejected]
        return [name + end for name in self.features or () for ends in SUFFIXES for end in ends]
