"""Independence of clones: a copy of a candidate changes the order of no two original ones.

Lemma 36 of docs/soundness.md says which copies are enough.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, permutations

from flint import fmpq

from verify.kernel.axioms import Axiom
from verify.kernel.demands import Demands
from verify.kernel.features import Features
from verify.kernel.outcome import Outcome
from verify.kernel.profile import Pair, Profile
from verify.kernel.rules import RULES
from verify.kernel.values import NO, YES
from verify.kernel.variants import Case, Conclusion, with_voters
from verify.model import limits
from verify.model.errors import InputError, quoted
from verify.model.fields import FrozenDict
from verify.model.instance import Instance, Voter
from verify.model.symbolic import ZERO, Real

# These rules read only the weight behind each pair.
_ON_PAIRS = ("loss", "majority-loss", "leximax-copeland", "lcpo", "kemeny", "pareto-kemeny")


def _tiers(profile: Profile, voter: Voter, place: str) -> list[tuple[str, ...]]:
    """The voter's ranking, one group after another."""
    losses = Counter(loser for _, loser in profile.ordered(voter, place))
    tiers: dict[tuple[int, int], list[str]] = {}
    for c in sorted(profile.scores(voter, place).keys() & profile.group_of.keys()):
        tiers.setdefault((profile.group_of[c], losses[c]), []).append(profile.names[c])
    return [tuple(tier) for _, tier in sorted(tiers.items())]


class _Copy:
    """A copy of one candidate. ``placers`` are the voters who may put it above or below."""

    def __init__(self, profile: Profile, voters: Sequence[Voter], original: str) -> None:
        self._profile, self._voters, self.original, self.name = profile, voters, original, original
        while self.name in profile.index:
            self.name += "'"
        self.placers = [i for i, voter in enumerate(voters) if self._places(voter)]

    def _places(self, voter: Voter) -> bool:
        if voter.comparisons is None:
            return (self.original,) in (voter.ranking or ())
        return any(self.original in entry[:2] for entry in voter.comparisons)

    def _repeated(
        self, listed: Sequence[tuple[str, str, Fraction]]
    ) -> list[tuple[str, str, Fraction]]:
        """The comparisons, and those of the original once more for the copy."""
        new = {self.original: self.name}
        again = ((new.get(a, a), new.get(b, b), n) for a, b, n in listed if a in new or b in new)
        return [*listed, *again]

    def _voter(self, voter: Voter, above: bool) -> Voter:
        first, second = (self.name, self.original) if above else (self.original, self.name)
        if voter.comparisons is not None:
            between = [(first, second, Fraction(1))] if self._places(voter) else []
            listed = (*self._repeated(voter.comparisons), *between)
            tie_wins = tuple(self._repeated(voter.tie_wins or ())) or None
            return Voter(weight=voter.weight, comparisons=listed, tie_wins=tie_wins)
        tiers: list[tuple[str, ...]] = []
        for tier in voter.ranking or ():
            if tier == (self.original,):
                tiers += [(first,), (second,)]
            else:  # Where the original ties with others, the copy must too.
                tiers.append((*tier, self.name) if self.original in tier else tier)
        return replace(voter, ranking=tuple(tiers))

    def instance(self, above: Collection[int]) -> Instance:
        """The copy comes last, so the other candidates keep their numbers."""
        voters = [self._voter(voter, i in above) for i, voter in enumerate(self._voters)]
        changed, old, new = with_voters(self._profile, voters), self.original, self.name
        own = vars(changed)
        own["candidates"] = FrozenDict({**changed.candidates, new: changed.candidates[old]})
        if changed.groups is not None:
            own["groups"] = tuple((*g, new) if old in g else g for g in changed.groups)
        if changed.strengths is not None:
            own["strengths"] = FrozenDict({**changed.strengths, new: changed.strengths[old]})
        return changed

    def words(self, above: Collection[int]) -> str:
        where = "just above it" if above else "just below it"
        if 0 < len(above) < len(self.placers):
            numbers = ", ".join(str(i + 1) for i in above)
            where += f" by voter{'s' * (len(above) > 1)} {numbers} and just below it by the others"
        return f"a copy of {quoted(self.original)}, ranked {where}"


def _placements(profile: Profile, features: Features) -> Iterator[tuple[_Copy, Collection[int]]]:
    """Each copy, with the voters who put it above. Where they all agree comes first."""
    instance, copies = profile.instance, []
    voters = [
        voter
        if voter.comparisons is not None
        else Voter(weight=voter.weight, ranking=tuple(_tiers(profile, voter, f"voters[{i}]")))
        for i, voter in enumerate(instance.voters)
    ]
    for c in chain.from_iterable(members for members in profile.groups if members[1:]):
        copies.append(copy := _Copy(profile, voters, profile.names[c]))
        yield copy, ()
    if features.names is not None and instance.rule.name == "loss":
        return  # The two have one reward, so their order changes no loss.
    yield from ((copy, copy.placers) for copy in copies if copy.placers)
    for copy in copies:
        yield from ((copy, above) for above in _parts(profile, copy.placers))


def _parts(profile: Profile, voters: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Some of these voters, but not none or all. If only their weight counts, one part for each."""
    rule = profile.instance.rule
    by_weight = rule.name in _ON_PAIRS and rule.loss != "plackett-luce"
    found: dict[Real, tuple[int, ...]] = {ZERO: ()}
    for i in voters:
        step = profile.weights[i] if by_weight else fmpq(2) ** i
        for reached, part in list(found.items()):
            if reached + step not in found:
                found[reached + step] = larger = (*part, i)
                if len(larger) < len(voters):
                    yield larger


def _order(pairs: Sequence[Pair], before: Outcome) -> Conclusion:
    """The pairs that every optimum puts in one order, or ties. A tie is demanded both ways."""
    ahead = dict(zip(pairs, before.always(Demands(pairs, "fail")), strict=True))
    not_behind = dict(zip(pairs, before.always(Demands(pairs, "pass")), strict=True))
    demanded, level, perhaps = [], set(), []
    for pair in pairs:
        both_ways = not_behind[pair], not_behind[pair[::-1]]
        if both_ways == (YES, YES):
            level.add(pair)
        if ahead[pair] is YES or pair in level:
            demanded.append(pair)
        elif ahead[pair] is not NO or NO not in both_ways:
            perhaps.append(pair)
    return Conclusion(before, demanded, perhaps, frozenset(level))


def _kept(order: Conclusion, after: Outcome) -> Conclusion:
    return replace(order, outcome=after)


def _cases(profile: Profile, features: Features, before: Outcome) -> Iterator[Case]:
    if RULES[profile.instance.rule.name].ranks and features.names is not None:
        reason = "a copy has the features of its original, so no ranking of both is feasible"
        raise InputError("rule.degree", f"{reason}; use the degree 'free', or a loss")
    count = sum(len(members) * (len(members) - 1) // 2 for members in profile.groups)
    limits.COMPARISONS.enforce(count, "candidates")
    pairs = [pair for members in profile.groups for pair in permutations(members, 2)]
    conclude = partial(_kept, _order(pairs, before))
    for number, (copy, above) in enumerate(_placements(profile, features), start=1):
        limits.COMPARISONS.enforce(number * count, "candidates")  # Each case compares all pairs.
        yield Case(copy.words(above), [copy.instance(above)], conclude)


AXIOM = Axiom(cases=_cases)
