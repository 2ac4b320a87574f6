"""The ledger's statements on Plackett-Luce, maximal lotteries, clones and models of ties."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from verify.model.instance import Instance
from verify.model.question import Question
from verify.results.verdicts import enclosure_from
from verify.studies.claims.examples import example
from verify.studies.claims.section3 import never_violated
from verify.studies.claims.statement import (
    ARGUED,
    Cases,
    Outcome,
    Statement,
    certified,
    changed,
    insist,
    violated_pairs,
)

_LOSS = "plackett-luce"
_DAVIDSON = "log(1 + exp(x) + exp(x/2))"


def _insist_on(found: Mapping[str, Mapping[str, str]], stated: Sequence[str], what: str) -> None:
    """Each enclosure is within one unit of the last decimal of its stated value."""
    for ends, text in zip(map(enclosure_from, found.values()), stated, strict=True):
        value, unit = Fraction(text), Fraction(1, 10 ** len(text.partition(".")[2]))
        near = value - unit < ends.lower and ends.upper < value + unit
        insist(near, f"{what} are {', '.join(stated)}")


def _plackett_luce(_: Cases) -> Outcome:
    five = example("five-voters")
    pairs = certified(five, Question(None), "fitted").claim["rewards"]
    _insist_on(pairs, ["0", "0.305104184950", "-1.240722786204"], "the rewards of Bradley-Terry")
    whole = certified(changed(five, loss=_LOSS), Question(None), "fitted").claim["rewards"]
    _insist_on(whole, ["0", "0.490831076336", "-0.797374905160"], "the rewards of Plackett-Luce")
    certified(four := example("four-candidates"), Question("po"), "violated")
    proof = certified(changed(four, loss=_LOSS), Question("po"), "holds")
    theta = proof.claim["coefficients"]
    _insist_on(theta, ["-0.368007207943", "0.039943353189"], "the coefficients")
    return Outcome("four-candidates, and the rewards of both losses on five-voters", proof)


def _violates_po(_: Cases) -> Outcome:
    name = "plackett-luce-smallest"
    proof = certified(example(name), Question("po", price=True), "violated")
    insist(violated_pairs(proof) == [("b", "a")], "the reward puts a above b")
    insist("price" in proof.claim and Fraction(proof.claim["price"]["lower"]) > 0, "PO has a price")
    return Outcome(f"{name}, with its price", proof, {"price": proof.claim["price"]})


def _needs_four(_: Cases) -> Outcome:
    three = changed(example("three-candidates"), loss=_LOSS)
    insist(never_violated(three), "some profile demands a pair")
    scope = f"{ARGUED} every two and every three rankings of three-candidates"
    return Outcome(scope, certified(three, Question("po"), "holds"))


def _lottery(_: Cases) -> Outcome:
    cycle = changed(example("majority-cycle"), name="maximal-lottery")
    proof = certified(cycle, Question(None), "fitted")
    insist(proof.claim["unique"], "there is one maximal lottery")
    chances = list(proof.claim["lottery"].values())
    insist(chances == ["3/5", "1/5", "1/5"], "the lottery is (3/5, 1/5, 1/5)")
    return Outcome("majority-cycle", proof, {"lottery": proof.claim["lottery"]})


def _clones(_: Cases) -> Outcome:
    two = example("before-cloning")
    proof = certified(two, Question("clones"), "violated")
    before = certified(two, Question(None), "fitted").claim["rewards"]
    _insist_on(before, ["0", "-0.405465108108"], "the rewards without the copy")
    after = {entry["winner"]: entry["margin"] for entry in proof.claim["violations"]}
    _insist_on(after, ["-0.305104184950"], "the margins with the copy")
    certified(changed(two, loss=_LOSS), Question("clones"), "violated")
    return Outcome("before-cloning, which a copy of b turns into five-voters", proof)


def _davidson(_: Cases) -> Outcome:
    """A tie is half a win for each side, so 3 wins, 1 loss and 4 ties count as 5 and 3."""
    voters = [{"comparisons": [["b", "a", 5], ["a", "b", 3]]}]
    tied = Instance({"a": [], "b": []}, voters, rule={"loss": _DAVIDSON, "degree": "free"})
    proof = certified(tied, Question(None), "fitted")
    _insist_on(proof.claim["rewards"], ["0", "0.768313"], "the rewards")
    return Outcome(f"the loss {_DAVIDSON}, with the counts 5 and 3", proof)


_PLAIN = "Linear rewards, with no ridge or norm bound"
STATEMENTS = (
    Statement(
        "models.plackett-luce",
        "Plackett-Luce can keep PO where Bradley-Terry violates it.",
        f"{_PLAIN}.",
        "confirmed", "witness", "kernel", _plackett_luce,
    ),
    Statement(
        "models.plackett-luce-po",
        "Plackett-Luce can violate PO with four candidates and two voters.",
        f"{_PLAIN}.",
        "confirmed", "witness", "kernel", _violates_po,
    ),
    Statement(
        "models.plackett-luce-three",
        "Plackett-Luce never violates PO with fewer than four candidates.",
        f"{_PLAIN}. Every voter is a direction that ties no two candidates, all are in one "
        "group, and a minimiser exists.",
        "confirmed", "proof", "argument", _needs_four,
        argument="docs/models.md#why-three-candidates-are-too-few",
    ),
    Statement(
        "models.maximal-lottery",
        "The only maximal lottery of 2 abc, 2 bca and 1 cab is (3/5, 1/5, 1/5).",
        "None.",
        "confirmed", "witness", "kernel", _lottery,
    ),
    Statement(
        "models.clones",
        "Bradley-Terry and Plackett-Luce are not independent of clones.",
        "Free rewards, with no ridge or norm bound.",
        "confirmed", "witness", "kernel", _clones,
    ),
    Statement(
        "models.davidson",
        "Davidson's model gives 3 wins, 1 loss and 4 ties the margin 0.768313.",
        "Its parameter for ties is fixed at 1.",
        "confirmed", "witness", "kernel", _davidson,
    ),
)  # fmt: skip
