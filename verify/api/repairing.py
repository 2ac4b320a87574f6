"""From a violation to a remedy: reweighting the comparisons, with a certified outcome."""

from fractions import Fraction
from typing import Unpack

from verify.analysis.coverage import inverse_densities, inverse_lengths
from verify.analysis.repairer import Repairer, reweighted, rounded_factors
from verify.api.arguments import seconds_option
from verify.api.files import InstanceLike, origin
from verify.api.fitting import FitOptions, Number, axiom_option, certify, precision_option, prepare
from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import named_pair
from verify.kernel.problem import Problem
from verify.model import fields
from verify.model.errors import InputError, within
from verify.results.repairs import Repair
from verify.results.verdicts import Result

METHODS = {"minimal": None, "length": inverse_lengths, "direction": inverse_densities}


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
