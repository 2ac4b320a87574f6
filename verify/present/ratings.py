"""What each voter said of a pair, whose two sides are called A and B."""

from collections.abc import Mapping
from functools import cached_property

from flint import arb

from verify.kernel.profile import Pair, Profile
from verify.model.instance import Instance, Voter
from verify.model.symbolic import Real, ball
from verify.present.text import brief, counted

_MOST_VOTERS = 12


class Ratings:
    """The voters' lists are read once, when the first pair is asked for."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance
        self._scores: dict[int, Mapping[int, Real]] = {}

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self._instance)

    @cached_property
    def _votes(self) -> dict[Pair, dict[int, list[str]]]:
        """For each pair, in both orders, the words of each voter who lists it."""
        index, votes = self._profile.index, dict[Pair, dict[int, list[str]]]()
        for i, voter in enumerate(self._instance.voters):
            if voter.comparisons is None:
                continue
            held = self._profile.held(voter, "voters").items()
            said = [
                (pair, "A", "B", "" if n == 1 else f" ({float(arb(n)):g} times)")
                for pair, n in held
            ]
            said += [((index[a], index[b]), "tie", "tie", "") for a, b in voter.ties or ()]
            for (a, b), forward, backward, times in said:
                votes.setdefault((a, b), {}).setdefault(i, []).append(forward + times)
                votes.setdefault((b, a), {}).setdefault(i, []).append(backward + times)
        return votes

    @cached_property
    def _raters(self) -> list[int]:
        return [i for i, voter in enumerate(self._instance.voters) if voter.comparisons is None]

    def of(self, winner: str, loser: str) -> list[str]:
        """A line for each voter who saw both. Of a crowd, the first few stand for the rest."""
        index, voters = self._profile.index, self._instance.voters
        if winner not in index or loser not in index:  # A case of an axiom may add a candidate.
            return []
        pair = index[winner], index[loser]
        words = {i: ", ".join(said) for i, said in self._votes.get(pair, {}).items()}
        words |= {i: said for i in self._raters if (said := self._rating(i, voters[i], pair))}
        lines = [
            f"{brief(voters[i].name or f'voter {i + 1}')}: {words[i]}"
            for i in sorted(words)[:_MOST_VOTERS]
        ]
        rest = len(words) - len(lines)
        return lines + [f"and {counted(rest, 'more voter')}"] * bool(rest)

    def _rating(self, i: int, voter: Voter, pair: Pair) -> str | None:
        if i not in self._scores:
            self._scores[i] = self._profile.scores(voter, "voters")
        if not all(candidate in self._scores[i] for candidate in pair):
            return None
        first, second = (float(ball(self._scores[i][candidate])) for candidate in pair)
        if voter.ranking is not None:
            return f"A in place {1 - first:.0f}, B in place {1 - second:.0f}"
        return f"A {first:.6g}, B {second:.6g}"
