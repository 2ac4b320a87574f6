"""The objective and the demands that an instance and a question define."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import Self

from verify.kernel.axioms import AXIOMS
from verify.kernel.demands import Demands
from verify.kernel.features import Features, PolynomialFeatures
from verify.kernel.objective import Objective, make_loss
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.kernel.rules import RULES
from verify.model import fields
from verify.model.arrays import Points
from verify.model.errors import InputError, quoted, within
from verify.model.instance import Instance
from verify.model.losses import PLACKETT_LUCE
from verify.model.question import Question
from verify.model.symbolic import Real, varies

CONVEXITY_ASSUMPTION = "the loss is defined and convex on the whole real line"


def assumed(question: Question, convexity_proved: bool) -> list[str]:
    return [CONVEXITY_ASSUMPTION] if question.assume_convex and not convexity_proved else []


def reward_class(profile: Profile) -> Features:
    instance = profile.instance
    if instance.rule.degree == "free":
        from verify.kernel.free import FreeFeatures

        return FreeFeatures(len(profile.names))
    if instance.strengths is not None:
        from verify.kernel.strengths import StrengthFeatures

        ids = list(instance.strengths.values())
        return StrengthFeatures(profile.points, instance.features, instance.rule.degree, ids)
    if instance.rule.degree == 1 and isinstance(instance.candidates, Points):
        from verify.kernel.stored import StoredFeatures

        return StoredFeatures(instance.candidates.array, instance.features)
    return PolynomialFeatures(profile.points, instance.features, instance.rule.degree)


class Problem:
    """``parameters`` replace those of the instance."""

    def __init__(
        self, instance: Instance, question: Question, parameters: Mapping[str, Real] | None = None
    ) -> None:
        if not instance.candidates:
            raise InputError("candidates", "at least one candidate is needed, or --data uniform")
        rule, profile = instance.rule, Profile(instance, parameters)
        self.profile, self.names = profile, profile.names
        self.rule = RULES[fields.choice(rule.name, "rule.name", RULES)]
        constants = {name: x for name, x in profile.parameters.items() if not varies(x)}
        with within("rule.loss"):
            loss = make_loss(rule.loss, constants)
        self.features = reward_class(profile)
        self.objective = Objective(self.features, self.rule.weights(profile), loss, rule)
        if loss is PLACKETT_LUCE and not self.rule.ranks:
            from verify.kernel.plackett_luce import RankingObjective

            self.objective = RankingObjective(self.features, profile)
        # What the last witness proved of the minimisers. It serves for any demands.
        self.last_outcome: tuple[object, Outcome | None] = None, None
        self._ask(question)

    def asking(self, question: Question) -> Self:
        """The same data under another question, without deriving the comparisons again."""
        other = copy(self)
        other._ask(question)
        return other

    def _ask(self, question: Question) -> None:
        self.question = question
        fits = not question.gives_model and question.scope != "class"
        self.minimises = fits and not self.rule.ranks
        if not self.minimises and (question.for_all is not None or question.price):
            asked = "a price" if question.price else "a range"
            raise InputError("rule.name", f"{asked} needs a rule that minimises a loss")
        if question.for_all is not None and self.objective.loss is PLACKETT_LUCE:
            raise InputError("rule.loss", "a range needs a loss on pairs, so not plackett-luce")
        convex = self.objective.convexity_proved
        self.assumptions = assumed(question, convex) if self.minimises else []
        self.demands = Demands()
        if question.axiom is not None and question.scope != "space":
            axiom, pairs = AXIOMS[question.axiom], set[Pair]()
            if question.demands is not None:
                pairs.update(map(self._listed, question.demands))
            elif axiom.demands is not None:
                pairs.update(axiom.demands(self.profile, self.features))
            self.demands = Demands(tuple(sorted(pairs)), axiom.ties)

    def _listed(self, names: tuple[str, str]) -> Pair:
        index, (winner, loser) = self.profile.index, names
        if winner == loser or winner not in index or loser not in index:
            raise InputError("question.demands", f"{quoted(names)} are not two candidates")
        return index[winner], index[loser]

    def named(self, pair: Pair) -> tuple[str, str]:
        return self.names[pair[0]], self.names[pair[1]]

    def stated(self, pairs: Iterable[Pair]) -> list[dict[str, str]]:
        """The pairs as a claim lists them."""
        return [{"winner": a, "loser": b} for a, b in sorted(map(self.named, pairs))]
