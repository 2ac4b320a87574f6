"""The optimisation problem and the demands that an instance and a question define."""

from collections.abc import Iterable, Sequence

from flint import arb

from verify.kernel.axioms import AXIOMS
from verify.kernel.features import Features, FreeFeatures, PolynomialFeatures
from verify.kernel.positivity import is_convex
from verify.kernel.profile import Pair, Profile
from verify.kernel.rank import Vector
from verify.model.errors import InputError, within
from verify.model.instance import Instance
from verify.model.losses import make_loss
from verify.model.question import Question
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ZERO, Real, ball, total

CONVEXITY_ASSUMPTION = "the loss is defined and convex on the whole real line"


class Problem:
    """Minimise sum_j weights[j] * loss(a_j . theta) + ridge/2 * |theta|^2 over |theta| <= bound.

    Comparison j is ``pairs[j]``, and a_j is phi(loser) - phi(winner). A mean is minimised
    as ``divisor`` times itself, which leaves the weights alone and scales the ridge.
    """

    def __init__(self, instance: Instance, question: Question) -> None:
        if not instance.candidates:
            raise InputError("candidates", "at least one candidate is needed")
        rule, profile = instance.rule, Profile(instance)
        self.question, self.names = question, profile.names
        with within("rule.loss"):
            self.loss = make_loss(rule.loss, profile.parameters)
        self.features: Features = (
            FreeFeatures(len(self.names))
            if rule.degree == "free"
            else PolynomialFeatures(profile.points, instance.features, rule.degree)
        )
        self.pairs: list[Pair] = sorted(profile.weight)
        self.weights: list[Real] = [profile.weight[pair] for pair in self.pairs]
        self.divisor = total(self.weights if rule.reduction == "mean" and self.pairs else [1])
        self.ridge = to_fmpq(rule.ridge) * self.divisor
        self.bound = None if rule.norm_bound is None else to_fmpq(rule.norm_bound)
        demanded = set(AXIOMS[question.axiom](profile)) if question.axiom else set()
        self.demanded = [j for j, pair in enumerate(self.pairs) if pair in demanded]
        self.convexity_proved = is_convex(self.loss)
        assumed = question.assume_convex and not self.convexity_proved
        self.assumptions = [CONVEXITY_ASSUMPTION] if assumed else []

    def arguments(self, theta: Sequence[arb]) -> list[arb]:
        """Enclose every a_j . theta."""
        rewards = self.features.rewards(theta)
        return [rewards[loser] - rewards[winner] for winner, loser in self.pairs]

    def exact_arguments(self, theta: Vector) -> list[Real]:
        rewards = self.features.exact_rewards(theta)
        return [rewards[loser] - rewards[winner] for winner, loser in self.pairs]

    def loss_gradient(self, arguments: Sequence[arb]) -> list[arb]:
        """Enclose the gradient of the loss, without the ridge, where a_j . theta is as given."""
        net = [arb(0)] * self.features.size
        for (winner, loser), weight, x in zip(self.pairs, self.weights, arguments, strict=True):
            force = ball(weight) * self.loss.slope(x)
            net[loser] += force
            net[winner] -= force
        return self.features.combine_balls(net)

    def combination(self, factors: Iterable[tuple[int, Real]]) -> dict[int, Real]:
        """The sum of factor * a_j, as a combination of candidates."""
        net: dict[int, Real] = {}
        for j, factor in factors:
            winner, loser = self.pairs[j]
            net[loser] = net.get(loser, ZERO) + factor
            net[winner] = net.get(winner, ZERO) - factor
        return {c: factor for c, factor in net.items() if factor != 0}
