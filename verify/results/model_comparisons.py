"""What ``compare`` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from verify.model.certificate import Certificate
from verify.model.display import display
from verify.results.verdicts import Result

_Pairs: TypeAlias = tuple[tuple[str, str], ...]


def _failed(result: Result) -> dict[tuple[str, str], None]:
    return dict.fromkeys((violation.winner, violation.loser) for violation in result.violations)


@dataclass(frozen=True)
class ModelComparison:
    """The verdicts of the old model, ``before``, and of the new one, ``after``.

    Each list has pairs of a winner and a loser, with the worst margin first.
    """

    before: Result = field(repr=False)
    after: Result = field(repr=False)

    @cached_property
    def undecided(self) -> _Pairs:
        """Unresolved for one of the models, and so in no other list."""
        return tuple(sorted({*self.before.undecided_pairs, *self.after.undecided_pairs}))

    @cached_property
    def new(self) -> _Pairs:
        """Only the new model fails these."""
        return self._only(self.after, self.before)

    @cached_property
    def fixed(self) -> _Pairs:
        """Only the old model fails these."""
        return self._only(self.before, self.after)

    @cached_property
    def kept(self) -> _Pairs:
        """Both fail these."""
        return tuple(filter(_failed(self.before).__contains__, _failed(self.after)))

    def _only(self, failing: Result, other: Result) -> _Pairs:
        excluded = {*_failed(other), *other.undecided_pairs}
        return tuple(pair for pair in _failed(failing) if pair not in excluded)

    def certificates(self) -> Mapping[str, Certificate]:
        """Those of the two verdicts, under names that suit a file."""
        results = {"old": self.before, "new": self.after}
        return {name: r.certificate for name, r in results.items() if r.certificate}

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        lists = {
            key: [{"winner": winner, "loser": loser} for winner, loser in getattr(self, key)]
            for key in ("new", "fixed", "kept", "undecided")
        }
        return {
            "axiom": self.after.question["axiom"],
            "demanded_count": self.after.demanded_count,
            "verdict_before": self.before.verdict.value,
            "verdict_after": self.after.verdict.value,
            **lists,
        }

    def describe(self, top: int = 10) -> str:
        """In words, with ``top`` pairs of each list."""
        return display(self, "text", top=top)

    def __str__(self) -> str:
        return self.describe()
