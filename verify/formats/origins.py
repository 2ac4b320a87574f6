"""Which row of a pairs table each comparison came from. An instance keeps this as ``source``.

The kernel never reads it. It is one text, since a JSON list as long as the table is slow to read.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify.formats.votes import Amount
from verify.kernel.profile import Pair, Profile
from verify.model.errors import InputError


class RowVote(NamedTuple):
    """One voter's label in one row. Rows count from 1, and the others are positions."""

    row: int
    voter: int
    first: int
    second: int
    first_wins: Amount
    second_wins: Amount

    def wins(self) -> list[tuple[Pair, int, Amount]]:
        """Each pair that it adds to the loss, the side that wins there (0 or 1), and how often."""
        pair = self.first, self.second
        both = (pair, 0, self.first_wins), (pair[::-1], 1, self.second_wins)
        return [entry for entry in both if entry[2]]


class Origins(NamedTuple):
    row_count: int
    votes: Sequence[RowVote]


def source_text(row_count: int, votes: Iterable[Sequence[Amount]] = ()) -> str:
    """With no vote listed, each row has two candidates of its own, and the first wins once."""
    return ";".join([f"{row_count} rows", *(" ".join(map(str, vote)) for vote in votes)])


def read_origins(profile: Profile) -> Origins | None:
    """None if the instance has no record. Raises InputError if it has one that no longer fits."""
    if (text := profile.instance.source) is None:
        return None
    try:
        origins = _parsed(text, len(profile.names))
    except (ValueError, ZeroDivisionError):
        origins = None
    if origins is None or not _fits(origins, profile):
        reason = "does not fit the comparisons; import the table again, or remove this key"
        raise InputError("source", reason)
    return origins


def _parsed(text: str, candidate_count: int) -> Origins:
    head, *entries = text.split(";")
    row_count, votes = int(head.removesuffix(" rows")), []
    if not entries and 2 * row_count == candidate_count:
        votes = [RowVote(k + 1, 0, 2 * k, 2 * k + 1, 1, 0) for k in range(row_count)]
    for entry in entries:
        row, voter, first, second, first_wins, second_wins = entry.split()
        places = int(row), int(voter), int(first), int(second)
        votes.append(RowVote(*places, _amount(first_wins), _amount(second_wins)))
    return Origins(row_count, votes)


def _amount(text: str) -> Amount:
    numerator, _, denominator = text.partition("/")
    return Fraction(int(numerator), int(denominator)) if denominator else int(numerator)


def _fits(origins: Origins, profile: Profile) -> bool:
    """Counts may have changed, as in a repair, but not who counts which pair."""
    index, size = profile.index, len(profile.names)
    counted = {
        (i, (index[a], index[b]))
        for i, voter in enumerate(profile.instance.voters)
        for a, b, _ in (*(voter.comparisons or ()), *(voter.tie_wins or ()))
    }
    recorded = {(vote.voter, pair) for vote in origins.votes for pair, _, _ in vote.wins()}
    return recorded == counted and all(
        1 <= vote.row <= origins.row_count and min(vote) >= 0 and max(vote[2:4]) < size
        for vote in origins.votes
    )
