"""A budget of violations, and whether a result is proved to be within it."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import TYPE_CHECKING, NamedTuple

from verify.kernel.axioms import AXIOMS
from verify.model import fields
from verify.model.errors import InputError
from verify.model.rationals import to_fraction
from verify.results.model_comparisons import ModelComparison
from verify.results.verdicts import Result

if TYPE_CHECKING:
    from verify.results.audits import Audit


class Spending(NamedTuple):
    """Whichever optimum is taken, from ``least`` to ``most`` pairs count against the budget."""

    axiom: str
    least: int
    most: int | None  # None if nothing was judged.
    allowed: int

    @property
    def is_within(self) -> bool | None:
        """None if that is not decided."""
        if self.least > self.allowed:
            return False
        return True if self.most is not None and self.most <= self.allowed else None


@dataclass(frozen=True)
class Budget:
    amount: Fraction
    is_percentage: bool

    @classmethod
    def read(cls, value: object, place: str) -> "Budget":
        """A whole number, or text such as "2.5%"."""
        text = value.strip() if isinstance(value, str) else ""
        is_percentage = text.endswith("%")
        number = fields.number_or_none(text[:-1] if is_percentage else value, place)
        if number is None or number < 0 or (number > 100 if is_percentage else number.q != 1):
            raise fields.expected("a number of pairs, or a share from 0% to 100%", value, place)
        return cls(to_fraction(number), is_percentage)

    def spendings(self, report: "Result | Audit | ModelComparison") -> Iterator[Spending]:
        """One for each axiom. Of two models, only the new violations count."""
        if isinstance(report, ModelComparison):
            least = len(report.new)
            yield self._spending(report.after, least, least + len(report.undecided))
        elif isinstance(report, Result):
            yield self._spending(report, *violation_range(report))
        else:
            for part in report.axioms.values():
                yield from self.spendings(part.result)

    def _spending(self, result: Result, least: int, most: int | None) -> Spending:
        share = self.amount * (result.demanded_count or 0) / 100
        allowed = floor(share if self.is_percentage else self.amount)
        return Spending(result.question["axiom"], least, most, allowed)


def require_countable(axiom: str | None, *, has_other_terms: bool) -> None:
    if axiom is None or AXIOMS[axiom].cases or has_other_terms:
        reason = "counts pairs, so it needs an axiom on pairs, and no range, scope or uniform data"
        raise InputError("a budget of violations", reason)


def violation_range(result: Result) -> tuple[int, int | None]:
    others = not result.question.keys().isdisjoint(("for_all", "scope", "data"))
    require_countable(result.question["axiom"], has_other_terms=others)
    if result.certificate is None or result.verdict == "no-minimiser":
        return 0, None
    if result.verdict in ("holds", "vacuous"):
        return 0, 0
    count = result.violation_count or 0
    most = count + len(result.undecided_pairs)
    if result.certificate.kind == "hinge-face/1":
        # Its minimisers can differ on a pair that is not listed, unless they share all rewards.
        shared = result.coefficients or result.rewards
        most = most if shared and None not in shared.values() else result.demanded_count or 0
    return max(count, int(result.verdict == "violated")), most
