"""What the columns of a pairs table mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from verify.model.errors import InputError

SUFFIXES = (("_1", "_2"), ("_a", "_b"), ("1", "2"))
READINGS = ("sides", "ids", "probability")


@dataclass(frozen=True, kw_only=True)
class PairsLayout:
    """Which columns and labels mean what. None leaves the usual layout."""

    labels: Sequence[str] | None = None
    reading: str | None = None  # One of READINGS.
    first: str | None = None
    second: str | None = None
    ties: Sequence[str] = ()
    skipped: Sequence[str] = ()
    half_wins: bool = False
    weight: str | None = None
    wins: Sequence[str] | None = (
        None  # How often the first side won, the second, and perhaps neither.
    )
    strengths: bool = False
    features: Sequence[str] | None = None
    voter: str | None = None
    ids: Sequence[str] | None = None
    group: str | None = None
    # The first and the second side: prefixes of columns, files of arrays, or arrays.
    chosen: object = field(default=None, compare=False)
    rejected: object = field(default=None, compare=False)

    def checked(self) -> "PairsLayout":
        """Refuse options that do not go together."""
        reads_labels = self.first or self.second or self.ties or self.reading
        if self.ids is not None and len(self.ids) != 2:
            raise InputError("the option ids", "needs two columns, one for each side")
        if not self.ids and (self.strengths or self.reading == "ids"):
            raise InputError(
                f"the option {'strengths' if self.strengths else 'labels'}", "needs --ids"
            )
        if self.reading == "ids" and (self.first or self.second):
            raise InputError("the options first and second", "do not apply where labels are ids")
        if self.wins is not None and (len(self.wins) not in (2, 3) or self.labels or reads_labels):
            reason = "needs a column for each side and perhaps one of ties, in place of labels"
            raise InputError("the option wins", reason)
        if reads_labels and not self.labels and self.chosen is not None:
            raise InputError("the options first and tie", "need --label beside --chosen")
        return replace(self, labels=("label",)) if reads_labels and not self.labels else self

    def columns(self) -> list[str]:
        single = filter(None, (self.voter, self.group, self.weight))
        return [*(self.labels or ()), *(self.ids or ()), *(self.wins or ()), *single]

    def likely_columns(self) -> list[str]:
        """These help to find the header."""
        if isinstance(self.chosen, str) and isinstance(self.rejected, str):
            return [self.chosen, self.rejected]
        named = [name + end for name in self.features or () for ends in SUFFIXES for end in ends]
        return named + ["label"] * (self.labels is None)
