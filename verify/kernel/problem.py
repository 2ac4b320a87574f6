"""The optimisation problem and the demands that an instance and a question define."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from typing import Self, TypeAlias

from flint import arb, arb_mat, ctx

from verify.kernel.axioms import AXIOMS
from verify.kernel.features import Features, FreeFeatures, PolynomialFeatures
from verify.kernel.positivity import is_convex
from verify.kernel.profile import Pair, Profile, Rows
from verify.kernel.rank import Vector
from verify.kernel.rules import RULES
from verify.kernel.stored import StoredFeatures
from verify.model import fields
from verify.model.errors import InputError, UndecidedError, quoted, within
from verify.model.instance import Instance
from verify.model.losses import make_loss
from verify.model.question import Question
from verify.model.rationals import to_fmpq
from verify.model.symbolic import ONE, ZERO, Real, ball, total, varies

Balls: TypeAlias = tuple[arb, ...]
CONVEXITY_ASSUMPTION = "the loss is defined and convex on the whole real line"


def assumed(question: Question, convexity_proved: bool) -> list[str]:
    return [CONVEXITY_ASSUMPTION] if question.assume_convex and not convexity_proved else []


def reward_class(profile: Profile) -> Features:
    degree, axes = profile.instance.rule.degree, profile.instance.features
    if degree == "free":
        return FreeFeatures(len(profile.names))
    if degree == 1 and isinstance(profile.points, Rows):
        return StoredFeatures(profile.points, axes)
    return PolynomialFeatures(profile.points, axes, degree)


class Problem:
    """Minimise sum_j weights[j] * loss(a_j . theta) + ridge/2 * |theta|^2 over |theta| <= bound.

    Comparison j is ``pairs[j]``, and a_j is phi(loser) - phi(winner). A mean is minimised
    as ``divisor`` times itself, which leaves the weights alone and scales the ridge.
    """

    def __init__(
        self, instance: Instance, question: Question, parameters: Mapping[str, Real] | None = None
    ) -> None:
        if not instance.candidates:
            raise InputError("candidates", "at least one candidate is needed, or --data uniform")
        rule, profile = instance.rule, Profile(instance, parameters)
        self.profile, self.names = profile, profile.names
        self.rule = RULES[fields.choice(rule.name, "rule.name", RULES)]
        with within("rule.loss"):
            self.loss = make_loss(
                rule.loss, {k: v for k, v in profile.parameters.items() if not varies(v)}
            )
        self.features = reward_class(profile)
        weights = self.rule.weights(profile)
        self.pairs: list[Pair] = sorted(weights)
        self.weights: list[Real] = [weights[pair] for pair in self.pairs]
        self._weighed = len(self.pairs)
        self.divisor = total(self.weights if rule.reduction == "mean" and self.pairs else [1])
        self.ridge = to_fmpq(rule.ridge) * self.divisor
        self.bound = None if rule.norm_bound is None else to_fmpq(rule.norm_bound)
        self.convexity_proved = is_convex(self.loss)
        self._last_pass: tuple[object, Balls, Balls] = None, (), ()
        self._ask(question)

    def asking(self, question: Question) -> Self:
        """The same data under another question, without deriving the comparisons again."""
        other = copy(self)
        other.pairs, other.weights = self.pairs[: self._weighed], self.weights[: self._weighed]
        other._ask(question)
        return other

    def _ask(self, question: Question) -> None:
        self.question = question
        self.needs_rewards = True  # If not, the findings may leave them out.
        fits = not question.gives_model and question.scope != "class"
        self.minimises = fits and self.rule.rank is None
        if not self.minimises and question.for_all is not None:
            raise InputError("rule.name", "a range needs a rule that minimises a loss")
        self.assumptions = assumed(question, self.convexity_proved) if self.minimises else []
        axiom = AXIOMS[question.axiom] if question.axiom else None
        demands = axiom and question.scope != "space" and axiom.demands
        demanded = set(demands(self.profile, self.features) if demands else ())
        if extra := demanded and sorted(demanded.difference(self.pairs)):
            if self.minimises:  # The lemmas on minimisers need every weight to be positive.
                names = " over ".join(quoted(self.names[c]) for c in min(extra))
                raise UndecidedError(f"{names} is demanded, but this rule's loss leaves it out")
            self.pairs, self.weights = [*self.pairs, *extra], self.weights + [ZERO] * len(extra)
        self.demanded = [j for j, pair in enumerate(self.pairs) if pair in demanded]
        self.may_tie = {j for j in self.demanded if axiom and axiom.allows_tie(self.pairs[j])}

    def weight_balls(self) -> list[arb]:
        one = arb(1)
        return [one if weight is ONE else ball(weight) for weight in self.weights]

    def arguments(self, theta: Sequence[arb]) -> list[arb]:
        """Enclose every a_j . theta."""
        return self.features.arguments(self.pairs, theta)

    def exact_arguments(self, theta: Vector) -> list[Real]:
        rewards = self.features.exact_rewards(theta)
        return [rewards[loser] - rewards[winner] for winner, loser in self.pairs]

    def loss_gradient(self, theta: Sequence[arb]) -> tuple[Balls, Balls]:
        """Enclose the gradient of the loss, without the ridge, and every a_j . theta.

        The last answer is kept, because a proposer tries the point that it then submits.
        """
        point = [(t.mid(), t.rad()) for t in theta]
        key = ctx.prec, point, self.loss, tuple(self.pairs), tuple(self.weights)
        if self._last_pass[0] != key:
            arguments = self.arguments(theta)
            forces = self.forces(self.weight_balls(), arguments)
            gradient = self.features.combine_pairs(self.pairs, forces)
            self._last_pass = key, tuple(gradient), tuple(arguments)
        return self._last_pass[1:]

    def forces(self, weights: Iterable[arb], arguments: Iterable[arb]) -> list[arb]:
        return [w * s for w, s in zip(weights, map(self.loss.slope, arguments), strict=True)]

    def combination(self, factors: Iterable[tuple[int, Real]]) -> dict[int, Real]:
        """The sum of factor * a_j, as a combination of candidates."""
        net: dict[int, Real] = {}
        for j, factor in factors:
            winner, loser = self.pairs[j]
            net[loser] = net.get(loser, ZERO) + factor
            net[winner] = net.get(winner, ZERO) - factor
        return {c: factor for c, factor in net.items() if factor != 0}


def laplacian(curvatures: Mapping[Pair, arb], size: int) -> arb_mat:
    """The Hessian in the candidates' rewards, given each pair's weighted curvature."""
    entries = [arb(0)] * size**2
    for (a, b), curvature in curvatures.items():
        entries[a * size + a] += curvature
        entries[b * size + b] += curvature
        entries[a * size + b] = entries[b * size + a] = entries[a * size + b] - curvature
    return arb_mat(size, size, entries)
