"""Making a counterexample small. A step is kept only if the kernel confirms the violation."""

import logging
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product, takewhile
from math import lcm
from string import ascii_lowercase
from typing import Any

from flint import fmpq

from verify.formats.own import Own, OwnCodeError
from verify.hunting.coordinates import moves, reframings, roundings
from verify.hunting.hunt import verdict_of
from verify.hunting.keeping import Trait
from verify.hunting.reshaping import Breeder, used_parameters, whole_weight
from verify.kernel.profile import parameter_values, real_value
from verify.model.errors import InputError, UndecidedError
from verify.model.instance import Instance, Quantity, Voter
from verify.model.question import Question
from verify.model.rationals import to_fraction
from verify.model.symbolic import ball

_log = logging.getLogger(__name__)
_MOST_REFRAMED = 8  # Axes. There is a shear for each pair of them.
_SWEEPS = 8  # In a row, before the large moves get another turn.


def _numbers(values: Any) -> list[Fraction]:
    return [x for x in values or () if isinstance(x, Fraction)]


def size_of(instance: Instance) -> tuple[Any, ...]:
    """Candidates, then the voters' weight, then the coordinates, then the rest. Less is better."""
    coordinates = [x for point in instance.candidates.values() for x in _numbers(point)]
    weights = _numbers(voter.weight for voter in instance.voters)
    directions = [x for voter in instance.voters for x in _numbers(voter.direction)]

    def heights(numbers: Sequence[Fraction]) -> tuple[int, int, int]:
        sizes = [max(abs(x.numerator), x.denominator * (x != 0)) for x in numbers]
        return lcm(*(x.denominator for x in numbers)), max(sizes, default=0), sum(sizes)

    listed = sum(len(voter.comparisons or ()) for voter in instance.voters)
    return (
        len(instance.candidates),
        whole_weight(instance),
        *heights(coordinates),
        len(weights),
        listed,
        *heights(directions),
        heights(weights),
    )


def _in_numbers(instance: Instance, used: Collection[str]) -> Instance:
    """With each formula worked out, and rounded if it is irrational. The ``used`` names stay."""
    values = parameter_values(instance)

    def number(x: Quantity) -> Fraction:
        exact = real_value(x, "", values)
        return to_fraction(exact if isinstance(exact, fmpq) else ball(exact).mid().fmpq())

    def voter(v: Voter) -> Voter:
        direction = v.direction and tuple(map(number, v.direction))
        scores = v.scores and {name: number(x) for name, x in v.scores.items()}
        return replace(
            v, weight=number(v.weight), direction=direction, scores=scores, kept_direction=None
        )

    return replace(
        instance,
        candidates={name: tuple(map(number, x)) for name, x in instance.candidates.items()},
        source=None,
        voters=tuple(map(voter, instance.voters)),
        parameters={name: x for name, x in instance.parameters.items() if name in used},
        name=instance.name and f"{instance.name}-reduced",
        description=None,
    )


def _chunks(items: Sequence[Any]) -> Iterator[set[Any]]:
    """Halves, then quarters, and so on down to single items."""
    size = len(items)
    while size > 1:
        size = (size + 1) // 2
        yield from (set(items[i : i + size]) for i in range(0, len(items), size))


def _without(instance: Instance, gone: set[str]) -> dict[str, object]:
    def kept(names: Any) -> list[str]:
        return [name for name in names if name not in gone]

    def voter(v: Voter) -> Voter:
        return replace(
            v,
            scores=v.scores and {name: v.scores[name] for name in kept(v.scores)},
            ranking=v.ranking and tuple(tuple(kept(tier)) for tier in v.ranking if kept(tier)),
            comparisons=v.comparisons and tuple(c for c in v.comparisons if len(kept(c[:2])) == 2),
            ties=v.ties and tuple(tie for tie in v.ties if len(kept(tie)) == 2),
            tie_wins=v.tie_wins and tuple(c for c in v.tie_wins if len(kept(c[:2])) == 2),
        )

    return {
        "candidates": {name: instance.candidates[name] for name in kept(instance.candidates)},
        "strengths": instance.strengths
        and {c: instance.strengths[c] for c in kept(instance.strengths)},
        "groups": instance.groups and [kept(group) for group in instance.groups if kept(group)],
        "voters": list(map(voter, instance.voters)),
    }


def _voter_changes(voters: Sequence[Voter]) -> Iterator[list[Voter]]:
    for gone in _chunks(range(len(voters))):
        yield [v for i, v in enumerate(voters) if i not in gone]
    weights = _numbers(v.weight for v in voters)
    for top in (1, 2, 3, 4, 6, 10, 30, 100):
        yield [
            replace(v, weight=Fraction(max(1, round(w * top / max(weights)))))
            for v, w in zip(voters, weights, strict=True)
        ]
    for i, voter in enumerate(voters):
        others = [replace(voter, weight=weights[i] - 1)]
        listed = voter.comparisons or ()
        others += [
            replace(voter, comparisons=tuple(c for k, c in enumerate(listed) if k not in gone))
            for gone in _chunks(range(len(listed)))
        ]
        direction = _numbers(voter.direction)
        largest = max(map(abs, direction), default=0)
        for top in (1, 2, 3, 4, 5, 6, 8, 12, 20, 50, 200) if largest else ():
            rounded = tuple(Fraction(round(x * top / largest)) for x in direction)
            others.append(replace(voter, direction=rounded))
        yield from ([*voters[:i], other, *voters[i + 1 :]] for other in others)


def with_plainest_voters(instance: Instance) -> Instance:
    """Each direction replaced by the shortest small one that gives the same ranking and ties."""
    points, size = list(map(_numbers, instance.candidates.values())), len(instance.features)
    if size > 3 or len(points) > 30:
        return instance

    def order(direction: Sequence[Any]) -> list[int]:
        scores = [sum(x * v for x, v in zip(p, direction, strict=True)) for p in points]
        return list(map(sorted(scores).index, scores))

    def plainest(direction: Sequence[Any]) -> tuple[Any, ...]:
        wanted = order(direction)
        return next(
            (tuple(map(Fraction, v)) for v in small if order(v) == wanted), tuple(direction)
        )

    reach = 12 if size < 3 else 4
    small = sorted(
        product(range(-reach, reach + 1), repeat=size),
        key=lambda v: (max(map(abs, v), default=0), sum(map(abs, v))),
    )
    voters = (replace(v, direction=v.direction and plainest(v.direction)) for v in instance.voters)
    return replace(instance, voters=tuple(voters))


def _steps(instance: Instance) -> Iterator[Mapping[str, Any]]:
    grouped = [name for group in instance.groups or () for name in group]
    yield from (_without(instance, gone) for gone in _chunks(grouped or list(instance.candidates)))
    yield from ({"voters": voters} for voters in _voter_changes(instance.voters))
    yield from roundings(instance)
    if len(instance.features) <= _MOST_REFRAMED:
        yield from reframings(instance)
    yield {"voters": with_plainest_voters(instance).voters}


def _lettered(instance: Instance) -> Instance:
    """Where only positions matter, and they have moved, the names that are left mean nothing."""
    unnamed = all(voter.direction for voter in instance.voters) and instance.groups is None
    if not unnamed or instance.strengths or len(instance.candidates) > len(ascii_lowercase):
        return instance
    points = instance.candidates.values()
    return replace(instance, candidates=dict(zip(ascii_lowercase, points, strict=False)))


def _in_words(instance: Instance) -> str:
    largest = max((abs(x) for p in instance.candidates.values() for x in _numbers(p)), default=0)
    count, weight, denominator, *_ = size_of(instance)
    words = f"{count:,} candidates, weight {_rounded(weight)}"
    if not instance.features:
        return words
    kind = "whole" if denominator == 1 else "fractional"
    return f"{words}, {kind} coordinates up to {_rounded(largest)}"


def _rounded(x: Fraction | int) -> str:
    return f"{int(x):,}" if x == int(x) < 10**9 else f"{Decimal(x.numerator) / x.denominator:.3g}"


class Reduction:
    """``best`` has only rational numbers. It gives way only to a smaller certified violation.

    That must have all the ``traits``. ``question`` is the one about ``best``.
    """

    def __init__(
        self,
        start: Instance,
        question: Question,
        seconds: float,
        seed: int,
        own: Own | None = None,
        traits: Sequence[Trait] = (),
    ) -> None:
        self.on_smaller: Callable[[Instance], None] = lambda _: None
        self._own, self._traits, self._failures = own or Own(), traits, list[OwnCodeError]()
        # A user's function may read any parameter.
        used = start.parameters if self._own.runs_code else used_parameters(start)
        self.best, self.question = _in_numbers(start, used), question
        if self._own.runs_code and (self.best.candidates, self.best.voters) != (
            start.candidates,
            start.voters,
        ):
            self.question = self._own.asking(self.best, question)
        self._breeder = Breeder(str(question.axiom), seed, self._goes_on)
        self.deadline, self.finished = time.monotonic() + seconds, True
        self._size, self._words = size_of(self.best), _in_words(self.best)

    def _goes_on(self) -> bool:
        _log.info("Best so far: %s", self._words)
        self.finished = self.finished and time.monotonic() < self.deadline
        return self.finished

    def _offer(self, changes: Mapping[str, Any]) -> bool:
        with suppress(InputError):  # Such as a weight of 0, or no candidate left.
            instance = replace(self.best, **changes)
            if (size := size_of(instance)) >= self._size:
                return False
            if (question := self._violated(instance)) is not None:
                self.best, self._size, self._words = instance, size, _in_words(instance)
                self.question = question
                self.on_smaller(self._tidied())
                return True
        return False

    def _violated(self, instance: Instance) -> Question | None:
        """A listed demand goes with its candidates. A user's function is asked again."""
        question = self.question
        if question.demands is not None:
            left = (pair for pair in question.demands if set(pair) <= instance.candidates.keys())
            question = replace(question, demands=tuple(left))
        try:
            question = self._own.asking(instance, question)
            kept = all(trait(instance, question) for trait in self._traits)
        except OwnCodeError as error:
            self._failures.append(error)
            return None
        except UndecidedError:
            return None
        return question if kept and verdict_of(instance, question) == "violated" else None

    def _first(self, offers: Iterable[Mapping[str, Any]]) -> bool:
        return any(map(self._offer, takewhile(lambda _: self._goes_on(), offers)))

    def _sweeps(self) -> bool:
        """Each coordinate in turn, as near to 0 as it will go in one move."""
        start = self.best
        for _ in range(_SWEEPS):
            before = self.best
            for name, axis in product(before.candidates, range(len(before.features))):
                if self.finished:
                    self._first(moves(self.best, name, axis))
            if self.best is before:
                break
        return self.best is not start

    def run(self) -> Instance:
        """Large moves come first, since small ones may go on for ever and gain little."""
        start = self.best
        while self._goes_on() and (
            self._first(_steps(self.best))
            or self._first(self._breeder.reshaped(self.best))
            or self._sweeps()
        ):
            pass
        self._goes_on()
        if self._failures:
            note = "Your code failed on %s smaller instances, which were passed over. First, %s"
            _log.warning(note, f"{len(self._failures):,}", self._failures[0])
        return self.best if self.best is start else self._tidied()

    def _tidied(self) -> Instance:
        names_matter = self._own or self._traits or self.question.demands is not None
        return self.best if names_matter else _lettered(self.best)
