"""From a violation to a remedy: reweighting the comparisons, with a certified outcome."""

from dataclasses import replace
from fractions import Fraction
from typing import Unpack

from verify.analysis.coverage import inverse_densities, inverse_lengths
from verify.analysis.repairer import Repairer, is_met, judged_as_before, reweighted, rounded_factors
from verify.analysis.slack import least_margins, slack
from verify.api.arguments import seconds_option
from verify.api.files import InstanceLike, origin
from verify.api.fitting import FitOptions, Number, axiom_option, precision_option, prepare
from verify.api.own import AxiomLike, own_parts
from verify.formats.origins import read_origins
from verify.kernel.axioms import AXIOMS
from verify.model import fields
from verify.model.errors import InputError, UndecidedError, within
from verify.model.losses import HINGE
from verify.model.rationals import to_fraction
from verify.prove.answer import Prover
from verify.results.repairs import Repair
from verify.results.verdicts import result_from

METHODS = {"minimal": None, "length": inverse_lengths, "direction": inverse_densities}


def repair(
    instance: InstanceLike,
    axiom: AxiomLike = "po",
    *,
    method: str = "minimal",
    margin: Number = 0,
    time: Number = 120,
    **options: Unpack[FitOptions],
) -> Repair:
    """Reweight the comparisons, keeping every weight positive, so that the loss meets the axiom.

    "minimal" keeps the largest factor as small as it can in ``time`` seconds. "length" divides
    each weight by the comparison's length, and "direction" by the density of its direction.
    Each demanded pair must lead by at least ``margin``, which leaves room for an inexact trainer.

    >>> fixed = repair("four-candidates")
    >>> fixed.outcome, fixed.result.verdict, fixed.largest_factor < 1.1
    ('repaired', 'holds', True)
    """
    balance, seconds = (
        METHODS[fields.choice(method, "the option method", METHODS)],
        seconds_option(time),
    )
    if (least := fields.rational(margin, "the option margin")) < 0:
        raise fields.expected("a number that is not negative", margin, "the option margin")
    name, own = own_parts(axiom)
    loaded, question = prepare(instance, axiom := axiom_option(name), options)
    question = own.asking(loaded, question)
    with within(origin(instance)):
        if loaded.rule.name != "loss" or question.data != "finite" or AXIOMS[axiom].cases:
            reason = (
                "weights can be repaired for the rule 'loss', finite data and an axiom on pairs"
            )
            raise InputError("", reason)
        if loaded.rule.loss == "plackett-luce":
            reason = "plackett-luce weighs whole rankings, so it has no pairs to reweight"
            raise InputError("rule.loss", f"{reason}; choose a loss on pairs")
        most_bits, listed = precision_option(options), bool(options.get("all_rewards"))
        listed |= bool(least) and loaded.rule.degree == "free"  # Only they show the margins.
        prover = Prover(loaded, all_rewards=listed, most_bits=most_bits)
        decision = prover.answer(question)
        before, proof = result_from(decision), decision.certificate
        if proof is None:
            return Repair("undecided", method, None, before, before, fields.FrozenDict())
        problem = prover.problem(question)
        met = is_met(problem, proof.claim, least)
        read_origins(problem.profile)  # The weights file needs it, so a fault must show first.
        is_open = before.verdict in ("holds", "violated") and problem.objective.loss is not HINGE
        if least and is_open and least_margins(problem, proof.claim) is None:
            raise UndecidedError("minimisers differ, so no margin is certified; add a ridge")
        pairs = problem.objective.pairs
        factors: list[Fraction] | None = [Fraction(1)] * len(pairs)
        if balance is not None and pairs:
            factors = rounded_factors(balance(problem.objective))
        elif not met:
            # A conflict, or a direction that lowers no margin, is there whatever the weights are.
            attained = result_from(prover.answer(replace(question, scope="class")))
            separable = proof.kind == "descent/1" and "greatest_slope" not in proof.witness
            if attained.verdict == "unattainable" or separable:
                shown = attained if attained.verdict == "unattainable" else before
                return Repair("impossible", method, None, shown, before, fields.FrozenDict())
            repairer = Repairer(problem, decision, least, seconds, most_bits)
            factors = None if before.verdict == "no-minimiser" else repairer.run(proof)
        if factors is None:
            nothing = fields.FrozenDict[tuple[str, str], Fraction]()
            return Repair("undecided", method, None, before, before, nothing, to_fraction(least))
        changed = reweighted(problem, factors)
        result = result_from(judged_as_before(decision, changed, most_bits, all_rewards=listed))
    after = result.certificate
    room = slack(problem, after.claim) if after and result.verdict == "holds" else None
    if after and is_met(problem, after.claim, least):
        outcome = "unchanged" if met else "repaired"
    else:
        outcome = "undecided" if result.verdict == "undecided" else "not-repaired"
    named = fields.FrozenDict(zip(map(problem.named, pairs), factors, strict=True))
    return Repair(outcome, method, changed, result, before, named, to_fraction(least), room)
