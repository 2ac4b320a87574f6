"""The ledger's statements on other rules and axioms. Each rests on certified examples."""

from collections import Counter
from collections.abc import Callable

from verify.formats.comparisons import instance_system
from verify.kernel.profile import Profile
from verify.kernel.tallies import majority_pairs
from verify.model.certificate import Certificate
from verify.model.instance import Instance
from verify.model.question import Question
from verify.studies.claims.examples import example
from verify.studies.claims.statement import (
    Cases,
    Outcome,
    Statement,
    certified,
    changed,
    insist,
    violated_pairs,
)


def _proof(name: str, rule: str, axiom: str | None, verdict: str) -> Certificate:
    return certified(changed(example(name), name=rule), Question(axiom), verdict)


def _rankings(name: str, *rules: str) -> dict[str, tuple[str, ...]]:
    return {rule: _proof(name, rule, None, "fitted").claim["ranking"] for rule in rules}


def _six(_: Cases) -> Outcome:
    proof = _proof("ge-six", "loss", "po-ranking", "violated")
    insist(violated_pairs(proof) == [("c'", "c")], "the reward puts c above c'")
    _proof("ge-six", "lcpo", "pmc-feasible", "holds")
    six = example("ge-six")
    printed = Instance(six.candidates, [{"direction": [1, 1], "weight": 2}, six.voters[1]])
    certified(printed, Question("po"), "vacuous")
    return Outcome("ge-six, with Bradley-Terry", proof, _rankings("ge-six", "lcpo", "kemeny"))


def _infeasible_majority(_: Cases) -> Outcome:
    name = "ge-infeasible-majority"
    proof = certified(example(name), Question("pmc", scope="class"), "unattainable")
    _proof(name, "lcpo", "pmc-feasible", "vacuous")
    return Outcome(name, proof, _rankings(name, "lcpo", "kemeny"))


def _unanimous(instance: Instance) -> set[tuple[str, str]]:
    votes = Counter(instance_system(instance)[1])
    return {pair for pair, count in votes.items() if count == len(instance.voters)}


def _same_majorities(_: Cases) -> Outcome:
    names = ["ge-c1", "ge-c1-2", "ge-c1-3", "ge-c1-4"]
    graphs = {frozenset(majority_pairs(Profile(example(name)))) for name in names}
    insist(len(graphs) == 1, "the four profiles have the same majority pairs")
    # A rule that reads only those gives all four one ranking, and no ranking suits them all.
    pairs = {pair for name in names for pair in _unanimous(example(name)) if pair[0] == "s"}
    pooled = Instance(example("ge-c1").candidates, [{"comparisons": sorted(pairs)}])
    certified(pooled, Question("po", scope="class"), "unattainable")
    for i, name in enumerate(names, start=1):
        failed = violated_pairs(_proof(name, "majority-loss", "po-ranking", "violated"))
        insist(("s", f"p{i}") in failed, f"the majority loss puts p{i} above s")
        _proof(name, "lcpo", "po-ranking", "holds")
        _proof(name, "lcpo", "pmc", "vacuous")
    return Outcome(
        "ge-c1 and three more", _proof("ge-c1", "leximax-copeland", "po-ranking", "violated")
    )


def _kemeny(_: Cases) -> Outcome:
    proof = _proof("ge-kemeny", "kemeny", "po-ranking", "violated")
    _proof("ge-kemeny", "kemeny", "majority-consistency", "violated")
    pooled = _proof("ge-kemeny-pooled", "pareto-kemeny", "majority-consistency", "violated")
    whole = example("ge-kemeny-pooled")
    parts = (
        Instance(whole.candidates, voters, rule=whole.rule)
        for voters in (whole.voters[:6], whole.voters[6:])
    )
    first, second = (certified(part, Question(None), "fitted").claim["ranking"] for part in parts)
    insist(first == second != pooled.claim["ranking"], "Pareto-Kemeny is not separable")
    costs = {"cost": proof.claim["cost"], "pooled_cost": pooled.claim["cost"]}
    return Outcome("ge-kemeny and ge-kemeny-pooled", proof, costs)


def _violation(name: str, rule: str, axiom: str) -> Callable[[Cases], Outcome]:
    return lambda _: Outcome(f"{name}, with the rule {rule}", _proof(name, rule, axiom, "violated"))


def _agree(_: Cases) -> Outcome:
    proof = certified(example("small-agree"), Question("pmc", scope="class"), "unattainable")
    found = _rankings("small-agree", "lcpo", "kemeny")
    insist(found["lcpo"] == found["kemeny"], "the two rules agree")
    return Outcome("small-agree", proof, found)


def _differ(_: Cases) -> Outcome:
    found = _rankings("small-differ", "lcpo", "kemeny")
    insist(found["lcpo"] != found["kemeny"], "the two rules differ")
    return Outcome("small-differ", _proof("small-differ", "kemeny", None, "fitted"), found)


def _po_binds(_: Cases) -> Outcome:
    name = "small-po-binds"
    _proof(name, "lcpo", "po-ranking", "holds")
    proof = _proof(name, "leximax-copeland", "po-ranking", "violated")
    return Outcome(name, proof, _rankings(name, "leximax-copeland", "lcpo", "kemeny"))


def _statement(
    name: str, says: str, check: Callable[[Cases], Outcome], correction: str | None = None
) -> Statement:
    hypotheses = "Rewards are linear, and ties go to the earlier candidate."
    status = "corrected" if correction else "confirmed"
    return Statement(
        f"rules.{name}", says, hypotheses, status, "witness", "kernel", check, None, correction
    )


STATEMENTS = (
    _statement(
        "ge-six",
        "The standard loss can violate PO.",
        _six,
        "With the voter (1, 1) of Ge et al.'s footnote 7, no pair is unanimous. (1/10, 2) serves.",
    ),
    _statement(
        "ge-infeasible-majority", "The majority ranking can be infeasible.", _infeasible_majority
    ),
    _statement(
        "ge-c1",
        "Rules that read only the majority pairs violate PO.",
        _same_majorities,
        "The majority pairs are cyclic, and form no order. The conclusion stands.",
    ),
    _statement(
        "ge-copeland-separability",
        "LCPO is not separable.",
        _violation("ge-copeland-separability", "lcpo", "separability-ranking"),
    ),
    _statement(
        "ge-kemeny",
        "Linear Kemeny fails PO and majority consistency; Pareto-Kemeny fails the latter and "
        "separability.",
        _kemeny,
    ),
    _statement(
        "npp-pmc",
        "Bradley-Terry can violate PMC on counts.",
        _violation("npp-pmc", "loss", "pmc-counts"),
    ),
    _statement(
        "npp-separability",
        "Bradley-Terry is not separable on pairs.",
        _violation("npp-separability", "loss", "separability-pair"),
    ),
    _statement(
        "small-agree", "LCPO and Kemeny can agree on a substitute for the majority ranking.", _agree
    ),
    _statement("small-differ", "LCPO and Kemeny can differ in the plane.", _differ),
    _statement("small-po-binds", "Leximax Copeland can violate PO where LCPO does not.", _po_binds),
)
