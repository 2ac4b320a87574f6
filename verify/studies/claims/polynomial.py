"""The paper's construction for Theorem 4.1: polynomial rewards of a given degree violate PO."""

import logging
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, pairwise
from math import ceil, comb
from typing import Any

from verify.model import limits
from verify.model.certificate import Certificate
from verify.model.errors import InputError, UndecidedError, quoted
from verify.model.instance import Instance
from verify.model.question import Question
from verify.prove.answer import answer
from verify.studies.claims.statement import violated_pairs

_log = logging.getLogger(__name__)


def position(reward: Any, line: Any) -> tuple[Any, Any]:
    """The point of the line y = line - 2x at which -x - y is the reward."""
    return reward + line, -2 * reward - line


class Construction:
    """The construction for one degree, majority and loss. Each part is worked out once."""

    def __init__(self, degree: int, alpha: Fraction, loss: str) -> None:
        if not Fraction(1, 2) < alpha < 1:
            raise InputError("the option alpha", "must lie strictly between 1/2 and 1")
        if loss == "hinge":
            raise InputError("the option loss", "the construction needs a strictly convex loss")
        limits.COMPARISONS.enforce(2 * comb(degree * (degree + 1) + 3, 2), "the option degree")
        self.degree, self.alpha, self.loss = degree, alpha, loss
        # The rewards shrink with 2*alpha - 1, and rounding must stay well below them.
        self._closeness = len(str(int(1 / (6 * (2 * alpha - 1))))) - 1
        self.decimals = max(12, degree + 6) + self._closeness  # Of the rounded r*.
        self._exact_decimals = 16 + 5 * degree + self._closeness * (degree + 1)
        self.tolerance = Fraction(1, 10**self._exact_decimals)
        self.bits = 2 * self.tolerance.denominator.bit_length()  # Rounding then adds little to it.

    def _optimum(self, digits: int) -> Certificate:
        """r*_1 to r*_m: the best free rewards when c0 and c1 coincide, so that c1 counts twice."""
        _log.info(
            "Finding r* at degree %d, for alpha = %s and %s", self.degree, self.alpha, self.loss
        )
        names = [f"c{i}" for i in range(1, self.degree * (self.degree + 1) + 2)]
        rising = [(b, a, 2 if a == "c1" else 1) for a, b in combinations(names, 2)]
        voters = [
            {"comparisons": rising, "weight": self.alpha},
            {"comparisons": [(a, b, count) for b, a, count in rising], "weight": 1 - self.alpha},
        ]
        free = Instance(
            dict.fromkeys(names, ()), voters, rule={"loss": self.loss, "degree": "free"}
        )
        decision = answer(free, Question(None, digits), all_rewards=True)
        if decision.certificate is None:
            raise UndecidedError(str(decision.info["reason"]))
        if "rewards" not in decision.certificate.claim:
            raise InputError(
                "the option loss", "the construction needs a loss that is bounded below"
            )
        return decision.certificate

    @cached_property
    def optimum(self) -> Certificate:
        """It encloses r* well within ``tolerance``."""
        return self._optimum(self._exact_decimals + 6)

    def _rewards(self, decimals: int) -> list[Fraction]:
        optimum = vars(self).get("optimum") or self._optimum(decimals + 6)
        return [
            round(Fraction(ends["lower"]), decimals) for ends in optimum.claim["rewards"].values()
        ]

    def _instance(
        self, points: Sequence[object], parameters: Mapping[str, Fraction], name: str, text: str
    ) -> Instance:
        candidates = [["delta", "delta"], [0, 0], *points]
        return Instance(
            {f"c{i}": point for i, point in enumerate(candidates)},
            [
                {"direction": [1, 0], "weight": self.alpha},
                {"direction": [0, 1], "weight": 1 - self.alpha},
            ],
            rule={"loss": self.loss, "degree": self.degree},
            parameters=parameters,
            name=f"polynomial-{self.degree}{name}",
            description=f"Theorem 4.1 at degree {self.degree}: {text}.",
        )

    def _line(self, i: int) -> int:
        return (i - 2) // (self.degree + 1) + 1

    def rounded(self, delta: Fraction) -> Instance:
        """With r* rounded so finely that the threshold for delta keeps about eight digits."""
        rewards = self._rewards(self.decimals)
        if not all(a < b for a, b in pairwise(rewards)):
            raise UndecidedError(
                f"the rewards for the loss {quoted(self.loss)} are too close to round"
            )
        points = [position(r, self._line(i)) for i, r in enumerate(rewards[1:], start=2)]
        return self._instance(points, {"delta": delta}, "", "for small delta, c1 is ranked over c0")

    def exact(self, delta: Fraction) -> Instance:
        """With r* as parameters, whose values are proved to be within ``tolerance`` of it."""
        enclosures = self.optimum.claim["rewards"].values()
        rewards = self._rewards(self._exact_decimals + 1)
        for reward, ends in zip(rewards, enclosures, strict=True):
            if any(abs(Fraction(end) - reward) > self.tolerance for end in ends.values()):
                raise UndecidedError("r* was not enclosed tightly enough")
        values = {f"r{i}": reward for i, reward in enumerate(rewards, start=1) if i > 1}
        points = [
            (f"{r} + {self._line(i)}", f"-2*{r} - {self._line(i)}")
            for i, r in enumerate(values, start=2)
        ]
        return self._instance(
            points, {"delta": delta} | values, "-exact", "r2, r3, ... stand for r*"
        )

    @cached_property
    def violation(self) -> tuple[Fraction, Certificate]:
        """A delta, and the proof that the rounded instance then violates PO."""
        # With each degree, the largest delta that works falls by a factor of 2.8, later nearly 4.
        places = max(3, ceil(0.46 * self.degree + 1.6), ceil(0.6 * self.degree)) + self._closeness
        for delta in (Fraction(1, 10 ** (places + 2 * attempt)) for attempt in range(4)):
            _log.info("Trying delta = %s at degree %d", delta, self.degree)
            found = answer(self.rounded(delta), Question("po"), all_rewards=True).certificate
            if found is not None and violated_pairs(found) == [("c0", "c1")]:
                return delta, found
        raise UndecidedError(
            f"no delta was found for which the loss {quoted(self.loss)} violates PO"
        )

    def instance(self, delta: Fraction | None = None) -> Instance:
        """The rounded instance. Without a delta, one is found that is certified to work."""
        return (
            self.rounded(delta) if delta is not None else Instance(**vars(self.violation[1].input))
        )
