"""The numbers of a checked gap certificate, set out for a proof that others check."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR
from fractions import Fraction

from verify.kernel.door import Checked
from verify.kernel.gap import Side
from verify.kernel.problem import Problem
from verify.kernel.witness import read
from verify.model.errors import UndecidedError
from verify.model.instance import Instance
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import Real
from verify.present.numerals import ends, nearest
from verify.prove.proposal import rationals


def fractions(values: Sequence[Real]) -> list[Fraction]:
    return list(map(to_fraction, rationals(values, "a proof for others")))


@dataclass(frozen=True)
class Term:
    """A comparison or a demand. The vector is phi(loser) - phi(winner)."""

    winner: str
    loser: str
    vector: list[Fraction]
    weight: Fraction  # For a demand, its force.
    slope: Fraction = Fraction(1)


@dataclass(frozen=True)
class GapTerms:
    """For a mean, the weights, the forces and the multiplier are already divided."""

    problem: Problem
    best: list[Fraction]
    comparisons: list[Term]
    forces: list[Term]
    multiplier: Fraction
    residual: list[Fraction]
    gap: Fraction  # A short number, just below the price.

    @property
    def cost(self) -> Fraction:
        """What the residual takes from the lower bound."""
        stiffness = self.problem.profile.instance.rule.ridge + self.multiplier
        return sum(x * x for x in self.residual) / (2 * stiffness) if stiffness else Fraction(0)


def gap_terms(gap: Checked) -> GapTerms:
    """Raises UndecidedError unless the data are rational."""
    instance, question = gap.certificate.input, gap.question
    if not (isinstance(instance, Instance) and isinstance(question, Question)):
        raise UndecidedError("only an instance has a gap")
    problem = Problem(instance, question)
    objective, witness = problem.objective, gap.certificate.witness
    free, complying = read(Side, witness["free"]), read(Side, witness["complying"])
    divisor, multiplier, *weights = fractions(
        [objective.divisor, complying.multiplier, *objective.weights]
    )

    def term(pair: tuple[int, int], weight: Fraction, slope: Fraction = Fraction(1)) -> Term:
        (vector,) = objective.features.vectors([pair])
        return Term(*problem.named(pair), fractions(vector), weight / divisor, slope)

    comparisons = list(map(term, objective.pairs, weights, fractions(complying.slopes)))
    forces = [term((a, b), to_fraction(y)) for a, b, y in complying.forces]
    residual = [
        sum((t.weight * t.slope * t.vector[k] for t in comparisons + forces), Fraction(0))
        for k in range(objective.features.width)
    ]
    below = Fraction(nearest(ends(gap.claim["price"])[0] * Fraction(99, 100), 2, ROUND_FLOOR))
    best = fractions(free.theta)
    return GapTerms(problem, best, comparisons, forces, multiplier / divisor, residual, below)
