"""The paper's construction for Theorem 4.1: polynomial rewards of a given degree violate PO."""

import logging
from fractions import Fraction
from itertools import combinations, pairwise
from math import ceil, comb

from verify.model import limits
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.instance import Instance
from verify.model.question import Question
from verify.rewards.decide import decide

_log = logging.getLogger(__name__)


def polynomial_instance(
    degree: int, alpha: Fraction, delta: Fraction | None, loss: str
) -> Instance:
    """The construction with r* rounded. Without a delta, one is found that is certified to work."""
    if not Fraction(1, 2) < alpha < 1:
        raise InputError("the option alpha", "must lie strictly between 1/2 and 1")
    if loss == "hinge":
        raise InputError("the option loss", "the construction needs a strictly convex loss")
    limits.COMPARISONS.enforce(2 * comb(degree * (degree + 1) + 3, 2), "the option degree")
    # The rewards shrink with 2*alpha - 1, and the largest delta that works falls by about 2.8
    # a degree. Rounding must stay well below both.
    closeness = len(str(int(1 / (6 * (2 * alpha - 1))))) - 1
    decimals, places = max(6, degree) + closeness, max(3, ceil(0.46 * degree + 1.6)) + closeness
    for _ in range(6):
        rewards = _rounded_optimum(degree, alpha, loss, decimals)
        if all(a < b for a, b in pairwise(rewards)):
            instance = _place(degree, alpha, delta or Fraction(1, 10**places), loss, rewards)
            if delta is not None or _violates(instance):
                return instance
        decimals, places = decimals + 4, places + 2
    raise UndecidedError(f"no delta was found for which the loss {quoted(loss)} violates PO")


def _rounded_optimum(degree: int, alpha: Fraction, loss: str, decimals: int) -> list[Fraction]:
    """r*_1 to r*_m: the best free rewards when c0 and c1 coincide, so that c1 counts twice."""
    _log.info("Finding the optimal free rewards")
    names = [f"c{i}" for i in range(1, degree * (degree + 1) + 2)]
    rising = [(b, a, 2 if a == "c1" else 1) for a, b in combinations(names, 2)]
    voters = [
        {"comparisons": rising, "weight": alpha},
        {"comparisons": [(a, b, count) for b, a, count in rising], "weight": 1 - alpha},
    ]
    free = Instance(dict.fromkeys(names, ()), voters, rule={"loss": loss, "degree": "free"})
    decision = decide(free, Question(None, decimals + 6), all_rewards=True, most_bits=None)
    if decision.certificate is None:
        raise UndecidedError(str(decision.info["reason"]))
    if "rewards" not in decision.certificate.claim:
        raise InputError("the option loss", "the construction needs a loss that is bounded below")
    enclosures = decision.certificate.claim["rewards"].values()
    return [round(Fraction(enclosure["lower"]), decimals) for enclosure in enclosures]


def _place(
    degree: int, alpha: Fraction, delta: Fraction, loss: str, rewards: list[Fraction]
) -> Instance:
    """Put degree + 1 candidates on each line y = j - 2x, where -x - y is their reward."""
    candidates: dict[str, object] = {"c0": ["delta", "delta"], "c1": [0, 0]}
    for i, reward in enumerate(rewards[1:]):
        line = i // (degree + 1) + 1
        candidates[f"c{i + 2}"] = [reward + line, -2 * reward - line]
    return Instance(
        candidates,
        [{"direction": [1, 0], "weight": alpha}, {"direction": [0, 1], "weight": 1 - alpha}],
        rule={"loss": loss, "degree": degree},
        parameters={"delta": delta},
        name=f"polynomial-{degree}",
        description=f"Theorem 4.1 at degree {degree}: for small delta, c1 is ranked over c0.",
    )


def _violates(instance: Instance) -> bool:
    _log.info("Trying delta = %s", instance.parameters["delta"])
    certificate = decide(instance, Question("po"), all_rewards=False, most_bits=None).certificate
    violations = () if certificate is None else certificate.claim["violations"]
    return [(v["winner"], v["loser"]) for v in violations] == [("c0", "c1")]
