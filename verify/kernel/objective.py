"""The convex function that a rule minimises, with its derivatives."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from flint import arb

from verify.kernel.features import Features
from verify.kernel.profile import Pair
from verify.kernel.vectors import Vector, ball_dot
from verify.model.instance import Rule
from verify.model.losses import NAMED, Loss
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ONE, ZERO, Real, ball, total


def make_loss(text: str, parameters: Mapping[str, Real]) -> Loss:
    """The loss with this name or formula."""
    if text in NAMED:
        return NAMED[text]
    from verify.model.loss_formulas import formula_loss

    return formula_loss(text, parameters)


def is_proved_convex(loss: Loss) -> bool:
    if loss.formula is None:
        return True
    from verify.kernel.positivity import is_convex

    return is_convex(loss.formula)


class Objective:
    """Minimise sum_j weights[j] * loss(a_j . theta) + ridge/2 * |theta|^2 over |theta| <= bound.

    Comparison j is ``pairs[j]``, and a_j is phi(loser) - phi(winner). Every weight is positive.
    A mean is minimised as ``divisor`` times itself, which scales the ridge.
    """

    def __init__(
        self, features: Features, weights: Mapping[Pair, Real], loss: Loss, rule: Rule
    ) -> None:
        self.features, self.loss = features, loss
        self.pairs: Sequence[Pair] = sorted(weights)
        self.weights: Sequence[Real] = [weights[pair] for pair in self.pairs]
        self.divisor = total(self.weights if rule.reduction == "mean" and self.pairs else [1])
        self.ridge = to_fmpq(rule.ridge) * self.divisor
        self.bound = None if rule.norm_bound is None else to_fmpq(rule.norm_bound)
        self.convexity_proved = is_proved_convex(loss)

    @cached_property
    def position(self) -> dict[Pair, int]:
        return {pair: j for j, pair in enumerate(self.pairs)}

    @property
    def size(self) -> int:
        """About how many ball operations one check takes, apart from inverting a matrix."""
        features = self.features
        return len(self.pairs) + features.size * (features.width if features.names else 1)

    def weight_balls(self) -> list[arb]:
        one = arb(1)
        return [one if weight is ONE else ball(weight) for weight in self.weights]

    def arguments(self, theta: Sequence[arb]) -> list[arb]:
        """Enclose every a_j . theta."""
        return self.features.arguments(self.pairs, theta)

    def exact_arguments(self, theta: Vector) -> list[Real]:
        rewards = self.features.exact_rewards(theta)
        return [rewards[loser] - rewards[winner] for winner, loser in self.pairs]

    def loss_gradient(self, theta: Sequence[arb]) -> tuple[list[arb], Sequence[arb]]:
        """Enclose the gradient of the loss, without the ridge, and every a_j . theta."""
        arguments = self.arguments(theta)
        forces = self.forces(self.weight_balls(), arguments)
        return self.features.combine_pairs(self.pairs, forces), arguments

    def total_loss(self, arguments: Sequence[arb]) -> arb:
        """Without the ridge, at the arguments that ``loss_gradient`` gave."""
        return ball_dot(self.weight_balls(), list(map(self.loss.value, arguments)))

    def forces(self, weights: Iterable[arb], arguments: Iterable[arb]) -> list[arb]:
        return [w * s for w, s in zip(weights, map(self.loss.slope, arguments), strict=True)]

    def curvatures(self, basis: Sequence[int], arguments: Sequence[arb], radius: arb) -> list[arb]:
        """What each of these comparisons adds to the Hessian, within Lemma 1's radius."""
        curvature, spread = self.loss.curvature, arb(0, radius)
        return [ball(self.weights[j]) * curvature(arguments[j] + spread) for j in basis]

    def combination(self, factors: Iterable[tuple[int, Real]]) -> dict[int, Real]:
        """The sum of factor * a_j, as a combination of candidates."""
        return combination((self.pairs[j], factor) for j, factor in factors)


def combination(factors: Iterable[tuple[Pair, Real]]) -> dict[int, Real]:
    """The sum of factor * the pair's vector, as a combination of candidates."""
    net: dict[int, Real] = {}
    for (winner, loser), factor in factors:
        net[loser] = net.get(loser, ZERO) + factor
        net[winner] = net.get(winner, ZERO) - factor
    return {c: factor for c, factor in net.items() if factor != 0}
