"""The Plackett-Luce loss, a sum over rankings (Lemmas 33 and 34 of docs/soundness.md)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from flint import arb, fmpq

from verify.kernel.features import Features
from verify.kernel.objective import Objective, combination
from verify.kernel.profile import Pair, Profile
from verify.model import limits
from verify.model.errors import InputError, quoted
from verify.model.losses import PLACKETT_LUCE
from verify.model.symbolic import ZERO, Real, ball

_NEEDS = "the loss plackett-luce needs voters who rank without ties"
_REMEDY = "the loss bradley-terry takes any voter"


def rankings(profile: Profile) -> dict[tuple[int, ...], Real]:
    """Each ranking within a group, best first, and the weight of the voters who give it."""
    found: dict[tuple[int, ...], Real] = {}
    for (i, voter), weight in zip(enumerate(profile.instance.voters), profile.weights, strict=True):
        place = f"voters[{i}]"
        if voter.comparisons is not None:
            raise InputError(place, f"lists comparisons, and {_NEEDS}; {_REMEDY}")
        losses = Counter(loser for _, loser in profile.ordered(voter, place))
        places: dict[int, dict[int, int]] = {}
        for c in sorted(profile.scores(voter, place).keys() & profile.group_of.keys()):
            if (other := places.setdefault(profile.group_of[c], {}).setdefault(losses[c], c)) != c:
                both = f"{quoted(profile.names[other])} and {quoted(profile.names[c])}"
                raise InputError(place, f"ties {both}, and {_NEEDS}; {_REMEDY}")
        for at_place in places.values():
            if len(ranking := tuple(c for _, c in sorted(at_place.items()))) > 1:
                found[ranking] = found.get(ranking, ZERO) + weight
    return found


class RankingObjective(Objective):
    """Each ranking has its own comparisons, so a pair may occur several times.

    A *stage* is the comparisons that one candidate wins in one ranking. It costs its weight
    times ln(1 + sum_j exp(a_j . theta)).
    """

    def __init__(self, features: Features, profile: Profile) -> None:
        if (rule := profile.instance.rule).name != "loss":
            reason = f"{rule.name} weighs pairs, and plackett-luce is a sum over rankings"
            raise InputError("rule.loss", f"{reason}; choose another loss, or the rule 'loss'")
        super().__init__(features, profile.weight, PLACKETT_LUCE, rule)
        given, pairs, weights = rankings(profile), list[Pair](), list[Real]()
        self.rankings, self.stages = sorted(given), list[slice]()
        for ranking in self.rankings:
            for place, winner in enumerate(ranking[:-1], start=1):
                first = len(pairs)
                pairs += [(winner, loser) for loser in ranking[place:]]
                self.stages.append(slice(first, len(pairs)))
            weights += [given[ranking]] * (len(pairs) - len(weights))
        self.pairs, self.weights = pairs, weights

    def chances(self, arguments: Sequence[arb]) -> list[tuple[arb, arb]]:
        """For each comparison, the chances that its stage picks the winner, and the loser."""
        found = []
        for stage in self.stages:
            odds = [x.exp() for x in arguments[stage]]
            winner = 1 / sum(odds, start=arb(1))
            found += [(winner, winner * loser) for loser in odds]
        return found

    def forces(self, weights: Iterable[arb], arguments: Iterable[arb]) -> list[arb]:
        return [w * p for w, (_, p) in zip(weights, self.chances(list(arguments)), strict=True)]

    def total_loss(self, arguments: Sequence[arb]) -> arb:
        result = arb(0)
        for stage in self.stages:
            odds = sum((x.exp() for x in arguments[stage]), start=arb(0))
            result += ball(self.weights[stage.start]) * odds.log1p()
        return result

    def curvatures(self, basis: Sequence[int], arguments: Sequence[arb], radius: arb) -> list[arb]:
        """A chance depends on all of its stage, so every argument is taken over Lemma 1's box."""
        if not radius.is_zero():
            reach = self.features.reach([self.pairs[j] for j in basis])
            changes = self.arguments([arb(0, r * radius) for r in reach])
            arguments = [x + change for x, change in zip(arguments, changes, strict=True)]
        chances = self.chances(arguments)
        return [ball(self.weights[j]) * chances[j][0] * chances[j][1] for j in basis]

    def tie_forces(self, labels: Sequence[int]) -> list[dict[int, Real]]:
        """Combinations of candidates that span the gradient, wherever the labels are right."""
        limits.COMPARISONS.enforce(sum(len(r) ** 3 for r in self.rankings) // 3, "witness.ties")
        classes: dict[tuple[int, ...], list[tuple[Pair, Real]]] = {}
        for stage, views in zip(self.stages, self._views(labels), strict=True):
            winner, least = self.pairs[stage.start][0], min(views.values())
            base = [c for c, view in views.items() if view == least]
            share = self.weights[stage.start] * fmpq(1, len(base))
            # The chances sum to 1, so those of the base follow from the others and a constant.
            classes.setdefault((), []).extend(((winner, c), share) for c in base)
            for other, view in views.items():
                if view != least:
                    classes.setdefault(view, []).extend(((c, other), share) for c in base)
        return list(map(combination, classes.values()))

    def _views(self, labels: Sequence[int]) -> Iterator[dict[int, tuple[int, ...]]]:
        """In each stage, each candidate's labels of r(other) - r(own). They fix its chance."""
        unread = iter(labels)
        for ranking in self.rankings:
            label = {(c, c): 0 for c in ranking}
            for a, b in combinations(ranking, 2):
                label[a, b] = next(unread)
                label[b, a] = -label[a, b]
            for left in (ranking[place:] for place in range(len(ranking) - 1)):
                yield {c: tuple(sorted(label[c, other] for other in left)) for c in left}
