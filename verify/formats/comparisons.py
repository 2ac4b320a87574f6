"""Comparisons as differences of features, from a pairs table or an instance."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from verify.formats.battles import read_battles
from verify.formats.layout import PairsLayout
from verify.formats.sources import Source
from verify.formats.tables import TableOptions
from verify.formats.votes import Amount
from verify.kernel.profile import Profile
from verify.model.errors import InputError, quoted
from verify.model.instance import Instance
from verify.model.rationals import to_fraction
from verify.model.system import Integers, System, scaled


@dataclass(frozen=True)
class Samples:
    """Each row's first side minus its second, and who won: 0, 1, or None for a tie."""

    features: tuple[str, ...]
    differences: Sequence[tuple[Integers, int]]
    labels: Sequence[int | None]
    counts: Sequence[Amount] | None = None  # How much each row counts, where that matters.

    def system(self, all_strict: bool) -> System:
        """The winner minus the loser. A tie keeps its row number, as a row of zeros."""
        rows = tuple(
            (tuple(0 if label is None else -x if label else x for x in row), denominator)
            for (row, denominator), label in zip(self.differences, self.labels, strict=True)
        )
        strict = (i for i, label in enumerate(self.labels, start=1) if label or all_strict)
        return System(True, self.features, rows, strict=frozenset(strict))


def difference(
    first: Sequence[Fraction | int], second: Sequence[Fraction | int]
) -> tuple[Integers, int]:
    both, denominator = scaled([*first, *second])
    size = len(first)
    return tuple([a - b for a, b in zip(both[:size], both[size:], strict=True)]), denominator


def read_samples(
    source: Source | None, layout: PairsLayout, options: TableOptions | None
) -> Samples:
    """With several label columns, all rows are listed for the first, then for the next."""
    if layout.half_wins or layout.strengths:
        option = "strengths" if layout.strengths else "ties"
        raise InputError(
            f"the option {option}", "needs a loss, so it applies to 'import pairs' alone"
        )
    battles = read_battles(source, layout, options)
    if not (features := battles.sides.features):
        raise InputError("header", "no columns pair up as NAME_1 and NAME_2")
    points, count = battles.sides.exact(), battles.row_count
    rows = [((0,) * len(features), 1)] * count  # A row that is skipped keeps its number.
    for row, first, second in zip(battles.kept, points[0::2], points[1::2], strict=True):
        rows[row] = difference(first, second)
    labels: list[int | None] = [None] * (count * len(battles.votes))
    counts: list[Amount] = [0] * len(labels)
    for column, votes in enumerate(battles.votes):
        for row, number, vote in zip(battles.kept, battles.row_numbers, votes, strict=True):
            if vote.first and vote.second:
                reason = "gives wins to both sides, and no vector agrees with both"
                raise InputError(f"row {number}", f"{reason}; 'import pairs' and 'fit' weigh them")
            if vote.first or vote.second:
                labels[column * count + row] = int(bool(vote.second))
                counts[column * count + row] = vote.first + vote.second
    return Samples(tuple(features), rows * len(battles.votes), labels, counts)


def instance_system(instance: Instance) -> tuple[System, list[tuple[str, str]]]:
    """Every voter's comparisons in turn, all strict, and the winner and loser of each."""
    if instance.strengths is not None:
        raise InputError("strengths", "a region has none; import the table without --strengths")
    profile = Profile(instance)
    names, coordinates = profile.names, {}
    for name, point in zip(names, profile.points, strict=True):
        coordinates[name] = [to_fraction(x) for x in point if isinstance(x, fmpq)]
        if len(coordinates[name]) < len(point):
            raise InputError(f"candidates[{quoted(name)}]", "a region needs rational coordinates")
    header = System(True, instance.features or tuple(names), ())
    if not instance.features:  # Each candidate has a reward of its own.
        coordinates = {name: [Fraction(name == other) for other in names] for name in names}
    pairs: list[tuple[str, str]] = []
    for i, voter in enumerate(instance.voters):
        if voter.comparisons is None:
            held = sorted(profile.ordered(voter, f"voters[{i}]"), key=sorted)
            pairs += [(names[winner], names[loser]) for winner, loser in held]
        else:
            pairs += [(winner, loser) for winner, loser, _ in voter.comparisons]
    rows = tuple(difference(coordinates[winner], coordinates[loser]) for winner, loser in pairs)
    return System(True, header.features, rows, frozenset(range(1, len(rows) + 1))), pairs
