"""From a violation to a remedy: reweighting the comparisons, with a certified outcome."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Unpack

from verify.api.arguments import seconds_option
from verify.api.files import InstanceLike, origin
from verify.api.fitting import FitOptions, Number, axiom_option, certify, precision_option, prepare
from verify.api.report import TOP, describe
from verify.api.results import Result
from verify.api.text import columns, counted, more, rounded, shown
from verify.formats.spreadsheets import csv_text
from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import named_pair
from verify.kernel.problem import Problem
from verify.kernel.profile import Profile
from verify.model import fields
from verify.model.errors import InputError, within
from verify.model.instance import Instance
from verify.model.symbolic import ball
from verify.rewards.coverage import inverse_densities, inverse_lengths
from verify.rewards.repair import Repairer, reweighted, rounded_factors

METHODS = {"minimal": None, "length": inverse_lengths, "direction": inverse_densities}


@dataclass(frozen=True)
class Repair:
    """The ``outcome`` is "repaired", "unchanged", "not-repaired", "impossible" or "undecided".

    ``result`` certifies the verdict of ``instance``. Where no reweighting can work there is no
    instance, and ``result`` proves that. ``factors`` has a multiplier for each (winner, loser).
    """

    outcome: str
    method: str
    instance: Instance | None = field(repr=False)
    result: Result = field(repr=False)
    before: Result = field(repr=False)
    factors: Mapping[tuple[str, str], Fraction] = field(repr=False)

    @property
    def largest_factor(self) -> Fraction:
        """No weight is multiplied or divided by more than this."""
        return max((max(x, 1 / x) for x in self.factors.values()), default=Fraction(1))

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return self.result.to_dict() | {
            "outcome": self.outcome,
            "method": self.method,
            "verdict_before": self.before.verdict.value,
            "largest_factor": str(self.largest_factor),
            "changed_count": sum(factor != 1 for factor in self.factors.values()),
        }

    def to_csv(self) -> str:
        """A row for each voter's comparison: its ``factor``, and its whole new ``weight``."""
        return csv_text(["voter", "winner", "loser", "factor", "weight"], self._rows())

    def _rows(self) -> Iterator[Sequence[object]]:
        if self.instance is None:
            return
        profile = Profile(self.instance)
        for i, (voter, weight) in enumerate(
            zip(self.instance.voters, profile.weights, strict=True)
        ):
            scale = float(ball(weight))
            for a, b, count in voter.comparisons or ():
                yield voter.name or i + 1, a, b, float(self.factors[a, b]), f"{scale * count:.15g}"

    def describe(self, top: int = TOP) -> str:
        """In words, with the ``top`` largest changes."""
        blocks = [_HEADLINES[self.outcome], describe(self.result, top)]
        changed = sorted(
            ((pair, x) for pair, x in self.factors.items() if x != 1),
            key=lambda entry: min(entry[1], 1 / entry[1]),
        )
        if changed:
            rows = [(shown(a), shown(b), rounded(x, 7)) for (a, b), x in changed[:top]]
            summary = (
                f"Of {counted(len(self.factors), 'weight')}, {len(changed):,} changed, "
                f"by a factor of at most {rounded(self.largest_factor, 7)}:"
            )
            table = columns([("winner", "loser", "factor"), *rows])
            blocks.insert(1, "\n".join([summary, *table, *more(len(changed), top)]))
        return "\n\n".join(blocks)

    def __str__(self) -> str:
        return self.describe()


_HEADLINES = {
    "repaired": "Repaired.",
    "unchanged": "Nothing needs repair, so no weight changed.",
    "not-repaired": "These weights do not repair it. --method minimal aims at the violations.",
    "impossible": "No reweighting can repair this.",
    "undecided": "No repair was found, and none is proved impossible. --time allows more.",
}


def repair(
    instance: InstanceLike,
    axiom: str = "po",
    *,
    method: str = "minimal",
    time: Number = 120,
    **options: Unpack[FitOptions],
) -> Repair:
    """Reweight the comparisons, keeping every weight positive, so that the loss meets the axiom.

    "minimal" keeps the largest factor as small as it can in ``time`` seconds. "length" divides
    each weight by the comparison's length, and "direction" by the density of its direction.

    >>> fixed = repair("four-candidates")
    >>> fixed.outcome, fixed.result.verdict, fixed.largest_factor < 1.1
    ('repaired', 'holds', True)
    """
    balance, seconds = (
        METHODS[fields.choice(method, "the option method", METHODS)],
        seconds_option(time),
    )
    loaded, question = prepare(instance, axiom := axiom_option(axiom), options)
    with within(origin(instance)):
        if loaded.rule.name != "loss" or question.data != "finite" or AXIOMS[axiom].cases:
            reason = (
                "weights can be repaired for the rule 'loss', finite data and an axiom on pairs"
            )
            raise InputError("", reason)
        before = certify(loaded, axiom, **options)
        if before.certificate is None:
            return Repair("undecided", method, None, before, before, fields.FrozenDict())
        problem, met = Problem(loaded, question), before.verdict in ("holds", "vacuous")
        factors: list[Fraction] | None = [Fraction(1)] * len(problem.pairs)
        if balance is not None and problem.pairs:
            factors = rounded_factors(balance(problem))
        elif not met:
            if (proof := _impossibility(before, options)) is not None:
                return Repair("impossible", method, None, proof, before, fields.FrozenDict())
            repairer = Repairer(problem, before.certificate, seconds, precision_option(options))
            factors = None if before.verdict == "no-minimiser" else repairer.run()
        if factors is None:
            return Repair("undecided", method, None, before, before, fields.FrozenDict())
        result = certify(reweighted(problem, factors), axiom, **options)
    outcome = {"holds": "repaired", "vacuous": "repaired", "undecided": "undecided"}.get(
        result.verdict, "not-repaired"
    )
    named = fields.FrozenDict((named_pair(problem, j), x) for j, x in enumerate(factors))
    outcome = "unchanged" if met and balance is None else outcome
    return Repair(outcome, method, result.instance, result, before, named)


def _impossibility(before: Result, options: FitOptions) -> Result | None:
    """A conflict, or a direction that lowers no margin, is there whatever the weights are."""
    axiom = before.question["axiom"]
    attained = certify(before.instance, axiom, scope="class", **options)
    if attained.verdict == "unattainable":
        return attained
    return before if "separated" in before.info else None
