"""What the lane finds. It refuses what floats cannot settle, and the exact lane then decides."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from flint import arb, ctx

from verify.kernel.attainment import derive_attainment
from verify.kernel.axioms import AXIOMS
from verify.kernel.claim import Enclosed, Findings, enclosed_table
from verify.kernel.demands import Demands
from verify.kernel.kinds import LISTED_REWARDS, MINIMISING
from verify.kernel.lane.comparisons import Comparisons
from verify.kernel.lane.doubles import is_standard
from verify.kernel.lane.losses import LOSSES
from verify.kernel.lane.objective import FloatObjective
from verify.kernel.lane.violations import Violations
from verify.kernel.outcome import Minimisers
from verify.kernel.profile import Pair
from verify.kernel.values import Value, as_ball
from verify.kernel.vectors import dot
from verify.kernel.witness import Proof, reading_input, refusing, require, sized
from verify.model import fields, limits
from verify.model.arrays import Points
from verify.model.certificate import Certificate
from verify.model.errors import CertificateError
from verify.model.instance import Instance
from verify.model.lazy import Lazy
from verify.model.question import Question
from verify.model.symbolic import ZERO, Real, sign

MOST_DIGITS = 13
_FITTING = ("curvature/1", "strong-convexity/1")
_MOST_OPEN = 10_000  # Margins that floats leave to exact arithmetic.


def is_for_floats(instance: Instance, question: Question) -> bool:
    rule, axiom = instance.rule, question.axiom
    plain = Question(axiom, question.digits, question.assume_convex, demands=question.demands)
    return (
        isinstance(instance.candidates, Points)
        and instance.candidates.array.is_large
        and (rule.degree, instance.strengths) == (1, None)
        and rule.name in ("loss", "majority-loss")
        and rule.loss in LOSSES
        and replace(question, coefficients=None, scope="pairs") == plain
        and question.scope != "space"
        and question.digits <= MOST_DIGITS
        and (axiom is None or AXIOMS[axiom].cases is None)
        and is_standard()
    )


class _Problem:
    """It keeps what the last witness proved, which serves for any demands."""

    def __init__(self, instance: Instance, points: Points) -> None:
        self.instance, self.names = instance, points.names
        with reading_input():
            self.objective = FloatObjective(points.array, Comparisons(instance))
        self._last: tuple[Proof, Minimisers] | None = None

    @np.errstate(all="ignore")
    def findings(self, question: Question, proof: Proof, *, all_rewards: bool) -> Findings:
        if question.scope == "class":
            return self._attainment(question, proof)
        with reading_input():
            demands = self.objective.comparisons.demanded(question) if question.axiom else None
        with refusing():
            bits = proof[1].get("precision")
            with ctx.workprec(fields.integer(bits, "witness.precision", 32, limits.PRECISION)):
                found, box = self._optimum(question, proof)
                if all_rewards or len(self.names) <= LISTED_REWARDS:
                    found["rewards"] = enclosed_table(self.names, self._relative_rewards(box))
                if demands is not None:
                    found |= self._verdict(question, box, *demands)
        return found

    def _attainment(self, question: Question, proof: Proof) -> Findings:
        require("solved" in proof[1], "witness", "is not one for floats")
        with reading_input():
            problem = self.objective.comparisons.exact.asking(question)
        problem.features = self.objective.features
        return derive_attainment(problem, proof[1])

    def _optimum(self, question: Question, proof: Proof) -> tuple[Findings, list[arb]]:
        """The findings that need no demands, and a box around every optimum."""
        (kind, witness), features = proof, self.objective.features
        parts = {key: part for key, part in witness.items() if key != "precision"}
        found = Findings(verdict="fitted", assumptions=[])
        if question.coefficients is not None:
            require(kind == "given/1" and not parts, "kind", "does not fit the question")
            theta: Sequence[Value] = sized(question.coefficients, features.width, "question")
        else:
            require(kind in _FITTING and not parts.get("ties"), "kind", "is not one for floats")
            if self._last is None or self._last[0] != proof:
                self._last = proof, cast(Minimisers, MINIMISING[kind](self.objective, parts))
            theta = self._last[1].theta
            if question.axiom is None and (least := self._last[1].least_loss()) is not None:
                found["objective"] = Enclosed(least)
        found["coefficients"] = enclosed_table(features.names or (), theta)
        return found, list(map(as_ball, theta))

    def _relative_rewards(self, box: list[arb]) -> list[Value]:
        others = np.arange(1, len(self.names))
        relative = self.objective.rewards(box).differences(others, np.zeros_like(others))
        return [ZERO, *map(relative.ball, range(len(others)))]

    def _verdict(self, question: Question, box: list[arb], winners: Any, losers: Any) -> Findings:
        pairs = Lazy(len(winners), lambda k: (int(winners[k]), int(losers[k])))
        demands = Demands(pairs, AXIOMS[question.axiom or ""].ties)
        (middles, _), error = self.objective.rewards(box).differences(winners, losers)
        radii = np.spacing(np.abs(middles)) + 1.01 * float(error.abs_upper())
        failed = middles < -radii
        unsettled = np.flatnonzero(~(failed | (middles > radii))).tolist()
        require(len(unsettled) <= _MOST_OPEN, "witness", "leaves too many margins open")
        for k in unsettled:
            margin = self._exact_margin(question, pairs[k])
            may_tie = margin == 0 and demands.may_tie(pairs[k])
            require(not (may_tie and demands.ties == "priority"), "witness", "needs a tie-break")
            failed[k] = sign(margin) <= 0 and not may_tie
            if margin == 0:
                middles[k] = radii[k] = 0
        places, names = np.flatnonzero(failed), self.names

        def named(k: int) -> tuple[str, str]:
            return names[int(winners[places[k]])], names[int(losers[places[k]])]

        return Findings(
            verdict="violated" if len(places) else "holds" if len(pairs) else "vacuous",
            demanded_count=len(pairs),
            violation_count=len(places),
            violations=Violations(named, middles[places], radii[places], question.digits),
            undecided_pairs=[],
            aside={"demands": demands},
        )

    def _exact_margin(self, question: Question, pair: Pair) -> Real:
        features = self.objective.features
        if features.alike(*pair):
            return ZERO
        require(question.coefficients is not None, "witness", "leaves a margin open")
        return -dot(features.vectors([pair])[0], question.coefficients or ())


class Lane:
    """It keeps what it derived from the last instance, for the next certificate about that one."""

    def __init__(self) -> None:
        self._last: _Problem | None = None

    def derive(self, certificate: Certificate, question: object) -> Findings:
        subject, proof = certificate.input, (certificate.kind, certificate.witness)
        if not (
            isinstance(subject, Instance)
            and isinstance(subject.candidates, Points)
            and isinstance(question, Question)
            and is_for_floats(subject, question)
        ):
            raise CertificateError("question", "is not one for floats")
        if self._last is None or self._last.instance is not subject:
            self._last = _Problem(subject, subject.candidates)
        return self._last.findings(question, proof, all_rewards="rewards" in certificate.claim)
