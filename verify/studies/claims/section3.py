"""Section 3 of the paper: small instances on which linear rewards violate PO, or cannot."""

from fractions import Fraction
from itertools import combinations, permutations

from verify.model.certificate import Certificate
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.answer import answer
from verify.studies.claims import identities
from verify.studies.claims.examples import example
from verify.studies.claims.statement import (
    ARGUED,
    Cases,
    Outcome,
    Statement,
    certified,
    changed,
    for_all,
    insist,
    listed,
    violated_pairs,
)

_PROFILES = "every two or three rankings, with the weights 1, 2 and 3,"


def violated_throughout(
    instance: Instance, parameter: str, high: Fraction, pair: tuple[str, str]
) -> Certificate:
    certificate = certified(instance, for_all(parameter, high), "violated")
    insist(pair in violated_pairs(certificate), f"{pair[0]} over {pair[1]} is the violated pair")
    return certificate


def _six_candidates(_: Cases) -> Outcome:
    proof = violated_throughout(example("six-candidates"), "epsilon", Fraction(1, 20), ("c2", "c"))
    return Outcome("six-candidates, for all 0 < epsilon <= 1/20", proof)


def _four_candidates(_: Cases) -> Outcome:
    proof = violated_throughout(example("one-copy"), "epsilon", Fraction(1, 50), ("c2", "c"))
    certified(example("four-candidates"), Question("po"), "violated")
    return Outcome("one-copy, for all 0 < epsilon <= 1/50; four-candidates", proof)


def never_violated(instance: Instance) -> int:
    """Try every two and every three rankings as voters. Give how many of them demand something."""
    rankings, holding = list(permutations(instance.candidates)), 0
    for chosen in (*combinations(rankings, 2), *combinations(rankings, 3)):
        voters = [{"ranking": ranking, "weight": k + 1} for k, ranking in enumerate(chosen)]
        profile = Instance(**(vars(instance) | {"voters": voters}))
        proof = answer(profile, Question("po"), all_rewards=True).certificate
        verdict = proof and proof.claim["verdict"]
        insist(
            verdict in ("holds", "vacuous", "no-minimiser"), f"PO is kept for the rankings {chosen}"
        )
        holding += verdict == "holds"
    return holding


def _three_candidates(cases: Cases) -> Outcome:
    steps = identities.prove_zero(identities.three_candidates())
    instance = example("three-candidates")
    counts = [never_violated(changed(instance, loss=loss)) for loss in cases.losses]
    insist(all(counts), "some profile demands a pair")
    proof = certified(instance, for_all("t", Fraction(10)), "holds")
    scope = f"{ARGUED} {_PROFILES} under {listed(cases.losses)}"
    return Outcome(scope, proof, {"identities": steps})


def _one_voter(_: Cases) -> Outcome:
    instance = example("one-voter")
    violated_throughout(instance, "delta", Fraction(1, 2), ("c", "b"))
    proof = certified(instance, for_all("epsilon", Fraction(2)), "mixed")
    pieces = [(p["upper"], p["includes_upper"], p["verdict"]) for p in proof.claim["pieces"]]
    insist(
        pieces == [("1", False, "violated"), ("2", True, "holds")],
        "the violation ends at epsilon = 1",
    )
    return Outcome(
        "one-voter, for all 0 < epsilon <= 2 at delta = 1/10, "
        "and all 0 < delta <= 1/2 at epsilon = 1/2",
        proof,
    )


_LINEAR = "Linear rewards in the plane and the Bradley-Terry loss"
STATEMENTS = (
    Statement(
        "axioms.six-candidates",
        "A triple of candidates and a near copy of it can violate PO.",
        f"{_LINEAR}.",
        "confirmed", "witness", "kernel", _six_candidates,
    ),
    Statement(
        "axioms.four-candidates",
        "Four candidates are enough for a violation of PO.",
        f"{_LINEAR}.",
        "confirmed", "witness", "kernel", _four_candidates,
    ),
    Statement(
        "axioms.three-candidates",
        "Three candidates that are not on a line never violate PO.",
        "Every voter ranks all three, the loss is convex and increasing, there is no ridge or "
        "norm bound, and a minimiser exists.",
        "confirmed", "proof", "argument", _three_candidates, "increasing",
        argument="docs/ledger.md#the-written-arguments",
    ),
    Statement(
        "axioms.one-voter",
        "Under a norm bound, the reward can contradict a single voter.",
        f"{_LINEAR}, with |theta| <= 1.",
        "corrected", "witness", "kernel", _one_voter,
        correction="The voter (epsilon, 1) needs epsilon < 1. It then prefers c to b, while the "
        "reward prefers b. The text has the voter's inequality the other way round.",
    ),
)  # fmt: skip
